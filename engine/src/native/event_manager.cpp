#include "tickless/event_manager.hpp"

#include <cmath>
#include <utility>

#include "tickless/error.hpp"

namespace tickless {
namespace {

const core::QueueEntry* get_front_entry(core::EventQueue& queue) {
  const core::QueueEntry* queue_entry = queue.front();
  if (queue_entry == nullptr && queue.size() > 0) detail::throw_capacity_error(core::Status::out_of_memory, {});
  return queue_entry;
}

}  // namespace

EventManager::EventManager(EventManager&& other) noexcept {
  const auto guard = other.lock();
  swap_events(other);
}

EventManager& EventManager::operator=(EventManager&& other) noexcept {
  if (this == &other) return *this;
  // The old events are destroyed last, when both managers are consistent and unlocked.
  EventManager old_manager;
  const std::scoped_lock guard(mutex_, other.mutex_);
  swap_events(old_manager);
  swap_events(other);
  return *this;
}

EventManager::~EventManager() { EventManager::reset(); }

void EventManager::add(std::unique_ptr<Event> event) {
  if (!event) throw Error(Error::Code::invalid_argument, "event must not be null");
  const double time = event->time();
  if (!std::isfinite(time)) detail::throw_invalid_argument("an event's time must be finite", time, {});
  if (event->cancelled()) return;

  const auto guard = lock();
  if (const auto status = queue_.ensure_capacity(); status != core::Status::ok)
    detail::throw_capacity_error(status, {});
  // Adding zero turns -0 into 0, so that equal times have equal bits.
  const core::EventId event_id = queue_.push(time + 0.0, {}, event->priority());
  const std::size_t slot_index = core::get_slot_index(event_id);
  try {
    if (slot_index >= events_by_slot_.size()) events_by_slot_.resize(slot_index + 1);
  } catch (const std::bad_alloc&) {
    queue_.cancel(event_id);
    detail::throw_capacity_error(core::Status::out_of_memory, {});
  }
  event->owner_ = this;
  event->id_ = EventId{event_id};
  events_by_slot_[slot_index] = std::move(event);
}

Event* EventManager::peek() const {
  const auto guard = lock();
  const core::QueueEntry* queue_entry = get_front_entry(queue_);
  return queue_entry != nullptr ? events_by_slot_[queue_entry->slot].get() : nullptr;
}

std::unique_ptr<Event> EventManager::pop() {
  const auto guard = lock();
  const core::QueueEntry* queue_entry = get_front_entry(queue_);
  if (queue_entry == nullptr) return nullptr;
  std::unique_ptr<Event> event = std::move(events_by_slot_[queue_entry->slot]);
  queue_.pop(queue_entry->slot);
  event->owner_ = nullptr;
  return event;
}

void EventManager::reset() {
  const auto guard = lock();
  do {
    // The queue is empty before any destructor runs.
    const auto removed_events = std::exchange(events_by_slot_, {});
    queue_.clear();
  } while (queue_.size() > 0);
}

std::size_t EventManager::size() const {
  const auto guard = lock();
  return queue_.size();
}

void EventManager::discard_event(EventId event_id) {
  const auto guard = lock();
  const auto raw_id = static_cast<core::EventId>(event_id);
  if (!queue_.cancel(raw_id)) return;
  // The event is removed from the table first, because its destructor may grow the table.
  const auto removed_event = std::move(events_by_slot_[core::get_slot_index(raw_id)]);
}

void EventManager::swap_events(EventManager& other) noexcept {
  std::swap(queue_, other.queue_);
  std::swap(events_by_slot_, other.events_by_slot_);
  for (EventManager* owner_manager : {this, &other}) {
    for (const auto& event : owner_manager->events_by_slot_) {
      if (event) event->owner_ = owner_manager;
    }
  }
}

}  // namespace tickless
