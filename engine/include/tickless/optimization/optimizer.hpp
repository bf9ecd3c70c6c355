#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "tickless/optimization/confirmation.hpp"
#include "tickless/optimization/problem_compiler.hpp"

namespace tickless::core::optimization {

/// Optimization by simulation, as a state machine: the host simulates get_requests() in any order and on any threads,
/// and passes each result to record_samples(). The outcome depends only on the problem, the seed and the samples.
class Optimizer {
 public:
  /// list_pilot_plans() and compile_problem() must have accepted the spec of `problem`, with `max_replications`.
  Optimizer(Problem problem, std::uint64_t seed, Index max_replications);
  Optimizer(const Optimizer&) = delete;
  Optimizer& operator=(const Optimizer&) = delete;
  ~Optimizer() = default;

  /// Returns the pending requests, or none if the search has finished. The list is replaced after its last answer.
  [[nodiscard]] const std::vector<SimulationRequest>& get_requests() const { return context_.get_requests(); }

  /// Stores the answer to one request. Each request is answered once.
  void record_samples(Index request_index, Samples samples) {
    context_.record_samples(request_index, std::move(samples));
  }

  [[nodiscard]] const SearchContext& get_context() const { return context_; }

  /// Returns the outcome of the finished search.
  [[nodiscard]] const OptimizationOutcome& get_outcome() const { return *task_.get_result(); }

 private:
  SearchContext context_;
  SearchTask<OptimizationOutcome> task_;
};

}  // namespace tickless::core::optimization
