// The parts of RunBuilder that restore customers. A method that returns an id returns kInvalidIndex after an error.
#include <algorithm>
#include <cmath>

#include "tickless/snapshot/run_builder.hpp"

namespace tickless::core {
namespace {

using RequestState = ResourceRequest::State;

bool has_distinct_pools(const std::vector<HoldingDescription>& holdings) {
  std::vector<Index> pool_indices;
  pool_indices.reserve(holdings.size());
  for (const HoldingDescription& holding : holdings) pool_indices.push_back(holding.pool);
  std::ranges::sort(pool_indices);
  return std::ranges::adjacent_find(pool_indices) == pool_indices.end();
}

bool is_valid_visit(const VisitDescription& visit, RequestState state, const StationState& station) {
  const CompiledStation& model = *station.model;
  const bool is_joint = station.steps.should_allocate_jointly;
  const bool is_active = state == RequestState::holding;
  // A preemptive pool that is not joint indexes its holders by an integer priority.
  const double max_priority = model.options.preemptive && !is_joint ? 0x1p31 : kUnlimited;
  if (visit.visitors.empty() || visit.visitors.size() > (visit.has_started ? model.demand.options.max_batch_size : 1) ||
      !is_finite_amount(visit.remaining_time) || !std::isfinite(visit.sort_key) || !std::isfinite(visit.priority) ||
      visit.priority < -max_priority || visit.priority >= max_priority ||
      (visit.is_in_setup && !(is_active && model.setup_time.has_value())) ||
      (!visit.holdings.empty() && !(is_active && is_joint && has_distinct_pools(visit.holdings)))) {
    return false;
  }
  if (state != RequestState::waiting)
    return visit.has_started && visit.timer.has_value() == (is_active && !station.steps.should_share_servers);
  return !station.steps.should_share_servers && visit.server_numbers.empty() &&
         (visit.has_started ? !station.is_fast_path_enabled && !visit.timer
                            : !visit.timer || station.steps.should_start_patience);
}

}  // namespace

CustomerId RunBuilder::add_customer(CustomerDescription& description) {
  const bool is_branch = description.fork != kInvalidIndex;
  const auto is_finite = [](double number) { return std::isfinite(number); };
  if (!check_valid(description.source < model_.sources.size() && is_past_time(description.entry_time) &&
                       description.attributes.size() == model_.attributes.size() &&
                       description.attributes.size() + description.priorities.size() == model_.slot_count &&
                       std::ranges::all_of(description.priorities, is_finite) &&
                       (!is_branch || description.fork < run_.forks.size()) &&
                       (model_.has_exit_steps || (!is_branch && description.acquisitions.empty())),
                   "customer")) {
    return kInvalidIndex;
  }
  for (Index index = 0; index < description.attributes.size(); ++index) {
    if (!convert_value(description.attributes[index], model_.attributes[index].type)) return kInvalidIndex;
  }
  // The margin is for the lists of this builder, which also grow with the customers.
  const bool has_margin = state_.customers.capacity() % 4096 != 4095 ||
                          can_allocate_with_reserve(std::size_t{128} * state_.customers.capacity());
  if (!check_memory(has_margin && SnapshotAccess::grow_capacity(kernel_.create_executor()))) return kInvalidIndex;
  const CustomerId id = state_.customers.allocate();
  Customer& customer = state_.customers[id];
  customer.source = description.source;
  customer.row = description.row;
  customer.fork = description.fork;
  customer.entry_time = description.entry_time;
  customer.station = kInvalidIndex;
  std::ranges::copy(description.priorities, std::ranges::copy(description.attributes, state_.get_slots(id)).out);
  if (is_branch) {
    ++state_.forks[customer.fork].live_count;
    ++state_.branch_count;
  } else {
    ++present_counts_[customer.source];
  }
  RequestId last_id = kInvalidIndex;
  for (const auto& [holding, station_index, arrival_time] : description.acquisitions) {
    const RequestId part_id = add_part(holding, customer.server_request, RequestRole::acquired_part);
    if (part_id == kInvalidIndex) return kInvalidIndex;
    requests_[part_id].key = station_index;
    requests_[part_id].arrival_time = arrival_time;
    (last_id == kInvalidIndex ? customer.acquired_parts : requests_[last_id].link) = part_id;
    last_id = part_id;
  }
  return id;
}

CustomerId RunBuilder::add_visitor(Index station_index, VisitorDescription& visitor) {
  const bool can_time_out = state_.stations[station_index].steps.should_start_timeout;
  if (!check_valid(is_past_time(visitor.arrival_time) && (can_time_out || !visitor.timeout), "visit"))
    return kInvalidIndex;
  const CustomerId id = add_customer(visitor.customer);
  if (id == kInvalidIndex) return id;
  state_.customers[id].station = station_index;
  add_event(visitor.timeout, EventKind::visit_timeout, id);
  ResourceRequest& request = requests_[state_.customers[id].server_request];
  request.resource = station_index;
  request.owner = id;
  request.amount = 1;
  request.arrival_time = visitor.arrival_time;
  return id;
}

// A blocked visit is added as one that holds its server, and blocked by link_requests().
RequestId RunBuilder::add_visit(Index station_index, VisitDescription& visit, RequestState state) {
  StationState& station = state_.stations[station_index];
  if (!check_valid(is_valid_visit(visit, state, station), "visit")) return kInvalidIndex;
  const CustomerId customer_id = add_visitor(station_index, visit.visitors[0]);
  if (customer_id == kInvalidIndex) return kInvalidIndex;
  const RequestId id = state_.customers[customer_id].server_request;
  ResourceRequest& request = requests_[id];
  request.remaining_time = station.steps.should_share_servers ? kUntimed : visit.remaining_time + 0.0;
  request.priority = visit.priority;
  request.key = visit.sort_key;
  request.has_started = visit.has_started;
  request.has_timer = visit.timer.has_value();
  request.is_in_setup = visit.is_in_setup;
  if (visit.is_in_setup) get_resource(station_index).in_setup += 1;
  const std::uint64_t next_sequence_number = station.steps.should_allocate_jointly
                                                 ? run_.next_joint_sequence_number
                                                 : run_.stations[station_index].next_sequence_number;
  if (!add_sequence_number(id, visit.sequence_number, next_sequence_number)) return kInvalidIndex;
  if (state == RequestState::waiting) {
    waiting_ids_.push_back(id);
    add_event(visit.timer, EventKind::renege, id);
  } else {
    if (!take_units(id, visit.server_numbers)) return kInvalidIndex;
    add_event(visit.timer, visit.is_in_setup ? EventKind::setup_completed : EventKind::service_completed, id);
  }
  RequestId last_id = id;
  for (const HoldingDescription& holding : visit.holdings) {
    const RequestId part_id = add_part(holding, id, RequestRole::held_part);
    if (part_id == kInvalidIndex) return kInvalidIndex;
    last_id = requests_[last_id].link = part_id;
  }
  for (VisitorDescription& visitor : std::span(visit.visitors).subspan(1)) {
    const CustomerId member_id = add_visitor(station_index, visitor);
    if (member_id == kInvalidIndex) return kInvalidIndex;
    last_id = requests_[last_id].link = state_.customers[member_id].server_request;
    ResourceRequest& member = requests_[last_id];
    member.role = RequestRole::batch_member;
    member.state = RequestState::holding;
    member.has_started = true;
    member.prev = id;
  }
  return id;
}

bool RunBuilder::restore_station(Index station_index) {
  StationDescription& description = run_.stations[station_index];
  StationState& station = state_.stations[station_index];
  const StationSteps steps = station.steps;
  const SharingDescription& sharing = description.sharing;
  if (!check_valid(
          description.next_sequence_number < kMaxSequenceNumber && description.eligibility_time <= run_.now &&
              (steps.should_allocate_jointly || (!description.eligibility && !description.saturated_arrival)) &&
              sharing.server_count >= 0 && is_finite_amount(sharing.virtual_time) &&
              is_past_time(sharing.update_time) &&
              (!sharing.completion || (steps.should_share_servers && !description.active_visits.empty())),
          "station")) {
    return false;
  }
  for (VisitDescription& visit : description.active_visits) {
    const RequestId id = add_visit(station_index, visit, RequestState::holding);
    if (id == kInvalidIndex) return false;
    if (!steps.should_share_servers) continue;
    if (!check_memory(station.sharing_queue.can_add_job())) return false;
    // The virtual time is still 0, so the service time becomes the time of completion.
    station.sharing_queue.add_job(requests_, id, visit.remaining_time);
  }
  for (VisitDescription& visit : description.waiting_visits) {
    if (add_visit(station_index, visit, RequestState::waiting) == kInvalidIndex) return false;
  }
  for (auto& [origin_index, visit] : description.blocked_visits) {
    if (!check_valid(origin_index < run_.stations.size() && origin_index != station_index, "blocked visit"))
      return false;
    const RequestId id = add_visit(origin_index, visit, RequestState::blocked);
    if (id == kInvalidIndex) return false;
    blocked_customers_.emplace_back(requests_[id].owner, station_index);
  }
  SnapshotAccess::get_sharing_clock(station.sharing_queue) =
      std::tuple(sharing.server_count, sharing.virtual_time, sharing.update_time);
  Resource& servers = get_resource(station_index);
  servers.next_sequence_number = static_cast<double>(description.next_sequence_number);
  servers.joint.eligibility_time = description.eligibility_time;
  station.next_saturated_position = description.next_saturated_position;
  station.rejected_count = description.rejected_count;
  station.within_target_count = description.within_target_count;
  add_event(sharing.completion, EventKind::sharing_completed, station_index);
  add_event(description.eligibility, EventKind::eligibility, station_index);
  add_event(description.saturated_arrival, EventKind::saturated_arrival, station_index);
  return add_watches(station_index, description.watches);
}

bool RunBuilder::restore_transfer(TransferDescription& transfer) {
  Index destination = transfer.station;
  bool is_valid = destination < run_.stations.size();
  if (const auto match = router_indices_.find(transfer.route_name); match != router_indices_.end()) {
    const RouteRule rule = state_.routers[match->second].get_rule();
    destination = kFirstRouter + match->second;
    is_valid = rule == RouteRule::shortest_queue || rule == RouteRule::fork;
  }
  const CustomerId id = check_valid(is_valid, "transfer") ? add_customer(transfer.customer) : kInvalidIndex;
  if (id == kInvalidIndex) return false;
  state_.customers[id].destination = destination;
  add_event(transfer.event, EventKind::transfer, id);
  return true;
}

// The pool is empty, so each fork has the same index as its description.
bool RunBuilder::allocate_forks() {
  return std::ranges::all_of(run_.forks, [&](const ForkDescription& fork) {
    if (!check_valid(
            fork.join_station < run_.stations.size() && fork.depth >= 1 && fork.depth <= NetworkState::kMaxForkDepth,
            "fork") ||
        !check_memory(state_.forks.ensure_capacity() == Status::ok)) {
      return false;
    }
    state_.forks[state_.forks.allocate()] = {kInvalidIndex, fork.join_station, fork.required_count, 0,
                                             fork.depth,    kInvalidIndex};
    return true;
  });
}

bool RunBuilder::restore_fork_parents() {
  for (Index index = 0; index < run_.forks.size(); ++index) {
    std::optional<CustomerDescription>& parent = run_.forks[index].parent;
    if (!parent) continue;
    const CustomerId id = add_customer(*parent);
    if (id == kInvalidIndex) return false;
    state_.forks[index].parent = id;
    // Depths that increase exclude a cycle of parents.
    const Index outer_depth = parent->fork == kInvalidIndex ? 0 : state_.forks[parent->fork].depth;
    if (!check_valid(state_.forks[index].depth == outer_depth + 1, "fork")) return false;
  }
  for (Index index = 0; index < run_.forks.size(); ++index) {
    const ForkState& fork = state_.forks[index];
    const bool can_join = fork.required_count >= 1 && fork.required_count <= fork.live_count;
    if (!check_valid(fork.live_count > 0 && (fork.parent == kInvalidIndex || can_join), "fork")) return false;
  }
  return check_valid(state_.branch_count <= NetworkState::kMaxBranchCount, "branch count");
}

}  // namespace tickless::core
