// The parts of JointAllocator that start a request. Creating a part may move all request records.
#include <algorithm>

#include "tickless/resource/joint_allocator.hpp"

namespace tickless::core {

// Returns whether the request now fits. It does not if an evicted unit was due to fail.
bool JointAllocator::evict_victims(RequestId id, const Selection& selection) {
  const Resource& queue = get_resource(requests_[id].resource);
  const double acquirer_count = get_readiness(queue, requests_[id], 0).acquirer_count;
  plan_evictions(requests_[id], selection, acquirer_count);
  for (const RequestId victim_id : tables_.victims) evict_request(victim_id, id);
  return queue.has_capacity_for(requests_[id].amount) &&
         find_lacking_node(selection.alternative, acquirer_count) == nullptr;
}

// The request is in no queue, and fits.
void JointAllocator::start_request(RequestId id, const Selection& selection) {
  const Resource& queue = get_resource(requests_[id].resource);
  const bool is_repair = requests_[id].role == RequestRole::repair;
  const bool is_first_start = !std::exchange(requests_[id].has_started, true);
  requests_[id].priority = selection.priority;
  cancel_timer(requests_[id]);
  take_units(id, true);
  for (const DemandNode& node : get_nodes(tables_.alternatives[selection.alternative])) {
    if (node.held_amount == 0) continue;
    const RequestId part_id = create_part(id, node.resource, node.held_amount, RequestRole::held_part);
    if (part_id != kInvalidIndex) requests_[part_id].link = std::exchange(requests_[id].link, part_id);
  }
  const RequestId acquired_parts = is_first_start ? record_first_start(id, selection.alternative) : kInvalidIndex;
  if (is_repair) {
    // A repair acquires its crew, so that no preemption or failure can interrupt it.
    requests_[id].link = acquired_parts;
    for (RequestId part_id = acquired_parts; part_id != kInvalidIndex; part_id = requests_[part_id].link) {
      get_resource(requests_[part_id].resource).joint.repair_amount += requests_[part_id].amount;
    }
    return start_repair(requests_[id].owner);
  }
  tables_.background_event_count = 0;
  tables_.client->on_started(id,
                             {selection.alternative - queue.joint.first_alternative, is_first_start, acquired_parts});
  if (is_first_start && queue.joint.max_batch_size > 1) add_batch_members(id, selection.alternative);
  if (!requests_[id].is_in_setup) return start_work(id);
  set_timer(id, tables_.client->draw_setup_time(requests_[id]), EventKind::setup_completed);
}

// Adds the first waiting requests that have not started, for as long as their acquired units fit.
void JointAllocator::add_batch_members(RequestId id, Index alternative_index) {
  const Resource& queue = get_resource(requests_[id].resource);
  const auto can_acquire = [&](const DemandNode& node) {
    return node.acquired_amount == 0 || get_resource(node.resource).has_capacity_for(node.acquired_amount);
  };
  RequestId last_id = find_last_part(id);
  RequestId next_id = queue.queue.front();
  for (Index size = 1; size < queue.joint.max_batch_size && next_id != kInvalidIndex;) {
    const RequestId member_id = std::exchange(next_id, requests_[next_id].next);
    if (requests_[member_id].has_started) continue;
    if (!std::ranges::all_of(get_nodes(tables_.alternatives[alternative_index]), can_acquire)) return;
    dequeue_request(member_id);
    ResourceRequest& member = requests_[member_id];
    cancel_timer(member);
    member.role = RequestRole::batch_member;
    member.state = ResourceRequest::State::holding;
    member.has_started = true;
    member.prev = id;
    last_id = requests_[last_id].link = member_id;
    ++size;
    const RequestId acquired_parts = record_first_start(member_id, alternative_index);
    tables_.client->on_started(member_id, {alternative_index - queue.joint.first_alternative, true, acquired_parts});
  }
}

// Records the wait, and returns the parts that the request acquires.
RequestId JointAllocator::record_first_start(RequestId id, Index alternative_index) {
  Resource& queue = get_resource(requests_[id].resource);
  const double wait = scheduler_.now() - requests_[id].arrival_time;
  queue.wait.add_elapsed(wait);
  // The request counts as withdrawn from the resources of the other alternatives.
  const bool has_alternatives = queue.joint.end_alternative - queue.joint.first_alternative > 1;
  if (has_alternatives) {
    for (const DemandNode& node : get_nodes(queue.joint.requested_resources))
      ++get_resource(node.resource).usage.withdrawn;
  }
  RequestId acquired_parts = kInvalidIndex;
  for (const DemandNode& node : get_nodes(tables_.alternatives[alternative_index])) {
    Resource& resource = get_resource(node.resource);
    resource.wait.add_elapsed(wait);
    resource.usage.withdrawn -= has_alternatives ? 1 : 0;
    if (node.acquired_amount == 0) continue;
    if (queue.owner_kind == ResourceOwnerKind::host) {
      start_claim(id, node);
      continue;
    }
    const RequestId part_id = create_part(id, node.resource, node.acquired_amount, RequestRole::acquired_part);
    if (part_id != kInvalidIndex) requests_[part_id].link = std::exchange(acquired_parts, part_id);
  }
  return acquired_parts;
}

// Returns kInvalidIndex after an error. A part's `key` and `arrival_time` identify the visit that took it.
RequestId JointAllocator::create_part(RequestId id, ResourceId resource_id, double amount, RequestRole role) {
  if (const Status status = requests_.ensure_capacity(); status != Status::ok) [[unlikely]] {
    tables_.client->on_capacity_error(requests_[id].resource, status);
    return kInvalidIndex;
  }
  const RequestId part_id = requests_.allocate();
  const ResourceRequest& request = requests_[id];
  ResourceRequest& part = requests_[part_id];
  Resources::initialize_request(part, resource_id, {.owner = id, .amount = amount}, request.arrival_time);
  part.has_started = true;
  part.role = role;
  part.priority = request.priority;
  part.sequence_number = request.sequence_number;
  part.key = request.resource;
  take_units(part_id, role == RequestRole::held_part);
  if (part.first_unit != kInvalidIndex) set_busy_clock(part_id, true);
  return part_id;
}

// A process's share of a joint request is an ordinary untimed request, so it is released and evicted like any other.
[[gnu::noinline]] void JointAllocator::start_claim(RequestId id, const DemandNode& node) {
  const ResourceRequest& request = requests_[id];
  const RequestId claim_id = tables_.client->get_claim_request(request, node.resource);
  ResourceRequest& claim = requests_[claim_id];
  Resources::initialize_request(claim, node.resource, {.owner = claim.owner, .amount = node.acquired_amount},
                                request.arrival_time);
  claim.has_started = true;
  claim.priority = request.priority;
  claim.sequence_number = request.sequence_number;
  claim.key = 0;
  take_units(claim_id, true);
  start_work(claim_id);
}

void JointAllocator::take_units(RequestId id, bool is_evictable) {
  ResourceRequest& request = requests_[id];
  Resource& resource = update_usage(request.resource);
  request.state = ResourceRequest::State::holding;
  resource.in_use += request.amount;
  if (resource.preemptive) {
    if (is_evictable) resource.holders.insert(requests_, id);
    mark_changed(resource, request.resource);  // A waiting request may now evict the new holder, or an earlier one.
  }
  if (resource.joint.unit_table != kInvalidIndex) assign_units(id);
}

void JointAllocator::start_work(RequestId id) {
  const ResourceRequest& request = requests_[id];
  if (request.first_unit != kInvalidIndex) set_busy_clock(id, true);
  if (request.remaining_time < 0) return;
  const bool is_host = get_resource(request.resource).owner_kind == ResourceOwnerKind::host;
  set_timer(id, request.remaining_time, is_host ? EventKind::work_completed : EventKind::service_completed);
}

}  // namespace tickless::core
