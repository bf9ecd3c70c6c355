#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "case_log.hpp"
#include "special_functions.hpp"

namespace tickless::core::fitting {

/// The starts and the ends of a set of intervals, each in ascending order.
struct IntervalSet {
  void add_interval(double start, double end) {
    if (end <= start) return;
    starts.push_back(start);
    ends.push_back(end);
  }
  /// Restores the order after calls to add_interval().
  void sort_times();

  std::vector<double> starts;
  std::vector<double> ends;
};

/// A period in which no service and no wait begins or ends.
struct OccupancySegment {
  TimeWindow window;
  std::uint32_t busy_count;
  std::uint32_t waiting_count;
  bool has_service_start;  ///< At `window.start`.
};

/// The services that a pool of servers performs, and the waits of the customers whom it could serve.
struct Occupancy {
  /// Calls `visit` with each OccupancySegment in order. O(n).
  template <class Visitor>
  void visit_segments(Visitor visit) const {
    std::array<std::span<const double>, 4> lists{services.starts, services.ends, waits.starts, waits.ends};
    const auto get_next_time = [&] {
      double time = kInfinity;
      for (const auto& list : lists) time = list.empty() ? time : std::min(time, list.front());
      return time;
    };
    OccupancySegment segment{{0, get_next_time()}, 0, 0, false};
    while (true) {
      std::array<std::uint32_t, 4> counts{};
      for (std::size_t index = 0; index < lists.size(); ++index) {
        for (auto& list = lists[index]; !list.empty() && list.front() == segment.window.end; list = list.subspan(1))
          ++counts[index];
      }
      segment = {{segment.window.end, get_next_time()},
                 segment.busy_count + counts[0] - counts[1],
                 segment.waiting_count + counts[2] - counts[3],
                 counts[0] > 0};
      if (segment.window.end == kInfinity) return;
      visit(segment);
    }
  }

  IntervalSet services;
  IntervalSet waits;
};

/// Returns the occupancy of each activity of `log`.
std::vector<Occupancy> compute_activity_occupancies(const CaseLog& log);

/// Returns the union of the `member` of the `occupancies` at the non-empty `indices`. O(n log(indices)).
IntervalSet merge_intervals(std::span<const Occupancy> occupancies, std::span<const std::size_t> indices,
                            IntervalSet Occupancy::* member);

/// Returns the capacity schedule that admits every start of service and leaves the least server time idle while
/// customers wait. It is the peak concurrency unless the waits are evidence of shifts. Its time 0 is the origin of
/// `grids`.
FittedSchedule estimate_capacity(const Occupancy& occupancy, std::span<const PeriodGrid> grids);

/// The periods in which a pool had a free server on duty while customers waited.
class IdlePeriods {
 public:
  IdlePeriods(const Occupancy& occupancy, const FittedSchedule& capacity, double origin);

  struct Overlap {
    double duration;
    double last_time;  ///< The end of the last idle period in the window, or else the start of the window.
  };

  /// O(log n).
  [[nodiscard]] Overlap find_overlap(TimeWindow window) const;

 private:
  struct Period {
    TimeWindow window;
    double previous_total;  // The duration of all earlier periods.
  };

  std::vector<Period> periods_;
};

}  // namespace tickless::core::fitting
