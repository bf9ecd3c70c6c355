#include "tickless/model/duration_mean.hpp"

#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>

#include "tickless/random/portable_math.hpp"

namespace tickless::core {
namespace {

// Evaluates Γ(x) by Stirling's series, after raising x to where that is accurate to 12 digits.
double compute_gamma_function(double x) {
  if (x > 171) return std::numeric_limits<double>::infinity();
  double divisor = 1;
  while (x < 20) divisor *= x++;
  const double correction = (1.0 / 12 - (1.0 / 360 - 1 / (1260 * x * x)) / (x * x)) / x;
  return std::sqrt(2 * std::numbers::pi / x) * portable::exp(x * portable::log(x) - x + correction) / divisor;
}

// Returns the mean of a standard normal variate, given that it exceeds z.
double compute_normal_tail_mean(double z) {
  if (z < -8) return 0;
  if (z > 2) {
    // Laplace's continued fraction, because the series below would suffer cancellation.
    double fraction = z;
    for (int depth = 200; depth > 0; --depth) fraction = z + depth / fraction;
    return fraction;
  }
  double series = 0;
  double term = z;
  for (int denominator = 3; series + term != series; denominator += 2) {
    series += term;
    term *= z * z / denominator;
  }
  const double density = portable::exp(-z * z / 2) / std::sqrt(2 * std::numbers::pi);
  return density / (0.5 - density * series);
}

}  // namespace

double compute_mean(const ValueSpec& duration) {
  const auto [first_parameter, second_parameter, third_parameter] = duration.parameters;
  switch (duration.kind) {
    case DistributionKind::kUniform:
    case DistributionKind::kInt:
      return (first_parameter + second_parameter) / 2;
    case DistributionKind::kTriangular:
      return (first_parameter + second_parameter + third_parameter) / 3;
    case DistributionKind::kTruncatedNormal:
      return second_parameter == 0
                 ? first_parameter
                 : first_parameter + second_parameter * compute_normal_tail_mean((third_parameter - first_parameter) /
                                                                                 second_parameter);
    case DistributionKind::kGamma:
      return first_parameter * second_parameter;
    case DistributionKind::kWeibull:
      return second_parameter * compute_gamma_function(1 + 1 / first_parameter);
    case DistributionKind::kPareto:
      return first_parameter > 1 ? first_parameter * second_parameter / (first_parameter - 1)
                                 : std::numeric_limits<double>::infinity();
    case DistributionKind::kEmpirical:
      if (!duration.weights.empty()) {
        return std::inner_product(duration.values.begin(), duration.values.end(), duration.weights.begin(), 0.0) /
               std::accumulate(duration.weights.begin(), duration.weights.end(), 0.0);
      }
      return std::accumulate(duration.values.begin(), duration.values.end(), 0.0) /
             static_cast<double>(duration.values.size());
    default:
      return first_parameter;
  }
}

}  // namespace tickless::core
