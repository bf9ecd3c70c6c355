#include "tickless/optimization/candidate.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "tickless/analysis/pooled_deviation.hpp"
#include "tickless/analysis/pooled_ratio.hpp"
#include "tickless/containers/assert.hpp"

namespace tickless::core::optimization {
namespace {

// Returns a value for each of `sketches` whose mean is the `probability` quantile of all their observations, or nothing
// if they have none. Each is the replication's error in the distribution function, times the slope of the quantile
// function over the confidence interval of that error, as in Woodruff's interval.
std::vector<double> compute_quantile_pseudo_values(const std::vector<const Bytes*>& sketches, double probability) {
  QuantileSketch pooled_sketch;
  for (const Bytes* bytes : sketches) static_cast<void>(decode_sketch(*bytes, pooled_sketch));
  const std::vector<SketchBucket> buckets = pooled_sketch.list_buckets();
  if (buckets.empty()) return {};
  std::vector<std::uint64_t> ranks;
  ranks.reserve(buckets.size());
  for (const SketchBucket& bucket : buckets) ranks.push_back((ranks.empty() ? 0 : ranks.back()) + bucket.count);
  const auto find_bucket = [&](double fraction) -> const SketchBucket& {
    const std::uint64_t rank = get_quantile_rank(fraction, ranks.back());
    return buckets[static_cast<std::size_t>(std::lower_bound(ranks.begin(), ranks.end(), rank) - ranks.begin())];
  };
  const SketchBucket& quantile = find_bucket(probability);

  std::vector<double> fractions;
  std::vector<double> counts;
  for (const Bytes* bytes : sketches) {
    QuantileSketch sketch;
    static_cast<void>(decode_sketch(*bytes, sketch));
    double count = 0;
    double count_below = 0;
    for (const SketchBucket& bucket : sketch.list_buckets()) {
      count += static_cast<double>(bucket.count);
      count_below += bucket.value <= quantile.high ? static_cast<double>(bucket.count) : 0;
    }
    fractions.push_back(count > 0 ? count_below / count : kUndefined);
    counts.push_back(count);
  }
  PseudoSample distribution{0, 0, compute_ratio_pseudo_values(fractions, counts)};
  for (const double value : distribution.values) distribution.mean += value / static_cast<double>(sketches.size());
  distribution.update_deviation();
  // The lower limit spans several buckets of a continuous distribution.
  const double max_shift = std::min(probability, 1 - probability);
  const double shift = std::clamp(2 * distribution.get_standard_error(), 0.1 * max_shift, 0.9 * max_shift);
  const double slope = (find_bucket(probability + shift).value - find_bucket(probability - shift).value) / (2 * shift);
  for (double& value : distribution.values) value = quantile.value + slope * (distribution.mean - value);
  return distribution.values;
}

// Returns a value for each replication of `samples`, whose mean is the pooled estimate of one metric.
std::vector<double> compute_metric_pseudo_values(const Problem& problem, const Samples& samples, Index metric_index) {
  const std::size_t stride = problem.metrics.size();
  const auto get_column = [&](Index column_index) {
    std::vector<double> column;
    for (std::size_t index = column_index; index < samples.values.size(); index += stride) {
      column.push_back(samples.values[index]);
    }
    return column;
  };
  const Metric& metric = problem.metrics[metric_index];
  const std::vector<double> values = get_column(metric_index);
  if (metric.mean_index != kInvalidIndex) {
    const std::vector<double> counts = get_column(metric.count_index);
    if (!std::isnan(counts[0])) {
      return compute_deviation_pseudo_values({counts, get_column(metric.mean_index), values});
    }
  }
  if (!std::isnan(metric.probability)) {
    std::vector<const Bytes*> sketches;
    for (std::size_t index = metric_index; index < samples.sketches.size(); index += stride) {
      sketches.push_back(&samples.sketches[index]);
    }
    std::vector<double> pseudo_values = compute_quantile_pseudo_values(sketches, metric.probability);
    if (!pseudo_values.empty()) return pseudo_values;
  }
  const bool is_ratio = metric.weight_index != kInvalidIndex;
  return compute_ratio_pseudo_values(
      values, is_ratio ? get_column(metric.weight_index) : std::vector<double>(values.size(), 1));
}

}  // namespace

void PseudoSample::update_deviation() {
  double square_sum = 0;
  for (const double value : values) square_sum += (value - mean) * (value - mean);
  deviation = values.size() < 2 ? 0 : std::sqrt(square_sum / static_cast<double>(values.size() - 1));
}

double PseudoSample::get_standard_error() const {
  return values.empty() ? 0 : deviation / std::sqrt(static_cast<double>(values.size()));
}

ConfidenceInterval PseudoSample::get_interval() const {
  if (std::isnan(mean)) return {};
  RunningMean running_mean;
  for (const double value : values) running_mean.add(value);
  const ConfidenceInterval interval = running_mean.get_skew_corrected_interval();
  return {mean, mean + (interval.low - interval.mean), mean + (interval.high - interval.mean), interval.count};
}

PseudoSample PseudoSample::subtract(const PseudoSample& baseline) const {
  PseudoSample difference;
  RunningMean running_mean;
  for (std::size_t index = 0; index < std::min(values.size(), baseline.values.size()); ++index) {
    difference.values.push_back(values[index] - baseline.values[index]);
    running_mean.add(difference.values.back());
  }
  difference.mean = values.size() == baseline.values.size() ? mean - baseline.mean : running_mean.get_interval().mean;
  difference.update_deviation();
  return difference;
}

void Candidate::append_samples(const Problem& problem, Samples new_samples, Index count) {
  const std::size_t metric_count = problem.metrics.size();
  TICKLESS_ASSERT(new_samples.values.size() == count * metric_count);
  for (std::size_t index = 0; index < new_samples.values.size(); ++index) {
    const double value = new_samples.values[index];
    samples.values.push_back(std::isfinite(value) ? value : problem.metrics[index % metric_count].absent_value);
  }
  std::move(new_samples.sketches.begin(), new_samples.sketches.end(), std::back_inserter(samples.sketches));
  samples.has_failed |= new_samples.has_failed;
  replication_count += count;

  operands = problem.get_values(plan);
  const std::size_t variable_count = operands.size();
  operands.resize(variable_count + metric_count, kUndefined);
  cost = {};
  slacks.assign(problem.constraints.size(), {});
  if (samples.has_failed) return;

  std::vector<std::vector<double>> columns;
  for (Index index = 0; index < metric_count; ++index) {
    columns.push_back(compute_metric_pseudo_values(problem, samples, index));
    RunningMean running_mean;
    for (const double value : columns.back()) running_mean.add(value);
    operands[variable_count + index] = running_mean.get_interval().mean;
  }
  // Output 0 is the cost, and the others are the slacks.
  const auto get_output = [&](std::size_t index) -> PseudoSample& { return index == 0 ? cost : slacks[index - 1]; };
  const auto evaluate_output = [&](std::size_t index, std::span<const double> values) {
    const double value = index == 0 ? problem.objective_sign * problem.objective(values)
                                    : problem.constraints[index - 1].compute_slack(values);
    return std::isfinite(value) ? value : kUndefined;
  };
  for (std::size_t index = 0; index <= slacks.size(); ++index)
    get_output(index).mean = evaluate_output(index, operands);
  const double other_count = std::max(replication_count - 1.0, 1.0);
  std::vector<double> other_operands = operands;
  for (Index replication = 0; replication < replication_count; ++replication) {
    for (std::size_t index = 0; index < metric_count; ++index) {
      const double mean = operands[variable_count + index];
      other_operands[variable_count + index] = mean + (mean - columns[index][replication]) / other_count;
    }
    for (std::size_t index = 0; index <= slacks.size(); ++index) {
      PseudoSample& output = get_output(index);
      const double influence = output.mean - evaluate_output(index, other_operands);
      output.values.push_back(output.mean + (std::isnan(influence) ? 0 : other_count * influence));
    }
  }
  for (std::size_t index = 0; index <= slacks.size(); ++index) get_output(index).update_deviation();
}

}  // namespace tickless::core::optimization
