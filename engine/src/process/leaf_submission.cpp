// Starts one request, put or transfer, and the lone waits that require no node.
#include "tickless/process/wait_machine.hpp"

namespace tickless::core {

bool WaitMachine::try_sleep_until(ProcessId process_id, double time) {
  ProcessRecord& process_record = get_state().processes[process_id];
  TICKLESS_ASSERT(process_record.status == ProcessStatus::running && process_record.root == kInvalidIndex);
  const bool is_valid_time = time >= scheduler.now() && time != kUnlimited;
  if (process_record.interrupt_count > 0 || !is_valid_time || scheduler.ensure_capacity() != Status::ok) return false;
  process_record.event = scheduler.schedule_internal_noinline(time, {EventKind::wake, process_id});
  process_record.status = ProcessStatus::waiting;
  process_record.is_sleep_relative = false;
  return true;
}

bool WaitMachine::try_use(ProcessId process_id, ResourceId resource_id, RequestParameters parameters) {
  ProcessRecord& process_record = get_state().processes[process_id];
  TICKLESS_ASSERT(process_record.status == ProcessStatus::running && process_record.root == kInvalidIndex &&
                  parameters.duration >= 0);
  if (process_record.interrupt_count > 0 || scheduler.ensure_capacity() != Status::ok ||
      resources.ensure_request_capacity(resource_id) != Status::ok || !scheduler.accept_duration(parameters.duration) ||
      (parameters.timeout != kUnlimited && !scheduler.accept_duration(parameters.timeout))) [[unlikely]] {
    return false;
  }
  process_record.status = ProcessStatus::waiting;
  process_record.request = resources.get_request_pool().allocate();
  parameters.owner = process_id | kProcessOwnerFlag;
  host_requests.submit_request(resources, scheduler, resource_id, process_record.request, parameters);
  if (host_requests.has_pending_notification()) mark_resources_dirty();
  return true;
}

[[gnu::noinline]] WaitMachine::Progress WaitMachine::start_request(WaitId wait_id) {
  const WaitNode& wait_node = get_state().waits[wait_id];
  if (wait_node.first_child != kInvalidIndex) [[unlikely]] {
    prepare_claims(wait_id);
  }
  host_requests.submit_request(
      resources, scheduler, wait_node.target, wait_node.record,
      {wait_id, static_cast<double>(wait_node.priority), wait_node.time, wait_node.amount, wait_node.timeout});
  if (host_requests.has_pending_notification()) mark_resources_dirty();
  if (wait_node.kind == WaitKind::use || !resources.get_request(wait_node.record).has_started) return Progress::no;
  grant_allocation(wait_id);
  return Progress::yes;
}

[[gnu::noinline]] WaitMachine::Progress WaitMachine::start_put(WaitId wait_id) {
  WaitNode& wait_node = get_state().waits[wait_id];
  if (!buffers.stores[wait_node.target].put(buffers.entries, wait_node.record, scheduler.now())) return Progress::no;
  wait_node.result = 1;
  mark_store_dirty(wait_node.target);
  return Progress::yes;
}

[[gnu::noinline]] WaitMachine::Progress WaitMachine::start_transfer(WaitId wait_id) {
  const WaitNode& wait_node = get_state().waits[wait_id];
  const Transfer& transfer = buffers.transfers[wait_node.record];
  if (try_transfer(wait_node.target, transfer.change, transfer.priority)) return Progress::yes;
  buffers.containers[wait_node.target].enqueue(buffers.transfers, wait_node.record);
  return Progress::no;
}

}  // namespace tickless::core
