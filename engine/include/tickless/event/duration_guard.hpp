#pragma once

#include <cmath>

namespace tickless::core {

/// Detects positive durations that are too small to advance the clock.
///
/// A continuous distribution occasionally produces such a value in a valid model. So a lost duration is rejected only
/// if the total lost time is significant relative to the total of the other durations.
///
/// `kIsStrict` is for the durations of work, which have one scale. It also rejects a value that is lost twice in
/// succession, which identifies a constant, and omits jumps to a distant time from the total. The delays of plain
/// events may span any range of magnitudes, so they are checked without it.
template <bool kIsStrict>
class DurationGuard {
 public:
  /// Records a `duration` that is 0, or that advances the clock from `now`.
  [[gnu::always_inline]] void record_duration(double now, double duration) {
    total_duration_ += !kIsStrict || duration <= std::fabs(now) ? duration : 0;
  }

  /// Records a non-negative `duration`, and returns whether it is acceptable at the time `now`.
  [[gnu::always_inline]] bool accept_duration(double now, double duration) {
    if (now + duration == now && duration > 0) [[unlikely]] {
      return (!kIsStrict && now >= kMinSentinelTime) || accept_lost_duration(duration);
    }
    record_duration(now, duration);
    return true;
  }

 private:
  [[gnu::noinline]] bool accept_lost_duration(double duration) {
    const bool is_constant = kIsStrict && duration == last_lost_duration_ && duration >= kMinConstantDuration;
    if (is_constant || lost_duration_ + duration >= kAbsoluteTolerance + (kRelativeTolerance * total_duration_)) {
      return false;
    }
    lost_duration_ += duration;
    last_lost_duration_ = duration;
    return true;
  }

  // No unit of measurement produces such a time: it stands for "never", and events there have no duration to lose.
  static constexpr double kMinSentinelTime = 1e30;
  static constexpr double kAbsoluteTolerance = 1e-9;
  static constexpr double kRelativeTolerance = 1e-6;
  // Smaller values recur as the rounding error of a subtraction.
  static constexpr double kMinConstantDuration = 1e-12;

  double total_duration_ = 0;
  double lost_duration_ = 0;
  double last_lost_duration_ = 0;
};

}  // namespace tickless::core
