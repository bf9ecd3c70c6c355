#pragma once

#include <cstddef>
#include <functional>
#include <vector>

namespace tickless::core::fitting {

struct WeightedValue {
  double value;
  double weight;
};

using WeightedValues = std::vector<WeightedValue>;

struct SampleMoments {
  double mean;
  double sd;  ///< With the divisor n.
};

/// Returns the moments of `transform(value)`.
SampleMoments compute_moments(const WeightedValues& values, double (*transform)(double) = nullptr);

/// Returns a few times `group_count` weighted values over which a smooth function has the same sum as over the sorted
/// `values`. Each narrow group becomes its two-point Gaussian quadrature. Short lists and both extremes are unchanged.
WeightedValues compress_values(const WeightedValues& values, std::size_t group_count);

/// A step of the empirical distribution function.
struct CdfStep {
  double value;
  double cdf_before;
  double cdf;
  /// The half-width of Hall and Wellner's confidence band, for a critical value of 1. It is 1/√n without censoring.
  double band_width;
};

struct CdfDistance {
  double ks = 0;
  /// The maximum of the distance over the band's width, among distances that are large enough to matter.
  double statistic = 0;
};

/// Non-negative observations, sorted and with ties merged.
struct Sample {
  /// Values that differ by at most `tolerance` are ties. O(n log n).
  Sample(std::vector<double> exact_values, std::vector<double> lower_bounds, double tolerance = 0);

  /// Returns the empirical distribution function at `x`. O(log n).
  [[nodiscard]] double get_cdf(double x) const;

  /// Returns the lowest value at which get_cdf() reaches `probability`, or the maximum observation if there is none.
  [[nodiscard]] double get_quantile(double probability) const;

  /// Returns the mean of each of at most `max_count` strata of equal probability, which together have the sample's
  /// mean.
  [[nodiscard]] std::vector<double> compute_stratum_means(std::size_t max_count) const;

  /// Compares the sample with `cdf`. A value stands for the interval within `half_width` of it. The result is exact up
  /// to 20,000 distinct values, and within 5e-5 above.
  [[nodiscard]] CdfDistance compute_distance(const std::function<double(double)>& cdf, double half_width) const;

  WeightedValues exact;
  WeightedValues censored;     ///< Without lower bounds of 0, which carry no information.
  std::vector<CdfStep> steps;  ///< Kaplan and Meier's estimate, with one step for each of `exact`.
  double exact_count = 0;
  double max_value = 0;
  double resolution = 0;  ///< The number of which all of `exact` are multiples, or 0.
};

}  // namespace tickless::core::fitting
