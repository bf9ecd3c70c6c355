#pragma once

#include <coroutine>
#include <cstdint>
#include <span>
#include <vector>

#include "tickless/optimization/candidate.hpp"
#include "tickless/random/generator.hpp"

namespace tickless::core::optimization {

enum class SearchPhase : std::uint8_t { search, selection, confirmation };

/// Consecutive replications of one plan that the host must simulate.
struct SimulationRequest {
  Plan plan;
  Index first_replication = 0;
  Index replication_count = 0;
};

/// The point estimates of a plan during the search. They are subject to selection bias.
struct PlanSummary {
  Plan plan;
  double objective = kUndefined;
  /// The constraint with the least relative slack, or kInvalidIndex if there is none.
  Index constraint_index = kInvalidIndex;
  /// The left side of that constraint.
  double constraint_value = kUndefined;
  /// Whether the point estimates satisfy every constraint.
  bool is_feasible = false;
};

/// The state that the stages of one search share: the problem, the budget and the pending requests.
class SearchContext {
 public:
  /// Suspends a stage until the host has answered every request.
  struct SimulationAwaiter {
    SearchContext& context;

    [[nodiscard]] bool await_ready() const noexcept { return context.requests_.empty(); }
    void await_suspend(std::coroutine_handle<> stage) noexcept { context.suspended_stage_ = stage; }
    void await_resume() const noexcept {}
  };

  SearchContext(Problem problem, std::uint64_t seed, Index max_replications);

  /// Returns a candidate without replications for each of `plans`. They share a range of replications that no earlier
  /// candidate has used, so no earlier candidate may be extended afterwards.
  [[nodiscard]] std::vector<Candidate> create_candidates(const std::vector<Plan>& plans) const;

  /// Requests the replications that extend each of `candidates` to `replication_count`. The budget must cover them.
  [[nodiscard]] SimulationAwaiter simulate(std::span<Candidate> candidates, Index replication_count);

  [[nodiscard]] const std::vector<SimulationRequest>& get_requests() const { return requests_; }
  /// Stores the answer to one request. The last answer resumes the suspended stage.
  void record_samples(Index request_index, Samples samples);

  [[nodiscard]] Index get_used_budget() const { return used_budget_; }
  [[nodiscard]] Index get_remaining_budget() const { return max_replications - used_budget_; }
  /// Returns the number of replications that remain until the used budget is `budget_end`.
  [[nodiscard]] Index get_budget_until(Index budget_end) const { return budget_end - used_budget_; }

  /// Returns whether an optional constraint holds for `candidate` because it has no value.
  [[nodiscard]] bool is_vacuous(const Candidate& candidate, Index constraint_index) const;

  /// Returns the slack at which a confirmation of `confirmation_count` replications is likely to pass, for a
  /// constraint whose replications have the standard deviation `deviation`.
  [[nodiscard]] double get_required_slack(double deviation) const;

  /// Returns the sum of the relative amounts by which the slacks of `candidate`, each increased by `error_multiple`
  /// standard errors, are below the required slack. Returns infinity if a replication failed or a value is undefined.
  [[nodiscard]] double compute_violation(const Candidate& candidate, double error_multiple = 0) const;

  [[nodiscard]] PlanSummary summarize_candidate(const Candidate& candidate) const;
  /// Appends the summary of `candidate` to `history`, or replaces the earlier summary of its plan.
  void record_history(const Candidate& candidate);

  const Problem problem;
  const Index max_replications;
  Generator generator;
  SearchPhase phase = SearchPhase::search;
  /// The number of replications that the next confirmation may use.
  Index confirmation_count = 2;
  /// The best plan so far. Its `plan` is empty before the first result.
  PlanSummary incumbent;
  std::vector<PlanSummary> history;

 private:
  [[nodiscard]] double get_slack_scale(Index constraint_index) const;

  std::vector<SimulationRequest> requests_;
  std::vector<Candidate*> requested_candidates_;
  std::size_t pending_count_ = 0;
  std::coroutine_handle<> suspended_stage_;
  Index next_replication_ = 0;
  Index used_budget_ = 0;
  std::vector<bool> has_value_;  // For each constraint, whether any plan has defined it.
};

}  // namespace tickless::core::optimization
