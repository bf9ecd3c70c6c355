#include <map>
#include <numeric>

#include "server_pools.hpp"

namespace tickless::core::fitting {
namespace {

constexpr std::size_t kMaxExactGroupCount = 8;
constexpr double kMinProfileSimilarity = 0.5;
constexpr double kMinActivityShare = 0.15;

/// The number of steps of each activity that a worker performed.
using WorkerProfile = std::map<std::size_t, double>;

/// Returns a group index for each worker, such that the workers of a group perform exactly the same activities.
std::vector<std::size_t> group_by_activity_set(const std::vector<WorkerProfile>& profiles) {
  std::map<ActivitySet, std::size_t> indices_by_set;
  std::vector<std::size_t> group_indices;
  for (const WorkerProfile& profile : profiles) {
    ActivitySet activities;
    for (const auto& item : profile) activities.push_back(item.first);
    group_indices.push_back(indices_by_set.emplace(activities, indices_by_set.size()).first->second);
  }
  return group_indices;
}

/// Assigns each worker, the busiest first, to the most similar group by cosine, or to a new group if none is similar.
std::vector<std::size_t> group_by_similarity(const std::vector<WorkerProfile>& profiles, std::size_t activity_count) {
  std::vector<std::pair<double, std::size_t>> order;
  for (const WorkerProfile& profile : profiles) {
    double square_sum = 0;
    for (const auto& item : profile) square_sum += item.second * item.second;
    order.emplace_back(-std::sqrt(square_sum), order.size());
  }
  std::sort(order.begin(), order.end());
  std::vector<std::vector<double>> leaders;  // The unit profile of the first worker of each group.
  std::vector<std::size_t> group_indices(profiles.size());
  for (const auto& [negated_norm, worker_index] : order) {
    std::size_t& group_index = group_indices[worker_index] = leaders.size();
    double max_similarity = leaders.size() < 2 * activity_count ? kMinProfileSimilarity : -1;
    for (std::size_t index = 0; index < leaders.size(); ++index) {
      double similarity = 0;
      for (const auto& item : profiles[worker_index])
        similarity += leaders[index][item.first] * item.second / -negated_norm;
      if (similarity <= max_similarity) continue;
      max_similarity = similarity;
      group_index = index;
    }
    if (group_index < leaders.size()) continue;
    leaders.emplace_back(activity_count);
    for (const auto& item : profiles[worker_index]) leaders.back()[item.first] = item.second / -negated_norm;
  }
  return group_indices;
}

}  // namespace

std::vector<ServerPool> find_worker_pools(const PoolInputs& inputs) {
  const CaseLog& log = inputs.log;
  const std::size_t activity_count = log.activity_names.size();
  const auto has_worker = [](const Step& step) { return step.is_served() && step.resource_index != kNoResource; };
  std::vector<WorkerProfile> profiles;
  std::vector<std::uint32_t> worker_indices;  // By resource index.
  ActivitySet staffed_activities;
  for (std::size_t activity = 0; activity < activity_count; ++activity) {
    double balance = 0;
    for (const auto index : log.steps_by_activity[activity])
      balance += has_worker(log.steps[index]) ? 1 : -double(log.steps[index].is_served());
    if (balance <= 0) continue;
    staffed_activities.push_back(activity);
    for (const auto index : log.steps_by_activity[activity]) {
      const Step& step = log.steps[index];
      if (!has_worker(step)) continue;
      if (step.resource_index >= worker_indices.size()) worker_indices.resize(step.resource_index + 1, kNoResource);
      std::uint32_t& worker_index = worker_indices[step.resource_index];
      if (worker_index == kNoResource) {
        worker_index = static_cast<std::uint32_t>(profiles.size());
        profiles.emplace_back();
      }
      ++profiles[worker_index][activity];
    }
  }
  if (profiles.empty()) return {};

  std::vector<std::size_t> group_indices = group_by_activity_set(profiles);
  const auto count_groups = [&] { return 1 + *std::max_element(group_indices.begin(), group_indices.end()); };
  const bool is_exact = count_groups() <= kMaxExactGroupCount;
  if (!is_exact) group_indices = group_by_similarity(profiles, activity_count);

  std::vector<ActivitySet> activity_sets(count_groups());
  std::vector<Occupancy> occupancies(activity_sets.size());
  for (const std::size_t activity : staffed_activities) {
    const auto get_group_index = [&](const Step& step) { return group_indices[worker_indices[step.resource_index]]; };
    std::vector<double> counts(activity_sets.size());
    for (const auto index : log.steps_by_activity[activity]) {
      if (has_worker(log.steps[index])) ++counts[get_group_index(log.steps[index])];
    }
    const auto main_index = static_cast<std::size_t>(std::max_element(counts.begin(), counts.end()) - counts.begin());
    const double min_count =
        is_exact ? 1
                 : std::min(counts[main_index], kMinActivityShare * std::accumulate(counts.begin(), counts.end(), 0.0));
    // The main group takes the work of the groups that rarely perform the activity.
    for (const auto index : log.steps_by_activity[activity]) {
      const Step& step = log.steps[index];
      const bool is_usual_worker = has_worker(step) && counts[get_group_index(step)] >= min_count;
      occupancies[is_usual_worker ? get_group_index(step) : main_index].services.add_interval(step.start_time,
                                                                                              step.end_time);
    }
    for (std::size_t index = 0; index < counts.size(); ++index) {
      if (counts[index] >= min_count) activity_sets[index].push_back(activity);
    }
  }

  std::vector<ServerPool> pools;
  for (std::size_t index = 0; index < activity_sets.size(); ++index) {
    if (activity_sets[index].empty()) continue;
    Occupancy occupancy = std::move(occupancies[index]);
    occupancy.services.sort_times();
    occupancy.waits = merge_intervals(inputs.occupancies, activity_sets[index], &Occupancy::waits);
    pools.push_back(create_pool(activity_sets[index], occupancy, inputs.grids));
    pools.back().is_alternative = true;
  }
  std::stable_sort(pools.begin(), pools.end(),
                   [](const ServerPool& a, const ServerPool& b) { return a.activities.size() < b.activities.size(); });
  return pools;
}

}  // namespace tickless::core::fitting
