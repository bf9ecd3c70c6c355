#include "tickless/detail/process_runtime.hpp"

#include <string>

namespace tickless::detail {
namespace {

using core::HostAction;
using core::HostActionKind;

bool is_resumption(HostAction action) { return !action.is_idle() && action.get_kind() <= HostActionKind::stalled; }

}  // namespace

void ProcessRuntime::execute_event(core::EventKind kind, core::Index target_index) {
  const RefPtr<ProcessRuntime> self(this);  // The model's code may reset the simulation.
  HostAction action = get_machine().execute_event(kind, target_index);
  while (true) {
    while (!action.is_idle()) {
      action = is_resumption(action) ? waiters_[action.get_subject()]->resume(*this, action.get_kind())
                                     : perform_passive_action(action);
    }
    if (!deferred_objects_.empty()) [[unlikely]] {
      destroy_deferred_objects();
    }
    if (is_stale()) return;
    action = kernel_->continue_dispatch({});
    if (action.is_idle()) return;
  }
}

void ProcessRuntime::perform_actions(HostAction action) {
  drain_actions(action);
  if (!deferred_objects_.empty()) destroy_deferred_objects();
}

void ProcessRuntime::drain_actions(HostAction action) {
  while (!action.is_idle()) action = perform_passive_action(action);
}

// Performs a verdict request or a notification.
HostAction ProcessRuntime::perform_passive_action(HostAction action) {
  TICKLESS_ASSERT(!is_resumption(action));
  const core::Index subject_index = action.get_subject();
  const core::Index operand = get_machine().get_operand();
  switch (action.get_kind()) {
    case HostActionKind::test_item:
      return get_machine().provide_verdict(call_predicate(subject_index, items_[operand].get()));
    case HostActionKind::offer_signal:
      return get_machine().provide_verdict(call_predicate(subject_index, emitted_value));
    case HostActionKind::item_discarded:
      defer_destruction(std::move(get_item(subject_index)));
      break;
    case HostActionKind::evicted: {
      Waiter* owner_process = find_waiter(get_machine().get_wait(subject_index).process);
      Waiter* recipient_waiter =
          owner_process != nullptr ? owner_process : slots_[subject_index].eviction_listener.get();
      if (recipient_waiter != nullptr) recipient_waiter->handle_eviction(*this, subject_index, find_waiter(operand));
      [[fallthrough]];
    }
    default:
      invalidate_allocation(subject_index);
  }
  return get_machine().advance();
}

core::Verdict ProcessRuntime::call_predicate(core::WaitId wait_id, const void* value) {
  if (is_closing_) return core::Verdict::rejected;  // The predicate's frame may have been destroyed.
  Waiter* const caller = std::exchange(running_process, nullptr);
  is_in_predicate_ = true;
  core::Verdict verdict = core::Verdict::error;
  try {
    verdict =
        slots_[wait_id].predicate(slots_[wait_id].context, value) ? core::Verdict::accepted : core::Verdict::rejected;
  } catch (...) {
    slots_[wait_id].error = std::current_exception();
  }
  is_in_predicate_ = false;
  running_process = caller;
  return verdict;
}

void ProcessRuntime::invalidate_allocation(core::WaitId wait_id) {
  WaitSlot& slot = slots_[wait_id];
  slot.allocation_serial = 0;
  if (slot.eviction_listener) defer_destruction(std::move(slot.eviction_listener));
}

void ProcessRuntime::destroy_deferred_objects() {
  const RefPtr<ProcessRuntime> self(this);
  // A destructor may reenter this function. Detaching the list makes the recursion depth independent of its length.
  while (!deferred_objects_.empty()) {
    std::vector<AnyBox> objects = std::exchange(deferred_objects_, {});
    objects.clear();
    if (deferred_objects_.empty()) deferred_objects_.swap(objects);  // Retains the capacity.
  }
}

void ProcessRuntime::destroy_coroutines() {
  is_closing_ = true;
  // A destructor may start a process, which the next pass destroys, or reset the simulation, which clears the table.
  const Waiter* const caller = running_process;
  for (std::uint64_t previous_serial = 0; std::exchange(previous_serial, last_serial_) != last_serial_;) {
    for (core::ProcessId process_id = 0; process_id < waiters_.size(); ++process_id) {
      const RefPtr<Waiter> waiter = waiters_[process_id];
      if (waiter && waiter.get() != caller) waiter->destroy_frames();
    }
  }
}

void ProcessRuntime::clear_tables() {
  TICKLESS_ASSERT(is_stale());
  std::exchange(waiters_, {});
  std::exchange(slots_, {});
  std::exchange(items_, {});
  std::exchange(deferred_objects_, {});
  release_cached_blocks();
}

void ProcessRuntime::throw_modification_error() const {
  if (is_stale()) throw_stale_object_error();
  throw Error(Error::Code::invalid_wait, "a filter or a predicate must not modify its simulation", now());
}

void ProcessRuntime::throw_foreign_wait_error() const {
  if (is_stale()) throw_stale_object_error();
  throw Error(Error::Code::invalid_wait,
              "the awaited object belongs to another simulation, predates a reset, or was created outside a process",
              now());
}

void ProcessRuntime::throw_no_current_process_error() const {
  check_modifiable();
  throw Error(Error::Code::invalid_wait,
              "an awaitable must be created in a process of its simulation, and reset() ends every process; "
              "a handler passes a callback, or uses schedule, try_put or try_get",
              now());
}

void ProcessRuntime::throw_wait_error(core::WaitError error, double duration, double timeout) const {
  const std::string precision =
      " must be 0, or large enough to advance the clock, which is less precise at large times";
  switch (error) {
    case core::WaitError::invalid_time:
      throw_invalid_argument("a deadline must not be in the past or overflow the clock", duration, now());
    case core::WaitError::duration_too_small:
      throw_invalid_argument("a delay or duration" + precision, duration, now());
    case core::WaitError::timeout_too_small:
      throw_invalid_argument("patience" + precision, timeout, now());
    case core::WaitError::self_join:
      throw Error(Error::Code::invalid_wait, "a process must not await itself", now());
    case core::WaitError::event_limit:
      throw_capacity_error(core::Status::limit, now());
    case core::WaitError::record_limit:
      throw_capacity_error(core::Status::limit,
                           {core::ObjectPool<core::WaitNode>::kMaxRecordCount, "processes, waits or stored items"},
                           now());
    default:
      throw_capacity_error(core::Status::out_of_memory, now());
  }
}

}  // namespace tickless::detail
