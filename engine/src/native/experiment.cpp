#include "tickless/experiment.hpp"

#include <algorithm>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <tuple>

#include "tickless/detail/metric_reader.hpp"
#include "tickless/detail/parallel.hpp"

namespace tickless {
namespace {

// Returns the number of replications of each scenario; with a precision, the maximum.
std::uint32_t resolve_replication_count(std::size_t scenario_count, const ExperimentOptions& options) {
  const auto check_option = [](bool is_valid, const char* requirement, double value) {
    if (!is_valid) detail::throw_invalid_argument(requirement, value, {});
  };
  std::uint32_t count = options.replications.value_or(30);
  check_option(scenario_count > 0, "the number of scenarios must be 1 or more", 0);
  check_option(count > 0, "replications must be 1 or more", count);
  check_option(options.baseline < scenario_count, "baseline must be the index of a scenario",
               static_cast<double>(options.baseline));
  if (options.precision) {
    const auto& [metric, relative, min, max] = *options.precision;
    check_option(!options.replications, "replications must be unset if there is a precision", count);
    check_option(relative > 0 && relative < 1, "precision.relative must be above 0 and below 1", relative);
    check_option(max >= 2, "precision.max must be 2 or more", max);
    check_option(!min || (*min >= 2 && *min <= max), "precision.min must be from 2 to precision.max", min.value_or(0));
    count = max;
  }
  if (scenario_count > 10'000 || std::uint64_t{count} * scenario_count > 1'000'000) {
    throw Error(Error::Code::limit_exceeded, "an experiment has at most 10,000 scenarios and 1,000,000 replications");
  }
  return count;
}

// The state that the threads of one experiment share. `mutex_` guards all that they modify.
class ExperimentRun {
 public:
  ExperimentRun(const std::vector<ExperimentModel>& scenarios, const ExperimentOptions& options, std::uint32_t count,
                bool should_correct_tail)
      : scenarios_(scenarios),
        options_(options),
        aggregator_(static_cast<core::Index>(scenarios.size()), count, options.allow_failures),
        messages_(scenarios.size()) {
    aggregator_.set_baseline(static_cast<core::Index>(options.baseline));
    if (should_correct_tail) aggregator_.enable_tail_correction();
    if (const auto& precision = options.precision) {
      aggregator_.set_precision(precision->metric, precision->relative, precision->min.value_or(0));
    }
  }

  // Runs jobs until the experiment is finished, or any thread has caught an exception.
  void run_jobs() noexcept {
    std::unique_lock lock(mutex_);
    try {
      while (!error_ && !aggregator_.is_finished()) {
        const core::TrivialVector<core::ExperimentJob> jobs = aggregator_.take_jobs(1);
        if (jobs.empty()) {
          result_recorded_.wait(lock);
          continue;
        }
        const core::ExperimentJob job = jobs[0];
        lock.unlock();
        detail::ReplicationOutput output =
            detail::MetricReader::run_replication(scenarios_[job.scenario_index], options_, job);
        lock.lock();
        if (!error_ && !aggregator_.is_finished()) record_output(job, std::move(output));
        result_recorded_.notify_all();
      }
    } catch (...) {
      if (!lock.owns_lock()) lock.lock();
      if (!error_) error_ = std::current_exception();
      result_recorded_.notify_all();
    }
  }

  // Call it after every thread has returned from run_jobs().
  std::vector<ScenarioResult> get_results() {
    if (error_) std::rethrow_exception(error_);
    std::vector<ScenarioResult> results;
    results.reserve(scenarios_.size());
    for (core::Index index = 0; index < scenarios_.size(); ++index) results.push_back(summarize_scenario(index));
    return results;
  }

 private:
  // A replication, a position among its warnings, and a message.
  using WarningOccurrence = std::tuple<std::uint32_t, std::size_t, std::string>;

  struct ScenarioMessages {
    std::map<std::uint32_t, ReplicationFailure> failures;
    std::map<std::string, WarningOccurrence> earliest_warnings;
  };

  void record_output(core::ExperimentJob job, detail::ReplicationOutput output) {
    ScenarioMessages& messages = messages_[job.scenario_index];
    if (output.failure) messages.failures.emplace(job.replication, *output.failure);
    for (std::size_t position = 0; position < output.warnings.size(); ++position) {
      const WarningOccurrence occurrence{job.replication, position, output.warnings[position].message};
      WarningOccurrence& earliest_occurrence =
          messages.earliest_warnings.emplace(output.warnings[position].key, occurrence).first->second;
      earliest_occurrence = std::min(earliest_occurrence, occurrence);
    }

    core::MetricTable& table = aggregator_.get_metrics();
    core::ReplicationResult result{{}, {}, {}, output.is_random, output.failure.has_value()};
    // Most replications have the same paths as the previous one, which saves a lookup while the lock is held.
    metric_ids_.resize(output.metrics.size(), core::kInvalidIndex);
    for (std::size_t index = 0; index < output.metrics.size(); ++index) {
      const auto& [path, value] = output.metrics[index];
      core::MetricId& metric_id = metric_ids_[index];
      if (metric_id == core::kInvalidIndex || table[metric_id].path != path) metric_id = table.intern_path(path);
      result.values.push_back(value);
    }
    result.metric_ids = metric_ids_;
    for (auto& [path, bytes] : output.sketches) result.sketches.push_back({table.intern_path(path), std::move(bytes)});

    const core::AggregatorStatus status = aggregator_.record_result(job, std::move(result));
    if (status == core::AggregatorStatus::out_of_memory) detail::throw_capacity_error(core::Status::out_of_memory, {});
    if (status == core::AggregatorStatus::unknown_metric) {
      const std::string metric = options_.precision.value_or(Precision{}).metric;
      throw Error(Error::Code::invalid_argument, "precision.metric must be a path in a report; got \"" + metric + '"');
    }
    if (options_.on_progress) options_.on_progress(aggregator_.get_progress());
  }

  ScenarioResult summarize_scenario(core::Index index) {
    const core::ScenarioResults& source = aggregator_.get_results(index);
    ScenarioResult result;
    result.replications = source.get_replication_count();
    result.precise = aggregator_.is_precise(index);
    for (const core::MetricId metric_id : aggregator_.list_metrics(index)) {
      const std::string path(aggregator_.get_metrics()[metric_id].path);
      result.metrics[path] = {aggregator_.get_interval(index, metric_id), source.get_values(metric_id)};
      result.differences[path] = aggregator_.get_difference(index, metric_id);
    }
    // Threads may have run beyond the replication at which a precision stopped.
    for (const auto& [replication, failure] : messages_[index].failures) {
      if (replication < result.replications) result.failures.push_back(failure);
    }
    std::vector<WarningOccurrence> warnings;
    for (const auto& [key, occurrence] : messages_[index].earliest_warnings) warnings.push_back(occurrence);
    std::sort(warnings.begin(), warnings.end());
    for (const auto& [replication, position, message] : warnings) {
      if (replication < result.replications) result.warnings.push_back(message);
    }
    return result;
  }

  const std::vector<ExperimentModel>& scenarios_;
  const ExperimentOptions& options_;
  std::mutex mutex_;
  std::condition_variable result_recorded_;
  core::ExperimentAggregator aggregator_;
  std::vector<ScenarioMessages> messages_;
  std::vector<core::MetricId> metric_ids_;
  std::exception_ptr error_;
};

}  // namespace

std::vector<ScenarioResult> detail::run_scenarios(const std::vector<ExperimentModel>& scenarios,
                                                  const ExperimentOptions& options, bool should_correct_tail) {
  const std::uint32_t replication_count = resolve_replication_count(scenarios.size(), options);
  for (const ExperimentModel& model : scenarios) MetricReader::check_run_window(model, options);
  ExperimentRun run(scenarios, options, replication_count, should_correct_tail);
  run_on_threads(scenarios.size() * replication_count, options.threads, [&run] { run.run_jobs(); });
  return run.get_results();
}

std::vector<ScenarioResult> run_scenarios(const std::vector<ExperimentModel>& scenarios,
                                          const ExperimentOptions& options) {
  return detail::run_scenarios(scenarios, options, false);
}

ScenarioResult run_experiment(ExperimentModel model, const ExperimentOptions& options) {
  std::vector<ExperimentModel> scenarios;
  scenarios.push_back(std::move(model));
  return std::move(run_scenarios(scenarios, options).front());
}

}  // namespace tickless
