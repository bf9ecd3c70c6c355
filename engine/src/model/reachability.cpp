#include "tickless/model/reachability.hpp"

#include <algorithm>
#include <bitset>
#include <cmath>
#include <limits>

#include "tickless/model/validation.hpp"

namespace tickless::core {

TrivialVector<SourceGroup> group_sources(const CompiledNetwork& network) {
  TrivialVector<SourceGroup> groups;
  const Index group_size = network.is_source_dependent ? 1 : network.get_source_count();
  for (Index first = 0; first < network.get_source_count(); first += group_size) groups.push_back({first, group_size});
  return groups;
}

TrivialVector<Index> find_reachable_stations(const CompiledNetwork& network, SourceGroup group,
                                             ConditionalBranches conditional_branches) {
  TrivialVector<Index> stations;
  std::bitset<kMaxStationCount> is_visited;
  const auto visit = [&](Selector route) {
    for (const RouteBranch& branch : network.get_branches(route, group.first)) {
      if (branch.destination == kExit || is_visited[branch.destination]) continue;
      if (conditional_branches == ConditionalBranches::ignore && std::isnan(branch.probability)) continue;
      is_visited[branch.destination] = true;
      stations.push_back(branch.destination);
    }
  };
  for (Index offset = 0; offset < group.count; ++offset) visit({network.sources[group.first + offset].route});
  for (Index position = 0; position < stations.size() && stations.size() < network.get_station_count(); ++position) {
    const CompiledStation& station = network.stations[stations[position]];
    for (const Selector route : {station.route, station.reject_route, station.renege_route}) visit(route);
  }
  return stations;
}

TrivialVector<Index> find_closed_loop(const CompiledNetwork& network, SourceGroup group, StationPredicate is_target) {
  TrivialVector<Index> candidates = find_reachable_stations(network, group);
  std::bitset<kMaxStationCount> reaches_target;
  const auto leads_to_target = [&](const RouteBranch& branch) {
    return branch.destination == kExit || reaches_target[branch.destination];
  };
  // Sweeps in alternating directions resolve a chain in one or two passes, and require no reversed graph.
  for (Index pass = 0, previous_size = kInvalidIndex; candidates.size() < previous_size || pass % 2 == 1; ++pass) {
    previous_size = candidates.size();
    std::reverse(candidates.begin(), candidates.end());
    Index size = 0;
    for (const Index station_index : candidates) {
      const CompiledStation& station = network.stations[station_index];
      const std::span<const RouteBranch> branches = network.get_branches(station.route, group.first);
      reaches_target[station_index] = branches.empty() || is_target(network, station, group.first) ||
                                      std::ranges::any_of(branches, leads_to_target);
      if (!reaches_target[station_index]) candidates[size++] = station_index;
    }
    candidates.resize(size);
  }
  return candidates;
}

double get_mean_service_time(const CompiledNetwork& network, const CompiledStation& station, Index source_index) {
  const Index duration_index = network.select_by_source(station.service, source_index);
  const auto has_service = [](const CompiledAlternative& alternative) { return alternative.service.has_value(); };
  return duration_index == kInvalidIndex || std::ranges::any_of(station.alternatives, has_service)
             ? std::numeric_limits<double>::quiet_NaN()
             : network.values[duration_index].mean;
}

}  // namespace tickless::core
