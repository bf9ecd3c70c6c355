#pragma once

#include <array>
#include <cstdint>

namespace tickless::core {

/// Identifies one event: an expired id never matches a later event, and zero matches none.
/// Every id is below 2^53, so it is exact as a JavaScript number.
using EventId = std::uint64_t;

inline constexpr std::uint32_t kSlotBits = 25;
inline constexpr std::uint32_t kSlotMask = (1U << kSlotBits) - 1;

/// Returns a dense index that is unique among pending events, for the host to index its own tables with.
constexpr std::uint32_t get_slot_index(EventId id) { return static_cast<std::uint32_t>(id) & kSlotMask; }

/// The order of simultaneous events. It takes precedence over priority.
enum class EventPhase : std::uint8_t {
  shift,
  ordinary,
  repair,
  failure,
  transfer,
  arrival,
  eviction,
  eligibility,
  timeout
};

/// The subsystem that executes an event.
enum class EventOwner : std::uint8_t { user, process, resource, network };

/// The meaning of an event and of its target. Up to 64 kinds fit, in any order; get_event_traits() classifies them.
enum class EventKind : std::uint8_t {
  user,               ///< Calls a host handler.
  detailed,           ///< Calls a host handler that has data or a label.
  series,             ///< Calls a host handler periodically.
  wake,               ///< Resumes a process.
  late_wake,          ///< Resumes a process in the timeout phase.
  work_completed,     ///< Ends the timed work of a host request.
  timeout,            ///< Withdraws a host request that is still waiting.
  shift,              ///< Applies the next step of a resource's capacity schedule.
  eviction,           ///< Evicts the holders that exceed a resource's capacity.
  arrival,            ///< Creates the next customers of a source.
  sharing_completed,  ///< Ends the next service at a processor-sharing station.
  service_completed,  ///< Ends a customer's service.
  renege,             ///< Removes a customer whose wait has timed out.
  transfer,           ///< Moves a customer to its next station, after all simultaneous departures.
  setup_completed,    ///< Ends the setup of a server.
  visit_timeout,      ///< Removes a customer whose visit has timed out.
  saturated_arrival,  ///< Creates a customer for a station that has a saturated source.
  failure,            ///< Ends a unit's uptime.
  repair_completed,   ///< Ends a unit's repair.
  eligibility,        ///< Ends the minimum wait or the batch timeout of a queue's head.
  notification,       ///< Continues the work that a process has caused in a network, or a network in a process.
  none,               ///< Marks a free slot. Must be last.
};

struct EventTraits {
  EventOwner owner;
  EventPhase phase;
};

constexpr EventTraits get_event_traits(EventKind kind) {
  using enum EventKind;
  switch (kind) {
    case user:
    case detailed:
    case series:
    case none:
      break;
    case wake:
    case work_completed:
      return {EventOwner::process, EventPhase::ordinary};
    case late_wake:
    case timeout:
      return {EventOwner::process, EventPhase::timeout};
    case failure:
      return {EventOwner::resource, EventPhase::failure};
    case repair_completed:
      return {EventOwner::resource, EventPhase::repair};
    case eligibility:
      return {EventOwner::resource, EventPhase::eligibility};
    case saturated_arrival:
      return {EventOwner::network, EventPhase::eligibility};
    case notification:
    case shift:
      return {EventOwner::resource, EventPhase::shift};
    case eviction:
      return {EventOwner::resource, EventPhase::eviction};
    case arrival:
      return {EventOwner::network, EventPhase::arrival};
    case sharing_completed:
    case service_completed:
    case setup_completed:
      return {EventOwner::network, EventPhase::ordinary};
    case renege:
    case visit_timeout:
      return {EventOwner::network, EventPhase::timeout};
    case transfer:
      return {EventOwner::network, EventPhase::transfer};
  }
  return {EventOwner::user, EventPhase::ordinary};
}

/// get_event_traits() as a lookup table, so that a kind known only at run time costs one load and no branch.
inline constexpr auto kEventTraits = [] {
  std::array<EventTraits, static_cast<std::size_t>(EventKind::none) + 1> traits{};
  for (std::size_t index = 0; index < traits.size(); ++index) {
    traits[index] = get_event_traits(static_cast<EventKind>(index));
  }
  return traits;
}();

constexpr EventPhase get_phase(EventKind kind) { return kEventTraits[static_cast<std::size_t>(kind)].phase; }
constexpr EventOwner get_owner(EventKind kind) { return kEventTraits[static_cast<std::size_t>(kind)].owner; }

/// An event's kind and target in one word. The target is an index below 2^25, whose meaning depends on the kind.
class EventTag {
 public:
  constexpr EventTag() : EventTag(EventKind::user, 0) {}
  constexpr EventTag(EventKind kind, std::uint32_t target)
      : bits_(static_cast<std::uint32_t>(kind) << kSlotBits | target) {}

  [[nodiscard]] constexpr EventKind get_kind() const { return static_cast<EventKind>(bits_ >> kSlotBits); }
  [[nodiscard]] constexpr EventPhase get_phase() const { return core::get_phase(get_kind()); }
  [[nodiscard]] constexpr std::uint32_t get_target() const { return bits_ & kSlotMask; }
  /// Below 2^31, so that a negative word can carry a stop reason instead.
  [[nodiscard]] constexpr std::uint32_t get_packed_bits() const { return bits_; }

 private:
  static_assert(kEventTraits.size() <= 1U << (31 - kSlotBits));

  std::uint32_t bits_;
};

/// A copy of the queue's data for one event.
struct EventRecord {
  EventId id = 0;
  double time = 0;
  std::int32_t priority = 0;
  EventTag tag;
};

}  // namespace tickless::core
