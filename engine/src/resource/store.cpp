#include "tickless/resource/store.hpp"

#include <algorithm>

namespace tickless::core {

[[gnu::noinline]] Status StoreEntries::ensure_key_capacity() {
  if (capacity() < key_nodes.size()) return Status::ok;
  if (!can_allocate_with_reserve(2 * sizeof(WaitQueueNode) * capacity())) return Status::out_of_memory;
  key_nodes.resize(2 * capacity());
  return Status::ok;
}

Index StoreEntries::create(std::int32_t priority, double key, Index owner) {
  const Index id = allocate();
  StoreEntry& store_entry = (*this)[id];
  TICKLESS_ASSERT(store_entry.state == StoreEntry::State::detached);
  store_entry.priority = priority;
  store_entry.key = key;
  store_entry.owner = owner;
  return id;
}

bool RetestBudget::try_spend(double pair_count) {
  if (has_stateful_filters) return true;
  if (credit < pair_count) return false;
  credit = std::min(credit - pair_count, kInitialCredit);
  return true;
}

bool Store::put(StoreEntries& store_entries, Index item_index, double now) {
  store_entries[item_index].sequence_number = next_sequence_number_++;
  if (!can_put()) {
    attach(store_entries, item_index, StoreEntry::State::putting);
    return false;
  }
  restore_item(store_entries, item_index, now);
  return true;
}

Index Store::admit_next_put(StoreEntries& store_entries, double now) {
  if (pending_puts_.empty() || level_.value() >= capacity_) return kInvalidIndex;
  const Index item_index = pending_puts_.front();
  detach(store_entries, item_index);
  restore_item(store_entries, item_index, now);
  return item_index;
}

void Store::enqueue_get(StoreEntries& store_entries, Index get_index) {
  store_entries[get_index].sequence_number = next_sequence_number_++;
  attach(store_entries, get_index, StoreEntry::State::getting);
}

void Store::mark_offered(StoreEntries& store_entries, Index item_index) {
  detach(store_entries, item_index);
  attach(store_entries, item_index, StoreEntry::State::stored);
}

void Store::take_item(StoreEntries& store_entries, Index item_index, double now) {
  detach(store_entries, item_index);
  level_.set(now, level_.value() - 1);
}

void Store::restore_item(StoreEntries& store_entries, Index item_index, double now) {
  attach(store_entries, item_index,
         count_waiting_gets() == 0 ? StoreEntry::State::stored : StoreEntry::State::unoffered);
  level_.set(now, level_.value() + 1);
}

Index Store::get_next_with_key(const StoreEntries& store_entries, Index id) {
  const Index next_index = store_entries.key_nodes[id].next;
  return next_index != kInvalidIndex && store_entries.key_nodes[next_index].key == store_entries.key_nodes[id].key
             ? next_index
             : kInvalidIndex;
}

// The probe sorts before every other node with its key.
Index Store::find_by_key(StoreEntries& store_entries, KeyedQueue& queue, double key) {
  if (queue.empty()) return kInvalidIndex;
  const Index probe_index = store_entries.key_nodes.size() - 1;
  store_entries.key_nodes[probe_index] = {
      .key = key, .sequence_number = -1, .priority = std::numeric_limits<std::int32_t>::min()};
  queue.insert(store_entries.key_nodes, probe_index);
  const Index match_index = get_next_with_key(store_entries, probe_index);
  queue.remove(store_entries.key_nodes, probe_index);
  return match_index;
}

// Inlined, so that a constant `state` selects the queue at compile time.
[[gnu::always_inline]] inline void Store::attach(StoreEntries& store_entries, Index id, StoreEntry::State state) {
  StoreEntry& store_entry = store_entries[id];
  TICKLESS_ASSERT(store_entry.state == StoreEntry::State::detached);
  store_entry.state = state;
  if (auto* queue = get_queue(store_entry)) queue->insert(store_entries, id);
  if (store_entry.has_key()) [[unlikely]] {
    attach_key(store_entries, id);
  }
}

void Store::detach(StoreEntries& store_entries, Index id) {
  StoreEntry& store_entry = store_entries[id];
  if (auto* queue = get_queue(store_entry)) queue->remove(store_entries, id);
  if (store_entry.has_key()) [[unlikely]] {
    detach_key(store_entries, id);
  }
  store_entry.state = StoreEntry::State::detached;
}

[[gnu::noinline]] void Store::attach_key(StoreEntries& store_entries, Index id) {
  const StoreEntry& store_entry = store_entries[id];
  store_entries.key_nodes[id] = {
      .key = store_entry.key, .sequence_number = store_entry.sequence_number, .priority = store_entry.priority};
  if (auto* queue = get_keyed_queue(store_entry.state)) queue->insert(store_entries.key_nodes, id);
}

[[gnu::noinline]] void Store::detach_key(StoreEntries& store_entries, Index id) {
  if (auto* queue = get_keyed_queue(store_entries[id].state)) queue->remove(store_entries.key_nodes, id);
  store_entries.key_nodes[id].next = kInvalidIndex;
}

WaitQueue<ByArrival>* Store::get_queue(const StoreEntry& store_entry) {
  switch (store_entry.state) {
    case StoreEntry::State::putting:
      return &pending_puts_;
    case StoreEntry::State::unoffered:
      return &unoffered_items_;
    case StoreEntry::State::stored:
      return &items_;
    case StoreEntry::State::getting:
      return store_entry.has_key() ? nullptr : &pending_gets_;
    case StoreEntry::State::detached:
      break;
  }
  return nullptr;
}

Store::KeyedQueue* Store::get_keyed_queue(StoreEntry::State state) {
  if (state == StoreEntry::State::stored) return &keyed_items_;
  return state == StoreEntry::State::getting ? &pending_keyed_gets_ : nullptr;
}

}  // namespace tickless::core
