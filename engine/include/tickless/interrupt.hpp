#pragma once

#include <any>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>

namespace tickless {

/// Identifies a process within its simulation, until the next reset.
enum class ProcessId : std::uint64_t {};

/// The exception that ProcessHandle::interrupt throws from a process's `co_await`.
class Interrupt : public std::exception {
 public:
  explicit Interrupt(std::any interrupt_cause = {}) : cause(std::move(interrupt_cause)) {}

  [[nodiscard]] const char* what() const noexcept override { return "the process was interrupted"; }

  std::any cause;  ///< The argument of interrupt().
};

/// The Interrupt for a process whose Allocation was evicted.
class Preemption : public Interrupt {
 public:
  [[nodiscard]] const char* what() const noexcept override {
    return "the process's allocation was evicted; catch tickless::Preemption, or let use() resume the work";
  }

  std::string resource;         ///< The name of the resource.
  double since = 0;             ///< The time at which the allocation was granted.
  std::optional<ProcessId> by;  ///< The evicting request's process. It is empty for a capacity decrease.
};

}  // namespace tickless
