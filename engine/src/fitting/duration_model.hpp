#pragma once

#include "sample.hpp"
#include "tickless/fitting/distribution_fit.hpp"

namespace tickless::core::fitting {

/// Fewer exact values than this cannot distinguish the families.
inline constexpr double kMinReliableCount = 10;

/// Returns whether one constant explains every exact value and every lower bound of `sample`.
bool is_constant_sample(const Sample& sample);

/// Returns an empirical distribution of at most 40 rounded values, with the mean of `sample`.
FittedDistribution create_empirical_distribution(const Sample& sample);

/// Returns the distribution that a model should use for `sample`, rounded to four digits: a constant, the acceptable
/// fit with the lowest BIC, or else an empirical one. Without censoring it has the sample's mean, on which utilization
/// depends. `sample` must have an exact value.
FittedDistribution select_distribution(const Sample& sample);

}  // namespace tickless::core::fitting
