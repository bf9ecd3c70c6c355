#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include "tickless/random/generator.hpp"

// Marsaglia and Tsang's ziggurat covers a density with layers of equal area. One 64-bit word selects a
// layer (the low byte) and an x coordinate (the high bits). About 98% of the points lie within the width of the next
// layer, and so under the density; only the others take the out-of-line slow path.
namespace tickless::core {

namespace ziggurat {

inline constexpr std::size_t kLayerCount = 256;

/// The width of each layer from the base upward, followed by 0. Computed at compile time.
using Widths = std::array<double, kLayerCount + 1>;
extern constinit const Widths kExponential;
extern constinit const Widths kNormal;

/// The slow paths complete a sample whose candidate `x` exceeds the width of `layer + 1`.
double sample_exponential_slow_path(Generator& generator, std::size_t layer, double x);
double sample_normal_slow_path(Generator& generator, std::size_t layer, double x);

}  // namespace ziggurat

/// Returns an exponential sample with mean 1.
inline double sample_standard_exponential(Generator& generator) {
  const std::uint64_t bits = generator.next();
  const auto layer = static_cast<std::size_t>(bits % ziggurat::kLayerCount);
  const double x = Generator::to_unit(bits) * ziggurat::kExponential[layer];
  if (x < ziggurat::kExponential[layer + 1]) [[likely]] {
    return x;
  }
  // Passing a copy prevents the address of `generator` from escaping, so a calling loop can store it in registers.
  Generator generator_copy = generator;
  const double sample = ziggurat::sample_exponential_slow_path(generator_copy, layer, x);
  generator = generator_copy;
  return sample;
}

/// Returns a normal sample with mean 0 and standard deviation 1.
inline double sample_standard_normal(Generator& generator) {
  const std::uint64_t bits = generator.next();
  const auto layer = static_cast<std::size_t>(bits % ziggurat::kLayerCount);
  // The arithmetic shift preserves the top bit as the sign, which avoids an unpredictable branch.
  const double x = static_cast<double>(static_cast<std::int64_t>(bits) >> 11) * 0x1p-52 * ziggurat::kNormal[layer];
  if (std::fabs(x) < ziggurat::kNormal[layer + 1]) [[likely]] {
    return x;
  }
  return ziggurat::sample_normal_slow_path(generator, layer, x);
}

/// Returns Z - `min`, where Z is standard normal conditioned on Z >= `min`. Takes under two iterations on average.
double sample_normal_excess(Generator& generator, double min);

}  // namespace tickless::core
