#include "tickless/optimization/confirmation.hpp"

#include <algorithm>
#include <cmath>

#include "tickless/optimization/linearized_search.hpp"
#include "tickless/optimization/search_space.hpp"

namespace tickless::core::optimization {
namespace {

constexpr int kMaxAttemptCount = 6;
constexpr std::size_t kMaxRunnerUpCount = 4;
// The first test of a plan has this many replications, if the budget allows.
constexpr Index kFirstTestCount = 200;

// Returns the budget for the runners-up and the unmodified model.
Index get_comparison_budget(const SearchContext& context) {
  return std::clamp<Index>(context.max_replications / 30, 2 * (kMaxRunnerUpCount + 1), 1000);
}

ConfidenceInterval transform_interval(ConfidenceInterval interval, double sign, double offset) {
  if (sign < 0) std::swap(interval.low, interval.high);
  return {offset + sign * interval.mean, offset + sign * interval.low, offset + sign * interval.high, interval.count};
}

// Returns whether the interval of `slack`, widened by the factor `width_factor`, satisfies `constraint`.
bool is_supported(const Constraint& constraint, const PseudoSample& slack, double width_factor = 1) {
  const double lower_bound = slack.mean - width_factor * (slack.mean - slack.get_interval().low);
  const bool is_strict = constraint.relation == Relation::greater || constraint.relation == Relation::less;
  return is_strict ? lower_bound > 0 : lower_bound >= 0;
}

PlanEstimate estimate_plan(const SearchContext& context, const Candidate& candidate, const Candidate& selected) {
  const Problem& problem = context.problem;
  PlanEstimate estimate{
      candidate.plan,
      transform_interval(candidate.cost.get_interval(), problem.objective_sign, 0),
      transform_interval(candidate.cost.subtract(selected.cost).get_interval(), problem.objective_sign, 0),
      {},
      !std::isnan(candidate.cost.mean),
      candidate.replication_count};
  for (Index index = 0; index < problem.constraints.size(); ++index) {
    const Constraint& constraint = problem.constraints[index];
    const PseudoSample& slack = candidate.slacks[index];
    const double bound = constraint.right(candidate.operands);
    estimate.constraints.push_back({constraint.text, constraint.source_index,
                                    transform_interval(slack.get_interval(), constraint.get_sign(), bound), bound,
                                    slack.mean < 0 ? -slack.mean : 0,
                                    context.is_vacuous(candidate, index) || is_supported(constraint, slack)});
  }
  auto position = estimate.constraints.begin();
  for (const Constraint& constraint : problem.exact_constraints) {
    while (position != estimate.constraints.end() && position->source_index <= constraint.source_index) ++position;
    const double value = constraint.left(candidate.operands);
    const double bound = constraint.right(candidate.operands);
    const bool is_satisfied = constraint.compute_exact_violation(candidate.operands) == 0;
    position = estimate.constraints.insert(position, {constraint.text,
                                                      constraint.source_index,
                                                      {value, value, value, 0},
                                                      bound,
                                                      is_satisfied ? 0 : std::fabs(value - bound),
                                                      is_satisfied});
  }
  for (const ConstraintEstimate& constraint : estimate.constraints) estimate.is_feasible &= constraint.is_satisfied;
  return estimate;
}

// Simulates `plan` in stages of up to `max_count` replications in total, until it passes or is unlikely to pass. A test
// before the last requires a wider interval, so that the repeated tests add little to the error probability.
SearchTask<Candidate> test_plan(SearchContext& context, Plan plan, Index max_count) {
  std::vector<Candidate> candidates = context.create_candidates(std::vector<Plan>(1, plan));
  const Candidate& candidate = candidates[0];
  for (Index count = kFirstTestCount;; count *= 2) {
    if (count > max_count - max_count / 4) count = max_count;
    co_await context.simulate(candidates, count);
    context.incumbent = context.summarize_candidate(candidate);
    bool has_passed = true;
    bool is_futile = std::isnan(candidate.cost.mean);
    for (Index index = 0; index < candidate.slacks.size(); ++index) {
      if (context.is_vacuous(candidate, index)) continue;
      const PseudoSample& slack = candidate.slacks[index];
      has_passed &= is_supported(context.problem.constraints[index], slack, 1.5);
      // The second term is 2.5 standard deviations of the change of the estimate between now and `max_count`.
      const double best_case = slack.mean + 2.5 * slack.get_standard_error() * std::sqrt(1 - 1.0 * count / max_count);
      is_futile |= !(best_case >= 2 * slack.deviation / std::sqrt(max_count));
    }
    if (has_passed || is_futile || count == max_count) co_return std::move(candidates[0]);
  }
}

}  // namespace

Index get_confirmation_count(const SearchContext& context, Index budget) {
  const Index available_count = budget - std::min(budget, get_comparison_budget(context));
  return std::max(available_count * 3 / 5, Index{2});
}

SearchTask<OptimizationOutcome> confirm_plans(SearchContext& context, std::vector<Plan> proposals, LinearModel* model,
                                              std::vector<Plan> alternatives) {
  context.phase = SearchPhase::confirmation;
  Candidate selected;
  std::size_t proposal_index = 0;
  Plan plan = proposals[0];
  for (int attempt = 1;; ++attempt) {
    const Index max_count = get_confirmation_count(context, context.get_remaining_budget());
    Candidate candidate = co_await test_plan(context, plan, max_count);
    context.record_history(candidate);
    const bool is_feasible = estimate_plan(context, candidate, candidate).is_feasible;
    context.confirmation_count = get_confirmation_count(context, context.get_remaining_budget());
    const bool can_retry = !is_feasible && attempt < kMaxAttemptCount && context.confirmation_count >= 4;
    if (can_retry && model != nullptr) model->update_estimates(candidate);
    alternatives.insert(alternatives.begin(), plan);
    if (attempt == 1 || is_feasible || context.compute_violation(candidate) < context.compute_violation(selected)) {
      selected = std::move(candidate);
    }
    if (!can_retry) break;
    // Each repair is more cautious than the previous one. The last attempt is left to the next proposal.
    const bool has_fallback = proposal_index + 1 < proposals.size();
    const bool is_last_attempt = attempt + 1 == kMaxAttemptCount || context.confirmation_count < 100;
    for (int extra = 0; model != nullptr && model->get_center() == plan && extra < 3; ++extra) {
      repair_center(*model, 0.5 + 0.5 * attempt + extra);
    }
    if (model != nullptr && model->get_center() != plan && !(has_fallback && is_last_attempt)) {
      plan = model->get_center();
    } else if (has_fallback) {
      plan = proposals[++proposal_index];
      model = nullptr;
    } else {
      break;
    }
  }
  context.incumbent = context.summarize_candidate(selected);

  // The comparisons use the first replications of the selected plan, so that their differences are paired.
  std::vector<Plan> plans{selected.plan, Plan()};
  for (const Plan& alternative : alternatives) {
    if (plans.size() < kMaxRunnerUpCount + 2) append_unique_plan(plans, alternative);
  }
  std::vector<Candidate> comparisons;
  for (std::size_t index = 1; index < plans.size(); ++index)
    comparisons.push_back({plans[index], selected.first_replication});
  const Index budget = std::min(get_comparison_budget(context), context.get_remaining_budget());
  const Index count = std::min(budget / static_cast<Index>(comparisons.size()), selected.replication_count);
  co_await context.simulate(comparisons, count);

  OptimizationOutcome outcome{
      estimate_plan(context, selected, selected), estimate_plan(context, comparisons[0], selected), {}};
  for (std::size_t index = 1; index < comparisons.size(); ++index) {
    if (std::isnan(comparisons[index].cost.mean)) continue;
    outcome.runners_up.push_back(estimate_plan(context, comparisons[index], selected));
  }
  co_return outcome;
}

}  // namespace tickless::core::optimization
