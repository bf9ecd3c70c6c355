#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "tickless/analysis/scenario_results.hpp"
#include "tickless/analysis/stopping_rule.hpp"

namespace tickless::core {

struct ExperimentJob {
  Index scenario_index;
  Index replication;
};

/// Counts of replications over all scenarios.
struct ExperimentProgress {
  Index done = 0;
  Index total = 0;  ///< With a precision, an estimate.
  Index failed = 0;
};

enum class AggregatorStatus : std::uint8_t {
  ok,
  unknown_metric,  ///< No report has the precision's metric.
  out_of_memory,
};

/// Schedules the replications of an experiment, and aggregates their results. Each scenario's replications are counted
/// in order, however they arrive, and the stopping rule is applied after each. So no result depends on the number of
/// workers. It is not thread-safe.
class ExperimentAggregator {
 public:
  /// The maximum numbers of intervals (scenarios * metrics) and values (replications * metrics) in a result.
  static constexpr Index kMaxIntervalCount = 1'000'000;
  static constexpr Index kMaxValueCount = 20'000'000;

  /// Each scenario runs `replication_count` times. Unless `allow_failures`, a scenario with a failure has no estimates.
  ExperimentAggregator(Index scenario_count, Index replication_count, bool allow_failures);

  /// Stops each scenario once the metric `path` meets a StoppingRule, with the replication count as the maximum. It
  /// also stops, without being precise, at its share of kMaxValueCount, and after a failure unless failures are
  /// allowed. Call it before the first job is taken.
  void set_precision(std::string_view path, double relative_error, Index min_count);

  /// Makes get_interval() correct the interval of a mean for skewness, as set_precision() does, and then apply
  /// extend_upper_bound().
  void enable_tail_correction() { should_correct_tail_ = true; }

  /// Selects the scenario that get_difference() subtracts. The default is the first.
  void set_baseline(Index scenario_index) { baseline_index_ = scenario_index; }

  [[nodiscard]] MetricTable& get_metrics() { return metrics_; }

  /// Returns up to `max_count` jobs that were neither returned nor recorded before. The list is empty while the
  /// stopping rule awaits pending results.
  TrivialVector<ExperimentJob> take_jobs(Index max_count);

  /// Records the result of a job, in any order. Ignores a duplicate, and one beyond the point at which its scenario
  /// stops. After an error status the experiment cannot continue.
  [[nodiscard]] AggregatorStatus record_result(ExperimentJob job, ReplicationResult result);

  [[nodiscard]] bool is_finished() const { return first_unfinished_index_ == scenarios_.size(); }

  /// O(scenarios).
  [[nodiscard]] ExperimentProgress get_progress() const;

  [[nodiscard]] const ScenarioResults& get_results(Index scenario_index) const {
    return scenarios_[scenario_index]->results;
  }
  [[nodiscard]] bool is_precise(Index scenario_index) const { return scenarios_[scenario_index]->is_precise; }

  /// Returns the metrics of a scenario. Once the experiment is finished, they include the counts that only other
  /// scenarios have reported, which are 0, if the limits on intervals and values allow.
  [[nodiscard]] TrivialVector<MetricId> list_metrics(Index scenario_index) const;

  /// Return the interval of a metric, and that of its difference from the baseline. The experiment must be
  /// finished.
  [[nodiscard]] ConfidenceInterval get_interval(Index scenario_index, MetricId metric_id) const;
  [[nodiscard]] ConfidenceInterval get_difference(Index scenario_index, MetricId metric_id) const;

 private:
  struct Scenario {
    Scenario(const MetricTable& metrics, Index decoded_pool_count) : results(metrics, decoded_pool_count) {}

    ScenarioResults results;
    // By replication: results that wait for an earlier one.
    std::vector<std::unique_ptr<ReplicationResult>> pending_results;
    Index pending_count = 0;
    Index issued_count = 0;
    Index expected_count = 0;
    Index next_check_count = 0;
    RunningMean precision_mean;
    bool is_random = false;
    bool is_precise = false;
    bool is_finished = false;
  };

  [[nodiscard]] bool has_precision() const { return precision_id_ != kInvalidIndex; }
  void issue_jobs(Index max_count, Index speculation_factor, TrivialVector<ExperimentJob>& jobs);
  [[nodiscard]] AggregatorStatus aggregate_next_result(Scenario& scenario);
  [[nodiscard]] bool apply_stopping_rule(Scenario& scenario) const;
  [[nodiscard]] AggregatorStatus finish_experiment();

  MetricTable metrics_;
  std::vector<std::unique_ptr<Scenario>> scenarios_;
  Index first_unfinished_index_ = 0;
  StoppingRule rule_;
  MetricId precision_id_ = kInvalidIndex;
  Index baseline_index_ = 0;
  bool should_correct_tail_ = false;
  bool are_failures_allowed_;
  // The metrics of any scenario that are 0 when absent.
  TrivialVector<MetricId> shared_metric_ids_;
};

}  // namespace tickless::core
