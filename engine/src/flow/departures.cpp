// The parts of NetworkExecutor that end a visit to a station, and a customer's time in the network.
#include <algorithm>

#include "tickless/flow/network_executor.hpp"

namespace tickless::core {

template <class Predicate>
void NetworkExecutor::release_acquired_parts(CustomerId id, Predicate should_release) {
  ObjectPool<ResourceRequest>& requests = resources_.get_request_pool();
  // A release may start a repair, which moves the request records, so no reference to one is retained.
  RequestId previous_id = kInvalidIndex;
  for (RequestId next_id = state_.customers[id].acquired_parts; next_id != kInvalidIndex;) {
    const RequestId part_id = std::exchange(next_id, requests[next_id].link);
    if (should_release(requests[part_id])) {
      (previous_id == kInvalidIndex ? state_.customers[id].acquired_parts : requests[previous_id].link) = next_id;
      create_joint_allocator().release_acquired_part(part_id);
    } else {
      previous_id = part_id;
    }
  }
}

// The customer's service is complete, and it still holds its server.
void NetworkExecutor::depart_slow_path(CustomerId id) {
  const Index station_index = state_.customers[id].station;
  const RequestId request_id = state_.customers[id].server_request;
  const StationState& station = state_.stations[station_index];
  const StationSteps steps = station.steps;
  if (steps.should_run_end_steps) {
    run_end_steps(id);
    create_joint_allocator().for_each_batch_member(
        request_id, [&](RequestId member_id) { run_end_steps(resources_.get_request(member_id).owner); });
  }
  // The `resources` are returned before the route is selected, unless no one could observe the difference.
  if (steps.should_allocate_jointly && (station.model->is_route_state_dependent || steps.should_serve_batches))
    create_joint_allocator().block_request(request_id);
  if (steps.should_serve_batches) {
    route_batch(request_id);
  } else {
    route_customer(id, station.fixed_destination);
  }
  revisit_station(station_index);
  finish_event();
}

void NetworkExecutor::run_end_steps(CustomerId id) {
  const CompiledStation& model = *get_station(id).model;
  if (!model.end_assignments.empty()) run_assignments(id, model.end_assignments);
  if (model.released_pools.empty()) return;
  const ResourceId first_resource = get_network(id).first_resource;
  release_acquired_parts(id, [&](const ResourceRequest& part) {
    return std::ranges::find(model.released_pools, part.resource - first_resource) != model.released_pools.end();
  });
}

// Routes the members of a completed batch in order, until one of them is blocked.
void NetworkExecutor::route_batch(RequestId request_id) {
  for (bool has_members = true; has_members;) {
    has_members = create_joint_allocator().has_batch_members(request_id);
    const CustomerId id = resources_.get_request(request_id).owner;
    if (!route_customer(id, get_station(id).fixed_destination)) return;
  }
}

// Returns the customer's request, which no other customer shares afterwards.
RequestId NetworkExecutor::detach_from_batch(CustomerId id) {
  const RequestId request_id = state_.customers[id].server_request;
  if (!get_station(id).steps.should_serve_batches) return request_id;
  const RequestId detached_id = create_joint_allocator().detach_from_batch(request_id);
  state_.customers[resources_.get_request(request_id).owner].server_request = request_id;
  return state_.customers[id].server_request = detached_id;
}

void NetworkExecutor::release_server(CustomerId id) {
  if (EventId& event = state_.customers[id].timeout_event; event != 0) scheduler_.cancel(std::exchange(event, 0));
  record_visit(id, VisitOutcome::served);
  create_allocator().release_units(detach_from_batch(id));
}

void NetworkExecutor::reject_customer(CustomerId id) {
  StationState& station = get_station(id);
  ++station.rejected_count;
  record_visit(id, VisitOutcome::rejected);
  redirect_customer(id, station.model->reject_route, VisitOutcome::rejected);
}

// The customer may be waiting, in service or blocked.
void NetworkExecutor::renege_customer(CustomerId id) {
  const Index station_index = state_.customers[id].station;
  StationState& station = state_.stations[station_index];
  const RequestId request_id = state_.customers[id].server_request;
  const ResourceRequest& request = resources_.get_request(request_id);
  const bool has_started = request.has_started;
  const double arrival_time = request.arrival_time;
  const bool is_blocked = request.state == ResourceRequest::State::blocked;
  const Index downstream_index = is_blocked ? state_.customers[id].destination : kInvalidIndex;
  const bool should_continue_batch = is_blocked && create_joint_allocator().has_batch_members(request_id);
  if (EventId& event = state_.customers[id].timeout_event; event != 0) scheduler_.cancel(std::exchange(event, 0));
  record_visit(id, VisitOutcome::reneged);
  if (is_blocked) {
    remove_from_blocked_list(id);
  } else if (station.steps.should_share_servers) {
    station.sharing_queue.advance(scheduler_.now());
    station.sharing_queue.remove_job(resources_.get_request_pool(), request_id);
  }
  create_allocator().cancel_request(detach_from_batch(id), CancelReason::reneged);
  if (has_started) {
    // The count separates this visit from an earlier one that began at the same time.
    const Demand& demand = station.model->demand;
    const auto is_acquired = [](const DemandEntry& entry) { return entry.acquired_amount > 0; };
    Index part_count =
        demand.alternatives.empty()
            ? 0
            : static_cast<Index>(std::ranges::count_if(demand.entries, is_acquired)) / demand.alternatives.size();
    release_acquired_parts(id, [&](const ResourceRequest& part) {
      const bool is_of_this_visit = part_count > 0 && part.key == station.servers && part.arrival_time == arrival_time;
      part_count -= is_of_this_visit ? 1 : 0;
      return is_of_this_visit;
    });
  }
  redirect_customer(id, station.model->renege_route, VisitOutcome::reneged);
  if (should_continue_batch) route_batch(request_id);
  if (is_blocked) revisit_station(downstream_index);
  revisit_station(station_index);
}

// A transfer event carries the customer, so that a cycle of full stations cannot recurse.
void NetworkExecutor::redirect_customer(CustomerId id, Selector route, VisitOutcome outcome) {
  if (!route.has_value()) return remove_customer(id, outcome);
  const NetworkInstance& network = get_network(id);
  const Index route_index =
      network.model->select_by_source(route, state_.sources[state_.customers[id].source].local_index);
  if (route_index == kInvalidIndex)
    report_missing_entry(id, outcome == VisitOutcome::rejected ? "onReject" : "onRenege");
  const Index destination = resolve_route(id, kFirstRouter + network.first_router + route_index);
  destination == kExit ? remove_customer(id, outcome) : schedule_transfer(id, destination);
}

// The customer holds no server. If it is a branch without which its parent cannot be joined, the parent leaves too.
void NetworkExecutor::remove_customer(CustomerId id, VisitOutcome outcome) {
  while (state_.customers[id].fork != kInvalidIndex) {
    id = end_branch(id, false);
    if (id == kInvalidIndex) return;
  }
  const double entry_time = state_.customers[id].entry_time;
  const CompiledNetwork& model = *get_network(id).model;
  const auto add_outcome = [&](FlowCounters& counters) {
    if (outcome != VisitOutcome::served)
      return static_cast<void>(++(outcome == VisitOutcome::rejected ? counters.rejected : counters.reneged));
    counters.time.add_elapsed(scheduler_.now() - entry_time);
    if (model.time_target && scheduler_.now() <= entry_time + *model.time_target) ++counters.within_target;
  };
  add_outcome(state_.sources[state_.customers[id].source].counters);
  update_segments(id, entry_time, [&](Segment& segment) { add_outcome(segment.system); });
  free_customer(id);
}

void NetworkExecutor::free_customer(CustomerId id) {
  release_acquired_parts(id, [](const ResourceRequest& /*part*/) { return true; });
  state_.customers.free(id);
}

}  // namespace tickless::core
