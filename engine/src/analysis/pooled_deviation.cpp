#include "tickless/analysis/pooled_deviation.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "tickless/containers/assert.hpp"
#include "tickless/random/portable_math.hpp"

namespace tickless::core {

std::vector<double> compute_deviation_pseudo_values(const SummaryColumns& columns) {
  // Clang 14 cannot capture a structured binding in a lambda.
  const auto& counts = columns.counts;
  const auto& means = columns.means;
  const auto& deviations = columns.deviations;
  TICKLESS_ASSERT(means.size() == counts.size() && deviations.size() == counts.size());
  std::vector<double> values(counts.size(), kUndefined);
  double total_count = 0;
  double pooled_mean = 0;
  for (std::size_t index = 0; index < counts.size(); ++index) {
    if (!(counts[index] > 0)) continue;
    total_count += counts[index];
    pooled_mean += (means[index] - pooled_mean) * (counts[index] / total_count);
  }
  if (total_count < 2) return values;

  // Squares are in units of `scale`, so that none overflows or underflows.
  double scale = std::numeric_limits<double>::min();
  for (std::size_t index = 0; index < counts.size(); ++index) {
    if (counts[index] > 0) scale = std::max(scale, std::fabs(means[index] - pooled_mean));
    if (counts[index] > 1) scale = std::max(scale, deviations[index]);
  }
  // Returns a replication's sum of squares around the pooled mean, with its offset from that mean times `weight`.
  const auto get_square_sum = [&](std::size_t index, double weight) {
    const double offset = counts[index] > 0 ? (means[index] - pooled_mean) / scale : 0;
    const double deviation = counts[index] > 1 ? deviations[index] / scale : 0;
    return (counts[index] - 1) * deviation * deviation + weight * counts[index] * offset * offset;
  };
  double square_sum = 0;
  for (std::size_t index = 0; index < counts.size(); ++index) {
    if (counts[index] > 0) square_sum += get_square_sum(index, 1);
  }

  // First, each value is the standard deviation without its replication.
  RunningMean partial_estimates;
  for (std::size_t index = 0; index < counts.size(); ++index) {
    if (std::isnan(counts[index])) continue;
    const double other_count = total_count - counts[index];
    const double other_sum = other_count < 2 ? 0 : square_sum - get_square_sum(index, total_count / other_count);
    values[index] = other_sum > 0 ? std::sqrt(other_sum / (other_count - 1)) : 0;
    partial_estimates.add(values[index]);
  }
  const ConfidenceInterval partial_interval = partial_estimates.get_interval();
  const double estimate = std::sqrt(square_sum / (total_count - 1));
  for (double& value : values)
    value = scale * (estimate + (partial_interval.count - 1) * (partial_interval.mean - value));
  return values;
}

ConfidenceInterval to_log_scale_interval(ConfidenceInterval interval) {
  if (!(interval.mean > 0 && interval.high > interval.mean)) return interval;
  const double factor = portable::exp((interval.high - interval.mean) / interval.mean);
  return {interval.mean, interval.mean / factor, interval.mean * factor, interval.count};
}

}  // namespace tickless::core
