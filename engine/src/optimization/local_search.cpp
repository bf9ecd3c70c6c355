#include <algorithm>
#include <cmath>

#include "tickless/optimization/search_space.hpp"
#include "tickless/optimization/selection.hpp"

namespace tickless::core::optimization {
namespace {

constexpr Index kMinReplicationCount = 4;
constexpr std::size_t kFinalistsPerIteration = 4;
constexpr std::size_t kMaxFinalistCount = 12;
// The search ends after this many iterations at the smallest step without a significant improvement.
constexpr int kMaxStallCount = 3;

// Returns whether `candidate` is better than `center`, by `error_multiple` standard errors if both are feasible.
bool is_improvement(const SearchContext& context, const Candidate& candidate, const Candidate& center,
                    double error_multiple) {
  const double violation = context.compute_violation(candidate);
  if (violation > 0 || context.compute_violation(center) > 0) {
    return violation < context.compute_violation(center, error_multiple);
  }
  const PseudoSample difference = candidate.cost.subtract(center.cost);
  return difference.mean + error_multiple * difference.get_standard_error() < 0;
}

// Returns plans that continue beyond the neighborhood of `center`: twice the best move, and the combination of all
// improving moves. The combination changes many variables in one iteration.
std::vector<Plan> extrapolate_moves(SearchContext& context, const std::vector<Candidate>& ranking,
                                    const Candidate& center) {
  Plan doubled_plan = ranking[0].plan;
  Plan combined_plan = center.plan;
  for (std::size_t index = 0; index < center.plan.size(); ++index) {
    if (context.problem.variables[index].is_categorical()) continue;
    doubled_plan = shift_plan(context.problem, doubled_plan, index, doubled_plan[index] - center.plan[index]);
  }
  for (const Candidate& candidate : ranking) {
    if (!is_improvement(context, candidate, center, 1)) continue;
    bool is_disjoint = true;
    for (std::size_t index = 0; index < center.plan.size(); ++index) {
      is_disjoint &= candidate.plan[index] == center.plan[index] || combined_plan[index] == center.plan[index];
    }
    for (std::size_t index = 0; is_disjoint && index < center.plan.size(); ++index) {
      combined_plan[index] += candidate.plan[index] - center.plan[index];
    }
  }
  std::vector<Plan> plans{ranking[0].plan};
  for (const Plan& plan : {combined_plan, doubled_plan}) {
    append_unique_plan(plans, repair_plan(context.problem, plan, context.generator));
  }
  return plans;
}

bool has_unit_steps(const Problem& problem, double fraction) {
  return fraction < 0x1p-10 ||
         std::all_of(
             problem.variables.begin(), problem.variables.end(),
             [&](const auto& variable) { return variable.is_categorical() || get_step_size(variable, fraction) == 1; });
}

}  // namespace

SearchTask<std::vector<Plan>> search_locally(SearchContext& context, Plan plan, double fraction, Index budget) {
  const Index budget_end = context.get_used_budget() + budget;
  std::vector<Plan> finalists{plan};
  Index initial_count = kMinReplicationCount;
  for (int stall_count = 0; stall_count < kMaxStallCount;) {
    std::vector<Plan> plans = list_neighbors(context.problem, plan, fraction, context.generator);
    // With a small budget, an iteration examines a random part of the neighborhood.
    const std::size_t max_count = std::min(context.get_budget_until(budget_end), budget / 3) / initial_count;
    if (max_count < 3) break;
    while (plans.size() >= max_count) plans.erase(plans.begin() + draw_index(context.generator, plans.size()));
    plans.insert(plans.begin(), plan);
    const Index min_budget = static_cast<Index>(plans.size()) * initial_count;
    const Index iteration_budget =
        std::min(context.get_budget_until(budget_end), min_budget + std::min(min_budget, budget / 16));
    const std::vector<Candidate> ranking = co_await rank_plans(context, plans, initial_count, iteration_budget);
    const Candidate& center =
        *std::find_if(ranking.begin(), ranking.end(), [&](const Candidate& other) { return other.plan == plan; });
    const bool has_improved = is_improvement(context, ranking[0], center, 1.5);

    plans = has_improved ? extrapolate_moves(context, ranking, center) : std::vector<Plan>();
    plan = ranking[0].plan;
    const Index extrapolation_budget = 3 * static_cast<Index>(plans.size()) * initial_count;
    if (plans.size() > 1 && extrapolation_budget <= context.get_budget_until(budget_end)) {
      const std::vector<Candidate> extrapolations =
          co_await rank_plans(context, plans, initial_count, extrapolation_budget);
      plan = extrapolations[0].plan;
    }

    plans = {plan};
    for (std::size_t index = 0; index < std::min(ranking.size(), kFinalistsPerIteration); ++index) {
      append_unique_plan(plans, ranking[index].plan);
    }
    for (const Plan& finalist : finalists) {
      if (plans.size() < kMaxFinalistCount) append_unique_plan(plans, finalist);
    }
    finalists = plans;

    if (has_improved) continue;
    if (has_unit_steps(context.problem, fraction)) {
      ++stall_count;
      initial_count *= 2;
    }
    fraction /= 2;
  }
  co_return finalists;
}

}  // namespace tickless::core::optimization
