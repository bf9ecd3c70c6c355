#include "special_functions.hpp"

#include <algorithm>
#include <cmath>

namespace tickless::core::fitting {
namespace {

constexpr double kMinStirlingArgument = 15;
/// The expansions converge in O(√shape) terms. Above this shape, Wilson and Hilferty's approximation is within 1e-6.
constexpr double kMaxExpansionShape = 1e4;
constexpr int kMaxTermCount = 2000;

double compute_stirling_approximation(double x) { return (x - 0.5) * compute_log(x) - x + kHalfLogTwoPi; }

/// `log_factor` is log(x^shape e^-x / Γ(shape)).
Tails expand_gamma_tails(double shape, double x, double log_factor) {
  if (x < shape + 5) {
    double term = 1 / shape;
    double sum = term;
    for (int index = 1; index < kMaxTermCount && term > 1e-16 * sum; ++index) {
      term *= x / (shape + index);
      sum += term;
    }
    const double cdf = std::min(1.0, sum * compute_exp(log_factor));
    return {cdf, cdf < 1 ? portable::log1p(-cdf) : -kInfinity};
  }
  // Legendre's continued fraction for the upper tail, by Lentz's method. No denominator is 0 for x > shape + 1.
  double fraction = x + 1 - shape;
  double numerator_ratio = fraction;
  double denominator_ratio = 0;
  for (int index = 1; index < kMaxTermCount; ++index) {
    const double partial_numerator = index * (shape - index);
    const double partial_denominator = x + 2 * index + 1 - shape;
    denominator_ratio = 1 / (partial_denominator + partial_numerator * denominator_ratio);
    numerator_ratio = partial_denominator + partial_numerator / numerator_ratio;
    fraction *= numerator_ratio * denominator_ratio;
    if (std::fabs(numerator_ratio * denominator_ratio - 1) < 1e-15) break;
  }
  return compute_hazard_tails(compute_log(fraction) - log_factor);
}

}  // namespace

double compute_stirling_remainder(double x) {
  if (x < kMinStirlingArgument) return compute_log_gamma(x) - compute_stirling_approximation(x);
  const double y = 1 / (x * x);
  return (1.0 / 12 - y * (1.0 / 360 - y * (1.0 / 1260 - y * (1.0 / 1680 - y / 1188)))) / x;
}

double compute_log_gamma(double x) {
  if (!(x > 0)) return kInfinity;
  double product = 1;
  while (x < kMinStirlingArgument) product *= x++;
  return compute_stirling_approximation(x) + compute_stirling_remainder(x) - compute_log(product);
}

Tails compute_hazard_tails(double cumulative_hazard) {
  const double hazard = cumulative_hazard;
  return {hazard < 1e-5 ? hazard * (1 - hazard / 2) : 1 - compute_exp(-hazard), -hazard};
}

Tails compute_gamma_tails(double shape, double x) {
  if (!(x > 0)) return {0, 0};
  if (x > 1e150) return {1, -x};
  if (shape > kMaxExpansionShape) {
    const double variance = 1 / (9 * shape);
    return compute_normal_tails((compute_exp(compute_log(x / shape) / 3) - 1 + variance) / std::sqrt(variance));
  }
  return expand_gamma_tails(shape, x, shape * compute_log(x) - x - compute_log_gamma(shape));
}

Tails compute_normal_tails(double z) {
  constexpr double kLogTwo = std::numbers::ln2;
  // z² / 2 has the gamma distribution with the shape 1/2.
  const double x = std::min(z * z / 2, 1e150);
  if (!(x > 0)) return {0.5, -kLogTwo};
  const double log_factor = compute_log(2 * x) / 2 - x - kHalfLogTwoPi;
  const double log_tail = expand_gamma_tails(0.5, x, log_factor).log_survival - kLogTwo;
  const double tail = compute_exp(log_tail);
  return z > 0 ? Tails{1 - tail, log_tail} : Tails{tail, portable::log1p(-tail)};
}

double round_to_digits(double value, int digit_count) {
  const double magnitude = std::fabs(value);
  if (!(magnitude > 1e-15 && magnitude < 1e15)) return value;
  double min_mantissa = 1;
  for (int index = 1; index < digit_count; ++index) min_mantissa *= 10;
  // Every power of ten here is exact, so the result is the double nearest to a short decimal.
  double power = 1;
  if (magnitude < min_mantissa) {
    while (magnitude * power < min_mantissa) power *= 10;
    return std::round(value * power) / power;
  }
  while (magnitude / power >= 10 * min_mantissa) power *= 10;
  return std::round(value / power) * power;
}

}  // namespace tickless::core::fitting
