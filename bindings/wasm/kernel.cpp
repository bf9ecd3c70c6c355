// The scheduler and the dispatch loop. Per-event calls are plain exports, which are about ten times cheaper than embind
// methods.
#include "tickless/kernel/kernel.hpp"

#include <emscripten/bind.h>
#include <emscripten/emscripten.h>

#include <memory>

#include "marshalling.hpp"
#include "processes.hpp"

namespace tickless::wasm {

using core::Kernel;

// Added to a HostAction to distinguish it from a dispatched event, whose kind is at most `arrival`. The sum remains a
// small integer for JavaScript engines.
constexpr std::int32_t kHostActionFlag = 16 << core::kSlotBits;
static_assert(core::EventTag(core::EventKind::arrival, core::kSlotMask).get_packed_bits() < kHostActionFlag);

extern "C" {

/// Returns the id of a new event with no options, or 0 if the event requires schedule().
EMSCRIPTEN_KEEPALIVE double try_schedule(Kernel* kernel, double delay) {
  return to_number(kernel->scheduler.try_schedule(delay, {}, 0));
}

/// Returns the new event's id, or a negated Status, as do schedule_at() and every().
EMSCRIPTEN_KEEPALIVE double schedule(Kernel* kernel, double delay, std::int32_t priority, core::EventKind kind) {
  core::Scheduler& scheduler = kernel->scheduler;
  return to_number(scheduler.schedule_at(scheduler.compute_time_after(delay), {kind, 0}, priority));
}

EMSCRIPTEN_KEEPALIVE double schedule_at(Kernel* kernel, double time, std::int32_t priority, core::EventKind kind) {
  return to_number(kernel->scheduler.schedule_at(time, {kind, 0}, priority));
}

EMSCRIPTEN_KEEPALIVE double schedule_periodic(Kernel* kernel, double period, std::int32_t priority) {
  return to_number(kernel->scheduler.schedule_periodic(period, priority));
}

/// Returns the event's kind and target as a DispatchResult word, or -1 if it was not pending.
EMSCRIPTEN_KEEPALIVE std::int32_t cancel(Kernel* kernel, double id) {
  const core::Slot* slot = kernel->scheduler.get_queue().find(to_id(id));
  if (slot == nullptr) return -1;
  const core::DispatchResult result(slot->tag.get_kind(), slot->tag.get_target());
  kernel->cancel(to_id(id));
  return result.get_encoded_word();
}

EMSCRIPTEN_KEEPALIVE core::Status reschedule(Kernel* kernel, double id, double time, std::int32_t priority) {
  return kernel->scheduler.reschedule(to_id(id), time, priority);
}

EMSCRIPTEN_KEEPALIVE void begin_run(Kernel* kernel, double until, double max_events, double horizon) {
  kernel->begin_run(until, to_count(max_events), horizon);
}

/// Returns a DispatchResult. It executes a process's event itself, and then returns kHostActionFlag plus a HostAction.
EMSCRIPTEN_KEEPALIVE std::int32_t dispatch_next(Kernel* kernel) {
  const core::DispatchResult result = kernel->dispatch_next();
  if (result.get_kind() == core::EventKind::user || !result.is_event() ||
      core::get_owner(result.get_kind()) != core::EventOwner::process) [[likely]] {
    return result.get_encoded_word();
  }
  return kHostActionFlag + execute_process_event(kernel, result.get_kind(), result.get_subject());
}

EMSCRIPTEN_KEEPALIVE std::int32_t dispatch_single_event(Kernel* kernel) {
  return kernel->dispatch_single_event().get_encoded_word();
}

/// Returns the address of the queue's upcoming entries.
EMSCRIPTEN_KEEPALIVE std::uintptr_t get_upcoming_address(Kernel* kernel) {
  return get_address(*kernel->scheduler.get_queue().get_sorted_entries().data());
}

EMSCRIPTEN_KEEPALIVE std::uint32_t get_upcoming_count(Kernel* kernel) {
  return kernel->scheduler.get_queue().get_sorted_entries().size();
}

EMSCRIPTEN_KEEPALIVE double now(Kernel* kernel) { return kernel->scheduler.now(); }

EMSCRIPTEN_KEEPALIVE double event_count(Kernel* kernel) { return to_number(kernel->scheduler.get_event_count()); }

EMSCRIPTEN_KEEPALIVE double get_current_event_id(Kernel* kernel) {
  return to_number(kernel->scheduler.get_current_event_id());
}

/// Writes the journal entry `index` to the result fields, and returns its type. Past the last entry, it clears the
/// journal and returns -1.
EMSCRIPTEN_KEEPALIVE std::int32_t read_journal(Kernel* kernel, std::uint32_t index) {
  core::TrivialVector<core::JournalEntry>& journal = kernel->scheduler.get_journal();
  if (index >= journal.size()) {
    journal.clear();
    return -1;
  }
  write_result(journal[index].event);
  return static_cast<std::int32_t>(journal[index].type);
}
}

namespace {

std::unique_ptr<Kernel> make_kernel(double seed, double replication, double start_time) {
  return std::make_unique<Kernel>(core::Settings{static_cast<std::uint64_t>(static_cast<std::int64_t>(seed)),
                                                 static_cast<std::uint64_t>(replication), start_time + 0.0});
}

core::EventQueue* get_queue(Kernel& kernel) { return &kernel.scheduler.get_queue(); }

bool set_warmup_time(Kernel& kernel, double time) { return kernel.set_warmup_time(time) == core::Status::ok; }

std::uint64_t get_fingerprint(Kernel& kernel) { return kernel.scheduler.get_fingerprint(); }

}  // namespace

EMSCRIPTEN_BINDINGS(kernel) {
  using core::StopReason;
  using emscripten::nonnull;
  using emscripten::ret_val;
  emscripten::enum_<StopReason>("StopReason")
      .value("empty", StopReason::empty)
      .value("until", StopReason::until)
      .value("maxEvents", StopReason::max_events)
      .value("stopped", StopReason::stopped)
      .value("outOfMemory", StopReason::out_of_memory)
      .value("observed", StopReason::observed)
      .value("handled", StopReason::handled)
      .value("refilled", StopReason::refilled);
  emscripten::class_<Kernel>("Kernel")
      .constructor(&make_kernel)
      .function("address", &get_address<Kernel>)
      .function("queue", &get_queue, emscripten::return_value_policy::reference(), nonnull<ret_val>())
      .function("fingerprint", &get_fingerprint)
      .function("observe", &Kernel::set_observed)
      .function("stop", &Kernel::stop)
      .function("reset", &Kernel::reset)
      .function("setWarmupTime", &set_warmup_time)
      .function("isStalled", &Kernel::is_stalled)
      .function("resetStats", &Kernel::reset_stats);
}

}  // namespace tickless::wasm
