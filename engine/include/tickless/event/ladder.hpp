#pragma once

#include <cstdint>

#include "tickless/containers/trivial_vector.hpp"
#include "tickless/event/bucket.hpp"
#include "tickless/event/ladder_bottom.hpp"
#include "tickless/event/rung.hpp"

namespace tickless::core {

/// The unsorted part of the queue: buckets of entries, as in the ladder queue of Tang, Goh and Thng (2005).
///
/// When the earliest bucket is too large to sort, it is split over a new rung: by time, or by rank if all its times are
/// equal. Entries with equal time and rank must be in sequence order within their bucket. An event that precedes every
/// remaining bucket belongs in the LadderBottom.
class Ladder {
 public:
  /// The number of entries that pop_ties() removes.
  static constexpr std::uint32_t kTieBatchSize = BucketStore::kEntriesPerChunk;

  [[nodiscard]] bool empty() const { return rungs_.empty(); }
  [[nodiscard]] bool can_add_rung() const { return rungs_.size() < kMaxRungCount; }

  /// Returns the bucket for the event in `slot` at `time`, or null if it belongs in the bottom.
  [[gnu::always_inline]] Bucket* find_bucket(double time, const Slot& slot) {
    for (const Rung& rung : rungs_) {
      const std::int64_t position = rung.get_position(time, slot);
      if (position >= rung.first_position) return &buckets_[rung.get_bucket_index(position)];
    }
    return nullptr;
  }

  /// Must be called with each event's rank. While every rank is the default, ordering ties does not read their slots.
  void record_rank(EventPhase phase, std::int32_t priority) {
    if (phase != EventPhase::ordinary || priority != 0) has_mixed_ranks_ = true;
  }

  [[nodiscard]] bool has_mixed_ranks() const { return has_mixed_ranks_; }

  /// Adds a rung with one bucket, which receives every event that belonged in the bottom, and returns that bucket.
  Bucket& add_bottom_rung();

  /// Merges all buckets into one that receives every event, and removes stale entries. O(n).
  void merge_all_buckets(const SlotTable& slots);

  /// Splits buckets until the earliest is small, is ordered or cannot be split, and returns it.
  const Bucket& find_earliest_bucket(const SlotTable& slots);

  /// Removes and returns the earliest bucket, which the caller must drain.
  Bucket pop_earliest_bucket();

  /// Returns whether the earliest bucket is an ordered group of ties.
  [[nodiscard]] bool has_leading_ties() const {
    const Rung& rung = rungs_.back();
    return rung.axis == Rung::Axis::arrival && rung.next_bucket_index == rung.first_bucket_index;
  }

  /// Removes the first kTieBatchSize entries of the earliest group of ties. Writes the live ones to `output_entries`,
  /// and returns their number.
  std::uint32_t pop_ties(QueueEntry* output_entries, const SlotTable& slots);

  /// Prefetches the slots of the earliest bucket while the previous one is dispatched. Has no effect in Wasm.
  void prefetch_earliest_bucket(const SlotTable& slots) const {
    if (empty() || buckets_[rungs_.back().next_bucket_index].size() > LadderBottom::kMaxSortCount) return;
    store_.for_each_entry(buckets_[rungs_.back().next_bucket_index],
                          [&](const QueueEntry& queue_entry) { __builtin_prefetch(&slots[queue_entry.slot]); });
  }

  /// Calls `visit(bucket)` for each bucket in dispatch order, until it returns false.
  template <class Visit>
  void for_each_bucket(Visit visitor) const {
    for (std::uint32_t depth = rungs_.size(); depth-- > 0;) {
      for (std::uint32_t index = rungs_[depth].next_bucket_index; index <= rungs_[depth].last_bucket_index; ++index) {
        if (!visitor(buckets_[index])) return;
      }
    }
  }

  BucketStore& get_bucket_store() { return store_; }
  [[nodiscard]] const BucketStore& get_bucket_store() const { return store_; }

 private:
  static constexpr std::uint32_t kMaxRungCount = 12;

  Rung& add_rung(Rung rung, std::uint32_t bucket_count);
  void add_rung_with_bucket(Bucket first_bucket, const Rung& rung, std::uint32_t bucket_count);
  bool try_split_earliest_bucket(const SlotTable& slots);
  void split_by_rank(double tie_time, const SlotTable& slots);
  void distribute_earliest_bucket(Rung rung, std::uint32_t bucket_count, const SlotTable& slots);

  TrivialVector<Rung> rungs_;
  TrivialVector<Bucket> buckets_;
  BucketStore store_;
  bool has_mixed_ranks_ = false;
};

}  // namespace tickless::core
