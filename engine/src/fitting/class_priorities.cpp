#include <tuple>

#include "class_models.hpp"

namespace tickless::core::fitting {
namespace {

/// `counts[i][j]` is the number of customers of class j who started after a customer of class i who arrived later.
using OvertakeCounts = std::vector<std::vector<double>>;

void count_overtakes(const CaseLog& log, const ActivitySet& activities, OvertakeCounts& counts) {
  std::vector<std::tuple<double, double, std::size_t>> starts;
  for (const std::size_t activity : activities) {
    for (const auto index : log.steps_by_activity[activity]) {
      const Step& step = log.steps[index];
      if (step.is_served() && step.is_wait_observed && step.get_wait() > 0)
        starts.emplace_back(step.start_time, step.ready_time, step.class_index);
    }
  }
  std::sort(starts.begin(), starts.end());
  std::vector<double> last_ready_times(counts.size(), -kInfinity);
  for (const auto& [start_time, ready_time, class_index] : starts) {
    for (std::size_t index = 0; index < counts.size(); ++index)
      counts[index][class_index] += last_ready_times[index] > ready_time ? 1 : 0;
    last_ready_times[class_index] = std::max(last_ready_times[class_index], ready_time);
  }
}

}  // namespace

std::vector<std::int32_t> estimate_priorities(const CaseLog& log, std::span<const ServerPool> pools) {
  const std::size_t class_count = log.class_names.size();
  std::vector<std::int32_t> priorities(class_count);
  if (class_count == 1) return priorities;
  OvertakeCounts station_counts(class_count, std::vector<double>(class_count));
  OvertakeCounts pool_counts = station_counts;
  for (std::size_t activity = 0; activity < log.activity_names.size(); ++activity)
    count_overtakes(log, {activity}, station_counts);
  for (const ServerPool& pool : pools) {
    if (pool.activities.size() > 1 && !pool.is_alternative) count_overtakes(log, pool.activities, pool_counts);
  }
  const auto has_precedence = [&](std::size_t i, std::size_t j) {
    // The order between two stations also depends on their other resources, so it counts only without other evidence.
    const OvertakeCounts& counts = station_counts[i][j] + station_counts[j][i] > 0 ? station_counts : pool_counts;
    return counts[i][j] >= 3 + 5 * counts[j][i];
  };
  // Each class follows the longest chain of classes that precede it. The bound on the passes ends a cycle.
  for (std::size_t pass = 1; pass < class_count; ++pass) {
    for (std::size_t i = 0; i < class_count; ++i) {
      for (std::size_t j = 0; j < class_count; ++j) {
        if (has_precedence(i, j)) priorities[j] = std::max(priorities[j], priorities[i] + 1);
      }
    }
  }
  return priorities;
}

}  // namespace tickless::core::fitting
