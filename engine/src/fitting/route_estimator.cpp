#include <numeric>
#include <utility>

#include "burst_fit.hpp"
#include "class_models.hpp"

namespace tickless::core::fitting {
namespace {

double compute_sum(const std::vector<double>& values) { return std::accumulate(values.begin(), values.end(), 0.0); }

/// Returns whether the rows of `counts` have different proportions, by a G-test at about the 0.1% level.
bool are_proportions_different(const std::vector<std::vector<double>>& counts,
                               const std::vector<double>& pooled_counts) {
  const double total = compute_sum(pooled_counts);
  double statistic = 0;
  double row_count = 0;
  for (const std::vector<double>& row : counts) {
    const double row_total = compute_sum(row);
    row_count += row_total > 0 ? 1 : 0;
    for (std::size_t index = 0; index < row.size(); ++index) {
      if (row[index] > 0)
        statistic += 2 * row[index] * compute_log(row[index] * total / (row_total * pooled_counts[index]));
    }
  }
  const auto column_count = static_cast<double>(
      std::count_if(pooled_counts.begin(), pooled_counts.end(), [](double count) { return count > 0; }));
  const double degrees_of_freedom = (row_count - 1) * (column_count - 1);
  return statistic > degrees_of_freedom + 3.1 * std::sqrt(2 * degrees_of_freedom) + 5.5;
}

/// Returns by class and activity whether served steps lead from it to the end of a case before `end_time`.
std::vector<std::vector<bool>> find_exit_paths(const CaseLog& log, double end_time) {
  constexpr int kMaxPassCount = 20;
  std::vector<std::vector<bool>> has_path(log.class_names.size(), std::vector<bool>(log.activity_names.size()));
  bool has_changed = true;
  for (int pass = 0; pass < kMaxPassCount && std::exchange(has_changed, false); ++pass) {
    for (std::size_t index = log.steps.size(); index-- > 0;) {
      const Step& step = log.steps[index];
      std::vector<bool>& flags = has_path[step.class_index];
      if (!step.is_served() || flags[step.activity_index]) continue;
      if (step.is_last ? step.end_time >= end_time : !flags[log.steps[index + 1].activity_index]) continue;
      flags[step.activity_index] = has_changed = true;
    }
  }
  return has_path;
}

}  // namespace

RouteEstimator::RouteEstimator(const CaseLog& log, const ModelNames& names)
    : log_(log), names_(names), is_visited_(names.sources.size(), std::vector<bool>(names.destinations.size())) {
  double max_step_duration = 0;
  for (const Step& step : log.steps) {
    is_visited_[step.class_index][step.activity_index] = true;
    max_step_duration = std::max(max_step_duration, step.end_time - step.ready_time);
  }
  for (std::vector<bool>& flags : is_visited_) flags.back() = true;
  truncation_time_ = log.window.end - std::min(2 * max_step_duration, 0.1 * log.window.get_length());
  can_exit_ = find_exit_paths(log, kInfinity);
  can_exit_early_ = find_exit_paths(log, truncation_time_);
}

DiscoveredRoute RouteEstimator::estimate_source_route(std::size_t class_index) const {
  std::vector<double> counts(names_.destinations.size());
  for (const Case& item : log_.cases) {
    const Step& step = log_.steps[item.first_step_index];
    if (step.class_index == class_index) ++counts[step.activity_index];
  }
  return create_route(counts);
}

std::vector<SourceValue<DiscoveredRoute>> RouteEstimator::estimate_station_route(std::size_t activity,
                                                                                 StepOutcome outcome) const {
  const std::size_t exit_index = names_.destinations.size() - 1;
  std::vector<std::vector<double>> counts(names_.sources.size(), std::vector<double>(exit_index + 1));
  std::vector<bool> has_early_exit(counts.size());
  for (const auto index : log_.steps_by_activity[activity]) {
    const Step& step = log_.steps[index];
    if (step.outcome != outcome) continue;
    ++counts[step.class_index][step.is_last ? exit_index : log_.steps[index + 1].activity_index];
    if (step.is_last && step.end_time < truncation_time_) has_early_exit[step.class_index] = true;
  }
  std::vector<double> pooled_counts(exit_index + 1);
  for (std::size_t class_index = 0; class_index < counts.size(); ++class_index) {
    std::vector<double>& row = counts[class_index];
    // Exits that occur only at the end of the log belong to unfinished cases.
    const bool has_other_exit = outcome != StepOutcome::served || can_exit_early_[class_index][activity];
    if (!has_early_exit[class_index] && has_other_exit && compute_sum(row) >= 20 + 2 * row[exit_index])
      row[exit_index] = 0;
    // A loop that cases left only by abandonment or rejection could hold customers forever.
    if (outcome == StepOutcome::served && !can_exit_[class_index][activity] && compute_sum(row) > 0) ++row[exit_index];
    for (std::size_t index = 0; index <= exit_index; ++index) pooled_counts[index] += row[index];
  }
  if (compute_sum(pooled_counts) == pooled_counts[exit_index]) return {};

  // A shared route must not lead a class to a station that has no values for it.
  bool is_shared = !are_proportions_different(counts, pooled_counts);
  for (const std::vector<bool>& flags : is_visited_) {
    for (std::size_t index = 0; flags[activity] && index < exit_index; ++index)
      is_shared &= flags[index] || pooled_counts[index] == 0;
  }
  if (is_shared) return {{{}, create_route(pooled_counts)}};
  std::vector<SourceValue<DiscoveredRoute>> routes;
  for (std::size_t class_index = 0; class_index < counts.size(); ++class_index) {
    if (is_visited_[class_index][activity])
      routes.push_back({names_.sources[class_index], create_route(counts[class_index])});
  }
  return routes;
}

DiscoveredRoute RouteEstimator::create_route(const std::vector<double>& counts) const {
  DiscoveredRoute route;
  std::vector<double> weights;
  for (std::size_t index = 0; index < counts.size(); ++index) {
    if (counts[index] == 0) continue;
    route.push_back({names_.destinations[index], 0});
    weights.push_back(counts[index]);
  }
  if (route.empty()) return {{names_.destinations.back(), 1}};
  weights = round_probabilities(std::move(weights));
  for (std::size_t index = 0; index < route.size(); ++index) route[index].probability = weights[index];
  std::stable_sort(route.begin(), route.end(),
                   [](const auto& a, const auto& b) { return a.probability > b.probability; });
  return route;
}

}  // namespace tickless::core::fitting
