// The entry points of NetworkExecutor's slow path.
#include "tickless/flow/network_executor.hpp"

namespace tickless::core {

void NetworkExecutor::execute_event_slow_path(EventKind kind, Index target) {
  if (kind == EventKind::renege) {
    create_allocator().mark_timer_expired(target);
    renege_customer(resources_.get_request(target).owner);
  } else if (kind == EventKind::transfer) {
    send_customer(target, state_.customers[target].destination);
  } else if (kind == EventKind::sharing_completed) {
    ProcessorSharingQueue& queue = state_.stations[target].sharing_queue;
    queue.advance(scheduler_.now());
    return depart_slow_path(queue.complete_first_job(resources_.get_request_pool()));
  } else if (kind == EventKind::visit_timeout) {
    state_.customers[target].timeout_event = 0;
    renege_customer(target);
  } else if (kind == EventKind::setup_completed) {
    create_joint_allocator().complete_setup(target);
  } else {
    TICKLESS_ASSERT(kind == EventKind::saturated_arrival);
    create_saturated_customers(target);
  }
  finish_event();
}

void NetworkExecutor::leave_fast_path(CustomerId id, Index destination) {
  route_customer(id, destination);
  finish_event();
}

void NetworkExecutor::send_on_slow_path(CustomerId id, Index destination) {
  // No units have been returned in this event, so a customer who is not a branch can arrive directly.
  const bool is_direct = destination < kFirstRouter && state_.customers[id].fork == kInvalidIndex;
  is_direct ? arrive_at_station(id, destination, false) : send_customer(id, resolve_route(id, destination));
  finish_event();
}

void NetworkExecutor::abort_event(EventTag tag) {
  const EventKind kind = tag.get_kind();
  const Index target = tag.get_target();
  TICKLESS_ASSERT(get_owner(kind) == EventOwner::network);
  if (kind == EventKind::renege) {
    create_allocator().mark_timer_expired(target);
  } else if (kind == EventKind::visit_timeout) {
    state_.customers[target].timeout_event = 0;
  } else if (kind == EventKind::service_completed || kind == EventKind::setup_completed) {
    create_allocator().mark_timer_expired(target);
    while (create_joint_allocator().has_batch_members(target)) renege_customer(resources_.get_request(target).owner);
    renege_customer(resources_.get_request(target).owner);
  } else if (kind == EventKind::sharing_completed) {
    renege_customer(resources_.get_request(state_.stations[target].sharing_queue.get_first_request()).owner);
  } else if (kind == EventKind::transfer) {
    remove_customer(target, VisitOutcome::reneged);
  } else if (kind == EventKind::saturated_arrival) {
    const StationState& station = state_.stations[target];
    for (const Index source_index : station.model->saturated_sources) {
      state_.sources[state_.instances[station.network].first_source + source_index].remaining_count = 0;
    }
    update_observation(station);
  }
}

void NetworkExecutor::finish_event_slow_path() {
  TrivialVector<Index>& available_stations = state_.available_stations;
  for (Index position = 0; allocate_waiting_requests(), position < available_stations.size(); ++position) {
    const Index station_index = available_stations[position];
    StationState& station = state_.stations[station_index];
    station.is_listed_as_available = false;
    revisit_station(station_index);
    if (!scheduler_.is_pending(station.saturated_event) && can_start_saturated_customer(station)) {
      const Index source_index = station.model->saturated_sources[find_saturated_position(station)];
      const std::int32_t priority = state_.instances[station.network].model->sources[source_index].priority;
      station.saturated_event = scheduler_.schedule_internal_noinline(
          scheduler_.now(), {EventKind::saturated_arrival, station_index}, priority);
    }
  }
  available_stations.clear();
}

bool NetworkExecutor::allocate_slow_path() {
  state_.is_allocating = true;
  create_joint_allocator().allocate_waiting_requests();
  state_.is_allocating = false;
  const JointTables& tables = resources_.get_joint_tables();
  return !tables.has_host_requests || tables.client->can_grant();
}

void NetworkExecutor::schedule_notification() {
  if (scheduler_.is_pending(state_.notification_event)) return;
  state_.notification_event = scheduler_.schedule_internal_noinline(scheduler_.now(), {EventKind::notification, 0});
}

}  // namespace tickless::core
