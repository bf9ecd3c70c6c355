#include "tickless/analysis/scenario_results.hpp"

#include <algorithm>
#include <cmath>

#include "tickless/analysis/pooled_deviation.hpp"
#include "tickless/analysis/pooled_ratio.hpp"
#include "tickless/containers/assert.hpp"

namespace tickless::core {

void ScenarioResults::append_values(const ReplicationResult& result) {
  TICKLESS_ASSERT(result.metric_ids.size() == result.values.size());
  const Index replication = get_replication_count();
  failure_flags_.push_back(result.has_failed);
  failure_count_ += result.has_failed ? 1 : 0;
  for (Index index = 0; index < result.values.size(); ++index) {
    const MetricId metric_id = result.metric_ids[index];
    // Most reports have the same metrics as the first, in the same order.
    const bool is_in_order = index < metric_ids_.size() && metric_ids_[index] == metric_id;
    Column& column = is_in_order ? *ordered_columns_[index] : columns_[metric_id];
    if (column.values.empty()) {
      metric_ids_.push_back(metric_id);
      ordered_columns_.push_back(&column);
    }
    while (column.values.size() < replication) {
      column.values.push_back(get_value(&column, metric_id, column.values.size()));
      column.mean.add(column.values.back());
    }
    // A path can occur twice if names contain dots. Adding 0 converts -0, which a shard cannot store.
    if (column.values.size() > replication) continue;
    column.values.push_back(std::isfinite(result.values[index]) ? result.values[index] + 0.0 : kUndefined);
    column.mean.add(column.values.back());
  }
}

void ScenarioResults::pool_sketches(Index replication, ReplicationResult& result) {
  for (const auto& [summary_id, bytes] : result.sketches) {
    std::unique_ptr<SketchPool>& pool = columns_[summary_id].pool;
    if (!pool) {
      pool = std::make_unique<SketchPool>(remaining_decoded_pool_count_ > 0);
      remaining_decoded_pool_count_ -= std::min<Index>(remaining_decoded_pool_count_, 1);
    }
    pool->add(replication, bytes);
  }
  result.sketches.clear();
}

void ScenarioResults::finalize() {
  // The percentiles of a summary are consecutive, and share one distribution.
  std::unique_ptr<PooledDistribution> distribution;
  const SketchPool* distribution_pool = nullptr;
  for (Index index = 0; index < metric_ids_.size(); ++index) {
    const MetricId metric_id = metric_ids_[index];
    const SketchPool* pool = find_pool(metric_id);
    if (pool == nullptr || std::isnan((*metrics_)[metric_id].probability) || compute_mean(metric_id).is_constant())
      continue;
    if (pool != distribution_pool) distribution = std::make_unique<PooledDistribution>(*pool);
    distribution_pool = pool;
    ordered_columns_[index]->quantile =
        std::make_unique<QuantileEstimate>(distribution->estimate_quantile((*metrics_)[metric_id].probability));
  }
  for (auto& [metric_id, column] : columns_) column.pool.reset();
}

const ScenarioResults::Column* ScenarioResults::find_column(MetricId metric_id) const {
  const auto entry = columns_.find(metric_id);
  return entry == columns_.end() || entry->second.values.empty() ? nullptr : &entry->second;
}

const SketchPool* ScenarioResults::find_pool(MetricId metric_id) const {
  const auto entry = columns_.find((*metrics_)[metric_id].summary_id);
  return entry == columns_.end() ? nullptr : entry->second.pool.get();
}

double ScenarioResults::get_value(const Column* column, MetricId metric_id, Index replication) const {
  if (failure_flags_[replication]) return kUndefined;
  const bool is_stored = column != nullptr && replication < column->values.size();
  return is_stored ? column->values[replication] : (*metrics_)[metric_id].absent_value;
}

double ScenarioResults::get_value(MetricId metric_id, Index replication) const {
  TICKLESS_ASSERT(replication < get_replication_count());
  return get_value(find_column(metric_id), metric_id, replication);
}

std::vector<double> ScenarioResults::get_values(MetricId metric_id) const {
  const Column* column = find_column(metric_id);
  if (column != nullptr && column->values.size() == get_replication_count())
    return {column->values.begin(), column->values.end()};
  std::vector<double> values(get_replication_count());
  for (Index index = 0; index < values.size(); ++index) values[index] = get_value(column, metric_id, index);
  return values;
}

RunningMean ScenarioResults::compute_mean(MetricId metric_id) const {
  const Column* column = find_column(metric_id);
  RunningMean mean = column == nullptr ? RunningMean() : column->mean;
  for (Index index = column == nullptr ? 0 : column->values.size(); index < get_replication_count(); ++index)
    mean.add(get_value(column, metric_id, index));
  return mean;
}

// Replications that all have the same mean and sd, as when a log is replayed, are copies of one sample.
bool ScenarioResults::is_pooled_deviation(MetricId metric_id) const {
  const MetricTraits& traits = (*metrics_)[metric_id];
  return traits.mean_id != kInvalidIndex && columns_.contains(traits.summary_id) &&
         !(compute_mean(traits.mean_id).is_constant() && compute_mean(metric_id).is_constant());
}

// A ratio that is equal in every replication is its own pooled value, with no rounding error.
bool ScenarioResults::is_pooled_ratio(MetricId metric_id) const {
  return has_metric((*metrics_)[metric_id].weight_id) && !compute_mean(metric_id).is_constant();
}

// Returns a number for each replication, whose mean estimates a metric that is not a percentile.
std::vector<double> ScenarioResults::get_samples(MetricId metric_id) const {
  const MetricTraits& traits = (*metrics_)[metric_id];
  if (is_pooled_ratio(metric_id))
    return compute_ratio_pseudo_values(get_values(metric_id), get_values(traits.weight_id));
  if (!is_pooled_deviation(metric_id)) return get_values(metric_id);
  return compute_deviation_pseudo_values(
      {get_values(traits.count_id), get_values(traits.mean_id), get_values(metric_id)});
}

// Returns a `group_count` of 0 for a metric that is not pooled.
QuantileEstimate ScenarioResults::get_quantile(MetricId metric_id, const RunningMean& mean) const {
  const double probability = (*metrics_)[metric_id].probability;
  if (std::isnan(probability)) return {};
  // A mixture of distributions that have the same quantile has that quantile too.
  if (mean.is_constant()) {
    const ConfidenceInterval interval = mean.get_interval();
    return {.value = interval.mean,
            .half_width = interval.high - interval.mean,
            .lower = {},
            .upper = {},
            .group_count = std::min(interval.count, kSketchGroupCount)};
  }
  if (const SketchPool* pool = find_pool(metric_id)) return PooledDistribution(*pool).estimate_quantile(probability);
  const Column& column = *find_column(metric_id);
  return column.quantile ? *column.quantile : QuantileEstimate{};
}

ConfidenceInterval ScenarioResults::get_interval(MetricId metric_id, bool should_correct_skew) const {
  if (const bool is_ratio = is_pooled_ratio(metric_id); is_ratio || is_pooled_deviation(metric_id)) {
    RunningMean pseudo_values;
    for (const double value : get_samples(metric_id)) pseudo_values.add(value);
    ConfidenceInterval interval = pseudo_values.get_interval();
    interval = is_ratio ? to_logit_scale_interval(interval) : to_log_scale_interval(interval);
    interval.count = compute_mean(is_ratio ? metric_id : (*metrics_)[metric_id].mean_id).get_interval().count;
    return interval;
  }
  const RunningMean mean = compute_mean(metric_id);
  const QuantileEstimate quantile = get_quantile(metric_id, mean);
  if (quantile.group_count == 0) return should_correct_skew ? mean.get_skew_corrected_interval() : mean.get_interval();
  ConfidenceInterval interval = quantile.get_interval();
  interval.count = mean.get_interval().count;
  return interval;
}

ConfidenceInterval ScenarioResults::get_difference(MetricId metric_id, const ScenarioResults& baseline) const {
  const std::vector<double> values = get_samples(metric_id);
  const std::vector<double> other_values = &baseline == this ? std::vector<double>() : baseline.get_samples(metric_id);
  const std::vector<double>& baseline_values = &baseline == this ? values : other_values;
  RunningMean differences;
  for (std::size_t index = 0; index < std::min(values.size(), baseline_values.size()); ++index) {
    differences.add(values[index] - baseline_values[index]);
  }
  const ConfidenceInterval paired_interval = differences.get_interval();
  if (std::isnan((*metrics_)[metric_id].probability)) return paired_interval;

  const QuantileEstimate quantile = get_quantile(metric_id, compute_mean(metric_id));
  const QuantileEstimate baseline_quantile = baseline.get_quantile(metric_id, baseline.compute_mean(metric_id));
  if (quantile.group_count == 0 || baseline_quantile.group_count == 0) return paired_interval;
  ConfidenceInterval interval = quantile.get_difference(baseline_quantile);
  // Scenarios that agree in every replication have the same observations, and so the same errors.
  if (interval.mean == 0 && paired_interval.low == 0 && paired_interval.high == 0) return paired_interval;
  interval.count = paired_interval.count;
  return interval;
}

}  // namespace tickless::core
