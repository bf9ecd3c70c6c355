#include "server_pools.hpp"

#include <iterator>
#include <set>
#include <utility>

namespace tickless::core::fitting {
namespace {

constexpr double kMinExplainedShare = 0.05;
constexpr double kMinExplainedCount = 3;
/// The candidate pools may together have this many times the steps of the log, or of 100,000 steps.
constexpr std::size_t kMaxWorkRatio = 4;

/// Records how many pools explain each wait. A pool explains a wait if it had no free server just before the start.
class WaitCoverage {
 public:
  WaitCoverage(const CaseLog& log, const ActivitySet& activities) : waits_(log.activity_names.size()) {
    for (const std::size_t activity : activities) {
      for (const auto index : log.steps_by_activity[activity]) {
        const Step& step = log.steps[index];
        if (step.is_served() && step.get_wait() > 0) waits_[activity].push_back({step.start_time, 0});
      }
      std::sort(waits_[activity].begin(), waits_[activity].end(),
                [](const Wait& a, const Wait& b) { return a.end_time < b.end_time; });
    }
  }

  /// Adds `increment`, which is 1 or -1, to the count of each wait that `pool` explains. Returns whether the pool alone
  /// explains a significant share of the waits of one of its activities.
  bool update_counts(const ServerPool& pool, int increment) {
    bool is_significant = false;
    for (const std::size_t activity : pool.activities) {
      double change_count = 0;
      for (Wait& wait : waits_[activity]) {
        if (pool.idle_periods.find_overlap({-kInfinity, wait.end_time}).last_time == wait.end_time) continue;
        change_count += wait.pool_count == 0 || wait.pool_count + increment == 0 ? 1 : 0;
        wait.pool_count += increment;
      }
      is_significant |= is_significant_share(change_count, activity);
    }
    return is_significant;
  }

  /// Returns the times at which the waits of `activity` that no pool explains end.
  [[nodiscard]] std::vector<double> list_unexplained_times(std::size_t activity) const {
    std::vector<double> times;
    for (const Wait& wait : waits_[activity]) {
      if (wait.pool_count == 0) times.push_back(wait.end_time);
    }
    return times;
  }

  [[nodiscard]] bool is_significant_share(double count, std::size_t activity) const {
    return count >= std::max(kMinExplainedCount, kMinExplainedShare * static_cast<double>(waits_[activity].size()));
  }

 private:
  struct Wait {
    double end_time;
    int pool_count;
  };

  std::vector<std::vector<Wait>> waits_;  // By activity.
};

/// Returns for each activity itself and the activities whose ends often end its unexplained waits, or the reverse.
std::vector<std::set<std::size_t>> find_handoff_partners(const PoolInputs& inputs, const ActivitySet& activities,
                                                         const WaitCoverage& coverage) {
  constexpr std::size_t kMaxTieCount = 8;
  std::vector<std::set<std::size_t>> partners(inputs.occupancies.size());
  std::vector<std::pair<double, std::size_t>> ends;
  for (const std::size_t activity : activities) {
    partners[activity].insert(activity);
    const std::vector<double> times = coverage.list_unexplained_times(activity);
    if (activities.size() == 1 || !coverage.is_significant_share(static_cast<double>(times.size()), activity)) continue;
    if (ends.empty()) {
      for (const std::size_t other : activities) {
        for (const double time : inputs.occupancies[other].services.ends) ends.emplace_back(time, other);
      }
      std::sort(ends.begin(), ends.end());
    }
    std::vector<double> counts(partners.size());
    for (const double time : times) {
      auto end = std::lower_bound(ends.begin(), ends.end(), std::pair<double, std::size_t>(time, 0));
      for (std::size_t tie_count = 0; end != ends.end() && end->first == time && tie_count < kMaxTieCount; ++tie_count)
        ++counts[end++->second];
    }
    for (const std::size_t other : activities) {
      if (counts[other] < std::max(kMinExplainedCount, 0.01 * static_cast<double>(times.size()))) continue;
      partners[activity].insert(other);
      partners[other].insert(activity);
    }
  }
  return partners;
}

/// Returns the connected components of the graph `partners`, then its neighbourhoods, the common neighbours of its
/// edges, and its edges, until the work limit is reached. The result is in ascending order of size.
std::vector<ActivitySet> list_candidate_sets(const CaseLog& log, const std::vector<std::set<std::size_t>>& partners) {
  std::vector<ActivitySet> candidates;
  auto remaining_work = static_cast<double>(kMaxWorkRatio * std::max<std::size_t>(log.steps.size(), 100'000));
  const auto add_candidate = [&](const ActivitySet& set) {
    if (set.size() < 2 || remaining_work < 0 ||
        std::find(candidates.begin(), candidates.end(), set) != candidates.end())
      return;
    for (const std::size_t activity : set)
      remaining_work -= static_cast<double>(log.steps_by_activity[activity].size() + 2000);
    candidates.push_back(set);
  };
  std::vector<bool> is_visited(partners.size());
  for (std::size_t root = 0; root < partners.size(); ++root) {
    if (is_visited[root]) continue;
    ActivitySet component{root};
    is_visited[root] = true;
    for (std::size_t index = 0; index < component.size(); ++index) {
      for (const std::size_t other : partners[component[index]]) {
        if (!is_visited[other]) component.push_back(other);
        is_visited[other] = true;
      }
    }
    std::sort(component.begin(), component.end());
    add_candidate(component);
  }
  for (const auto& neighbours : partners) add_candidate({neighbours.begin(), neighbours.end()});
  for (std::size_t activity = 0; activity < partners.size() && remaining_work >= 0; ++activity) {
    for (const std::size_t other : partners[activity]) {
      if (other <= activity) continue;
      ActivitySet common_partners;
      std::set_intersection(partners[activity].begin(), partners[activity].end(), partners[other].begin(),
                            partners[other].end(), std::back_inserter(common_partners));
      add_candidate(common_partners);
      add_candidate({activity, other});
    }
  }
  std::stable_sort(candidates.begin(), candidates.end(),
                   [](const ActivitySet& a, const ActivitySet& b) { return a.size() < b.size(); });
  return candidates;
}

}  // namespace

std::vector<ServerPool> infer_server_pools(const PoolInputs& inputs, const ActivitySet& activities) {
  WaitCoverage coverage(inputs.log, activities);
  std::vector<ServerPool> pools;
  for (const std::size_t activity : activities) {
    pools.push_back(create_pool({activity}, inputs.occupancies[activity], inputs.grids));
    coverage.update_counts(pools.back(), 1);
  }
  for (ActivitySet& set : list_candidate_sets(inputs.log, find_handoff_partners(inputs, activities, coverage))) {
    const Occupancy occupancy{merge_intervals(inputs.occupancies, set, &Occupancy::services),
                              merge_intervals(inputs.occupancies, set, &Occupancy::waits)};
    ServerPool pool = create_pool(std::move(set), occupancy, inputs.grids);
    if (coverage.update_counts(pool, 1)) {
      pools.push_back(std::move(pool));
    } else {
      coverage.update_counts(pool, -1);
    }
  }

  // A subset of a real pool is also at its limit sometimes. Such a pool is redundant, and precedes the real one.
  std::vector<std::size_t> pool_counts(inputs.occupancies.size());
  for (const ServerPool& pool : pools) {
    for (const std::size_t activity : pool.activities) ++pool_counts[activity];
  }
  std::vector<ServerPool> result;
  for (ServerPool& pool : pools) {
    const auto has_other_pool = [&](std::size_t activity) { return pool_counts[activity] > 1; };
    if (std::all_of(pool.activities.begin(), pool.activities.end(), has_other_pool)) {
      if (!coverage.update_counts(pool, -1)) {
        for (const std::size_t activity : pool.activities) --pool_counts[activity];
        continue;
      }
      coverage.update_counts(pool, 1);
    }
    result.push_back(std::move(pool));
  }
  return result;
}

}  // namespace tickless::core::fitting
