#pragma once

#include <cstdint>
#include <limits>

namespace tickless::core {

inline constexpr double kUndefined = std::numeric_limits<double>::quiet_NaN();

/// A point estimate with its 95% confidence interval. An undefined field is NaN; the bounds require two replications.
struct ConfidenceInterval {
  double mean = kUndefined;  ///< The point estimate. A percentile or an sd is that of the pooled observations.
  double low = kUndefined;
  double high = kUndefined;
  std::uint32_t count = 0;  ///< The number of replications in which the metric has a value.
};

/// Returns the 97.5th percentile of Student's t distribution, for at least one degree of freedom.
[[nodiscard]] double get_t_quantile(std::uint32_t degrees_of_freedom);

/// Returns the `interval` of a positive mean with its upper side at least 1 + CV times its lower side, where CV is the
/// values' coefficient of variation, up to 1. The time averages of a queue are more skewed the more they vary, and a
/// sample that missed the rare congested periods understates its own skewness. The factor is empirical: see
/// docs/steady-state.md.
[[nodiscard]] ConfidenceInterval extend_upper_bound(ConfidenceInterval interval);

/// Accumulates the first three moments of independent values by Welford's method. Every call is O(1).
class RunningMean {
 public:
  /// Ignores NaN.
  void add(double value);

  [[nodiscard]] bool is_constant() const { return is_constant_; }

  /// Returns the Student-t interval of the mean.
  [[nodiscard]] ConfidenceInterval get_interval() const;

  /// Returns get_interval(), extended on the side of the values' longer tail. A sample with too few values from that
  /// tail understates both the mean and the variance, so the Student-t interval misses mostly on that side.
  [[nodiscard]] ConfidenceInterval get_skew_corrected_interval() const;

  /// Returns the square of the sample skewness, or NaN for a constant sample.
  [[nodiscard]] double get_squared_skewness() const;

 private:
  std::uint32_t count_ = 0;
  double mean_ = 0;
  double square_sum_ = 0;  // Of deviations from the mean, as is `cube_sum_`.
  double cube_sum_ = 0;
  bool is_constant_ = true;  // `square_sum_` can underflow to 0.
};

}  // namespace tickless::core
