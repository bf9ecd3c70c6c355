#pragma once

#include <cstdint>
#include <limits>

#include "tickless/event/event_tag.hpp"
#include "tickless/resource/wait_queue.hpp"

namespace tickless::core {

using ResourceId = Index;
using RequestId = Index;

/// An infinite capacity or timeout.
inline constexpr double kUnlimited = std::numeric_limits<double>::infinity();
/// The duration of a request that holds its units until it is released explicitly.
inline constexpr double kUntimed = -1;

struct RequestParameters {
  std::uint32_t owner = 0;      ///< An opaque value that identifies the caller's own record.
  double priority = 0;          ///< Lower numbers are served first.
  double duration = kUntimed;   ///< The service time, 0 or more.
  double amount = 1;            ///< An integer number of units, 1 or more.
  double timeout = kUnlimited;  ///< The longest wait before service first starts.
};

/// The purpose of a request record. Only the JointAllocator uses the roles other than `primary`.
enum class RequestRole : std::uint8_t {
  primary,        ///< A caller's request.
  repair,         ///< The request of a failed unit, whose index is the `owner`, for a repair crew.
  held_part,      ///< Units of another resource that the request `owner` holds during its service.
  acquired_part,  ///< Units of another resource that the client holds until it releases them.
  batch_member,   ///< A request that is served together with the request `prev`, and holds no unit of its own.
};

/// One request, from its submission until it is released, reneges or is withdrawn. In a free record, `role`,
/// `is_in_setup`, `link` and `first_unit` have their initial values.
struct ResourceRequest : WaitQueueNode {
  enum class State : std::uint8_t { waiting, holding, blocked };

  State state = State::waiting;
  bool has_started = false;  ///< The request holds its units, or held them before an eviction.
  bool has_timer = false;    ///< `timer` is set: the timeout while it waits, or the end of its setup or service.
  RequestRole role = RequestRole::primary;
  bool is_in_setup = false;
  bool is_victim = false;  ///< A scratch value of an eviction plan.
  ResourceId resource = 0;
  std::uint32_t owner = 0;
  /// Links a primary request to its held parts and then its batch members, or an acquired part to the next one.
  RequestId link = kInvalidIndex;
  Index first_unit = kInvalidIndex;  ///< The list of units that it holds, if the resource has a UnitTable.
  double amount = 0;
  double arrival_time = 0;
  double remaining_time = 0;  ///< The service time that remained at its latest start, or kUntimed.
  EventId timer{};
};

}  // namespace tickless::core
