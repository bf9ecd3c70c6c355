// The parts of NetworkExecutor that select a customer's next destination.
#include <algorithm>

#include "tickless/flow/value_evaluator.hpp"

namespace tickless::core {
namespace {

// The station with the lowest (customers present + 1) / servers among those considered. A tie selects the first
// station.
class LeastLoadedStation {
 public:
  LeastLoadedStation(Index station_index, const Resource& servers)
      : index_(station_index), present_count_(count_present(servers)), server_count_(servers.capacity) {}

  [[nodiscard]] Index index() const { return index_; }

  [[gnu::always_inline]] void update_minimum(Index station_index, const Resource& servers) {
    const double present_count = count_present(servers);
    // Equal server counts compare by the number present, which also orders closed stations, and unlimited ones.
    if (servers.capacity == server_count_) [[likely]] {
      index_ = present_count < present_count_ ? station_index : index_;
      present_count_ = present_count < present_count_ ? present_count : present_count_;
    } else if ((present_count + 1) * server_count_ < (present_count_ + 1) * servers.capacity) {
      *this = {station_index, servers};
    }
  }

 private:
  static double count_present(const Resource& servers) { return servers.in_use + servers.get_queue_length(); }

  Index index_;
  double present_count_;
  double server_count_;
};

}  // namespace

// `current_station` is where the customer still holds a server. That station never counts as full for the customer.
Index NetworkExecutor::select_shortest_queue(const Router& router, CustomerId id, Index current_station) {
  // The servers of a network's stations are consecutive resources, so the scan loads no station.
  const Index first_index = router.get_station(router.get_branches()[0]);
  const Index resource_offset = state_.stations[first_index].servers - first_index;
  const auto get_servers = [&](Index index) -> const Resource& {
    TICKLESS_ASSERT(state_.stations[index].servers == index + resource_offset);
    return resources_[index + resource_offset];
  };
  const auto has_space = [&](Index index) { return index == current_station || !is_full(state_.stations[index], id); };
  LeastLoadedStation least_loaded_station(first_index, get_servers(first_index));
  for (const RouteBranch& branch : router.get_branches().subspan(1)) {
    least_loaded_station.update_minimum(router.get_station(branch), get_servers(router.get_station(branch)));
  }
  if (has_space(least_loaded_station.index())) [[likely]] {
    return least_loaded_station.index();
  }
  bool has_found_space = false;
  for (const RouteBranch& branch : router.get_branches()) {
    const Index index = router.get_station(branch);
    if (!has_space(index)) continue;
    if (!has_found_space) least_loaded_station = {index, get_servers(index)};
    has_found_space = true;
    least_loaded_station.update_minimum(index, get_servers(index));
  }
  return least_loaded_station.index();
}

// Evaluates conditions and selections. Returns a station, the exit, or the router of a fork or of a shortest queue.
Index NetworkExecutor::resolve_route(CustomerId id, Index destination) {
  if (destination == kUnselected) destination = kFirstRouter + get_router_index(state_.customers[id]);
  while (is_router(destination)) {
    const Router& router = state_.routers[destination - kFirstRouter];
    const RouteRule rule = router.get_rule();
    if (rule <= RouteRule::fork) return select_simple_route(destination - kFirstRouter);
    if (rule == RouteRule::missing) {
      report_missing_entry(id, "to");
      return kExit;
    }
    const Index route_index = ValueEvaluator(*this, state_.customers[id], id).select_route(router.get_route());
    destination = route_index == kInvalidIndex ? kExit : kFirstRouter + get_network(id).first_router + route_index;
  }
  return destination;
}

// Routes a customer whose service is complete, and who still holds its server. Returns false if it is blocked.
bool NetworkExecutor::route_customer(CustomerId id, Index destination) {
  if (is_router(destination)) destination = resolve_route(id, destination);
  if (destination == kExit) {
    release_server(id);
    get_station(id).steps.should_track_customers ? remove_customer(id, VisitOutcome::served) : complete_customer(id);
    return true;
  }
  const Index origin_index = state_.customers[id].station;
  // A loop to the same station, and a move that may block, are decided while the customer still holds its server.
  const auto is_server_required = [&](Index index) {
    return (index == origin_index || state_.stations[index].is_blocking_when_full) && !is_branch_end(id, index);
  };
  // The members of a batch move on only after the last of them has returned the server.
  const bool should_defer = state_.stations[origin_index].steps.should_serve_batches || has_simultaneous_departure();
  if (const Router* router = is_router(destination) ? &state_.routers[destination - kFirstRouter] : nullptr;
      router != nullptr && router->get_rule() == RouteRule::shortest_queue) {
    // Otherwise the shortest queue is selected later, because it may depend on simultaneous departures.
    const auto is_server_required_by_branch = [&](const RouteBranch& branch) {
      return is_server_required(router->get_station(branch));
    };
    if (!should_defer || std::ranges::any_of(router->get_branches(), is_server_required_by_branch)) {
      destination = select_shortest_queue(*router, id, origin_index);
    }
  }
  if (!is_router(destination) && is_server_required(destination)) {
    const StationState& station = state_.stations[destination];
    const bool is_blocked =
        destination != origin_index &&
        (is_full(station, id) || (station.steps.should_allocate_jointly && station.blocked_list_head != kInvalidIndex));
    if (is_blocked && station.steps.should_allocate_jointly) create_joint_allocator().mark_dirty(station.servers);
    is_blocked ? block_customer(id, destination) : admit_customer(id, destination);
    return !is_blocked;
  }
  release_server(id);
  should_defer || !allocate_waiting_requests() ? schedule_transfer(id, destination) : send_customer(id, destination);
  return true;
}

void NetworkExecutor::schedule_transfer(CustomerId id, Index destination) {
  state_.customers[id].destination = destination;
  scheduler_.schedule_internal_noinline(scheduler_.now(), {EventKind::transfer, id});
}

}  // namespace tickless::core
