#include "tickless/model/diagnosis.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace tickless::core {
namespace {

// Unix times, in seconds or in milliseconds, have exceeded this value since 2001.
constexpr double kMinUnixTime = 1e9;

Message describe_overload(const CompiledNetwork& network, Index pool_index, double load) {
  const bool is_station = pool_index < network.get_station_count();
  const StationSteps steps = is_station ? network.stations[pool_index].steps : StationSteps{};
  const char* effect =
      steps.should_start_patience || steps.should_start_timeout || steps.should_check_capacity || steps.should_balk
          ? "its wait times exclude the customers who renege or are rejected"
          : "its queue and its wait times can grow for as long as customers arrive";
  if (!is_station) effect = "the customers who require it must wait ever longer, renege or be rejected";
  const char* kind = is_station ? "station" : "resource";
  const std::string& name = network.get_pool(pool_index).name;
  if (load == kUnlimited) {
    return Message(
        "The {key} {} has an infinite offered load: the arriving work is not below its service capacity, so {key}.",
        {kind, name, effect});
  }
  return Message(
      "The {key} {} has an offered load of {}: the arriving work is not below its service capacity, so {key}.",
      {kind, name, round_to_digits(load, 3), effect});
}

// Returns a station that blocks the customers of `station` when it is full, or null.
const CompiledStation* find_blocking_successor(const CompiledNetwork& network, const CompiledStation& station) {
  for (Index source_index = 0; source_index < (station.route.is_by_source() ? network.get_source_count() : 1);
       ++source_index) {
    for (const RouteBranch& branch : network.get_branches(station.route, source_index)) {
      const CompiledStation* successor = branch.destination == kExit ? nullptr : &network.stations[branch.destination];
      if (successor != nullptr && successor != &station && successor->is_blocking_when_full) return successor;
    }
  }
  return nullptr;
}

// Includes in a station's load those of the resources that all of its alternatives require.
void include_resource_loads(const CompiledNetwork& network, TrivialVector<double>& loads) {
  for (Index index = 0; index < network.get_station_count(); ++index) {
    const Demand& demand = network.stations[index].demand;
    for (const DemandEntry& entry :
         std::span(demand.entries).first(demand.alternatives.empty() ? 0 : demand.alternatives[0].end_entry)) {
      const bool is_required =
          std::ranges::count(demand.entries, entry.resource, &DemandEntry::resource) == std::ssize(demand.alternatives);
      if (is_required) loads[index] = std::max(loads[index], loads[entry.resource]);
    }
  }
}

}  // namespace

NetworkDiagnosis diagnose_network(const CompiledNetwork& network, const RunObservations& observations) {
  // Until time has passed there is no window, and the loads of the whole model apply.
  const bool has_window = observations.window.end > observations.window.start;
  TrivialVector<double> loads =
      has_window ? compute_offered_loads(network, observations.window) : network.default_offered_loads;
  std::vector<ModelWarning> warnings;
  const auto add_warning = [&](const char* code, Index pool_index, const char* format, const std::string& name) {
    warnings.push_back({code, pool_index, Message(format, {name})});
  };
  for (Index index = 0; index < network.get_pool_count(); ++index) {
    const bool is_estimated = loads[index] == kUnknownLoad;
    if (observations.estimated_loads.empty() || (is_estimated && !has_window)) {
      loads[index] = std::numeric_limits<double>::quiet_NaN();
    } else if (is_estimated) {
      loads[index] = observations.estimated_loads[index];
    }
    // An estimate of exactly 1 means that the units were always busy, and completed all the work.
    if (is_estimated ? loads[index] > 1 : loads[index] >= 1)
      warnings.push_back({"OVERLOADED", index, describe_overload(network, index, loads[index])});
    if (index >= network.get_station_count()) continue;
    const CompiledStation& station = network.stations[index];
    if (!station.is_reachable && !network.sources.empty()) {
      add_warning("UNREACHED", index, "The station {} is unreachable from every source.", station.name);
    }
    const bool is_unlimited = station.has_flow_keys && station.options.capacity == kUnlimited;
    if (const CompiledStation* successor = is_unlimited ? find_blocking_successor(network, station) : nullptr) {
      const char* format =
          R"(The station {} has unlimited servers, so any number of customers can be blocked there by {}. Set its "servers".)";
      warnings.push_back({"UNLIMITED_BLOCKING", index, Message(format, {station.name, successor->name})});
    }
    if (station.is_blocking_when_full && !station.steps.should_check_capacity) {
      add_warning("NEVER_FULL", index,
                  R"(The station {} blocks when full, but has no "queueCapacity" and is never full. )"
                  "Both keys belong to the station that becomes full, not to the upstream station that it blocks.",
                  station.name);
    }
  }
  for (const CompiledSource& source : network.sources) {
    if (!source.has_route && !network.stations.empty()) {
      add_warning("UNROUTED", kInvalidIndex,
                  R"(The source {} has no "to", so its customers exit immediately, and complete in zero time.)",
                  source.name);
    }
    if (!source.times.empty() && source.times.front() >= kMinUnixTime) {
      add_warning("LATE_START", kInvalidIndex,
                  "The times of the source {} start at 1e9 or later, and the time before them counts as idle time. "
                  R"(Measure "times" from the first arrival; for a log, set "since" and "unit" on its column.)",
                  source.name);
    }
  }
  if (observations.empty_warmup > 0) {
    const char* format = "No customer was present after the warm-up ended at {}, so the statistics are empty.";
    warnings.push_back({"LONG_WARMUP", kInvalidIndex, Message(format, {observations.empty_warmup})});
  }
  include_resource_loads(network, loads);
  return {std::move(loads), std::move(warnings)};
}

}  // namespace tickless::core
