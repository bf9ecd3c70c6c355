#pragma once

#include <cstdint>

#include "tickless/detail/process_runtime.hpp"

namespace tickless {

/// The awaitable of Simulation::timeout and Simulation::until.
class [[nodiscard("a wait has no effect without co_await")]] TimerWait {
 public:
  using Result = void;
  enum class Kind : std::uint8_t { delay, deadline };

  TimerWait(const detail::ProcessRuntime& creator_runtime, Kind kind, double value)
      : creator_(&creator_runtime), value_(value), kind_(kind) {}

  /// Suspends `process_id` without a wait node. Returns false if add_node() is required.
  [[gnu::always_inline]] bool try_suspend(detail::ProcessRuntime& runtime, core::ProcessId process_id) const {
    runtime.check_creator(creator_);
    return kind_ == Kind::delay ? runtime.get_machine().try_sleep(process_id, value_)
                                : runtime.get_machine().try_sleep_until(process_id, value_);
  }

  void add_node(detail::ProcessRuntime& runtime, core::WaitPosition wait_position) const {
    runtime.check_creator(creator_);
    core::WaitMachine& machine = runtime.get_machine();
    runtime.get_index(
        kind_ == Kind::delay ? machine.add_timeout(wait_position, value_) : machine.add_deadline(wait_position, value_),
        value_);
  }
  void take_result(detail::ProcessRuntime& /*runtime*/) const {}

 private:
  const detail::ProcessRuntime* creator_;  // Only compared, never dereferenced.
  double value_;
  Kind kind_;
};

}  // namespace tickless
