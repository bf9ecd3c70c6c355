// Starts a wait tree. An `all` starts each child in order. A race first starts a child that is ready, so that the
// losers never join a queue or evict a holder; if none is ready, it starts every child.
#include <utility>

#include "tickless/process/wait_machine.hpp"

namespace tickless::core {

using SubmissionStep = SubmissionCursor::Step;

HostAction WaitMachine::submit_wait(ProcessId process_id) {
  ProcessRecord& process_record = get_state().processes[process_id];
  TICKLESS_ASSERT(process_record.status == ProcessStatus::running && process_record.root != kInvalidIndex);
  const WaitId root_id = process_record.root;
  WaitNode& wait_node = get_state().waits[root_id];
  if (has_pending_work() || process_record.interrupt_count > 0 ||
      get_state().immediate_wait_count >= kMaxImmediateWaitCount) [[unlikely]] {
    get_state().pending_root = root_id;
    return advance();
  }
  const bool is_verdict_required =
      wait_node.kind == WaitKind::get && wait_node.has_filter && !buffers.stores[wait_node.target].get_items().empty();
  if (wait_node.first_child != kInvalidIndex || is_verdict_required ||
      (wait_node.kind == WaitKind::join && wait_node.target == kInvalidIndex)) {
    get_state().submission = {.wait = root_id};
    if (!continue_submission()) return get_state().match.request;
  } else if (start_leaf(root_id) == Progress::yes) {  // Any other leaf starts in one step, and cannot fail.
    wait_node.state = WaitState::fulfilled;
    end_submission(root_id, true);
  } else {
    wait_node.state = WaitState::waiting;
    process_record.status = ProcessStatus::waiting;
  }
  if (has_pending_work()) return advance();
  return get_state().resuming_process == kInvalidIndex ? HostAction() : resume_process();
}

HostAction WaitMachine::try_get(WaitId wait_id) {
  TICKLESS_ASSERT(get_state().waits[wait_id].kind == WaitKind::get &&
                  get_state().waits[wait_id].process == kInvalidIndex);
  get_state().pending_root = wait_id;
  return advance();
}

void WaitMachine::begin_submission() {
  const WaitId root_id = std::exchange(get_state().pending_root, kInvalidIndex);
  if (const ProcessId process_id = get_state().waits[root_id].process; process_id != kInvalidIndex) {
    ProcessRecord& process_record = get_state().processes[process_id];
    if (process_record.interrupt_count > 0) {
      --process_record.interrupt_count;
      ++get_state().immediate_wait_count;
      process_record.outcome = HostActionKind::interrupt;
    }
    if (!process_record.is_always_resumed_by_event && get_state().immediate_wait_count >= kMaxImmediateWaitCount) {
      process_record.outcome = HostActionKind::stalled;
    }
    if (process_record.outcome != HostActionKind::resume) {
      get_state().resuming_process = process_id;
      return;
    }
  }
  get_state().submission = {.wait = root_id};
}

// Returns false if it is suspended for a verdict.
bool WaitMachine::continue_submission() {
  SubmissionCursor& submission_cursor = get_state().submission;
  while (submission_cursor.wait != kInvalidIndex) {
    const WaitId wait_id = submission_cursor.wait;
    WaitNode& wait_node = get_state().waits[wait_id];
    const bool is_start = submission_cursor.step == SubmissionStep::start;
    if (submission_cursor.step == SubmissionStep::started) {
      visit_after_start(wait_id);
    } else if (submission_cursor.step == SubmissionStep::checked) {
      visit_after_check(wait_id);
    } else if (wait_node.first_child == kInvalidIndex || wait_node.kind == WaitKind::acquire) {
      const Progress progress = is_start ? start_leaf(wait_id) : check_leaf(wait_id);
      if (progress == Progress::suspended) return false;
      if (progress == Progress::failed) {
        fail_submission();
        break;
      }
      submission_cursor.result = progress == Progress::yes;
      submission_cursor.step = is_start ? SubmissionStep::started : SubmissionStep::checked;
    } else if (!is_start) {
      wait_node.result =
          get_state().reservations.size();  // Until it starts, an `all` stores its position in the undo log here.
      submission_cursor.wait = wait_node.first_child;
    } else if (wait_node.state = WaitState::waiting; wait_node.kind == WaitKind::race) {
      visit_race_child(wait_id, wait_node.first_child);
    } else {
      wait_node.result = get_state().waits[wait_node.last_child].position + 1;
      visit_all_child(wait_id, wait_node.first_child);
    }
  }
  return true;
}

void WaitMachine::visit_after_start(WaitId wait_id) {
  SubmissionCursor& submission_cursor = get_state().submission;
  WaitNode& wait_node = get_state().waits[wait_id];
  wait_node.state = submission_cursor.result ? WaitState::fulfilled : WaitState::waiting;
  if (wait_node.parent == kInvalidIndex) return end_submission(wait_id, submission_cursor.result);
  WaitNode& parent_node = get_state().waits[wait_node.parent];
  if (parent_node.kind == WaitKind::race) {
    if (!submission_cursor.result) return visit_race_child(wait_node.parent, wait_node.next_sibling);
    resolve_race(wait_node.parent, wait_id);
    submission_cursor.wait = wait_node.parent;
    return;
  }
  if (submission_cursor.result) --parent_node.result;
  visit_all_child(wait_node.parent, wait_node.next_sibling);
}

// Moves the cursor to `child_id`, which is kInvalidIndex after the last one.
void WaitMachine::visit_all_child(WaitId all_id, WaitId child_id) {
  child_id = start_timers(child_id);
  const bool is_fulfilled = get_state().waits[all_id].result == 0;
  get_state().submission =
      child_id != kInvalidIndex
          ? SubmissionCursor{.wait = child_id}
          : SubmissionCursor{.step = SubmissionStep::started, .result = is_fulfilled, .wait = all_id};
}

// Moves the cursor to `child_id`, which is kInvalidIndex at the end of a pass.
void WaitMachine::visit_race_child(WaitId race_id, WaitId child_id) {
  WaitNode& wait_node = get_state().waits[race_id];
  if (!wait_node.is_second_pass) {
    // These kinds are never ready, and are the most common children of a race.
    while (child_id != kInvalidIndex &&
           (get_state().waits[child_id].kind == WaitKind::timer || get_state().waits[child_id].kind == WaitKind::use)) {
      child_id = get_state().waits[child_id].next_sibling;
    }
    if (child_id != kInvalidIndex) {
      get_state().submission = {.step = SubmissionStep::check, .wait = child_id, .check_root = child_id};
      return;
    }
    wait_node.is_second_pass = true;
    child_id = wait_node.first_child;
  }
  child_id = start_timers(child_id);
  get_state().submission = child_id != kInvalidIndex
                               ? SubmissionCursor{.wait = child_id}
                               : SubmissionCursor{.step = SubmissionStep::started, .wait = race_id};
}

void WaitMachine::end_submission(WaitId root_id, bool is_fulfilled) {
  get_state().submission.wait = kInvalidIndex;
  const ProcessId process_id = get_state().waits[root_id].process;
  if (process_id == kInvalidIndex) return free_node(root_id);
  ProcessRecord& process_record = get_state().processes[process_id];
  if (!is_fulfilled) {
    process_record.status = ProcessStatus::waiting;
  } else if (process_record.is_always_resumed_by_event) {
    schedule_resume(process_id, process_record.outcome);
  } else {
    ++get_state().immediate_wait_count;
    get_state().resuming_process = process_id;
  }
}

// The leaf under the cursor has failed.
[[gnu::noinline]] void WaitMachine::fail_submission() {
  const WaitId failed_wait = get_state().submission.wait;
  undo_reservations(0);
  WaitId root_id = failed_wait;
  for (WaitId wait_id = failed_wait; wait_id != kInvalidIndex; wait_id = get_state().waits[wait_id].parent) {
    withdraw_wait(wait_id);
    root_id = wait_id;
  }
  if (const ProcessId process_id = get_state().waits[failed_wait].process; process_id != kInvalidIndex) {
    get_state().processes[process_id].outcome = HostActionKind::fail;
    get_state().processes[process_id].failed_wait = failed_wait;
  }
  end_submission(root_id, true);
}

// Starts the timers from the sibling `wait_id` on, which require no cursor. Returns the first other sibling that has
// not started.
WaitId WaitMachine::start_timers(WaitId wait_id) {
  for (; wait_id != kInvalidIndex; wait_id = get_state().waits[wait_id].next_sibling) {
    WaitNode& wait_node = get_state().waits[wait_id];
    if (wait_node.state != WaitState::created) continue;
    if (wait_node.kind != WaitKind::timer) break;
    wait_node.state = WaitState::waiting;
    start_timer(wait_id);
  }
  return wait_id;
}

void WaitMachine::start_timer(WaitId wait_id) {
  WaitNode& wait_node = get_state().waits[wait_id];
  if (wait_node.time == kUnlimited) return;
  // A timer in a race expires after the ordinary events at its time, so that it loses every tie.
  const EventKind kind = wait_node.is_in_race ? EventKind::late_wake : EventKind::wake;
  wait_node.event =
      scheduler.schedule_internal_noinline(wait_node.time, {kind, make_wake_target(WakeReason::timer_node, wait_id)});
}

// Returns `yes` if the leaf is fulfilled immediately, and `no` if it now waits.
[[gnu::always_inline]] inline WaitMachine::Progress WaitMachine::start_leaf(WaitId wait_id) {
  const WaitNode& wait_node = get_state().waits[wait_id];
  switch (wait_node.kind) {
    case WaitKind::timer:
      start_timer(wait_id);
      return Progress::no;
    case WaitKind::use:
    case WaitKind::acquire:
      return start_request(wait_id);
    case WaitKind::put:
      return start_put(wait_id);
    case WaitKind::get:
      return take_matching_item(wait_id);
    case WaitKind::transfer:
      return start_transfer(wait_id);
    case WaitKind::signal:
      get_state().signals[wait_node.target].waiters.push_back(get_state().waits, wait_id);
      return Progress::no;
    case WaitKind::join:
      if (wait_node.target == kInvalidIndex) return wait_node.result == 1 ? Progress::failed : Progress::yes;
      get_state().processes[wait_node.target].joiners.push_back(get_state().waits, wait_id);
      return Progress::no;
    case WaitKind::race:
    case WaitKind::all:
      break;
  }
  TICKLESS_ASSERT(wait_node.kind == WaitKind::all);
  return Progress::yes;
}

}  // namespace tickless::core
