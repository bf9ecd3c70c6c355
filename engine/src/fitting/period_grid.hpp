#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "tickless/fitting/arrival_fit.hpp"

namespace tickless::core::fitting {

struct TimeWindow {
  double start;
  double end;

  [[nodiscard]] double get_length() const { return end - start; }
};

/// Divides time into equal bins, which repeat with a period.
struct PeriodGrid {
  double origin;  ///< The start of a period, at or before every time.
  double period;
  std::size_t bin_count;
  bool is_periodic = true;  ///< If false, one period covers all times.

  [[nodiscard]] double get_bin_width() const { return period / static_cast<double>(bin_count); }
  [[nodiscard]] double get_bin_start(std::size_t index) const {
    return period * static_cast<double>(index) / static_cast<double>(bin_count);
  }

  /// The offset assigns a time on a boundary, with its rounding error, to the bin that starts there.
  [[nodiscard]] std::size_t get_bin_index(double time) const {
    const auto index = static_cast<std::uint64_t>(std::max(0.0, (time - origin) / get_bin_width() + 1e-7));
    return static_cast<std::size_t>(is_periodic ? index % bin_count : std::min<std::uint64_t>(index, bin_count - 1));
  }

  /// Calls `visit(bin_index, duration)` for the parts of `window`. O(bin_count) at most.
  template <class Visitor>
  void visit_overlaps(TimeWindow window, Visitor visit) const {
    const double width = get_bin_width();
    const double cycle_count = std::floor(window.get_length() / period);
    for (std::size_t index = 0; cycle_count > 0 && index < bin_count; ++index) visit(index, cycle_count * width);
    double remaining_time = window.get_length() - cycle_count * period;
    const double position = (window.start - origin) / width;
    double available_time = width * (std::floor(position + 1e-7) + 1 - position);
    for (std::size_t index = get_bin_index(window.start); remaining_time > 1e-7 * width;
         index = (index + 1) % bin_count) {
      visit(index, std::min(remaining_time, available_time));
      remaining_time -= available_time;
      available_time = width;
    }
  }
};

/// Returns a grid of quarter hours for each day and week that `window` covers about twice, shortest first. If there is
/// none, returns one grid that covers `window` without repeating.
/// All have the same origin: the midnight before `window`, or about its start if the grid does not repeat.
std::vector<PeriodGrid> list_period_grids(TimeWindow window, DayLength day_length);

/// Returns the schedule whose value in each bin of `grid` is that element of `values`.
FittedSchedule create_schedule(const PeriodGrid& grid, const std::vector<double>& values);

struct ScheduleStep {
  double value;
  double end_time;  ///< Infinity if the value lasts indefinitely.
};

/// Returns the step of `schedule` that is in effect just after `time`. O(log steps).
ScheduleStep find_schedule_step(const FittedSchedule& schedule, double time);

}  // namespace tickless::core::fitting
