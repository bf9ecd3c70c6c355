#pragma once

#include <array>
#include <span>
#include <utility>
#include <vector>

#include "tickless/containers/assert.hpp"
#include "tickless/random/generator.hpp"
#include "tickless/random/parameters.hpp"
#include "tickless/random/samplers.hpp"

namespace tickless::core {

/// Draws one value of any `kind` except kEmpirical, with the parameters `a`, `b` and `c`. For kLognormal, `b` is the
/// result of compute_lognormal_sigma() instead of the standard deviation.
[[gnu::always_inline]] inline double draw(Generator& generator, DistributionKind kind, double a, double b, double c) {
  TICKLESS_ASSERT(kind != DistributionKind::kEmpirical && check_parameters(kind, a, b, c).is_ok());
  switch (kind) {
    case DistributionKind::kConstant:
    case DistributionKind::kEmpirical:
      break;
    case DistributionKind::kExponential:
      return sample_exponential(generator, a);
    case DistributionKind::kUniform:
      return sample_uniform(generator, a, b);
    case DistributionKind::kInt:
      return sample_integer(generator, a, b);
    case DistributionKind::kNormal:
      return sample_normal(generator, a, b);
    case DistributionKind::kTruncatedNormal:
      return sample_truncated_normal(generator, a, b, c);
    case DistributionKind::kLognormal:
      return sample_lognormal(generator, a, b);
    case DistributionKind::kTriangular:
      return sample_triangular(generator, a, b, c);
    case DistributionKind::kGamma:
      return sample_gamma(generator, a, b);
    case DistributionKind::kWeibull:
      return sample_weibull(generator, a, b);
    case DistributionKind::kPareto:
      return sample_pareto(generator, a, b);
    case DistributionKind::kPoisson:
      return sample_poisson(generator, a);
    case DistributionKind::kBernoulli:
      return sample_bernoulli(generator, a);
  }
  return a;
}

/// An immutable, copyable distribution: a kind and its parameters. Only an empirical distribution allocates memory.
class Distribution {
 public:
  /// Constructs the constant 0.
  Distribution() = default;

  /// Stores the parameters without validation; call validate_parameters() before sampling. Unused parameters are 0.
  explicit Distribution(DistributionKind kind, double first = 0, double second = 0, double third = 0)
      : kind_(kind), parameters_{first, second, third} {
    if (kind == DistributionKind::kLognormal && check_parameters(kind, first, second, third).is_ok()) {
      sigma_ = compute_lognormal_sigma(first, second);
    }
  }

  /// Constructs an empirical distribution, in which all `values` are equally likely.
  explicit Distribution(std::vector<double> values) : kind_(DistributionKind::kEmpirical), values_(std::move(values)) {}

  [[nodiscard]] DistributionKind get_kind() const { return kind_; }

  /// Returns the first invalid parameter, if any. O(1), or O(n) for n empirical values.
  [[nodiscard]] ParameterCheck validate_parameters() const;

  /// Returns a lower bound on the samples: -infinity for an untruncated normal. O(n) for n empirical values.
  [[nodiscard]] double get_lower_bound() const;

  /// Returns one finite sample in O(1) expected time. A constant distribution does not advance `generator`.
  double draw_sample(Generator& generator) const {
    // The two most frequent kinds are inlined, behind branches that predict better than a jump table.
    if (kind_ == DistributionKind::kExponential) [[likely]] {
      return sample_exponential(generator, parameters_[0]);
    }
    return kind_ == DistributionKind::kConstant ? parameters_[0] : sample_slow_path(generator);
  }

  /// Fills `samples` with the values that successive calls to draw_sample() would return.
  void fill_samples(Generator& generator, std::span<double> samples) const;

  bool operator==(const Distribution&) const = default;

  template <class Visitor>
  void visit_members(Visitor& visitor) {
    visitor.copy_all(kind_, parameters_, sigma_, values_);
  }

 private:
  double sample_slow_path(Generator& generator) const;

  DistributionKind kind_ = DistributionKind::kConstant;
  std::array<double, 3> parameters_{};
  double sigma_ = 0;  // Cached for kLognormal, which saves one logarithm per sample.
  std::vector<double> values_;
};

}  // namespace tickless::core
