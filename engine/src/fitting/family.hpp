#pragma once

#include "sample.hpp"
#include "special_functions.hpp"
#include "tickless/fitting/distribution_fit.hpp"

namespace tickless::core::fitting {

/// A continuous distribution whose functions can be evaluated. Its parameters are those of DistributionKind, except
/// that a lognormal has the mean and the standard deviation of its logarithm.
class ParametricDistribution {
 public:
  ParametricDistribution(DistributionKind kind, double first, double second = 0, double third = 0);

  [[nodiscard]] double compute_log_density(double x) const;
  [[nodiscard]] Tails compute_tails(double x) const;
  /// Inverts the distribution function by bisection.
  [[nodiscard]] double compute_quantile(double probability) const;
  [[nodiscard]] double compute_mean() const;
  [[nodiscard]] int get_parameter_count() const;

  /// Returns the distribution of `factor` times a value.
  [[nodiscard]] ParametricDistribution scale_by(double factor) const;

  /// Returns the distribution as a model spells it. A normal distribution receives the minimum 0.
  [[nodiscard]] FittedDistribution to_model_format() const;

  [[nodiscard]] DistributionKind get_kind() const { return kind_; }

 private:
  DistributionKind kind_;
  double a_;
  double b_;
  double c_;
  double log_normalizer_ = 0;  // The term of the log density that does not depend on x.
};

/// Returns whether the density of `kind` is 0 or infinite at 0, so that an exact 0 has no finite likelihood.
bool requires_positive_values(DistributionKind kind);

/// The observations of a likelihood.
struct LikelihoodData {
  WeightedValues exact;
  WeightedValues censored;
  double resolution = 0;
  /// Whether every value stands for the interval within half of `resolution`. Otherwise only 0 does, and only for the
  /// families that require positive values.
  bool is_interval_data = false;
};

/// An interval contributes its mean density, so that likelihoods are comparable with and without intervals.
double compute_log_likelihood(const ParametricDistribution& distribution, const LikelihoodData& data);

}  // namespace tickless::core::fitting
