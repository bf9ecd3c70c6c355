#include "tickless/random/samplers.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <numbers>

#include "tickless/random/portable_math.hpp"

// std::sqrt, std::floor and std::fabs are correctly rounded in IEEE 754, so their results are portable.
namespace tickless::core {
namespace {

constexpr double kMaxDouble = std::numeric_limits<double>::max();

// Not inlined, to reduce the Wasm module's size.
[[gnu::noinline]] double exp(double x) { return portable::exp(x); }
[[gnu::noinline]] double log(double x) { return portable::log(x); }
[[gnu::noinline]] double log1p(double x) { return portable::log1p(x); }

double multiply_saturating(double scale, double x) { return std::min(scale * x, kMaxDouble); }

// Marsaglia and Tsang's method.
double sample_standard_gamma(Generator& generator, double shape) {
  TICKLESS_ASSERT(shape >= 1);
  const double d = shape - 1.0 / 3;
  const double c = 1 / std::sqrt(9 * d);
  while (true) {
    const double z = sample_standard_normal(generator);
    const double root = 1 + c * z;
    if (root <= 0) {
      continue;
    }
    const double v = root * root * root;
    const double u = generator.next_unit();
    const double z2 = z * z;
    if (u < 1 - 0.0331 * z2 * z2 || log(u) < 0.5 * z2 + d * (1 - v + log(v))) {
      return d * v;
    }
  }
}

// Sequential search of the CDF, in about `mean` iterations.
double sample_poisson_by_inversion(Generator& generator, double mean) {
  double probability = exp(-mean);
  double remainder = generator.next_unit();
  double count = 0;
  // The rounded terms can sum to less than 1, so the search also ends when `probability` is negligible.
  while (remainder >= probability && probability > 0x1p-60) {
    remainder -= probability;
    count += 1;
    probability *= mean / count;
  }
  return count;
}

double compute_poisson_log_pmf(double count, double mean) {
  if (count < 16) {
    double term = 1;
    for (int k = 1; k <= count; ++k) {
      term *= mean / k;
    }
    return log(term) - mean;
  }
  // Stirling's series, rearranged to avoid cancellation between terms of the magnitude of `mean`.
  const double difference = count - mean;
  const double inverse_square = 1 / (count * count);
  const double series =
      (1.0 / 12 - inverse_square * (1.0 / 360 - inverse_square * (1.0 / 1260 - inverse_square / 1680))) / count;
  return difference - count * log1p(difference / mean) - 0.5 * log(2 * std::numbers::pi * count) - series;
}

// Hörmann's transformed rejection with squeeze (PTRS).
double sample_poisson_by_rejection(Generator& generator, double mean) {
  TICKLESS_ASSERT(mean >= 10);
  const double b = 0.931 + 2.53 * std::sqrt(mean);
  const double a = -0.059 + 0.02483 * b;
  const double squeeze_bound = 0.9277 - 3.6224 / (b - 2);
  while (true) {
    const double u = generator.next_unit() - 0.5;
    const double v = 1 - generator.next_unit();
    const double margin = 0.5 - std::fabs(u);
    if (margin < 0.013 && v > margin) {
      continue;
    }
    const double count = std::floor((2 * a / margin + b) * u + mean + 0.43);
    if (margin >= 0.07 && v <= squeeze_bound) {
      return count;
    }
    const double envelope = (1.1239 + 1.1328 / (b - 3.4)) / (a / (margin * margin) + b);
    if (count >= 0 && log(v * envelope) <= compute_poisson_log_pmf(count, mean)) {
      return count;
    }
  }
}

}  // namespace

std::uint64_t sample_uniform_index(Generator& generator, std::uint64_t count) {
  TICKLESS_ASSERT(count >= 1);
  constexpr std::uint64_t kUint32Range = std::uint64_t{1} << 32U;
  if (count <= kUint32Range) {
    // Lemire's multiply and shift, on 32 bits because Wasm has no wider product. It divides only
    // for the few draws that might be biased.
    while (true) {
      const std::uint64_t product = (generator.next() >> 32U) * count;
      const std::uint64_t fraction = product % kUint32Range;
      if (fraction >= count || fraction >= kUint32Range % count) {
        return product >> 32U;
      }
    }
  }
  while (true) {
    const std::uint64_t index = generator.next() >> std::countl_zero(count - 1);
    if (index < count) {
      return index;
    }
  }
}

double sample_truncated_normal(Generator& generator, double mean, double sd, double min) {
  if (min > mean) {
    return min + sd * sample_normal_excess(generator, (min - mean) / sd);
  }
  while (true) {
    const double x = sample_normal(generator, mean, sd);
    if (x >= min) {
      return x;
    }
  }
}

double compute_lognormal_sigma(double mean, double sd) {
  TICKLESS_ASSERT(mean > 0 && sd >= 0);
  const double ratio = sd / mean;
  return std::sqrt(log1p(multiply_saturating(ratio, ratio)));
}

double sample_lognormal(Generator& generator, double mean, double sigma) {
  return multiply_saturating(mean, exp(sigma * (sample_standard_normal(generator) - 0.5 * sigma)));
}

double sample_triangular(Generator& generator, double min, double mode, double max) {
  // Stein and Keblis: a linear combination of the minimum and maximum of two uniform samples. It requires
  // no square root, no division and no branch on `mode`.
  const double u = generator.next_unit();
  const double v = generator.next_unit();
  const double difference = std::fabs(u - v);
  const double minimum = (u + v - difference) / 2;
  return std::clamp(min + (max - min) * minimum + (mode - min) * difference, min, max);
}

double sample_gamma(Generator& generator, double shape, double scale) {
  if (shape >= 1) {
    return multiply_saturating(scale, sample_standard_gamma(generator, shape));
  }
  // Gamma(shape) is Gamma(shape + 1) times U^(1 / shape).
  const double boosted_sample = sample_standard_gamma(generator, shape + 1);
  return scale * boosted_sample * exp(-sample_standard_exponential(generator) / shape);
}

double sample_weibull(Generator& generator, double shape, double scale) {
  return multiply_saturating(scale, exp(log(sample_standard_exponential(generator)) / shape));
}

double sample_pareto(Generator& generator, double shape, double min) {
  return multiply_saturating(min, exp(sample_standard_exponential(generator) / shape));
}

double sample_poisson(Generator& generator, double mean) {
  return mean < 10 ? sample_poisson_by_inversion(generator, mean) : sample_poisson_by_rejection(generator, mean);
}

double compute_total_weight(std::span<const double> weights) {
  constexpr double kInvalidTotal = std::numeric_limits<double>::quiet_NaN();
  double total = 0;
  for (const double weight : weights) {
    total += weight >= 0 ? weight : kInvalidTotal;
  }
  return total > 0 && total <= kMaxDouble ? total : kInvalidTotal;
}

std::size_t sample_weighted_index(Generator& generator, std::span<const double> weights, double total) {
  TICKLESS_ASSERT(total == compute_total_weight(weights));
  // `threshold` is below `total`, the last prefix sum. Counting the prefix sums that do not exceed it, with no early
  // exit, avoids branch mispredictions.
  const double threshold = sample_uniform(generator, 0, total);
  std::size_t index = 0;
  double prefix_sum = 0;
  for (const double weight : weights.first(weights.size() - 1)) {
    prefix_sum += weight;
    index += static_cast<std::size_t>(prefix_sum <= threshold);
  }
  return index;
}

}  // namespace tickless::core
