#include "tickless/flow/deadlock.hpp"

#include <algorithm>
#include <bitset>

#include "tickless/model/validation.hpp"

namespace tickless::core {
namespace {

// Returns whether only the departure of a blocked customer could free capacity at `station`.
bool is_fully_blocked(const StationState& station, const Resources& resources) {
  const Resource& servers = resources[station.servers];
  const double max_capacity = servers.get_max_future_capacity();
  if (max_capacity > servers.blocked || station.steps.should_start_timeout) return false;
  if (station.steps.should_share_servers) {
    return station.sharing_queue.get_time_to_completion() > 0 &&
           servers.in_use >= max_capacity + station.model->queue_capacity;
  }
  if (servers.in_use > servers.blocked) return false;
  if (!station.steps.should_start_patience) return true;
  for (RequestId id = servers.queue.back(); id != kInvalidIndex; id = resources.get_request(id).prev) {
    if (resources.get_request(id).has_timer) return false;
  }
  return true;
}

// Returns the stations that transitively block `start_index`, or none unless all of them are fully blocked.
TrivialVector<Index> find_blocking_stations(const NetworkState& state, const Resources& resources, Index start_index) {
  TrivialVector<Index> station_indices;
  if (!is_fully_blocked(state.stations[start_index], resources)) return station_indices;
  const Index first_station = state.instances[state.stations[start_index].network].first_station;
  std::bitset<kMaxStationCount> is_visited;
  for (Index visited_count = 0; visited_count <= station_indices.size(); ++visited_count) {
    const StationState& station = state.stations[visited_count == 0 ? start_index : station_indices[visited_count - 1]];
    for (const auto [downstream_index, count] : station.blocked_counts) {
      if (is_visited[downstream_index - first_station]) continue;
      is_visited[downstream_index - first_station] = true;
      if (!is_fully_blocked(state.stations[downstream_index], resources)) return {};
      station_indices.push_back(downstream_index);
    }
  }
  return station_indices;
}

bool is_on_deadlock_cycle(const NetworkState& state, const Resources& resources, Index station_index) {
  const TrivialVector<Index> blocking_stations = find_blocking_stations(state, resources, station_index);
  return std::ranges::find(blocking_stations, station_index) != blocking_stations.end();
}

}  // namespace

bool is_blocked_by_deadlock(const NetworkState& state, const Resources& resources, Index station_index) {
  return std::ranges::any_of(find_blocking_stations(state, resources, station_index),
                             [&](Index index) { return is_on_deadlock_cycle(state, resources, index); });
}

TrivialVector<Index> find_deadlocked_stations(const NetworkState& state, Resources& resources, Scheduler& scheduler,
                                              const NetworkInstance& network) {
  TrivialVector<Index> station_indices;
  for (Index index = 0; index < network.model->get_station_count(); ++index) {
    if (is_on_deadlock_cycle(state, resources, network.first_station + index)) station_indices.push_back(index);
  }
  return station_indices.empty() ? find_hold_and_wait_stations(state, resources, scheduler, network) : station_indices;
}

}  // namespace tickless::core
