// The construction, fulfillment, withdrawal and destruction of a wait tree.
#include <utility>

#include "tickless/process/wait_machine.hpp"
#include "wait_error.hpp"

namespace tickless::core {

// A node and its record are allocated here, so that starting the tree cannot run out of capacity.
[[gnu::always_inline]] inline AddResult WaitMachine::add_node(WaitPosition wait_position, WaitKind kind,
                                                              Index target_index, Status record_status) {
  if (record_status == Status::ok) record_status = get_state().waits.ensure_capacity();
  if (record_status != Status::ok) [[unlikely]] {
    return make_capacity_error(record_status);
  }
  const bool is_event_required = kind == WaitKind::timer || kind == WaitKind::use || kind == WaitKind::acquire;
  if (const Status status = is_event_required ? scheduler.ensure_capacity() : Status::ok; status != Status::ok) {
    return make_capacity_error(status, WaitError::event_limit);
  }
  const WaitId wait_id = get_state().waits.allocate();
  WaitNode& wait_node = get_state().waits[wait_id];
  wait_node = {.kind = kind, .state = WaitState::created, .process = wait_position.process, .target = target_index};
  if (wait_position.parent != kInvalidIndex) {
    const WaitNode& parent_node = get_state().waits[wait_position.parent];
    wait_node.is_in_race = parent_node.is_in_race || parent_node.kind == WaitKind::race;
    append_child(wait_position.parent, wait_id);
  } else if (wait_position.process != kInvalidIndex) {
    ProcessRecord& process_record = get_state().processes[wait_position.process];
    TICKLESS_ASSERT(process_record.status == ProcessStatus::running && process_record.root == kInvalidIndex);
    process_record.root = wait_id;
  }
  return {wait_id};
}

void WaitMachine::append_child(WaitId parent_id, WaitId child_id) {
  WaitNode& wait_node = get_state().waits[child_id];
  const WaitId previous_id = std::exchange(get_state().waits[parent_id].last_child, child_id);
  wait_node.parent = parent_id;
  wait_node.next_sibling = kInvalidIndex;
  wait_node.position = previous_id == kInvalidIndex ? 0 : get_state().waits[previous_id].position + 1;
  (previous_id == kInvalidIndex ? get_state().waits[parent_id].first_child
                                : get_state().waits[previous_id].next_sibling) = child_id;
}

AddResult WaitMachine::add_timeout(WaitPosition wait_position, double delay) {
  TICKLESS_ASSERT(delay >= 0);
  const double time = scheduler.now() + delay;
  if (time == kUnlimited && delay != kUnlimited) return {kInvalidIndex, WaitError::invalid_time};
  if (!scheduler.accept_duration(delay)) return {kInvalidIndex, WaitError::duration_too_small};
  const AddResult result = add_node(wait_position, WaitKind::timer, kInvalidIndex);
  if (result.error != WaitError::none) return result;
  get_state().waits[result.id].time = time;
  get_state().waits[result.id].result = 1;
  return result;
}

AddResult WaitMachine::add_deadline(WaitPosition wait_position, double time) {
  if (!(time >= scheduler.now())) return {kInvalidIndex, WaitError::invalid_time};
  const AddResult result = add_node(wait_position, WaitKind::timer, kInvalidIndex);
  if (result.error == WaitError::none) get_state().waits[result.id].time = time;
  return result;
}

AddResult WaitMachine::add_request(WaitPosition wait_position, ResourceId resource_id,
                                   const RequestParameters& parameters) {
  TICKLESS_ASSERT(resources[resource_id].is_valid_amount(parameters.amount) && parameters.timeout >= 0);
  const bool is_timed = parameters.duration != kUntimed;
  if (is_timed && !scheduler.accept_duration(parameters.duration)) {
    return {kInvalidIndex, WaitError::duration_too_small};
  }
  if (parameters.timeout != kUnlimited && !scheduler.accept_duration(parameters.timeout)) {
    return {kInvalidIndex, WaitError::timeout_too_small};
  }
  const AddResult result = add_node(wait_position, is_timed ? WaitKind::use : WaitKind::acquire, resource_id,
                                    resources.ensure_request_capacity(resource_id));
  if (result.error != WaitError::none) return result;
  WaitNode& wait_node = get_state().waits[result.id];
  wait_node.record = resources.get_request_pool().allocate();
  wait_node.priority = parameters.priority;
  wait_node.time = parameters.duration;
  wait_node.amount = parameters.amount;
  wait_node.timeout = parameters.timeout;
  return result;
}

AddResult WaitMachine::add_put(WaitPosition wait_position, Index store_index, std::int32_t priority, double key) {
  const AddResult result =
      add_node(wait_position, WaitKind::put, store_index, buffers.entries.ensure_entry_capacity(key));
  if (result.error != WaitError::none) return result;
  get_state().waits[result.id].record = buffers.entries.create(priority, key, result.id);
  request_retest(store_index);
  return result;
}

AddResult WaitMachine::add_get(WaitPosition wait_position, Index store_index, bool has_filter, double key) {
  const AddResult result =
      add_node(wait_position, WaitKind::get, store_index, buffers.get_requests.ensure_entry_capacity(key));
  if (result.error != WaitError::none) return result;
  get_state().waits[result.id].record = buffers.get_requests.create(0, key, result.id);
  get_state().waits[result.id].has_filter = has_filter;
  request_retest(store_index);
  return result;
}

AddResult WaitMachine::add_transfer(WaitPosition wait_position, Index container_index, double level_change,
                                    std::int32_t priority) {
  const AddResult result =
      add_node(wait_position, WaitKind::transfer, container_index, buffers.transfers.ensure_capacity());
  if (result.error != WaitError::none) return result;
  const Index record_index = get_state().waits[result.id].record = buffers.transfers.allocate();
  Transfer& transfer = buffers.transfers[record_index];
  transfer.change = level_change;
  transfer.priority = priority;
  transfer.owner = result.id;
  return result;
}

AddResult WaitMachine::add_signal_wait(WaitPosition wait_position, SignalHandle& signal, bool is_verdict_required) {
  TICKLESS_ASSERT(signal.key != 0);
  const bool has_record =
      signal.index < get_state().signals.capacity() && get_state().signals[signal.index].key == signal.key;
  const AddResult result = add_node(wait_position, WaitKind::signal, kInvalidIndex,
                                    has_record ? Status::ok : get_state().signals.ensure_capacity());
  if (result.error != WaitError::none) return result;
  if (!has_record) {
    signal.index = get_state().signals.allocate();
    get_state().signals[signal.index].key = signal.key;
  }
  ++get_state().signals[signal.index].reference_count;
  get_state().waits[result.id].target = signal.index;
  get_state().waits[result.id].has_filter = is_verdict_required;
  return result;
}

AddResult WaitMachine::add_join(WaitPosition wait_position, ProcessId target_id, bool has_failed) {
  if (target_id == wait_position.process) return {kInvalidIndex, WaitError::self_join};
  const AddResult result = add_node(wait_position, WaitKind::join, target_id);
  if (result.error == WaitError::none) get_state().waits[result.id].result = has_failed ? 1 : 0;
  return result;
}

AddResult WaitMachine::add_combinator(WaitPosition wait_position, WaitKind kind) {
  TICKLESS_ASSERT(kind == WaitKind::race || kind == WaitKind::all);
  return add_node(wait_position, kind, kInvalidIndex);
}

// Returns whether this also fulfills the root.
bool WaitMachine::fulfill_wait(WaitId wait_id) {
  while (true) {
    WaitNode& wait_node = get_state().waits[wait_id];
    TICKLESS_ASSERT(wait_node.state == WaitState::waiting);
    wait_node.state = WaitState::fulfilled;
    if (wait_node.parent == kInvalidIndex) return true;
    WaitNode& parent_node = get_state().waits[wait_node.parent];
    if (parent_node.kind == WaitKind::race) {
      resolve_race(wait_node.parent, wait_id);
    } else if (--parent_node.result > 0) {
      return false;
    }
    wait_id = wait_node.parent;
  }
}

void WaitMachine::fulfill_and_schedule(WaitId wait_id) {
  if (fulfill_wait(wait_id)) schedule_resume(get_state().waits[wait_id].process, HostActionKind::resume);
}

void WaitMachine::resolve_race(WaitId race_id, WaitId winner_id) {
  get_state().waits[race_id].result = get_state().waits[winner_id].position;
  for (WaitId wait_id = get_state().waits[race_id].first_child; wait_id != kInvalidIndex;
       wait_id = get_state().waits[wait_id].next_sibling) {
    if (wait_id != winner_id) withdraw_wait(wait_id);
  }
}

// Undoes the node and its descendants, in any state.
[[gnu::noinline]] void WaitMachine::withdraw_wait(WaitId wait_id) {
  WaitNode& wait_node = get_state().waits[wait_id];
  const WaitState previous = std::exchange(wait_node.state, WaitState::withdrawn);
  if (previous != WaitState::waiting && previous != WaitState::fulfilled) return;
  if (wait_node.kind == WaitKind::race || wait_node.kind == WaitKind::all) {
    for (WaitId child_id = wait_node.first_child; child_id != kInvalidIndex;
         child_id = get_state().waits[child_id].next_sibling) {
      withdraw_wait(child_id);
    }
  } else if (previous == WaitState::waiting) {
    dequeue_wait(wait_id);
  } else {
    roll_back(wait_id);
  }
}

// Removes a waiting leaf from the queue or the list that it is in.
void WaitMachine::dequeue_wait(WaitId wait_id) {
  const WaitNode& wait_node = get_state().waits[wait_id];
  switch (wait_node.kind) {
    case WaitKind::timer:
      scheduler.cancel(wait_node.event);
      return;
    case WaitKind::use:
    case WaitKind::acquire:
      if (wait_node.first_child != kInvalidIndex) withdraw_claims(wait_id);
      return withdraw_request(wait_node.process, wait_node.record);
    case WaitKind::put:
    case WaitKind::get:
      return dequeue_store_entry(wait_node);
    case WaitKind::transfer:
      buffers.containers[wait_node.target].remove(buffers.transfers, wait_node.record);
      return mark_container_dirty(wait_node.target);
    case WaitKind::signal:
      if (get_state().match.signal_waiter == wait_id) get_state().match.signal_waiter = wait_node.next;
      return get_state().signals[wait_node.target].waiters.remove(get_state().waits, wait_id);
    case WaitKind::join:
      return get_state().processes[wait_node.target].joiners.remove(get_state().waits, wait_id);
    case WaitKind::race:
    case WaitKind::all:
      TICKLESS_ASSERT(false);
  }
}

// Returns what a fulfilled leaf has taken. A completed put or use is not undone.
[[gnu::noinline]] void WaitMachine::roll_back(WaitId wait_id) {
  WaitNode& wait_node = get_state().waits[wait_id];
  if (wait_node.is_held) {
    notify(HostActionKind::released, wait_id);
    end_allocation(wait_id, false);
  } else if (wait_node.kind == WaitKind::get) {
    const Index item_index = std::exchange(wait_node.result, kInvalidIndex);
    buffers.stores[wait_node.target].restore_item(buffers.entries, item_index, scheduler.now());
    mark_store_dirty(wait_node.target);
  } else if (wait_node.kind == WaitKind::transfer && buffers.transfers[wait_node.record].change < 0) {
    buffers.containers[wait_node.target].restore_amount(-buffers.transfers[wait_node.record].change, scheduler.now());
    mark_container_dirty(wait_node.target);
  } else if (wait_node.kind == WaitKind::join || wait_node.kind == WaitKind::acquire) {
    for (WaitId child_id = wait_node.first_child; child_id != kInvalidIndex;
         child_id = get_state().waits[child_id].next_sibling) {
      if (get_state().waits[child_id].process == wait_node.process) roll_back(child_id);
    }
  }
}

void WaitMachine::discard_wait(ProcessId process_id) {
  const WaitId root_id = std::exchange(get_state().processes[process_id].root, kInvalidIndex);
  if (root_id == kInvalidIndex) return;
  withdraw_wait(root_id);
  free_tree(root_id);
}

[[gnu::noinline]] void WaitMachine::free_children(WaitId wait_id) {
  for (WaitId child_id = get_state().waits[wait_id].first_child; child_id != kInvalidIndex;
       child_id = get_state().waits[child_id].next_sibling) {
    free_tree(child_id);
  }
}

// Freeing overwrites only `state` and `next`, so the host can still read the result.
void WaitMachine::free_node(WaitId wait_id) {
  WaitNode& wait_node = get_state().waits[wait_id];
  if (wait_node.kind == WaitKind::use || wait_node.kind == WaitKind::acquire) {
    resources.get_request_pool().free(wait_node.record);
  } else if (wait_node.kind == WaitKind::get) {
    buffers.get_requests.free(wait_node.record);
    if (wait_node.result != kInvalidIndex) buffers.entries.free(wait_node.result);
  } else if (wait_node.kind == WaitKind::put && wait_node.result == kInvalidIndex) {
    buffers.entries.free(wait_node.record);
    notify(HostActionKind::item_discarded, wait_node.record);
  } else if (wait_node.kind == WaitKind::transfer) {
    buffers.transfers.free(wait_node.record);
  } else if (wait_node.kind == WaitKind::signal && --get_state().signals[wait_node.target].reference_count == 0) {
    get_state().signals[wait_node.target].key = 0;
    get_state().signals.free(wait_node.target);
  }
  wait_node.state = WaitState::free;
  get_state().waits.free(wait_id);
}

}  // namespace tickless::core
