#pragma once

#include <cstdint>

#include "tickless/containers/object_pool.hpp"
#include "tickless/resource/wait_queue.hpp"
#include "tickless/statistics/time_weighted_statistic.hpp"

namespace tickless::core {

/// A put or a get that waits at a container.
struct Transfer : WaitQueueNode {
  double change = 0;            ///< Positive for a put, negative for a get.
  Index owner = kInvalidIndex;  ///< The wait that this transfer belongs to.
};

/// A quantity between 0 and a capacity, with one strict queue of puts and one of gets. Comparisons tolerate exactly the
/// accumulated rounding error: a level of 0.3 serves three gets of 0.1, and ends at 0. Each operation costs one
/// WaitQueue operation.
class Container {
 public:
  using Transfers = ObjectPool<Transfer>;

  /// `capacity` may be infinite.
  Container(double capacity, double level, double now);

  [[nodiscard]] double capacity() const { return capacity_; }
  [[nodiscard]] const TimeWeightedStatistic& get_level() const { return level_; }
  [[nodiscard]] const WaitQueue<ByArrival>& get_pending_puts() const { return pending_puts_; }
  [[nodiscard]] const WaitQueue<ByArrival>& get_pending_gets() const { return pending_gets_; }

  /// Returns whether a transfer of `amount` could ever complete.
  [[nodiscard]] bool is_valid_amount(double amount) const;

  /// Returns whether `level_change` keeps the level within bounds, and precedes every waiting transfer in its
  /// direction.
  [[nodiscard]] bool can_change(const Transfers& transfers, double level_change, std::int32_t priority) const;
  /// Adds `level_change` to the level if can_change(), and returns whether it did.
  bool try_change(const Transfers& transfers, double level_change, std::int32_t priority, double now);
  /// Enqueues the transfer `id`, whose `change` and `priority` are set.
  void enqueue(Transfers& transfers, Index id);
  /// Removes the waiting transfer `id` from its queue.
  void remove(Transfers& transfers, Index id) { get_queue(transfers[id].change).remove(transfers, id); }
  /// Undoes a get of `amount`, even if that exceeds the capacity.
  void restore_amount(double amount, double now) { apply_change(amount, now); }

  /// Applies, dequeues and returns the next waiting transfer that can complete. Otherwise returns kInvalidIndex.
  Index complete_next_transfer(Transfers& transfers, double now);

  void reset_stats(double now) { level_.reset(now); }

  bool is_dirty = false;  ///< True while listed in ProcessState::dirty_queues.
  /// Scratch values of a readiness check: the sums of the changes that it has reserved.
  double reserved_put_change = 0;
  double reserved_get_change = 0;

 private:
  WaitQueue<ByArrival>& get_queue(double level_change) { return level_change > 0 ? pending_puts_ : pending_gets_; }
  [[nodiscard]] double get_tolerance(double level_change) const;
  [[nodiscard]] bool is_within_bounds(double level_change) const;
  void apply_change(double level_change, double now);

  double capacity_;
  double next_sequence_number_ = 0;
  TimeWeightedStatistic level_;
  double compensation_ = 0;  // The exact sum of the changes, minus the level.
  double error_bound_;       // A bound on the representation error of those changes.
  WaitQueue<ByArrival> pending_puts_;
  WaitQueue<ByArrival> pending_gets_;
};

}  // namespace tickless::core
