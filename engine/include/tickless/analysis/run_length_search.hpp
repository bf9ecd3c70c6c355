#pragma once

#include <cstdint>
#include <string_view>

#include "tickless/analysis/confidence_interval.hpp"

namespace tickless::core {

/// Returns false for a metric that has no limit as a run grows longer, such as a maximum.
[[nodiscard]] bool has_steady_state_value(std::string_view path);

/// Chooses the length of the replications of a steady-state estimate. The host runs an experiment with get_warmup() and
/// get_end_time(), records its intervals, and repeats that until start_next_stage() returns false.
///
/// The replications are independent, so the intervals require no assumption about the correlation within a run.
class RunLengthSearch {
 public:
  static constexpr std::uint32_t kDefaultReplicationCount = 32;
  static constexpr std::uint32_t kMinReplicationCount = 10;
  static constexpr double kDefaultRelativePrecision = 0.02;

  /// `warmup` and `window_length` are the greatest of the scenarios' WarmupSearch results. `max_event_count` limits
  /// the events of one scenario in one stage, except the first.
  RunLengthSearch(double warmup, double window_length, double relative_precision, double max_event_count);

  /// The warm-up grows to a twentieth of the measured time, in case the pilot replications missed a slow transient.
  [[nodiscard]] double get_warmup() const;
  [[nodiscard]] double get_end_time() const { return get_warmup() + window_count_ * window_length_; }

  /// Records the interval of one metric in one scenario. Returns whether it is within the relative precision.
  bool record_interval(const ConfidenceInterval& interval);

  /// Ends a stage whose costliest scenario ran `event_count` events. Returns whether a longer stage follows: false if
  /// every defined interval was precise, or if the event limit allows no longer stage.
  [[nodiscard]] bool start_next_stage(double event_count);

 private:
  double min_warmup_;
  double window_length_;
  double relative_precision_;
  double max_event_count_;
  double window_count_ = 16;
  // The greatest ratio of an interval's error to its target, in this stage.
  double max_error_ratio_ = 0;
};

}  // namespace tickless::core
