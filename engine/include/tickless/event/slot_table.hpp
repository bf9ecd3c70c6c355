#pragma once

#include <cstdint>
#include <tuple>

#include "tickless/containers/assert.hpp"
#include "tickless/containers/paged_array.hpp"
#include "tickless/event/event_tag.hpp"

namespace tickless::core {

/// A reference from the queue to an event's slot. Cancelling or moving the event leaves the entry in the queue, stale:
/// its version no longer matches the slot's.
struct alignas(8) QueueEntry {
  double time;
  std::uint32_t slot;
  std::uint32_t version;
};

/// Returns the sort key among simultaneous events: phase, then priority.
constexpr std::int64_t compute_rank(EventPhase phase, std::int32_t priority) {
  return (static_cast<std::int64_t>(phase) << 32) + priority;
}

/// The state of one event. It has a fixed index while its entry moves through the queue.
struct Slot {
  double time;
  std::uint64_t sequence;
  std::int32_t priority;
  EventTag tag;  ///< In a free slot: EventKind::none, with the index of the next free slot as its target.
  std::uint32_t generation;
  std::uint32_t version;

  [[nodiscard]] std::int64_t get_rank() const { return compute_rank(tag.get_phase(), priority); }

  /// Compares by dispatch order.
  [[nodiscard]] bool precedes(const Slot& other) const {
    if (time != other.time) return time < other.time;
    return std::tuple(get_rank(), sequence) < std::tuple(other.get_rank(), other.sequence);
  }
};

/// Allocates slots, most recently freed first, and creates ids from a slot's index and generation. Every call is O(1),
/// except clear() and trim().
class SlotTable {
 public:
  /// The maximum number of slots that one grow() adds.
  static constexpr std::uint32_t kPageSize = 1024;

  Slot& operator[](std::uint32_t index) { return slots_[index]; }
  const Slot& operator[](std::uint32_t index) const { return slots_[index]; }

  [[nodiscard]] std::uint32_t capacity() const { return slots_.size(); }
  [[nodiscard]] bool is_full() const { return free_list_head_ == kEndOfList; }

  /// Adds free slots.
  void grow();

  /// Returns the index of a free slot.
  std::uint32_t allocate() {
    TICKLESS_ASSERT(!is_full());
    const std::uint32_t index = free_list_head_;
    free_list_head_ = slots_[index].tag.get_target();
    return index;
  }

  /// Frees a slot, which invalidates its id.
  void free(std::uint32_t index, Slot& slot) {
    slot.tag = {EventKind::none, free_list_head_};
    // A slot whose generations are exhausted is retired, which loses 32 bytes for each 268 million events.
    if (++slot.generation < kGenerationCount) [[likely]] {
      free_list_head_ = index;
    }
  }

  /// Frees every slot, and releases the memory if the capacity exceeds `retained_count`.
  void clear(std::uint32_t retained_count);

  /// Calls clear() on a table whose slots are all free, unless too few generations remain to release its memory.
  void trim(std::uint32_t retained_count) {
    if (!is_generation_limit_reached_) clear(retained_count);
  }

  [[nodiscard]] static EventId get_event_id(std::uint32_t index, const Slot& slot) {
    return EventId{slot.generation} << kSlotBits | index;
  }

  /// Returns the slot of the event `event_id`, or null if it is not pending. Any value of `event_id` is valid.
  [[nodiscard]] const Slot* find(EventId event_id) const {
    if (get_slot_index(event_id) >= slots_.size()) return nullptr;
    const Slot& slot = slots_[get_slot_index(event_id)];
    return slot.generation == event_id >> kSlotBits && slot.tag.get_kind() != EventKind::none ? &slot : nullptr;
  }

  [[nodiscard]] bool is_stale(const QueueEntry& queue_entry) const {
    return slots_[queue_entry.slot].version != queue_entry.version;
  }

  /// Moves the live entries among the first `count` to the front, and returns their number.
  std::uint32_t remove_stale_entries(QueueEntry* queue_entries, std::uint32_t count) const {
    // No iteration depends on a loaded slot, so the cache misses overlap, well before the events are dispatched.
    std::uint32_t version_difference = 0;
    for (std::uint32_t i = 0; i < count; ++i)
      version_difference |= slots_[queue_entries[i].slot].version ^ queue_entries[i].version;
    if (version_difference == 0) return count;
    std::uint32_t live_count = 0;
    for (std::uint32_t i = 0; i < count; ++i) {
      queue_entries[live_count] = queue_entries[i];
      live_count += is_stale(queue_entries[i]) ? 0 : 1;
    }
    return live_count;
  }

  /// Compares two live entries by dispatch order. Their slots are read only if their times are equal.
  [[nodiscard]] bool precedes(const QueueEntry& left_entry, const QueueEntry& right_entry) const {
    return left_entry.time != right_entry.time ? left_entry.time < right_entry.time
                                               : slots_[left_entry.slot].precedes(slots_[right_entry.slot]);
  }

 private:
  static constexpr std::uint32_t kEndOfList = kSlotMask;
  static constexpr std::uint32_t kGenerationCount = 1U << (53 - kSlotBits);

  void free_range(std::uint32_t begin_index, std::uint32_t end_index);

  PagedArray<Slot, kPageSize> slots_;
  std::uint32_t free_list_head_ = kEndOfList;
  // Exceeds the generation of every slot whose memory was released, so that those ids are never reused.
  std::uint32_t first_generation_ = 1;
  bool is_generation_limit_reached_ = false;
};

}  // namespace tickless::core
