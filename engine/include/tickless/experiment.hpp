#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "tickless/analysis/experiment_aggregator.hpp"
#include "tickless/network.hpp"
#include "tickless/simulation.hpp"

namespace tickless {

using core::ConfidenceInterval;
using core::ExperimentProgress;

/// Numbers that a model computes at the end of a replication, by name.
using CustomMetrics = std::map<std::string, double>;

/// The model of one scenario: a network, or a function that builds a model in an empty Simulation.
class ExperimentModel {
 public:
  /// `build` is called once for each replication, on several threads at once, and must not run the simulation. If it
  /// returns a value, such as a std::unique_ptr to the model's state, that value lives until the replication ends. If
  /// the value is a function that returns CustomMetrics, it is called then, and each result becomes "metrics.NAME".
  template <class Function>
    requires std::invocable<const Function&, Simulation&>
  ExperimentModel(Function build)  // NOLINT(*-explicit-constructor)
      : build_([build = std::move(build)](Simulation& sim) -> MetricsFunction {
          using State = std::remove_cvref_t<std::invoke_result_t<const Function&, Simulation&>>;
          if constexpr (std::is_void_v<State>) {
            build(sim);
            return nullptr;
          } else {
            return [state = std::make_shared<State>(build(sim))]() -> CustomMetrics {
              if constexpr (std::is_invocable_r_v<CustomMetrics, State&>) return (*state)();
              return {};
            };
          }
        }) {}

  ExperimentModel(CompiledNetwork network) : network_(std::move(network)) {}  // NOLINT(*-explicit-constructor)
  /// Throws ModelError if `spec` is invalid.
  ExperimentModel(NetworkSpec spec) : network_(std::in_place, std::move(spec)) {}  // NOLINT(*-explicit-constructor)

 private:
  friend class detail::MetricReader;

  // Owns the state of one replication's model.
  using MetricsFunction = std::function<CustomMetrics()>;

  std::function<MetricsFunction(Simulation&)> build_;
  std::optional<CompiledNetwork> network_;
};

/// Replicates each scenario until the interval of one metric is within a relative error.
struct Precision {
  std::string metric;   ///< A path, such as "system.time.mean".
  double relative = 0;  ///< The maximum distance from the estimate to either bound: 0.02 is ±2%.
  /// The minimum number of replications. Default: 300 for a model that uses random numbers, and otherwise 10.
  std::optional<std::uint32_t> min{};
  std::uint32_t max = 10'000;
};

struct ExperimentOptions {
  /// The number of replications of each scenario. Default: 30. It cannot be combined with `precision`.
  std::optional<std::uint32_t> replications{};
  std::optional<Precision> precision{};
  std::uint64_t seed = 0;
  /// Includes the warm-up. The default is a network's own; otherwise a replication ends when no event remains.
  std::optional<double> until{};
  std::optional<double> warmup{};
  /// Whether a scenario with failures is estimated from its other replications, which are a biased sample.
  bool allow_failures = false;
  /// The number of threads, including the caller's; 0 means one for each core. It never changes a result.
  unsigned threads = 0;
  /// Called after each replication, on any of the threads but never concurrently. An exception from it ends the
  /// experiment once the running replications finish, and is rethrown.
  std::function<void(const ExperimentProgress&)> on_progress{};
  /// The index of the scenario that ScenarioResult::differences subtracts.
  std::size_t baseline = 0;
  /// Called before each replication of a network, on several threads at once. Returns the receiver of its visits.
  std::function<VisitCallback(std::size_t scenario_index, std::uint32_t replication)> create_visit_log{};
};

struct Estimate : ConfidenceInterval {
  /// `values[k]` is the metric of a single run with replication k; NaN if that failed, or left it undefined.
  std::vector<double> values;
};

struct ReplicationFailure {
  enum class Kind : std::uint8_t { error, deadlock };

  std::uint32_t replication;
  Kind kind;
  std::string message;
};

struct ScenarioResult {
  std::uint32_t replications = 0;  ///< Includes those that failed.
  /// Every number of a run's report by its path, which is the same as in JavaScript: "resources.teller.wait.p95".
  std::map<std::string, Estimate> metrics;
  /// For each metric, this scenario's minus the baseline's, paired by replication.
  std::map<std::string, ConfidenceInterval> differences;
  /// If there are any, the estimates and differences are NaN unless ExperimentOptions::allow_failures is set.
  std::vector<ReplicationFailure> failures;
  std::vector<std::string> warnings;
  bool precise = false;  ///< Whether a precision was requested and reached, with no failure.
};

/// Runs replications of each scenario on threads, and returns one result for each. Replication k depends only on the
/// model, the seed and k. A replication that throws or deadlocks is recorded as a failure, and the others continue.
/// Throws Error for invalid options, an unknown `precision.metric`, a network that would never end, or more than 10,000
/// scenarios or 1,000,000 replications.
[[nodiscard]] std::vector<ScenarioResult> run_scenarios(const std::vector<ExperimentModel>& scenarios,
                                                        const ExperimentOptions& options = {});

/// Equivalent to run_scenarios() with one scenario.
[[nodiscard]] ScenarioResult run_experiment(ExperimentModel model, const ExperimentOptions& options = {});

namespace detail {

/// Equivalent to run_scenarios(), with core::ExperimentAggregator::enable_tail_correction() if `should_correct_tail`.
[[nodiscard]] std::vector<ScenarioResult> run_scenarios(const std::vector<ExperimentModel>& scenarios,
                                                        const ExperimentOptions& options, bool should_correct_tail);

}  // namespace detail

}  // namespace tickless
