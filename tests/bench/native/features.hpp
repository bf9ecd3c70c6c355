#pragma once

// Shared code of the C++ API workloads. Each workload has the name of its equivalent in Node.

#include <tickless/tickless.hpp>

#include "harness.hpp"

namespace bench {

struct Model {
  explicit Model(const Job& job) : size(job.size), delays_(job.delays) {}
  double delay() { return delays_[next_index_++ & kIndexMask]; }

  tickless::Simulation sim;
  std::size_t size;

 private:
  const std::vector<double>& delays_;
  std::size_t next_index_ = 0;
};

/// Returns a workload that calls `operation(state, i)` `count` times. Its check value is the mean result.
template <class State, class Operation>
Workload make_repeated_workload(Operation operation) {
  return [operation](const Job& job) -> Run {
    return [operation, state = std::make_shared<State>(job)](std::size_t count) {
      double total = 0;
      for (std::size_t i = 0; i < count; ++i) total += static_cast<double>(operation(*state, i));
      return total / static_cast<double>(count);
    };
  };
}

Workloads make_event_workloads();
Workloads make_wait_workloads();
Workloads make_statistics_workloads();

}  // namespace bench
