// The parts of JointAllocator that submit and end requests.
#include "tickless/resource/joint_allocator.hpp"

namespace tickless::core {

void JointAllocator::submit_request(ResourceId queue_id, RequestId id, const RequestParameters& parameters,
                                    RequestRole role) {
  Resource& queue = get_resource(queue_id);
  ResourceRequest& request = requests_[id];
  // One counter for all joint queues orders their heads by arrival.
  queue.next_sequence_number = tables_.next_sequence_number++;
  Resources::initialize_request(request, queue_id, parameters, scheduler_.now());
  Resources::set_sort_key(request, queue, parameters);
  request.role = role;
  ++queue.usage.arrived;
  for (const DemandNode& node : get_nodes(queue.joint.requested_resources)) ++get_resource(node.resource).usage.arrived;
  const bool is_host = queue.owner_kind == ResourceOwnerKind::host;
  if (role == RequestRole::primary) tables_.background_event_count = 0;
  tables_.has_host_requests |= is_host;

  const bool is_batch_queue = queue.joint.max_batch_size > 1;
  const bool is_head = queue.queue.empty() || ByKey::precedes(request, requests_[queue.queue.front()]);
  // A repair is submitted in the middle of an event, before the returned units have been offered to earlier requests.
  const bool should_defer = is_batch_queue || role == RequestRole::repair;
  if (is_head && !should_defer) {
    const Selection selection = select_alternative(request);
    if (selection.can_start() && (!selection.is_eviction_required || evict_victims(id, selection))) {
      return start_request(id, selection);
    }
  }
  enqueue_request(id);
  if (parameters.timeout != kUnlimited)
    set_timer(id, parameters.timeout, is_host ? EventKind::timeout : EventKind::renege);
  if (should_defer) {
    mark_dirty(queue_id);
  } else if (is_head) {
    watch_lacking_resources(queue_id);
  }
}

void JointAllocator::release_units(RequestId id) {
  ResourceRequest& request = requests_[id];
  ++get_resource(request.resource).usage.served;
  if (std::exchange(request.role, RequestRole::primary) == RequestRole::batch_member) return;
  cancel_timer(request);
  release_held_parts(id, &UsageAccumulator::served);
  return_units(id);
}

void JointAllocator::cancel_request(RequestId id, CancelReason reason) {
  ResourceRequest& request = requests_[id];
  Resource& queue = get_resource(request.resource);
  const auto counter = reason == CancelReason::reneged ? &UsageAccumulator::reneged : &UsageAccumulator::withdrawn;
  const auto record_cancellation = [&](Resource& resource) {
    ++(resource.usage.*counter);
    if (reason == CancelReason::reneged && !request.has_started) {
      resource.reneged_wait.add(scheduler_.now() - request.arrival_time);
    }
  };
  const bool is_member = std::exchange(request.role, RequestRole::primary) == RequestRole::batch_member;
  const RequestId leader_id = is_member ? request.prev : id;
  const bool is_waiting = requests_[leader_id].state == ResourceRequest::State::waiting;
  record_cancellation(queue);
  cancel_timer(request);
  if (is_waiting) {
    for (const DemandNode& node : get_nodes(queue.joint.requested_resources)) {
      if (!request.has_started || node.held_amount > 0) record_cancellation(get_resource(node.resource));
    }
    if (!is_member) return dequeue_request(id);
    --update_usage(request.resource).extra_waiting_count;
    add_waiting_count(queue, true, -1);
  } else if (is_member) {
    for (RequestId part_id = leader_id; part_id != find_last_part(leader_id);) {
      part_id = requests_[part_id].link;
      record_cancellation(get_resource(requests_[part_id].resource));
    }
  } else {
    release_held_parts(id, counter);
    return_units(id);
  }
}

void JointAllocator::block_request(RequestId id) {
  ResourceRequest& request = requests_[id];
  if (request.state == ResourceRequest::State::blocked) return;
  cancel_timer(request);
  release_held_parts(id, &UsageAccumulator::served);
  Resource& resource = update_usage(request.resource);
  request.state = ResourceRequest::State::blocked;
  resource.blocked += request.amount;
  if (request.first_unit != kInvalidIndex) set_busy_clock(id, false);
  if (!resource.preemptive) return;
  resource.holders.remove(requests_, id);
  mark_changed(resource, request.resource);  // A preemption may have been deferred until this service ended.
}

void JointAllocator::evict_excess(ResourceId resource_id) {
  const Resource& resource = get_resource(resource_id);
  while (!resource.has_capacity_for(0) && !resource.holders.empty()) {
    const ResourceRequest& holder = requests_[resource.holders.back()];
    evict_request(holder.role == RequestRole::held_part ? holder.owner : resource.holders.back(), kInvalidIndex);
  }
}

RequestId JointAllocator::detach_from_batch(RequestId id) {
  const bool is_member = requests_[id].role == RequestRole::batch_member;
  RequestId previous_id = find_last_part(is_member ? requests_[id].prev : id);
  while (is_member && requests_[previous_id].link != id) previous_id = requests_[previous_id].link;
  const RequestId member_id = requests_[previous_id].link;
  if (member_id == kInvalidIndex) return id;
  ResourceRequest& member = requests_[member_id];
  requests_[previous_id].link = std::exchange(member.link, kInvalidIndex);
  std::swap(member.owner, requests_[id].owner);
  std::swap(member.arrival_time, requests_[id].arrival_time);
  return member_id;
}

void JointAllocator::release_acquired_part(RequestId id) {
  TICKLESS_ASSERT(requests_[id].role == RequestRole::acquired_part);
  ++get_resource(requests_[id].resource).usage.served;
  free_part(id);
}

void JointAllocator::complete_setup(RequestId id) {
  ResourceRequest& request = requests_[id];
  Unit& unit = tables_.units[request.first_unit];
  unit.setup_value = unit.next_setup_value;
  request.has_timer = request.is_in_setup = false;
  update_usage(request.resource).in_setup -= request.amount;
  start_work(id);
}

void JointAllocator::enqueue_request(RequestId id) {
  ResourceRequest& request = requests_[id];
  Resource& queue = update_usage(request.resource);
  request.state = ResourceRequest::State::waiting;
  queue.queue.insert(requests_, id);
  int member_count = 0;
  for_each_batch_member(id, [&](RequestId /*member_id*/) { ++member_count; });
  queue.extra_waiting_count += member_count;
  queue.joint.evicted_count += request.has_started ? 1 : 0;
  add_waiting_count(queue, request.has_started, 1 + member_count);
}

void JointAllocator::dequeue_request(RequestId id) {
  const ResourceRequest& request = requests_[id];
  Resource& queue = update_usage(request.resource);
  queue.queue.remove(requests_, id);
  int member_count = 0;
  for_each_batch_member(id, [&](RequestId /*member_id*/) { ++member_count; });
  queue.extra_waiting_count -= member_count;
  // A process's request may have been evicted before its resource became joint.
  queue.joint.evicted_count -= request.has_started && queue.joint.evicted_count > 0 ? 1 : 0;
  add_waiting_count(queue, request.has_started, -1 - member_count);
  mark_dirty(request.resource);
}

// A waiting request counts in the queue length of each resource that it lacks.
void JointAllocator::add_waiting_count(const Resource& queue, bool has_started, int change) {
  for (const DemandNode& node : get_nodes(queue.joint.requested_resources)) {
    if (!has_started || node.held_amount > 0) update_usage(node.resource).extra_waiting_count += change;
  }
}

void JointAllocator::set_timer(RequestId id, double delay, EventKind kind) {
  requests_[id].has_timer = true;
  requests_[id].timer = scheduler_.schedule_timer(scheduler_.now() + delay, {kind, id});
}

void JointAllocator::cancel_timer(ResourceRequest& request) {
  if (std::exchange(request.has_timer, false)) scheduler_.cancel(request.timer);
}

void JointAllocator::return_units(RequestId id) {
  ResourceRequest& request = requests_[id];
  Resource& resource = update_usage(request.resource);
  resource.in_use -= request.amount;
  if (request.state == ResourceRequest::State::blocked) {
    resource.blocked -= request.amount;
  } else if (resource.preemptive && request.role != RequestRole::acquired_part) {
    resource.holders.remove(requests_, id);
  }
  if (std::exchange(request.is_in_setup, false)) resource.in_setup -= request.amount;
  mark_changed(resource, request.resource);
  if (request.first_unit != kInvalidIndex) unassign_units(id);
}

// Adds the size of the batch to `counter` of each resource.
void JointAllocator::release_held_parts(RequestId id, std::uint64_t UsageAccumulator::* counter) {
  std::uint64_t batch_size = 1;
  for_each_batch_member(id, [&](RequestId /*member_id*/) { ++batch_size; });
  for (RequestId part_id = requests_[id].link;
       part_id != kInvalidIndex && requests_[part_id].role == RequestRole::held_part; part_id = requests_[id].link) {
    requests_[id].link = requests_[part_id].link;
    get_resource(requests_[part_id].resource).usage.*counter += batch_size;
    free_part(part_id);
  }
}

void JointAllocator::free_part(RequestId id) {
  return_units(id);
  requests_[id].role = RequestRole::primary;
  requests_[id].link = kInvalidIndex;
  requests_.free(id);
}

// Returns all the units that a primary request holds for its service, and restores it to its position in the queue.
void JointAllocator::evict_request(RequestId id, RequestId evictor_id) {
  if (ResourceRequest& request = requests_[id]; !request.is_in_setup) {
    request.remaining_time = get_remaining_time(request, scheduler_);
  }
  cancel_timer(requests_[id]);
  release_held_parts(id, &UsageAccumulator::preempted);
  return_units(id);
  ResourceRequest& request = requests_[id];
  Resource& queue = get_resource(request.resource);
  if (queue.joint.has_priorities) request.priority = tables_.client->get_priority(request, kInvalidIndex);
  ++queue.usage.preempted;
  for_each_batch_member(id, [&](RequestId /*member_id*/) { ++queue.usage.preempted; });
  enqueue_request(id);
  mark_dirty(request.resource);
  tables_.client->on_evicted(id, evictor_id);
}

}  // namespace tickless::core
