#include "tickless/optimization/linearized_search.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "tickless/optimization/search_space.hpp"

namespace tickless::core::optimization {

// One estimate of the slopes, and the moves that use it. Budgets are fractions of the budget of the search.
struct LinearizationRound {
  double step;  // Of a probe, as a fraction of the variable's range.
  bool is_two_sided;
  double sparsity_threshold;
  double probe_budget;
  double curvature = 0;
  int move_count = 0;
  double move_budget = 0;
  // Each move is simulated this many times as often as the previous move.
  double count_growth = 1;
};

namespace {

using Round = LinearizationRound;

// Large steps find out which variables affect a constraint even where it is saturated. They exaggerate indirect
// effects, such as a backlog from an earlier interval, so those rounds keep only the largest slopes.
constexpr Round kInfeasibleRound{1.0 / 2, true, 0.6, 0.03};
constexpr std::array kRounds{
    Round{1.0 / 2, true, 0.6, 0.05, 0.4, 8, 0.015},          Round{1.0 / 8, true, 0.4, 0.06, 0.4, 8, 0.02},
    Round{1.0 / 20, true, 0.25, 0.08, 0.3, 8, 0.03},         Round{1.0 / 50, false, 0.15, 0.08, 0.1, 6, 0.04},
    Round{1.0 / 100, false, 0.05, 0.17, 0.05, 8, 0.39, 1.5},
};
// After this many partial retreats from a far infeasible plan, the next retreat is complete.
constexpr int kMaxRetreatCount = 2;

// Returns `center`, followed by the admissible plans that differ from it by one step of `round`.
std::vector<Plan> list_probes(const Problem& problem, const Plan& center, const Round& round) {
  std::vector<Plan> plans{center};
  for (std::size_t index = 0; index < center.size(); ++index) {
    if (problem.variables[index].is_categorical()) continue;
    const std::size_t previous_count = plans.size();
    for (const int direction : {1, -1}) {
      if (!round.is_two_sided && plans.size() > previous_count) break;
      for (int size = get_step_size(problem.variables[index], round.step); size > 0; size /= 2) {
        const Plan plan = shift_plan(problem, center, index, direction * size);
        if (!problem.is_admissible(plan)) continue;
        if (plan != center) plans.push_back(plan);
        break;
      }
    }
  }
  return plans;
}

// Returns the number of replications of move `move_index` of `round`.
Index get_move_replication_count(const Round& round, int move_index, Index budget) {
  double total_weight = 0;
  double move_weight = 0;
  double weight = 1;
  for (int index = 0; index < round.move_count; ++index, weight *= round.count_growth) {
    total_weight += weight;
    if (index == move_index) move_weight = weight;
  }
  return std::max(static_cast<Index>(round.move_budget * budget * move_weight / total_weight), Index{2});
}

// Updates the slopes of `model` from probes around `plan`, and returns the candidates, of which `plan` is the first.
// Returns none, and keeps the previous slopes, if too little of the budget remains.
SearchTask<std::vector<Candidate>> probe_plan(SearchContext& context, LinearModel& model, Plan plan, Round round,
                                              Index budget, Index budget_end) {
  std::vector<Candidate> probes = context.create_candidates(list_probes(context.problem, plan, round));
  const auto probe_count = static_cast<Index>(probes.size());
  const Index replication_count = std::max(static_cast<Index>(round.probe_budget * budget / probe_count), Index{2});
  if (probe_count * replication_count > context.get_budget_until(budget_end) / 2) co_return std::vector<Candidate>();
  co_await context.simulate(probes, replication_count);
  model.update_slopes(probes[0], std::span(probes).subspan(1), round.sparsity_threshold);
  co_return probes;
}

// Simulates the center of `model` with `count` replications, until it is not far infeasible. Each repetition retreats
// toward `safe_plan`, if that is not empty. Returns the last candidate, which is empty if the budget allows none.
SearchTask<Candidate> simulate_center(SearchContext& context, LinearModel& model, Plan safe_plan, Plan previous_plan,
                                      Index count, Index budget_end) {
  std::vector<Candidate> center(1);
  for (int retreat_count = 0; retreat_count <= kMaxRetreatCount + 2; ++retreat_count) {
    if (context.get_budget_until(budget_end) < count) break;
    center = context.create_candidates(std::vector<Plan>(1, model.get_center()));
    co_await context.simulate(center, count);
    if (std::isinf(context.compute_violation(center[0]))) {
      model.reset_center(previous_plan);
      continue;
    }
    model.update_estimates(center[0]);
    context.record_history(center[0]);
    if (!model.is_far_infeasible() || safe_plan.empty() || center[0].plan == safe_plan) break;
    if (retreat_count > kMaxRetreatCount) {
      model.reset_center(safe_plan);
    } else {
      model.retreat_center(safe_plan, retreat_count < kMaxRetreatCount ? 0.5 : 1);
    }
  }
  co_return std::move(center[0]);
}

}  // namespace

SearchTask<LinearizedSearchResult> search_linearized(SearchContext& context, LinearModel& model, Plan feasible_plan,
                                                     Plan infeasible_plan, Index budget) {
  const Index budget_end = context.get_used_budget() + budget;
  LinearizedSearchResult result;
  result.feasible_plan = feasible_plan;
  if (!infeasible_plan.empty())
    co_await probe_plan(context, model, infeasible_plan, kInfeasibleRound, budget, budget_end);
  // The last center that was not far infeasible.
  Plan safe_plan = feasible_plan;
  for (const Round& round : kRounds) {
    const std::vector<Candidate> probes =
        co_await probe_plan(context, model, model.get_center(), round, budget, budget_end);
    if (!probes.empty()) model.update_estimates(probes[0]);
    for (int move_index = 0; move_index < round.move_count; ++move_index) {
      const Index count =
          std::min(get_move_replication_count(round, move_index, budget), context.get_budget_until(budget_end));
      if (count < 2) break;
      // Late moves are few and safe, because few replications remain to detect a wrong one.
      const double progress = round.count_growth > 1 ? (move_index + 1.0) / round.move_count : 0;
      const Plan previous_plan = model.get_center();
      model.move_center({round.step / 2, 0.02 + 0.5 * progress * progress * progress, 0.5 * progress, round.curvature});
      const Candidate center = co_await simulate_center(context, model, safe_plan, previous_plan, count, budget_end);
      if (center.plan != model.get_center()) continue;
      if (!model.is_far_infeasible()) safe_plan = center.plan;
      if (context.compute_violation(center, -1) == 0) result.feasible_plan = center.plan;
      // An iterate that is significantly infeasible does not replace a feasible incumbent.
      if (!context.incumbent.is_feasible || context.compute_violation(center, 3) == 0) {
        context.incumbent = context.summarize_candidate(center);
      }
      result.centers.insert(result.centers.begin(), center.plan);
    }
  }
  repair_center(model, 1);
  co_return result;
}

void repair_center(LinearModel& model, double error_multiple) { model.move_center({0.05, 2, error_multiple, 2}); }

}  // namespace tickless::core::optimization
