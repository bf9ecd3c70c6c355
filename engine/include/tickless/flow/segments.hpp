#pragma once

#include <cstdint>
#include <vector>

#include "tickless/model/compiled_network.hpp"
#include "tickless/resource/resource_usage.hpp"
#include "tickless/statistics/tally.hpp"

// The counters of a network's report, and their breakdown by interval and by group.
namespace tickless::core {

/// The outcomes of a set of customers since the statistics were last reset.
struct FlowCounters {
  std::uint64_t present_at_start = 0;
  std::uint64_t arrived = 0;
  std::uint64_t rejected = 0;
  std::uint64_t reneged = 0;
  std::uint64_t within_target = 0;  ///< Those who completed within the time target.
  Tally time;                       ///< The time in the network of each customer who completed.

  [[nodiscard]] std::uint64_t count_present() const {
    return present_at_start + arrived - time.count() - rejected - reneged;
  }
  void merge_counters(const FlowCounters& other);
};

/// The outcomes of a set of visits to a station. A resource has only `wait`.
struct VisitCounters {
  std::uint64_t arrived = 0;
  std::uint64_t served = 0;
  std::uint64_t rejected = 0;
  std::uint64_t reneged = 0;
  std::uint64_t within_target = 0;  ///< Those who started within the wait target.
  Tally wait;
  Tally reneged_wait;

  void merge_counters(const VisitCounters& other);
};

/// The statistics of one interval or one group.
struct Segment {
  Segment() = default;
  Segment(const CompiledNetwork& model, bool is_interval);

  FlowCounters system;
  std::vector<VisitCounters> pools;
  std::vector<UsageAccumulator> usage;  ///< By pool, over the interval's completed occurrences. Empty in a group.
  double duration = 0;                  ///< Of those occurrences.
};

struct GroupKey {
  double value;
  Index group;
};

/// The intervals and groups of one network.
struct SegmentTable {
  std::vector<Segment> intervals;  ///< Those that have started, or have an arrival at their start.
  std::vector<Segment> groups;
  TrivialVector<GroupKey> group_keys;  ///< Sorted by value.
  double completed_interval_count = 0;
  double open_start_time = 0;  ///< The start of the current interval, or of the statistics if that is later.
  std::vector<UsageAccumulator> open_totals;  ///< By pool, at that time.
};

}  // namespace tickless::core
