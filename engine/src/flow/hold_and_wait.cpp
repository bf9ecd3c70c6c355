// Finds deadlocks among customers who hold units while they wait, by graph reduction: every customer who waits is
// first assumed to be stuck, and is cleared once the units that stuck customers hold could not prevent its start.
#include <algorithm>

#include "tickless/flow/deadlock.hpp"
#include "tickless/resource/joint_allocator.hpp"

namespace tickless::core {
namespace {

template <class Item>
TrivialVector<Item> create_filled_vector(std::size_t size, Item value) {
  TrivialVector<Item> items;
  items.resize(static_cast<Index>(size));
  std::ranges::fill(items, value);
  return items;
}

class DeadlockFinder {
 public:
  DeadlockFinder(const NetworkState& state, const Resources& resources, const JointAllocator& allocator,
                 const NetworkInstance& network)
      : state_(state),
        resources_(resources),
        allocator_(allocator),
        stations_(state.stations.data() + network.first_station, network.model->get_station_count()),
        is_stuck_(create_filled_vector(state.customers.capacity(), false)),
        stuck_branch_counts_(create_filled_vector(state.forks.capacity(), Index{0})),
        stuck_amounts_(create_filled_vector(resources.size(), 0.0)) {}

  TrivialVector<Index> find_stations() {
    TrivialVector<RequestId> cursors;
    for (const StationState& station : stations_) {
      cursors.push_back(resources_[station.servers].queue.front());
      for_each_waiting_request(station, [&](RequestId id) { set_request_stuck(id, true); });
    }
    TrivialVector<const UnitTable*> stuck_tables;
    for (const UnitTable& table : resources_.get_joint_tables().unit_tables) {
      if (add_waiting_repairs(table, 1)) stuck_tables.push_back(&table);
    }
    for (has_changed_ = true; std::exchange(has_changed_, false);) {
      for (const UnitTable*& table : stuck_tables) {
        if (table == nullptr || !can_start(table->repair_queue, false)) continue;
        has_changed_ = add_waiting_repairs(*std::exchange(table, nullptr), -1);
      }
      for (Index index = 0; index < stations_.size(); ++index) reduce_station(stations_[index], cursors[index]);
    }
    const TrivialVector<Index> holder_stations = list_stuck_stations(true);
    return holder_stations.empty() ? list_stuck_stations(false) : holder_stations;
  }

 private:
  // Visits the requests in the station's queue, and those of the customers whom it blocks.
  template <class Visit>
  void for_each_waiting_request(const StationState& station, Visit visit) const {
    for (RequestId id = resources_[station.servers].queue.front(); id != kInvalidIndex;
         id = resources_.get_request(id).next)
      visit(id);
    for (CustomerId id = station.blocked_list_head; id != kInvalidIndex; id = state_.customers[id].next)
      visit(state_.customers[id].server_request);
  }

  bool add_waiting_repairs(const UnitTable& table, double sign) {
    if (table.repair_queue == kInvalidIndex || resources_[table.repair_queue].queue.empty()) return false;
    stuck_amounts_[resources_.get_joint_tables().units[table.unit_ids[0]].resource] +=
        sign * resources_[table.repair_queue].queue.size();
    return true;
  }

  // A request that the capacities alone prevent from starting is starved, which is not a deadlock.
  [[nodiscard]] bool can_start(ResourceId queue_id, bool has_started) const {
    return allocator_.can_fit_eventually(queue_id, 1, has_started, stuck_amounts_) ||
           !allocator_.can_fit_eventually(queue_id, 1, has_started, {});
  }

  void set_request_stuck(RequestId id, bool is_stuck) {
    const ResourceRequest& request = resources_.get_request(id);
    if (is_stuck_[request.owner] == is_stuck || request.has_timer || state_.customers[request.owner].timeout_event != 0)
      return;
    if (request.state == ResourceRequest::State::blocked) stuck_amounts_[request.resource] += is_stuck ? 1 : -1;
    set_customer_stuck(request.owner, is_stuck);
    allocator_.for_each_batch_member(id, [&](RequestId member_id) {
      const CustomerId customer_id = resources_.get_request(member_id).owner;
      if (state_.customers[customer_id].timeout_event == 0) set_customer_stuck(customer_id, is_stuck);
    });
    has_changed_ = true;
  }

  // A parent is stuck while all of its branches are.
  void set_customer_stuck(CustomerId id, bool is_stuck) {
    while (id != kInvalidIndex && std::exchange(is_stuck_[id], is_stuck) != is_stuck) {
      const Customer& customer = state_.customers[id];
      for (RequestId part_id = customer.acquired_parts; part_id != kInvalidIndex;
           part_id = resources_.get_request(part_id).link) {
        const ResourceRequest& part = resources_.get_request(part_id);
        stuck_amounts_[part.resource] += is_stuck ? part.amount : -part.amount;
      }
      if (customer.fork == kInvalidIndex) return;
      Index& stuck_count = stuck_branch_counts_[customer.fork];
      is_stuck ? ++stuck_count : --stuck_count;
      if (is_stuck && stuck_count < state_.forks[customer.fork].live_count) return;
      id = state_.forks[customer.fork].parent;
    }
  }

  // `cursor` is the first request in the queue that is not known to leave it.
  void reduce_station(const StationState& station, RequestId& cursor) {
    const Resource& servers = resources_[station.servers];
    for (; cursor != kInvalidIndex; cursor = resources_.get_request(cursor).next) {
      const ResourceRequest& request = resources_.get_request(cursor);
      if (is_stuck_[request.owner] && !can_start(station.servers, request.has_started)) break;
      set_request_stuck(cursor, false);
    }
    bool can_admit = cursor != servers.queue.front() || can_start(station.servers, false);
    // A customer with a timeout frees a position in the queue even behind a stuck head.
    for (RequestId id = cursor; !can_admit && station.blocked_list_head != kInvalidIndex && id != kInvalidIndex;
         id = resources_.get_request(id).next) {
      can_admit = !is_stuck_[resources_.get_request(id).owner];
    }
    for (CustomerId id = station.blocked_list_head; can_admit && id != kInvalidIndex; id = state_.customers[id].next) {
      set_request_stuck(state_.customers[id].server_request, false);
    }
  }

  [[nodiscard]] TrivialVector<Index> list_stuck_stations(bool is_holding_required) const {
    TrivialVector<bool> is_listed = create_filled_vector(stations_.size(), false);
    for (const StationState& station : stations_) {
      for_each_waiting_request(station, [&](RequestId id) {
        const ResourceRequest& request = resources_.get_request(id);
        const Customer& customer = state_.customers[request.owner];
        const bool is_holding = customer.acquired_parts != kInvalidIndex || customer.fork != kInvalidIndex ||
                                request.state == ResourceRequest::State::blocked;
        is_listed[request.resource - stations_[0].servers] |=
            is_stuck_[request.owner] && (is_holding || !is_holding_required);
      });
    }
    TrivialVector<Index> station_indices;
    for (Index index = 0; index < stations_.size(); ++index) {
      if (is_listed[index]) station_indices.push_back(index);
    }
    return station_indices;
  }

  const NetworkState& state_;
  const Resources& resources_;
  const JointAllocator& allocator_;
  std::span<const StationState> stations_;
  TrivialVector<bool> is_stuck_;              // By customer.
  TrivialVector<Index> stuck_branch_counts_;  // By fork.
  TrivialVector<double> stuck_amounts_;       // By resource.
  bool has_changed_ = false;
};

}  // namespace

TrivialVector<Index> find_hold_and_wait_stations(const NetworkState& state, Resources& resources, Scheduler& scheduler,
                                                 const NetworkInstance& network) {
  if (!network.model->can_hold_and_wait) return {};
  const JointAllocator allocator(resources, scheduler);
  return DeadlockFinder(state, resources, allocator, network).find_stations();
}

}  // namespace tickless::core
