#include "tickless/detail/metric_reader.hpp"

#include <cmath>
#include <exception>

#include "tickless/detail/message_format.hpp"
#include "tickless/detail/metric_list.hpp"

namespace tickless::detail {
namespace {

void append_sketch(ReplicationOutput& output, const std::string& path, const core::Tally& tally) {
  if (tally.count() > 0) output.sketches.emplace_back(path, tally.encode_sketch_bytes());
}

void append_levels(ReplicationOutput& output, const char* prefix, const ReportSection<core::LevelSummary>& levels) {
  for (const auto& [name, level] : levels) {
    append_metrics(output.metrics, prefix + name + '.', {{"mean", level.mean}, {"min", level.min}, {"max", level.max}});
  }
}

void set_deadlock_failure(ReplicationOutput& output, const std::vector<std::string>& names, double now) {
  std::string message = format_message(core::Message("deadlock at {}: ", {now}));
  for (const std::string& name : names) message += (&name == names.data() ? "" : ", ") + name;
  output.failure = {0, ReplicationFailure::Kind::deadlock, message + " block each other"};
}

void append_network(ReplicationOutput& output, const std::string& prefix, const NetworkReport& report, double now) {
  for (const auto& [path, value] : report.metrics) output.metrics.push_back({prefix + path, value});
  for (const auto& [path, count] : report.service_level_counts)
    output.metrics.push_back({(prefix + path).append(core::kWeightSuffix), count});
  for (const auto& [path, tally] : report.tallies) append_sketch(output, prefix + path, tally);
  for (const auto& [code, station, message, resource] : report.warnings) {
    output.warnings.push_back(
        {code + ' ' + (station.empty() && resource.empty() ? message : station + resource), message});
  }
  if (!report.deadlock.empty()) set_deadlock_failure(output, report.deadlock, now);
}

// The report of the first attached network has the same paths for its shared resources as the simulation's.
bool is_resource_of_first_network(const core::Kernel& kernel, core::ResourceId resource_id) {
  if (kernel.networks.instances.empty()) return false;
  const core::NetworkInstance& network = kernel.networks.instances[0];
  return resource_id >= network.first_resource + network.model->get_station_count() &&
         resource_id < network.first_resource + network.model->get_pool_count();
}

ReplicationOutput read_network(const CompiledNetwork& network, const SimulateOptions& options) {
  const SimulationReport report = simulate(network, options);
  ReplicationOutput output;
  append_metrics(output.metrics, "", {{"now", report.now}, {"events", static_cast<double>(report.events)}});
  append_network(output, "", report, report.now);
  output.is_random = network.is_random();
  return output;
}

}  // namespace

void MetricReader::check_run_window(const ExperimentModel& model, const ExperimentOptions& options) {
  const core::CompiledNetwork* network = model.network_ ? model.network_->model().get() : nullptr;
  const std::optional<double> until = options.until || network == nullptr ? options.until : network->until;
  const double warmup = options.warmup.value_or(network == nullptr ? 0 : network->warmup);
  if (until && !(std::isfinite(*until) && *until >= 0)) {
    throw_invalid_argument("until must be a finite time, 0 or more", *until, {});
  }
  if (warmup != 0 && !(warmup > 0 && warmup < until.value_or(kUnlimited))) {
    throw_invalid_argument("warmup must be a finite time, 0 or more, and below until", warmup, {});
  }
  if (!until && network != nullptr && !network->endless_cause.empty()) {
    throw Error(Error::Code::endless_model, format_message(network->endless_cause));
  }
}

ReplicationOutput MetricReader::run_replication(const ExperimentModel& model, const ExperimentOptions& options,
                                                core::ExperimentJob job) {
  const std::uint32_t replication = job.replication;
  ReplicationOutput output;
  try {
    if (model.network_) {
      SimulateOptions run_options{options.seed, replication, options.until, options.warmup};
      if (options.create_visit_log) run_options.visit_log = options.create_visit_log(job.scenario_index, replication);
      output = read_network(*model.network_, run_options);
    } else {
      // The simulation is destroyed first, because its handlers and processes may refer to the state
      // that `compute_metrics` owns.
      ExperimentModel::MetricsFunction compute_metrics;
      Simulation sim({.seed = options.seed, .replication = replication});
      compute_metrics = model.build_(sim);
      run_to_end(sim, options);
      output = read_simulation(sim);
      for (const auto& [name, value] : compute_metrics ? compute_metrics() : CustomMetrics())
        output.metrics.push_back({"metrics." + name, value});
    }
  } catch (const std::exception& error) {
    output.failure = {0, ReplicationFailure::Kind::error, error.what()};
  } catch (...) {
    output.failure = {0, ReplicationFailure::Kind::error, "the model threw an object that is not a std::exception"};
  }
  if (!output.failure) return output;
  output.failure->replication = replication;
  return {{}, {}, {}, std::move(output.failure)};
}

Reason MetricReader::run_until(Simulation& sim, double until) {
  while (true) {
    const Reason reason = sim.run({.until = until, .max_events = 1'000'000}).reason;
    if (reason != Reason::max_events) return reason;
    if (sim.kernel_.is_stalled()) {
      throw Error(Error::Code::endless_model, "the clock has not advanced for 20 million events", sim.now());
    }
  }
}

void MetricReader::run_to_end(Simulation& sim, const ExperimentOptions& options) {
  const double warmup = options.warmup.value_or(0);
  if (warmup > 0) sim.reset_stats_at(warmup);
  if (run_until(sim, options.until.value_or(kUnlimited)) == Reason::stopped && warmup > 0 && sim.now() <= warmup) {
    throw Error(Error::Code::invalid_model, "the model stopped before its warm-up ended", sim.now());
  }
}

ReplicationOutput MetricReader::read_simulation(const Simulation& sim, bool has_only_network) {
  const core::Kernel& kernel = sim.kernel_;
  const double now = sim.now();
  ReplicationOutput output;
  output.is_random = !kernel.streams.empty();
  append_metrics(output.metrics, "", {{"events", static_cast<double>(sim.event_count())}, {"now", now}});
  for (const auto& [resource_id, name] : sim.resources_.get_table()->names) {
    if (has_only_network || is_resource_of_first_network(kernel, resource_id)) continue;
    const core::Resource& resource = kernel.resources[resource_id];
    const std::string prefix = "resources." + std::string(name) + '.';
    const ResourceStats stats = get_resource_stats(resource, now);
    append_resource_metrics(output.metrics, prefix, stats, stats.wait, stats.reneged_wait);
    append_sketch(output, prefix + "wait", resource.wait);
    append_sketch(output, prefix + "renegedWait", resource.reneged_wait);
    if (sim.size() > 0 || stats.waiting == 0) continue;
    const std::string message =
        "A run had no event left while requests still waited for \"" + std::string(name) + "\".";
    output.warnings.push_back({message, message + " Its waits omit them."});
  }
  for (const auto& [index, name] : sim.tallies_.get_table()->names) {
    const std::string path = "tallies." + std::string(name);
    append_summary_metrics(output.metrics, path + '.', kernel.metrics.tallies[index].compute_summary());
    append_sketch(output, path, kernel.metrics.tallies[index]);
  }
  const Report sim_report = sim.report();
  append_levels(output, "levels.", sim_report.levels);
  append_levels(output, "stores.", sim_report.stores);
  append_levels(output, "containers.", sim_report.containers);
  for (const auto& [code, message, resources] : sim.warnings()) {
    output.warnings.push_back({message, message});
    if (code != SimulationWarning::Code::deadlock) continue;
    set_deadlock_failure(output, resources.empty() ? std::vector<std::string>{"processes"} : resources, now);
  }
  // The first attached network has the same paths as when it runs alone.
  for (std::size_t index = 0; index < kernel.networks.instances.size(); ++index) {
    const core::NetworkInstance& instance = kernel.networks.instances[index];
    const std::string prefix = index == 0 ? "" : "networks." + std::to_string(index) + '.';
    const NetworkReport report =
        create_network_report(const_cast<core::Kernel&>(kernel), static_cast<core::Index>(index));
    append_network(output, prefix, report, now);
    output.is_random |= instance.model->is_random;
  }
  return output;
}

}  // namespace tickless::detail
