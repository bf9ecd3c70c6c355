#pragma once

#include <algorithm>
#include <cstdint>

#include "tickless/containers/memory.hpp"
#include "tickless/containers/trivial_vector.hpp"
#include "tickless/event/slot_table.hpp"

namespace tickless::core {

/// A binary heap for entries that exceed the bottom's capacity and that the ladder cannot split. Typical workloads
/// never use it; it bounds the worst case by O(log n).
class OverflowHeap {
 public:
  [[nodiscard]] std::uint32_t size() const { return heap_.size(); }

  /// Reserves capacity for `count` entries. Returns false if memory is exhausted.
  [[nodiscard]] bool reserve(std::uint32_t count) {
    // This allocation is allowed to use the reserve that can_allocate_with_reserve() protects.
    if (count > heap_.capacity() && !can_allocate(sizeof(Item) * count)) return false;
    heap_.reserve(count);
    return true;
  }

  /// Adds the live entry of the slot `index`.
  [[gnu::cold, gnu::noinline]] void push(std::uint32_t index, const SlotTable& slots) {
    heap_.push_back({slots[index], index});
    std::push_heap(heap_.begin(), heap_.end());
  }

  /// Removes the first entry, which may be stale.
  [[gnu::cold, gnu::noinline]] QueueEntry pop() {
    std::pop_heap(heap_.begin(), heap_.end());
    const QueueEntry queue_entry = heap_.back().to_queue_entry();
    heap_.pop_back();
    return queue_entry;
  }

  /// Calls `visit(entry)` for every entry, including stale ones, in unspecified order.
  template <class Visit>
  void for_each_entry(Visit visitor) const {
    for (const Item& item : heap_) visitor(item.to_queue_entry());
  }

 private:
  // The key is a copy of the slot, so the heap order survives the event's cancellation.
  struct Item {
    Slot key;
    std::uint32_t slot;

    [[nodiscard]] QueueEntry to_queue_entry() const { return {key.time, slot, key.version}; }
    bool operator<(const Item& other) const { return other.key.precedes(key); }
  };

  TrivialVector<Item> heap_;
};

}  // namespace tickless::core
