#include "tickless/optimization/optimizer.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "tickless/containers/assert.hpp"
#include "tickless/optimization/linearized_search.hpp"
#include "tickless/optimization/search_space.hpp"
#include "tickless/optimization/selection.hpp"

namespace tickless::core::optimization {
namespace {

// In more dimensions than this, a neighborhood is too large for a local search to refine a linearized search.
constexpr std::size_t kMaxLocalSearchDimension = 7;
// With fewer replications than this for each pair of variables, a local search follows noise across the constraints.
constexpr std::size_t kMinLocalSearchBudget = 60;

// Ranks `plans` within `budget`, and confirms them in that order.
SearchTask<OptimizationOutcome> select_plan(SearchContext& context, std::vector<Plan> plans, Index budget) {
  context.phase = SearchPhase::selection;
  if (plans.size() > budget / 2) plans.resize(budget / 2);
  const Index initial_count = std::clamp<Index>(budget / static_cast<Index>(2 * plans.size()), 2, 16);
  const std::vector<Candidate> ranking = co_await rank_plans(context, plans, initial_count, budget);
  std::vector<Plan> proposals;
  plans.clear();
  for (const Candidate& candidate : ranking) {
    plans.push_back(candidate.plan);
    if (proposals.empty() || context.compute_violation(candidate) == 0) proposals.push_back(candidate.plan);
  }
  co_return co_await confirm_plans(context, proposals, nullptr, plans);
}

// Returns whether a linear model can move every variable: it has no slope for a categorical variable, and cannot probe
// a variable that an equality ties to others.
bool is_linearizable(const Problem& problem) {
  const auto is_categorical = [](const Variable& variable) { return variable.is_categorical(); };
  const auto is_equality = [](const Constraint& constraint) { return constraint.relation == Relation::equal; };
  return std::none_of(problem.variables.begin(), problem.variables.end(), is_categorical) &&
         std::none_of(problem.exact_constraints.begin(), problem.exact_constraints.end(), is_equality);
}

// Returns the cheapest plan that is significantly feasible, or significantly infeasible; or else the empty plan.
Plan find_cheapest_plan(const SearchContext& context, const std::vector<Candidate>& candidates, bool is_feasible) {
  const Candidate* cheapest = nullptr;
  for (const Candidate& candidate : candidates) {
    const double violation = context.compute_violation(candidate, is_feasible ? -3 : 3);
    if (std::isinf(violation) || (violation == 0) != is_feasible) continue;
    if (cheapest == nullptr || candidate.cost.mean < cheapest->cost.mean) cheapest = &candidate;
  }
  return cheapest == nullptr ? Plan() : cheapest->plan;
}

SearchTask<OptimizationOutcome> run_search(SearchContext& context) {
  const Problem& problem = context.problem;
  const bool has_constraints = !problem.constraints.empty();
  // The fraction of the budget that precedes the confirmation.
  const double search_share = has_constraints ? 0.55 : 0.8;
  const Index search_budget = static_cast<Index>(search_share * context.max_replications);
  context.confirmation_count = get_confirmation_count(context, context.max_replications - search_budget);

  const std::optional<std::vector<Plan>> all_plans = enumerate_plans(problem, search_budget / 12);
  if (all_plans) co_return co_await select_plan(context, *all_plans, search_budget);

  std::vector<Plan> plans = list_initial_plans(problem, std::max<Index>(search_budget / 50, 3));
  const Index initial_count = search_budget < 500 ? 2 : 4;
  const Index initial_budget = 2 * initial_count * static_cast<Index>(plans.size());
  const std::vector<Candidate> ranking = co_await rank_plans(context, plans, initial_count, initial_budget);
  Plan plan = ranking[0].plan;
  double step_fraction = 1.0 / 4;
  // Plans that enter the selection in case the local search ends at the infeasible side of a constraint.
  std::vector<Plan> fallback_plans(1, plan);

  if (has_constraints) {
    const bool can_refine =
        plan.size() <= kMaxLocalSearchDimension && search_budget >= kMinLocalSearchBudget * plan.size() * plan.size();
    const bool is_final = is_linearizable(problem) && !can_refine;
    LinearModel model(context, plan, ranking);
    const LinearizedSearchResult result = co_await search_linearized(
        context, model, find_cheapest_plan(context, ranking, true), find_cheapest_plan(context, ranking, false),
        context.get_budget_until(search_budget) / (is_final ? 1 : 5));
    plan = model.get_center();
    if (is_final) {
      plans.assign(1, plan);
      if (!result.feasible_plan.empty()) append_unique_plan(plans, result.feasible_plan);
      co_return co_await confirm_plans(context, plans, &model, result.centers);
    }
    if (is_linearizable(problem)) step_fraction = 1.0 / 32;
    append_unique_plan(fallback_plans, plan);
    repair_center(model, 3);
    append_unique_plan(fallback_plans, model.get_center());
    if (!result.feasible_plan.empty()) append_unique_plan(fallback_plans, result.feasible_plan);
  }

  plans = co_await search_locally(context, plan, step_fraction, context.get_budget_until(search_budget) * 2 / 3);
  for (const Plan& fallback_plan : fallback_plans) append_unique_plan(plans, fallback_plan);
  co_return co_await select_plan(context, plans, std::min(context.get_budget_until(search_budget), search_budget / 3));
}

}  // namespace

Optimizer::Optimizer(Problem problem, std::uint64_t seed, Index max_replications)
    : context_(std::move(problem), seed, max_replications), task_(run_search(context_)) {
  TICKLESS_ASSERT(max_replications >= kMinReplicationBudget);
}

}  // namespace tickless::core::optimization
