#include "tickless/optimization/selection.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <tuple>

namespace tickless::core::optimization {
namespace {

// Costs that differ by less than this fraction are not worth further replications.
constexpr double kIndifferenceZone = 0.0005;

// Returns the number of standard errors at which a difference is significant: about the 99.5th percentile of t.
double get_critical_value(Index replication_count) {
  const double quantile = get_t_quantile(replication_count - 1);
  return quantile * (0.8 + quantile / 4);
}

// Sorts `candidates` by the ascending value of `get_key`, which is called once for each. Ties keep their order.
template <class KeyFunction>
void sort_candidates(std::span<Candidate> candidates, const KeyFunction& get_key) {
  std::vector<std::pair<std::tuple<bool, double, double, double>, std::size_t>> keys;
  keys.reserve(candidates.size());
  for (std::size_t index = 0; index < candidates.size(); ++index) keys.emplace_back(get_key(candidates[index]), index);
  std::sort(keys.begin(), keys.end());
  std::vector<Candidate> sorted_candidates;
  sorted_candidates.reserve(keys.size());
  for (const auto& key : keys) sorted_candidates.push_back(std::move(candidates[key.second]));
  std::move(sorted_candidates.begin(), sorted_candidates.end(), candidates.begin());
}

// Feasible candidates come first. Within each class, one that survived longer comes first.
void sort_by_rank(const SearchContext& context, std::span<Candidate> candidates, double error_multiple = 0) {
  sort_candidates(candidates, [&](const Candidate& candidate) {
    const double violation = context.compute_violation(candidate, error_multiple);
    const double cost = std::isnan(candidate.cost.mean) ? 0 : candidate.cost.mean;
    const double survival = std::isinf(violation) ? 0 : candidate.replication_count;
    return std::tuple(violation > 0, -survival, violation, cost);
  });
}

// Moves the candidates that remain in contention to the front of `candidates`, and returns their number. The first
// candidate is the best, and always remains.
std::size_t eliminate_candidates(const SearchContext& context, std::span<Candidate> candidates) {
  const double critical_value = get_critical_value(candidates[0].replication_count);
  const auto reference = std::find_if(candidates.begin(), candidates.end(), [&](const Candidate& candidate) {
    return context.compute_violation(candidate, -critical_value) == 0;
  });
  const double best_violation = context.compute_violation(candidates[0], -critical_value);
  std::vector<bool> is_eliminated(candidates.size());
  for (std::size_t index = 1; index < candidates.size(); ++index) {
    const Candidate& candidate = candidates[index];
    const double violation = context.compute_violation(candidate, critical_value);
    // If nothing is feasible, the contest is for the least violation.
    const bool has_feasible_plan = context.compute_violation(candidates[0]) == 0;
    is_eliminated[index] = violation > 0 && (has_feasible_plan || violation >= best_violation);
    if (is_eliminated[index] || reference == candidates.end() || &candidate == &*reference) continue;
    const PseudoSample difference = candidate.cost.subtract(reference->cost);
    const double max_gain = critical_value * difference.get_standard_error() - difference.mean;
    is_eliminated[index] = difference.mean >= 0 && max_gain <= kIndifferenceZone * std::fabs(reference->cost.mean);
  }
  sort_candidates(candidates, [&](const Candidate& candidate) {
    return std::tuple(is_eliminated[static_cast<std::size_t>(&candidate - candidates.data())], 0.0, 0.0, 0.0);
  });
  return static_cast<std::size_t>(std::count(is_eliminated.begin(), is_eliminated.end(), false));
}

}  // namespace

SearchTask<std::vector<Candidate>> rank_plans(SearchContext& context, std::vector<Plan> plans, Index initial_count,
                                              Index budget) {
  std::vector<Candidate> candidates = context.create_candidates(plans);
  std::span<Candidate> survivors = candidates;
  const Index budget_end = context.get_used_budget() + budget;
  for (Index count = initial_count;; count *= 2) {
    co_await context.simulate(survivors, count);
    sort_by_rank(context, survivors);
    context.incumbent = context.summarize_candidate(survivors[0]);
    survivors = survivors.first(eliminate_candidates(context, survivors));
    const Index affordable_count = context.get_budget_until(budget_end) / count;
    if (survivors.size() < 2 || affordable_count < 2) break;
    // Each later round may cost as much as this one, if it halves the survivors.
    const auto round_count = static_cast<Index>(std::bit_width(survivors.size() - 1));
    const std::size_t max_count = std::max(affordable_count / std::min<Index>(round_count, 2), Index{2});
    if (survivors.size() <= max_count) continue;
    sort_by_rank(context, survivors.subspan(1), 1);
    survivors = survivors.first(max_count);
  }
  sort_by_rank(context, candidates);
  for (const Candidate& candidate : candidates) context.record_history(candidate);
  co_return candidates;
}

}  // namespace tickless::core::optimization
