#pragma once

#include <cstdint>

#include "tickless/containers/assert.hpp"
#include "tickless/containers/object_pool.hpp"

namespace tickless::core {

/// The sort key and the links of a record in a WaitQueue. A record is in at most one queue at a time.
struct WaitQueueNode {
  double key = 0;              ///< Orders records of equal priority, lowest first.
  double sequence_number = 0;  ///< Unique, and increases with arrival. Orders records with equal keys.
  double priority = 0;
  Index prev = kInvalidIndex;
  Index next = kInvalidIndex;
  Index left = kInvalidIndex;
  Index right = kInvalidIndex;
  bool is_in_tree = false;
};

/// Orders by priority number, then by key, then by arrival.
struct ByKey {
  static bool precedes(const WaitQueueNode& a, const WaitQueueNode& b) {
    if (a.priority != b.priority) return a.priority < b.priority;
    return a.key != b.key ? a.key < b.key : a.sequence_number < b.sequence_number;
  }
};

/// Orders by priority number, then by arrival.
struct ByArrival {
  static bool precedes(const WaitQueueNode& a, const WaitQueueNode& b) {
    return a.priority != b.priority ? a.priority < b.priority : a.sequence_number < b.sequence_number;
  }
};

/// A sorted, intrusive, doubly linked list of the records in `pool`, which derive from WaitQueueNode.
///
/// Insertion at either end or next to the most recent interior insertion, removal and iteration are O(1), which covers
/// a queue of one or two priorities. Any other insertion indexes the records in a search tree (a treap), so insertion
/// and removal are O(log n) amortized in any order. No operation allocates.
template <class Order = ByKey>
class WaitQueue {
 public:
  [[nodiscard]] bool empty() const { return front_ == kInvalidIndex; }
  [[nodiscard]] std::uint32_t size() const { return size_; }
  /// Returns kInvalidIndex if the queue is empty. Iterate through WaitQueueNode::next.
  [[nodiscard]] Index front() const { return front_; }
  /// Returns kInvalidIndex if the queue is empty. Iterate through WaitQueueNode::prev.
  [[nodiscard]] Index back() const { return back_; }

  /// Inserts the record `id` at its sorted position.
  template <class Pool>
  [[gnu::always_inline]] void insert(Pool& pool, Index id) {
    if (empty() || Order::precedes(pool[back_], pool[id])) [[likely]] {
      link(pool, id, back_, kInvalidIndex);
    } else {
      insert_sorted(pool, id);
    }
  }

  /// Appends the record `id` without comparing it.
  template <class Pool>
  [[gnu::always_inline]] void push_back(Pool& pool, Index id) {
    link(pool, id, back_, kInvalidIndex);
  }

  /// Removes the first record. `kCanUseTree` may be false if every record was added by push_back().
  template <bool kCanUseTree = true, class Pool>
  [[gnu::always_inline]] void pop_front(Pool& pool) {
    TICKLESS_ASSERT(!empty());
    const Index id = front_;
    const WaitQueueNode& node = pool[id];
    front_ = node.next;
    (node.next == kInvalidIndex ? back_ : pool[node.next].prev) = kInvalidIndex;
    --size_;
    if (kCanUseTree && id == insertion_hint_) insertion_hint_ = front_;
    if (kCanUseTree && node.is_in_tree) [[unlikely]] {
      remove_from_tree(pool, id);
    }
  }

  /// Removes the record `id` from any position.
  template <class Pool>
  [[gnu::always_inline]] void remove(Pool& pool, Index id) {
    const WaitQueueNode& node = pool[id];
    TICKLESS_ASSERT((node.prev == kInvalidIndex ? front_ : pool[node.prev].next) == id);
    (node.prev == kInvalidIndex ? front_ : pool[node.prev].next) = node.next;
    (node.next == kInvalidIndex ? back_ : pool[node.next].prev) = node.prev;
    --size_;
    if (id == insertion_hint_)
      insertion_hint_ = node.prev != kInvalidIndex && !pool[node.prev].is_in_tree ? node.prev : node.next;
    if (node.is_in_tree) [[unlikely]] {
      remove_from_tree(pool, id);
    }
  }

 private:
  template <class Pool>
  [[gnu::always_inline]] void link(Pool& pool, Index id, Index prev, Index next) {
    pool[id].prev = prev;
    pool[id].next = next;
    (prev == kInvalidIndex ? front_ : pool[prev].next) = id;
    (next == kInvalidIndex ? back_ : pool[next].prev) = id;
    ++size_;
  }

  template <class Pool>
  [[gnu::noinline]] void insert_sorted(Pool& pool, Index id) {
    if (Order::precedes(pool[id], pool[front_])) return link(pool, id, kInvalidIndex, front_);
    Index prev = find_predecessor_near_hint(pool, id);
    if (prev == kInvalidIndex) {
      // The records that are not in the tree are contiguous: at the ends, and around the hint.
      add_range_to_tree(pool, front_, &WaitQueueNode::next);
      add_range_to_tree(pool, back_, &WaitQueueNode::prev);
      if (insertion_hint_ != kInvalidIndex && !pool[insertion_hint_].is_in_tree) {
        add_range_to_tree(pool, pool[insertion_hint_].next, &WaitQueueNode::next);
        add_range_to_tree(pool, insertion_hint_, &WaitQueueNode::prev);
      }
      prev = add_to_tree(pool, id);
    }
    link(pool, id, prev, pool[prev].next);
    insertion_hint_ = id;
  }

  // Returns the predecessor of an interior record `id` if its position is adjacent to the hint, or kInvalidIndex.
  template <class Pool>
  Index find_predecessor_near_hint(const Pool& pool, Index id) const {
    if (insertion_hint_ == kInvalidIndex) return kInvalidIndex;
    if (Order::precedes(pool[insertion_hint_], pool[id])) {
      return Order::precedes(pool[id], pool[pool[insertion_hint_].next]) ? insertion_hint_ : kInvalidIndex;
    }
    const Index prev = pool[insertion_hint_].prev;
    return Order::precedes(pool[prev], pool[id]) ? prev : kInvalidIndex;
  }

  template <class Pool>
  void add_range_to_tree(Pool& pool, Index id, Index WaitQueueNode::* direction) {
    for (; id != kInvalidIndex && !pool[id].is_in_tree; id = pool[id].*direction) add_to_tree(pool, id);
  }

  // A hash of the index balances the treap as well as a random number would.
  static std::uint32_t compute_heap_rank(Index id) {
    id = (id ^ (id >> 16U)) * 0x7feb352dU;
    id = (id ^ (id >> 15U)) * 0x846ca68bU;
    return id ^ (id >> 16U);
  }

  // Returns the predecessor of `id` in the tree.
  template <class Pool>
  [[gnu::noinline]] Index add_to_tree(Pool& pool, Index id) {
    WaitQueueNode& node = pool[id];
    Index prev = kInvalidIndex;
    Index* branch = &root_;
    while (*branch != kInvalidIndex && compute_heap_rank(*branch) > compute_heap_rank(id)) {
      const bool is_right_branch = Order::precedes(pool[*branch], node);
      if (is_right_branch) prev = *branch;
      branch = is_right_branch ? &pool[*branch].right : &pool[*branch].left;
    }
    // The node replaces this subtree, which is split into its two children.
    Index* left = &node.left;
    Index* right = &node.right;
    for (Index subtree = *branch; subtree != kInvalidIndex;) {
      if (Order::precedes(pool[subtree], node)) {
        prev = *left = subtree;
        left = &pool[subtree].right;
        subtree = *left;
      } else {
        *right = subtree;
        right = &pool[subtree].left;
        subtree = *right;
      }
    }
    *left = *right = kInvalidIndex;
    *branch = id;
    node.is_in_tree = true;
    return prev;
  }

  template <class Pool>
  [[gnu::noinline]] void remove_from_tree(Pool& pool, Index id) {
    WaitQueueNode& node = pool[id];
    Index* branch = &root_;
    while (*branch != id) branch = Order::precedes(pool[*branch], node) ? &pool[*branch].right : &pool[*branch].left;
    // The merge of its two subtrees replaces the node.
    Index left = node.left;
    Index right = node.right;
    while (left != kInvalidIndex && right != kInvalidIndex) {
      if (compute_heap_rank(left) > compute_heap_rank(right)) {
        *branch = left;
        branch = &pool[left].right;
        left = *branch;
      } else {
        *branch = right;
        branch = &pool[right].left;
        right = *branch;
      }
    }
    *branch = left != kInvalidIndex ? left : right;
    node.is_in_tree = false;
  }

  Index front_ = kInvalidIndex;
  Index back_ = kInvalidIndex;
  Index root_ = kInvalidIndex;
  Index insertion_hint_ = kInvalidIndex;
  std::uint32_t size_ = 0;
};

}  // namespace tickless::core
