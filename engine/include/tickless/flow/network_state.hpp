#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "tickless/flow/customer.hpp"
#include "tickless/flow/draw_buffer.hpp"
#include "tickless/flow/processor_sharing.hpp"
#include "tickless/flow/router.hpp"
#include "tickless/flow/segments.hpp"
#include "tickless/model/compiled_network.hpp"
#include "tickless/statistics/time_weighted_statistic.hpp"

// The run state of networks. Records refer to one another by index, and point only into the shared, immutable models,
// so a copy is an independent run. NetworkExecutor modifies them.
namespace tickless::core {

struct SourceState {
  const CompiledSource* model = nullptr;
  Index network = 0;
  Index local_index = 0;
  Index router = 0;
  Index fixed_destination = kUnselected;
  bool is_fast_path_enabled = false;  ///< It creates single customers who have no slots and no exit steps.
  bool should_number_customers = false;
  std::uint64_t remaining_count = 0;       ///< The customers that the source's limit still allows.
  std::uint32_t remaining_batch_size = 0;  ///< The part of a large batch that the pending arrival continues.
  Index time_position = 0;                 ///< In CompiledSource::times.
  Index row = kInvalidIndex;               ///< Of the pending arrival.
  Index rate_state = kInvalidIndex;        ///< In CompiledSource::rate_states, at the time of the pending arrival.
  ScheduleIntegral::Cursor rate_cursor;
  FlowCounters counters;
  DrawBuffer interarrival_draws;
};

/// The number of a station's servers that hold customers who wait for space at `downstream_station`.
struct BlockedCount {
  Index downstream_station;
  Index count;
};

struct StationState {
  const CompiledStation* model = nullptr;
  ResourceId servers = 0;
  bool is_fast_path_enabled = false;  ///< Whether `steps` is empty.
  bool is_blocking_when_full = false;
  StationSteps steps;
  Index fixed_destination = kUnselected;
  /// The router's index or, if there is a `route_table`, the index to which that table's entries are added.
  Index router = 0;
  const Index* route_table = nullptr;  ///< The model's route indices by source.
  Index network = 0;
  /// The upstream customers who wait for space here, in order, linked by Customer::next.
  CustomerId blocked_list_head = kInvalidIndex;
  CustomerId blocked_list_tail = kInvalidIndex;
  DrawBuffer service_draws;
  DrawBuffer patience_draws;
  std::uint64_t rejected_count = 0;
  std::uint64_t within_target_count = 0;
  TrivialVector<BlockedCount> blocked_counts;
  ProcessorSharingQueue sharing_queue;
  EventId sharing_event = 0;
  EventId saturated_event = 0;
  Index next_saturated_position = 0;  ///< Several saturated sources take turns.
  bool is_listed_as_available = false;
};

enum class NetworkErrorCode : std::uint8_t {
  none,
  invalid_argument,
  limit_exceeded,
  out_of_memory,
  sequence_exhausted,
  endless_model,
};

/// An error in a run. `message` refers to the names in the models.
struct NetworkError {
  NetworkErrorCode code = NetworkErrorCode::none;
  Message message;
};

/// One network in a simulation.
struct NetworkInstance {
  std::shared_ptr<const CompiledNetwork> model;
  double origin = 0;  ///< The simulation time that is the model's time 0.
  Index first_source = 0;
  Index first_station = 0;
  Index first_router = 0;
  ResourceId first_resource = 0;  ///< The model's pools have consecutive ids.
  bool is_deadlock_detection_enabled = false;
  bool is_deadlocked = false;          ///< Set only if `is_deadlock_detection_enabled`.
  bool has_modified_capacity = false;  ///< The user has set the capacity of one of its pools.
  double last_customer_number = 0;
  TrivialVector<StreamState> streams;
  TrivialVector<TimeWeightedStatistic> variables;
  std::vector<std::string> extra_texts;  ///< The host's texts. Their values follow those of the model's texts.
  SegmentTable segments;
  TrivialVector<double> visits;      ///< Rows of VisitColumn. The host reads and clears it.
  TrivialVector<double> departures;  ///< The same rows, from the stations that have listeners.
  NetworkError error;                ///< The first error since the host last cleared this field.

  [[nodiscard]] const std::string& get_text(double value) const {
    const auto index = static_cast<std::size_t>(value);
    return index < model->texts.size() ? model->texts[index] : extra_texts[index - model->texts.size()];
  }
  /// Returns the index in `segments.intervals` for `time`. The report must have intervals.
  [[nodiscard]] double get_interval_index(double time) const;
  /// Returns the end of the current interval, or infinity.
  [[nodiscard]] double get_interval_end_time() const {
    return model->interval > 0 ? origin + (segments.completed_interval_count + 1) * model->interval : kUnlimited;
  }
};

/// All the networks of one simulation.
struct NetworkState {
  static constexpr Index kMaxCustomerCount = 4'000'000;
  static constexpr Index kMaxBranchCount = 1'000'000;
  static constexpr Index kMaxForkDepth = 100;
  /// The host is notified when a visit log has this many rows, and one event creates at most this many customers.
  static constexpr std::uint32_t kVisitLogBatchSize = 4096;

  std::vector<NetworkInstance> instances;
  std::vector<SourceState> sources;
  std::vector<StationState> stations;
  TrivialVector<Router> routers;
  ObjectPool<Customer> customers;
  TrivialVector<double> slots;  ///< `slot_stride` for each customer record.
  Index slot_stride = 0;
  ObjectPool<ForkState> forks;
  Index branch_count = 0;
  /// The stations to which AllocationClient::on_available() has referred. It is empty between events.
  TrivialVector<Index> available_stations;
  TrivialVector<Index> unblock_worklist;
  EventId notification_event = 0;
  bool is_allocating = false;  ///< A network's own event has called the JointAllocator.
  /// Set for an error, a deadlock, a departure that has a listener, or a full visit log. The host clears it.
  bool has_pending_notification = false;

  [[nodiscard]] double* get_slots(CustomerId id) { return slots.data() + std::size_t{id} * slot_stride; }
  [[nodiscard]] const double* get_slots(CustomerId id) const { return slots.data() + std::size_t{id} * slot_stride; }

  /// Returns the value of a Symbol that is an attribute or `source`.
  [[nodiscard]] double get_attribute(CustomerId id, Symbol symbol) const {
    return symbol.opcode == Opcode::attribute ? get_slots(id)[symbol.index] : get_source_text(customers[id].source);
  }
  [[nodiscard]] double get_source_text(Index source_index) const {
    const SourceState& source = sources[source_index];
    return source.model->timing == CompiledSource::Timing::injected ? 0 : source.local_index + 1;
  }

  /// Returns the customers and branches that are present in a network. O(records).
  [[nodiscard]] TrivialVector<CustomerId> list_customers(const NetworkInstance& network) const;
  /// Returns the earliest end of an interval, or infinity. O(networks).
  [[nodiscard]] double get_next_interval_time() const;

  /// Drops every prefetched draw, without rewinding its stream.
  void clear_draw_buffers();

  /// Call it after Resources::reset_stats().
  void reset_stats(double now);

  /// Frees the customer records and their requests, if no customer is present. O(records).
  void trim(Resources& resources);
};

}  // namespace tickless::core
