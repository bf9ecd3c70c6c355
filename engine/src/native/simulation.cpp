// Scheduling and inspection. simulation_run.cpp has the dispatch loop.
#include "tickless/simulation.hpp"

#include <algorithm>
#include <cmath>
#include <new>

#include "tickless/event_manager.hpp"

namespace tickless {
namespace {

PendingEvent to_pending_event(const core::EventQueue& queue, std::uint32_t slot_index) {
  const core::EventRecord record = queue.get_record(slot_index);
  return {EventId{record.id}, record.time, record.priority};
}

}  // namespace

Simulation::Simulation(const SimulationOptions& options)
    : kernel_({options.seed, options.replication, options.start_time}), manager_(options.manager) {
  if (!std::isfinite(now())) detail::throw_invalid_argument("start_time must be finite", now(), {});
}

Simulation::~Simulation() { clear_state(); }

detail::ProcessRuntime& detail::ProcessRuntime::get_or_create(Simulation& sim) {
  if (!sim.runtime_) sim.runtime_ = make_ref<ProcessRuntime>(sim, sim.kernel_, sim.resources_);
  return *sim.runtime_;
}

EventId Simulation::schedule(std::unique_ptr<Event> event) {
  if (!event) throw_null_handler_error();
  const double time = event->time();
  return schedule_at(time, std::move(event));
}

EventId Simulation::add_event(ScheduleTime time, std::unique_ptr<Event> event) {
  if (!event) throw_null_handler_error();
  Event& added_event = *event;
  const EventId event_id = add_event(time, OwnedEvent{std::move(event)}, Priority{added_event.priority()});
  added_event.time_ = time.time;
  added_event.owner_ = this;
  added_event.id_ = event_id;
  if (added_event.cancelled()) cancel(event_id);
  return event_id;
}

bool Simulation::cancel(EventId event_id) {
  const auto raw_id = static_cast<core::EventId>(event_id);
  if (!kernel_.cancel(raw_id)) return false;
  // The slot of an engine event may be beyond the end of `handlers_`.
  if (core::get_slot_index(raw_id) < slot_count_) handlers_[core::get_slot_index(raw_id)].clear();
  return true;
}

bool Simulation::reschedule(EventId event_id, const RescheduleOptions& options) {
  if (options.delay && options.time) {
    throw Error(Error::Code::invalid_argument, "delay and time must not both be set", now());
  }
  core::Scheduler& scheduler = kernel_.scheduler;
  const auto raw_id = static_cast<core::EventId>(event_id);
  const core::Slot* slot = scheduler.get_queue().find(raw_id);
  const double old_time = slot != nullptr ? slot->time : now();
  const double time = options.delay ? scheduler.compute_time_after(*options.delay) : options.time.value_or(old_time);
  const std::int32_t priority = options.priority.value_or(slot != nullptr ? slot->priority : 0);

  const core::Status status = scheduler.reschedule(raw_id, time, priority);
  if (status == core::Status::not_pending) return false;
  if (status != core::Status::ok) {
    throw_schedule_error(status, options.delay ? kDelayRequirement : kTimeRequirement, options.delay.value_or(time));
  }
  if (core::get_slot_index(raw_id) >= slot_count_) return true;
  if (const auto* owned_event = handlers_[core::get_slot_index(raw_id)].get_if<OwnedEvent>()) {
    owned_event->event->time_ = time;
    owned_event->event->priority_ = priority;
  }
  return true;
}

std::optional<PendingEvent> Simulation::peek() const {
  core::EventQueue& queue = kernel_.scheduler.get_queue();
  if (queue.size() == 0) return std::nullopt;
  const core::QueueEntry* queue_entry = queue.front();
  if (queue_entry == nullptr) detail::throw_capacity_error(core::Status::out_of_memory, now());
  return to_pending_event(queue, queue_entry->slot);
}

std::vector<PendingEvent> Simulation::pending(std::size_t offset, std::size_t limit) const {
  core::EventQueue& queue = kernel_.scheduler.get_queue();
  const auto slots = queue.list_slots(static_cast<std::uint32_t>(std::min(offset, size())),
                                      static_cast<std::uint32_t>(std::min(limit, size())));
  if (!slots) detail::throw_capacity_error(core::Status::out_of_memory, now());
  std::vector<PendingEvent> events;
  events.reserve(slots->size());
  for (const std::uint32_t slot_index : *slots) events.push_back(to_pending_event(queue, slot_index));
  return events;
}

void Simulation::reset() {
  if (runtime_) runtime_->check_modifiable();
  // The destructors of the simulation's handlers may add events to the manager, and the reverse.
  clear_state();
  if (manager_ != nullptr) manager_->reset();
  clear_state();
}

void Simulation::clear_state() {
  // The queue is empty before any handler's destructor runs, and the next iteration discards what the destructors
  // schedule.
  do {
    // Coroutines are destroyed first, so that their scope guards can still use the simulation's objects.
    if (const auto runtime = runtime_) runtime->destroy_coroutines();
    const auto old_handlers = std::exchange(handlers_, {});
    const auto old_runtime = std::exchange(runtime_, {});
    if (old_runtime) old_runtime->detach();
    const auto old_networks = std::exchange(networks_, {});
    if (old_networks) old_networks->kernel = nullptr;
    slot_count_ = 0;
    event_count_before_reset_ = count_lifetime_events();
    tallies_.clear();
    levels_.clear();
    resources_.clear();
    kernel_.reset();
    if (old_runtime) old_runtime->clear_tables();
    if (old_networks) old_networks->remove_listeners();
  } while (runtime_ || networks_ || size() > 0);
}

void Simulation::reset_stats_at(double time) {
  if (const core::Status status = kernel_.set_warmup_time(time); status != core::Status::ok) {
    throw_schedule_error(status, kTimeRequirement, time);
  }
}

void Simulation::grow_handlers(core::EventId event_id) {
  const std::uint32_t new_count =
      std::max(core::get_slot_index(event_id) + 1, slot_count_ + std::min(slot_count_, 1024U));
  try {
    handlers_.resize(new_count);
    slot_count_ = new_count;
  } catch (const std::bad_alloc&) {
    kernel_.scheduler.cancel(event_id);
    detail::throw_capacity_error(core::Status::out_of_memory, now());
  }
}

void Simulation::throw_schedule_error(core::Status status, const char* requirement, double argument) const {
  if (status == core::Status::invalid_time) detail::throw_invalid_argument(requirement, argument, now());
  detail::throw_capacity_error(status, now());
}

void Simulation::throw_null_handler_error() const {
  throw Error(Error::Code::invalid_argument, "handler must not be null", now());
}

}  // namespace tickless
