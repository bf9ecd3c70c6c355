#pragma once

#include <limits>
#include <span>

namespace tickless::core {

/// The count, extremes, mean and standard deviation of finite values. It is numerically stable at any magnitude, and
/// when the variance is small relative to the mean. An undefined statistic is NaN.
class Moments {
 public:
  Moments() = default;

  /// Computes the moments of `block`. Cancellation can cost log2(block.size()) bits of the variance, so a block should
  /// contain a few hundred values at most.
  explicit Moments(std::span<const double> block);

  /// Combines the values of `other` with this object's values. O(1).
  void merge(Moments other);

  [[nodiscard]] double count() const { return count_; }
  [[nodiscard]] double min() const { return min_; }
  [[nodiscard]] double max() const { return max_; }
  [[nodiscard]] double mean() const;

  /// Returns the sample standard deviation, or NaN for fewer than two values.
  [[nodiscard]] double compute_sd() const;

 private:
  friend struct SnapshotAccess;

  void rescale(double unit);
  void move_origin_to_mean();

  double count_ = 0;
  double min_ = std::numeric_limits<double>::quiet_NaN();
  double max_ = std::numeric_limits<double>::quiet_NaN();
  // The three members below are in this unit, a power of two near the largest magnitude, so that scaling is exact and
  // no square overflows or underflows.
  double unit_ = 1;
  double origin_ = 0;      // A number near the mean.
  double offset_sum_ = 0;  // The sum of (value - origin).
  double square_sum_ = 0;  // The sum of (value - mean)^2.
};

/// Returns the largest power of two that does not exceed `magnitude`, and at least the smallest normal double.
double floor_to_power_of_two(double magnitude);

}  // namespace tickless::core
