#pragma once

#include <cmath>
#include <map>
#include <string_view>
#include <utility>
#include <vector>

#include "tickless/snapshot/resumable_run.hpp"
#include "tickless/snapshot/snapshot_access.hpp"

namespace tickless::core {

/// The implementation of rebuild_run(). It replaces the state of a new run with a description, and verifies each
/// condition on which the engine's memory safety depends. A method that returns false has set `error`, and the run must
/// then be discarded.
class RunBuilder {
 public:
  RunBuilder(Kernel& kernel, RunDescription& description);

  [[nodiscard]] bool build_run();

  SnapshotError error;

 private:
  // Sequence numbers of requests retain 10 bits for a fraction; see DemandNode::set_head().
  static constexpr std::uint64_t kMaxSequenceNumber = std::uint64_t{1} << 43U;

  struct EventEntry : PendingEvent {
    EventTag tag;
  };

  // Returns `is_valid`. `subject` completes the sentence "the snapshot has an invalid ...".
  bool check_valid(bool is_valid, const char* subject);
  bool check_memory(bool has_memory);
  [[nodiscard]] bool is_past_time(double time) const { return time >= 0 && time <= run_.now; }
  [[nodiscard]] Resource& get_resource(ResourceId id) const { return SnapshotAccess::get_resource(resources_, id); }
  [[nodiscard]] UnitTable* find_unit_table(ResourceId id) const;
  void add_event(const OptionalEvent& event, EventKind kind, Index target);

  // rebuild_run.cpp
  bool check_names();
  bool restore_clock();
  bool restore_streams();
  bool restore_variables();
  bool restore_source(Index source_index);
  bool restore_segments();
  bool schedule_events();
  std::int32_t get_event_priority(EventTag tag);
  EventId* find_event_owner(EventTag tag);
  bool convert_value(double& value, ValueType type);

  // rebuild_pools.cpp
  bool restore_pool(Index pool_index);
  bool add_unit(Index pool_index, UnitTable& table, UnitDescription& description);
  bool restore_repairs(Index pool_index);
  RequestId allocate_request();
  bool take_units(RequestId id, std::span<const Index> unit_numbers);
  RequestId add_part(const HoldingDescription& holding, RequestId owner_id, RequestRole role);
  bool add_sequence_number(RequestId id, std::uint64_t sequence_number, std::uint64_t next_sequence_number);
  bool link_requests();
  bool add_watches(ResourceId queue_id, std::span<const WatchDescription> watches);
  bool link_watchers();
  bool finish_pool(Index pool_index);
  bool restore_dirty_queues();

  // rebuild_customers.cpp
  CustomerId add_customer(CustomerDescription& description);
  CustomerId add_visitor(Index station_index, VisitorDescription& visitor);
  RequestId add_visit(Index station_index, VisitDescription& visit, ResourceRequest::State state);
  bool restore_station(Index station_index);
  bool restore_transfer(TransferDescription& transfer);
  bool allocate_forks();
  bool restore_fork_parents();

  Kernel& kernel_;
  RunDescription& run_;
  NetworkState& state_;
  Resources& resources_;
  ObjectPool<ResourceRequest>& requests_;
  JointTables& tables_;
  NetworkInstance& network_;
  const CompiledNetwork& model_;
  std::vector<Index> text_indices_;  // The model's index of each text of the description.
  std::map<std::string_view, Index> router_indices_;
  std::vector<std::uint64_t> present_counts_;  // By source, without branches.
  // These are inserted in their queues last, once their sort keys are known to be distinct.
  std::vector<EventEntry> events_;
  std::vector<RequestId> waiting_ids_;
  std::vector<RequestId> evictable_ids_;
  std::vector<std::pair<CustomerId, Index>> blocked_customers_;  // With their downstream stations.
  std::vector<Index> watcher_nodes_;
  std::vector<std::pair<ResourceId, std::uint64_t>> sequence_numbers_;  // All joint queues count as kInvalidIndex.
};

/// Returns whether `number` is finite, and 0 or more.
inline bool is_finite_amount(double number) { return number >= 0 && number < kUnlimited; }

/// Returns whether `number` is an integer from 0 to `max_number`.
inline bool is_count(double number, double max_number) {
  return number >= 0 && number <= max_number && std::floor(number) == number;
}

}  // namespace tickless::core
