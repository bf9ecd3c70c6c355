#pragma once

#include <span>
#include <vector>

#include "occupancy.hpp"

namespace tickless::core::fitting {

using ActivitySet = std::vector<std::size_t>;  ///< Activity indices in ascending order.

/// Interchangeable servers, and the activities that use them.
struct ServerPool {
  ActivitySet activities;
  FittedSchedule capacity;
  IdlePeriods idle_periods;
  /// Whether an activity requires one of its pools, as with workers of several skills, instead of all of them.
  bool is_alternative = false;
};

struct PoolInputs {
  const CaseLog& log;
  std::span<const Occupancy> occupancies;  ///< By activity.
  std::span<const PeriodGrid> grids;
};

/// Groups the workers that the log names by the activities that they perform. Returns a pool for each group, those with
/// the fewest activities first. An activity whose rows mostly name no worker is in no pool.
std::vector<ServerPool> find_worker_pools(const PoolInputs& inputs);

/// Returns the pools that explain the waits of `activities`, from their times alone. Activities share a pool if their
/// waits end when the others' services end, and their joint concurrency is then at its limit. Each is in some pool.
std::vector<ServerPool> infer_server_pools(const PoolInputs& inputs, const ActivitySet& activities);

/// Estimates the capacity of the pool that has `occupancy`.
inline ServerPool create_pool(ActivitySet activities, const Occupancy& occupancy, std::span<const PeriodGrid> grids) {
  const FittedSchedule capacity = estimate_capacity(occupancy, grids);
  return {std::move(activities), capacity, IdlePeriods(occupancy, capacity, grids[0].origin)};
}

}  // namespace tickless::core::fitting
