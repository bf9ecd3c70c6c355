#pragma once

namespace tickless::core {

/// Generates the times origin + k × period. Each is computed from k, so errors do not accumulate, and as a ratio of
/// integers if the period is a short decimal or 1/n, so that 3 × 0.1 is 0.3.
class PeriodicTimer {
 public:
  PeriodicTimer() = default;
  PeriodicTimer(double origin, double period);

  [[nodiscard]] double get_period() const { return period_; }

  /// Returns the time for the next k, starting from 1.
  double compute_next_time() { return offset_ + (base_ + ++tick_count_ * step_) / denominator_; }

 private:
  double period_ = 0;
  double offset_ = 0;
  double base_ = 0;
  double step_ = 0;
  double denominator_ = 1;
  double tick_count_ = 0;
};

}  // namespace tickless::core
