#pragma once

#include <span>
#include <utility>

#include "tickless/event/scheduler.hpp"
#include "tickless/resource/resource.hpp"

namespace tickless::core {

/// The part of the allocation policy for resources that are `is_joint`: atomic requests for several resources,
/// alternatives, batches, setups and failures. ResourceAllocator delegates to it. It stores only references.
///
/// Every queue is a Resource with a Demand, and only its head competes. A change only marks a resource dirty;
/// allocate_waiting_requests() then starts, among the heads that can start, the one with the lowest priority number and
/// the earliest arrival, until none can. A head that cannot start watches the first resource that each alternative
/// lacks, so a release examines no queue that it cannot help.
class JointAllocator {
 public:
  JointAllocator(Resources& resources, Scheduler& scheduler)
      : resources_(resources),
        requests_(resources.requests_),
        tables_(resources.joint_tables_),
        scheduler_(scheduler) {}

  // joint_setup.cpp

  /// Makes a resource joint, with no demand. It may already have requests.
  void enable_joint_allocation(ResourceId resource_id);
  /// Sets the demand of an empty joint queue, once. `resource_offset` is added to the ids in `demand`.
  void set_demand(ResourceId queue_id, const Demand& demand, ResourceId resource_offset = 0);
  /// Adds a queue of unlimited capacity whose requests acquire all of `entries`, or one of them if `is_any`.
  /// Resources::check_can_add_resource() must have succeeded.
  ResourceId add_demand_queue(std::span<const DemandEntry> entries, bool is_any, ResourceOwnerKind owner_kind);
  /// Makes the units of an unused joint resource distinguishable, and starts their uptimes. Its capacity must never
  /// exceed UnitTable::kMaxUnitCount.
  void add_unit_table(ResourceId resource_id, const UnitOptions& options);
  /// Returns whether a resource with `unit_count` failing units, and its repair queue, may be added.
  [[nodiscard]] Status check_can_add_failures(double unit_count) const;
  /// Makes the units of an unused resource of the host fail. Each repair acquires `crew`, which may be empty.
  void add_failures(ResourceId resource_id, UnitOptions& options, std::span<const DemandEntry> crew);
  /// While `is_observed`, AllocationClient::on_available() follows each change that may favor a new request.
  void set_observed(ResourceId queue_id, bool is_observed);

  // joint_requests.cpp. The first five correspond to the methods of ResourceAllocator.

  /// Starts the request if it can start, even if dirty resources could serve others. A batch queue only enqueues it.
  void submit_request(ResourceId queue_id, RequestId id, const RequestParameters& parameters,
                      RequestRole role = RequestRole::primary);
  /// In a batch, call detach_from_batch() first.
  void release_units(RequestId id);
  void cancel_request(RequestId id, CancelReason reason);
  /// Also releases the request's held parts.
  void block_request(RequestId id);
  void evict_excess(ResourceId resource_id);
  /// Separates the owner of `id` from its batch, and returns the record that now represents that owner. If `id` led the
  /// batch, it continues to do so with the owner of the first member, whose record is returned.
  RequestId detach_from_batch(RequestId id);
  /// Releases and frees an acquired part.
  void release_acquired_part(RequestId id);
  /// Executes an EventKind::setup_completed event.
  void complete_setup(RequestId id);

  // joint_selection.cpp

  void mark_dirty(ResourceId resource_id) {
    if (!std::exchange(get_resource(resource_id).joint.is_dirty, true)) tables_.dirty_resources.push_back(resource_id);
  }
  /// Starts requests until no head can start, or the client suspends grants.
  void allocate_waiting_requests();
  /// Starts the head of a queue ahead of all other heads, if it can start.
  void start_head_if_ready(ResourceId queue_id);
  /// Returns whether a request that is submitted now would start at once.
  [[nodiscard]] bool can_start_now(ResourceId queue_id, const RequestParameters& parameters) {
    return find_immediate_alternative(queue_id, parameters) != kInvalidIndex;
  }
  /// Returns the index in JointTables::alternatives under which that request would start, or kInvalidIndex.
  [[nodiscard]] Index find_immediate_alternative(ResourceId queue_id, const RequestParameters& parameters);
  /// Returns whether free units suffice for a request, or a smallest batch, under an alternative with the least wait.
  [[nodiscard]] bool has_free_units(ResourceId queue_id);
  /// Executes an EventKind::eligibility event.
  void make_head_eligible(ResourceId queue_id);

  // joint_forecast.cpp

  /// Returns whether shifts and repairs alone could let a waiting request start. O(joint resources).
  [[nodiscard]] bool can_start_after_shifts_and_repairs();
  /// Returns whether some alternative fits if each resource has its greatest future capacity, less the units in
  /// `unavailable_amounts`, which is indexed by resource and may be empty. The queue need not be joint.
  [[nodiscard]] bool can_fit_eventually(ResourceId queue_id, double amount, bool has_started,
                                        std::span<const double> unavailable_amounts) const;

  // units.cpp

  /// Must follow a change of the capacity from `previous_capacity`.
  void update_units_on_duty(ResourceId resource_id, double previous_capacity);
  /// Executes an EventKind::failure or EventKind::repair_completed event, whose target is `unit_id`.
  void execute_unit_event(EventKind kind, Index unit_id);
  /// Handles the user's cancellation of such an event: a failure is skipped, and a repair ends now.
  void abort_unit_event(EventKind kind, Index unit_id);

  /// Calls `visit` with each member of the batch that `id` leads.
  template <class Visit>
  void for_each_batch_member(RequestId id, Visit visit) const {
    for (id = requests_[id].link; id != kInvalidIndex; id = requests_[id].link) {
      if (requests_[id].role == RequestRole::batch_member) visit(id);
    }
  }
  [[nodiscard]] bool has_batch_members(RequestId id) const {
    return requests_[find_last_part(id)].link != kInvalidIndex;
  }

 private:
  friend struct SnapshotAccess;

  // The alternative that can serve a request now, if any.
  struct Selection {
    Index alternative = kInvalidIndex;  // In JointTables::alternatives.
    bool is_eviction_required = false;
    double priority = 0;

    [[nodiscard]] bool can_start() const { return alternative != kInvalidIndex; }
  };

  // The time from which the batch rule allows a head to start, and the requests whose acquired units must then fit.
  struct Readiness {
    double time;
    double acquirer_count;
  };

  struct Candidate {
    RequestId request = kInvalidIndex;
    Selection selection;
  };

  [[nodiscard]] Resource& get_resource(ResourceId id) const { return resources_.resources_[id]; }
  [[nodiscard]] std::span<DemandNode> get_nodes(const DemandAlternative& alternative) const {
    return {tables_.nodes.data() + alternative.first_entry, tables_.nodes.data() + alternative.end_entry};
  }
  Resource& update_usage(ResourceId id) {
    Resource& resource = get_resource(id);
    resource.update_usage(scheduler_.now());
    return resource;
  }
  // Marks a resource dirty unless no request or observer could be affected.
  void mark_changed(Resource& resource, ResourceId id) {
    const JointState& joint = resource.joint;
    if (!resource.queue.empty() || !joint.watchers.empty() || joint.is_observed || !joint.observers.empty())
      mark_dirty(id);
  }
  // Returns the last held part of `id`, or `id` itself.
  [[nodiscard]] RequestId find_last_part(RequestId id) const {
    while (requests_[id].link != kInvalidIndex && requests_[requests_[id].link].role == RequestRole::held_part) {
      id = requests_[id].link;
    }
    return id;
  }

  // joint_requests.cpp
  void enqueue_request(RequestId id);
  void dequeue_request(RequestId id);
  void add_waiting_count(const Resource& queue, bool has_started, int change);
  void set_timer(RequestId id, double delay, EventKind kind);
  void cancel_timer(ResourceRequest& request);
  void return_units(RequestId id);
  void release_held_parts(RequestId id, std::uint64_t UsageAccumulator::* counter);
  void free_part(RequestId id);
  void evict_request(RequestId id, RequestId evictor_id);

  // joint_start.cpp
  bool evict_victims(RequestId id, const Selection& selection);
  void start_request(RequestId id, const Selection& selection);
  void add_batch_members(RequestId id, Index alternative_index);
  RequestId record_first_start(RequestId id, Index alternative_index);
  RequestId create_part(RequestId id, ResourceId resource_id, double amount, RequestRole role);
  void start_claim(RequestId id, const DemandNode& node);
  void take_units(RequestId id, bool is_evictable);
  void start_work(RequestId id);

  // joint_selection.cpp
  [[nodiscard]] Readiness get_readiness(const Resource& queue, const ResourceRequest& request, Index extra_count) const;
  [[nodiscard]] double get_ready_time(const ResourceRequest& request, Readiness readiness, Index alternative) const;
  [[nodiscard]] bool is_due(const Resource& queue, double time) const;
  [[nodiscard]] const DemandNode* find_lacking_node(Index alternative, double acquirer_count) const;
  [[nodiscard]] double get_priority(const ResourceRequest& request, Index alternative) const;
  Selection select_alternative(const ResourceRequest& request, Index extra_count = 0);
  bool plan_evictions(const ResourceRequest& request, const Selection& selection, double acquirer_count);
  bool add_victims(ResourceId resource_id, double amount, double priority);
  void watch_lacking_resources(ResourceId queue_id);
  void set_watching(DemandNode& node, const ResourceRequest* head, double priority);
  void start_candidate(const Candidate& candidate);
  Candidate examine_head(ResourceId queue_id);
  bool examine_watchers(ResourceId resource_id, Candidate& best_candidate);
  void update_best_candidate(Candidate& best_candidate, const Candidate& candidate) const;
  void notify_observers(ResourceId resource_id);

  // units.cpp
  void assign_units(RequestId id);
  void unassign_units(RequestId id);
  void set_busy_clock(RequestId id, bool is_running);
  void start_uptime(Index unit_id);
  void schedule_unit_event(Index unit_id, double delay, EventKind kind);
  void begin_downtime(Index unit_id);
  void start_repair(Index unit_id);
  void add_down_count(ResourceId resource_id, double change);

  Resources& resources_;
  ObjectPool<ResourceRequest>& requests_;
  JointTables& tables_;
  Scheduler& scheduler_;
};

}  // namespace tickless::core
