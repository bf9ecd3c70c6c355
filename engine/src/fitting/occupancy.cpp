#include "occupancy.hpp"

#include <utility>

namespace tickless::core::fitting {
namespace {

constexpr std::size_t kMaxLevelCount = 64;

/// The evidence about the capacity in each bin of a grid.
struct CapacityEvidence {
  std::vector<double> min_capacities;  // By bin: the highest concurrency after a start. Overtime has no start.
  std::vector<double> levels;          // The candidate capacities, in ascending order.
  std::vector<double> idle_times;      // By bin and level: the server time that would be idle while customers wait.
  double queue_time = 0;               // The total time during which customers wait.
};

CapacityEvidence collect_evidence(const Occupancy& occupancy, const PeriodGrid& grid) {
  CapacityEvidence evidence{std::vector<double>(grid.bin_count), {}, {}};
  occupancy.visit_segments([&](const OccupancySegment& segment) {
    if (!segment.has_service_start) return;
    double& min_capacity = evidence.min_capacities[grid.get_bin_index(segment.window.start)];
    min_capacity = std::max<double>(min_capacity, segment.busy_count);
  });
  std::vector<double>& levels = evidence.levels = evidence.min_capacities;
  std::sort(levels.begin(), levels.end());
  levels.erase(std::unique(levels.begin(), levels.end()), levels.end());
  while (levels.size() > kMaxLevelCount) {
    std::size_t nearest_index = 1;
    for (std::size_t index = 2; index + 1 < levels.size(); ++index) {
      if (levels[index + 1] * levels[nearest_index] < levels[nearest_index + 1] * levels[index]) nearest_index = index;
    }
    levels.erase(levels.begin() + static_cast<std::ptrdiff_t>(nearest_index));
  }

  // By bin and the lowest level above the concurrency: the time, and its product with the concurrency.
  std::vector<std::pair<double, double>> sums(grid.bin_count * levels.size());
  occupancy.visit_segments([&](const OccupancySegment& segment) {
    if (segment.waiting_count == 0) return;
    evidence.queue_time += segment.window.get_length();
    const auto level_index =
        static_cast<std::size_t>(std::upper_bound(levels.begin(), levels.end(), segment.busy_count) - levels.begin());
    if (level_index == levels.size()) return;
    grid.visit_overlaps(segment.window, [&](std::size_t bin_index, double duration) {
      sums[bin_index * levels.size() + level_index].first += duration;
      sums[bin_index * levels.size() + level_index].second += duration * segment.busy_count;
    });
  });
  for (std::size_t bin_index = 0; bin_index < grid.bin_count; ++bin_index) {
    double time = 0;
    double busy_time = 0;
    for (std::size_t level_index = 0; level_index < levels.size(); ++level_index) {
      time += sums[bin_index * levels.size() + level_index].first;
      busy_time += sums[bin_index * levels.size() + level_index].second;
      const double level = levels[level_index];
      evidence.idle_times.push_back(level < evidence.min_capacities[bin_index] ? kInfinity : level * time - busy_time);
    }
  }
  return evidence;
}

struct CapacityPath {
  std::vector<double> capacities;  // By bin.
  double cost = kInfinity;
};

/// Minimizes the idle time plus `step_penalty` for each change of capacity, by Viterbi's algorithm. Where the evidence
/// leaves the time of a change open, it prefers a full hour, and then the higher capacity.
CapacityPath find_capacity_path(const CapacityEvidence& evidence, double step_penalty) {
  const std::size_t level_count = evidence.levels.size();
  const std::size_t bin_count = evidence.min_capacities.size();
  std::vector<double> costs(level_count);
  std::vector<std::size_t> predecessors(bin_count * level_count);
  const auto find_best_level = [&] {
    return static_cast<std::size_t>(std::min_element(costs.begin(), costs.end()) - costs.begin());
  };
  for (std::size_t bin_index = 0; bin_index < bin_count; ++bin_index) {
    const std::size_t best_index = find_best_level();
    const double switch_cost = costs[best_index] + step_penalty * (bin_index % 4 == 0 ? 1 : 1.5);
    for (std::size_t index = 0; index < level_count; ++index) {
      const std::size_t cell_index = bin_index * level_count + index;
      predecessors[cell_index] = costs[index] <= switch_cost ? index : best_index;
      const double tie_breaker = 1e-6 * step_penalty * static_cast<double>(level_count - index);
      costs[index] = std::min(costs[index], switch_cost) + evidence.idle_times[cell_index] + tie_breaker;
    }
  }
  std::size_t level_index = find_best_level();
  CapacityPath path{std::vector<double>(bin_count), costs[level_index]};
  for (std::size_t bin_index = bin_count; bin_index-- > 0;) {
    path.capacities[bin_index] = evidence.levels[level_index];
    level_index = predecessors[bin_index * level_count + level_index];
  }
  return path;
}

}  // namespace

void IntervalSet::sort_times() {
  std::sort(starts.begin(), starts.end());
  std::sort(ends.begin(), ends.end());
}

IntervalSet merge_intervals(std::span<const Occupancy> occupancies, std::span<const std::size_t> indices,
                            IntervalSet Occupancy::* member) {
  if (indices.size() == 1) return occupancies[indices[0]].*member;
  const IntervalSet left = merge_intervals(occupancies, indices.first(indices.size() / 2), member);
  const IntervalSet right = merge_intervals(occupancies, indices.subspan(indices.size() / 2), member);
  const std::size_t size = left.starts.size() + right.starts.size();
  IntervalSet result{std::vector<double>(size), std::vector<double>(size)};
  std::merge(left.starts.begin(), left.starts.end(), right.starts.begin(), right.starts.end(), result.starts.begin());
  std::merge(left.ends.begin(), left.ends.end(), right.ends.begin(), right.ends.end(), result.ends.begin());
  return result;
}

std::vector<Occupancy> compute_activity_occupancies(const CaseLog& log) {
  std::vector<Occupancy> occupancies(log.activity_names.size());
  for (const Step& step : log.steps) {
    occupancies[step.activity_index].services.add_interval(step.start_time, step.end_time);
    occupancies[step.activity_index].waits.add_interval(step.ready_time, step.start_time);
  }
  for (Occupancy& occupancy : occupancies) {
    occupancy.services.sort_times();
    occupancy.waits.sort_times();
  }
  return occupancies;
}

FittedSchedule estimate_capacity(const Occupancy& occupancy, std::span<const PeriodGrid> grids) {
  if (occupancy.services.starts.empty()) return {{{0, 1}}};
  std::vector<CapacityEvidence> evidence_list;
  double residual_time = kInfinity;
  for (const PeriodGrid& grid : grids) {
    const CapacityEvidence& evidence = evidence_list.emplace_back(collect_evidence(occupancy, grid));
    if (evidence.queue_time == 0) return {{{0, evidence.levels.back()}}};
    residual_time = std::min(residual_time, find_capacity_path(evidence, 0).cost);
  }
  // A step must explain the queue time of several customers, and a part of the idle time that no schedule explains.
  const auto wait_count = static_cast<double>(occupancy.waits.starts.size());
  const double step_penalty = evidence_list[0].queue_time * (1e-4 + 5 / wait_count) + 0.2 * residual_time;
  FittedSchedule schedule;
  double min_cost = kInfinity;
  for (std::size_t index = 0; index < grids.size(); ++index) {
    const CapacityPath path = find_capacity_path(evidence_list[index], step_penalty);
    if (index > 0 && !(path.cost < min_cost - step_penalty)) continue;
    min_cost = path.cost;
    schedule = create_schedule(grids[index], path.capacities);
  }
  return schedule;
}

IdlePeriods::IdlePeriods(const Occupancy& occupancy, const FittedSchedule& capacity, double origin) {
  double total = 0;
  const auto add_period = [&](TimeWindow window) {
    if (periods_.empty() || periods_.back().window.end < window.start) periods_.push_back({window, total});
    periods_.back().window.end = window.end;
    total += window.get_length();
  };
  occupancy.visit_segments([&](const OccupancySegment& segment) {
    for (double time = segment.window.start; segment.waiting_count > 0 && time < segment.window.end;) {
      const ScheduleStep step = find_schedule_step(capacity, time - origin);
      // Rounding can put the next change at `time`.
      const double end_time =
          origin + step.end_time > time ? std::min(origin + step.end_time, segment.window.end) : segment.window.end;
      if (segment.busy_count < step.value) add_period({time, end_time});
      time = end_time;
    }
  });
}

IdlePeriods::Overlap IdlePeriods::find_overlap(TimeWindow window) const {
  const auto accumulate_until = [&](double time) {
    const auto next = std::partition_point(periods_.begin(), periods_.end(),
                                           [&](const Period& period) { return period.window.start < time; });
    if (next == periods_.begin()) return Overlap{0, -kInfinity};
    const double last_time = std::min(time, next[-1].window.end);
    return Overlap{next[-1].previous_total + (last_time - next[-1].window.start), last_time};
  };
  const Overlap overlap = accumulate_until(window.end);
  if (overlap.last_time <= window.start) return {0, window.start};
  return {overlap.duration - accumulate_until(window.start).duration, overlap.last_time};
}

}  // namespace tickless::core::fitting
