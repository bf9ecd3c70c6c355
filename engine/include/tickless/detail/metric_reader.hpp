#pragma once

#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "tickless/analysis/warmup_search.hpp"
#include "tickless/experiment.hpp"

namespace tickless::detail {

/// The output of one replication, with its metrics and sketches identified by path.
struct ReplicationOutput {
  struct Warning {
    std::string key;  ///< Equal for the same condition in different replications.
    std::string message;
  };

  std::vector<NetworkMetric> metrics;
  std::vector<std::pair<std::string, core::Bytes>> sketches;
  std::vector<Warning> warnings;
  std::optional<ReplicationFailure> failure;
  bool is_random = false;
};

/// The output of the probe that precedes a core::WarmupSearch.
struct ProbeOutput {
  std::vector<std::string> paths;  ///< Of the metrics in its report.
  double end_time = 0;
  std::vector<double> periods;  ///< Of the model's schedules; 0 for one that does not repeat.
  double last_change_time = 0;  ///< See core::WarmupSearchOptions.
};

/// Runs single replications of an experiment's models, and reads their metrics.
class MetricReader {
 public:
  /// Throws Error if `model` cannot run with the `until` and `warmup` of `options`.
  static void check_run_window(const ExperimentModel& model, const ExperimentOptions& options);

  /// Returns the output of one replication. An exception from the model becomes its `failure`.
  [[nodiscard]] static ReplicationOutput run_replication(const ExperimentModel& model, const ExperimentOptions& options,
                                                         core::ExperimentJob job);

  /// Both propagate the model's exceptions, and throw Error::Code::no_steady_state if the model ends or deadlocks.
  /// run_pilot() writes the series of `search`, for each window of the pilot replication `pilot_index`, to `values`.
  [[nodiscard]] static ProbeOutput run_probe(const ExperimentModel& model, std::uint64_t seed);
  static void run_pilot(const ExperimentModel& model, std::uint64_t seed, core::Index pilot_index,
                        const core::WarmupSearch& search, std::span<double> values);

 private:
  static ExperimentModel::MetricsFunction build_model(const ExperimentModel& model, Simulation& sim);
  static Reason run_until(Simulation& sim, double until);
  static void run_to_end(Simulation& sim, const ExperimentOptions& options);
  static ReplicationOutput read_simulation(const Simulation& sim, bool has_only_network = false);
  static std::vector<NetworkMetric> read_pilot_window(const ExperimentModel& model, const Simulation& sim,
                                                      Reason reason);
};

}  // namespace tickless::detail
