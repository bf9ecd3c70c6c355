#include <algorithm>
#include <cmath>

#include "tickless/process/diagnostics.hpp"

namespace tickless::core {

// At a load of 1 or less, the net growth of a queue is at most a random walk with one step for each arrival and
// departure. The other conditions exclude a closed population, a backlog that is draining, and a recent batch.
bool is_overloaded(ResourceId resource_id, const Resources& resources, double now) {
  const Resource& resource = resources[resource_id];
  constexpr double kMinGrowth = 10;
  constexpr double kStandardDeviationCount = 2;
  constexpr double kMinRelativeAge = 0.1;
  const ResourceStats stats = resource.get_stats(now);
  const double departure_count = stats.served + stats.reneged + stats.withdrawn;
  const double growth = std::min(stats.arrived - departure_count, stats.waiting);
  if (growth < std::max(kMinGrowth, kStandardDeviationCount * std::sqrt(stats.arrived + departure_count))) return false;
  if (!(stats.waiting - stats.mean_queue >= growth / 4)) return false;
  if (stats.utilization * (departure_count + growth) > departure_count) return true;
  double oldest_arrival_time = now;
  for (RequestId request_id = resource.queue.front(); request_id != kInvalidIndex;
       request_id = resources.get_request(request_id).next) {
    oldest_arrival_time = std::min(oldest_arrival_time, resources.get_request(request_id).arrival_time);
  }
  for (const DemandNode& node : resources.get_joint_tables().nodes) {
    const RequestId head_id = resources[node.queue].queue.front();
    if (node.resource == resource_id && head_id != kInvalidIndex)
      oldest_arrival_time = std::min(oldest_arrival_time, resources.get_request(head_id).arrival_time);
  }
  return now - oldest_arrival_time >= kMinRelativeAge * (now - resource.usage.start_time);
}

}  // namespace tickless::core
