#include <tuple>

#include "tickless/event_manager.hpp"
#include "tickless/simulation.hpp"

namespace tickless {
namespace {

/// Sets `flag` on construction and clears it on destruction.
class ScopedFlag {
 public:
  explicit ScopedFlag(bool& is_active) : is_active_(is_active) { is_active_ = true; }
  ScopedFlag(const ScopedFlag&) = delete;
  ScopedFlag& operator=(const ScopedFlag&) = delete;
  ~ScopedFlag() { is_active_ = false; }

 private:
  bool& is_active_;
};

Reason to_run_reason(core::StopReason stop_reason, double now) {
  switch (stop_reason) {
    case core::StopReason::empty:
      return Reason::empty;
    case core::StopReason::until:
      return Reason::until;
    case core::StopReason::max_events:
      return Reason::max_events;
    case core::StopReason::stopped:
      return Reason::stopped;
    default:
      detail::throw_capacity_error(core::Status::out_of_memory, now);
  }
}

}  // namespace

RunResult Simulation::run(const RunOptions& options) {
  if (is_running_) {
    throw Error(Error::Code::already_running, "run and step must not be called from a handler or a process", now());
  }
  if (runtime_) runtime_->check_modifiable();
  if (!(options.until >= now())) {
    detail::throw_invalid_argument("until must not be in the past", options.until, now());
  }
  const ScopedFlag running_guard(is_running_);
  const std::uint64_t initial_event_count = count_lifetime_events();
  const Reason reason =
      manager_ != nullptr ? dispatch_with_manager(options) : dispatch_events(options.until, options.max_events);
  if (const auto networks = networks_) networks->collect_output();
  return {reason, count_lifetime_events() - initial_event_count, now()};
}

Reason Simulation::dispatch_events(double until, std::uint64_t max_events) {
  kernel_.begin_run(until, max_events);
  for (;;) {
    const core::DispatchResult result = kernel_.dispatch_next();
    if (!result.is_event()) [[unlikely]] {
      if (result.get_stop_reason() != core::StopReason::refilled) return to_run_reason(result.get_stop_reason(), now());
      prefetch_handlers();
    } else if (core::get_owner(result.get_kind()) == core::EventOwner::user) [[likely]] {
      handlers_[result.get_subject()].consume();
    } else {
      execute_engine_event(result);
    }
  }
}

void Simulation::execute_engine_event(core::DispatchResult result) {
  if (core::get_owner(result.get_kind()) == core::EventOwner::network) {
    // The copy survives a reset by one of the listener's callbacks.
    return std::shared_ptr(networks_)->collect_output();
  }
  runtime_->execute_event(result.get_kind(), result.get_subject());
}

// In a large queue each handler is a cache miss. Prefetching a whole bucket overlaps the misses.
void Simulation::prefetch_handlers() const {
  for (const core::QueueEntry& queue_entry : kernel_.scheduler.get_queue().get_sorted_entries()) {
    if (queue_entry.slot < slot_count_) __builtin_prefetch(&handlers_[queue_entry.slot]);
  }
}

// Any handler, or another thread, may add to the manager, so it is polled before every event.
Reason Simulation::dispatch_with_manager(const RunOptions& options) {
  Reason reason = Reason::max_events;
  for (auto remaining_count = options.max_events; remaining_count > 0 && reason == Reason::max_events;
       --remaining_count) {
    // A finite end time keeps the run active if only idle shifts precede the manager's event.
    reason = dispatch_events(import_manager_event(options.until), 1);
  }
  return reason;
}

// An event remains in the manager until it is next to run. Returns the time of the manager's first event, up to
// `until`.
double Simulation::import_manager_event(double until) {
  const auto guard = manager_->lock();
  const Event* manager_event = manager_->peek();
  // A subclass with its own storage still contains the events that were cancelled.
  for (; manager_event != nullptr && manager_event->cancelled(); manager_event = manager_->peek()) manager_->pop();
  if (manager_event == nullptr || manager_event->time() > until) return until;
  const double time = manager_event->time();
  if (!(time >= now()))
    detail::throw_invalid_argument("the time of the manager's first event must not be in the past", time, now());

  core::EventQueue& queue = kernel_.scheduler.get_queue();
  if (const core::QueueEntry* first_entry = queue.front()) {
    const core::EventRecord queue_event = queue.get_record(first_entry->slot);
    const auto sort_key = std::tuple(time, core::EventPhase::ordinary, manager_event->priority());
    if (std::tuple(queue_event.time, queue_event.tag.get_phase(), queue_event.priority) <= sort_key) return time;
  }
  if (const core::Status status = queue.ensure_capacity(); status != core::Status::ok)
    detail::throw_capacity_error(status, now());
  schedule(manager_->pop());
  return time;
}

std::uint64_t Simulation::count_lifetime_events() const { return event_count_before_reset_ + event_count(); }

}  // namespace tickless
