#pragma once

// The argument and result types of Simulation.

#include <cstdint>
#include <limits>
#include <optional>

#include "tickless/event.hpp"

namespace tickless {

class EventManager;

struct SimulationOptions {
  /// `seed`, `replication` and a stream's name determine that stream's random numbers.
  std::uint64_t seed = 0;
  std::uint64_t replication = 0;
  double start_time = 0;
  /// A second source of events, which other threads may add to. It must outlive the simulation.
  EventManager* manager = nullptr;
};

/// The lowest value is ordered first. It is a distinct type so that it cannot be mistaken for an event's data.
struct Priority {
  std::int32_t value = 0;
};

/// The argument of Simulation::reschedule. At most one of `delay` and `time` may be set.
struct RescheduleOptions {
  std::optional<double> delay{};
  std::optional<double> time{};
  std::optional<std::int32_t> priority{};
};

struct PendingEvent {
  EventId id{};
  double time = 0;
  std::int32_t priority = 0;
};

struct RunOptions {
  /// Inclusive: every event at this time runs, and the clock ends here even if the queue empties.
  double until = std::numeric_limits<double>::infinity();
  std::uint64_t max_events = std::numeric_limits<std::uint64_t>::max();
};

enum class Reason : std::uint8_t { empty, until, max_events, stopped };

struct RunResult {
  Reason reason = Reason::empty;
  std::uint64_t events = 0;
  double now = 0;

  bool operator==(const RunResult&) const = default;
};

}  // namespace tickless
