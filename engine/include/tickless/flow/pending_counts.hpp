#pragma once

#include "tickless/flow/network_state.hpp"

namespace tickless::core {

/// Counts the customers who are still present, for the whole network, each source, each interval and each group.
class PendingCounts {
 public:
  /// The counts of one of those.
  struct Row {
    double present_count = 0;
    double overdue_count = 0;  ///< Those who have been present for longer than the time target.
    /// By station: those who have not started, and have waited longer than its wait target. Empty if there is none.
    TrivialVector<double> overdue_wait_counts;

    [[nodiscard]] double get_overdue_wait_count(Index station_index) const {
      return overdue_wait_counts.empty() ? 0 : overdue_wait_counts[station_index];
    }
  };

  /// Arrivals after the interval `interval_count - 1` count in it. O(customers) if the model has a target or segments.
  PendingCounts(const NetworkState& state, const Resources& resources, const NetworkInstance& network, double now,
                Index interval_count);

  Row total;
  std::vector<Row> sources;
  std::vector<Row> intervals;
  std::vector<Row> groups;  ///< In the order of SegmentTable::group_keys.
};

}  // namespace tickless::core
