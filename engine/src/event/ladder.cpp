#include "tickless/event/ladder.hpp"
#include "tickless/containers/assert.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace tickless::core {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kMaxBucketCount = 1024;  // Two such rungs divide a million events.
constexpr double kTargetBucketSize = 20;
// A rung spans at most this multiple of the mean distance from its start. Outliers therefore cannot stretch it, and by
// Markov's inequality at most a sixteenth of its entries fall in the last bucket.
constexpr double kMaxSpanFactor = 16;

/// The range and the sum of a set of times or ranks.
struct Extent {
  double min = kInfinity;
  double max = -kInfinity;
  double sum = 0;

  void add(double value) {
    min = std::min(min, value);
    max = std::max(max, value);
    sum += value;
  }

  /// Sets the start and scale of `rung` for `size` values, and returns its number of buckets, or zero if the range is
  /// too narrow to split in double precision.
  std::uint32_t configure_rung(double size, Rung& rung) const {
    const double time_range = max - min;
    double distance = sum / size - min;
    // Rounding invalidates the mean of nearly equal times, and overflow that of very large ones.
    if (!(distance >= time_range / size && distance <= time_range)) distance = time_range / 2;
    const double time_span = std::min(time_range, kMaxSpanFactor * distance);
    // The density at the start relative to the average: about 1 for uniform values, and higher with a long tail.
    const double relative_density = std::max(time_span / distance - 1, 1.0);
    const double bucket_count =
        std::floor(std::clamp(relative_density * size / kTargetBucketSize, 2.0, kMaxBucketCount));
    rung.start = min;
    rung.scale = bucket_count / time_span;
    // The last bucket is reserved for later events, whose range would otherwise be stretched by `max`.
    return rung.scale > 0 && rung.scale < kInfinity ? static_cast<std::uint32_t>(bucket_count) + 2 : 0;
  }
};

}  // namespace

Rung& Ladder::add_rung(Rung rung, std::uint32_t bucket_count) {
  rung.first_bucket_index = rung.next_bucket_index = buckets_.size();
  rung.last_bucket_index = rung.first_bucket_index + bucket_count - 1;
  rung.first_position = Rung::kFirstPosition;
  rung.last_position = Rung::kFirstPosition + bucket_count - 1;
  for (std::uint32_t i = 0; i < bucket_count; ++i) buckets_.push_back(store_.create_bucket());
  rungs_.push_back(rung);
  return rungs_.back();
}

void Ladder::add_rung_with_bucket(Bucket first_bucket, const Rung& rung, std::uint32_t bucket_count) {
  const std::uint32_t index = add_rung(rung, bucket_count).first_bucket_index;
  store_.drain(std::exchange(buckets_[index], first_bucket), [](const QueueEntry&) {});
}

Bucket& Ladder::add_bottom_rung() { return buckets_[add_rung({}, 1).first_bucket_index]; }

void Ladder::merge_all_buckets(const SlotTable& slots) {
  Bucket merged_bucket = store_.create_bucket();
  while (!empty()) {
    const Bucket bucket = pop_earliest_bucket();
    store_.drain(bucket, [&](const QueueEntry& queue_entry) {
      if (bucket.stale_count == 0 || !slots.is_stale(queue_entry)) store_.append(merged_bucket, queue_entry);
    });
  }
  add_rung_with_bucket(merged_bucket, {}, 1);
}

Bucket Ladder::pop_earliest_bucket() {
  Rung& rung = rungs_.back();
  const Bucket bucket = buckets_[rung.next_bucket_index++];
  ++rung.first_position;
  if (rung.next_bucket_index > rung.last_bucket_index) {
    buckets_.resize(rung.first_bucket_index);
    rungs_.pop_back();
  }
  return bucket;
}

std::uint32_t Ladder::pop_ties(QueueEntry* output_entries, const SlotTable& slots) {
  TICKLESS_ASSERT(has_leading_ties());
  Rung& rung = rungs_.back();
  Bucket& bucket = buckets_[rung.first_bucket_index];
  for (QueueEntry* end_cell = output_entries; end_cell != output_entries + kTieBatchSize;)
    store_.drain_oldest_chunk(bucket, [&](const QueueEntry& queue_entry) { *end_cell++ = queue_entry; });
  const std::uint32_t live_count = slots.remove_stale_entries(output_entries, kTieBatchSize);
  bucket.stale_count -= kTieBatchSize - live_count;
  if (live_count > 0) rung.sequence = slots[output_entries[live_count - 1].slot].sequence + 1;
  return live_count;
}

const Bucket& Ladder::find_earliest_bucket(const SlotTable& slots) {
  TICKLESS_ASSERT(!empty());
  while (true) {
    const Bucket& bucket = buckets_[rungs_.back().next_bucket_index];
    if (bucket.size() == 0) {
      store_.drain(pop_earliest_bucket(), [](const QueueEntry&) {});
    } else if (bucket.size() <= LadderBottom::kMaxSortCount || has_leading_ties() || !can_add_rung() ||
               !try_split_earliest_bucket(slots)) {
      return bucket;
    }
  }
}

void Ladder::distribute_earliest_bucket(Rung rung, std::uint32_t bucket_count, const SlotTable& slots) {
  const Bucket bucket = pop_earliest_bucket();
  rung = add_rung(rung, bucket_count);
  Bucket* const buckets = buckets_.data();
  store_.drain_chunks(bucket, [&](std::span<const QueueEntry> entries) {
    // A load may stall until the address of every earlier store is known, so each step has its own loop.
    std::array<Bucket*, BucketStore::kEntriesPerChunk> destinations;
    for (std::size_t i = 0; i < entries.size(); ++i) {
      const double time = entries[i].time;
      // The slot of a stale entry may have been reused with any rank.
      const std::int64_t position =
          rung.axis == Rung::Axis::time
              ? rung.get_linear_position(time)
              : std::max(rung.get_position(time, slots[entries[i].slot]), Rung::kFirstPosition);
      destinations[i] = &buckets[rung.get_bucket_index(position)];
    }
    std::array<QueueEntry*, BucketStore::kEntriesPerChunk> cells;
    for (std::size_t i = 0; i < entries.size(); ++i) cells[i] = store_.reserve(*destinations[i]);
    for (std::size_t i = 0; i < entries.size(); ++i) *cells[i] = entries[i];
    if (bucket.stale_count == 0) return;
    for (std::size_t i = 0; i < entries.size(); ++i) destinations[i]->stale_count += slots.is_stale(entries[i]) ? 1 : 0;
  });
}

bool Ladder::try_split_earliest_bucket(const SlotTable& slots) {
  const Bucket& bucket = buckets_[rungs_.back().next_bucket_index];
  Extent times;
  store_.for_each_entry(bucket, [&](const QueueEntry& queue_entry) { times.add(queue_entry.time); });
  if (times.min == times.max) {
    split_by_rank(times.min, slots);
    return true;
  }
  // A bucket is this large at this depth only if its times span many orders of magnitude.
  const bool is_split_by_magnitude = rungs_.size() == kMaxRungCount / 2 && bucket.size() > Rung::kMagnitudeCount;
  Rung rung{.start = times.min, .axis = is_split_by_magnitude ? Rung::Axis::magnitude : Rung::Axis::time};
  const std::uint32_t bucket_count =
      is_split_by_magnitude ? Rung::kMagnitudeCount : times.configure_rung(bucket.size(), rung);
  if (bucket_count > 0) distribute_earliest_bucket(rung, bucket_count, slots);
  return bucket_count > 0;
}

void Ladder::split_by_rank(double tie_time, const SlotTable& slots) {
  const Bucket& bucket = buckets_[rungs_.back().next_bucket_index];
  Extent ranks;
  if (has_mixed_ranks_) {
    store_.for_each_entry(bucket, [&](const QueueEntry& queue_entry) {
      if (!slots.is_stale(queue_entry)) ranks.add(static_cast<double>(slots[queue_entry.slot].get_rank()));
    });
  }
  Rung rung{.scale = 1, .axis = Rung::Axis::arrival, .tie_time = tie_time};
  if (ranks.min < ranks.max) {
    rung.axis = Rung::Axis::rank;
    const std::uint32_t bucket_count = ranks.configure_rung(bucket.size(), rung);
    distribute_earliest_bucket(rung, bucket_count, slots);
  } else {
    // The rank is arbitrary if the bucket has no live entry.
    rung.start = ranks.min == ranks.max ? ranks.min : static_cast<double>(compute_rank(EventPhase::ordinary, 0));
    add_rung_with_bucket(pop_earliest_bucket(), rung, 2);
  }
}

}  // namespace tickless::core
