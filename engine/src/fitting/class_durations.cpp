#include <utility>

#include "arrival_process.hpp"
#include "class_models.hpp"
#include "duration_model.hpp"

namespace tickless::core::fitting {
namespace {

struct Observations {
  std::vector<double> exact;
  std::vector<double> censored;
  bool has_visits = false;
};

/// Tests `sample` against `pooled_sample`, which includes it, by a log-rank test and a Kolmogorov-Smirnov test.
bool is_sample_different(const Sample& sample, const Sample& pooled_sample) {
  if (pooled_sample.exact.empty() || (sample.exact.empty() && sample.censored.empty())) return false;
  // Each observation contributes the pooled cumulative hazard up to its value to the expected number of exact ones.
  std::vector<double> hazards{0};
  for (const CdfStep& step : pooled_sample.steps)
    hazards.push_back(hazards.back() + (step.cdf - step.cdf_before) / (1 - step.cdf_before));
  double expected_count = 0;
  for (const WeightedValues* values : {&sample.exact, &sample.censored}) {
    std::size_t step_count = 0;
    for (const auto [value, weight] : *values) {
      while (step_count < pooled_sample.steps.size() && pooled_sample.steps[step_count].value <= value) ++step_count;
      expected_count += weight * hazards[step_count];
    }
  }
  const double difference = std::fabs(sample.exact_count - expected_count);
  if (difference > 3 * std::sqrt(expected_count) + 1 && difference > 0.02 * expected_count) return true;
  // The half-width makes the comparison exact at ties.
  const auto cdf = [&](double x) { return pooled_sample.get_cdf(x); };
  return sample.compute_distance(cdf, 1e-7 * pooled_sample.get_quantile(0.5) + 1e-300).statistic > 1.8;
}

/// Fits the durations that `add_step(step, observations)` collects. `default_value` is the constant for a sample that
/// has no exact value.
template <class Collector>
std::vector<SourceValue<FittedDistribution>> fit_by_class(const CaseLog& log, std::size_t activity,
                                                          const ModelNames& names, double default_value,
                                                          Collector add_step) {
  const double tolerance = get_time_tolerance(log.window);
  const auto fit_sample = [&](const Sample& sample) {
    return sample.exact.empty() ? FittedDistribution{DistributionKind::kConstant, {default_value}}
                                : select_distribution(sample);
  };
  Observations pooled_observations;
  std::vector<Observations> class_observations(names.sources.size());
  for (const auto index : log.steps_by_activity[activity]) {
    Step step = log.steps[index];
    // A duration that is only rounding error would be too small to advance the model's clock.
    if (step.end_time - step.start_time < 25 * tolerance) step.end_time = step.start_time;
    if (step.get_wait() < 25 * tolerance) step.ready_time = step.start_time;
    add_step(step, pooled_observations);
    class_observations[step.class_index].has_visits = true;
    if (names.sources.size() > 1) add_step(step, class_observations[step.class_index]);
  }
  const Sample pooled_sample(std::move(pooled_observations.exact), std::move(pooled_observations.censored), tolerance);

  std::vector<SourceValue<Sample>> samples;
  bool has_difference = false;
  for (std::size_t index = 0; index < class_observations.size(); ++index) {
    Observations& observations = class_observations[index];
    if (!observations.has_visits) continue;
    samples.push_back(
        {names.sources[index], Sample(std::move(observations.exact), std::move(observations.censored), tolerance)});
    has_difference |= is_sample_different(samples.back().value, pooled_sample);
  }
  if (!has_difference) return {{{}, fit_sample(pooled_sample)}};
  std::vector<SourceValue<FittedDistribution>> result;
  for (const auto& [source, sample] : samples) {
    const bool has_own_fit = !sample.exact.empty() || is_sample_different(sample, pooled_sample);
    result.push_back({source, fit_sample(has_own_fit ? sample : pooled_sample)});
  }
  return result;
}

}  // namespace

std::vector<SourceValue<FittedDistribution>> fit_service(const CaseLog& log, std::size_t activity,
                                                         const ModelNames& names) {
  return fit_by_class(log, activity, names, 0, [](const Step& step, Observations& observations) {
    if (step.is_served()) observations.exact.push_back(step.end_time - step.start_time);
  });
}

std::vector<SourceValue<FittedDistribution>> fit_abandonment_timeout(const CaseLog& log, std::size_t activity,
                                                                     const ModelNames& names) {
  const StepIndices& indices = log.steps_by_activity[activity];
  const auto has_reneged = [&](auto index) {
    return log.steps[index].outcome == StepOutcome::reneged && log.steps[index].is_wait_observed;
  };
  if (std::none_of(indices.begin(), indices.end(), has_reneged)) return {};
  // A class that never abandons receives a timeout as long as the log.
  return fit_by_class(log, activity, names, round_to_digits(log.window.get_length(), 2),
                      [](const Step& step, Observations& observations) {
                        if (!step.is_wait_observed || step.outcome == StepOutcome::rejected) return;
                        (step.is_served() ? observations.censored : observations.exact).push_back(step.get_wait());
                      });
}

}  // namespace tickless::core::fitting
