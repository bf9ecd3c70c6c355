#pragma once

#include <map>
#include <memory>
#include <vector>

#include "tickless/analysis/confidence_interval.hpp"
#include "tickless/analysis/metric_table.hpp"
#include "tickless/analysis/pooled_quantile.hpp"

namespace tickless::core {

/// The outcome of one replication.
struct ReplicationResult {
  struct Sketch {
    MetricId summary_id;
    Bytes bytes;  ///< From Tally::encode_sketch_bytes().
  };

  std::vector<MetricId> metric_ids;
  std::vector<double> values;  ///< One for each metric; NaN if it is undefined.
  /// A percentile or an sd whose summary has a sketch in no replication is averaged, as any other metric is.
  std::vector<Sketch> sketches;
  bool is_random = false;  ///< Whether the model used a random stream.
  bool has_failed = false;
};

/// The metrics of one scenario's replications, and their estimates.
class ScenarioResults {
 public:
  /// `metrics` must outlive this object. The first `decoded_pool_count` summaries get the faster kind of SketchPool.
  explicit ScenarioResults(const MetricTable& metrics, Index decoded_pool_count = 0)
      : metrics_(&metrics), remaining_decoded_pool_count_(decoded_pool_count) {}

  /// Appends the values of the next replication. O(metrics).
  void append_values(const ReplicationResult& result);

  /// Moves the sketches of `result` into their pools. Replications can arrive in any order.
  void pool_sketches(Index replication, ReplicationResult& result);

  /// Estimates every percentile, and frees the pools. No replication can be added afterwards.
  void finalize();

  [[nodiscard]] Index get_replication_count() const { return failure_flags_.size(); }
  [[nodiscard]] Index get_failure_count() const { return failure_count_; }

  /// The metrics that some replication has reported, in order of first appearance.
  [[nodiscard]] const TrivialVector<MetricId>& get_metric_ids() const { return metric_ids_; }
  [[nodiscard]] bool has_metric(MetricId metric_id) const { return find_column(metric_id) != nullptr; }

  /// Returns a metric's value in one replication: NaN if that failed, and MetricTraits::absent_value if it has none.
  [[nodiscard]] double get_value(MetricId metric_id, Index replication) const;

  /// Returns get_value() for every replication.
  [[nodiscard]] std::vector<double> get_values(MetricId metric_id) const;

  /// Returns the interval of a metric over the replications that did not fail. O(replications); before finalize(), a
  /// percentile also costs the construction of a PooledDistribution. `should_correct_skew` applies only to a mean: see
  /// RunningMean::get_skew_corrected_interval().
  [[nodiscard]] ConfidenceInterval get_interval(MetricId metric_id, bool should_correct_skew = false) const;

  /// Returns the paired interval of a metric minus that of `baseline`. Both scenarios must be finalized.
  [[nodiscard]] ConfidenceInterval get_difference(MetricId metric_id, const ScenarioResults& baseline) const;

 private:
  struct Column {
    TrivialVector<double> values;  // Ends at the last replication that reported the metric.
    RunningMean mean;              // Of `values`.
    std::unique_ptr<QuantileEstimate> quantile;
    std::unique_ptr<SketchPool> pool;  // In the column of a summary, which has no values.
  };

  [[nodiscard]] const Column* find_column(MetricId metric_id) const;
  [[nodiscard]] double get_value(const Column* column, MetricId metric_id, Index replication) const;
  [[nodiscard]] RunningMean compute_mean(MetricId metric_id) const;
  [[nodiscard]] bool is_pooled_deviation(MetricId metric_id) const;
  [[nodiscard]] bool is_pooled_ratio(MetricId metric_id) const;
  [[nodiscard]] std::vector<double> get_samples(MetricId metric_id) const;
  [[nodiscard]] const SketchPool* find_pool(MetricId metric_id) const;
  [[nodiscard]] QuantileEstimate get_quantile(MetricId metric_id, const RunningMean& mean) const;

  const MetricTable* metrics_;
  Index remaining_decoded_pool_count_;
  std::map<MetricId, Column> columns_;
  TrivialVector<MetricId> metric_ids_;
  TrivialVector<Column*> ordered_columns_;  // One for each of `metric_ids_`.
  TrivialVector<bool> failure_flags_;
  Index failure_count_ = 0;
};

}  // namespace tickless::core
