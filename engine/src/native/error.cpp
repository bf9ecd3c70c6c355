#include "tickless/error.hpp"

#include <array>
#include <charconv>

#include "tickless/event/event_queue.hpp"

namespace tickless {
namespace {

// Returns the shortest representation that parses to the same value.
std::string format_shortest(double value) {
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr};
}

}  // namespace

Error::Error(Code code, const std::string& message, std::optional<double> now)
    : std::runtime_error(now ? message + " (at time " + format_shortest(*now) + ")" : message), code_(code) {}

void detail::throw_invalid_argument(std::string_view requirement, double value, std::optional<double> now) {
  throw Error(Error::Code::invalid_argument, std::string(requirement) + "; got " + format_shortest(value), now);
}

void detail::throw_capacity_error(core::Status status, std::optional<double> now) {
  throw_capacity_error(status, {core::EventQueue::kMaxEventCount, "pending events"}, now);
}

void detail::throw_capacity_error(core::Status status, Limit limit, std::optional<double> now) {
  if (status != core::Status::limit) throw Error(Error::Code::out_of_memory, "out of memory", now);
  throw Error(Error::Code::limit_exceeded, "the limit is " + std::to_string(limit.max_count) + " " + limit.description,
              now);
}

void detail::throw_stale_object_error() {
  throw Error(Error::Code::stale_object, "this object's simulation was reset or destroyed");
}

}  // namespace tickless
