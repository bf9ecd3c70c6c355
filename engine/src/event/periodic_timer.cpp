#include "tickless/event/periodic_timer.hpp"

#include <cmath>

namespace tickless::core {
namespace {

constexpr double kMaxDenominator = 1e12;
constexpr double kMaxNumerator = 1e15;

bool is_ratio(double value, double denominator) {
  const double numerator = std::round(value * denominator);
  return std::abs(numerator) < kMaxNumerator && numerator / denominator == value;
}

// Returns the first of `denominator`, 10 × `denominator`, … whose product with `value` is an integer, or zero if there
// is none.
double find_decimal_denominator(double value, double denominator) {
  while (denominator <= kMaxDenominator && !is_ratio(value, denominator)) denominator *= 10;
  return denominator <= kMaxDenominator ? denominator : 0;
}

}  // namespace

PeriodicTimer::PeriodicTimer(double origin, double period) : period_(period), offset_(origin), step_(period) {
  const double reciprocal = std::round(1 / period);
  const bool is_unit_fraction = reciprocal >= 1 && 1 / reciprocal == period;
  const double denominator = find_decimal_denominator(period, is_unit_fraction ? reciprocal : 1);
  if (denominator == 0) return;
  // With a common denominator for the origin, 0.1 + 2 × 0.1 is also exactly 0.3.
  const double common_denominator = find_decimal_denominator(origin, denominator);
  const bool has_common_denominator = common_denominator != 0 && is_ratio(period, common_denominator);
  denominator_ = has_common_denominator ? common_denominator : denominator;
  step_ = std::round(period * denominator_);
  if (has_common_denominator) {
    base_ = std::round(origin * denominator_);
    offset_ = 0;
  }
}

}  // namespace tickless::core
