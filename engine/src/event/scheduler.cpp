#include "tickless/event/scheduler.hpp"

#include <algorithm>

#include "tickless/containers/memory.hpp"

namespace tickless::core {

std::uint64_t Scheduler::get_fingerprint() const {
  const std::uint64_t mixed_hash = (hash_ ^ (hash_ >> 32)) * kHashFactor;
  return mixed_hash ^ (mixed_hash >> 29);
}

ScheduleResult Scheduler::schedule_periodic(double period, std::int32_t priority) {
  if (!(period > 0 && now_ + period > now_)) return {0, Status::invalid_time};
  if (free_timers_.empty()) {
    if (timers_.size() == timers_.capacity() &&
        !can_allocate_with_reserve(2 * sizeof(PeriodicTimer) * timers_.size())) {
      return {0, Status::out_of_memory};
    }
    free_timers_.push_back(timers_.size());
    timers_.push_back({});
  }
  const std::uint32_t index = free_timers_.back();
  timers_[index] = PeriodicTimer(now_, period);
  const double time = std::max(timers_[index].compute_next_time(), now_);
  if (const Status status = is_valid_time(time) ? ensure_capacity() : Status::invalid_time; status != Status::ok)
    return {0, status};
  free_timers_.pop_back();
  return {schedule_internal_noinline(time, {EventKind::series, index}, priority)};
}

void Scheduler::schedule_deferred(DeferredEvent event, EventKind kind) {
  if (event.time > kMaxTime) return;
  const EventId event_id = queue_.push_deferred(event.time, {kind, event.target}, event.priority, event.sequence);
  if (is_journal_enabled_) record_change(JournalEntry::Type::schedule, event_id);
}

void Scheduler::repeat_event(std::uint32_t index, std::uint32_t timer_index) {
  const double time = std::max(timers_[timer_index].compute_next_time(), now_);
  if (time > kMaxTime) {
    free_timers_.push_back(timer_index);
    queue_.pop(index);
    return;
  }
  queue_.repeat_event(index, time);
  if (is_journal_enabled_) record_change(JournalEntry::Type::schedule, current_);
}

bool Scheduler::cancel(EventId event_id) {
  const Slot* slot = queue_.find(event_id);
  if (slot == nullptr) return false;
  if (slot->tag.get_kind() == EventKind::series) free_timers_.push_back(slot->tag.get_target());
  if (is_journal_enabled_) record_change(JournalEntry::Type::cancel, event_id);
  return queue_.cancel(event_id);
}

Status Scheduler::reschedule(EventId event_id, double time, std::int32_t priority) {
  if (!is_valid_time(time)) return Status::invalid_time;
  const Slot* slot = queue_.find(event_id);
  if (slot == nullptr) return Status::not_pending;
  if (slot->tag.get_kind() == EventKind::series && time != slot->time) {
    PeriodicTimer& periodic_timer = timers_[slot->tag.get_target()];
    periodic_timer = PeriodicTimer(time, periodic_timer.get_period());
  }
  queue_.move(event_id, time + 0.0, priority);
  if (is_journal_enabled_) record_change(JournalEntry::Type::reschedule, event_id);
  return Status::ok;
}

void Scheduler::reset(double start_time) {
  now_ = start_time + 0.0;
  event_count_ = 0;
  hash_ = kHashFactor;
  current_ = 0;
  duration_guard_ = {};
  delay_guard_ = {};
  queue_.clear();
  timers_ = {};
  free_timers_ = {};
  journal_ = {};
}

void Scheduler::record_change(JournalEntry::Type type, EventId event_id) {
  journal_.push_back({type, queue_.get_record(get_slot_index(event_id))});
}

}  // namespace tickless::core
