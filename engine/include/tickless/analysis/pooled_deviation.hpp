#pragma once

#include <span>
#include <vector>

#include "tickless/analysis/confidence_interval.hpp"

// The standard deviation of the observations of all replications. The mean of the per-replication standard deviations
// is biased low, because it omits the variance between replications.
namespace tickless::core {

/// The summaries of one tally, by replication. A count is NaN if the replication failed, a mean if the count is 0, and
/// a standard deviation if the count is below 2.
struct SummaryColumns {
  std::span<const double> counts;
  std::span<const double> means;
  std::span<const double> deviations;
};

/// Returns a jackknife pseudo-value for each replication, or NaN for one that failed. Their mean is the pooled standard
/// deviation, and their standard error is that of the estimate. All are NaN for fewer than two observations.
/// O(replications).
[[nodiscard]] std::vector<double> compute_deviation_pseudo_values(const SummaryColumns& columns);

/// Converts the Student-t `interval` of the pseudo-values to one that is symmetric on a logarithmic scale: a standard
/// deviation is positive, and a sample that missed the tail understates both it and its error.
[[nodiscard]] ConfidenceInterval to_log_scale_interval(ConfidenceInterval interval);

}  // namespace tickless::core
