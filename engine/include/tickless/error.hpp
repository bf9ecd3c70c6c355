#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "tickless/containers/status.hpp"

namespace tickless {

/// The exception for a rejected call, which leaves the simulation or the manager unchanged.
class Error : public std::runtime_error {
 public:
  enum class Code : std::uint8_t {
    invalid_argument,
    already_running,  ///< `run` or `step` was called from a handler or a process.
    stale_object,     ///< An object was used after its simulation was reset or destroyed.
    limit_exceeded,
    out_of_memory,
    invalid_model,       ///< See ModelError.
    endless_model,       ///< The run would never end.
    sequence_exhausted,  ///< A station has no value left in its sequence.
    invalid_wait,        ///< A process awaited itself or another simulation, or a filter modified its simulation.
    no_steady_state,     ///< The model is overloaded, or ends.
    invalid_snapshot,    ///< The bytes are corrupt, or belong to another network.
  };

  /// Appends the simulated time `now`, if there is one, to `message`.
  Error(Code code, const std::string& message, std::optional<double> now = {});

  [[nodiscard]] Code code() const noexcept { return code_; }

 private:
  Code code_;
};

namespace detail {

/// The maximum number of objects of one kind. `description` is a plural noun phrase, such as "pending events".
struct Limit {
  std::uint32_t max_count;
  const char* description;
};

/// Throws Error::Code::invalid_argument with the message "`requirement`; got `value`".
[[noreturn]] void throw_invalid_argument(std::string_view requirement, double value, std::optional<double> now);

/// Throws the error for Status::limit or Status::out_of_memory. The default limit is that of the event queue.
[[noreturn]] void throw_capacity_error(core::Status status, std::optional<double> now);
[[noreturn]] void throw_capacity_error(core::Status status, Limit limit, std::optional<double> now);

/// Throws Error::Code::stale_object.
[[noreturn]] void throw_stale_object_error();

}  // namespace detail
}  // namespace tickless
