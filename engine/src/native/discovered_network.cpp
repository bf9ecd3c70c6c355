// Converts the results of fitting to network specs, and validates a discovered model by simulation.
#include <utility>

#include "tickless/fit.hpp"
#include "tickless/network.hpp"

namespace tickless {
namespace {

NumberOrSchedule to_schedule_spec(const FittedSchedule& schedule) {
  if (schedule.steps.size() == 1) return schedule.steps[0].value;
  ScheduleSpec spec{{}, schedule.repeat};
  for (const auto [time, value] : schedule.steps) spec.steps.push_back({time, value});
  return spec;
}

RouteSpec to_route_spec(const DiscoveredRoute& route) {
  if (route.size() == 1) return route[0].destination;
  Probabilities branches;
  for (const auto& [destination, probability] : route) branches.emplace_back(destination, probability);
  return branches;
}

template <class Spec, class Value>
BySource<Spec> to_by_source_spec(const std::vector<SourceValue<Value>>& items, Spec (*convert)(const Value&)) {
  BySource<Spec> spec;
  spec.is_by_source = items.size() > 1;
  for (const auto& [source, value] : items) spec.entries.push_back({source, convert(value)});
  return spec;
}

StationSpec to_station_spec(const DiscoveredStation& station) {
  StationSpec spec;
  spec.name = station.name;
  spec.servers = station.servers ? to_schedule_spec(*station.servers) : kUnlimited;
  spec.queue_capacity = station.queue_capacity;
  for (const std::string& name : station.resources) spec.resources.push_back({name, 1});
  for (const std::string& name : station.alternatives) spec.alternatives.emplace_back().resources.push_back({name, 1});
  spec.service = to_by_source_spec(station.service, to_value_spec);
  spec.patience = to_by_source_spec(station.patience, to_value_spec);
  spec.to = to_by_source_spec(station.to, to_route_spec);
  spec.on_renege = to_by_source_spec(station.on_renege, to_route_spec);
  spec.on_reject = to_by_source_spec(station.on_reject, to_route_spec);
  return spec;
}

std::string format_metric_path(const ObservedMetric& metric) {
  return (metric.station.empty() ? "system." : "stations." + metric.station + ".") + metric.key;
}

double read_simulated_value(const SimulationReport& report, const ObservedMetric& metric) {
  double value = report.get_metric(format_metric_path(metric)) + metric.offset;
  for (const auto& [station, weight] : metric.wait_terms) {
    const auto& wait = report.stations.at(station).wait;
    if (wait.count > 0) value += weight * wait.mean;
  }
  return value;
}

}  // namespace

ValueSpec to_value_spec(const FittedDistribution& distribution) {
  ValueSpec spec;
  spec.kind = distribution.kind;
  spec.parameters = distribution.parameters;
  spec.values = distribution.values;
  return spec;
}

SourceSpec to_source_spec(const ArrivalProcess& process) {
  SourceSpec spec;
  if (process.rate) spec.rate = to_schedule_spec(*process.rate);
  if (process.interarrival) spec.interarrival = to_value_spec(*process.interarrival);
  for (const auto& [rate, duration, next] : process.states) spec.rate_states.push_back({rate, duration, next});
  spec.batch = process.batch;
  return spec;
}

NetworkSpec to_network_spec(const DiscoveredModel& model) {
  NetworkSpec spec;
  spec.until = model.until;
  spec.warmup = model.warmup;
  for (const auto& [name, capacity] : model.resources) spec.resources.push_back({name, to_schedule_spec(capacity)});
  for (const DiscoveredSource& source : model.sources) {
    SourceSpec& source_spec = spec.sources.emplace_back(to_source_spec(source.arrivals.process));
    source_spec.name = source.name;
    source_spec.limit = source.limit;
    if (source.priority != 0) source_spec.priority = source.priority;
    source_spec.to = to_route_spec(source.to);
  }
  for (const DiscoveredStation& station : model.stations) spec.stations.push_back(to_station_spec(station));
  return spec;
}

std::vector<MetricValidation> validate_model(const DiscoveredModel& model, std::uint32_t replication_count,
                                             std::uint64_t seed) {
  const CompiledNetwork network(to_network_spec(model));
  const std::vector<ObservedMetric>& metrics = model.observed_metrics;
  std::vector<std::vector<double>> simulated_values(metrics.size());
  for (std::uint32_t replication = 0; replication < replication_count; ++replication) {
    const SimulationReport report = simulate(network, {.seed = seed, .replication = replication});
    for (std::size_t index = 0; index < metrics.size(); ++index)
      simulated_values[index].push_back(read_simulated_value(report, metrics[index]));
  }
  std::vector<MetricValidation> validation;
  for (const ObservedMetric& metric : metrics) {
    const auto comparison =
        core::fitting::compare_metric(metric.value, simulated_values[validation.size()], metric.negligible_difference);
    validation.push_back({comparison, format_metric_path(metric), metric.value});
  }
  return validation;
}

}  // namespace tickless
