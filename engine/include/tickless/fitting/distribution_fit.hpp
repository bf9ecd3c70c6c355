#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "tickless/random/parameters.hpp"

// Maximum-likelihood fits of distributions to durations, with right censoring.
namespace tickless {

/// A distribution of the model format. `parameters` are in the order that DistributionKind lists.
struct FittedDistribution {
  core::DistributionKind kind = core::DistributionKind::kConstant;
  std::array<double, 3> parameters{};
  std::vector<double> values{};  ///< The values of an empirical distribution.
};

struct DistributionFit {
  FittedDistribution distribution;
  double log_likelihood = 0;
  double aic = 0;
  /// The Kolmogorov-Smirnov distance from the sample's distribution, which is Kaplan and Meier's under censoring.
  double ks = 0;
  /// Whether the distance is below 0.01, or is not significant at about the 1% level.
  bool is_acceptable = false;
  std::vector<double> densities{};  ///< At each of SampleAnalysis::density_points.
  std::vector<double> quantiles{};  ///< At the probabilities of SampleAnalysis::quantiles.
};

/// A property of the input that limits what a fit or a discovered model can reproduce.
struct FitWarning {
  std::string code;  ///< Such as "NO_FIT".
  std::string message;
};

struct HistogramBin {
  double from;
  double to;
  double density;
};

struct SampleAnalysis {
  std::vector<DistributionFit> fits;  ///< In ascending order of AIC.
  /// The first acceptable fit or, if there is none, an empirical distribution of at most 40 values.
  FittedDistribution recommendation;
  std::vector<FitWarning> warnings;
  /// Plot data. The histogram omits the highest 1% of the distribution.
  std::vector<HistogramBin> histogram;
  std::vector<double> density_points;
  std::vector<double> quantiles;  ///< The sample's, at evenly spaced probabilities.
};

namespace core::fitting {

/// Small enough that no sum of squares overflows.
inline constexpr double kMaxFitValue = 1e100;

/// Fits every family to `values`, which are from 0 to kMaxFitValue. `censored` is empty, or has a nonzero flag for each
/// value that is only a lower bound. At least one value must be exact. O(n log n).
SampleAnalysis analyze_sample(std::span<const double> values, std::span<const std::uint8_t> censored);

}  // namespace core::fitting
}  // namespace tickless
