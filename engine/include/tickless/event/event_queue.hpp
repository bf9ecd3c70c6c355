#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "tickless/containers/assert.hpp"
#include "tickless/containers/status.hpp"
#include "tickless/event/event_tag.hpp"
#include "tickless/event/ladder.hpp"
#include "tickless/event/ladder_bottom.hpp"
#include "tickless/event/overflow_heap.hpp"
#include "tickless/event/slot_table.hpp"

namespace tickless::core {

/// Pending events in dispatch order: by time, then phase, then priority, then sequence number.
///
/// push, pop, cancel and move are O(1) amortised on typical workloads and O(log n) amortised in the worst case, and do
/// not allocate in the steady state. An event occupies 49 bytes.
class EventQueue {
 public:
  /// ensure_capacity() fails at this size. The remaining slots are reserved for the engine's own events.
  static constexpr std::uint32_t kMaxEventCount = 16'000'000;

  [[nodiscard]] std::uint32_t size() const { return size_; }

  /// Returns whether a user event can be added without growing the queue.
  [[nodiscard]] bool has_capacity() const { return !slots_.is_full() && size_ < kMaxEventCount; }

  /// Grows the queue if necessary so that a user event can be added, or returns the reason why it cannot.
  [[nodiscard]] Status ensure_capacity() {
    if (has_capacity()) [[likely]] {
      return Status::ok;
    }
    return grow_capacity();
  }

  /// Adds an event at the finite `time`, after its ties, and returns its id.
  [[gnu::always_inline]] EventId push(double time, EventTag tag, std::int32_t priority) {
    if (slots_.is_full()) [[unlikely]] {
      slots_.grow();
    }
    const std::uint32_t index = slots_.allocate();
    Slot& slot = slots_[index];
    slot.tag = tag;
    slot.priority = priority;
    ladder_.record_rank(tag.get_phase(), priority);
    const EventId event_id = SlotTable::get_event_id(index, slot);
    ++size_;
    insert_entry(index, slot, time);
    return event_id;
  }

  /// Reserves the next sequence number, for an event that push_deferred() may add later.
  std::uint64_t reserve_sequence_number() { return sequence_++; }

  /// Adds an event with a reserved `sequence_number`. No event of its phase and priority may have been added since
  /// then.
  EventId push_deferred(double time, EventTag tag, std::int32_t priority, std::uint64_t sequence_number) {
    const std::uint64_t next_sequence = std::exchange(sequence_, sequence_number);
    const EventId event_id = push(time, tag, priority);
    sequence_ = next_sequence;
    return event_id;
  }

  /// Returns the next event's entry, which is valid until the queue changes. Returns null if the queue is empty, or if
  /// there is no memory to sort a bucket that cannot be split; size() distinguishes the two.
  [[gnu::always_inline]] const QueueEntry* front() {
    if (bottom_.size() > 0) [[likely]] {
      return &bottom_.top();
    }
    return refill_bottom();
  }

  /// Returns the next event's entry if it is already sorted, and otherwise an entry whose time is NaN.
  [[nodiscard]] const QueueEntry& get_ready_entry() const { return bottom_.top(); }

  /// Returns whether the queue exceeds the second-level cache, in which case prefetching is worthwhile.
  [[nodiscard]] bool is_large() const { return size_ > 16'384; }

  /// Returns the sorted entries that run next, for the host to prefetch their handlers. front() refills them.
  [[nodiscard]] std::span<const QueueEntry> get_sorted_entries() const { return bottom_.get_entries(); }

  [[nodiscard]] const Slot& get_slot(std::uint32_t index) const { return slots_[index]; }

  /// Removes the event that front() last returned, whose slot is `index`.
  [[gnu::always_inline]] void pop(std::uint32_t index) {
    TICKLESS_ASSERT(bottom_.size() > 0 && bottom_.top().slot == index);
    slots_.free(index, slots_[index]);
    bottom_.pop();
    --size_;
  }

  /// Moves the event that front() last returned to the later `time`. The event's id is unchanged.
  void repeat_event(std::uint32_t index, double time);

  /// Removes the event `event_id`. Returns false if it was not pending.
  bool cancel(EventId event_id);

  /// Changes the time and priority of the pending event `event_id`, which retains its id and is ordered last among its
  /// ties.
  void move(EventId event_id, double time, std::int32_t priority);

  /// Returns the slot of the event `event_id`, or null if it is not pending. Any value of `event_id` is valid.
  [[nodiscard]] const Slot* find(EventId event_id) const { return slots_.find(event_id); }

  [[nodiscard]] EventRecord get_record(std::uint32_t index) const {
    const Slot& slot = slots_[index];
    return {SlotTable::get_event_id(index, slot), slot.time, slot.priority, slot.tag};
  }

  /// Returns the slot indices of up to `max_count` events in dispatch order, skipping the first `offset`, or nullopt if
  /// memory is exhausted. The cost is proportional to the size of the buckets that contain them.
  [[nodiscard]] std::optional<TrivialVector<std::uint32_t>> list_slots(std::uint32_t offset, std::uint32_t max_count);

  /// Returns the number of events before each of `times`, which must be ascending.
  [[nodiscard]] std::vector<std::uint32_t> count_before(std::span<const double> times);

  /// Removes every event. Their ids are never reused.
  void clear();

  /// Releases the memory of an empty queue whose capacity exceeds `retained_count` events.
  void trim(std::uint32_t retained_count = kDefaultRetainedCount) {
    if (size_ == 0 && slots_.capacity() > retained_count) release_memory(retained_count);
  }

 private:
  friend struct SnapshotAccess;

  static constexpr std::uint32_t kDefaultRetainedCount = 32;

  [[gnu::always_inline]] void insert_entry(std::uint32_t index, Slot& slot, double time) {
    TICKLESS_ASSERT(std::isfinite(time));
    slot.time = time;
    slot.sequence = sequence_++;
    const QueueEntry queue_entry{time, index, slot.version};
    if (Bucket* bucket = ladder_.find_bucket(time, slot)) {
      ladder_.get_bucket_store().append(*bucket, queue_entry);
    } else if (bottom_.size() < bottom_capacity_) [[likely]] {
      bottom_.insert(queue_entry, slots_);
    } else {
      insert_slow_path(index);
    }
  }

  void insert_slow_path(std::uint32_t index);
  void invalidate_entry(std::uint32_t index, Slot& slot);
  void spill_to_bucket(Bucket& bucket);
  void rebuild_ladder();
  void release_memory(std::uint32_t retained_count);
  void drop_entries();
  Status grow_capacity();
  const QueueEntry* refill_bottom();
  void load_overflow();
  bool load_ladder();

  template <class Visit>
  void for_each_live_entry(const Bucket* bucket, Visit visitor) const;

  // Every entry of `bottom_` precedes all entries of `overflow_`, which precede all entries of `ladder_`.
  SlotTable slots_;
  std::uint64_t sequence_ = 0;
  std::uint32_t size_ = 0;
  std::uint32_t stale_count_ = 0;
  // Zero while `overflow_` is in use, which routes every insertion to insert_slow_path().
  std::uint32_t bottom_capacity_ = LadderBottom::kCapacity;
  // Above this size `overflow_` is moved back to the ladder. The threshold is twice the loaded size, so the insertions
  // in between amortise the move.
  std::uint32_t spill_threshold_ = 0;
  Ladder ladder_;
  LadderBottom bottom_;
  OverflowHeap overflow_;
};

}  // namespace tickless::core
