#include "tickless/steady_state.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "tickless/detail/metric_reader.hpp"
#include "tickless/detail/parallel.hpp"

namespace tickless {
namespace {

struct WarmupResult {
  double warmup = 0;
  double window_length = 0;
  double period = 0;
  std::vector<std::string> default_metrics;
};

void check_steady_state_options(std::size_t scenario_count, const SteadyStateOptions& options) {
  const auto check_option = [](bool is_valid, const char* requirement, double value) {
    if (!is_valid) detail::throw_invalid_argument(requirement, value, {});
  };
  check_option(scenario_count > 0, "the number of scenarios must be 1 or more", 0);
  check_option(options.relative_precision > 0 && options.relative_precision < 1,
               "relative_precision must be above 0 and below 1", options.relative_precision);
  check_option(options.replications >= core::RunLengthSearch::kMinReplicationCount, "replications must be 10 or more",
               options.replications);
  check_option(std::isfinite(options.period) && options.period >= 0, "period must be finite, 0 or more",
               options.period);
  check_option(options.max_events >= 1, "max_events must be 1 or more", options.max_events);
}

// Runs pilot rounds until `search` has found the warm-up of the scenario `scenario_index`.
void complete_search(core::WarmupSearch& search, const std::vector<ExperimentModel>& scenarios,
                     std::size_t scenario_index, const SteadyStateOptions& options) {
  const std::size_t value_count = core::kPilotWindowCount * search.get_series_paths().size();
  std::vector<double> values(core::kPilotReplicationCount * value_count);
  core::WarmupStatus status = core::WarmupStatus::searching;
  while (status == core::WarmupStatus::searching) {
    detail::run_in_parallel(core::kPilotReplicationCount, options.threads, [&](std::size_t index) {
      detail::MetricReader::run_pilot(scenarios[scenario_index], options.seed, static_cast<core::Index>(index), search,
                                      std::span(values).subspan(index * value_count, value_count));
    });
    if (options.on_progress) options.on_progress({core::kPilotReplicationCount, core::kPilotReplicationCount, 0});
    status = search.record_round(values);
  }
  if (status == core::WarmupStatus::found) return;
  const std::string subject = scenarios.size() > 1 ? "scenario " + std::to_string(scenario_index) : "the model";
  throw Error(Error::Code::no_steady_state, subject + " has no steady state: " + search.get_failure_message());
}

WarmupResult search_warmup(const std::vector<ExperimentModel>& scenarios, const SteadyStateOptions& options,
                           double until) {
  check_steady_state_options(scenarios.size(), options);
  std::vector<detail::ProbeOutput> probes(scenarios.size());
  detail::run_in_parallel(scenarios.size(), options.threads, [&](std::size_t index) {
    probes[index] = detail::MetricReader::run_probe(scenarios[index], options.seed);
  });
  std::vector<double> periods{options.period};
  for (const detail::ProbeOutput& probe : probes)
    periods.insert(periods.end(), probe.periods.begin(), probe.periods.end());

  WarmupResult result{0, 0, core::find_common_period(std::move(periods)), {}};
  for (std::size_t index = 0; index < scenarios.size(); ++index) {
    const detail::ProbeOutput& probe = probes[index];
    core::WarmupSearch search({core::select_pilot_series(probe.paths, options.metrics), std::min(probe.end_time, until),
                               result.period, probe.last_change_time, options.max_events});
    complete_search(search, scenarios, index, options);
    result.warmup = std::max(result.warmup, search.get_warmup());
    result.window_length = std::max(result.window_length, search.get_window_length());
    if (index == 0) result.default_metrics = search.get_default_metrics();
  }
  return result;
}

// Records the intervals of one stage in `search`, sets each scenario's `precise`, and returns whether a stage follows.
bool record_stage(core::RunLengthSearch& search, SteadyStateResult& result) {
  bool has_failures = false;
  double max_event_count = 0;
  for (ScenarioResult& scenario : result.scenarios) {
    scenario.precise = scenario.failures.empty();
    has_failures |= !scenario.precise;
    if (!scenario.precise) continue;
    max_event_count = std::max(max_event_count, scenario.metrics.at("events").mean * scenario.replications);
    for (const std::string& path : result.precision_metrics) {
      const auto entry = scenario.metrics.find(path);
      scenario.precise &= entry != scenario.metrics.end() && search.record_interval(entry->second);
    }
  }
  if (has_failures) return false;
  for (const std::string& path : result.precision_metrics) {
    const auto has_metric = [&](const ScenarioResult& scenario) { return scenario.metrics.contains(path); };
    if (std::none_of(result.scenarios.begin(), result.scenarios.end(), has_metric))
      throw Error(Error::Code::invalid_argument, "metrics must be paths in a report; got \"" + path + '"');
  }
  return search.start_next_stage(max_event_count);
}

}  // namespace

SteadyStateResult estimate_steady_state(const std::vector<ExperimentModel>& scenarios,
                                        const SteadyStateOptions& options) {
  for (const std::string& path : options.metrics) {
    if (!core::has_steady_state_value(path))
      throw Error(Error::Code::invalid_argument, "the metric \"" + path + "\" has no limit as a run grows longer");
  }
  const WarmupResult warmup = search_warmup(scenarios, options, kUnlimited);
  SteadyStateResult result{0, 0, warmup.period, options.metrics.empty() ? warmup.default_metrics : options.metrics, {}};
  core::RunLengthSearch search(warmup.warmup, warmup.window_length, options.relative_precision, options.max_events);
  do {
    result.warmup = search.get_warmup();
    result.until = search.get_end_time();
    const ExperimentOptions stage_options{.replications = options.replications,
                                          .seed = options.seed,
                                          .until = result.until,
                                          .warmup = result.warmup,
                                          .threads = options.threads,
                                          .on_progress = options.on_progress,
                                          .baseline = options.baseline};
    result.scenarios = detail::run_scenarios(scenarios, stage_options, true);
  } while (record_stage(search, result));
  return result;
}

SteadyStateResult estimate_steady_state(ExperimentModel model, const SteadyStateOptions& options) {
  std::vector<ExperimentModel> scenarios;
  scenarios.push_back(std::move(model));
  return estimate_steady_state(scenarios, options);
}

double find_warmup(const std::vector<ExperimentModel>& scenarios, const ExperimentOptions& options, double period) {
  SteadyStateOptions search_options{
      .seed = options.seed, .period = period, .threads = options.threads, .on_progress = options.on_progress};
  if (options.precision) search_options.metrics.push_back(options.precision->metric);
  const double until = options.until.value_or(kUnlimited);
  if (!(until > 0)) detail::throw_invalid_argument("until must be above 0", until, {});
  const double warmup = search_warmup(scenarios, search_options, until).warmup;
  if (warmup >= until) detail::throw_invalid_argument("the warm-up must end before until", warmup, {});
  return warmup;
}

}  // namespace tickless
