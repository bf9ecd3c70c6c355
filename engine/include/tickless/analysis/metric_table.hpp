#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "tickless/analysis/confidence_interval.hpp"
#include "tickless/containers/object_pool.hpp"

namespace tickless::core {

/// An index into a MetricTable.
using MetricId = Index;

/// A replication reports the denominator of a service level as a metric, whose path is that of the service level
/// followed by this suffix. Shards store these paths, and results omit them.
inline constexpr std::string_view kWeightSuffix = "#weight";

/// How a metric is aggregated over replications, which follows from its path.
struct MetricTraits {
  std::string_view path;
  /// The value in a replication whose report lacks the metric: 0 for the counts of a tally, resource, group or interval
  /// that was never created, and for such a level; otherwise NaN.
  double absent_value = kUndefined;
  /// For a percentile, such as `p95` or `p99_9`, its probability; otherwise NaN.
  double probability = kUndefined;
  /// For a percentile or an `sd`, the path of its summary, such as `stations.doctor.wait`.
  MetricId summary_id = kInvalidIndex;
  /// For an `sd`, the `count` and the `mean` of its summary.
  MetricId count_id = kInvalidIndex;
  MetricId mean_id = kInvalidIndex;
  /// For a service level, its denominator.
  MetricId weight_id = kInvalidIndex;
  /// Whether it belongs to an object that a model can create on first use, in some replications only.
  bool is_optional = false;
  bool is_weight = false;

  /// Returns whether the estimate can differ from the mean of the replications' values.
  [[nodiscard]] bool is_pooled() const { return summary_id != kInvalidIndex || weight_id != kInvalidIndex; }
};

/// Interns the paths of an experiment's metrics and summaries.
class MetricTable {
 public:
  MetricTable() = default;
  MetricTable(const MetricTable&) = delete;
  MetricTable& operator=(const MetricTable&) = delete;
  ~MetricTable() = default;

  /// Returns the id of the metric or summary `path`, which it assigns on the first call. O(log metrics).
  MetricId intern_path(std::string_view path);

  [[nodiscard]] const MetricTraits& operator[](MetricId metric_id) const { return traits_[metric_id]; }
  [[nodiscard]] Index size() const { return traits_.size(); }

 private:
  MetricId find_or_insert(std::string_view path);

  std::map<std::string, MetricId, std::less<>> ids_;
  TrivialVector<MetricTraits> traits_;
};

}  // namespace tickless::core
