#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>

#include "tickless/containers/assert.hpp"
#include "tickless/random/generator.hpp"
#include "tickless/random/ziggurat.hpp"

// Sampling algorithms. They do not validate their parameters: check_parameters() does. Each returns a finite number,
// in O(1) expected time unless its comment states another cost.
namespace tickless::core {

/// Returns a uniform sample from [min, max), or `min` if `min` equals `max`.
inline double sample_uniform(Generator& generator, double min, double max) {
  TICKLESS_ASSERT(min <= max);
  const double x = min + (max - min) * generator.next_unit();
  return x < max ? x : min;  // Rounding can reach max.
}

/// Returns an unbiased uniform integer from [0, count).
std::uint64_t sample_uniform_index(Generator& generator, std::uint64_t count);

/// Returns an unbiased uniform integer from [min, max].
inline double sample_integer(Generator& generator, double min, double max) {
  TICKLESS_ASSERT(min <= max);
  const auto integer_min = static_cast<std::int64_t>(min);
  const auto count = static_cast<std::uint64_t>(static_cast<std::int64_t>(max) - integer_min + 1);
  return static_cast<double>(integer_min + static_cast<std::int64_t>(sample_uniform_index(generator, count)));
}

/// Returns 1 with probability `p`, and 0 otherwise. std::ceil replaces an unpredictable branch.
inline double sample_bernoulli(Generator& generator, double p) {
  return std::fabs(std::ceil(p - generator.next_unit()));
}

inline double sample_exponential(Generator& generator, double mean) {
  TICKLESS_ASSERT(mean > 0);
  return mean * sample_standard_exponential(generator);
}

inline double sample_normal(Generator& generator, double mean, double sd) {
  return mean + sd * sample_standard_normal(generator);
}

/// Returns a normal sample conditioned on being at least `min`. The expected cost is bounded for every `min`.
double sample_truncated_normal(Generator& generator, double mean, double sd, double min);

/// Returns the standard deviation of log(X), where X is lognormal with the given `mean` and `sd`.
double compute_lognormal_sigma(double mean, double sd);

/// Returns a lognormal sample whose expected value is `mean`. `sigma` is the result of compute_lognormal_sigma().
double sample_lognormal(Generator& generator, double mean, double sigma);

double sample_triangular(Generator& generator, double min, double mode, double max);
double sample_gamma(Generator& generator, double shape, double scale);
double sample_weibull(Generator& generator, double shape, double scale);
double sample_pareto(Generator& generator, double shape, double min);

/// Returns a Poisson count with the given `mean`, as an integer-valued double.
double sample_poisson(Generator& generator, double mean);

/// Returns the sum of `weights`, or NaN if a weight is negative or NaN, or if the sum is 0 or infinite. O(n).
double compute_total_weight(std::span<const double> weights);

/// Returns an index with probability `weights[index] / total`, so never the index of a zero weight. O(n).
std::size_t sample_weighted_index(Generator& generator, std::span<const double> weights, double total);

}  // namespace tickless::core
