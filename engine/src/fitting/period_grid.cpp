#include "period_grid.hpp"

#include "special_functions.hpp"

namespace tickless::core::fitting {

std::vector<PeriodGrid> list_period_grids(TimeWindow window, DayLength day_length) {
  constexpr std::size_t kBinsPerDay = 96;
  constexpr double kMinCycleCount = 1.25;
  constexpr double kMaxCycleCount = 1e6;
  std::vector<PeriodGrid> grids;
  double longest_day = 0;
  for (const double day : day_length ? std::vector{*day_length} : std::vector{24.0, 1440.0, 86400.0}) {
    const double day_count = window.get_length() / day;
    if (day_count < kMinCycleCount || day_count > kMaxCycleCount) continue;
    longest_day = day;
    grids.push_back({0, day, kBinsPerDay});
    if (day_count >= 11) grids.push_back({0, 7 * day, 7 * kBinsPerDay});
  }
  for (PeriodGrid& grid : grids) grid.origin = std::floor(window.start / longest_day) * longest_day;
  if (!grids.empty()) return grids;
  const double hour = day_length.value_or(0) / 24;
  if (window.get_length() < 4 * hour || window.get_length() > 48 * hour) {
    return {{window.start, window.get_length(), kBinsPerDay, false}};
  }
  const double origin = std::floor(window.start / hour) * hour;
  const double hour_count = std::ceil((window.end - origin) / hour);
  return {{origin, hour_count * hour, 4 * static_cast<std::size_t>(hour_count), false}};
}

FittedSchedule create_schedule(const PeriodGrid& grid, const std::vector<double>& values) {
  FittedSchedule schedule;
  for (std::size_t index = 0; index < values.size(); ++index) {
    if (index > 0 && values[index] == values[index - 1]) continue;
    schedule.steps.push_back({round_to_digits(grid.get_bin_start(index), 8), values[index]});
  }
  if (grid.is_periodic && schedule.steps.size() > 1) schedule.repeat = grid.period;
  return schedule;
}

ScheduleStep find_schedule_step(const FittedSchedule& schedule, double time) {
  time += 1e-8 * schedule.repeat;  // The times of the steps are rounded.
  const double cycle_start = schedule.repeat > 0 ? std::floor(time / schedule.repeat) * schedule.repeat : 0;
  const auto has_started = [&](const FittedSchedule::Step& step) { return cycle_start + step.time <= time; };
  const auto next = std::partition_point(schedule.steps.begin() + 1, schedule.steps.end(), has_started);
  if (next != schedule.steps.end()) return {next[-1].value, cycle_start + next->time};
  return {next[-1].value, schedule.repeat > 0 ? cycle_start + schedule.repeat : kInfinity};
}

}  // namespace tickless::core::fitting
