#pragma once

#include <optional>
#include <vector>

#include "tickless/containers/memory.hpp"
#include "tickless/statistics/tally.hpp"
#include "tickless/statistics/time_weighted_statistic.hpp"

namespace tickless::core {

/// The user-defined tallies and levels of a simulation, by index. The host stores their names.
struct MetricRegistry {
  std::vector<Tally> tallies;
  std::vector<TimeWeightedStatistic> levels;
  std::optional<double> reset_time;

  /// Returns the statistic for a new level. A level that does not exist counts as 0, so one that starts at 0 covers the
  /// whole period since `start_time` or the last reset. A level with a nonzero `initial_value` starts at `now`.
  [[nodiscard]] TimeWeightedStatistic create_level(double initial_value, double start_time, double now) const {
    return {initial_value == 0 ? reset_time.value_or(start_time) : now, initial_value};
  }

  void reset_stats(double now) {
    reset_time = now;
    for (Tally& tally : tallies) tally.reset();
    for (TimeWeightedStatistic& level : levels) level.reset(now);
  }
};

/// Adds `value` to `tally`. Returns false, with no effect, if `value` is not finite or memory is exhausted.
[[gnu::always_inline]] inline bool try_add(Tally& tally, double value) {
  if (tally.can_next_add_allocate()) [[unlikely]] {
    if (!can_allocate_with_reserve(QuantileSketch::kMaxBlockByteCount)) return false;
  }
  return tally.add(value);
}

}  // namespace tickless::core
