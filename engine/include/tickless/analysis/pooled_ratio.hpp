#pragma once

#include <span>
#include <vector>

#include "tickless/analysis/confidence_interval.hpp"

// A fraction of the customers of all replications, such as a service level. The mean of the per-replication fractions
// is biased, because the replications with more customers are also the more congested ones.
namespace tickless::core {

/// Returns a jackknife pseudo-value for each replication. Their mean is sum(value * weight) / sum(weight), and their
/// standard error is that of this ratio. A weight is the fraction's denominator: 0 if the value is undefined, and NaN
/// if the replication failed, whose pseudo-value is then NaN too. All are NaN if no weight is positive.
/// O(replications).
[[nodiscard]] std::vector<double> compute_ratio_pseudo_values(std::span<const double> values,
                                                              std::span<const double> weights);

/// Converts the Student-t `interval` of a fraction's pseudo-values to one that is symmetric on the logit scale, so that
/// it lies within [0, 1] and extends further on the side of the longer tail.
[[nodiscard]] ConfidenceInterval to_logit_scale_interval(ConfidenceInterval interval);

}  // namespace tickless::core
