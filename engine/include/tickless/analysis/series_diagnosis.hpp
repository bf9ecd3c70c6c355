#pragma once

#include <span>

#include "tickless/containers/object_pool.hpp"

// Tests one output series of independent pilot replications for an initial transient and for serial correlation.
namespace tickless::core {

inline constexpr Index kPilotReplicationCount = 10;
inline constexpr Index kPilotWindowCount = 32;

/// One statistic over each window of each pilot replication. A value is NaN if the statistic was undefined.
struct PilotSeries {
  std::span<const double> values;  ///< Indexed by replication, then by window, then by series.
  Index series_count;
  Index series_index;

  [[nodiscard]] double get_value(Index replication, Index window_index) const {
    return values[(std::size_t{replication} * kPilotWindowCount + window_index) * series_count + series_index];
  }

  /// Returns the mean of the defined values of all replications in the windows [`begin_index`, `end_index`), or NaN.
  [[nodiscard]] double compute_mean(Index begin_index, Index end_index) const;
};

struct SeriesDiagnosis {
  /// The number of leading windows that the marginal standard error rule (MSER) deletes from the mean over the
  /// replications; 0 unless a paired t test confirms that they differ from the rest. At most half of the windows.
  Index transient_window_count = 0;
  /// The lag-1 autocorrelation of the second half of the windows, around the mean of all replications. It is near 1
  /// for a series that drifts, and for windows that are shorter than the relaxation time. 0 for a constant series.
  double autocorrelation = 0;
};

/// O(kPilotReplicationCount * kPilotWindowCount).
[[nodiscard]] SeriesDiagnosis diagnose_series(const PilotSeries& series);

}  // namespace tickless::core
