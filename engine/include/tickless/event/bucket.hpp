#pragma once

#include <cstdint>
#include <span>

#include "tickless/containers/assert.hpp"
#include "tickless/containers/memory.hpp"
#include "tickless/containers/paged_array.hpp"
#include "tickless/event/slot_table.hpp"

namespace tickless::core {

/// An unsorted list of entries in insertion order, stored in a BucketStore.
struct Bucket {
  static constexpr std::uint32_t kChunkSize = 32;

  std::uint32_t head;          ///< The index of the first cell.
  std::uint32_t tail;          ///< The index of the cell for the next entry.
  std::uint32_t linked_count;  ///< The number of entries before the last chunk.
  std::uint32_t stale_count;

  /// The number of entries, including stale ones.
  [[nodiscard]] std::uint32_t size() const { return linked_count + tail % kChunkSize; }
};

/// The storage of all buckets, as linked chunks of kEntriesPerChunk entries. Buckets grow without copying, and a freed
/// chunk is still in the cache when another bucket reuses it.
class BucketStore {
 public:
  static constexpr std::uint32_t kChunkSize = Bucket::kChunkSize;
  static constexpr std::uint32_t kEntriesPerChunk = kChunkSize - 1;

  /// Creates an empty bucket. It already owns a chunk, which saves append() an unpredictable branch.
  Bucket create_bucket() {
    const std::uint32_t chunk = allocate_chunk();
    return {chunk, chunk, 0, 0};
  }

  [[gnu::always_inline]] void append(Bucket& bucket, const QueueEntry& queue_entry) {
    const std::uint32_t cell_index = bucket.tail++;
    cells_[cell_index] = queue_entry;
    if (cell_index % kChunkSize == kEntriesPerChunk - 1) [[unlikely]] {
      append_chunk(bucket);
    }
  }

  /// Appends an uninitialised entry to `bucket`, and returns its address, which remains valid.
  [[gnu::always_inline]] QueueEntry* reserve(Bucket& bucket) {
    const std::uint32_t cell_index = bucket.tail++;
    if (cell_index % kChunkSize == kEntriesPerChunk - 1) [[unlikely]] {
      append_chunk(bucket);
    }
    return &cells_[cell_index];
  }

  /// Calls `visit(entry)` for each entry of `bucket`, oldest first.
  template <class Visit>
  void for_each_entry(const Bucket& bucket, Visit visitor) const {
    for_each_chunk(bucket, [&](std::uint32_t, std::span<const QueueEntry> entries) {
      for (const QueueEntry& queue_entry : entries) visitor(queue_entry);
    });
  }

  /// Calls `visit(entry)` for each entry, oldest first, and frees `bucket`. `visitor` may append to other buckets.
  template <class Visit>
  void drain(const Bucket& bucket, Visit visitor) {
    drain_chunks(bucket, [&](std::span<const QueueEntry> entries) {
      for (const QueueEntry& queue_entry : entries) visitor(queue_entry);
    });
  }

  /// Calls `visit(entries)` for each chunk, oldest first, and frees `bucket`.
  template <class Visit>
  void drain_chunks(const Bucket& bucket, Visit visitor) {
    for_each_chunk(bucket, [&](std::uint32_t chunk, std::span<const QueueEntry> entries) {
      visitor(entries);
      free_chunk(chunk);
    });
  }

  /// Removes the first chunk of `bucket`, which must be full, and calls `visit(entry)` for each of its entries.
  template <class Visit>
  void drain_oldest_chunk(Bucket& bucket, Visit visitor) {
    TICKLESS_ASSERT(bucket.linked_count >= kEntriesPerChunk);
    const QueueEntry* queue_entries = &cells_[bucket.head];
    for (std::uint32_t i = 0; i < kEntriesPerChunk; ++i) visitor(queue_entries[i]);
    free_chunk(std::exchange(bucket.head, queue_entries[kEntriesPerChunk].slot));
    bucket.linked_count -= kEntriesPerChunk;
    prefetch_chunk(bucket.head);
  }

 private:
  static constexpr std::uint32_t kEndOfList = ~0U;

  template <class Visit>
  void for_each_chunk(Bucket bucket, Visit visitor) const {
    for (std::uint32_t chunk = bucket.head, remaining_count = bucket.size();; remaining_count -= kEntriesPerChunk) {
      const QueueEntry* queue_entries = &cells_[chunk];
      if (remaining_count >= kEntriesPerChunk) prefetch_chunk(queue_entries[kEntriesPerChunk].slot);
      visitor(chunk, {queue_entries, std::min(remaining_count, kEntriesPerChunk)});
      if (remaining_count < kEntriesPerChunk) return;
      chunk = queue_entries[kEntriesPerChunk].slot;
    }
  }

  // Chunks are not contiguous, so the hardware prefetcher cannot predict the next one.
  void prefetch_chunk(std::uint32_t chunk) const {
    constexpr std::uint32_t kEntriesPerCacheLine = 64 / sizeof(QueueEntry);
    const QueueEntry* queue_entries = &cells_[chunk];
    for (std::uint32_t i = 0; i < kChunkSize; i += kEntriesPerCacheLine) prefetch_word(queue_entries[i].slot);
  }

  std::uint32_t allocate_chunk() {
    if (free_list_head_ == kEndOfList) [[unlikely]] {
      grow_cells();
    }
    return std::exchange(free_list_head_, cells_[free_list_head_].slot);
  }

  void free_chunk(std::uint32_t chunk) { cells_[chunk].slot = std::exchange(free_list_head_, chunk); }

  [[gnu::noinline]] void append_chunk(Bucket& bucket) {
    const std::uint32_t chunk = allocate_chunk();
    cells_[std::exchange(bucket.tail, chunk)].slot = chunk;
    bucket.linked_count += kEntriesPerChunk;
  }

  // Grows by whole pages, so cells never move and for_each_chunk() can retain a pointer while its visitor appends.
  [[gnu::noinline]] void grow_cells() {
    const std::uint32_t old_cell_count = cells_.size();
    cells_.grow(cells_.kPageSize);
    for (std::uint32_t end_index = cells_.size(); end_index > old_cell_count; end_index -= kChunkSize)
      free_chunk(end_index - kChunkSize);
  }

  PagedArray<QueueEntry, 256> cells_;
  std::uint32_t free_list_head_ = kEndOfList;
};

}  // namespace tickless::core
