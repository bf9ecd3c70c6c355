#pragma once

#include <vector>

#include "tickless/optimization/search_context.hpp"
#include "tickless/optimization/search_task.hpp"

namespace tickless::core::optimization {

/// Ranks `plans` by sequential elimination on common random numbers, and returns them with the best first.
///
/// Every plan receives `initial_count` replications, which `budget` must cover, and each round doubles the count of
/// the survivors. A plan is eliminated when it is significantly infeasible, or when its paired difference from the best
/// significantly feasible plan shows that it is not better. If `budget` cannot cover the survivors, the worst are
/// dropped, as in successive halving.
SearchTask<std::vector<Candidate>> rank_plans(SearchContext& context, std::vector<Plan> plans, Index initial_count,
                                              Index budget);

/// Improves `plan` by a pattern search whose first step is `fraction` of each range, within `budget` replications.
/// Returns the best plans that it visited, with the best first; at least `plan`.
SearchTask<std::vector<Plan>> search_locally(SearchContext& context, Plan plan, double fraction, Index budget);

}  // namespace tickless::core::optimization
