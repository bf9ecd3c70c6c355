#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <span>

#include "tickless/containers/assert.hpp"
#include "tickless/event/slot_table.hpp"

namespace tickless::core {

/// The sorted part of the queue, and the whole of a small queue: a short stack of live entries with the next event on
/// top.
class LadderBottom {
 public:
  static constexpr std::uint32_t kCapacity = 40;
  /// The maximum number of entries that sort() accepts.
  static constexpr std::uint32_t kMaxSortCount = 32;

  LadderBottom() { cells_[0] = {std::numeric_limits<double>::quiet_NaN(), 0, 0}; }

  [[nodiscard]] std::uint32_t size() const { return size_; }
  [[nodiscard]] std::span<const QueueEntry> get_entries() const { return {&cells_[1], size_}; }

  /// Returns the next entry, or an entry whose time is NaN if the list is empty.
  [[nodiscard]] const QueueEntry& top() const { return cells_[size_]; }
  void pop() { --size_; }

  /// Inserts the newest entry, after every tie of the same rank.
  [[gnu::always_inline]] void insert(QueueEntry queue_entry, const SlotTable& slots) {
    TICKLESS_ASSERT(size_ < kCapacity);
    QueueEntry* const end = &cells_[++size_];
    QueueEntry* insertion_cell = end;
    if (size_ > 3 && size_ <= 16) {
      // The exit branch is unpredictable, and at these sizes a branch-free pass costs less than a misprediction.
      for (QueueEntry* cell = end; cell != &cells_[1]; --cell) {
        const int shift_count = cell[-1].time <= queue_entry.time ? 1 : 0;
        *cell = cell[-shift_count];
        insertion_cell -= shift_count;
      }
    } else {
      for (; insertion_cell[-1].time <= queue_entry.time; --insertion_cell) *insertion_cell = insertion_cell[-1];
    }
    if (insertion_cell != end && insertion_cell[1].time == queue_entry.time) [[unlikely]] {
      insertion_cell = skip_higher_ranks(insertion_cell, queue_entry, slots);
    }
    *insertion_cell = queue_entry;
  }

  /// Removes the entry of `slot_index`. Returns false if it is not in this list.
  bool erase(std::uint32_t slot_index);

  /// Replaces the contents with `entries`, which are in dispatch order.
  void assign(std::span<const QueueEntry> entries);

  /// Replaces the contents with the unsorted `entries` of a bucket. Ties read their slots only if `has_mixed_ranks`.
  void sort(std::span<const QueueEntry> entries, const SlotTable& slots, bool has_mixed_ranks);

 private:
  QueueEntry* skip_higher_ranks(QueueEntry* insertion_cell, QueueEntry queue_entry, const SlotTable& slots) {
    const std::int64_t rank = slots[queue_entry.slot].get_rank();
    for (; insertion_cell != &top() && insertion_cell[1].time == queue_entry.time &&
           slots[insertion_cell[1].slot].get_rank() > rank;
         ++insertion_cell) {
      *insertion_cell = insertion_cell[1];
    }
    return insertion_cell;
  }

  std::uint32_t size_ = 0;
  // The NaN in the first cell is a sentinel that ends the loop in insert() without a bounds check.
  std::array<QueueEntry, 1 + kCapacity> cells_{};
};

}  // namespace tickless::core
