#include "tickless/event/event_queue.hpp"
#include "tickless/containers/assert.hpp"

#include <algorithm>
#include <array>

#include "tickless/containers/memory.hpp"

namespace tickless::core {

Status EventQueue::grow_capacity() {
  if (size_ >= kMaxEventCount) return Status::limit;
  const std::uint32_t added_slot_count = std::min(slots_.capacity(), SlotTable::kPageSize);
  if (!can_allocate_with_reserve((sizeof(Slot) + sizeof(QueueEntry)) * added_slot_count)) return Status::out_of_memory;
  slots_.grow();
  return Status::ok;
}

const QueueEntry* EventQueue::refill_bottom() {
  while (bottom_.size() == 0) {
    if (size_ == 0) return nullptr;
    if (overflow_.size() > 0) {
      load_overflow();
    } else if (!load_ladder()) {
      return nullptr;
    }
  }
  return &bottom_.top();
}

void EventQueue::load_overflow() {
  const QueueEntry queue_entry = overflow_.pop();
  if (slots_.is_stale(queue_entry)) {
    --stale_count_;
  } else {
    bottom_.assign({&queue_entry, 1});
  }
  if (overflow_.size() == 0) bottom_capacity_ = LadderBottom::kCapacity;
}

bool EventQueue::load_ladder() {
  std::array<QueueEntry, LadderBottom::kMaxSortCount> batch;
  const std::uint32_t entry_count = ladder_.find_earliest_bucket(slots_).size();
  if (entry_count <= batch.size()) {
    const Bucket bucket = ladder_.pop_earliest_bucket();
    QueueEntry* end_cell = batch.data();
    ladder_.get_bucket_store().drain(bucket, [&](const QueueEntry& queue_entry) { *end_cell++ = queue_entry; });
    if (is_large()) ladder_.prefetch_earliest_bucket(slots_);
    if (bucket.stale_count > 0) slots_.remove_stale_entries(batch.data(), entry_count);
    bottom_.sort({batch.data(), entry_count - bucket.stale_count}, slots_, ladder_.has_mixed_ranks());
    stale_count_ -= bucket.stale_count;
    // The slots are prefetched last, so that their cache misses overlap with those in the host's tables.
    if (is_large()) {
      for (const QueueEntry& queue_entry : bottom_.get_entries()) prefetch_word(slots_[queue_entry.slot].version);
    }
  } else if (ladder_.has_leading_ties()) {
    bottom_.assign({batch.data(), ladder_.pop_ties(batch.data(), slots_)});
    stale_count_ -= Ladder::kTieBatchSize - bottom_.size();
  } else {
    if (!overflow_.reserve(entry_count)) return false;
    const Bucket bucket = ladder_.pop_earliest_bucket();
    ladder_.get_bucket_store().drain(bucket, [&](const QueueEntry& queue_entry) {
      if (!slots_.is_stale(queue_entry)) overflow_.push(queue_entry.slot, slots_);
    });
    stale_count_ -= bucket.stale_count;
    spill_threshold_ = 2 * entry_count;
    if (overflow_.size() > 0) bottom_capacity_ = 0;
  }
  return true;
}

void EventQueue::insert_slow_path(std::uint32_t index) {
  const Slot& slot = slots_[index];
  if (overflow_.size() == 0 && ladder_.can_add_rung()) {
    Bucket& bucket = ladder_.add_bottom_rung();
    spill_to_bucket(bucket);
    ladder_.get_bucket_store().append(bucket, {slot.time, index, slot.version});
    return;
  }
  if (overflow_.size() == 0) spill_threshold_ = 0;
  for (; bottom_.size() > 0; bottom_.pop()) overflow_.push(bottom_.top().slot, slots_);
  overflow_.push(index, slots_);
  bottom_capacity_ = 0;
  if (overflow_.size() <= spill_threshold_) return;
  if (ladder_.can_add_rung()) {
    spill_to_bucket(ladder_.add_bottom_rung());
  } else if (overflow_.size() > size_ / 8) {
    rebuild_ladder();
  }
}

// Appends in dispatch order, because the ladder requires ties of one rank to be in sequence order.
void EventQueue::spill_to_bucket(Bucket& bucket) {
  while (true) {
    for (; bottom_.size() > 0; bottom_.pop()) ladder_.get_bucket_store().append(bucket, bottom_.top());
    if (overflow_.size() == 0) break;
    load_overflow();
  }
}

void EventQueue::rebuild_ladder() {
  // The bottom's entries are appended first, because some may tie with entries in the ladder.
  spill_to_bucket(ladder_.add_bottom_rung());
  ladder_.merge_all_buckets(slots_);
  stale_count_ = 0;
}

void EventQueue::invalidate_entry(std::uint32_t index, Slot& slot) {
  Bucket* bucket = ladder_.find_bucket(slot.time, slot);
  if (bucket == nullptr && bottom_.erase(index)) return;
  if (bucket != nullptr) ++bucket->stale_count;
  ++slot.version;
  // Stale entries add at most 12 bytes for each live one, even if the clock never reaches them.
  if (++stale_count_ > size_ / 3 * 2 + LadderBottom::kCapacity) rebuild_ladder();
}

void EventQueue::repeat_event(std::uint32_t index, double time) {
  bottom_.pop();
  insert_entry(index, slots_[index], time);
}

bool EventQueue::cancel(EventId event_id) {
  if (find(event_id) == nullptr) return false;
  Slot& slot = slots_[get_slot_index(event_id)];
  invalidate_entry(get_slot_index(event_id), slot);
  slots_.free(get_slot_index(event_id), slot);
  --size_;
  return true;
}

void EventQueue::move(EventId event_id, double time, std::int32_t priority) {
  TICKLESS_ASSERT(find(event_id) != nullptr);
  Slot& slot = slots_[get_slot_index(event_id)];
  invalidate_entry(get_slot_index(event_id), slot);
  slot.priority = priority;
  ladder_.record_rank(slot.tag.get_phase(), priority);
  insert_entry(get_slot_index(event_id), slot, time);
}

void EventQueue::clear() {
  size_ = 0;
  sequence_ = 0;
  slots_.clear(kDefaultRetainedCount);
  drop_entries();
}

void EventQueue::release_memory(std::uint32_t retained_count) {
  slots_.trim(retained_count);
  drop_entries();
}

void EventQueue::drop_entries() {
  bottom_.assign({});
  overflow_ = {};
  ladder_ = {};
  stale_count_ = 0;
  bottom_capacity_ = LadderBottom::kCapacity;
}

}  // namespace tickless::core
