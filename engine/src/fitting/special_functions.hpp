#pragma once

#include <limits>

#include "tickless/random/portable_math.hpp"

// Special functions built on portable_math.hpp, so that a fit has the same bits on every platform.
namespace tickless::core::fitting {

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();
inline constexpr double kHalfLogTwoPi = 0.91893853320467274178;

/// Returns log(x), extended to every argument that a search can produce: -infinity unless `x` is positive.
inline double compute_log(double x) {
  if (!(x > 0)) return -kInfinity;
  return x == kInfinity ? x : portable::log(x);
}

/// Returns e^x, or 0 if `x` is NaN.
inline double compute_exp(double x) { return x >= -kInfinity ? portable::exp(x) : 0; }

/// Returns log Γ(x) minus Stirling's approximation, (x - 1/2) log x - x + log √(2π), for a positive `x`.
double compute_stirling_remainder(double x);

/// Returns log Γ(x) for a positive `x`.
double compute_log_gamma(double x);

/// Both tails of a distribution at one point. Each is accurate where it is small.
struct Tails {
  double cdf;
  double log_survival;
};

/// Returns the tails of a distribution whose survival function is exp(-`cumulative_hazard`).
Tails compute_hazard_tails(double cumulative_hazard);

/// Returns the tails at `x` of the gamma distribution with the scale 1.
Tails compute_gamma_tails(double shape, double x);

/// Returns the tails at `z` of the standard normal distribution.
Tails compute_normal_tails(double z);

/// Rounds `value` to `digit_count` significant decimal digits.
double round_to_digits(double value, int digit_count = 4);

}  // namespace tickless::core::fitting
