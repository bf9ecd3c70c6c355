#pragma once

#include <cstddef>
#include <vector>

#include "family.hpp"
#include "sample.hpp"

namespace tickless::core::fitting {

/// The accuracy of the estimates, which determines the cost.
struct FitPrecision {
  std::size_t group_count;  ///< See compress_values().
  double tolerance;         ///< See find_maximum().
};

inline constexpr FitPrecision kFullPrecision{512, 1e-8};
/// Sufficient for parameters that are rounded to four digits.
inline constexpr FitPrecision kModelPrecision{32, 1e-4};

struct RankedFit {
  ParametricDistribution distribution;
  double log_likelihood;
  double aic;
  double ks;
  bool is_acceptable;
};

/// Returns whether the values are rounded so coarsely that the likelihood treats each as an interval.
bool is_heavily_rounded(const Sample& sample);

/// Returns the maximum-likelihood fit of each family that has one, in ascending order of AIC. `sample` must have an
/// exact value, and a second distinct one or a greater lower bound.
std::vector<RankedFit> rank_families(const Sample& sample, FitPrecision precision);

}  // namespace tickless::core::fitting
