#pragma once

#include <cstdint>
#include <utility>

#include "tickless/flow/network_executor.hpp"

namespace tickless::core {

/// Executes the network event `tag`, and then each following event while it also belongs to a network, its time is at
/// most `until`, the event count is below `max_event_count` and the host has nothing to collect.
///
/// The most recent source's next arrival is deferred, so it costs one comparison instead of a push and a pop.
[[gnu::always_inline]] inline void run_network_events(NetworkState& networks, Resources& resources,
                                                      Scheduler& scheduler, EventTag tag, double until,
                                                      std::uint64_t max_event_count) {
  NetworkExecutor executor(networks, resources, scheduler);
  EventQueue& queue = scheduler.get_queue();
  DeferredEvent arrival;
  while (true) {
    if (tag.get_kind() == EventKind::service_completed) {
      executor.complete_service(tag.get_target());
    } else if (tag.get_kind() == EventKind::arrival) {
      arrival = executor.execute_arrival(tag.get_target());
    } else {
      executor.execute_other_event(tag.get_kind(), tag.get_target());
    }
    if (scheduler.get_event_count() >= max_event_count || networks.has_pending_notification) break;

    const QueueEntry* entry = queue.front();
    if (entry == nullptr ? scheduler.size() == 0 && arrival.time <= Scheduler::kMaxTime : arrival.time < entry->time) {
      if (arrival.time > until) break;
      scheduler.dispatch_event(arrival);
      tag = {EventKind::arrival, arrival.target};
      continue;
    }
    if (entry == nullptr || entry->time > until) break;
    const EventKind kind = queue.get_slot(entry->slot).tag.get_kind();
    const bool is_station_event =
        kind == EventKind::service_completed || (kind != EventKind::arrival && get_owner(kind) == EventOwner::network);
    // Only the queue can break a tie, and only the most recently scheduled arrival may be deferred.
    if (!is_station_event || arrival.time == entry->time) [[unlikely]] {
      executor.schedule_arrival(std::exchange(arrival, {}));
      entry = queue.front();
      if (entry == nullptr || get_owner(queue.get_slot(entry->slot).tag.get_kind()) != EventOwner::network) break;
    }
    tag = scheduler.dispatch_event(*entry);
  }
  executor.schedule_arrival(arrival);
}

}  // namespace tickless::core
