// The parts of JointAllocator that decide which request starts next.
//
// Invariant: for each alternative of each head, the head's queue is dirty, lacks its own units, fails its condition or
// has an eligibility event, or the alternative watches a resource that is dirty or lacks units.
#include <algorithm>
#include <tuple>

#include "tickless/resource/joint_allocator.hpp"

namespace tickless::core {
namespace {

double get_required_amount(const DemandEntry& entry, double acquirer_count) {
  return entry.held_amount + entry.acquired_amount * acquirer_count;
}

}  // namespace

void JointAllocator::allocate_waiting_requests() {
  TrivialVector<ResourceId>& dirty_resources = tables_.dirty_resources;
  while (!dirty_resources.empty() && (!tables_.has_host_requests || tables_.client->can_grant())) {
    Candidate best_candidate;
    Index dirty_count = 0;
    for (const ResourceId resource_id : dirty_resources) {
      const Candidate head = examine_head(resource_id);
      update_best_candidate(best_candidate, head);
      JointState& joint = get_resource(resource_id).joint;
      const bool has_ready_watcher = !joint.watchers.empty() && examine_watchers(resource_id, best_candidate);
      joint.is_dirty = has_ready_watcher || head.selection.can_start();
      if (joint.is_dirty) {
        dirty_resources[dirty_count++] = resource_id;
      } else if (joint.is_observed || !joint.observers.empty()) {
        notify_observers(resource_id);
      }
    }
    dirty_resources.resize(dirty_count);
    start_candidate(best_candidate);
  }
}

void JointAllocator::start_head_if_ready(ResourceId queue_id) { start_candidate(examine_head(queue_id)); }

void JointAllocator::start_candidate(const Candidate& candidate) {
  const auto& [id, selection] = candidate;
  if (!selection.can_start() || (selection.is_eviction_required && !evict_victims(id, selection))) return;
  dequeue_request(id);
  start_request(id, selection);
}

Index JointAllocator::find_immediate_alternative(ResourceId queue_id, const RequestParameters& parameters) {
  Resource& queue = get_resource(queue_id);
  queue.next_sequence_number = tables_.next_sequence_number;
  ResourceRequest request;
  Resources::initialize_request(request, queue_id, parameters, scheduler_.now());
  Resources::set_sort_key(request, queue, parameters);
  if (queue.queue.empty() || ByKey::precedes(request, requests_[queue.queue.front()])) {
    return select_alternative(request, 1).alternative;
  }
  const ResourceRequest& head = requests_[queue.queue.front()];
  const bool would_complete_batch = !head.has_started && queue.queue.size() + 1 == queue.joint.min_batch_size;
  return would_complete_batch ? select_alternative(head, 1).alternative : kInvalidIndex;
}

bool JointAllocator::has_free_units(ResourceId queue_id) {
  const Resource& queue = get_resource(queue_id);
  double min_wait = kUnlimited;
  double min_feasible_wait = kUnlimited;
  for (Index index = queue.joint.first_alternative; index < queue.joint.end_alternative; ++index) {
    const double wait = tables_.alternatives[index].min_wait;
    min_wait = std::min(min_wait, wait);
    if (wait < min_feasible_wait && find_lacking_node(index, queue.joint.get_smallest_batch_size()) == nullptr)
      min_feasible_wait = wait;
  }
  return min_feasible_wait == min_wait && queue.has_capacity_for(1);
}

void JointAllocator::make_head_eligible(ResourceId queue_id) {
  get_resource(queue_id).joint.eligibility_time = scheduler_.now();
  mark_dirty(queue_id);
}

// `extra_count` is the number of requests that are assumed to join the queue.
JointAllocator::Readiness JointAllocator::get_readiness(const Resource& queue, const ResourceRequest& request,
                                                        Index extra_count) const {
  const JointState& joint = queue.joint;
  if (request.has_started) return {-kUnlimited, 0};
  if (joint.min_batch_size == 1) return {-kUnlimited, 1};
  const double timeout_time = request.arrival_time + joint.batch_timeout;
  if (queue.queue.size() - joint.evicted_count + extra_count >= joint.min_batch_size) {
    for (Index index = joint.first_alternative; index < joint.end_alternative; ++index) {
      if (find_lacking_node(index, joint.min_batch_size) == nullptr) return {-kUnlimited, 1.0 * joint.min_batch_size};
    }
    if (!is_due(queue, timeout_time)) return {-kUnlimited, 1.0 * joint.min_batch_size};
  }
  return {timeout_time, 1};
}

double JointAllocator::get_ready_time(const ResourceRequest& request, Readiness readiness, Index alternative) const {
  const double min_wait = tables_.alternatives[alternative].min_wait;
  return min_wait == 0 || request.has_started ? readiness.time
                                              : std::max(readiness.time, request.arrival_time + min_wait);
}

// A wait that ends now counts only from its eligibility event, which follows the simultaneous arrivals.
bool JointAllocator::is_due(const Resource& queue, double time) const {
  return time < scheduler_.now() || time <= queue.joint.eligibility_time;
}

const DemandNode* JointAllocator::find_lacking_node(Index alternative, double acquirer_count) const {
  for (const DemandNode& node : get_nodes(tables_.alternatives[alternative])) {
    const double amount = get_required_amount(node, acquirer_count);
    if (!get_resource(node.resource).has_capacity_for(amount) && amount > 0) return &node;
  }
  return nullptr;
}

double JointAllocator::get_priority(const ResourceRequest& request, Index alternative) const {
  const JointState& joint = get_resource(request.resource).joint;
  return joint.has_priorities ? tables_.client->get_priority(request, alternative - joint.first_alternative)
                              : request.priority;
}

JointAllocator::Selection JointAllocator::select_alternative(const ResourceRequest& request, Index extra_count) {
  const Resource& queue = get_resource(request.resource);
  const JointState& joint = queue.joint;
  const bool has_own_units = queue.has_capacity_for(request.amount);
  const bool can_preempt = joint.can_preempt && request.role != RequestRole::repair;
  if (!has_own_units && !can_preempt) return {};
  if (joint.has_condition && !request.has_started && !tables_.client->is_condition_met(request)) return {};
  const Readiness readiness = get_readiness(queue, request, extra_count);
  for (Index index = joint.first_alternative; has_own_units && index < joint.end_alternative; ++index) {
    if (find_lacking_node(index, readiness.acquirer_count) != nullptr) continue;
    if (is_due(queue, get_ready_time(request, readiness, index))) return {index, false, get_priority(request, index)};
  }
  for (Index index = joint.first_alternative; can_preempt && index < joint.end_alternative; ++index) {
    if (!is_due(queue, get_ready_time(request, readiness, index))) continue;
    const Selection selection{index, true, get_priority(request, index)};
    if (plan_evictions(request, selection, readiness.acquirer_count)) return selection;
  }
  return {};
}

// Lists the victims, and returns whether the request would fit once they have returned all of their units.
bool JointAllocator::plan_evictions(const ResourceRequest& request, const Selection& selection, double acquirer_count) {
  const std::span<const DemandNode> nodes = get_nodes(tables_.alternatives[selection.alternative]);
  const auto can_fit = [&](ResourceId resource_id, double amount) {
    return amount == 0 ||
           get_resource(resource_id).has_capacity_for(amount - get_resource(resource_id).joint.freed_amount);
  };
  tables_.victims.clear();
  bool is_feasible = add_victims(request.resource, request.amount, selection.priority);
  for (const DemandNode& node : nodes) {
    is_feasible =
        is_feasible && add_victims(node.resource, get_required_amount(node, acquirer_count), selection.priority);
  }
  is_feasible = is_feasible && can_fit(request.resource, request.amount);
  for (const DemandNode& node : nodes) {
    is_feasible = is_feasible && can_fit(node.resource, get_required_amount(node, acquirer_count));
  }
  for (const RequestId victim_id : tables_.victims) {
    requests_[victim_id].is_victim = false;
    for (RequestId id = victim_id; id != kInvalidIndex; id = requests_[id].link) {
      get_resource(requests_[id].resource).joint.freed_amount = 0;
    }
  }
  return is_feasible;
}

// Adds the last holders of a preemptive resource until `amount` fits, or none remains that `priority` may evict.
// Returns false if a victim's service ends now: that event offers its units.
bool JointAllocator::add_victims(ResourceId resource_id, double amount, double priority) {
  const Resource& resource = get_resource(resource_id);
  for (RequestId holder_id = resource.holders.back();
       amount > 0 && holder_id != kInvalidIndex && requests_[holder_id].priority > priority &&
       !resource.has_capacity_for(amount - resource.joint.freed_amount);
       holder_id = requests_[holder_id].prev) {
    const ResourceRequest& holder = requests_[holder_id];
    const RequestId victim_id = holder.role == RequestRole::held_part ? holder.owner : holder_id;
    ResourceRequest& victim = requests_[victim_id];
    if (victim.is_victim) continue;
    if (!victim.is_in_setup && get_remaining_time(victim, scheduler_) == 0) return false;
    victim.is_victim = true;
    tables_.victims.push_back(victim_id);
    for (RequestId id = victim_id; id != kInvalidIndex && requests_[id].role != RequestRole::batch_member;
         id = requests_[id].link) {
      get_resource(requests_[id].resource).joint.freed_amount += requests_[id].amount;
    }
  }
  return true;
}

// Restores the invariant for a queue that is empty, or whose head cannot start. A head that can preempt watches all of
// its resources, because a victim of one may return the others.
void JointAllocator::watch_lacking_resources(ResourceId queue_id) {
  Resource& queue = get_resource(queue_id);
  JointState& joint = queue.joint;
  const ResourceRequest* head = queue.queue.empty() ? nullptr : &requests_[queue.queue.front()];
  const bool is_competing = head != nullptr && (joint.can_preempt || queue.has_capacity_for(head->amount));
  const Readiness readiness = is_competing ? get_readiness(queue, *head, 0) : Readiness{};
  double event_time = kUnlimited;
  for (Index index = joint.first_alternative; index < joint.end_alternative; ++index) {
    const DemandNode* lacking_node = is_competing ? find_lacking_node(index, readiness.acquirer_count) : nullptr;
    for (DemandNode& node : get_nodes(tables_.alternatives[index])) {
      const bool should_watch = &node == lacking_node || (is_competing && joint.can_preempt);
      if (should_watch || node.is_linked)
        set_watching(node, should_watch ? head : nullptr, should_watch ? get_priority(*head, index) : 0);
    }
    if (!is_competing || head->has_started) continue;
    double time = get_ready_time(*head, readiness, index);
    // A batch that lacks units for its minimum size may start smaller after its timeout.
    if (is_due(queue, time) && readiness.acquirer_count > 1) time = head->arrival_time + joint.batch_timeout;
    const bool can_time_suffice = lacking_node == nullptr || joint.can_preempt || readiness.acquirer_count > 1;
    if (can_time_suffice && !is_due(queue, time)) event_time = std::min(event_time, time);
  }
  if (joint.eligibility_event != 0) {
    if (scheduler_.is_pending(joint.eligibility_event) &&
        scheduler_.get_event_time(joint.eligibility_event) == event_time)
      return;
    scheduler_.cancel(std::exchange(joint.eligibility_event, 0));
  }
  if (event_time == kUnlimited) return;
  joint.eligibility_event = scheduler_.schedule_internal_noinline(event_time, {EventKind::eligibility, queue_id});
}

// A null `head` unlinks the node.
void JointAllocator::set_watching(DemandNode& node, const ResourceRequest* head, double priority) {
  if (head != nullptr && node.is_linked && node.key == head->sequence_number) return;
  WaitQueue<ByArrival>& watchers = get_resource(node.resource).joint.watchers;
  const auto node_index = static_cast<Index>(&node - tables_.nodes.data());
  if (std::exchange(node.is_linked, head != nullptr)) watchers.remove(tables_.nodes, node_index);
  if (head == nullptr) return;
  node.set_head(node_index, priority, head->sequence_number);
  watchers.insert(tables_.nodes, node_index);
}

JointAllocator::Candidate JointAllocator::examine_head(ResourceId queue_id) {
  const Resource& queue = get_resource(queue_id);
  const RequestId id = queue.queue.front();
  const Selection selection = id == kInvalidIndex ? Selection{} : select_alternative(requests_[id]);
  const bool has_no_demand = queue.joint.first_alternative == 0 && queue.joint.max_batch_size == 1;
  if (!selection.can_start() && !has_no_demand) watch_lacking_resources(queue_id);
  return {id, selection};
}

// Returns whether a watcher can start. The scan ends at the first one that does so at its own priority, because no
// later watcher can precede it.
bool JointAllocator::examine_watchers(ResourceId resource_id, Candidate& best_candidate) {
  const Resource& resource = get_resource(resource_id);
  const WaitQueue<ByArrival>& watchers = resource.joint.watchers;
  const bool has_free_unit = resource.has_capacity_for(1);
  bool has_ready_watcher = false;
  for (Index previous_index = kInvalidIndex;;) {
    const Index index = previous_index == kInvalidIndex ? watchers.front() : tables_.nodes[previous_index].next;
    if (index == kInvalidIndex) break;
    const DemandNode& node = tables_.nodes[index];
    if (!has_free_unit && (resource.holders.empty() || node.priority >= requests_[resource.holders.back()].priority))
      break;
    const double previous_key = node.key;
    const Candidate candidate = examine_head(node.queue);
    if (candidate.selection.can_start()) {
      has_ready_watcher = true;
      update_best_candidate(best_candidate, candidate);
      const bool is_current = requests_[candidate.request].sequence_number == node.key;
      if (is_current && candidate.selection.priority <= node.priority) break;
    }
    // The previous node stays in position, because examining its queue again has the same result.
    if (node.is_linked && node.key == previous_key) previous_index = index;
  }
  return has_ready_watcher;
}

void JointAllocator::update_best_candidate(Candidate& best_candidate, const Candidate& candidate) const {
  if (!candidate.selection.can_start()) return;
  const auto get_sort_key = [&](const Candidate& entry) {
    const ResourceRequest& request = requests_[entry.request];
    return std::tuple(entry.selection.priority, request.arrival_time, request.sequence_number);
  };
  if (!best_candidate.selection.can_start() || get_sort_key(candidate) < get_sort_key(best_candidate)) {
    best_candidate = candidate;
  }
}

void JointAllocator::notify_observers(ResourceId resource_id) {
  const Resource& resource = get_resource(resource_id);
  if (resource.joint.is_observed) tables_.client->on_available(resource_id);
  if (!resource.has_capacity_for(1) && resource.holders.empty()) return;
  for (Index index = resource.joint.observers.front(); index != kInvalidIndex; index = tables_.nodes[index].next) {
    tables_.client->on_available(tables_.nodes[index].queue);
  }
}

}  // namespace tickless::core
