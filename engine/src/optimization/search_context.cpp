#include "tickless/optimization/search_context.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "tickless/containers/assert.hpp"

namespace tickless::core::optimization {
namespace {

constexpr std::size_t kMaxHistoryLength = 500;
// A confirmation requires 2 standard errors. The remainder allows for the error of its own estimate.
constexpr double kRequiredErrorMultiple = 2.8;

}  // namespace

SearchContext::SearchContext(Problem problem, std::uint64_t seed, Index max_replications)
    : problem(std::move(problem)),
      max_replications(max_replications),
      generator(seed, 0, "optimizer"),
      has_value_(this->problem.constraints.size()) {}

std::vector<Candidate> SearchContext::create_candidates(const std::vector<Plan>& plans) const {
  std::vector<Candidate> candidates;
  candidates.reserve(plans.size());
  for (const Plan& plan : plans) candidates.push_back({plan, next_replication_});
  return candidates;
}

SearchContext::SimulationAwaiter SearchContext::simulate(std::span<Candidate> candidates, Index replication_count) {
  for (Candidate& candidate : candidates) {
    if (candidate.replication_count >= replication_count) continue;
    const Index count = replication_count - candidate.replication_count;
    TICKLESS_ASSERT(count <= get_remaining_budget());
    used_budget_ += count;
    requests_.push_back({candidate.plan, candidate.first_replication + candidate.replication_count, count});
    requested_candidates_.push_back(&candidate);
    next_replication_ = std::max(next_replication_, candidate.first_replication + replication_count);
  }
  pending_count_ = requests_.size();
  return {*this};
}

void SearchContext::record_samples(Index request_index, Samples samples) {
  Candidate* candidate = std::exchange(requested_candidates_[request_index], nullptr);
  TICKLESS_ASSERT(candidate != nullptr);
  candidate->append_samples(problem, std::move(samples), requests_[request_index].replication_count);
  for (Index index = 0; index < has_value_.size(); ++index) {
    if (!std::isnan(candidate->slacks[index].mean)) has_value_[index] = true;
  }
  if (--pending_count_ > 0) return;
  requests_.clear();
  requested_candidates_.clear();
  suspended_stage_.resume();
}

bool SearchContext::is_vacuous(const Candidate& candidate, Index constraint_index) const {
  const Constraint& constraint = problem.constraints[constraint_index];
  return constraint.is_optional && !candidate.samples.has_failed &&
         std::isnan(candidate.slacks[constraint_index].mean) &&
         (constraint.is_service_level || !has_value_[constraint_index]);
}

double SearchContext::get_required_slack(double deviation) const {
  return kRequiredErrorMultiple * deviation / std::sqrt(confirmation_count);
}

double SearchContext::get_slack_scale(Index constraint_index) const {
  const double scale = std::fabs(problem.constraints[constraint_index].threshold);
  return scale > 0 ? scale : 1;
}

double SearchContext::compute_violation(const Candidate& candidate, double error_multiple) const {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  if (std::isnan(candidate.cost.mean)) return kInfinity;
  double sum = 0;
  for (Index index = 0; index < candidate.slacks.size(); ++index) {
    if (is_vacuous(candidate, index)) continue;
    const PseudoSample& slack = candidate.slacks[index];
    if (std::isnan(slack.mean)) return kInfinity;
    const double excess =
        slack.mean + error_multiple * slack.get_standard_error() - get_required_slack(slack.deviation);
    const Relation relation = problem.constraints[index].relation;
    const bool is_strict = relation == Relation::greater || relation == Relation::less;
    sum += excess == 0 && is_strict ? 1e-9 : std::max(0.0, -excess) / get_slack_scale(index);
  }
  return sum;
}

PlanSummary SearchContext::summarize_candidate(const Candidate& candidate) const {
  PlanSummary summary{candidate.plan, problem.objective_sign * candidate.cost.mean};
  double min_slack = std::numeric_limits<double>::infinity();
  for (Index index = 0; index < candidate.slacks.size(); ++index) {
    const double slack = candidate.slacks[index].mean / get_slack_scale(index);
    if (is_vacuous(candidate, index) || slack >= min_slack || std::isnan(min_slack)) continue;
    min_slack = slack;
    summary.constraint_index = index;
    summary.constraint_value = problem.constraints[index].left(candidate.operands);
  }
  summary.is_feasible = min_slack >= 0 && !std::isnan(summary.objective);
  return summary;
}

void SearchContext::record_history(const Candidate& candidate) {
  if (std::isnan(candidate.cost.mean)) return;
  std::erase_if(history, [&](const PlanSummary& summary) { return summary.plan == candidate.plan; });
  if (history.size() == kMaxHistoryLength) history.erase(history.begin());
  history.push_back(summarize_candidate(candidate));
}

}  // namespace tickless::core::optimization
