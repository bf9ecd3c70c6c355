// The parts of NetworkExecutor that take a customer from its arrival at a station to the start of its service.
#include <algorithm>

#include "tickless/flow/network_executor.hpp"

namespace tickless::core {

// `destination` is a station, the exit, or the router of a fork or of a shortest queue. The customer holds no server.
void NetworkExecutor::send_customer(CustomerId id, Index destination) {
  if (is_router(destination)) {
    const Router& router = state_.routers[destination - kFirstRouter];
    if (router.get_rule() == RouteRule::fork) return fork_customer(id, router);
    destination = select_shortest_queue(router, id, kInvalidIndex);
  }
  if (destination == kExit) return remove_customer(id, VisitOutcome::served);
  const StationSteps steps = state_.stations[destination].steps;
  while (steps.should_end_branches && is_branch_end(id, destination)) {
    id = end_branch(id, true);
    if (id == kInvalidIndex) return;
  }
  // Those who wait are offered any returned units first. The customers of one event can form one batch.
  if (!steps.should_serve_batches) allocate_waiting_requests();
  arrive_at_station(id, destination, false);
}

// A customer who `is_admitted` joins even a full station.
void NetworkExecutor::arrive_at_station(CustomerId id, Index station_index, bool is_admitted) {
  const StationState& station = state_.stations[station_index];
  if (station.is_fast_path_enabled) return join_fast_path(id, station_index);
  state_.customers[id].station = station_index;
  if (station.steps.should_balk) {
    const double probability = evaluate_value(id, station.model->balk, "balk");
    Generator& generator = state_.instances[station.network].streams[station.model->balk_stream].generator;
    if (generator.next_unit() < probability) return reject_customer(id);
  }
  if (!is_admitted && station.steps.should_check_capacity && is_full(station, id)) return reject_customer(id);
  join_station(id, station_index);
}

void NetworkExecutor::join_station(CustomerId id, Index station_index) {
  StationState& station = state_.stations[station_index];
  const StationSteps steps = station.steps;
  RequestParameters parameters{.owner = id,
                               .duration = draw_buffered_duration(station.service_draws, &StationRules::service, id)};
  if (steps.should_order_queue) parameters.priority = get_queue_priority(station, id, false);
  if (steps.should_start_patience) {
    parameters.timeout = draw_buffered_duration(station.patience_draws, &StationRules::patience, id);
    if (is_absorbed(parameters.timeout)) check_absorbed_duration(id, &StationRules::patience, parameters.timeout);
  }
  if (steps.should_read_sequence && (parameters.duration < 0 || parameters.timeout < 0)) [[unlikely]] {
    return reject_for_exhausted_sequence(id, parameters.duration < 0 ? "service" : "patience");
  }
  if (steps.should_share_servers && !add_shared_job(id, std::exchange(parameters.duration, kUntimed))) return;
  if (steps.should_start_timeout) {
    const double timeout = evaluate_value(id, station.model->timeout, "timeout");
    if (is_absorbed(timeout)) check_absorbed_duration(id, &StationRules::timeout, timeout);
    state_.customers[id].timeout_event =
        scheduler_.schedule_internal_noinline(scheduler_.now() + timeout, {EventKind::visit_timeout, id});
  }
  if (steps.should_run_start_steps) {
    const Index pool_index = station_index - state_.instances[station.network].first_station;
    update_segments(id, scheduler_.now(), [=](Segment& segment) { ++segment.pools[pool_index].arrived; });
  }
  create_allocator().submit_request(station.servers, state_.customers[id].server_request, parameters);
  if (steps.should_share_servers) schedule_shared_completion(station_index);
}

// `alternative_index` is kInvalidIndex unless the station is joint.
void NetworkExecutor::run_start_steps(CustomerId id, Index alternative_index) {
  StationState& station = get_station(id);
  const CompiledStation& model = *station.model;
  if (!model.start_assignments.empty()) run_assignments(id, model.start_assignments);
  const double arrival_time = get_server_request(id).arrival_time;
  const double wait = scheduler_.now() - arrival_time;
  const std::uint64_t within_target =
      model.wait_target && scheduler_.now() <= arrival_time + *model.wait_target ? 1 : 0;
  station.within_target_count += within_target;
  const Index pool_index = state_.customers[id].station - state_.instances[station.network].first_station;
  update_segments(id, arrival_time, [&](Segment& segment) {
    segment.pools[pool_index].within_target += within_target;
    segment.pools[pool_index].wait.add_elapsed(wait);
    if (segment.usage.empty() || model.demand.alternatives.empty()) return;
    const DemandAlternative& alternative = model.demand.alternatives[alternative_index];
    for (Index index = alternative.first_entry; index < alternative.end_entry; ++index) {
      segment.pools[model.demand.entries[index].resource].wait.add_elapsed(wait);
    }
  });
}

bool NetworkExecutor::is_full(const StationState& station, CustomerId id) {
  if (!station.steps.should_check_capacity) return false;
  const Resource& servers = resources_[station.servers];
  const double queue_capacity = station.model->queue_capacity;
  if (station.steps.should_share_servers) return servers.in_use >= servers.capacity + queue_capacity;
  if (servers.get_queue_length() < queue_capacity) return false;
  if (servers.is_joint) allocate_waiting_requests();
  if (servers.get_queue_length() < queue_capacity) return false;
  // The service time is not drawn yet, so under "shortest" the customer must not pass a head that awaits its condition.
  const RequestParameters parameters{
      .owner = id,
      .priority = station.steps.should_order_queue ? get_queue_priority(station, id, true) : 0,
      .duration = servers.is_joint ? kUnlimited : 0};
  return !(servers.is_joint ? create_joint_allocator().can_start_now(station.servers, parameters)
                            : resources_.can_start_now(station.servers, parameters));
}

// Also stores the customer's priority under each alternative, if they differ.
double NetworkExecutor::get_queue_priority(const StationState& station, CustomerId id, bool is_preview) {
  const CompiledStation& model = *station.model;
  const CompiledNetwork& network = *state_.instances[station.network].model;
  double priority = network.priority_slot == kInvalidIndex ? state_.sources[state_.customers[id].source].model->priority
                                                           : state_.get_slots(id)[network.priority_slot];
  if (model.priority.has_value()) priority = evaluate_value(id, model.priority, "priority", is_preview);
  if (!model.demand.options.has_priorities) return priority;
  double* slot = state_.get_slots(id) + network.first_visit_priority_slot;
  *slot = priority;
  for (const CompiledAlternative& alternative : model.alternatives) {
    *++slot =
        alternative.priority.has_value() ? evaluate_value(id, alternative.priority, "priority", is_preview) : priority;
  }
  return priority;
}

// If the memory is exhausted, the customer is rejected, and the result is false.
bool NetworkExecutor::add_shared_job(CustomerId id, double service_time) {
  StationState& station = get_station(id);
  if (!station.sharing_queue.can_add_job()) {
    report_capacity_error(station.network, Status::out_of_memory);
    reject_customer(id);
    return false;
  }
  if (is_absorbed(service_time)) check_absorbed_duration(id, &StationRules::service, service_time);
  station.sharing_queue.advance(scheduler_.now());
  station.sharing_queue.add_job(resources_.get_request_pool(), state_.customers[id].server_request, service_time);
  return true;
}

void NetworkExecutor::schedule_shared_completion(Index station_index) {
  StationState& station = state_.stations[station_index];
  const Resource& servers = resources_[station.servers];
  station.sharing_queue.advance(scheduler_.now());
  station.sharing_queue.set_server_count(std::max(servers.capacity - servers.blocked, 0.0));
  scheduler_.cancel(station.sharing_event);
  if (const double delay = station.sharing_queue.get_time_to_completion(); delay != kUnlimited) {
    station.sharing_event =
        scheduler_.schedule_internal_noinline(scheduler_.now() + delay, {EventKind::sharing_completed, station_index});
  }
}

}  // namespace tickless::core
