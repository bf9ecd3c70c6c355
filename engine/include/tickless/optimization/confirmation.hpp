#pragma once

#include <string>
#include <vector>

#include "tickless/optimization/linear_model.hpp"
#include "tickless/optimization/search_task.hpp"

namespace tickless::core::optimization {

struct ConstraintEstimate {
  /// As in Constraint.
  std::string text;
  Index source_index = 0;
  /// The left side. If the right side depends on a metric, the interval includes the error of both.
  ConfidenceInterval value;
  /// The right side.
  double bound = kUndefined;
  /// The distance by which the estimate violates the bound, or 0.
  double shortfall = 0;
  /// Whether the whole interval satisfies the bound.
  bool is_satisfied = false;
};

/// The estimates of one plan from replications that the search did not use.
struct PlanEstimate {
  Plan plan;
  ConfidenceInterval objective;
  /// The objective of this plan minus that of the selected plan, paired by replication.
  ConfidenceInterval difference;
  /// Exact constraints included, in the order of `source_index`.
  std::vector<ConstraintEstimate> constraints;
  bool is_feasible = false;
  Index replication_count = 0;
};

struct OptimizationOutcome {
  PlanEstimate best;
  /// The unmodified model.
  PlanEstimate baseline;
  std::vector<PlanEstimate> runners_up;
};

/// Returns the number of replications that the next confirmation may use, if `budget` replications remain.
[[nodiscard]] Index get_confirmation_count(const SearchContext& context, Index budget);

/// Confirms the first of `proposals` on new replications. A plan passes if the 95% interval of every constraint is on
/// the feasible side, which is an intersection-union test and so requires no correction for the number of constraints.
/// After a failure, it tries a repair of the center of `model` if that is not null, or else the next proposal.
/// The runners-up are taken from `alternatives`.
SearchTask<OptimizationOutcome> confirm_plans(SearchContext& context, std::vector<Plan> proposals, LinearModel* model,
                                              std::vector<Plan> alternatives);

}  // namespace tickless::core::optimization
