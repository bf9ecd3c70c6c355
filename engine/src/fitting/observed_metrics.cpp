#include "observed_metrics.hpp"

#include <array>
#include <numeric>

#include "special_functions.hpp"
#include "tickless/analysis/confidence_interval.hpp"

namespace tickless::core::fitting {
namespace {

constexpr std::size_t kMinPercentileCount = 40;

double compute_average(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

double select_percentile(std::vector<double>& values, double probability) {
  const auto position =
      values.begin() + static_cast<std::ptrdiff_t>(probability * static_cast<double>(values.size() - 1));
  std::nth_element(values.begin(), position, values.end());
  return *position;
}

/// The number of steps or cases with each StepOutcome.
using OutcomeCounts = std::array<double, 3>;

void add_outcome_metrics(std::vector<ObservedMetric>& metrics, const std::string& station,
                         const OutcomeCounts& counts) {
  if (counts[1] > 0) metrics.push_back({station, "reneged", counts[1], 1});
  if (counts[2] > 0) metrics.push_back({station, "rejected", counts[2], 1});
}

void add_system_metrics(std::vector<ObservedMetric>& metrics, const CaseLog& log, double end_time,
                        std::span<const std::string> station_names) {
  const auto case_count = static_cast<double>(log.cases.size());
  std::vector<double> times;
  OutcomeCounts outcome_counts{};
  std::vector<double> hidden_wait_shares(station_names.size());
  for (const Case& item : log.cases) {
    const Step& first_step = log.steps[item.first_step_index];
    if (!first_step.is_wait_observed) hidden_wait_shares[first_step.activity_index] += 1 / case_count;
    if (item.departure_time > end_time) continue;
    ++outcome_counts[static_cast<std::size_t>(item.outcome)];
    if (item.outcome == StepOutcome::served) times.push_back(item.departure_time - item.arrival_time);
  }
  metrics.push_back({{}, "arrived", case_count, 1});
  add_outcome_metrics(metrics, {}, outcome_counts);
  if (times.empty()) return;
  // The log's times exclude a wait that it does not show.
  std::vector<ObservedMetric::WaitTerm> terms;
  for (std::size_t index = 0; index < station_names.size(); ++index) {
    if (hidden_wait_shares[index] > 0) terms.push_back({station_names[index], -hidden_wait_shares[index]});
  }
  metrics.push_back({{}, "time.mean", compute_average(times), 0, 0, terms});
  if (times.size() < kMinPercentileCount) return;
  metrics.push_back({{}, "time.p50", select_percentile(times, 0.5), 0, 0, terms});
  metrics.push_back({{}, "time.p95", select_percentile(times, 0.95), 0, 0, terms});
}

}  // namespace

std::vector<ObservedMetric> compute_observed_metrics(const CaseLog& log, double end_time,
                                                     std::span<const std::string> station_names,
                                                     std::span<const double> mean_delays) {
  std::vector<ObservedMetric> metrics;
  add_system_metrics(metrics, log, end_time, station_names);
  for (std::size_t activity = 0; activity < station_names.size(); ++activity) {
    const std::string& station = station_names[activity];
    std::vector<double> waits;
    OutcomeCounts outcome_counts{};
    double arrival_count = 0;
    double total_service = 0;
    for (const auto index : log.steps_by_activity[activity]) {
      const Step& step = log.steps[index];
      // A customer reaches the station itself only after the delay.
      const double arrival_time = mean_delays[activity] > 0 ? step.start_time : step.ready_time;
      if (arrival_time <= end_time && step.outcome != StepOutcome::rejected) ++arrival_count;
      if (step.start_time > end_time) continue;
      ++outcome_counts[static_cast<std::size_t>(step.outcome)];
      total_service += step.end_time - step.start_time;
      if (step.is_served() && step.is_wait_observed) waits.push_back(step.get_wait());
    }
    metrics.push_back({station, "arrived", arrival_count, 1});
    add_outcome_metrics(metrics, station, outcome_counts);
    if (waits.empty()) continue;
    const double negligible_wait = 0.01 * total_service / outcome_counts[0];
    metrics.push_back({station, "wait.mean", compute_average(waits), negligible_wait, mean_delays[activity]});
    if (waits.size() < kMinPercentileCount || mean_delays[activity] > 0) continue;
    metrics.push_back({station, "wait.p95", select_percentile(waits, 0.95), negligible_wait});
  }
  return metrics;
}

MetricComparison compare_metric(double observed, std::span<const double> simulated_values,
                                double negligible_difference) {
  using Verdict = MetricComparison::Verdict;
  RunningMean running_mean;
  for (const double value : simulated_values) running_mean.add(value);
  const ConfidenceInterval interval = running_mean.get_interval();
  const double mean = interval.mean;
  const double half_width = (interval.high - mean) * std::sqrt(interval.count + 1.0);
  MetricComparison result{mean, half_width > mean ? std::min(mean, 0.0) : mean - half_width, mean + half_width,
                          Verdict::failed};
  const double difference = std::fabs(observed - mean);
  const double scale = std::max(observed, mean);
  if (difference <= half_width)
    result.verdict = difference <= 0.25 * scale ? Verdict::reproduced : Verdict::inconclusive;
  if (difference <= std::max(0.05 * observed, negligible_difference)) result.verdict = Verdict::reproduced;
  return result;
}

}  // namespace tickless::core::fitting
