// Matches the gets of a store with its items. Each scan is resumable, because a filter's verdict is provided by the
// host.
#include <utility>

#include "tickless/process/wait_machine.hpp"
#include "wait_error.hpp"

namespace tickless::core {

AddResult WaitMachine::try_put(Index store_index, std::int32_t priority, double key) {
  if (!buffers.stores[store_index].can_put()) {
    request_retest(store_index);
    return {};
  }
  if (const Status status = buffers.entries.ensure_entry_capacity(key); status != Status::ok) {
    return make_capacity_error(status);
  }
  const Index item_index = buffers.entries.create(priority, key, kInvalidIndex);
  request_retest(store_index);
  buffers.stores[store_index].put(buffers.entries, item_index, scheduler.now());
  mark_store_dirty(store_index);
  return {item_index};
}

// Consumes the host's verdict on this pair, or requests it.
WaitMachine::Progress WaitMachine::test_item(WaitId get_id, Index item_index) {
  if (!get_state().waits[get_id].has_filter) return Progress::yes;
  const Verdict verdict = std::exchange(get_state().match.verdict, Verdict::none);
  if (verdict != Verdict::none) return verdict == Verdict::accepted ? Progress::yes : Progress::no;
  get_state().match.request = {HostActionKind::test_item, get_id};
  get_state().operand = item_index;
  return Progress::suspended;
}

// Leaves the first unreserved item that `get_id` accepts in MatchCursor::item. A get with a key ignores `first_item`.
WaitMachine::Progress WaitMachine::find_item(WaitId get_id, Index first_item, std::uint32_t max_depth) {
  MatchCursor& match_cursor = get_state().match;
  StoreEntries& store_entries = buffers.entries;
  const WaitNode& wait_node = get_state().waits[get_id];
  const bool has_key = buffers.get_requests[wait_node.record].has_key();
  if (!match_cursor.is_scanning_items) {
    match_cursor.item = has_key ? buffers.stores[wait_node.target].find_keyed_item(
                                      store_entries, buffers.get_requests[wait_node.record].key)
                                : first_item;
    match_cursor.item_depth = 0;
  }
  for (; match_cursor.item != kInvalidIndex && match_cursor.item_depth < max_depth; ++match_cursor.item_depth) {
    const Progress progress =
        store_entries[match_cursor.item].reserved_count > 0 ? Progress::no : test_item(get_id, match_cursor.item);
    match_cursor.is_scanning_items = progress == Progress::suspended;
    if (progress != Progress::no) return progress;
    match_cursor.item =
        has_key ? Store::get_next_with_key(store_entries, match_cursor.item) : store_entries[match_cursor.item].next;
  }
  return Progress::no;
}

[[gnu::noinline]] WaitMachine::Progress WaitMachine::take_matching_item(WaitId get_id) {
  WaitNode& wait_node = get_state().waits[get_id];
  Store& store = buffers.stores[wait_node.target];
  const Progress progress = store.get_items().empty() ? Progress::no : find_item(get_id, store.get_items().front());
  if (progress == Progress::yes) {
    wait_node.result = get_state().match.item;
    store.take_item(buffers.entries, wait_node.result, scheduler.now());
    mark_store_dirty(wait_node.target);
  } else if (progress == Progress::no && wait_node.process != kInvalidIndex) {
    store.enqueue_get(buffers.get_requests, wait_node.record);
  }
  return progress;
}

// The scan starts after the reserved prefix, so that checking an `all` of n gets is O(n).
WaitMachine::Progress WaitMachine::reserve_matching_item(WaitId get_id) {
  Store& store = buffers.stores[get_state().waits[get_id].target];
  const auto prefix_end = static_cast<Index>(store.reserved_prefix_end);
  const Index first_item = prefix_end == 0 ? store.get_items().front() : buffers.entries[prefix_end - 1].next;
  const Progress progress = find_item(get_id, first_item);
  if (progress != Progress::yes) return progress;
  reserve(buffers.entries[get_state().match.item].reserved_count, 1);
  if (get_state().match.item == first_item) reserve(store.reserved_prefix_end, first_item + 1.0);
  return Progress::yes;
}

void WaitMachine::deliver_item(WaitId get_id, Index item_index) {
  WaitNode& wait_node = get_state().waits[get_id];
  dequeue_store_entry(wait_node);
  buffers.stores[wait_node.target].take_item(buffers.entries, item_index, scheduler.now());
  wait_node.result = item_index;
  fulfill_and_schedule(get_id);
}

// A scan in progress continues from the next get.
void WaitMachine::dequeue_store_entry(const WaitNode& wait_node) {
  MatchCursor& match_cursor = get_state().match;
  Store& store = buffers.stores[wait_node.target];
  if (wait_node.kind == WaitKind::put) return store.detach(buffers.entries, wait_node.record);
  if (match_cursor.get == wait_node.record) match_cursor.get = buffers.get_requests[wait_node.record].next;
  if (match_cursor.keyed_get == wait_node.record)
    match_cursor.keyed_get = Store::get_next_with_key(buffers.get_requests, wait_node.record);
  store.detach(buffers.get_requests, wait_node.record);
}

void WaitMachine::request_retest(Index store_id) {
  Store& store = buffers.stores[store_id];
  store.retest_budget.credit += RetestBudget::kCreditPerOperation;
  if (store.get_pending_gets().empty() || store.get_items().empty()) return;
  store.retest_budget.is_requested = true;
  mark_store_dirty(store_id);
}

// The fast path of a rejection: requests the next verdict of a scan without keys, if it has another filter to call.
bool WaitMachine::try_skip_rejected_pair() {
  MatchCursor& match_cursor = get_state().match;
  if (match_cursor.request.get_kind() != HostActionKind::test_item || match_cursor.is_retesting) return false;
  if (match_cursor.is_scanning_items) {
    const Index item_index = buffers.entries[match_cursor.item].next;
    const bool has_key = buffers.get_requests[get_state().waits[match_cursor.request.get_subject()].record].has_key();
    if (item_index == kInvalidIndex || has_key || buffers.entries[item_index].reserved_count > 0) return false;
    get_state().operand = match_cursor.item = item_index;
    return true;
  }
  if (match_cursor.keyed_get != kInvalidIndex) return false;
  const Index get_index = buffers.get_requests[match_cursor.get].next;
  if (get_index == kInvalidIndex || !get_state().waits[buffers.get_requests[get_index].owner].has_filter) return false;
  match_cursor.get = get_index;
  match_cursor.request = {HostActionKind::test_item, buffers.get_requests[get_index].owner};
  return true;
}

// This and the two functions below return false if they are suspended for a verdict.
bool WaitMachine::match_store(Index store_id) {
  Store& store = buffers.stores[store_id];
  if (store.retest_budget.is_requested && !retest_gets(store)) return false;
  while (true) {
    while (!store.get_unoffered_items().empty()) {
      if (!offer_item(store)) return false;
    }
    const Index item_index = store.admit_next_put(buffers.entries, scheduler.now());
    if (item_index == kInvalidIndex) return true;
    const WaitId put_id = buffers.entries[item_index].owner;
    get_state().waits[put_id].result = 1;
    fulfill_and_schedule(put_id);
  }
}

// Delivers to each waiting get, in order, the first stored item that its filter accepts.
[[gnu::noinline]] bool WaitMachine::retest_gets(Store& store) {
  MatchCursor& match_cursor = get_state().match;
  RetestBudget& budget = store.retest_budget;
  if (!std::exchange(match_cursor.is_retesting, true)) {
    match_cursor.is_partial_retest =
        !budget.try_spend(static_cast<double>(store.get_pending_gets().size()) * store.get_items().size());
    match_cursor.get = store.get_pending_gets().front();
    match_cursor.get_depth = 0;
  }
  while (match_cursor.get != kInvalidIndex && !store.get_items().empty()) {
    const std::uint32_t max_depth = match_cursor.is_partial_retest ? RetestBudget::kPartialDepth : kInvalidIndex;
    if (match_cursor.get_depth == max_depth) break;
    const WaitId get_id = buffers.get_requests[match_cursor.get].owner;
    const Progress progress = find_item(get_id, store.get_items().front(), max_depth);
    if (progress == Progress::suspended) return false;
    if (progress == Progress::no) {
      match_cursor.get = buffers.get_requests[match_cursor.get].next;
      ++match_cursor.get_depth;
      continue;
    }
    budget.has_stateful_filters = true;
    if (std::exchange(match_cursor.is_partial_retest, false)) {
      match_cursor.get =
          store.get_pending_gets().front();  // An earlier get may accept an item that the partial retest skipped.
    } else {
      deliver_item(get_id, match_cursor.item);
    }
  }
  match_cursor.get = kInvalidIndex;
  match_cursor.is_retesting = budget.is_requested = false;
  return true;
}

// Offers the first unoffered item to the gets with no key and to those with its key, in order of arrival.
bool WaitMachine::offer_item(Store& store) {
  MatchCursor& match_cursor = get_state().match;
  StoreEntries& get_requests = buffers.get_requests;
  const Index item_index = store.get_unoffered_items().front();
  if (std::exchange(match_cursor.offered_item, item_index) != item_index) {
    match_cursor.get = store.get_pending_gets().front();
    const StoreEntry& store_entry = buffers.entries[item_index];
    match_cursor.keyed_get =
        store_entry.has_key() ? store.find_keyed_get(get_requests, store_entry.key) : kInvalidIndex;
  }
  WaitId recipient_id = kInvalidIndex;
  while (recipient_id == kInvalidIndex &&
         (match_cursor.get != kInvalidIndex || match_cursor.keyed_get != kInvalidIndex)) {
    const bool is_keyed = match_cursor.keyed_get != kInvalidIndex &&
                          (match_cursor.get == kInvalidIndex ||
                           ByArrival::precedes(get_requests[match_cursor.keyed_get], get_requests[match_cursor.get]));
    Index& cursor_index = is_keyed ? match_cursor.keyed_get : match_cursor.get;
    const Progress progress = test_item(get_requests[cursor_index].owner, item_index);
    if (progress == Progress::suspended) return false;
    if (progress == Progress::yes) recipient_id = get_requests[cursor_index].owner;
    cursor_index = is_keyed ? Store::get_next_with_key(get_requests, cursor_index) : get_requests[cursor_index].next;
  }
  match_cursor.offered_item = match_cursor.get = match_cursor.keyed_get = kInvalidIndex;
  if (recipient_id == kInvalidIndex) {
    store.mark_offered(buffers.entries, item_index);
  } else {
    deliver_item(recipient_id, item_index);
  }
  return true;
}

}  // namespace tickless::core
