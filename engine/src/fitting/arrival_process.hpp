#pragma once

#include <optional>
#include <span>

#include "rate_schedule.hpp"

namespace tickless::core::fitting {

/// Returns the absolute rounding error of a difference of two times in `window`.
inline double get_time_tolerance(TimeWindow window) {
  return 4e-15 * std::max(std::fabs(window.start), std::fabs(window.end));
}

struct ArrivalHints {
  bool are_gaps_distorted = false;  ///< The times passed through a queue, so interarrival times are not fitted.
  /// The schedule of all classes together. A class that agrees with it takes its shape, which has less noise.
  std::optional<ScheduleChoice> pooled_schedule{};
};

/// Fits the sorted, non-empty `times` that were observed during `window`, which has a positive length. The result's
/// `start_time` is the origin of `grids`.
ArrivalFit fit_arrival_process(std::span<const double> times, TimeWindow window, std::span<const PeriodGrid> grids,
                               const ArrivalHints& hints = {});

}  // namespace tickless::core::fitting
