#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "tickless/random/distribution.hpp"
#include "tickless/resource/resource_request.hpp"

// The state of joint allocation, in which a request takes units of several resources atomically. Only a JointAllocator
// modifies it.
namespace tickless::core {

/// The units of one resource that an alternative requires.
struct DemandEntry {
  ResourceId resource;
  double held_amount;      ///< For each request or batch, until its service ends or it is evicted.
  double acquired_amount;  ///< For each request, from its first start until the client releases them.
};

/// A set of resources that can serve a request, as a range of entries. Each resource occurs at most once.
struct DemandAlternative {
  Index first_entry = 0;
  Index end_entry = 0;
  double min_wait = 0;  ///< The time that a request must have waited before it may use this alternative.
};

/// The rules of a queue that do not concern amounts.
struct DemandOptions {
  Index min_batch_size = 1;
  Index max_batch_size = 1;
  double batch_timeout = kUnlimited;  ///< After this wait of its head, a batch may be smaller than the minimum.
  bool has_condition = false;         ///< AllocationClient::is_condition_met() applies.
  bool has_priorities = false;        ///< AllocationClient::get_priority() applies.

  [[nodiscard]] Index get_smallest_batch_size() const { return batch_timeout == kUnlimited ? min_batch_size : 1; }
};

/// What every request in one queue requires besides that queue's own units. No alternative means no other resource.
struct Demand {
  static constexpr Index kMaxEntryCount = 1024;

  TrivialVector<DemandEntry> entries;
  TrivialVector<DemandAlternative> alternatives;  ///< In order of preference.
  DemandOptions options;
};

/// A DemandEntry of a queue. While it is linked, it is a node of its resource's `watchers` or `observers`.
struct DemandNode : WaitQueueNode, DemandEntry {
  ResourceId queue = 0;
  bool is_linked = false;

  /// Sets the sort key of the node at `node_index` as a watcher for the head of its queue.
  void set_head(Index node_index, double head_priority, double head_sequence_number) {
    priority = head_priority;
    key = head_sequence_number;
    // Two alternatives of one head may watch the same resource, and a WaitQueue requires unique sequence numbers.
    sequence_number = head_sequence_number + (node_index % Demand::kMaxEntryCount) / double{Demand::kMaxEntryCount};
  }
};

/// The part of a Resource that joint allocation uses.
struct JointState : DemandOptions {
  // The resource as a queue.
  Index first_alternative = 0;
  Index end_alternative = 0;
  DemandAlternative requested_resources;  ///< One node for each resource of any alternative. They serve as observers.
  bool can_preempt = false;               ///< The resource, or one that it requests, is preemptive.
  bool is_observed = false;               ///< See JointAllocator::set_observed().
  bool is_dirty = false;
  Index evicted_count = 0;  ///< The requests in the queue that have started before.
  EventId eligibility_event = 0;
  double eligibility_time = -kUnlimited;  ///< When the latest such event ran.

  // The resource as a pool of units.
  WaitQueue<ByArrival> watchers;   ///< The queues whose head lacks units here, in the order of those heads.
  WaitQueue<ByArrival> observers;  ///< The observed queues that request this resource.
  Index unit_table = kInvalidIndex;
  double repair_amount = 0;  ///< The part of `in_use` that repairs hold.
  double freed_amount = 0;   ///< A scratch value of an eviction plan.
};

/// One unit of a resource whose units are distinguishable, because they fail or require setups.
struct Unit {
  enum class State : std::uint8_t { up, failure_pending, down };

  ResourceId resource = 0;
  Index number = 0;  ///< Within the resource. The unit is on duty while this is below the capacity.
  State state = State::up;
  RequestId request = kInvalidIndex;  ///< The holder or, while the unit is down, its repair request.
  Index next_unit = kInvalidIndex;    ///< Of the same holder.
  EventId event = 0;                  ///< The pending failure or end of repair.
  double remaining_uptime = 0;        ///< Under a busy clock, while that clock is stopped.
  double setup_value = std::numeric_limits<double>::quiet_NaN();  ///< NaN before its first request.
  double next_setup_value = 0;                                    ///< During a setup.
};

enum class FailureClock : std::uint8_t { none, elapsed, busy };

enum class UnitDuration : std::uint8_t { uptime, repair };

/// The source of the uptimes or the repair times of a resource that no network defines.
struct DurationSource {
  /// Sets the distribution from its three parameters or, if it is empirical, its values. Returns false if they are
  /// invalid, allow a negative sample, or are all 0 for an uptime.
  bool set_distribution(UnitDuration duration_kind, DistributionKind kind, std::span<const double> numbers);

  Distribution distribution;
  Index stream = kInvalidIndex;  ///< One of the kernel's streams, or kInvalidIndex for a constant.
};

struct UnitOptions {
  bool has_setup = false;
  FailureClock failure_clock = FailureClock::none;
  ResourceId repair_queue = kInvalidIndex;  ///< A joint resource of unlimited capacity, whose demand is the crew.
  std::array<DurationSource, 2> duration_sources{};  ///< By UnitDuration.
};

struct UnitTable : UnitOptions {
  static constexpr double kMaxUnitCount = 100'000;

  TrivialVector<Index> unit_ids;           ///< By number.
  TrivialVector<std::uint64_t> idle_bits;  ///< By number: the unit is up and not held.
};

/// Describes a start to the client.
struct StartDetails {
  Index alternative_index;
  bool is_first_start;
  RequestId acquired_parts;  ///< Linked by ResourceRequest::link. The client now owns them.
};

/// The owner of joint requests. No method may modify requests or capacities, except as stated.
class AllocationClient {
 public:
  /// False suspends allocation until the next JointAllocator::allocate_waiting_requests().
  [[nodiscard]] virtual bool can_grant() const = 0;
  virtual bool is_condition_met(const ResourceRequest& request) = 0;
  /// Returns the request's priority under an alternative or, for kInvalidIndex, in its queue.
  virtual double get_priority(const ResourceRequest& request, Index alternative_index) = 0;
  /// Returns the record that receives the units of `resource_id` when `request`, which is a process's, starts.
  virtual RequestId get_claim_request(const ResourceRequest& request, ResourceId resource_id) = 0;
  virtual double get_setup_value(const ResourceRequest& request) = 0;
  virtual double draw_setup_time(const ResourceRequest& request) = 0;
  virtual double draw_unit_duration(ResourceId resource_id, UnitDuration kind) = 0;
  /// It may set the request's `remaining_time`, and call JointAllocator::mark_dirty().
  virtual void on_started(RequestId request_id, const StartDetails& details) = 0;
  /// `evictor_id` is kInvalidIndex for a failure or a capacity decrease.
  virtual void on_evicted(RequestId request_id, RequestId evictor_id) = 0;
  /// An observed queue may have space for a new request, or be able to start one.
  virtual void on_available(ResourceId queue_id) = 0;
  /// A request of `queue_id` has started without some of its units, because no record could be allocated for them.
  virtual void on_capacity_error(ResourceId queue_id, Status status) = 0;

 protected:
  ~AllocationClient() = default;
};

/// The part of joint allocation that belongs to no single resource.
struct JointTables {
  AllocationClient* client = nullptr;
  TrivialVector<DemandNode> nodes;
  TrivialVector<DemandAlternative> alternatives;  ///< Their ranges index `nodes`.
  TrivialVector<ResourceId> resources;
  TrivialVector<ResourceId> dirty_resources;
  TrivialVector<RequestId> victims;  ///< A scratch value of an eviction plan.
  TrivialVector<Unit> units;
  std::vector<UnitTable> unit_tables;
  double next_sequence_number = 0;
  Index unit_event_count = 0;  ///< The pending failures and ends of repair.
  /// The shifts, failures and repairs since a request last joined a queue or started.
  Index background_event_count = 0;
  bool has_host_requests = false;
};

}  // namespace tickless::core
