#pragma once

#include <cstdint>

#include "tickless/analysis/confidence_interval.hpp"

namespace tickless::core {

/// A sequential stopping rule: replicate until a 95% interval is within a relative error of its estimate.
///
/// Stopping as soon as the interval is narrow would select the samples that missed the rare, large values. So the rule
/// also requires enough replications to have seen such values, and enough for the mean of skewed ones to be nearly
/// normal.
struct StoppingRule {
  static constexpr std::uint32_t kDefaultMinCount = 10;
  /// With 95% confidence, every outcome with a probability of 1% has occurred in this many replications.
  static constexpr std::uint32_t kRandomMinCount = 300;
  /// With 95% confidence, every outcome with a probability of 0.1% has occurred in this many replications.
  static constexpr std::uint32_t kConstantMinCount = 3000;

  double relative_error = 0;
  /// The minimum number of replications. If it is 0, that is kRandomMinCount for a model that draws random numbers,
  /// and otherwise kDefaultMinCount; but never more than `max_count`.
  std::uint32_t min_count = 0;
  std::uint32_t max_count = 0;

  /// Returns the number of replications before which no scenario stops.
  [[nodiscard]] std::uint32_t get_min_count() const;

  /// Returns how many values the metric requires, given its `interval` so far: it is precise if `interval.count` is at
  /// least that. `squared_skewness` is that of the values of a mean, and 0 for a quantile or an sd. `is_random` is
  /// whether the model has used a random stream.
  [[nodiscard]] double get_required_count(const ConfidenceInterval& interval, double squared_skewness,
                                          bool is_random) const;
};

}  // namespace tickless::core
