// Read-only queries of the queue.
#include <algorithm>
#include <numeric>

#include "tickless/containers/assert.hpp"
#include "tickless/containers/memory.hpp"
#include "tickless/event/event_queue.hpp"

namespace tickless::core {

// A null `bucket` selects the bottom and the overflow heap.
template <class Visit>
void EventQueue::for_each_live_entry(const Bucket* bucket, Visit visitor) const {
  const bool has_no_stale_entries = (bucket != nullptr ? bucket->stale_count : stale_count_) == 0;
  const auto visit_if_live = [&](const QueueEntry& queue_entry) {
    if (has_no_stale_entries || !slots_.is_stale(queue_entry)) visitor(queue_entry);
  };
  if (bucket != nullptr) {
    ladder_.get_bucket_store().for_each_entry(*bucket, visit_if_live);
  } else {
    for (const QueueEntry& queue_entry : bottom_.get_entries()) visitor(queue_entry);
    overflow_.for_each_entry(visit_if_live);
  }
}

std::optional<TrivialVector<std::uint32_t>> EventQueue::list_slots(std::uint32_t offset, std::uint32_t max_count) {
  TrivialVector<std::uint32_t> slot_indices;
  if (offset >= size_) return slot_indices;
  max_count = std::min(max_count, size_ - offset);
  if (front() == nullptr || !can_allocate(sizeof(std::uint32_t) * max_count + 1)) return std::nullopt;
  slot_indices.reserve(max_count);

  const auto precedes = [&](const QueueEntry& left_entry, const QueueEntry& right_entry) {
    return slots_.precedes(left_entry, right_entry);
  };
  TrivialVector<QueueEntry> entries;
  const auto collect_bucket = [&](const Bucket* bucket, std::uint32_t live_count) {
    if (offset >= live_count) {
      offset -= live_count;
      return true;
    }
    if (live_count > entries.capacity() && !can_allocate(sizeof(QueueEntry) * live_count)) return false;
    entries.clear();
    entries.reserve(live_count);
    for_each_live_entry(bucket, [&](const QueueEntry& queue_entry) { entries.push_back(queue_entry); });
    QueueEntry* const range_begin = entries.begin() + std::exchange(offset, 0);
    QueueEntry* const range_end =
        range_begin + std::min<std::ptrdiff_t>(max_count - slot_indices.size(), entries.end() - range_begin);
    if (!std::is_sorted(entries.begin(), entries.end(), precedes)) {
      std::nth_element(entries.begin(), range_begin, entries.end(), precedes);
      std::nth_element(range_begin, range_end, entries.end(), precedes);
      std::sort(range_begin, range_end, precedes);
    }
    for (const QueueEntry* queue_entry = range_begin; queue_entry != range_end; ++queue_entry)
      slot_indices.push_back(queue_entry->slot);
    return slot_indices.size() < max_count;
  };

  std::uint32_t bottom_count = 0;
  for_each_live_entry(nullptr, [&](const QueueEntry&) { ++bottom_count; });
  if (collect_bucket(nullptr, bottom_count)) {
    ladder_.for_each_bucket([&](const Bucket& b) { return collect_bucket(&b, b.size() - b.stale_count); });
  }
  if (slot_indices.size() < max_count) return std::nullopt;
  return slot_indices;
}

std::vector<std::uint32_t> EventQueue::count_before(std::span<const double> times) {
  TICKLESS_ASSERT(std::ranges::is_sorted(times));
  front();
  // Count the events between consecutive times first. Only a bucket that contains one of `times` is scanned; any other
  // contributes its size.
  std::vector<std::uint32_t> counts(times.size() + 1);
  auto next_time = times.begin();
  Slot earliest_slot{};
  earliest_slot.tag = {EventKind::shift, 0};
  earliest_slot.priority = std::numeric_limits<std::int32_t>::min();
  const auto count_bucket = [&](const Bucket* bucket) {
    const auto range_begin = next_time;
    while (next_time != times.end() && ladder_.find_bucket(*next_time, earliest_slot) == bucket) ++next_time;
    if (range_begin == next_time && bucket != nullptr) {
      counts[range_begin - times.begin()] += bucket->size() - bucket->stale_count;
    } else {
      for_each_live_entry(bucket, [&](const QueueEntry& queue_entry) {
        ++counts[std::upper_bound(range_begin, next_time, queue_entry.time) - times.begin()];
      });
    }
    return next_time != times.end();
  };
  if (count_bucket(nullptr)) ladder_.for_each_bucket([&](const Bucket& bucket) { return count_bucket(&bucket); });
  counts.pop_back();
  std::partial_sum(counts.begin(), counts.end(), counts.begin());
  return counts;
}

}  // namespace tickless::core
