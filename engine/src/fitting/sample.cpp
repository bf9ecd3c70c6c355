#include "sample.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

namespace tickless::core::fitting {
namespace {

constexpr double kMinCdfIncrement = 5e-5;
/// In a large sample every distance is significant. A smaller one than this has no practical effect.
constexpr double kNegligibleDistance = 0.01;

WeightedValues merge_ties(std::vector<double> values, double tolerance) {
  std::sort(values.begin(), values.end());
  WeightedValues result;
  for (const double value : values) {
    if (result.empty() || value - result.back().value > tolerance + 1e-12 * value) result.push_back({value, 0});
    ++result.back().weight;
  }
  return result;
}

double find_resolution(const WeightedValues& values) {
  if (values.size() < 2) return 0;
  double min_gap = values.back().value;
  for (std::size_t index = 1; index < values.size(); ++index) {
    min_gap = std::min(min_gap, values[index].value - values[index - 1].value);
  }
  if (min_gap < 1e-9 * values.back().value) return 0;
  double power_of_ten = 1;
  while (power_of_ten < min_gap) power_of_ten *= 10;
  while (power_of_ten > 1.001 * min_gap) power_of_ten /= 10;
  for (const double resolution : {min_gap, power_of_ten, power_of_ten / 10}) {
    const auto is_multiple = [&](const WeightedValue& item) {
      return std::fabs(item.value / resolution - std::round(item.value / resolution)) < 0.002;
    };
    if (std::all_of(values.begin(), values.end(), is_multiple)) return resolution;
  }
  return 0;
}

/// Appends the two weighted values that have the same first three moments as `group`.
void append_quadrature(std::span<const WeightedValue> group, WeightedValues& result) {
  if (group.size() <= 2) {
    result.insert(result.end(), group.begin(), group.end());
    return;
  }
  const double range = group.back().value - group.front().value;
  double weight_sum = 0;
  double mean = 0;
  for (const auto [value, weight] : group) {
    weight_sum += weight;
    mean += (value - mean) * (weight / weight_sum);
  }
  double variance = 0;  // In units of `range`, as is `third_moment`.
  double third_moment = 0;
  for (const auto [value, weight] : group) {
    const double deviation = (value - mean) / range;
    variance += weight / weight_sum * deviation * deviation;
    third_moment += weight / weight_sum * deviation * deviation * deviation;
  }
  const double center = third_moment / variance / 2;
  const double radius = std::sqrt(variance + center * center);
  result.push_back({mean + range * (center - radius), weight_sum * (radius + center) / (2 * radius)});
  result.push_back({mean + range * (center + radius), weight_sum * (radius - center) / (2 * radius)});
}

}  // namespace

SampleMoments compute_moments(const WeightedValues& values, double (*transform)(double)) {
  double weight_sum = 0;
  double mean = 0;
  double square_sum = 0;
  for (const auto [value, weight] : values) {
    const double deviation = (transform != nullptr ? transform(value) : value) - mean;
    square_sum += deviation * deviation * weight * (weight_sum / (weight_sum + weight));
    weight_sum += weight;
    mean += deviation * (weight / weight_sum);
  }
  return {mean, std::sqrt(square_sum / weight_sum)};
}

WeightedValues compress_values(const WeightedValues& values, std::size_t group_count) {
  const std::size_t count = values.size();
  if (count <= 4 * group_count) return values;
  const double max_ratio = 1 + 16 / static_cast<double>(group_count);
  const std::size_t tail_divisor = std::max<std::size_t>(2, group_count / 32);
  WeightedValues result;
  for (std::size_t begin = 0, end = 0; begin < count; begin = end) {
    const std::size_t max_size = 1 + std::min(count / group_count, std::min(begin, count - 1 - begin) / tail_divisor);
    end = begin + 1;
    while (end < begin + max_size && values[end].value <= max_ratio * values[begin].value) ++end;
    append_quadrature(std::span(values).subspan(begin, end - begin), result);
  }
  return result;
}

Sample::Sample(std::vector<double> exact_values, std::vector<double> lower_bounds, double tolerance)
    : exact_count(static_cast<double>(exact_values.size())) {
  std::erase_if(lower_bounds, [&](double value) { return value <= tolerance; });
  const double total_count = exact_count + static_cast<double>(lower_bounds.size());
  exact = merge_ties(std::move(exact_values), tolerance);
  censored = merge_ties(std::move(lower_bounds), tolerance);
  max_value = std::max(exact.empty() ? 0 : exact.back().value, censored.empty() ? 0 : censored.back().value);
  resolution = find_resolution(exact);

  steps.reserve(exact.size());
  double risk_count = total_count;
  double survival = 1;
  double greenwood_sum = 0;
  auto next_censored = censored.begin();
  for (const auto [value, weight] : exact) {
    for (; next_censored != censored.end() && next_censored->value < value - tolerance; ++next_censored) {
      risk_count -= next_censored->weight;
    }
    const double band_width = survival * (1 + total_count * greenwood_sum) / std::sqrt(total_count);
    const double cdf_before = 1 - survival;
    survival *= 1 - weight / risk_count;
    steps.push_back({value, cdf_before, 1 - survival, band_width});
    if (risk_count > weight) greenwood_sum += weight / (risk_count * (risk_count - weight));
    risk_count -= weight;
  }
}

double Sample::get_cdf(double x) const {
  const auto next =
      std::partition_point(steps.begin(), steps.end(), [&](const CdfStep& step) { return step.value <= x; });
  return next == steps.begin() ? 0 : next[-1].cdf;
}

double Sample::get_quantile(double probability) const {
  const auto is_below = [&](const CdfStep& step) { return step.cdf < probability - 1e-12; };
  const auto step = std::partition_point(steps.begin(), steps.end(), is_below);
  return step == steps.end() ? max_value : step->value;
}

std::vector<double> Sample::compute_stratum_means(std::size_t max_count) const {
  const std::size_t count = censored.empty() ? std::min(max_count, static_cast<std::size_t>(exact_count)) : max_count;
  const auto scale = static_cast<double>(count);
  std::vector<double> means(count);
  const auto add_mass = [&](double value, double from, double to) {
    for (auto index = static_cast<std::size_t>(from * scale); index < count; ++index) {
      const auto stratum_start = static_cast<double>(index);
      const double overlap = std::min(to * scale, stratum_start + 1) - std::max(from * scale, stratum_start);
      if (stratum_start > to * scale) break;
      if (overlap > 1e-9) means[index] += value * overlap;
    }
  };
  for (const CdfStep& step : steps) add_mass(step.value, step.cdf_before, step.cdf);
  add_mass(max_value, steps.empty() ? 0 : steps.back().cdf, 1);
  return means;
}

CdfDistance Sample::compute_distance(const std::function<double(double)>& cdf, double half_width) const {
  CdfDistance result;
  double last_cdf = -1;
  for (const CdfStep& step : steps) {
    if (step.cdf - last_cdf < 0.999 * kMinCdfIncrement) continue;
    last_cdf = step.cdf;
    const double upper_cdf = cdf(step.value + half_width);
    const double lower_cdf = half_width > 0 ? cdf(step.value - half_width) : upper_cdf;
    const double distance = std::max(std::fabs(upper_cdf - step.cdf), std::fabs(lower_cdf - step.cdf_before));
    result.ks = std::max(result.ks, distance);
    if (distance > kNegligibleDistance) result.statistic = std::max(result.statistic, distance / step.band_width);
  }
  return result;
}

}  // namespace tickless::core::fitting
