// The main loop of the WaitMachine: events, dirty queues, verdicts and notifications.
#include "tickless/process/wait_machine.hpp"

#include <utility>

namespace tickless::core {

HostAction WaitMachine::execute_event_slow_path(EventKind kind, Index target_index) {
  WaitId wait_id = get_wake_subject(target_index);
  if (kind == EventKind::work_completed || kind == EventKind::timeout) {
    const bool is_served = kind == EventKind::work_completed;
    wait_id = resources.get_request(target_index).owner;
    const bool has_node = (wait_id & kProcessOwnerFlag) == 0;
    // The units must not be granted to a request that is about to lose the same race.
    if (has_node && get_state().waits[wait_id].parent != kInvalidIndex) host_requests.suspend_grants();
    expire_request(target_index, is_served);
    (has_node ? get_state().waits[wait_id].result : get_state().resumed_result) = is_served ? 1 : 0;
    if (!has_node) {
      const ProcessId process_id = wait_id ^ kProcessOwnerFlag;
      resources.get_request_pool().free(std::exchange(get_state().processes[process_id].request, kInvalidIndex));
      if (has_pending_work()) return resume_after_event(process_id);
      get_state().processes[process_id].status = ProcessStatus::running;
      return {HostActionKind::resume, process_id};
    }
  } else if (kind == EventKind::shift || kind == EventKind::eviction) {
    mark_resources_dirty();
    return advance();
  } else if (get_wake_reason(target_index) != WakeReason::timer_node) {
    return resume_after_event(get_wake_subject(target_index));
  }
  if (fulfill_wait(wait_id)) return resume_after_event(get_state().waits[wait_id].process);
  return has_pending_work() ? advance() : HostAction();
}

// The process is running from here on, so an eviction by a dirty queue interrupts its next wait.
HostAction WaitMachine::resume_after_event(ProcessId process_id) {
  get_state().processes[process_id].status = ProcessStatus::running;
  get_state().resuming_process = process_id;
  return has_pending_work() ? advance() : resume_process();
}

void WaitMachine::expire_request(RequestId request_id, bool is_served) {
  resources.get_request_pool()[request_id].has_timer = false;
  if (is_served) {
    host_requests.release_units(resources, scheduler, request_id);
  } else {
    host_requests.cancel_request(resources, scheduler, request_id, CancelReason::reneged);
  }
  if (host_requests.has_pending_notification()) mark_resources_dirty();
}

[[gnu::noinline]] HostAction WaitMachine::advance() {
  while (true) {
    if (!get_state().notifications.empty()) return take_notification();
    if (get_state().submission.wait != kInvalidIndex) {
      if (!continue_submission()) return get_state().match.request;
    } else if (get_state().match.signal_waiter != kInvalidIndex) {
      if (!continue_emit()) return get_state().match.request;
    } else if (!get_state().dirty_queues.empty()) {
      if (!process_dirty_queue()) return get_state().match.request;
    } else if (get_state().pending_root != kInvalidIndex) {
      begin_submission();
    } else {
      return get_state().resuming_process == kInvalidIndex ? HostAction() : resume_process();
    }
  }
}

HostAction WaitMachine::resume_process() {
  const ProcessId process_id = get_state().resuming_process;
  ProcessRecord& process_record = get_state().processes[process_id];
  if (process_record.root != kInvalidIndex) {
    release_root(process_record);
    if (!get_state().notifications.empty()) return take_notification();
  }
  get_state().resuming_process = kInvalidIndex;
  get_state().operand = process_record.failed_wait;
  return {std::exchange(process_record.outcome, HostActionKind::resume), process_id};
}

HostAction WaitMachine::provide_verdict(Verdict verdict) {
  MatchCursor& match_cursor = get_state().match;
  TICKLESS_ASSERT(!match_cursor.request.is_idle() && match_cursor.verdict == Verdict::none && verdict != Verdict::none);
  if (verdict == Verdict::rejected && try_skip_rejected_pair()) return match_cursor.request;
  if (verdict != Verdict::error) {
    match_cursor.verdict = verdict;
    return advance();
  }
  match_cursor.is_scanning_items = false;
  if (get_state().submission.wait != kInvalidIndex) {
    fail_submission();
  } else {
    fail_wait(match_cursor.request.get_subject());
  }
  return advance();
}

[[gnu::noinline]] void WaitMachine::notify(HostActionKind kind, Index subject_index, Index operand) {
  get_state().notifications.push_back({{kind, subject_index}, operand});
}

HostAction WaitMachine::take_notification() {
  const auto [action, operand] = get_state().notifications[get_state().next_notification_index++];
  if (get_state().next_notification_index == get_state().notifications.size()) {
    get_state().notifications.clear();
    get_state().next_notification_index = 0;
  }
  get_state().operand = operand;
  return action;
}

void WaitMachine::mark_dirty(bool& is_dirty, DirtyQueue queue) {
  if (!std::exchange(is_dirty, true)) get_state().dirty_queues.push_back(queue);
}

void WaitMachine::mark_resources_dirty() {
  mark_dirty(get_state().are_resources_dirty, {DirtyQueue::Kind::resources, 0});
}

void WaitMachine::mark_store_dirty(Index store_index) {
  mark_dirty(buffers.stores[store_index].is_dirty, {DirtyQueue::Kind::store, store_index});
}

void WaitMachine::mark_container_dirty(Index container_index) {
  mark_dirty(buffers.containers[container_index].is_dirty, {DirtyQueue::Kind::container, container_index});
}

// Returns false if it is suspended for a verdict.
bool WaitMachine::process_dirty_queue() {
  const auto [kind, id] = get_state().dirty_queues[get_state().next_dirty_index];
  if (kind == DirtyQueue::Kind::store) {
    if (!match_store(id)) return false;
    buffers.stores[id].is_dirty = false;
  } else if (kind == DirtyQueue::Kind::container) {
    Container& container = buffers.containers[id];
    while (true) {
      const Index transfer = container.complete_next_transfer(buffers.transfers, scheduler.now());
      if (transfer == kInvalidIndex) break;
      fulfill_and_schedule(buffers.transfers[transfer].owner);
    }
    container.is_dirty = false;
  } else {
    process_grants();
    get_state().are_resources_dirty = false;
  }
  if (++get_state().next_dirty_index == get_state().dirty_queues.size()) {
    get_state().dirty_queues.clear();
    get_state().next_dirty_index = 0;
  }
  return true;
}

[[gnu::noinline]] void WaitMachine::process_grants() {
  while (const auto notification = host_requests.take_notification(resources, scheduler)) {
    const WaitId wait_id = resources.get_request(notification->request).owner;
    if (get_state().waits[wait_id].state == WaitState::waiting) {
      grant_allocation(wait_id);
      fulfill_and_schedule(wait_id);
    }
    // An earlier notification may have caused this request to be withdrawn.
    if (!notification->is_eviction || !get_state().waits[wait_id].is_held) continue;
    const Index evictor_index = notification->evictor_owner;
    evict_allocation(wait_id,
                     evictor_index == kInvalidIndex ? kInvalidIndex : get_state().get_request_process(evictor_index));
  }
}

HostAction WaitMachine::emit_signal(SignalHandle signal) {
  if (signal.index < get_state().signals.capacity() && get_state().signals[signal.index].key == signal.key) {
    get_state().match.signal_waiter = get_state().signals[signal.index].waiters.first;
  }
  return advance();
}

// Returns false if it is suspended for a verdict.
bool WaitMachine::continue_emit() {
  MatchCursor& match_cursor = get_state().match;
  while (match_cursor.signal_waiter != kInvalidIndex) {
    const WaitId wait_id = match_cursor.signal_waiter;
    const Verdict verdict =
        get_state().waits[wait_id].has_filter ? std::exchange(match_cursor.verdict, Verdict::none) : Verdict::accepted;
    if (verdict == Verdict::none) {
      match_cursor.request = {HostActionKind::offer_signal, wait_id};
      return false;
    }
    match_cursor.signal_waiter = get_state().waits[wait_id].next;
    if (verdict == Verdict::rejected) continue;
    get_state().signals[get_state().waits[wait_id].target].waiters.remove(get_state().waits, wait_id);
    fulfill_and_schedule(wait_id);
  }
  return true;
}

bool WaitMachine::try_transfer(Index container_index, double level_change, std::int32_t priority) {
  if (!buffers.containers[container_index].try_change(buffers.transfers, level_change, priority, scheduler.now()))
    return false;
  mark_container_dirty(container_index);
  return true;
}

}  // namespace tickless::core
