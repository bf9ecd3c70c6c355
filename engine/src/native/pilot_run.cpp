// The probe and the pilot replications of a core::WarmupSearch.
#include <algorithm>
#include <utility>

#include "tickless/detail/metric_reader.hpp"

namespace tickless::detail {
namespace {

[[noreturn]] void throw_no_steady_state_error(const std::string& cause) {
  throw Error(Error::Code::no_steady_state, "the model has no steady state: " + cause);
}

template <class Schedule>
void record_schedule(const Schedule& schedule, ProbeOutput& output) {
  output.periods.push_back(schedule.get_period());
  output.last_change_time = std::max(output.last_change_time, schedule.get_last_step_time());
}

void record_network_schedules(const core::CompiledNetwork& network, ProbeOutput& output) {
  output.periods.push_back(network.period_length * network.interval);
  for (const core::CompiledSource& source : network.sources) {
    record_schedule(source.rates, output);
    if (!source.times.empty()) output.last_change_time = std::max(output.last_change_time, source.times.back());
  }
}

void record_failure_paths(const core::CompiledNetwork& network, ProbeOutput& output) {
  for (core::Index index = 0; index < network.get_pool_count(); ++index) {
    const core::CompiledPool& pool = network.get_pool(index);
    if (pool.failure_clock == core::FailureClock::none) continue;
    output.paths.push_back((index < network.get_station_count() ? "stations." : "resources.") + pool.name +
                           ".failures");
  }
}

}  // namespace

ExperimentModel::MetricsFunction MetricReader::build_model(const ExperimentModel& model, Simulation& sim) {
  if (!model.network_) return model.build_(sim);
  if (model.network_->model()->endless_cause.empty()) throw_no_steady_state_error("its run ends");
  attach(sim, *model.network_);
  return nullptr;
}

std::vector<NetworkMetric> MetricReader::read_pilot_window(const ExperimentModel& model, const Simulation& sim,
                                                           Reason reason) {
  ReplicationOutput output = read_simulation(sim, model.network_.has_value());
  if (output.failure) throw_no_steady_state_error(output.failure->message);
  if (reason == Reason::stopped || reason == Reason::empty || sim.size() == 0)
    throw_no_steady_state_error("its run ends");
  return std::move(output.metrics);
}

ProbeOutput MetricReader::run_probe(const ExperimentModel& model, std::uint64_t seed) {
  ExperimentModel::MetricsFunction model_state;
  Simulation sim({.seed = seed, .replication = core::kFirstPilotReplication});
  model_state = build_model(model, sim);
  Reason reason = run_until(sim, sim.now());
  if (reason != Reason::stopped) reason = sim.run({.max_events = core::kProbeEventCount}).reason;

  ProbeOutput output{{}, sim.now(), {}, 0};
  for (NetworkMetric& metric : read_pilot_window(model, sim, reason)) output.paths.push_back(std::move(metric.path));
  const core::Kernel& kernel = sim.kernel_;
  for (core::Index id = 0; id < kernel.resources.size(); ++id) record_schedule(kernel.resources[id].schedule, output);
  for (const core::NetworkInstance& network : kernel.networks.instances) {
    record_network_schedules(*network.model, output);
    record_failure_paths(*network.model, output);
  }
  return output;
}

void MetricReader::run_pilot(const ExperimentModel& model, std::uint64_t seed, core::Index pilot_index,
                             const core::WarmupSearch& search, std::span<double> values) {
  ExperimentModel::MetricsFunction model_state;
  Simulation sim({.seed = seed, .replication = std::uint64_t{core::kFirstPilotReplication} + pilot_index});
  model_state = build_model(model, sim);
  const std::vector<std::string>& paths = search.get_series_paths();
  // The position of each series in the previous report, which is almost always its position in the next.
  std::vector<std::size_t> positions(paths.size());
  auto next_value = values.begin();
  if (run_until(sim, search.get_start_time()) == Reason::stopped) throw_no_steady_state_error("its run ends");
  for (core::Index window_number = 1; window_number <= core::kPilotWindowCount; ++window_number) {
    sim.reset_stats();
    const Reason reason = run_until(sim, search.get_start_time() + window_number * search.get_window_length());
    const std::vector<NetworkMetric> metrics = read_pilot_window(model, sim, reason);
    for (std::size_t index = 0; index < paths.size(); ++index) {
      std::size_t& position = positions[index];
      if (position >= metrics.size() || metrics[position].path != paths[index]) {
        for (position = 0; position < metrics.size() && metrics[position].path != paths[index];) ++position;
      }
      *next_value++ = position < metrics.size() ? metrics[position].value : core::kUndefined;
    }
  }
}

}  // namespace tickless::detail
