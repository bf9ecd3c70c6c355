// The parts of NetworkExecutor that split a customer into branches, and join them.
#include <algorithm>

#include "tickless/flow/network_executor.hpp"

namespace tickless::core {

void NetworkExecutor::fork_customer(CustomerId id, const Router& router) {
  const Index network_index = state_.sources[state_.customers[id].source].network;
  const std::span<const RouteBranch> branches = router.get_branches().first(router.get_branches().size() - 1);
  const Index join_station = router.get_station(router.get_branches().back());
  const Index outer_fork = state_.customers[id].fork;
  const Index depth = outer_fork == kInvalidIndex ? 1 : state_.forks[outer_fork].depth + 1;
  if (depth > NetworkState::kMaxForkDepth || state_.branch_count + branches.size() > NetworkState::kMaxBranchCount) {
    report_error(
        network_index, NetworkErrorCode::limit_exceeded,
        "the fork that joins at the station {} has exceeded the limit of {count} branches present, or of {} nested "
        "forks",
        {state_.stations[join_station].model->name, NetworkState::kMaxBranchCount, NetworkState::kMaxForkDepth});
    return remove_customer(id, VisitOutcome::rejected);
  }
  // All branches exist before any is sent, because the first may already end the parent's wait.
  CustomerId first_id = kInvalidIndex;
  Index count = 0;
  for (; count < branches.size() && (state_.customers.has_free() || grow_capacity(network_index)); ++count) {
    const CustomerId branch_id = state_.customers.allocate();
    state_.customers[branch_id].next = std::exchange(first_id, branch_id);
  }
  if (count < branches.size() || state_.forks.ensure_capacity() != Status::ok) {
    while (first_id != kInvalidIndex) state_.customers.free(std::exchange(first_id, state_.customers[first_id].next));
    report_capacity_error(network_index, Status::out_of_memory);
    return remove_customer(id, VisitOutcome::rejected);
  }
  const Index fork_index = state_.forks.allocate();
  state_.forks[fork_index] = {id, join_station, router.get_route().join_count, count, depth, kInvalidIndex};
  state_.branch_count += count;
  const Customer& parent = state_.customers[id];
  for (CustomerId branch_id = first_id; branch_id != kInvalidIndex; branch_id = state_.customers[branch_id].next) {
    Customer& branch = state_.customers[branch_id];
    branch.entry_time = parent.entry_time;
    branch.number = parent.number;
    branch.source = parent.source;
    branch.row = parent.row;
    branch.station = parent.station;
    branch.fork = fork_index;
    std::copy_n(state_.get_slots(id), state_.slot_stride, state_.get_slots(branch_id));
  }
  for (const RouteBranch& branch : branches) {
    send_customer(std::exchange(first_id, state_.customers[first_id].next), router.get_station(branch));
  }
}

// Frees a branch. Returns its parent if that must now enter the join or, unless `has_reached_join`, leave the network.
CustomerId NetworkExecutor::end_branch(CustomerId id, bool has_reached_join) {
  const Index fork_index = std::exchange(state_.customers[id].fork, kInvalidIndex);
  free_customer(id);
  --state_.branch_count;
  ForkState& fork = state_.forks[fork_index];
  --fork.live_count;
  if (fork.parent != kInvalidIndex && has_reached_join) --fork.required_count;
  CustomerId parent_id = kInvalidIndex;
  if (fork.parent != kInvalidIndex &&
      (has_reached_join ? fork.required_count == 0 : fork.live_count < fork.required_count)) {
    parent_id = std::exchange(fork.parent, kInvalidIndex);
  }
  if (fork.live_count == 0) state_.forks.free(fork_index);
  return parent_id;
}

}  // namespace tickless::core
