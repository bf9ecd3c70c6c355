#include "tickless/analysis/pooled_ratio.hpp"

#include <algorithm>
#include <cmath>

#include "tickless/containers/assert.hpp"
#include "tickless/random/portable_math.hpp"

namespace tickless::core {

std::vector<double> compute_ratio_pseudo_values(std::span<const double> values, std::span<const double> weights) {
  TICKLESS_ASSERT(values.size() == weights.size());
  std::vector<double> pseudo_values(values.size(), kUndefined);
  const auto get_weight = [&](std::size_t index) { return std::isnan(values[index]) ? 0 : weights[index]; };
  double total_weight = 0;
  double ratio = 0;
  for (std::size_t index = 0; index < values.size(); ++index) {
    if (!(get_weight(index) > 0)) continue;
    total_weight += weights[index];
    ratio += (values[index] - ratio) * (weights[index] / total_weight);
  }
  if (total_weight == 0) return pseudo_values;

  // First, each element is the amount by which its replication raises the ratio.
  RunningMean influences;
  for (std::size_t index = 0; index < values.size(); ++index) {
    if (std::isnan(weights[index])) continue;
    const double weight = get_weight(index);
    const bool has_influence = weight > 0 && weight < total_weight;
    pseudo_values[index] = has_influence ? (values[index] - ratio) * weight / (total_weight - weight) : 0;
    influences.add(pseudo_values[index]);
  }
  const ConfidenceInterval influence = influences.get_interval();
  for (double& value : pseudo_values) value = ratio + (influence.count - 1) * (value - influence.mean);
  return pseudo_values;
}

ConfidenceInterval to_logit_scale_interval(ConfidenceInterval interval) {
  const double fraction = interval.mean;
  if (!(fraction > 0 && fraction < 1 && interval.high > fraction)) return interval;
  const double factor = portable::exp(std::min((interval.high - fraction) / (fraction * (1 - fraction)), 700.0));
  return {fraction, fraction / (fraction + (1 - fraction) * factor), fraction / (fraction + (1 - fraction) / factor),
          interval.count};
}

}  // namespace tickless::core
