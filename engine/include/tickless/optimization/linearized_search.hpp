#pragma once

#include <vector>

#include "tickless/optimization/linear_model.hpp"
#include "tickless/optimization/search_task.hpp"

namespace tickless::core::optimization {

struct LinearizedSearchResult {
  /// The plans that were the center, most recent first.
  std::vector<Plan> centers;
  /// The last plan that was feasible by a clear margin, or the empty plan.
  Plan feasible_plan;
};

/// Moves the center of `model` to a constrained optimum by sequential linear programming, within `budget` replications.
/// Each round estimates the slopes with a smaller step, and then alternates between solving the linear model and
/// simulating its solution. A simulation of one plan corrects every constraint at once, so the method generalizes
/// iterative staffing to variables that affect several constraints.
///
/// The search approaches from `feasible_plan`, because slopes in a congested system point to its backlog. If several
/// variables can each satisfy a constraint, as overlapping shifts do, none of them has a slope there, so the first
/// slopes come from `infeasible_plan`. Either plan may be empty.
SearchTask<LinearizedSearchResult> search_linearized(SearchContext& context, LinearModel& model, Plan feasible_plan,
                                                     Plan infeasible_plan, Index budget);

/// Moves the center of `model` only as far as its constraints require for the next confirmation, plus `error_multiple`
/// standard errors of their estimates.
void repair_center(LinearModel& model, double error_multiple);

}  // namespace tickless::core::optimization
