#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tickless/flow/segments.hpp"
#include "tickless/resource/joint_state.hpp"
#include "tickless/statistics/time_weighted_statistic.hpp"

// The logical state of a run: where each customer is, what it holds, and which events are pending. It contains no
// record id, link or derived count. Sources, stations and pools are numbered in the model's order, and streams and
// routes are named. A description may come from a file, so rebuild_run() trusts none of it.
namespace tickless::core {

struct SnapshotError {
  enum class Code : std::uint8_t { none, invalid_snapshot, limit_exceeded, invalid_argument };

  Code code = Code::none;
  std::string message;

  [[nodiscard]] bool has_failed() const { return code != Code::none; }
};

/// The owner of an event determines its kind and its priority.
struct PendingEvent {
  double time = 0;
  std::uint64_t sequence_number = 0;
};
using OptionalEvent = std::optional<PendingEvent>;

struct HoldingDescription {
  Index pool = 0;
  double amount = 0;
  std::vector<Index> unit_numbers;  ///< Empty unless the pool has failures.
};

struct AcquisitionDescription {
  HoldingDescription holding;
  Index station = 0;  ///< With `arrival_time`, identifies the visit that acquired the units.
  double arrival_time = 0;
};

struct CustomerDescription {
  Index source = 0;
  Index row = kInvalidIndex;
  Index fork = kInvalidIndex;  ///< In RunDescription::forks.
  double entry_time = 0;
  std::vector<double> attributes;
  /// Its own priority if that varies, and then its priorities in a queue and under each alternative, if those differ.
  std::vector<double> priorities;
  std::vector<AcquisitionDescription> acquisitions;  ///< The most recent first.
};

/// A customer at a station.
struct VisitorDescription {
  CustomerDescription customer;
  double arrival_time = 0;
  OptionalEvent timeout;
};

/// The request for one server, of a customer or of a batch.
struct VisitDescription {
  std::vector<VisitorDescription> visitors;
  double remaining_time = 0;  ///< Under processor sharing: the virtual time of its completion.
  double priority = 0;
  double sort_key = 0;
  std::uint64_t sequence_number = 0;
  bool has_started = false;
  bool is_in_setup = false;
  OptionalEvent timer;  ///< The end of its wait, its setup or its service.
  std::vector<Index> server_numbers;
  std::vector<HoldingDescription> holdings;
};

struct BlockedVisitDescription {
  Index station = 0;
  VisitDescription visit;
};

struct TransferDescription {
  CustomerDescription customer;
  Index station = kExit;  ///< Applies if `route_name` is empty.
  std::string route_name;
  PendingEvent event;
};

struct ForkDescription {
  std::optional<CustomerDescription> parent;
  Index join_station = 0;
  Index required_count = 0;
  Index depth = 1;
};

/// A demand entry for whose resource the head of a queue waits.
struct WatchDescription {
  Index entry = 0;
  double priority = 0;
  std::uint64_t head_sequence_number = 0;
};

struct RepairDescription {
  double arrival_time = 0;
  std::uint64_t sequence_number = 0;
  std::vector<HoldingDescription> crew;  ///< Empty until the repair starts.
};

struct UnitDescription {
  bool is_down = false;
  bool is_failure_pending = false;
  OptionalEvent event;  ///< Its failure, or the end of its repair.
  double remaining_uptime = 0;
  double setup_value = 0;
  double next_setup_value = 0;
  std::optional<RepairDescription> repair;
};

struct ShiftDescription {
  PendingEvent event;
  double cycle = 0;
  Index step = 0;
};

struct PoolDescription {
  std::string name;
  double capacity = 0;
  std::optional<ShiftDescription> shift;
  OptionalEvent eviction;
  std::vector<UnitDescription> units;
  std::vector<WatchDescription> repair_watches;
  std::vector<Index> observer_stations;  ///< In the order in which they are offered free units.
  UsageAccumulator usage;
  Tally wait;
  Tally reneged_wait;
};

struct SharingDescription {
  double server_count = 0;
  double virtual_time = 0;
  double update_time = 0;
  OptionalEvent completion;
};

struct StationDescription {
  std::vector<VisitDescription> waiting_visits;
  std::vector<VisitDescription> active_visits;
  std::vector<BlockedVisitDescription> blocked_visits;  ///< Those that wait upstream for space here, in order.
  std::uint64_t next_sequence_number = 0;               ///< Unless the station is joint.
  std::vector<WatchDescription> watches;
  OptionalEvent eligibility;
  double eligibility_time = 0;
  OptionalEvent saturated_arrival;
  Index next_saturated_position = 0;
  SharingDescription sharing;
  std::uint64_t rejected_count = 0;
  std::uint64_t within_target_count = 0;
};

struct SourceDescription {
  std::string name;
  OptionalEvent arrival;
  std::uint64_t created_count = 0;
  Index remaining_batch_size = 0;
  Index time_position = 0;
  Index row = kInvalidIndex;
  Index rate_state = kInvalidIndex;
  ScheduleIntegral::Cursor rate_cursor;
  FlowCounters counters;
};

/// The state of a value's stream, or of a route.
struct StreamDescription {
  std::string name;
  std::array<std::uint64_t, 4> generator_state{};
  Index position = 0;  ///< In a sequence or a cycle.
};

struct VariableDescription {
  std::string name;
  TimeWeightedStatistic statistic;
};

struct GroupDescription {
  double value = 0;
  Segment segment;
};

/// A pool's queue, or the queue of its repairs.
struct QueueReference {
  Index pool = 0;
  bool is_repair_queue = false;
};

struct RunSettings {
  std::uint64_t seed = 0;
  std::uint64_t replication = 0;
  std::uint64_t stream_replication = 0;  ///< Keys the streams. It differs from `replication` after a fork.
  double warmup = 0;
};

struct RunDescription {
  RunSettings settings;
  double now = 0;
  bool is_warming_up = false;
  bool is_deadlocked = false;
  bool has_mixed_statistics = false;  ///< The model has changed since the statistics started.
  std::uint64_t event_count = 0;
  std::uint64_t event_hash = 0;
  std::uint64_t next_event_sequence_number = 0;
  std::uint64_t next_joint_sequence_number = 0;
  Index background_event_count = 0;
  std::vector<std::string> attribute_names;
  std::vector<std::string> texts;  ///< By the value of a text attribute.
  std::vector<StreamDescription> streams;
  std::vector<StreamDescription> routes;
  std::vector<VariableDescription> variables;
  std::vector<SourceDescription> sources;
  std::vector<PoolDescription> pools;
  std::vector<StationDescription> stations;
  std::vector<TransferDescription> transfers;
  std::vector<ForkDescription> forks;
  std::vector<QueueReference> dirty_queues;  ///< Empty except between simultaneous shift changes.
  std::vector<Segment> intervals;
  std::vector<GroupDescription> groups;
  double completed_interval_count = 0;
  double open_interval_start_time = 0;
  std::vector<UsageAccumulator> open_interval_totals;
};

}  // namespace tickless::core
