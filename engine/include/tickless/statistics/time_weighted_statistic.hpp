#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "tickless/containers/assert.hpp"

namespace tickless::core {

struct LevelSummary {
  double mean;  ///< The time-weighted mean; NaN until time has elapsed.
  double min;   ///< Includes values that were held for zero time, as `max` does.
  double max;
};

/// Statistics of a piecewise-constant function of time, such as an inventory level. Every call is O(1).
class TimeWeightedStatistic {
 public:
  TimeWeightedStatistic() = default;
  TimeWeightedStatistic(double now, double value)
      : value_(value), start_time_(now), change_time_(now), min_(value), max_(value) {}

  [[nodiscard]] double value() const { return value_; }

  void set(double now, double value) {
    TICKLESS_ASSERT(now >= change_time_ && std::isfinite(value));
    area_ = compute_area(now);
    change_time_ = now;
    value_ = value;
    // A new extreme is rare, so these branches are well predicted and store nothing.
    if (value > max_) [[unlikely]] {
      max_ = value;
    }
    if (value < min_) [[unlikely]] {
      min_ = value;
    }
  }

  /// Restarts the statistics at `now`, with the current value.
  void reset(double now) { *this = TimeWeightedStatistic(now, value_); }

  /// Returns the integral of the value from construction or the last reset() to `now`.
  [[nodiscard]] double compute_area(double now) const { return area_ + value_ * (now - change_time_); }

  [[nodiscard]] LevelSummary compute_summary(double now) const {
    // The clamp prevents rounding error in the mean of a constant value.
    const double mean = now > start_time_ ? std::clamp(compute_area(now) / (now - start_time_), min_, max_)
                                          : std::numeric_limits<double>::quiet_NaN();
    return {mean, min_, max_};
  }

 private:
  friend struct SnapshotAccess;

  double value_ = 0;
  double start_time_ = 0;
  double change_time_ = 0;
  double area_ = 0;
  double min_ = 0;
  double max_ = 0;
};

}  // namespace tickless::core
