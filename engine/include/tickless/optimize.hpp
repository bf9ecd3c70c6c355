#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "tickless/experiment.hpp"
#include "tickless/optimization/confirmation.hpp"
#include "tickless/optimization/problem_compiler.hpp"

namespace tickless {

using core::optimization::ConstraintEstimate;
using core::optimization::SearchPhase;

/// The name of a searched value (`path`), and either `min`, `max` and `step` or a list of `values`. The name can be any
/// path, such as "staff.3", which an expression can match with "staff.*". If every range has a `baseline_value`, the
/// result compares the selected plan with those values.
using SearchRange = core::optimization::ProblemSpec::Range;

/// The value of each SearchRange, by its path.
using PlanParams = std::map<std::string, double>;

struct OptimizationProgress {
  SearchPhase phase = SearchPhase::search;
  std::uint32_t done = 0;  ///< The number of replications.
  /// The best plan so far, and its objective. Empty and NaN before the first results.
  PlanParams params;
  double objective = core::kUndefined;
};

struct OptimizationOptions {
  std::vector<SearchRange> search{};
  /// An expression over metric paths and searched paths. Exactly one of the two must be set.
  std::string minimize{};
  std::string maximize{};
  /// Comparisons of such expressions.
  std::vector<std::string> constraints{};
  /// The maximum number of replications, over all plans and phases.
  std::uint32_t max_replications = core::optimization::kDefaultReplicationBudget;
  /// These four are as in ExperimentOptions.
  std::uint64_t seed = 0;
  std::optional<double> until{};
  std::optional<double> warmup{};
  unsigned threads = 0;
  /// Called on the calling thread before each group of replications. An exception from it ends the search.
  std::function<void(const OptimizationProgress&)> on_progress{};
};

/// The estimates of a plan, from replications that the search did not use.
struct PlanEstimate {
  PlanParams params;
  /// Whether the interval of every constraint is on the feasible side, and no replication failed.
  bool feasible = false;
  ConfidenceInterval objective;
  /// This plan's objective minus that of the selected plan, paired by replication.
  ConfidenceInterval difference;
  std::vector<ConstraintEstimate> constraints;
};

struct OptimizationResult : PlanEstimate {
  std::optional<PlanEstimate> baseline;
  std::vector<PlanEstimate> candidates;  ///< The runners-up.
  std::uint32_t replications = 0;
  /// The message of the first failed replication, or empty. A plan with a failure is infeasible.
  std::string first_failure;
};

/// Searches for the plan with the best objective that satisfies the constraints, and runs its replications on threads.
/// `create_model` is called on the calling thread; a ModelError from it makes that plan infeasible. The result depends
/// only on the models and the seed. Throws Error for invalid options, an unknown metric, or if no initial plan can run.
[[nodiscard]] OptimizationResult optimize_model(const std::function<ExperimentModel(const PlanParams&)>& create_model,
                                                const OptimizationOptions& options);

}  // namespace tickless
