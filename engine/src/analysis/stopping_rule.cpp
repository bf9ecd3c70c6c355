#include "tickless/analysis/stopping_rule.hpp"

#include <algorithm>
#include <cmath>

#include "tickless/containers/assert.hpp"

namespace tickless::core {

std::uint32_t StoppingRule::get_min_count() const {
  return min_count > 0 ? min_count : std::min(kDefaultMinCount, max_count);
}

double StoppingRule::get_required_count(const ConfidenceInterval& interval, double squared_skewness,
                                        bool is_random) const {
  TICKLESS_ASSERT(relative_error > 0 && relative_error < 1 && min_count <= max_count);
  const double error = std::max(interval.high - interval.mean, interval.mean - interval.low);
  const double magnitude = std::fabs(interval.mean);
  // There are fewer than two values, or their variance overflows.
  if (!std::isfinite(error)) return std::max<double>(get_min_count(), 2.0 * interval.count + 2);

  // Rounding error is not variance, so its skewness is ignored.
  if (error <= 1e-14 * magnitude) {
    const double count = std::max<double>(kConstantMinCount, std::ceil(3 / relative_error));
    return std::max<double>(get_min_count(), is_random ? count : 0);
  }
  // The error shrinks with the square root of the count.
  const double excess = error / (relative_error * magnitude);
  const double count = std::max<double>(min_count > 0 ? min_count : std::min(kRandomMinCount, max_count),
                                        std::ceil(interval.count * excess * excess));
  // Cochran's rule for the normal approximation, doubled because a sample understates the skewness of a heavy tail.
  // For a rare event, it amounts to about 50 occurrences.
  return std::max(count, std::ceil(50 * squared_skewness));
}

}  // namespace tickless::core
