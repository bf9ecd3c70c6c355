#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "tickless/containers/object_pool.hpp"
#include "tickless/event/scheduler.hpp"
#include "tickless/resource/joint_state.hpp"
#include "tickless/resource/priority_sums.hpp"
#include "tickless/resource/resource_usage.hpp"
#include "tickless/resource/step_schedule.hpp"
#include "tickless/resource/wait_queue.hpp"
#include "tickless/statistics/tally.hpp"

namespace tickless::core {

/// The order of a wait queue within one priority.
enum class Discipline : std::uint8_t { fifo, lifo, shortest };

/// The subsystem whose listener receives a resource's notifications.
enum class ResourceOwnerKind : std::uint8_t { host, network };

struct ResourceOptions {
  double capacity = 1;  ///< An integer number of units, or kUnlimited.
  bool preemptive = false;
  /// Processor sharing: every request starts immediately, and the capacity affects only the statistics.
  bool shared = false;
  Discipline discipline = Discipline::fifo;
  ResourceOwnerKind owner_kind = ResourceOwnerKind::host;
  Index client_index = kInvalidIndex;  ///< The network that defines it, if any.
};

/// The reason why a request ends without being served, which selects its counter in ResourceStats.
enum class CancelReason : std::uint8_t { reneged, withdrawn };

/// Returns the service time that remains for a request that holds its units. It reads the scheduler, because the user
/// may have rescheduled or cancelled the timer.
[[nodiscard]] inline double get_remaining_time(const ResourceRequest& request, const Scheduler& scheduler) {
  const bool is_running = request.has_timer && scheduler.is_pending(request.timer);
  return is_running ? scheduler.get_event_time(request.timer) - scheduler.now() : request.remaining_time;
}

/// A pool of units with its holders and its wait queue. Only a ResourceAllocator modifies one. Unit counts are doubles,
/// which are exact for integers and can be kUnlimited.
struct Resource : ResourceOptions {
  double limit = 0;    ///< The bound on `in_use` for starting a request: the capacity less `down`, unless it is shared.
  double in_use = 0;   ///< Exceeds the capacity during overtime.
  double blocked = 0;  ///< The part of `in_use` whose service is complete.
  double next_sequence_number = 0;
  bool is_joint = false;  ///< A JointAllocator manages it.
  /// The waiting requests that are not in `queue`: those of other queues, and the members of evicted batches.
  std::uint32_t extra_waiting_count = 0;
  double down = 0;      ///< The failed units that are on duty.
  double in_setup = 0;  ///< The part of `in_use` that is in setup.
  WaitQueue<ByKey> queue;
  WaitQueue<ByArrival> holders;  ///< The evictable requests of a preemptive resource. The last is evicted first.
  UsageAccumulator usage;
  Tally wait;               ///< The time until service first starts.
  Tally reneged_wait;       ///< The time waited by requests that reneged before service started.
  double max_capacity = 0;  ///< The greatest past, current or scheduled capacity.
  bool has_schedule = false;
  bool has_intervention = false;   ///< See Resources::record_intervention().
  int blocked_upstream_count = 0;  ///< The number of customers that wait for space in the queue.
  StepSchedule schedule;
  EventId shift_event{};
  EventId eviction_event{};
  /// A cache of the amounts in `holders` by priority. The cache is empty until a feasibility check reads it.
  mutable PrioritySums holder_amounts;
  /// A scratch value of a readiness check: the units that it has reserved.
  mutable double reserved_amount = 0;
  JointState joint;

  /// Returns whether its requests take units of other resources.
  [[nodiscard]] bool has_demand() const { return joint.first_alternative != 0; }
  [[nodiscard]] std::uint32_t get_queue_length() const { return queue.size() + extra_waiting_count; }
  [[nodiscard]] double get_max_future_capacity() const {
    return schedule.get_next_time() == kUnlimited ? capacity : std::max(capacity, schedule.get_max_future_value());
  }
  [[nodiscard]] bool has_capacity_for(double amount) const { return in_use + amount <= limit; }
  /// Returns whether a request for `amount` could ever start. One unit always could, after set_capacity().
  [[nodiscard]] bool is_valid_amount(double amount) const {
    return amount >= 1 && amount <= std::max(max_capacity, 1.0);
  }

  /// Extends the integrals of `totals` to `now`. Call it before changing the units or the queue.
  /// `kIsGeneral` may be false if the resource is neither shared nor joint.
  template <bool kIsGeneral = true>
  [[gnu::always_inline]] void accumulate_usage(UsageAccumulator& totals, double now) const {
    const double elapsed = now - totals.update_time;
    if (elapsed <= 0) return;
    const double busy_count = kIsGeneral && shared ? std::min(in_use, std::max(capacity, blocked)) : in_use;
    const double occupied_count = kIsGeneral ? busy_count + down : busy_count;
    const std::uint32_t queue_length = kIsGeneral ? get_queue_length() : queue.size();
    totals.update_time = now;
    if (occupied_count > capacity) [[unlikely]] {
      totals.duty_integral += elapsed * occupied_count;
      totals.overtime_integral += elapsed * (occupied_count - capacity);
    } else {
      totals.duty_integral += elapsed * capacity;
    }
    totals.in_use_integral += elapsed * busy_count;
    totals.blocked_integral += elapsed * blocked;
    totals.queue_integral += elapsed * queue_length;
    if (queue_length > totals.max_queue && now > totals.max_queue_start_time) [[unlikely]] {
      totals.max_queue = queue_length;
    }
    if (kIsGeneral && down + in_setup > 0) [[unlikely]] {
      totals.down_integral += elapsed * down;
      totals.setup_integral += elapsed * in_setup;
    }
  }
  /// An accumulate_usage() of `usage` that is inlined only in code that is optimized for speed.
  void update_usage(double now) { accumulate_usage(usage, now); }

  /// Returns a copy of `usage` that extends to `now`, so that the rounding of sums is independent of when they are
  /// read.
  [[nodiscard]] UsageAccumulator get_usage(double now) const;
  [[nodiscard]] ResourceStats get_stats(double now) const;

  /// Updates the non-empty cache `holder_amounts` after a change to `holders`.
  void update_holder_amounts(double priority, double change);
};

/// The resources of one simulation, and their requests.
class Resources {
 public:
  /// Returns whether add() may be called.
  [[nodiscard]] Status check_can_add_resource() const { return check_can_append(resources_); }
  void reserve(Index resource_count) { resources_.reserve(resource_count); }
  ResourceId add(const ResourceOptions& options, double now);

  /// Returns whether one more request can be allocated and submitted to `resource_id`.
  [[nodiscard]] Status ensure_request_capacity(ResourceId resource_id) {
    // A tally grows by one block at a time, and many resources together could exhaust the reserve.
    if (resources_[resource_id].wait.can_next_add_allocate() && !can_allocate_with_reserve(0)) [[unlikely]] {
      return Status::out_of_memory;
    }
    return requests_.ensure_capacity();
  }

  /// Returns the pool, for callers that allocate and free their own request records.
  ObjectPool<ResourceRequest>& get_request_pool() { return requests_; }

  /// Returns Resource::limit, which a readiness check lowers temporarily to reserve units of a joint resource.
  double& get_limit(ResourceId id) { return resources_[id].limit; }

  [[nodiscard]] Index size() const { return static_cast<Index>(resources_.size()); }
  const Resource& operator[](ResourceId id) const { return resources_[id]; }
  [[nodiscard]] const ResourceRequest& get_request(RequestId id) const { return requests_[id]; }

  /// Returns whether `request` would start at the current time, by eviction if necessary. O(1) amortized.
  [[nodiscard]] bool can_start_now(ResourceId id, const RequestParameters& request) const {
    const Resource& resource = resources_[id];
    if (!resource.queue.empty() &&
        !ByKey::precedes(make_sort_key(resource, request), requests_[resource.queue.front()])) {
      return false;
    }
    return resource.has_capacity_for(request.amount) ||
           (resource.preemptive && can_fit_by_eviction(resource, request.priority, request.amount, resource.limit));
  }

  /// Returns whether every pending event is a shift, a failure or the end of a repair, and none of them can admit a
  /// waiting request, in which case a run with no end time is over. O(1) while any other event is certainly pending.
  [[nodiscard]] bool has_only_idle_events(Scheduler& scheduler) {
    return scheduler.size() <= scheduled_resources_.size() + joint_tables_.unit_event_count &&
           are_all_events_idle(scheduler);
  }

  [[nodiscard]] const JointTables& get_joint_tables() const { return joint_tables_; }
  /// Sets the client of joint allocation, which must outlive this object. A copy requires a call of its own.
  void set_client(AllocationClient& client) { joint_tables_.client = &client; }

  /// Returns Resource::get_usage() at `time`, and starts a new period for UsageAccumulator::max_queue there.
  UsageAccumulator split_usage(ResourceId id, double time);

  /// Records that code other than a request's owner has released its units or interrupted its wait. That code may do
  /// so again, so a cycle through this resource is not a deadlock while any event is pending.
  void record_intervention(ResourceId id) { resources_[id].has_intervention = true; }

  /// Gives the requests in a queue the sort keys that the FIFO fast path omits, so that the general path can follow it.
  void assign_fifo_keys(ResourceId id, double priority);

  /// Restarts the statistics at `now`. A wait in progress is later recorded in full.
  void reset_stats(double now);

 private:
  friend struct SnapshotAccess;
  template <class Listener, ResourceOwnerKind kOwnerKind, bool kIsFifoFastPath>
  friend class ResourceAllocator;
  friend class JointAllocator;

  [[gnu::always_inline]] static void initialize_request(ResourceRequest& request, ResourceId resource_id,
                                                        const RequestParameters& parameters, double now) {
    request.has_started = request.has_timer = false;
    request.resource = resource_id;
    request.owner = parameters.owner;
    request.amount = parameters.amount;
    request.arrival_time = now;
    request.remaining_time = parameters.duration;
  }

  static void set_sort_key(ResourceRequest& request, const Resource& resource, const RequestParameters& parameters) {
    const WaitQueueNode sort_key = make_sort_key(resource, parameters);
    request.key = sort_key.key;
    request.sequence_number = sort_key.sequence_number;
    request.priority = sort_key.priority;
  }

  static WaitQueueNode make_sort_key(const Resource& resource, const RequestParameters& request) {
    double key = 0;
    if (resource.discipline != Discipline::fifo) [[unlikely]] {
      key = resource.discipline == Discipline::lifo ? -resource.next_sequence_number : request.duration;
    }
    return {.key = key, .sequence_number = resource.next_sequence_number, .priority = request.priority};
  }

  // Returns whether `amount` would fit in `limit` without the holders that `priority` may evict.
  [[nodiscard]] bool can_fit_by_eviction(const Resource& resource, double priority, double amount, double limit) const;
  [[nodiscard]] bool ensure_holder_amounts(const Resource& resource) const;
  [[nodiscard]] bool are_all_events_idle(Scheduler& scheduler);
  [[nodiscard]] bool can_shift_admit_request(const Resource& resource) const;

  std::vector<Resource> resources_;
  std::vector<ResourceId> scheduled_resources_;
  ObjectPool<ResourceRequest> requests_;
  JointTables joint_tables_;
};

}  // namespace tickless::core
