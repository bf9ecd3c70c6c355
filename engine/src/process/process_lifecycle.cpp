// The start, interruption and end of a process, and the ownership of its allocations.
#include <utility>

#include "tickless/process/wait_machine.hpp"
#include "wait_error.hpp"

namespace tickless::core {

AddResult WaitMachine::create_callback_process() {
  if (const Status status = scheduler.ensure_capacity(); status != Status::ok) [[unlikely]] {
    return make_capacity_error(status, WaitError::event_limit);
  }
  if (const Status status = get_state().processes.ensure_capacity(); status != Status::ok) [[unlikely]] {
    return make_capacity_error(status);
  }
  const ProcessId process_id = get_state().processes.allocate();
  get_state().processes[process_id] = {};
  get_state().processes[process_id].status = ProcessStatus::running;
  get_state().processes[process_id].is_always_resumed_by_event = true;
  ++get_state().process_count;
  return {process_id};
}

AddResult WaitMachine::start_process() {
  const AddResult result = create_callback_process();
  if (result.error != WaitError::none) return result;
  get_state().processes[result.id].is_always_resumed_by_event = false;
  schedule_resume(result.id, HostActionKind::resume);
  return result;
}

[[gnu::noinline]] void WaitMachine::schedule_resume(ProcessId process_id, HostActionKind outcome) {
  ProcessRecord& process_record = get_state().processes[process_id];
  const WakeReason reason = outcome == HostActionKind::resume ? WakeReason::resume : WakeReason::error;
  process_record.status = ProcessStatus::scheduled;
  process_record.outcome = outcome;
  process_record.event =
      scheduler.schedule_internal(scheduler.now(), {EventKind::wake, make_wake_target(reason, process_id)});
}

void WaitMachine::interrupt(ProcessId process_id) {
  ProcessRecord& process_record = get_state().processes[process_id];
  TICKLESS_ASSERT(process_record.status != ProcessStatus::free);
  if (process_record.status == ProcessStatus::waiting) return abort_wait(process_id, HostActionKind::interrupt);
  ++process_record.interrupt_count;
  // The user may have cancelled the event that resumes it.
  if (process_record.status == ProcessStatus::scheduled && !scheduler.is_pending(process_record.event)) {
    schedule_resume(process_id, process_record.outcome);
  }
}

// Also cancels the event of a scheduled process.
[[gnu::noinline]] void WaitMachine::withdraw_root_wait(ProcessId process_id) {
  ProcessRecord& process_record = get_state().processes[process_id];
  scheduler.cancel(process_record.event);
  if (process_record.root != kInvalidIndex) withdraw_wait(process_record.root);
  if (process_record.request == kInvalidIndex) return;
  withdraw_request(process_id, process_record.request);
  resources.get_request_pool().free(std::exchange(process_record.request, kInvalidIndex));
}

void WaitMachine::withdraw_request(ProcessId process_id, RequestId request_id) {
  if (get_state().processes[process_id].outcome == HostActionKind::interrupt &&
      !resources.get_request(request_id).has_started) {
    resources.record_intervention(resources.get_request(request_id).resource);
  }
  host_requests.cancel_request(resources, scheduler, request_id, CancelReason::withdrawn);
  mark_resources_dirty();
}

void WaitMachine::abort_wait(ProcessId process_id, HostActionKind outcome) {
  TICKLESS_ASSERT(get_state().processes[process_id].status == ProcessStatus::waiting);
  get_state().processes[process_id].outcome = outcome;  // withdraw_request() reads it.
  withdraw_root_wait(process_id);
  schedule_resume(process_id, outcome);
}

void WaitMachine::fail_wait(WaitId wait_id) {
  const ProcessId process_id = get_state().waits[wait_id].process;
  get_state().processes[process_id].failed_wait = wait_id;
  abort_wait(process_id, HostActionKind::fail);
}

void WaitMachine::finish_process(ProcessId process_id, bool has_failed) {
  ProcessRecord& process_record = get_state().processes[process_id];
  TICKLESS_ASSERT(process_record.status != ProcessStatus::free);
  if (process_record.status != ProcessStatus::running) [[unlikely]] {
    withdraw_root_wait(process_id);
    discard_wait(process_id);
  }
  const WaitId recipient_id = has_failed ? kInvalidIndex : process_record.joiners.first;
  if (!process_record.allocations.empty()) {
    // No allocation of this process may be evicted while its others are released.
    host_requests.suspend_grants();
    mark_resources_dirty();
  }
  while (!process_record.allocations.empty()) {
    const WaitId allocation = process_record.allocations.first;
    if (!std::exchange(get_state().waits[allocation].is_returned, false) || recipient_id == kInvalidIndex) {
      notify(HostActionKind::released, allocation);
      end_allocation(allocation, true);
      continue;
    }
    transfer_allocation(allocation, get_state().waits[recipient_id].process);
    // As a child of the join, it is released if the join is rolled back.
    if (!std::exchange(get_state().waits[allocation].is_in_tree, true)) append_child(recipient_id, allocation);
  }
  while (!process_record.joiners.empty()) {
    const WaitId join_id = process_record.joiners.first;
    if (has_failed) {
      fail_wait(join_id);
    } else {
      process_record.joiners.remove(get_state().waits, join_id);
      fulfill_and_schedule(join_id);
    }
  }
  process_record.status = ProcessStatus::free;
  get_state().processes.free(process_id);
  --get_state().process_count;
}

void WaitMachine::grant_allocation(WaitId wait_id) {
  WaitNode& wait_node = get_state().waits[wait_id];
  wait_node.result = 1;
  if (wait_node.first_child != kInvalidIndex) [[unlikely]] {
    return grant_claims(wait_id);
  }
  wait_node.time = scheduler.now();
  wait_node.is_held = true;
  get_state().processes[wait_node.process].allocations.push_back(get_state().waits, wait_id);
}

void WaitMachine::transfer_allocation(WaitId wait_id, ProcessId owner_id) {
  WaitNode& wait_node = get_state().waits[wait_id];
  TICKLESS_ASSERT(wait_node.is_held);
  if (wait_node.process != kInvalidIndex)
    get_state().processes[wait_node.process].allocations.remove(get_state().waits, wait_id);
  wait_node.process = owner_id;
  if (owner_id != kInvalidIndex) get_state().processes[owner_id].allocations.push_back(get_state().waits, wait_id);
}

void WaitMachine::release_allocation(WaitId wait_id) {
  const WaitNode& wait_node = get_state().waits[wait_id];
  if (wait_node.process != kInvalidIndex && get_state().processes[wait_node.process].status == ProcessStatus::waiting)
      [[unlikely]] {
    resources.record_intervention(wait_node.target);
  }
  end_allocation(wait_id, true);
}

[[gnu::noinline]] void WaitMachine::end_allocation(WaitId wait_id, bool is_served) {
  WaitNode& wait_node = get_state().waits[wait_id];
  TICKLESS_ASSERT(wait_node.is_held);
  wait_node.is_held = false;
  if (wait_node.process != kInvalidIndex)
    get_state().processes[wait_node.process].allocations.remove(get_state().waits, wait_id);
  if (is_served) {
    host_requests.release_units(resources, scheduler, wait_node.record);
  } else {
    host_requests.cancel_request(resources, scheduler, wait_node.record, CancelReason::withdrawn);
  }
  if (host_requests.has_pending_notification()) mark_resources_dirty();
  if (!wait_node.is_in_tree) free_node(wait_id);
}

void WaitMachine::evict_allocation(WaitId wait_id, ProcessId evictor_id) {
  const ProcessId owner_id = get_state().waits[wait_id].process;
  notify(HostActionKind::evicted, wait_id, evictor_id);
  end_allocation(wait_id, false);
  if (owner_id != kInvalidIndex) interrupt(owner_id);
}

}  // namespace tickless::core
