// Checks whether a child of a race would be fulfilled immediately, without starting it. The leaves of an `all` reserve
// their shares in an undo log, so that each check accounts for the earlier reservations.
#include <utility>

#include "tickless/process/wait_machine.hpp"

namespace tickless::core {

void WaitMachine::visit_after_check(WaitId wait_id) {
  SubmissionCursor& submission_cursor = get_state().submission;
  const WaitNode& wait_node = get_state().waits[wait_id];
  if (wait_id == submission_cursor.check_root) {
    undo_reservations(0);
    if (!submission_cursor.result) return visit_race_child(wait_node.parent, wait_node.next_sibling);
    submission_cursor.step = SubmissionCursor::Step::start;
    return;
  }
  const WaitNode& parent_node = get_state().waits[wait_node.parent];
  const bool is_parent_decided = submission_cursor.result == (parent_node.kind == WaitKind::race);
  if (!is_parent_decided && wait_node.next_sibling != kInvalidIndex) {
    submission_cursor.step = SubmissionCursor::Step::check;
    submission_cursor.wait = wait_node.next_sibling;
    return;
  }
  if (!submission_cursor.result) undo_reservations(parent_node.result);
  submission_cursor.wait = wait_node.parent;
}

// Returns whether the leaf would be fulfilled immediately after the reserved ones, and reserves its share if so.
WaitMachine::Progress WaitMachine::check_leaf(WaitId wait_id) {
  const WaitNode& wait_node = get_state().waits[wait_id];
  if (wait_node.kind == WaitKind::get) return reserve_matching_item(wait_id);
  if (wait_node.kind == WaitKind::acquire) {
    if (resources[wait_node.target].is_joint) return check_joint_request(wait_id);
    double& reserved_total = resources[wait_node.target].reserved_amount;
    const double amount = reserved_total + wait_node.amount;
    if (!resources.can_start_now(wait_node.target,
                                 {.priority = static_cast<double>(wait_node.priority), .amount = amount}))
      return Progress::no;
    reserve(reserved_total, amount);
  } else if (wait_node.kind == WaitKind::put) {
    Store& store = buffers.stores[wait_node.target];
    if (!store.can_put(store.reserved_put_count + 1)) return Progress::no;
    reserve(store.reserved_put_count, store.reserved_put_count + 1);
  } else if (wait_node.kind == WaitKind::transfer) {
    Container& container = buffers.containers[wait_node.target];
    const Transfer& transfer = buffers.transfers[wait_node.record];
    if (transfer.change == 0) return Progress::yes;
    double& reserved_total = transfer.change > 0 ? container.reserved_put_change : container.reserved_get_change;
    if (!container.can_change(buffers.transfers, reserved_total + transfer.change, transfer.priority))
      return Progress::no;
    reserve(reserved_total, reserved_total + transfer.change);
  } else if (wait_node.kind != WaitKind::all &&
             (wait_node.kind != WaitKind::join || wait_node.target != kInvalidIndex)) {
    return Progress::no;
  }
  return Progress::yes;
}

[[gnu::noinline]] void WaitMachine::reserve(double& value, double new_value) {
  get_state().reservations.push_back({&value, std::exchange(value, new_value)});
}

void WaitMachine::undo_reservations(std::uint32_t count) {
  for (; get_state().reservations.size() > count; get_state().reservations.pop_back()) {
    *get_state().reservations.back().value = get_state().reservations.back().previous_value;
  }
}

}  // namespace tickless::core
