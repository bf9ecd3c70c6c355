#pragma once

// The workloads of workloads/tickless.js, written once for every native engine. An `Engine` has the
// types Delay and Id, and delay(double), schedule<&T::f>(delay, object), cancel, run, stop and now.

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <vector>

#include "harness.hpp"

namespace bench {

/// Cycles through the job's delays, which are converted to the engine's delay type during setup.
template <class Engine>
class DelayTable {
 public:
  explicit DelayTable(const Job& job, double offset = 0) {
    std::ranges::transform(job.delays, std::back_inserter(table_),
                           [=](double delay) { return Engine::delay(offset + delay); });
  }

  const typename Engine::Delay& next() { return table_[next_index_++ & kIndexMask]; }

 private:
  std::vector<typename Engine::Delay> table_;
  std::size_t next_index_ = 0;
};

template <class Engine>
class HoldWorkload {
 public:
  explicit HoldWorkload(const Job& job) : delays_(job) {
    for (std::size_t i = 0; i < job.size; ++i) {
      engine_.template schedule<&HoldWorkload::handle_event>(delays_.next(), this);
    }
  }

  double run(std::size_t count) {
    remaining_count_ = count;
    engine_.run();
    return engine_.now();
  }

 private:
  void handle_event() {
    engine_.template schedule<&HoldWorkload::handle_event>(delays_.next(), this);
    if (--remaining_count_ == 0) {
      engine_.stop();
    }
  }

  Engine engine_;
  DelayTable<Engine> delays_;
  std::size_t remaining_count_ = 0;
};

template <class Engine>
class DrainWorkload {
 public:
  explicit DrainWorkload(const Job& job) : delays_(job), size_(job.size) {}

  double run(std::size_t count) {
    for (std::size_t dispatched_count = 0; dispatched_count < count; dispatched_count += size_) {
      for (std::size_t i = 0; i < size_; ++i) {
        engine_.template schedule<&DrainWorkload::noop>(delays_.next(), this);
      }
      engine_.run();
    }
    return engine_.now();
  }

 private:
  void noop() {}

  Engine engine_;
  DelayTable<Engine> delays_;
  std::size_t size_;
};

template <class Engine>
class TimeoutWorkload {
 public:
  explicit TimeoutWorkload(const Job& job)
      : delays_(job, 2), request_interval_(Engine::delay(1 / static_cast<double>(job.size))), timeout_ids_(job.size) {
    engine_.template schedule<&TimeoutWorkload::handle_request>(Engine::delay(0), this);
  }

  double run(std::size_t count) {
    target_count_ += count;
    engine_.run();
    return expired_count_;
  }

 private:
  void handle_request() {
    const std::size_t size = timeout_ids_.size();
    auto& timeout_id = timeout_ids_[request_count_ % size];
    if (request_count_ >= size && (request_count_ - size) % 10 != 0) {
      engine_.cancel(timeout_id);
    }
    timeout_id = engine_.template schedule<&TimeoutWorkload::handle_timeout>(delays_.next(), this);
    engine_.template schedule<&TimeoutWorkload::handle_request>(request_interval_, this);
    if (++request_count_ == target_count_) {
      engine_.stop();
    }
  }

  void handle_timeout() { ++expired_count_; }

  Engine engine_;
  DelayTable<Engine> delays_;
  typename Engine::Delay request_interval_;
  std::vector<typename Engine::Id> timeout_ids_;
  std::size_t request_count_ = 0;
  std::size_t target_count_ = 0;
  double expired_count_ = 0;
};

template <class Engine>
Workloads make_queue_workloads() {
  return {{"hold", workload<HoldWorkload<Engine>>},
          {"drain", workload<DrainWorkload<Engine>>},
          {"timeouts", workload<TimeoutWorkload<Engine>>}};
}

}  // namespace bench
