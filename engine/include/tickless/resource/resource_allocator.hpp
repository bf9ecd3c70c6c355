#pragma once

#include <algorithm>
#include <utility>

#include "tickless/containers/assert.hpp"
#include "tickless/event/scheduler.hpp"
#include "tickless/resource/joint_allocator.hpp"
#include "tickless/resource/resource.hpp"

namespace tickless::core {

/// The allocation policy of resources: which request starts or is evicted, and when. An allocator stores only
/// references, and is constructed for the duration of a call. It notifies `Listener` through inlined calls:
///
///     void on_started(RequestId, bool is_first_start);  // The request now holds its units.
///     void on_evicted(RequestId, RequestId evictor);    // It is queued again. No evictor: the capacity decreased.
///     void on_capacity_changed(ResourceId);             // Follows the starts that the change allows.
///     bool can_grant(ResourceId);                       // False suspends the queue until grant_waiting_requests().
///
/// `on_started` and `on_capacity_changed` may reenter the allocator; the other two must not.
///
/// The caller allocates and frees request records through Resources::get_request_pool(). A request's timer is an event
/// whose target is the request. The caller handles it with mark_timer_expired(), followed by release_units() or block()
/// at the end of service, and by cancel_request() at a timeout.
///
/// A resource that `is_joint` is delegated to the JointAllocator, which notifies its AllocationClient instead. The
/// host's allocator then starts the waiting requests at once; a network's leaves that to its caller.
///
/// Each start, eviction and cancellation is O(1) in a FIFO queue, and O(log n) in any other.
///
/// `kIsFifoFastPath` requires a FIFO resource that is neither preemptive nor shared, on which every request is timed,
/// is for one unit, has the same priority and has no timeout. It omits the other cases, and the calls to `on_started`.
template <class Listener, ResourceOwnerKind kOwnerKind = ResourceOwnerKind::host, bool kIsFifoFastPath = false>
class ResourceAllocator {
 public:
  ResourceAllocator(Resources& resources, Scheduler& scheduler, Listener& listener)
      : resources_(resources), requests_(resources.requests_), scheduler_(scheduler), listener_(listener) {}

  /// Starts the request `id`, or enqueues it. The listener may be notified of it before this returns.
  [[gnu::always_inline]] void submit_request(ResourceId resource_id, RequestId id,
                                             const RequestParameters& parameters) {
    if (is_joint(resource_id)) [[unlikely]] {
      create_joint_allocator().submit_request(resource_id, id, parameters);
      return allocate_joint_requests();
    }
    Resource& resource = update_usage(resource_id);
    ResourceRequest& request = requests_[id];
    Resources::initialize_request(request, resource_id, parameters, scheduler_.now());
    ++resource.usage.arrived;
    if constexpr (kIsFifoFastPath) {
      // A free unit implies an empty queue.
      return resource.has_capacity_for(1) ? start_service(resource, id) : enqueue(resource, id, kUnlimited);
    }
    const bool can_start = resources_.can_start_now(resource_id, parameters);
    Resources::set_sort_key(request, resource, parameters);
    resource.next_sequence_number += 1;
    if (!can_start) {
      enqueue(resource, id, parameters.timeout);
    } else if (resource.has_capacity_for(parameters.amount)) [[likely]] {
      start_service(resource, id);
    } else {
      start_with_preemption(resource_id, id, parameters.timeout);
    }
  }

  /// Ends a request that holds its units, and counts it as served. The fast path requires that its timer has expired.
  [[gnu::always_inline]] void release_units(RequestId id) {
    TICKLESS_ASSERT(requests_[id].state != ResourceRequest::State::waiting);
    const ResourceId resource_id = requests_[id].resource;
    if (is_joint(resource_id)) [[unlikely]] {
      create_joint_allocator().release_units(id);
      return allocate_joint_requests();
    }
    Resource& resource = update_usage(resource_id);
    ++resource.usage.served;
    cancel_timer(requests_[id]);
    return_units(resource, id);
    grant_waiting_requests(resource, resource_id);
  }

  /// Ends a request in any state without serving it.
  void cancel_request(RequestId id, CancelReason reason) {
    ResourceRequest& request = requests_[id];
    if (is_joint(request.resource)) {
      const ResourceId resource_id = request.resource;
      create_joint_allocator().cancel_request(id, reason);
      return grant_waiting_requests(resource_id);
    }
    Resource& resource = update_usage(request.resource);
    const bool has_reneged = reason == CancelReason::reneged;
    ++(has_reneged ? resource.usage.reneged : resource.usage.withdrawn);
    if (has_reneged && !request.has_started) resource.reneged_wait.add(scheduler_.now() - request.arrival_time);
    cancel_timer(request);
    if (request.state == ResourceRequest::State::waiting) {
      resource.queue.remove(requests_, id);
    } else {
      return_units(resource, id);
    }
    grant_waiting_requests(request.resource);
  }

  /// Allows a request whose service is complete to retain its units, exempt from eviction, until release_units().
  void block(RequestId id) {
    ResourceRequest& request = requests_[id];
    if (is_joint(request.resource)) return create_joint_allocator().block_request(id);
    TICKLESS_ASSERT(request.state == ResourceRequest::State::holding);
    Resource& resource = update_usage(request.resource);
    cancel_timer(request);
    request.state = ResourceRequest::State::blocked;
    resource.blocked += request.amount;
    if (resource.preemptive) {
      remove_holder(resource, id);
      grant_waiting_requests(request.resource);  // A preemption may have been deferred until this service ended.
    }
  }

  /// Adds `change` to the number of customers that wait for space in the queue. Shifts prolong a run for them too.
  void add_blocked_upstream(ResourceId resource_id, int change) {
    resources_.resources_[resource_id].blocked_upstream_count += change;
  }

  /// Records that the request's timer event has been dispatched, so that it is not cancelled.
  void mark_timer_expired(RequestId id) { requests_[id].has_timer = false; }

  /// Starts the requests at the head of the queue for as long as they fit, by eviction if necessary.
  [[gnu::noinline]] void grant_waiting_requests(ResourceId resource_id) {
    if (is_joint(resource_id)) return allocate_joint_requests();
    grant_waiting_requests(resources_.resources_[resource_id], resource_id);
  }

  /// Sets the capacity until the next shift. A preemptive resource evicts its excess holders after the ordinary events
  /// at the current time.
  void set_capacity(ResourceId resource_id, double capacity) {
    Resource& resource = update_usage(resource_id);
    const double previous_capacity = std::exchange(resource.capacity, capacity);
    resource.max_capacity = std::max(resource.max_capacity, capacity);
    if (!resource.shared) resource.limit = capacity;
    if (resource.joint.unit_table != kInvalidIndex)
      create_joint_allocator().update_units_on_duty(resource_id, previous_capacity);
    if (resource.preemptive && !resource.has_capacity_for(0) && !scheduler_.is_pending(resource.eviction_event)) {
      resource.eviction_event =
          scheduler_.schedule_internal_noinline(scheduler_.now(), {EventKind::eviction, resource_id});
    }
    // The caller allocates a joint resource's units, once all simultaneous capacity changes are complete.
    resource.is_joint ? create_joint_allocator().mark_dirty(resource_id) : grant_waiting_requests(resource_id);
    listener_.on_capacity_changed(resource_id);
  }

  /// Makes the capacity follow `schedule` from the current time, replacing any earlier schedule.
  void set_schedule(ResourceId resource_id, StepSchedule schedule) {
    Resource& resource = resources_.resources_[resource_id];
    scheduler_.cancel(resource.shift_event);
    if (!resource.has_schedule) resources_.scheduled_resources_.push_back(resource_id);
    resource.has_schedule = true;
    resource.schedule = std::move(schedule);
    begin_shift(resource_id, resource.schedule.seek_to_time(scheduler_.now()));
  }

  /// Executes an EventKind::shift event.
  void change_shift(ResourceId resource_id) {
    ++resources_.joint_tables_.background_event_count;
    begin_shift(resource_id, resources_.resources_[resource_id].schedule.advance());
  }

  /// Executes an EventKind::eviction event.
  void evict_excess(ResourceId resource_id) {
    if (is_joint(resource_id)) return create_joint_allocator().evict_excess(resource_id);
    Resource& resource = update_usage(resource_id);
    while (!resource.has_capacity_for(0) && !resource.holders.empty()) evict_last_holder(resource, kInvalidIndex);
    grant_waiting_requests(resource_id);
  }

 private:
  static constexpr bool kIsHost = kOwnerKind == ResourceOwnerKind::host;
  static constexpr EventKind kCompletionEvent = kIsHost ? EventKind::work_completed : EventKind::service_completed;
  static constexpr EventKind kTimeoutEvent = kIsHost ? EventKind::timeout : EventKind::renege;

  [[nodiscard]] bool is_joint(ResourceId id) const { return !kIsFifoFastPath && resources_[id].is_joint; }
  [[nodiscard]] JointAllocator create_joint_allocator() const { return {resources_, scheduler_}; }
  void allocate_joint_requests() {
    if constexpr (kIsHost) create_joint_allocator().allocate_waiting_requests();
  }

  static bool is_preemptive(const Resource& resource) { return !kIsFifoFastPath && resource.preemptive; }
  static double get_amount(const ResourceRequest& request) { return kIsFifoFastPath ? 1 : request.amount; }

  [[gnu::always_inline]] void grant_waiting_requests(Resource& resource, ResourceId resource_id) {
    while (!resource.queue.empty() && listener_.can_grant(resource_id)) {
      const RequestId id = resource.queue.front();
      const bool has_capacity = resource.has_capacity_for(get_amount(requests_[id]));
      if (!has_capacity && !(is_preemptive(resource) && preempt_holders(resource, id))) return;
      resource.queue.template pop_front<!kIsFifoFastPath>(requests_);
      cancel_timer(requests_[id]);
      start_service(resource, id);
      if (kIsFifoFastPath) return;  // Only one unit was released.
    }
  }

  [[gnu::always_inline]] Resource& update_usage(ResourceId resource_id) {
    Resource& resource = resources_.resources_[resource_id];
    if constexpr (kIsFifoFastPath) {
      resource.template accumulate_usage<false>(resource.usage, scheduler_.now());
    } else {
      resource.update_usage(scheduler_.now());
    }
    return resource;
  }

  [[gnu::always_inline]] void set_timer(RequestId id, double delay, EventKind kind) {
    ResourceRequest& request = requests_[id];
    request.has_timer = true;
    const double time = scheduler_.now() + delay;
    request.timer = kIsFifoFastPath ? scheduler_.schedule_internal(time, {kind, id})
                                    : (kIsHost ? scheduler_.schedule_internal_noinline(time, {kind, id})
                                               : scheduler_.schedule_timer(time, {kind, id}));
  }

  [[gnu::always_inline]] void cancel_timer(ResourceRequest& request) {
    if (!kIsFifoFastPath && request.has_timer) [[unlikely]] {
      scheduler_.cancel(request.timer);
      request.has_timer = false;
    }
  }

  [[gnu::always_inline]] void enqueue(Resource& resource, RequestId id, double timeout) {
    requests_[id].state = ResourceRequest::State::waiting;
    if (kIsFifoFastPath) return resource.queue.push_back(requests_, id);
    resource.queue.insert(requests_, id);
    if (timeout != kUnlimited) set_timer(id, timeout, kTimeoutEvent);
  }

  [[gnu::always_inline]] void start_service(Resource& resource, RequestId id) {
    ResourceRequest& request = requests_[id];
    const bool is_first_start = kIsFifoFastPath || !request.has_started;
    request.has_started = true;
    request.state = ResourceRequest::State::holding;
    resource.in_use += get_amount(request);
    if (is_first_start) resource.wait.add_elapsed(scheduler_.now() - request.arrival_time);
    if (is_preemptive(resource)) {
      resource.holders.insert(requests_, id);
      if (!resource.holder_amounts.empty()) resource.update_holder_amounts(request.priority, request.amount);
    }
    if (kIsFifoFastPath || request.remaining_time >= 0) set_timer(id, request.remaining_time, kCompletionEvent);
    if (!kIsFifoFastPath) listener_.on_started(id, is_first_start);
  }

  [[gnu::always_inline]] void return_units(Resource& resource, RequestId id) {
    const ResourceRequest& request = requests_[id];
    resource.in_use -= get_amount(request);
    if (!kIsFifoFastPath && request.state == ResourceRequest::State::blocked) [[unlikely]] {
      resource.blocked -= request.amount;
    } else if (is_preemptive(resource)) {
      remove_holder(resource, id);
    }
  }

  void remove_holder(Resource& resource, RequestId id) {
    resource.holders.remove(requests_, id);
    if (!resource.holder_amounts.empty()) resource.update_holder_amounts(requests_[id].priority, -requests_[id].amount);
  }

  // The evictions may free more units than the new request takes.
  [[gnu::noinline]] void start_with_preemption(ResourceId resource_id, RequestId id, double timeout) {
    Resource& resource = resources_.resources_[resource_id];
    if (!preempt_holders(resource, id)) return enqueue(resource, id, timeout);
    start_service(resource, id);
    grant_waiting_requests(resource_id);
  }

  [[gnu::noinline]] bool preempt_holders(Resource& resource, RequestId id) {
    const ResourceRequest& request = requests_[id];
    if (!resources_.can_fit_by_eviction(resource, request.priority, request.amount, resource.limit)) return false;
    while (!resource.has_capacity_for(request.amount)) {
      // A service that ends at the current time is not evicted. Its completion event grants the waiting requests.
      if (get_remaining_time(requests_[resource.holders.back()], scheduler_) == 0) return false;
      evict_last_holder(resource, id);
    }
    return true;
  }

  [[gnu::noinline]] void evict_last_holder(Resource& resource, RequestId evictor) {
    const RequestId id = resource.holders.back();
    ResourceRequest& request = requests_[id];
    request.remaining_time = get_remaining_time(request, scheduler_);
    cancel_timer(request);
    return_units(resource, id);
    enqueue(resource, id, kUnlimited);
    ++resource.usage.preempted;
    listener_.on_evicted(id, evictor);
  }

  void begin_shift(ResourceId resource_id, double capacity) {
    Resource& resource = resources_.resources_[resource_id];
    if (const double next_time = resource.schedule.get_next_time(); next_time != kUnlimited) {
      resource.max_capacity = std::max(resource.max_capacity, resource.schedule.get_max_future_value());
      resource.shift_event =
          scheduler_.schedule_internal_noinline(std::max(next_time, scheduler_.now()), {EventKind::shift, resource_id});
    }
    set_capacity(resource_id, capacity);
  }

  Resources& resources_;
  ObjectPool<ResourceRequest>& requests_;
  Scheduler& scheduler_;
  Listener& listener_;
};

}  // namespace tickless::core
