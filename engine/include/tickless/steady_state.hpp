#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "tickless/analysis/run_length_search.hpp"
#include "tickless/analysis/warmup_search.hpp"
#include "tickless/experiment.hpp"

namespace tickless {

struct SteadyStateOptions {
  /// The paths whose intervals must reach the precision. Default: "system.time.mean", or else the mean occupancies.
  std::vector<std::string> metrics{};
  /// The maximum distance from an estimate to either bound, as a fraction of the estimate.
  double relative_precision = core::RunLengthSearch::kDefaultRelativePrecision;
  std::uint64_t seed = 0;
  std::uint32_t replications = core::RunLengthSearch::kDefaultReplicationCount;  ///< At least 10.
  /// The length of a cycle that the model implements itself, or 0. Repeating schedules are detected.
  double period = 0;
  /// The limit on the events of one scenario in one stage of the search.
  double max_events = core::kDefaultMaxEventCount;
  /// These are as in ExperimentOptions, and `on_progress` counts the replications of the current stage.
  std::size_t baseline = 0;
  unsigned threads = 0;
  std::function<void(const ExperimentProgress&)> on_progress{};
};

struct SteadyStateResult {
  double warmup = 0;
  double until = 0;   ///< Includes the warm-up.
  double period = 0;  ///< Divides both times; 0 if the model has none.
  std::vector<std::string> precision_metrics;
  /// ScenarioResult::precise is whether every one of `precision_metrics` reached the precision.
  std::vector<ScenarioResult> scenarios;
};

/// Chooses one warm-up and one run length for all scenarios, and estimates every metric of their steady states. It
/// ignores a network's own `until` and `warmup`. Throws Error::Code::no_steady_state, with the name of the station or
/// resource, for a model that is overloaded or ends. An exception in a pilot replication propagates.
[[nodiscard]] SteadyStateResult estimate_steady_state(const std::vector<ExperimentModel>& scenarios,
                                                      const SteadyStateOptions& options = {});
[[nodiscard]] SteadyStateResult estimate_steady_state(ExperimentModel model, const SteadyStateOptions& options = {});

/// Returns a value for `options.warmup`, like `warmup: 'auto'` in JavaScript. Throws as estimate_steady_state() does,
/// and Error::Code::invalid_argument if the warm-up would not end before `options.until`.
[[nodiscard]] double find_warmup(const std::vector<ExperimentModel>& scenarios, const ExperimentOptions& options,
                                 double period = 0);

}  // namespace tickless
