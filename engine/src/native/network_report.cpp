#include "tickless/network_report.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "tickless/detail/message_format.hpp"
#include "tickless/error.hpp"
#include "tickless/flow/deadlock.hpp"
#include "tickless/flow/network_report.hpp"

namespace tickless {
namespace {

// Fills the typed members of a report from its metrics.
class SectionReader {
 public:
  explicit SectionReader(const std::vector<NetworkMetric>& metrics) {
    for (const auto& [path, value] : metrics) {
      if (!path.starts_with("intervals.") && !path.starts_with("groups.")) values_.emplace(path, value);
    }
  }

  [[nodiscard]] double get_value(const std::string& path) const {
    const auto position = values_.find(path);
    return position == values_.end() ? std::nan("") : position->second;
  }

  [[nodiscard]] FlowReport read_flow(const std::string& prefix) const {
    const auto get_field = [&](const char* key) { return get_value(prefix + key); };
    return {get_field("inSystemAtStart"),   get_field("arrived"),     get_field("completed"),
            get_field("rejected"),          get_field("reneged"),     get_field("inSystem"),
            read_summary(prefix + "time."), get_field("serviceLevel")};
  }

  [[nodiscard]] PoolReport read_pool(const std::string& prefix, const core::ResourceStats& stats,
                                     double offered_load) const {
    return {stats, offered_load, get_value(prefix + "cost"), read_summary(prefix + "wait."),
            read_summary(prefix + "renegedWait.")};
  }

 private:
  [[nodiscard]] core::Summary read_summary(const std::string& prefix) const {
    const auto get_field = [&](const char* key) { return get_value(prefix + key); };
    return {get_field("count"), get_field("mean"), get_field("sd"),  get_field("min"), get_field("max"),
            get_field("p50"),   get_field("p90"),  get_field("p95"), get_field("p99")};
  }

  std::unordered_map<std::string_view, double> values_;
};

std::string format_group_number(double number) { return detail::format_message(core::Message("{}", {number})); }

void add_metrics(NetworkReport& report, core::FlatReport flat_report) {
  const std::vector<std::string> paths = core::list_report_paths(flat_report.keys, format_group_number);
  for (core::Index index = 0; index < paths.size(); ++index)
    report.metrics.push_back({paths[index], flat_report.values[index]});
  for (auto& [value_index, tally] : flat_report.summaries) {
    report.tallies.push_back({paths[value_index].substr(0, paths[value_index].rfind('.')), std::move(tally)});
  }
  for (const auto [value_index, count] : flat_report.ratios)
    report.service_level_counts.push_back({paths[value_index], count});
}

}  // namespace

double NetworkReport::get_metric(std::string_view path) const {
  if (const auto metric = std::ranges::find(metrics, path, &NetworkMetric::path); metric != metrics.end())
    return metric->value;
  const std::string name(path);
  core::Message message("the report has no metric {}; {suggestion}", {name, name});
  for (const NetworkMetric& metric : metrics) message.arguments.push_back(metric.path);
  throw Error(Error::Code::invalid_argument, detail::format_message(message));
}

NetworkReport detail::create_network_report(core::Kernel& kernel, core::Index network_index, double warmup) {
  const core::NetworkInstance& network = kernel.networks.instances[network_index];
  const core::CompiledNetwork& model = *network.model;
  const double now = kernel.scheduler.now();
  const auto [loads, warnings] =
      core::diagnose_network(model, core::observe_network(kernel.networks, kernel.resources, network, now, warmup));
  NetworkReport report{};
  add_metrics(report, core::write_network_report(kernel.networks, kernel.resources, network, now, loads, {true, true}));
  const SectionReader reader(report.metrics);
  report.system = reader.read_flow("system.");
  for (const core::CompiledSource& source : model.sources)
    report.sources.emplace(source.name, reader.read_flow("sources." + source.name + '.'));
  for (core::Index index = 0; index < model.get_pool_count(); ++index) {
    const std::string& name = model.get_pool(index).name;
    const bool is_station = index < model.get_station_count();
    const std::string prefix = (is_station ? "stations." : "resources.") + name + '.';
    const PoolReport pool =
        reader.read_pool(prefix, kernel.resources[network.first_resource + index].get_stats(now), loads[index]);
    if (is_station) {
      report.stations.emplace(
          name, StationReport{pool, reader.get_value(prefix + "rejected"), reader.get_value(prefix + "throughput"),
                              reader.get_value(prefix + "serviceLevel")});
    } else {
      report.resources.emplace(name, pool);
    }
  }
  for (const core::Index index :
       core::find_deadlocked_stations(kernel.networks, kernel.resources, kernel.scheduler, network)) {
    report.deadlock.push_back(model.stations[index].name);
  }
  for (const auto& [code, pool_index, message] : warnings) {
    NetworkWarning& warning = report.warnings.emplace_back(NetworkWarning{code, {}, format_message(message), {}});
    if (pool_index != core::kInvalidIndex)
      (pool_index < model.get_station_count() ? warning.station : warning.resource) = model.get_pool(pool_index).name;
  }
  return report;
}

}  // namespace tickless
