#include "tickless/analysis/experiment_aggregator.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "tickless/containers/assert.hpp"
#include "tickless/containers/memory.hpp"

namespace tickless::core {

ExperimentAggregator::ExperimentAggregator(Index scenario_count, Index replication_count, bool allow_failures)
    : scenarios_(scenario_count), rule_{.max_count = replication_count}, are_failures_allowed_(allow_failures) {
  TICKLESS_ASSERT(scenario_count > 0 && replication_count > 0);
  // A decoded pool takes a few megabytes.
  constexpr Index kMaxDecodedPoolCount = 32;
  for (std::unique_ptr<Scenario>& scenario : scenarios_) {
    scenario = std::make_unique<Scenario>(metrics_, kMaxDecodedPoolCount / scenario_count);
    scenario->expected_count = replication_count;
  }
}

void ExperimentAggregator::set_precision(std::string_view path, double relative_error, Index min_count) {
  TICKLESS_ASSERT(scenarios_[0]->issued_count == 0);
  precision_id_ = metrics_.intern_path(path);
  rule_ = {relative_error, min_count, rule_.max_count};
  for (const std::unique_ptr<Scenario>& scenario : scenarios_) scenario->expected_count = rule_.get_min_count();
}

TrivialVector<ExperimentJob> ExperimentAggregator::take_jobs(Index max_count) {
  TrivialVector<ExperimentJob> jobs;
  issue_jobs(max_count, 1, jobs);
  // An idle worker runs speculative jobs, in case a precision requires more replications than expected.
  if (jobs.empty()) issue_jobs(max_count, 2, jobs);
  return jobs;
}

void ExperimentAggregator::issue_jobs(Index max_count, Index speculation_factor, TrivialVector<ExperimentJob>& jobs) {
  for (Index index = first_unfinished_index_; index < scenarios_.size() && jobs.size() < max_count; ++index) {
    Scenario& scenario = *scenarios_[index];
    if (scenario.is_finished) continue;
    const Index end_replication = std::min(speculation_factor * scenario.expected_count, rule_.max_count);
    Index& next_replication = scenario.issued_count;
    for (next_replication = std::max(next_replication, scenario.results.get_replication_count());
         next_replication < end_replication && jobs.size() < max_count; ++next_replication) {
      if (next_replication >= scenario.pending_results.size() || !scenario.pending_results[next_replication])
        jobs.push_back({index, next_replication});
    }
  }
}

AggregatorStatus ExperimentAggregator::record_result(ExperimentJob job, ReplicationResult result) {
  TICKLESS_ASSERT(job.scenario_index < scenarios_.size() && job.replication < rule_.max_count);
  Scenario& scenario = *scenarios_[job.scenario_index];
  auto& pending_results = scenario.pending_results;
  if (scenario.is_finished || job.replication < scenario.results.get_replication_count()) return AggregatorStatus::ok;
  if (job.replication >= pending_results.size()) pending_results.resize(job.replication + 1);
  if (pending_results[job.replication]) return AggregatorStatus::ok;

  std::size_t byte_count = 0;
  for (const ReplicationResult::Sketch& sketch : result.sketches)
    byte_count += sizeof(SketchPool) + sketch.bytes.size();
  if (!can_allocate_with_reserve(4 * byte_count)) return AggregatorStatus::out_of_memory;
  // Without a precision every replication will be counted, so its sketches need not wait.
  if (!has_precision()) scenario.results.pool_sketches(job.replication, result);
  pending_results[job.replication] = std::make_unique<ReplicationResult>(std::move(result));
  ++scenario.pending_count;

  while (scenario.results.get_replication_count() < pending_results.size() &&
         pending_results[scenario.results.get_replication_count()]) {
    if (const AggregatorStatus status = aggregate_next_result(scenario); status != AggregatorStatus::ok) return status;
  }
  while (!is_finished() && scenarios_[first_unfinished_index_]->is_finished) ++first_unfinished_index_;
  return is_finished() ? finish_experiment() : AggregatorStatus::ok;
}

AggregatorStatus ExperimentAggregator::aggregate_next_result(Scenario& scenario) {
  ScenarioResults& results = scenario.results;
  const Index replication = results.get_replication_count();
  // Columns double in size at powers of two.
  const std::size_t growth_byte_count = 2 * sizeof(double) * replication * results.get_metric_ids().size();
  if (std::has_single_bit(replication) && !can_allocate_with_reserve(growth_byte_count))
    return AggregatorStatus::out_of_memory;

  const std::unique_ptr<ReplicationResult> result = std::move(scenario.pending_results[replication]);
  --scenario.pending_count;
  results.append_values(*result);
  results.pool_sketches(replication, *result);
  scenario.is_random |= result->is_random;

  const Index count = replication + 1;
  scenario.is_finished = count == rule_.max_count;
  if (has_precision()) {
    scenario.precision_mean.add(results.get_value(precision_id_, replication));
    if (count >= rule_.get_min_count()) {
      const bool is_known = metrics_[precision_id_].is_optional || results.has_metric(precision_id_);
      if (!is_known && results.get_failure_count() < count) return AggregatorStatus::unknown_metric;
      scenario.is_finished |= apply_stopping_rule(scenario);
    }
  }
  if (scenario.is_finished) {
    results.finalize();
    decltype(scenario.pending_results)().swap(scenario.pending_results);
    scenario.pending_count = 0;
    scenario.expected_count = count;
  }
  return AggregatorStatus::ok;
}

// Returns whether the scenario stops.
bool ExperimentAggregator::apply_stopping_rule(Scenario& scenario) const {
  const ScenarioResults& results = scenario.results;
  const Index count = results.get_replication_count();
  if (results.get_failure_count() >= (are_failures_allowed_ ? count : 1)) return true;
  const bool is_full =
      (count + std::uint64_t{1}) * results.get_metric_ids().size() > kMaxValueCount / scenarios_.size();
  scenario.expected_count = std::max(scenario.expected_count, count + 1);
  if (count < scenario.next_check_count && count < rule_.max_count && !is_full) return false;

  const bool is_pooled = metrics_[precision_id_].is_pooled();
  const RunningMean& mean = scenario.precision_mean;
  const ConfidenceInterval interval =
      is_pooled ? results.get_interval(precision_id_) : mean.get_skew_corrected_interval();
  const double required_count =
      rule_.get_required_count(interval, is_pooled ? 0 : mean.get_squared_skewness(), scenario.is_random);
  if (interval.count >= required_count) {
    scenario.is_precise = results.get_failure_count() == 0;
    return true;
  }
  // The interval of a pooled metric is not O(1), so it is computed at geometrically spaced counts.
  if (is_pooled) scenario.next_check_count = count + count / 16;
  const double expected_count = required_count * count / std::max(interval.count, 1U);
  scenario.expected_count =
      static_cast<Index>(std::min<double>(std::max(count + 1.0, expected_count), rule_.max_count));
  // The scenario stops if the metric has been undefined in every replication.
  const bool is_undefined = interval.count == 0 && (!scenario.is_random || count >= StoppingRule::kConstantMinCount);
  return is_full || is_undefined;
}

AggregatorStatus ExperimentAggregator::finish_experiment() {
  std::vector<std::uint8_t> is_reported(metrics_.size());
  std::uint64_t replication_count = 0;
  std::uint64_t max_metric_count = 0;
  for (const std::unique_ptr<Scenario>& scenario : scenarios_) {
    replication_count += scenario->results.get_replication_count();
    max_metric_count = std::max<std::uint64_t>(max_metric_count, scenario->results.get_metric_ids().size());
    for (const MetricId metric_id : scenario->results.get_metric_ids()) {
      const bool is_new = std::exchange(is_reported[metric_id], 1) == 0;
      if (is_new && metrics_[metric_id].absent_value == 0 && !metrics_[metric_id].is_weight)
        shared_metric_ids_.push_back(metric_id);
    }
  }
  const std::uint64_t metric_count = max_metric_count + shared_metric_ids_.size();
  if (metric_count * scenarios_.size() > kMaxIntervalCount || metric_count * replication_count > kMaxValueCount) {
    shared_metric_ids_.clear();
  }
  const bool is_unknown = has_precision() && max_metric_count > 0 && is_reported[precision_id_] == 0;
  return is_unknown ? AggregatorStatus::unknown_metric : AggregatorStatus::ok;
}

ExperimentProgress ExperimentAggregator::get_progress() const {
  ExperimentProgress progress;
  for (const std::unique_ptr<Scenario>& scenario : scenarios_) {
    const Index done_count = scenario->results.get_replication_count() + scenario->pending_count;
    progress.done += done_count;
    progress.total += std::max(scenario->expected_count, done_count);
    progress.failed += scenario->results.get_failure_count();
  }
  return progress;
}

TrivialVector<MetricId> ExperimentAggregator::list_metrics(Index scenario_index) const {
  const ScenarioResults& results = get_results(scenario_index);
  TrivialVector<MetricId> metric_ids;
  for (const MetricId metric_id : results.get_metric_ids()) {
    if (!metrics_[metric_id].is_weight) metric_ids.push_back(metric_id);
  }
  if (metric_ids.empty()) return metric_ids;
  for (const MetricId metric_id : shared_metric_ids_) {
    if (!results.has_metric(metric_id)) metric_ids.push_back(metric_id);
  }
  return metric_ids;
}

// The replications that did not fail are a biased sample, so by default the interval is undefined.
ConfidenceInterval ExperimentAggregator::get_interval(Index scenario_index, MetricId metric_id) const {
  TICKLESS_ASSERT(is_finished());
  const ScenarioResults& results = get_results(scenario_index);
  ConfidenceInterval interval = results.get_interval(metric_id, has_precision() || should_correct_tail_);
  if (should_correct_tail_ && !metrics_[metric_id].is_pooled()) interval = extend_upper_bound(interval);
  return are_failures_allowed_ || results.get_failure_count() == 0 ? interval
                                                                   : ConfidenceInterval{.count = interval.count};
}

ConfidenceInterval ExperimentAggregator::get_difference(Index scenario_index, MetricId metric_id) const {
  TICKLESS_ASSERT(is_finished());
  const ScenarioResults& results = get_results(scenario_index);
  const ConfidenceInterval interval = results.get_difference(metric_id, get_results(baseline_index_));
  const bool has_failures = results.get_failure_count() + get_results(baseline_index_).get_failure_count() > 0;
  return are_failures_allowed_ || !has_failures ? interval : ConfidenceInterval{.count = interval.count};
}

}  // namespace tickless::core
