#pragma once

#include <bit>
#include <cstdint>
#include <limits>

#include "tickless/containers/assert.hpp"
#include "tickless/containers/status.hpp"
#include "tickless/containers/trivial_vector.hpp"
#include "tickless/event/duration_guard.hpp"
#include "tickless/event/event_queue.hpp"
#include "tickless/event/event_tag.hpp"
#include "tickless/event/periodic_timer.hpp"

namespace tickless::core {

/// The id of a new event, or the status that explains why it was not scheduled.
struct ScheduleResult {
  EventId id = 0;
  Status status = Status::ok;
};

/// One change to the queue, recorded for observers.
struct JournalEntry {
  enum class Type : std::uint8_t { schedule, cancel, reschedule };
  Type type;
  EventRecord event;
};

/// An event that has a sequence number but no slot. If it is next, it is dispatched without entering the queue;
/// otherwise it must be passed to schedule_deferred() before the host can read the queue.
struct DeferredEvent {
  double time = std::numeric_limits<double>::infinity();  ///< Infinite if there is no event.
  std::uint64_t sequence = 0;
  std::int32_t priority = 0;
  std::uint32_t target = 0;
};

/// The clock and its event queue. The clock never decreases, and no pending event precedes it.
class Scheduler {
 public:
  static constexpr double kMaxTime = std::numeric_limits<double>::max();

  explicit Scheduler(double start_time = 0) : now_(start_time + 0.0) {}

  [[nodiscard]] double now() const { return now_; }
  [[nodiscard]] std::uint32_t size() const { return queue_.size(); }
  [[nodiscard]] std::uint64_t get_event_count() const { return event_count_; }
  /// Returns the id of the most recently dispatched event.
  [[nodiscard]] EventId get_current_event_id() const { return current_; }
  /// Returns a hash of the time, priority and sequence number of every dispatched event.
  [[nodiscard]] std::uint64_t get_fingerprint() const;

  [[nodiscard]] bool is_pending(EventId event_id) const { return queue_.find(event_id) != nullptr; }
  /// Returns the time of the pending event `event_id`.
  [[nodiscard]] double get_event_time(EventId event_id) const {
    TICKLESS_ASSERT(is_pending(event_id));
    return queue_.get_slot(get_slot_index(event_id)).time;
  }
  /// Returns the queue, for reading only: modify events through the scheduler.
  EventQueue& get_queue() { return queue_; }

  /// Ensures that the queue can accept an event for a user's request. Call it before schedule_internal().
  [[nodiscard]] Status ensure_capacity() { return queue_.ensure_capacity(); }

  /// Adds an engine event at `time`, which is now or later. A time that has overflowed becomes kMaxTime.
  [[gnu::always_inline]] EventId schedule_internal(double time, EventTag tag, std::int32_t priority = 0) {
    return add_event(time < kMaxTime ? time : kMaxTime, tag, priority);
  }

  /// An out-of-line schedule_internal() for cold call sites, which reduces the Wasm module's size.
  [[gnu::noinline]] EventId schedule_internal_noinline(double time, EventTag tag, std::int32_t priority = 0) {
    return schedule_internal(time, tag, priority);
  }

  /// A schedule_internal() that is inlined only in code that is optimized for speed.
  EventId schedule_timer(double time, EventTag tag) { return schedule_internal(time, tag); }

  /// Reserves a sequence number for an event at `time`, which is now or later and not -0. Infinity means no event.
  [[nodiscard]] DeferredEvent defer_event(double time, std::uint32_t target_index, std::int32_t priority) {
    return {time, queue_.reserve_sequence_number(), priority, target_index};
  }

  /// Adds `event` to the queue unless its time is infinite. No event of its phase may have been added since
  /// defer_event().
  [[gnu::noinline]] void schedule_deferred(DeferredEvent event, EventKind kind);

  /// Advances the clock to a deferred `event` that precedes every pending event, and counts it as dispatched.
  [[gnu::always_inline]] void dispatch_event(const DeferredEvent& event) {
    record_dispatch(event.time, event.sequence, event.priority);
  }

  /// Adds a user event at `time`.
  [[gnu::always_inline]] ScheduleResult schedule_at(double time, EventTag tag, std::int32_t priority) {
    if (!is_valid_time(time)) [[unlikely]] {
      return {0, Status::invalid_time};
    }
    if (const Status status = ensure_capacity(); status != Status::ok) [[unlikely]] {
      return {0, status};
    }
    return {add_event(time, tag, priority)};
  }

  /// The fast path of schedule_at(compute_time_after(delay)). Returns zero if the caller must use the general path.
  [[gnu::always_inline]] EventId try_schedule(double delay, EventTag tag, std::int32_t priority) {
    const double time = now_ + delay;
    if (!((time > now_ || delay == 0) && time <= kMaxTime && !is_journal_enabled_ && queue_.has_capacity())) return 0;
    tag.get_kind() == EventKind::wake ? duration_guard_.record_duration(now_, delay)
                                      : delay_guard_.record_duration(now_, delay);
    return queue_.push(time, tag, priority);
  }

  /// Returns whether the DurationGuard accepts the non-negative `duration` at the current time.
  [[nodiscard]] bool accept_duration(double duration) { return duration_guard_.accept_duration(now_, duration); }

  /// Returns now + `delay`. Returns NaN if `delay` is negative, by however little, or too small to advance the clock.
  [[nodiscard]] double compute_time_after(double delay) {
    return delay >= 0 && delay_guard_.accept_duration(now_, delay) ? now_ + delay
                                                                   : std::numeric_limits<double>::quiet_NaN();
  }

  /// Adds an EventKind::series event that runs at now + k × `period`, for k = 1, 2, …, under one id.
  ScheduleResult schedule_periodic(double period, std::int32_t priority);

  /// Removes the event `event_id`. Returns false if it was not pending.
  bool cancel(EventId event_id);

  /// Changes the time and priority of the event `event_id`, which is ordered last among its ties. A series continues
  /// from its new time.
  Status reschedule(EventId event_id, double time, std::int32_t priority);

  /// Advances the clock to `queue_entry`, which get_queue().front() has just returned, and removes its event. The next
  /// occurrence of a series is pending when this returns.
  [[gnu::always_inline]] EventTag dispatch_event(const QueueEntry& queue_entry) {
    const std::uint32_t index = queue_entry.slot;
    const Slot& slot = queue_.get_slot(index);
    const EventTag tag = slot.tag;
    current_ = SlotTable::get_event_id(index, slot);
    record_dispatch(queue_entry.time, slot.sequence, slot.priority);
    if (tag.get_kind() == EventKind::series) [[unlikely]] {
      repeat_event(index, tag.get_target());
    } else {
      queue_.pop(index);
    }
    return tag;
  }

  /// Advances the clock to `time`, before which no event may be pending. An earlier `time` has no effect.
  void advance_to(double time) { now_ = time > now_ ? time + 0.0 : now_; }

  /// Empties the queue and sets the clock to `start_time`. Earlier ids are never reused.
  void reset(double start_time);

  /// While `is_enabled`, every schedule, cancel and reschedule is appended to get_journal().
  void set_journal_enabled(bool is_enabled) { is_journal_enabled_ = is_enabled; }
  [[nodiscard]] bool is_journal_enabled() const { return is_journal_enabled_; }
  /// Returns the recorded changes. The host reads and clears them.
  TrivialVector<JournalEntry>& get_journal() { return journal_; }

 private:
  friend struct SnapshotAccess;

  static constexpr std::uint64_t kHashFactor = 0x9E3779B97F4A7C15;

  [[nodiscard]] bool is_valid_time(double time) const { return time >= now_ && time <= kMaxTime; }

  [[gnu::always_inline]] EventId add_event(double time, EventTag tag, std::int32_t priority) {
    TICKLESS_ASSERT(time >= now_);
    // Adding zero converts -0 to 0, so that equal times have equal bits.
    const EventId event_id = queue_.push(time + 0.0, tag, priority);
    if (is_journal_enabled_) [[unlikely]] {
      record_change(JournalEntry::Type::schedule, event_id);
    }
    return event_id;
  }

  [[gnu::always_inline]] void record_dispatch(double time, std::uint64_t sequence_number, std::int32_t priority) {
    TICKLESS_ASSERT(time >= now_);
    now_ = time;
    ++event_count_;
    hash_ = (std::rotl(hash_, 27) ^ std::bit_cast<std::uint64_t>(time)) * kHashFactor +
            (sequence_number ^ (static_cast<std::uint64_t>(priority) << 32));
  }

  void record_change(JournalEntry::Type type, EventId event_id);
  void repeat_event(std::uint32_t index, std::uint32_t timer_index);

  double now_;
  std::uint64_t event_count_ = 0;
  std::uint64_t hash_ = kHashFactor;
  EventId current_ = 0;
  DurationGuard<true> duration_guard_;
  DurationGuard<false> delay_guard_;
  bool is_journal_enabled_ = false;
  EventQueue queue_;
  TrivialVector<PeriodicTimer> timers_;
  TrivialVector<std::uint32_t> free_timers_;
  TrivialVector<JournalEntry> journal_;
};

}  // namespace tickless::core
