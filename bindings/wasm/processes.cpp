// The WaitMachine, for bindings/ts/process, which validates every argument. kInvalidIndex is -1 in JavaScript.
#include "processes.hpp"

#include <emscripten/bind.h>
#include <emscripten/emscripten.h>

#include <cmath>

#include "marshalling.hpp"
#include "tickless/kernel/kernel.hpp"

namespace tickless::wasm {

using core::HostAction;
using core::HostActionKind;
using core::Index;
using core::Kernel;
using core::ProcessId;
using core::WaitId;

namespace {

double to_signed_number(Index index) { return static_cast<std::int32_t>(index); }

// Returns the new index, or the negated WaitError.
std::int32_t encode_result(core::AddResult result) {
  return result.error == core::WaitError::none ? static_cast<std::int32_t>(result.id)
                                               : -static_cast<std::int32_t>(result.error);
}

// Returns the action's word, and writes its operand to the first result field.
[[gnu::always_inline]] std::int32_t encode_action(Kernel* kernel, HostAction action) {
  if (action.get_kind() > HostActionKind::interrupt) result_buffer[0] = to_signed_number(kernel->processes.operand);
  return action.get_encoded_word();
}

[[gnu::noinline]] std::int32_t continue_dispatch(Kernel* kernel, HostAction action) {
  return encode_action(kernel, kernel->continue_dispatch(action));
}

// As the parent of a node, this makes it the root. A leaf is also submitted, which saves a call, and its id is written
// to the third result field.
constexpr WaitId kSubmitAsRoot = core::kInvalidIndex - 1;

core::WaitPosition to_position(ProcessId process_id, WaitId parent_id) {
  return {process_id, parent_id == kSubmitAsRoot ? core::kInvalidIndex : parent_id};
}

[[gnu::always_inline]] std::int32_t complete_add(Kernel* kernel, ProcessId process_id, WaitId parent_id,
                                                 core::AddResult result) {
  if (parent_id != kSubmitAsRoot || result.error != core::WaitError::none) return encode_result(result);
  result_buffer[2] = to_signed_number(result.id);
  return continue_dispatch(kernel, kernel->submit_wait(process_id));
}

}  // namespace

extern "C" {

// These return a HostAction. The dispatch loop calls the first five, which continue with the next process event.

[[gnu::noinline]] EMSCRIPTEN_KEEPALIVE std::int32_t execute_process_event(Kernel* kernel, core::EventKind kind,
                                                                          Index target_index) {
  return continue_dispatch(kernel, kernel->execute_event(kind, target_index));
}

/// Returns -1 if the timeout requires add_timeout().
EMSCRIPTEN_KEEPALIVE std::int32_t try_sleep(Kernel* kernel, ProcessId process_id, double delay) {
  if (!kernel->try_sleep(process_id, delay)) return -1;
  return encode_action(kernel, kernel->continue_dispatch({}));
}

/// Returns -1 if the wait requires add_deadline().
EMSCRIPTEN_KEEPALIVE std::int32_t try_sleep_until(Kernel* kernel, ProcessId process_id, double time) {
  return kernel->try_sleep_until(process_id, time) ? continue_dispatch(kernel, {}) : -1;
}

EMSCRIPTEN_KEEPALIVE std::int32_t submit_wait(Kernel* kernel, ProcessId process_id) {
  return continue_dispatch(kernel, kernel->submit_wait(process_id));
}

/// After a failure, it dispatches no event, so that the host can throw the error out of the run.
EMSCRIPTEN_KEEPALIVE std::int32_t finish_process(Kernel* kernel, ProcessId process_id, bool has_failed) {
  kernel->finish_process(process_id, has_failed);
  const HostAction action = kernel->has_pending_work() ? kernel->advance() : HostAction();
  return has_failed ? encode_action(kernel, action) : continue_dispatch(kernel, action);
}

EMSCRIPTEN_KEEPALIVE std::int32_t advance_waits(Kernel* kernel) { return encode_action(kernel, kernel->advance()); }

EMSCRIPTEN_KEEPALIVE std::int32_t provide_verdict(Kernel* kernel, core::Verdict verdict) {
  return encode_action(kernel, kernel->provide_verdict(verdict));
}

EMSCRIPTEN_KEEPALIVE std::int32_t discard_wait(Kernel* kernel, ProcessId process_id) {
  kernel->discard_wait(process_id);
  return advance_waits(kernel);
}

EMSCRIPTEN_KEEPALIVE std::int32_t interrupt_process(Kernel* kernel, ProcessId process_id) {
  kernel->interrupt(process_id);
  return advance_waits(kernel);
}

EMSCRIPTEN_KEEPALIVE std::int32_t release_allocation(Kernel* kernel, WaitId allocation) {
  kernel->release_allocation(allocation);
  return advance_waits(kernel);
}

EMSCRIPTEN_KEEPALIVE std::int32_t emit_signal(Kernel* kernel, double key, Index index) {
  return encode_action(kernel, kernel->emit_signal({key, index}));
}

EMSCRIPTEN_KEEPALIVE std::int32_t try_get(Kernel* kernel, WaitId wait_id) {
  return encode_action(kernel, kernel->try_get(wait_id));
}

/// Returns a negated WaitError on failure. Writes the item's entry, or -1 if the store is full, to the second field.
EMSCRIPTEN_KEEPALIVE std::int32_t try_put(Kernel* kernel, Index store_index, std::int32_t priority, double key) {
  const core::AddResult result = kernel->try_put(store_index, priority, key);
  result_buffer[1] = to_signed_number(result.id);
  return result.error == core::WaitError::none ? advance_waits(kernel) : encode_result(result);
}

/// Returns -1 if the transfer would have to wait.
EMSCRIPTEN_KEEPALIVE std::int32_t try_transfer(Kernel* kernel, Index container_index, double level_change,
                                               std::int32_t priority) {
  return kernel->try_transfer(container_index, level_change, priority) ? advance_waits(kernel) : -1;
}

// These return a new index, or a negated WaitError. `parent` may be kSubmitAsRoot.

EMSCRIPTEN_KEEPALIVE std::int32_t start_process(Kernel* kernel) { return encode_result(kernel->start_process()); }

EMSCRIPTEN_KEEPALIVE std::int32_t add_timeout(Kernel* kernel, ProcessId process_id, WaitId parent_id, double delay) {
  return complete_add(kernel, process_id, parent_id, kernel->add_timeout(to_position(process_id, parent_id), delay));
}

EMSCRIPTEN_KEEPALIVE std::int32_t add_deadline(Kernel* kernel, ProcessId process_id, WaitId parent_id, double time) {
  return complete_add(kernel, process_id, parent_id, kernel->add_deadline(to_position(process_id, parent_id), time));
}

EMSCRIPTEN_KEEPALIVE std::int32_t add_request(Kernel* kernel, ProcessId process_id, WaitId parent_id,
                                              Index resource_index, std::int32_t priority, double duration,
                                              double amount, double timeout) {
  if (parent_id == kSubmitAsRoot && duration >= 0 &&
      kernel->try_use(process_id, resource_index, {0, static_cast<double>(priority), duration, amount, timeout})) {
    return continue_dispatch(kernel, kernel->has_pending_work() ? kernel->advance() : HostAction());
  }
  return complete_add(kernel, process_id, parent_id,
                      kernel->add_request(to_position(process_id, parent_id), resource_index,
                                          {0, static_cast<double>(priority), duration, amount, timeout}));
}

/// Writes the item's entry to the second result field.
EMSCRIPTEN_KEEPALIVE std::int32_t add_put(Kernel* kernel, ProcessId process_id, WaitId parent_id, Index store_index,
                                          std::int32_t priority, double key) {
  const core::AddResult result = kernel->add_put(to_position(process_id, parent_id), store_index, priority, key);
  if (result.error == core::WaitError::none) result_buffer[1] = kernel->processes.waits[result.id].record;
  return complete_add(kernel, process_id, parent_id, result);
}

EMSCRIPTEN_KEEPALIVE std::int32_t add_get(Kernel* kernel, ProcessId process_id, WaitId parent_id, Index store_index,
                                          bool has_filter, double key) {
  return complete_add(kernel, process_id, parent_id,
                      kernel->add_get(to_position(process_id, parent_id), store_index, has_filter, key));
}

EMSCRIPTEN_KEEPALIVE std::int32_t add_transfer(Kernel* kernel, ProcessId process_id, WaitId parent_id,
                                               Index container_index, double level_change, std::int32_t priority) {
  return complete_add(
      kernel, process_id, parent_id,
      kernel->add_transfer(to_position(process_id, parent_id), container_index, level_change, priority));
}

/// Writes the signal's new index to the second result field.
EMSCRIPTEN_KEEPALIVE std::int32_t add_signal_wait(Kernel* kernel, ProcessId process_id, WaitId parent_id, double key,
                                                  Index index, bool has_predicate) {
  core::SignalHandle signal{key, index};
  const core::AddResult result = kernel->add_signal_wait(to_position(process_id, parent_id), signal, has_predicate);
  result_buffer[1] = to_signed_number(signal.index);
  return complete_add(kernel, process_id, parent_id, result);
}

EMSCRIPTEN_KEEPALIVE std::int32_t add_join(Kernel* kernel, ProcessId process_id, WaitId parent_id, ProcessId target_id,
                                           bool has_failed) {
  return complete_add(kernel, process_id, parent_id,
                      kernel->add_join(to_position(process_id, parent_id), target_id, has_failed));
}

EMSCRIPTEN_KEEPALIVE std::int32_t add_combinator(Kernel* kernel, ProcessId process_id, WaitId parent_id, bool is_race) {
  const core::WaitKind kind = is_race ? core::WaitKind::race : core::WaitKind::all;
  return encode_result(kernel->add_combinator(to_position(process_id, parent_id), kind));
}

// Other operations and queries.

EMSCRIPTEN_KEEPALIVE double get_time_after(Kernel* kernel, double delay) {
  core::Scheduler& scheduler = kernel->scheduler;
  return delay >= 0 && scheduler.accept_duration(delay) ? scheduler.now() + delay : std::nan("");
}

EMSCRIPTEN_KEEPALIVE void transfer_allocation(Kernel* kernel, WaitId allocation, ProcessId owner_id) {
  kernel->transfer_allocation(allocation, owner_id);
}

/// Returns whether `process_id` owns the allocation, and marks it as returned if so.
EMSCRIPTEN_KEEPALIVE bool mark_returned(Kernel* kernel, WaitId allocation, ProcessId process_id) {
  if (kernel->processes.waits[allocation].process != process_id) return false;
  kernel->mark_returned(allocation);
  return true;
}

EMSCRIPTEN_KEEPALIVE std::uintptr_t get_resumed_result_address(Kernel* kernel) {
  return get_address(kernel->processes.resumed_result);
}

EMSCRIPTEN_KEEPALIVE Index get_wait_result(Kernel* kernel, WaitId wait_id) {
  return kernel->processes.waits[wait_id].result;
}
EMSCRIPTEN_KEEPALIVE Index get_wait_process(Kernel* kernel, WaitId wait_id) {
  return kernel->processes.waits[wait_id].process;
}
EMSCRIPTEN_KEEPALIVE double get_grant_time(Kernel* kernel, WaitId wait_id) {
  return kernel->processes.waits[wait_id].time;
}

EMSCRIPTEN_KEEPALIVE bool has_joiners(Kernel* kernel, ProcessId process_id) {
  return !kernel->processes.processes[process_id].joiners.empty();
}

EMSCRIPTEN_KEEPALIVE bool has_allocations(Kernel* kernel, ProcessId process_id) {
  return !kernel->processes.processes[process_id].allocations.empty();
}
}

EMSCRIPTEN_BINDINGS(processes) {
  emscripten::enum_<HostActionKind>("HostActionKind")
      .value("idle", HostActionKind::idle)
      .value("resume", HostActionKind::resume)
      .value("interrupt", HostActionKind::interrupt)
      .value("fail", HostActionKind::fail)
      .value("stalled", HostActionKind::stalled)
      .value("testItem", HostActionKind::test_item)
      .value("offerSignal", HostActionKind::offer_signal)
      .value("evicted", HostActionKind::evicted)
      .value("released", HostActionKind::released)
      .value("itemDiscarded", HostActionKind::item_discarded);
  using core::Verdict;
  emscripten::enum_<Verdict>("Verdict")
      .value("rejected", Verdict::rejected)
      .value("accepted", Verdict::accepted)
      .value("error", Verdict::error);
  using core::WaitError;
  emscripten::enum_<WaitError>("WaitError")
      .value("invalidTime", WaitError::invalid_time)
      .value("durationTooSmall", WaitError::duration_too_small)
      .value("timeoutTooSmall", WaitError::timeout_too_small)
      .value("selfJoin", WaitError::self_join)
      .value("eventLimit", WaitError::event_limit)
      .value("recordLimit", WaitError::record_limit)
      .value("outOfMemory", WaitError::out_of_memory);
}

}  // namespace tickless::wasm
