#include "tickless/optimize.hpp"

#include <algorithm>
#include <cmath>
#include <string_view>
#include <unordered_map>
#include <utility>

#include "tickless/detail/message_format.hpp"
#include "tickless/detail/metric_reader.hpp"
#include "tickless/detail/parallel.hpp"
#include "tickless/optimization/optimizer.hpp"

namespace tickless {
namespace {

namespace optimization = core::optimization;

// Runs one optimization. A problem in the options is thrown as an Error.
class OptimizationRun final : core::ProblemReporter {
 public:
  OptimizationRun(const std::function<ExperimentModel(const PlanParams&)>& create_model,
                  const OptimizationOptions& options)
      : create_model_(create_model), options_(options) {
    run_options_.seed = options.seed;
    run_options_.until = options.until;
    run_options_.warmup = options.warmup;
  }

  OptimizationResult find_plan() {
    if (options_.minimize.empty() == options_.maximize.empty()) {
      throw Error(Error::Code::invalid_argument, "exactly one of minimize and maximize must be set");
    }
    optimization::ProblemSpec spec{options_.search, options_.minimize + options_.maximize, options_.minimize.empty(),
                                   options_.constraints, static_cast<double>(options_.max_replications)};
    for (SearchRange& range : spec.ranges) {
      const auto is_finite = [](double value) { return std::isfinite(value); };
      if (!std::all_of(range.values.begin(), range.values.end(), is_finite)) {
        report({"search", range.path}, "must have finite values");
      }
      std::sort(range.values.begin(), range.values.end());
    }
    const std::vector<optimization::Plan> pilot_plans = optimization::list_pilot_plans(spec, problem_.variables, *this);
    problem_ = *optimization::compile_problem(spec, list_report_paths(pilot_plans), *this);
    first_failure_.clear();

    optimization::Optimizer optimizer(problem_, options_.seed, options_.max_replications);
    const optimization::SearchContext& context = optimizer.get_context();
    std::uint32_t replication_count = 0;
    while (!optimizer.get_requests().empty()) {
      const optimization::PlanSummary& best = context.incumbent;
      if (options_.on_progress) {
        options_.on_progress({context.phase, replication_count,
                              best.plan.empty() ? PlanParams() : get_params(best.plan), best.objective});
      }
      replication_count = context.get_used_budget();
      std::vector<optimization::Samples> samples = simulate_requests(optimizer.get_requests());
      for (core::Index index = 0; index < samples.size(); ++index)
        optimizer.record_samples(index, std::move(samples[index]));
    }

    const optimization::OptimizationOutcome& outcome = optimizer.get_outcome();
    OptimizationResult result{convert_estimate(outcome.best), {}, {}, replication_count, first_failure_};
    if (!std::isnan(outcome.baseline.objective.mean)) result.baseline = convert_estimate(outcome.baseline);
    for (const auto& estimate : outcome.runners_up) result.candidates.push_back(convert_estimate(estimate));
    return result;
  }

 private:
  void on_problem(const core::ModelPath& path, const core::Message& cause, std::uint32_t /*column*/) override {
    throw Error(Error::Code::invalid_argument, detail::format_path(path) + ' ' + detail::format_message(cause));
  }

  [[nodiscard]] PlanParams get_params(const optimization::Plan& plan) const {
    const std::vector<double> values = problem_.get_values(plan);
    PlanParams params;
    for (std::size_t index = 0; index < values.size(); ++index) params[problem_.variables[index].path] = values[index];
    return params;
  }

  [[nodiscard]] PlanEstimate convert_estimate(const optimization::PlanEstimate& estimate) const {
    return {get_params(estimate.plan), estimate.is_feasible, estimate.objective, estimate.difference,
            estimate.constraints};
  }

  void record_failure(const std::string& message) {
    if (first_failure_.empty()) first_failure_ = message;
  }

  // Returns nothing for an invalid network, or for the baseline if a range has no baseline value.
  std::optional<ExperimentModel> try_create_model(const optimization::Plan& plan) {
    const PlanParams params = get_params(plan);
    if (std::any_of(params.begin(), params.end(), [](const auto& entry) { return std::isnan(entry.second); }))
      return {};
    try {
      ExperimentModel model = create_model_(params);
      detail::MetricReader::check_run_window(model, run_options_);
      return model;
    } catch (const ModelError& error) {
      record_failure(error.what());
      return std::nullopt;
    }
  }

  std::vector<std::string> list_report_paths(const std::vector<optimization::Plan>& pilot_plans) {
    for (const optimization::Plan& plan : pilot_plans) {
      const std::optional<ExperimentModel> model = try_create_model(plan);
      if (!model) continue;
      const detail::ReplicationOutput output = detail::MetricReader::run_replication(*model, run_options_, {0, 0});
      std::vector<std::string> paths;
      paths.reserve(output.metrics.size());
      for (const NetworkMetric& metric : output.metrics) paths.push_back(metric.path);
      if (!output.failure) return paths;
      record_failure(output.failure->message);
    }
    throw Error(Error::Code::invalid_model, "replication 0 failed for every initial plan: " + first_failure_);
  }

  std::vector<optimization::Samples> simulate_requests(const std::vector<optimization::SimulationRequest>& requests) {
    const std::size_t metric_count = problem_.metrics.size();
    std::unordered_map<std::string_view, std::size_t> metric_indices;
    std::vector<std::pair<std::string_view, std::size_t>> percentile_summaries;
    for (std::size_t index = 0; index < metric_count; ++index) {
      const std::string_view path = problem_.metrics[index].path;
      metric_indices.emplace(path, index);
      if (!std::isnan(problem_.metrics[index].probability))
        percentile_summaries.emplace_back(path.substr(0, path.rfind('.')), index);
    }
    std::vector<std::optional<ExperimentModel>> models;
    std::vector<optimization::Samples> samples;
    // A job's `scenario_index` is that of its request, and its `replication` counts from the request's first.
    std::vector<core::ExperimentJob> jobs;
    for (core::Index index = 0; index < requests.size(); ++index) {
      models.push_back(try_create_model(requests[index].plan));
      const std::size_t value_count = requests[index].replication_count * metric_count;
      samples.push_back({std::vector<double>(value_count, core::kUndefined),
                         std::vector<core::Bytes>(percentile_summaries.empty() ? 0 : value_count), !models.back()});
      for (core::Index offset = 0; models.back() && offset < requests[index].replication_count; ++offset)
        jobs.push_back({index, offset});
    }

    std::vector<std::optional<ReplicationFailure>> failures(jobs.size());
    detail::run_in_parallel(jobs.size(), options_.threads, [&](std::size_t job_index) {
      const core::ExperimentJob job = jobs[job_index];
      const core::Index replication = requests[job.scenario_index].first_replication + job.replication;
      detail::ReplicationOutput output =
          detail::MetricReader::run_replication(*models[job.scenario_index], run_options_, {0, replication});
      optimization::Samples& job_samples = samples[job.scenario_index];
      const std::size_t row_offset = job.replication * metric_count;
      for (const NetworkMetric& metric : output.metrics) {
        const auto entry = metric_indices.find(metric.path);
        if (entry != metric_indices.end()) job_samples.values[row_offset + entry->second] = metric.value;
      }
      for (const auto& [summary_path, metric_index] : percentile_summaries) {
        for (const auto& [path, bytes] : output.sketches) {
          if (path == summary_path) job_samples.sketches[row_offset + metric_index] = bytes;
        }
      }
      failures[job_index] = std::move(output.failure);
    });
    for (std::size_t index = 0; index < jobs.size(); ++index) {
      if (!failures[index]) continue;
      samples[jobs[index].scenario_index].has_failed = true;
      record_failure(failures[index]->message);
    }
    return samples;
  }

  const std::function<ExperimentModel(const PlanParams&)>& create_model_;
  const OptimizationOptions& options_;
  ExperimentOptions run_options_;
  optimization::Problem problem_;
  std::string first_failure_;
};

}  // namespace

OptimizationResult optimize_model(const std::function<ExperimentModel(const PlanParams&)>& create_model,
                                  const OptimizationOptions& options) {
  return OptimizationRun(create_model, options).find_plan();
}

}  // namespace tickless
