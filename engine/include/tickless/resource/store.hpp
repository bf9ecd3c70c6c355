#pragma once

#include <cmath>
#include <cstdint>
#include <limits>

#include "tickless/containers/object_pool.hpp"
#include "tickless/resource/wait_queue.hpp"
#include "tickless/statistics/time_weighted_statistic.hpp"

namespace tickless::core {

/// The key of an item or a get that has none.
inline constexpr double kNoKey = std::numeric_limits<double>::quiet_NaN();

/// An item or a get. The host stores the item's value and the get's filter. `key` is a hash of its lookup key.
struct StoreEntry : WaitQueueNode {
  enum class State : std::uint8_t {
    detached,   ///< In no queue. An item that was taken retains its sort key, so that it can be restored.
    putting,    ///< An item that waits for capacity.
    unoffered,  ///< An item in the store that has not been offered to the waiting gets.
    stored,     ///< An item in the store that every waiting get has rejected.
    getting,
  };

  State state = State::detached;
  Index owner = kInvalidIndex;  ///< The wait that this entry belongs to.
  double reserved_count = 0;    ///< 1 while a readiness check has reserved this item.

  [[nodiscard]] bool has_key() const { return !std::isnan(key); }
};

/// The items, or the gets, of all the stores of one simulation.
struct StoreEntries : ObjectPool<StoreEntry> {
  /// Returns whether create() may be called with `key`.
  [[nodiscard]] Status ensure_entry_capacity(double key) {
    const Status status = ensure_capacity();
    return status != Status::ok || std::isnan(key) ? status : ensure_key_capacity();
  }
  /// Returns a new detached entry.
  Index create(std::int32_t priority, double key, Index owner);

  /// The links of the queues that are sorted by key, by entry index. The last one is a search probe.
  TrivialVector<WaitQueueNode> key_nodes;

 private:
  Status ensure_key_capacity();
};

/// Decides how many rejected pairs of a get and an item are tested again, in case a filter depends on time or state.
///
/// A complete retest at every put and get would make a store with pure filters quadratic. So each operation earns a
/// constant credit, and a complete retest runs whenever the credit covers it. The first retest that finds a match
/// proves that a filter is stateful, and every later retest is complete.
struct RetestBudget {
  static constexpr double kInitialCredit = 100'000;
  static constexpr double kCreditPerOperation = 32;
  /// A partial retest covers this many gets and items, from the front of their queues.
  static constexpr std::uint32_t kPartialDepth = 4;

  double credit = kInitialCredit;
  bool has_stateful_filters = false;
  bool is_requested = false;

  /// Returns whether a retest of `pair_count` pairs may be complete, and deducts its cost if so.
  bool try_spend(double pair_count);
};

/// The queues and the capacity of a store. Items, puts and gets are ordered by priority, then by arrival. Each
/// operation costs one WaitQueue operation, and O(log n) more for an entry with a key.
class Store {
 public:
  /// `capacity` is a positive integer or infinity.
  Store(double capacity, double now) : capacity_(capacity), level_(now, 0) {}

  [[nodiscard]] double capacity() const { return capacity_; }
  /// Returns the number of items over time.
  [[nodiscard]] const TimeWeightedStatistic& get_level() const { return level_; }
  /// Returns the items that a new get may take.
  [[nodiscard]] const WaitQueue<ByArrival>& get_items() const { return items_; }
  [[nodiscard]] const WaitQueue<ByArrival>& get_unoffered_items() const { return unoffered_items_; }
  [[nodiscard]] const WaitQueue<ByArrival>& get_pending_puts() const { return pending_puts_; }
  /// Returns the waiting gets that have no key.
  [[nodiscard]] const WaitQueue<ByArrival>& get_pending_gets() const { return pending_gets_; }
  [[nodiscard]] std::uint32_t count_waiting_gets() const { return pending_gets_.size() + pending_keyed_gets_.size(); }
  /// Returns whether `count` more items could be put without waiting.
  [[nodiscard]] bool can_put(double count = 1) const {
    return pending_puts_.empty() && level_.value() + count <= capacity_;
  }

  /// Adds the detached `item_index`, or enqueues it if the store is full. Returns whether it was added.
  bool put(StoreEntries& store_entries, Index item_index, double now);
  /// Adds the first waiting put if there is capacity, and returns it. Otherwise returns kInvalidIndex.
  Index admit_next_put(StoreEntries& store_entries, double now);
  /// Enqueues the detached entry `get_index`.
  void enqueue_get(StoreEntries& store_entries, Index get_index);
  /// Records that every waiting get has rejected `item_index`.
  void mark_offered(StoreEntries& store_entries, Index item_index);
  /// Removes `item_index` from the store, and leaves its entry detached.
  void take_item(StoreEntries& store_entries, Index item_index, double now);
  /// Returns a taken `item_index` to its previous position, even if that exceeds the capacity.
  void restore_item(StoreEntries& store_entries, Index item_index, double now);
  /// Removes a waiting put or get, or an item, from its queue.
  void detach(StoreEntries& store_entries, Index id);

  /// Returns the first stored item with `key`, or kInvalidIndex.
  Index find_keyed_item(StoreEntries& items, double key) { return find_by_key(items, keyed_items_, key); }
  /// Returns the first waiting get with `key`, or kInvalidIndex.
  Index find_keyed_get(StoreEntries& get_requests, double key) {
    return find_by_key(get_requests, pending_keyed_gets_, key);
  }
  /// Returns the next entry after `id` with the same key and state, or kInvalidIndex.
  static Index get_next_with_key(const StoreEntries& store_entries, Index id);

  void reset_stats(double now) { level_.reset(now); }

  RetestBudget retest_budget;
  bool is_dirty = false;  ///< True while listed in ProcessState::dirty_queues.
  /// Scratch values of a readiness check: the puts that it has reserved, and 1 plus the last entry of the reserved
  /// prefix of get_items().
  double reserved_put_count = 0;
  double reserved_prefix_end = 0;

 private:
  struct ByKeyThenArrival {
    static bool precedes(const WaitQueueNode& left_node, const WaitQueueNode& right_node) {
      return left_node.key != right_node.key ? left_node.key < right_node.key
                                             : ByArrival::precedes(left_node, right_node);
    }
  };
  using KeyedQueue = WaitQueue<ByKeyThenArrival>;

  static Index find_by_key(StoreEntries& store_entries, KeyedQueue& queue, double key);
  void attach(StoreEntries& store_entries, Index id, StoreEntry::State state);
  WaitQueue<ByArrival>* get_queue(const StoreEntry& store_entry);
  KeyedQueue* get_keyed_queue(StoreEntry::State state);
  void attach_key(StoreEntries& store_entries, Index id);
  void detach_key(StoreEntries& store_entries, Index id);

  double capacity_;
  double next_sequence_number_ = 0;
  TimeWeightedStatistic level_;
  WaitQueue<ByArrival> pending_puts_;
  WaitQueue<ByArrival> unoffered_items_;
  WaitQueue<ByArrival> items_;
  WaitQueue<ByArrival> pending_gets_;
  KeyedQueue keyed_items_;  // An index of the entries of `items_` that have a key.
  KeyedQueue pending_keyed_gets_;
};

}  // namespace tickless::core
