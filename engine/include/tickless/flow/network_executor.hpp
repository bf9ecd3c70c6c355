#pragma once

#include <span>
#include <utility>

#include "tickless/event/scheduler.hpp"
#include "tickless/flow/network_state.hpp"
#include "tickless/resource/resource_allocator.hpp"

namespace tickless::core {

/// The result of evaluating a service time or a patience whose sequence has no value left.
inline constexpr double kSequenceExhausted = -1;

/// How the host learns that a process has been granted units, or evicted.
enum class ProcessNotification : bool { by_event, by_caller };

/// Executes the events of networks: customers arrive, join stations, are routed and exit. An executor stores only
/// references, and is constructed for the duration of a call. It is the listener of the stations' allocators.
///
/// The fast path, for sources and stations that have no optional steps, is defined here to be inlined in the event
/// loop. Everything else is out of line, and ends with finish_event().
class NetworkExecutor {
 public:
  NetworkExecutor(NetworkState& state, Resources& resources, Scheduler& scheduler)
      : state_(state), resources_(resources), scheduler_(scheduler) {}

  template <bool kIsFastPath = false>
  [[nodiscard]] ResourceAllocator<NetworkExecutor, ResourceOwnerKind::network, kIsFastPath> create_allocator() {
    return {resources_, scheduler_, *this};
  }

  /// Executes an EventKind::arrival event, and returns the source's next one.
  [[nodiscard, gnu::always_inline]] DeferredEvent execute_arrival(Index source_index) {
    SourceState& source = state_.sources[source_index];
    if (source.is_fast_path_enabled) [[likely]] {
      create_customer_fast_path(source, source_index);
    } else if (!copy_for_cold_path().create_batch(source_index)) {
      return scheduler_.defer_event(scheduler_.now(), source_index, source.model->priority);
    }
    return defer_next_arrival(source_index);
  }

  [[gnu::always_inline]] void schedule_arrival(DeferredEvent arrival) {
    scheduler_.schedule_deferred(arrival, EventKind::arrival);
  }

  /// Executes an EventKind::service_completed event.
  [[gnu::always_inline]] void complete_service(RequestId request_id) {
    create_allocator().mark_timer_expired(request_id);
    const ResourceRequest& request = resources_.get_request(request_id);
    const CustomerId id = request.owner;
    if (is_absorbed(request.remaining_time)) [[unlikely]] {
      copy_for_cold_path().check_absorbed_duration(id, &StationRules::service, request.remaining_time);
    }
    const Customer& customer = state_.customers[id];
    const StationState& station = state_.stations[customer.station];
    if (!station.is_fast_path_enabled) return copy_for_cold_path().depart_slow_path(id);
    Index destination = station.fixed_destination;
    if (destination == kUnselected) destination = select_simple_route(get_router_index(customer));
    if (destination != kExit && (is_router(destination) || destination == customer.station ||
                                 state_.stations[destination].is_blocking_when_full || has_simultaneous_departure()))
        [[unlikely]] {
      return copy_for_cold_path().leave_fast_path(id, destination);
    }
    create_allocator<true>().release_units(request_id);
    send_on_fast_path(id, destination);
  }

  /// Executes any other event of a network.
  [[gnu::always_inline]] void execute_other_event(EventKind kind, Index target) {
    copy_for_cold_path().execute_event_slow_path(kind, target);
  }

  // events.cpp

  /// Handles the user's cancellation of a network event, which has already left the queue. Cancelling the end of a
  /// service or a transfer removes the customer as reneged; cancelling a timeout makes the customer wait indefinitely.
  /// Call finish_host_call() afterwards.
  void abort_event(EventTag tag);
  /// Starts the waiting requests, and admits the blocked customers, that the preceding changes allow.
  void finish_event(ProcessNotification notification = ProcessNotification::by_event) {
    const JointTables& tables = resources_.get_joint_tables();
    if (!tables.dirty_resources.empty() || !state_.available_stations.empty()) finish_event_slow_path();
    if (tables.has_host_requests && notification == ProcessNotification::by_event && !tables.client->can_grant())
      schedule_notification();
  }
  /// The finish_event() of a call from the host, which then learns of errors and departures through an event.
  void finish_host_call() {
    finish_event();
    if (state_.has_pending_notification) schedule_notification();
  }
  /// Schedules an EventKind::notification event at the current time, unless one is pending.
  void schedule_notification();

  // arrivals.cpp

  /// Schedules the first arrival of a new source.
  void start_source(Index source_index);
  /// Creates a customer of `source_index` with the given attributes, and sends it to a station. Returns its number.
  double inject_customer(Index source_index, Index station_index, std::span<const double> attributes);

  // values.cpp

  /// Sets a variable to a finite value. Call finish_host_call() afterwards, if the host sets it.
  void set_variable(NetworkInstance& network, Index variable_index, double value);

  // reseeding.cpp

  /// Draws the service time of each customer in a station's queue again, unless it has started, the queue is ordered by
  /// that time, or the draw would consume a sequence. A time without randomness is evaluated only if `has_new_value`.
  void redraw_service_times(Index station_index, bool has_new_value);

  // visit_records.cpp

  /// Makes each visit that ends at the station notify the host.
  void enable_departure_notifications(Index station_index);

  // segments.cpp

  /// Ends the intervals that end at `time`, before which no event may be pending.
  void close_intervals(double time);

  // allocation_callbacks.cpp: the networks' part of the AllocationClient.
  bool is_condition_met(const ResourceRequest& request);
  double get_visit_priority(const ResourceRequest& request, Index alternative_index);
  double get_setup_value(const ResourceRequest& request);
  double draw_setup_time(const ResourceRequest& request);
  double draw_unit_duration(ResourceId resource_id, UnitDuration kind);
  void on_joint_start(RequestId request_id, const StartDetails& details);
  void on_available(ResourceId queue_id);

  // run_errors.cpp
  [[gnu::cold]] void report_capacity_error(Index network_index, Status status);

  // The allocator's listener.
  void on_started(RequestId request_id, bool is_first_start) {
    if (!is_first_start) return;
    const CustomerId id = resources_.get_request(request_id).owner;
    state_.customers[id].service_start_time = scheduler_.now();
    if (get_station(id).steps.should_run_start_steps) run_start_steps(id, kInvalidIndex);
  }
  void on_evicted(RequestId /*request_id*/, RequestId /*evictor*/) {}
  void on_capacity_changed(ResourceId resource_id);
  static bool can_grant(ResourceId /*resource_id*/) { return true; }

 private:
  friend struct SnapshotAccess;
  friend class ValueEvaluator;

  // Out-of-line calls use a copy, so that the original's address does not escape and it can remain in registers.
  [[nodiscard]] NetworkExecutor copy_for_cold_path() const { return *this; }
  [[nodiscard]] JointAllocator create_joint_allocator() const { return {resources_, scheduler_}; }
  [[nodiscard]] StationState& get_station(CustomerId id) const { return state_.stations[state_.customers[id].station]; }
  [[nodiscard]] NetworkInstance& get_network(CustomerId id) const {
    return state_.instances[state_.sources[state_.customers[id].source].network];
  }
  [[nodiscard]] const ResourceRequest& get_server_request(CustomerId id) const {
    return resources_.get_request(state_.customers[id].server_request);
  }

  // Returns whether `duration` is positive, but too small to advance the clock.
  [[nodiscard, gnu::always_inline]] bool is_absorbed(double duration) const {
    return scheduler_.now() + duration == scheduler_.now() && duration > 0;
  }

  [[gnu::always_inline]] DeferredEvent defer_next_arrival(Index source_index) {
    SourceState& source = state_.sources[source_index];
    if (source.remaining_count == 0) [[unlikely]] {
      return {};
    }
    if (source.interarrival_draws.empty()) [[unlikely]] {
      return scheduler_.defer_event(copy_for_cold_path().compute_arrival_time(source_index), source_index,
                                    source.model->priority);
    }
    const double interval = source.interarrival_draws.pop();
    if (is_absorbed(interval)) [[unlikely]] {
      copy_for_cold_path().check_absorbed_interval(source, interval);
    }
    return scheduler_.defer_event(scheduler_.now() + interval, source_index, source.model->priority);
  }

  // Returns kInvalidIndex, and counts the customer as rejected, if there is no record for it.
  [[gnu::always_inline]] CustomerId allocate_customer(SourceState& source, Index source_index) {
    ++source.counters.arrived;
    if (!state_.customers.has_free() && !copy_for_cold_path().grow_capacity(source.network)) [[unlikely]] {
      ++source.counters.rejected;
      return kInvalidIndex;
    }
    const CustomerId id = state_.customers.allocate();
    Customer& customer = state_.customers[id];
    customer.entry_time = scheduler_.now();
    customer.source = source_index;
    customer.row = source.row;
    if (source.should_number_customers) customer.number = ++state_.instances[source.network].last_customer_number;
    return id;
  }

  [[gnu::always_inline]] void create_customer_fast_path(SourceState& source, Index source_index) {
    --source.remaining_count;
    const CustomerId id = allocate_customer(source, source_index);
    if (id == kInvalidIndex) [[unlikely]] {
      return;
    }
    Index destination = source.fixed_destination;
    if (destination == kUnselected) {
      destination = select_simple_route(source.router);
      if (is_router(destination)) return copy_for_cold_path().send_on_slow_path(id, destination);
    }
    send_on_fast_path(id, destination);
  }

  // `destination` is a station or the exit. The customer must hold no server.
  [[gnu::always_inline]] void send_on_fast_path(CustomerId id, Index destination) {
    if (destination == kExit) return complete_customer(id);
    if (!state_.stations[destination].is_fast_path_enabled)
      return copy_for_cold_path().send_on_slow_path(id, destination);
    join_fast_path(id, destination);
  }

  [[gnu::always_inline]] void join_fast_path(CustomerId id, Index station_index) {
    StationState& station = state_.stations[station_index];
    Customer& customer = state_.customers[id];
    customer.station = station_index;
    const double duration = draw_buffered_duration(station.service_draws, &StationRules::service, id);
    create_allocator<true>().submit_request(station.servers, customer.server_request,
                                            {.owner = id, .duration = duration});
  }

  [[gnu::always_inline]] double draw_buffered_duration(DrawBuffer& buffer, Selector StationRules::* selector,
                                                       CustomerId id) {
    if (buffer.empty()) [[unlikely]] {
      return copy_for_cold_path().draw_slow_path(buffer, selector, id);
    }
    return buffer.pop();
  }

  // A route table's kInvalidIndex selects the network's RouteRule::missing router, which precedes the others.
  [[nodiscard, gnu::always_inline]] Index get_router_index(const Customer& customer) const {
    const StationState& station = state_.stations[customer.station];
    return station.router +
           (station.route_table ? station.route_table[state_.sources[customer.source].local_index] : 0);
  }

  // Returns a station, the exit or, if the rule depends on the customer or on the stations' state, the router itself.
  [[gnu::always_inline]] Index select_simple_route(Index router_index) {
    Router& router = state_.routers[router_index];
    return router.get_rule() < RouteRule::shortest_queue ? router.select_destination() : kFirstRouter + router_index;
  }

  [[gnu::always_inline]] void complete_customer(CustomerId id) {
    const Customer& customer = state_.customers[id];
    state_.customers.free(id);
    state_.sources[customer.source].counters.time.add_elapsed(scheduler_.now() - customer.entry_time);
  }

  // Returns whether a departure or a transfer may still occur at the current time.
  [[gnu::always_inline]] bool has_simultaneous_departure() {
    const QueueEntry* next_entry = scheduler_.get_queue().front();
    return next_entry != nullptr && next_entry->time == scheduler_.now() &&
           scheduler_.get_queue().get_slot(next_entry->slot).tag.get_phase() <= EventPhase::transfer;
  }

  // Returns false if grants are suspended, because a process must learn of one first.
  bool allocate_waiting_requests() {
    return resources_.get_joint_tables().dirty_resources.empty() || allocate_slow_path();
  }

  void record_visit(CustomerId id, VisitOutcome outcome) {
    const StationSteps steps = get_station(id).steps;
    if (steps.should_log_visit || steps.should_notify_departure || steps.should_run_start_steps)
      record_visit_slow_path(id, outcome);
  }

  // events.cpp
  [[gnu::noinline]] void execute_event_slow_path(EventKind kind, Index target);
  [[gnu::noinline]] void leave_fast_path(CustomerId id, Index destination);
  [[gnu::noinline]] void send_on_slow_path(CustomerId id, Index destination);
  [[gnu::noinline]] void finish_event_slow_path();
  bool allocate_slow_path();

  // arrivals.cpp
  [[gnu::noinline]] double compute_arrival_time(Index source_index);
  double draw_modulated_interval(SourceState& source);
  [[gnu::noinline]] bool create_batch(Index source_index);
  CustomerId create_customer(Index source_index, std::span<const double> attributes = {});
  [[gnu::noinline]] bool grow_capacity(Index network_index);
  Index find_saturated_position(const StationState& station);
  bool can_start_saturated_customer(const StationState& station);
  void create_saturated_customers(Index station_index);

  // visits.cpp
  void send_customer(CustomerId id, Index destination);
  void arrive_at_station(CustomerId id, Index station_index, bool is_admitted);
  void join_station(CustomerId id, Index station_index);
  void run_start_steps(CustomerId id, Index alternative_index);
  [[nodiscard]] bool is_full(const StationState& station, CustomerId id);
  double get_queue_priority(const StationState& station, CustomerId id, bool is_preview);
  bool add_shared_job(CustomerId id, double service_time);
  void schedule_shared_completion(Index station_index);

  // departures.cpp
  [[gnu::noinline]] void depart_slow_path(CustomerId id);
  void run_end_steps(CustomerId id);
  void route_batch(RequestId request_id);
  RequestId detach_from_batch(CustomerId id);
  void release_server(CustomerId id);
  void reject_customer(CustomerId id);
  void renege_customer(CustomerId id);
  void redirect_customer(CustomerId id, Selector route, VisitOutcome outcome);
  void remove_customer(CustomerId id, VisitOutcome outcome);
  template <class Predicate>
  void release_acquired_parts(CustomerId id, Predicate should_release);

  // routing.cpp
  Index resolve_route(CustomerId id, Index destination);
  Index select_shortest_queue(const Router& router, CustomerId id, Index current_station);
  bool route_customer(CustomerId id, Index destination);
  void schedule_transfer(CustomerId id, Index destination);

  // blocking.cpp
  void block_customer(CustomerId id, Index downstream_index);
  void remove_from_blocked_list(CustomerId id);
  void admit_customer(CustomerId id, Index station_index);
  void update_observation(const StationState& station);
  void revisit_station(Index station_index) {
    const StationState& station = state_.stations[station_index];
    if (station.steps.should_share_servers || station.blocked_list_head != kInvalidIndex)
      unblock_upstream(station_index);
  }
  [[gnu::noinline]] void unblock_upstream(Index station_index);

  // forks.cpp
  void fork_customer(CustomerId id, const Router& router);
  [[nodiscard]] bool is_branch_end(CustomerId id, Index station_index) const {
    const Index fork_index = state_.customers[id].fork;
    return fork_index != kInvalidIndex && state_.forks[fork_index].join_station == station_index;
  }
  CustomerId end_branch(CustomerId id, bool has_reached_join);
  void free_customer(CustomerId id);

  // values.cpp
  [[gnu::noinline]] double draw_slow_path(DrawBuffer& buffer, Selector StationRules::* member, CustomerId id);
  double evaluate_value(CustomerId id, Selector selector, const char* key, bool is_preview = false);
  void run_assignments(CustomerId id, std::span<const CompiledAssignment> assignments);

  // visit_records.cpp
  void record_visit_slow_path(CustomerId id, VisitOutcome outcome);

  // segments.cpp
  Segment* create_segment(Index network_index, std::vector<Segment>& segments, bool is_interval);
  Segment* find_interval(Index network_index, double time);
  Segment* find_group(CustomerId id);
  // Calls `action` with the interval that contains `time`, and with the customer's group, if the report has them.
  template <class Action>
  void update_segments(CustomerId id, double time, Action action) {
    const Index network_index = state_.sources[state_.customers[id].source].network;
    if (!state_.instances[network_index].model->has_segments()) return;
    for (Segment* segment : {find_interval(network_index, time), find_group(id)}) {
      if (segment != nullptr) action(*segment);
    }
  }

  // run_errors.cpp
  [[gnu::cold]] void report_error(Index network_index, NetworkErrorCode code, const char* format = nullptr,
                                  std::initializer_list<MessageArgument> arguments = {});
  [[gnu::cold]] void report_missing_entry(CustomerId id, const char* key);
  [[gnu::cold, gnu::noinline]] void reject_for_exhausted_sequence(CustomerId id, const char* key);
  [[gnu::cold, gnu::noinline]] void check_absorbed_duration(CustomerId id, Selector StationRules::* selector,
                                                            double value);
  [[gnu::cold, gnu::noinline]] void check_absorbed_interval(const SourceState& source, double interval);

  NetworkState& state_;
  Resources& resources_;
  Scheduler& scheduler_;
};

}  // namespace tickless::core
