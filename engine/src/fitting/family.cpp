#include "family.hpp"

#include <algorithm>
#include <cmath>

namespace tickless::core::fitting {

using enum DistributionKind;

ParametricDistribution::ParametricDistribution(DistributionKind kind, double first, double second, double third)
    : kind_(kind), a_(first), b_(second), c_(third) {
  if (kind == kExponential) log_normalizer_ = -compute_log(a_);
  if (kind == kNormal || kind == kLognormal) log_normalizer_ = -compute_log(b_) - kHalfLogTwoPi;
  // Relative to the mean, which avoids cancellation at a large shape.
  if (kind == kGamma) log_normalizer_ = compute_log(a_) / 2 - kHalfLogTwoPi - compute_stirling_remainder(a_);
  if (kind == kWeibull || kind == kPareto) log_normalizer_ = compute_log(a_ / b_);
  if (kind == kUniform) log_normalizer_ = -compute_log(b_ - a_);
  if (kind == kTriangular) log_normalizer_ = compute_log(2 / (c_ - a_));
}

double ParametricDistribution::compute_log_density(double x) const {
  const auto compute_half_square = [](double z) { return z * z / 2; };
  switch (kind_) {
    case kExponential:
      return log_normalizer_ - x / a_;
    case kNormal:
      return log_normalizer_ - compute_half_square((x - a_) / b_);
    case kLognormal: {
      const double log_x = compute_log(x);
      return log_normalizer_ - log_x - compute_half_square((log_x - a_) / b_);
    }
    case kGamma: {
      const double ratio = x / (a_ * b_);
      return log_normalizer_ - compute_log(x) + a_ * (compute_log(ratio) - (ratio - 1));
    }
    case kWeibull: {
      const double log_ratio = compute_log(x / b_);
      return log_normalizer_ + (a_ - 1) * log_ratio - compute_exp(a_ * log_ratio);
    }
    case kPareto:
      return x < b_ ? -kInfinity : log_normalizer_ - (a_ + 1) * compute_log(x / b_);
    case kUniform:
      return x < a_ || x > b_ ? -kInfinity : log_normalizer_;
    default:
      if (x == b_) return log_normalizer_;
      if (x < a_ || x > c_) return -kInfinity;
      return log_normalizer_ + compute_log(x < b_ ? (x - a_) / (b_ - a_) : (c_ - x) / (c_ - b_));
  }
}

Tails ParametricDistribution::compute_tails(double x) const {
  if (kind_ == kNormal) return compute_normal_tails((x - a_) / b_);
  if (x <= 0) return {0, 0};
  double survival = 0;
  switch (kind_) {
    case kExponential:
      return compute_hazard_tails(x / a_);
    case kLognormal:
      return compute_normal_tails((compute_log(x) - a_) / b_);
    case kGamma:
      return compute_gamma_tails(a_, x / b_);
    case kWeibull:
      return compute_hazard_tails(compute_exp(a_ * compute_log(x / b_)));
    case kPareto:
      return compute_hazard_tails(x < b_ ? 0 : a_ * compute_log(x / b_));
    case kUniform:
      survival = std::clamp((b_ - x) / (b_ - a_), 0.0, 1.0);
      break;
    default:
      if (x <= a_) return {0, 0};
      if (x < b_) survival = 1 - (x - a_) / (c_ - a_) * ((x - a_) / (b_ - a_));
      if (x >= b_ && x < c_) survival = (c_ - x) / (c_ - a_) * ((c_ - x) / (c_ - b_));
  }
  return {1 - survival, compute_log(survival)};
}

double ParametricDistribution::compute_quantile(double probability) const {
  if (compute_tails(0).cdf >= probability) return 0;
  double low = -700;  // Logarithms of the bounds.
  double high = 700;
  for (int step = 0; step < 50; ++step) {
    const double middle = (low + high) / 2;
    (compute_tails(compute_exp(middle)).cdf < probability ? low : high) = middle;
  }
  return compute_exp(high);
}

double ParametricDistribution::compute_mean() const {
  switch (kind_) {
    case kLognormal:
      return compute_exp(a_ + b_ * b_ / 2);
    case kGamma:
      return a_ * b_;
    case kWeibull:
      return b_ * compute_exp(compute_log_gamma(1 + 1 / a_));
    case kPareto:
      return a_ > 1 ? a_ * b_ / (a_ - 1) : kInfinity;
    case kUniform:
      return (a_ + b_) / 2;
    case kTriangular:
      return (a_ + b_ + c_) / 3;
    case kNormal:  // Of the values above 0, as a model draws them.
      return a_ + b_ * b_ * compute_exp(compute_log_density(0) - compute_tails(0).log_survival);
    default:
      return a_;
  }
}

int ParametricDistribution::get_parameter_count() const {
  if (kind_ == kExponential) return 1;
  return kind_ == kTriangular ? 3 : 2;
}

ParametricDistribution ParametricDistribution::scale_by(double factor) const {
  if (kind_ == kLognormal) return {kind_, a_ + compute_log(factor), b_};
  if (requires_positive_values(kind_)) return {kind_, a_, b_ * factor};
  return {kind_, a_ * factor, b_ * factor, c_ * factor};
}

FittedDistribution ParametricDistribution::to_model_format() const {
  if (kind_ != kLognormal) return {kind_ == kNormal ? kTruncatedNormal : kind_, {a_, b_, c_}};
  const double variance = b_ * b_;
  const double squared_variation = variance < 1e-5 ? variance * (1 + variance / 2) : compute_exp(variance) - 1;
  return {kind_, {compute_mean(), compute_mean() * std::sqrt(squared_variation), 0}};
}

bool requires_positive_values(DistributionKind kind) {
  return kind == kLognormal || kind == kGamma || kind == kWeibull || kind == kPareto;
}

double compute_log_likelihood(const ParametricDistribution& distribution, const LikelihoodData& data) {
  const auto compute_interval_term = [&](double value) {
    const double from = std::max(0.0, value - data.resolution / 2);
    const double to = value + data.resolution / 2;
    const Tails lower = distribution.compute_tails(from);
    const Tails upper = distribution.compute_tails(to);
    const double log_probability =
        lower.cdf < 0.5 ? compute_log(upper.cdf - lower.cdf)
                        : lower.log_survival + compute_log(1 - compute_exp(upper.log_survival - lower.log_survival));
    return log_probability - compute_log(to - from);
  };
  const bool is_zero_interval = requires_positive_values(distribution.get_kind());
  double sum = 0;
  for (const auto [value, weight] : data.exact) {
    const bool is_interval = data.is_interval_data || (value == 0 && is_zero_interval);
    sum += weight * (is_interval ? compute_interval_term(value) : distribution.compute_log_density(value));
  }
  for (const auto [value, weight] : data.censored) sum += weight * distribution.compute_tails(value).log_survival;
  return sum;
}

}  // namespace tickless::core::fitting
