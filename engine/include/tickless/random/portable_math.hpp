#pragma once

#include <bit>
#include <cstdint>
#include <limits>
#include <numbers>

#include "tickless/containers/assert.hpp"

/// exp and log built from the four arithmetic operations, which IEEE 754 rounds identically on every platform. Standard
/// libraries differ in the last bit, which is enough to make simulations diverge. The error is about 2 ulp. Compile
/// with floating-point contraction (fused multiply-add) disabled.
namespace tickless::core::portable {

namespace detail {

// ln 2 = kLn2High + kLn2Low. kLn2High has few enough significant bits that its product with any exponent is exact.
inline constexpr double kLn2High = 0x1.62e42feep-1;
inline constexpr double kLn2Low = 0x1.a39ef35793c76p-33;

constexpr double get_power_of_two(int exponent) {
  return std::bit_cast<double>(static_cast<std::uint64_t>(exponent + 1023) << 52U);
}

}  // namespace detail

/// Returns e^x, saturated at the maximum finite double.
constexpr double exp(double x) {
  TICKLESS_ASSERT(x >= -std::numeric_limits<double>::infinity());  // Fails only for NaN.
  if (x > 709.78) {
    return std::numeric_limits<double>::max();
  }
  if (x < -746) {
    return 0;
  }
  // x = k ln 2 + r with |r| <= ln 2 / 2. The offset makes truncation round to the nearest.
  const int k = static_cast<int>(x * std::numbers::log2e + 2048.5) - 2048;
  const double r = (x - k * detail::kLn2High) - k * detail::kLn2Low;
  // The [6/6] Padé approximant of e^r is (even + odd) / (even - odd).
  const double r2 = r * r;
  const double even_sum = 1 + r2 * (5.0 / 44 + r2 * (1.0 / 792 + r2 * (1.0 / 665280)));
  const double odd_sum = r * (0.5 + r2 * (1.0 / 66 + r2 * (1.0 / 15840)));
  // Two steps, because 2^k itself may lie outside the normal range.
  return (1 + 2 * odd_sum / (even_sum - odd_sum)) * detail::get_power_of_two(k / 2) *
         detail::get_power_of_two(k - k / 2);
}

/// Returns the natural logarithm of `x`, or -infinity for 0.
constexpr double log(double x) {
  TICKLESS_ASSERT(x >= 0 && x <= std::numeric_limits<double>::max());
  int k = 0;
  if (x < std::numeric_limits<double>::min()) {
    if (x == 0) {
      return -std::numeric_limits<double>::infinity();
    }
    x *= 0x1p54;
    k = -54;
  }
  // x = 2^k (1 + f) with 1 + f between sqrt(1/2) and sqrt(2).
  constexpr auto kSqrtHalfBits = std::bit_cast<std::int64_t>(std::numbers::sqrt2 / 2);
  const auto bits = std::bit_cast<std::int64_t>(x);
  const std::int64_t exponent = (bits - kSqrtHalfBits) >> 52;
  k += static_cast<int>(exponent);
  const double f = std::bit_cast<double>(bits - (exponent << 52)) - 1;
  // log(1 + f) = 2 atanh(s) = f - s (f - 2 (s^2/3 + s^4/5 + ...)), summed as two independent
  // dependency chains for instruction-level parallelism.
  const double s = f / (2 + f);
  const double s2 = s * s;
  const double s4 = s2 * s2;
  const double odd_terms = 2.0 / 3 + s4 * (2.0 / 7 + s4 * (2.0 / 11 + s4 * (2.0 / 15 + s4 * (2.0 / 19))));
  const double even_terms = 2.0 / 5 + s4 * (2.0 / 9 + s4 * (2.0 / 13 + s4 * (2.0 / 17 + s4 * (2.0 / 21))));
  const double series = s2 * odd_terms + s4 * even_terms;
  return k * detail::kLn2High + (f - (s * (f - series) - k * detail::kLn2Low));
}

/// Returns log(1 + x), without loss of precision for `x` near 0.
constexpr double log1p(double x) {
  TICKLESS_ASSERT(x > -1);
  const double sum = 1 + x;
  // The ratio compensates for the rounding error of `sum`.
  return sum == 1 ? x : log(sum) * (x / (sum - 1));
}

}  // namespace tickless::core::portable
