#include "tickless/model/termination.hpp"

#include "tickless/model/reachability.hpp"

namespace tickless::core {
namespace {

TrivialVector<Index> find_first_closed_loop(const CompiledNetwork& network, StationPredicate is_target) {
  for (const SourceGroup group : group_sources(network)) {
    TrivialVector<Index> loop = find_closed_loop(network, group, is_target);
    if (!loop.empty()) return loop;
  }
  return {};
}

bool can_advance_clock(const CompiledNetwork& network, const CompiledStation& station, Index source_index) {
  return get_mean_service_time(network, station, source_index) != 0 || station.steps.should_allocate_jointly;
}

bool can_remove_customers(const CompiledNetwork& /*network*/, const CompiledStation& station, Index /*source_index*/) {
  const StationSteps steps = station.steps;
  return steps.should_start_patience || steps.should_start_timeout || steps.should_check_capacity || steps.should_balk;
}

}  // namespace

bool is_endless(const CompiledSource& source) {
  if (source.limit != kUnlimited) return false;
  if (source.timing == CompiledSource::Timing::rate_schedule) return source.rates.compute_mean(0, kUnlimited) > 0;
  return source.timing != CompiledSource::Timing::listed_times;
}

Message create_station_list_message(const char* format, const CompiledNetwork& network,
                                    std::span<const Index> station_indices) {
  Message message(format);
  for (const Index station_index : station_indices) message.arguments.push_back(network.stations[station_index].name);
  return message;
}

void validate_clock_progress(const CompiledNetwork& network, ProblemReporter& reporter) {
  for (const CompiledSource& source : network.sources) {
    if (source.interarrival != kInvalidIndex && is_endless(source) && network.values[source.interarrival].mean == 0) {
      reporter.report({"sources", source.name, "interarrival"}, R"(is always 0, so the source requires a "limit")");
    }
  }
  const TrivialVector<Index> loop = find_first_closed_loop(network, can_advance_clock);
  if (loop.empty()) return;
  const char* format = "is always 0, in a loop that has no exit ({list}); the clock would never advance";
  reporter.report({"stations", network.stations[loop[0]].name, "service"},
                  create_station_list_message(format, network, loop));
}

void analyze_termination(CompiledNetwork& network) {
  network.closed_loop =
      find_first_closed_loop(network, [](const CompiledNetwork&, const CompiledStation&, Index) { return false; });
  for (const CompiledSource& source : network.sources) {
    if (!is_endless(source)) continue;
    const char* format = R"(The run would never end: the source {} never stops. Set "until", or the source's "limit")";
    network.endless_cause = Message(format, {source.name});
    return;
  }
  if (network.closed_loop.empty()) return;
  if (const TrivialVector<Index> loop = find_first_closed_loop(network, can_remove_customers); !loop.empty()) {
    const char* format = R"(The run would never end: no customer can leave {list}. Set "until", or a route to "exit")";
    network.endless_cause = create_station_list_message(format, network, loop);
  }
}

}  // namespace tickless::core
