// The parts of NetworkExecutor that keep a customer on its server until the next station has space.
#include <algorithm>

#include "tickless/flow/deadlock.hpp"
#include "tickless/flow/network_executor.hpp"

namespace tickless::core {

void NetworkExecutor::block_customer(CustomerId id, Index downstream_index) {
  Customer& customer = state_.customers[id];
  StationState& downstream_state = state_.stations[downstream_index];
  customer.next = kInvalidIndex;
  customer.destination = downstream_index;
  const bool is_first = downstream_state.blocked_list_head == kInvalidIndex;
  (is_first ? downstream_state.blocked_list_head : state_.customers[downstream_state.blocked_list_tail].next) = id;
  downstream_state.blocked_list_tail = id;
  create_allocator().add_blocked_upstream(downstream_state.servers, 1);
  update_observation(downstream_state);

  TrivialVector<BlockedCount>& counts = state_.stations[customer.station].blocked_counts;
  BlockedCount* blocked_count = std::ranges::find(counts, downstream_index, &BlockedCount::downstream_station);
  if (blocked_count == counts.end()) {
    counts.push_back({downstream_index, 1});
  } else {
    ++blocked_count->count;
  }
  create_allocator().block(customer.server_request);
}

// O(1) for the customer who has been blocked the longest.
void NetworkExecutor::remove_from_blocked_list(CustomerId id) {
  const Customer& customer = state_.customers[id];
  StationState& downstream_state = state_.stations[customer.destination];
  CustomerId previous_id = kInvalidIndex;
  CustomerId* link = &downstream_state.blocked_list_head;
  for (; *link != id; link = &state_.customers[*link].next) previous_id = *link;
  *link = customer.next;
  if (downstream_state.blocked_list_tail == id) downstream_state.blocked_list_tail = previous_id;
  create_allocator().add_blocked_upstream(downstream_state.servers, -1);
  update_observation(downstream_state);

  TrivialVector<BlockedCount>& counts = state_.stations[customer.station].blocked_counts;
  BlockedCount* blocked_count = std::ranges::find(counts, customer.destination, &BlockedCount::downstream_station);
  TICKLESS_ASSERT(blocked_count != counts.end());
  if (--blocked_count->count > 0) return;
  *blocked_count = counts.back();
  counts.pop_back();
}

// Moves a customer from its server to a station that is not full for it.
void NetworkExecutor::admit_customer(CustomerId id, Index station_index) {
  const StationState& station = state_.stations[station_index];
  // A customer who is admitted only because it can start at once takes its units before its server is offered.
  const bool must_start_now = station_index != state_.customers[id].station &&
                              resources_[station.servers].get_queue_length() >= station.model->queue_capacity;
  release_server(id);
  if (!must_start_now) allocate_waiting_requests();
  arrive_at_station(id, station_index, true);
  if (must_start_now && station.steps.should_serve_batches)
    create_joint_allocator().start_head_if_ready(station.servers);
}

// A joint station is observed while customers could come to it as soon as it has space or free units.
void NetworkExecutor::update_observation(const StationState& station) {
  if (!station.steps.should_allocate_jointly) return;
  const bool has_customers =
      station.blocked_list_head != kInvalidIndex || find_saturated_position(station) != kInvalidIndex;
  create_joint_allocator().set_observed(station.servers, has_customers);
}

// Each admission frees a server upstream, which may allow further admissions. The worklist replaces recursion.
void NetworkExecutor::unblock_upstream(Index station_index) {
  TrivialVector<Index>& worklist = state_.unblock_worklist;
  worklist.clear();
  worklist.push_back(station_index);
  for (Index position = 0; position < worklist.size(); ++position) {
    const Index index = worklist[position];
    const StationState& station = state_.stations[index];
    while (station.blocked_list_head != kInvalidIndex && !is_full(station, station.blocked_list_head)) {
      const CustomerId id = station.blocked_list_head;
      const Index origin_index = state_.customers[id].station;
      const RequestId request_id = state_.customers[id].server_request;
      const bool should_continue_batch = create_joint_allocator().has_batch_members(request_id);
      remove_from_blocked_list(id);
      admit_customer(id, index);
      if (should_continue_batch) route_batch(request_id);
      if (worklist.back() != origin_index) worklist.push_back(origin_index);
    }
    if (station.steps.should_share_servers) schedule_shared_completion(index);
  }
  NetworkInstance& network = state_.instances[state_.stations[station_index].network];
  if (!network.is_deadlock_detection_enabled) return;
  for (const Index index : worklist) {
    // A deadlock starts with a change to a station on its cycle, which both blocks and is blocked.
    const StationState& station = state_.stations[index];
    if (station.blocked_list_head == kInvalidIndex || station.blocked_counts.empty()) continue;
    if (is_blocked_by_deadlock(state_, resources_, index))
      network.is_deadlocked = state_.has_pending_notification = true;
  }
}

}  // namespace tickless::core
