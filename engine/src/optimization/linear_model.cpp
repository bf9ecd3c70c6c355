#include "tickless/optimization/linear_model.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "tickless/optimization/integer_program.hpp"
#include "tickless/optimization/search_space.hpp"
#include "tickless/random/portable_math.hpp"

namespace tickless::core::optimization {
namespace {

// The assumed error of a slope, relative to the slope.
constexpr double kSlopeError = 0.25;
// A variable that once dominated a constraint can do so again, so it keeps this fraction of that slope.
constexpr double kResidualSlope = 0.1;
// In units of the link function.
constexpr double kMinSaturatedResponse = 1.5;
// A move may change a variable by at least this many indices, and in at most about this many steps.
constexpr int kMinRadius = 3;
constexpr int kMaxStepsPerMove = 64;

std::size_t find_changed_variable(const Plan& plan, const Plan& center) {
  return static_cast<std::size_t>(std::mismatch(plan.begin(), plan.end(), center.begin()).first - plan.begin());
}

// Appends the linearization of each exact constraint at `center`, which is exact for a linear constraint.
void append_exact_rows(const Problem& problem, const Plan& center, IntegerProgram& program) {
  std::vector<double> values = problem.get_values(center);
  for (const Constraint& constraint : problem.exact_constraints) {
    IntegerProgram::Row row{std::vector<double>(center.size()), -constraint.compute_slack(values)};
    for (std::size_t index = 0; index < center.size(); ++index) {
      const Variable& variable = problem.variables[index];
      if (variable.value_count == 1 || variable.is_categorical()) continue;
      const int direction = center[index] + 1 < variable.value_count ? 1 : -1;
      const double value = std::exchange(values[index], variable.get_value(center[index] + direction));
      row.coefficients[index] = direction * (constraint.compute_slack(values) + row.min);
      values[index] = value;
    }
    program.rows.push_back(row);
    if (constraint.relation != Relation::equal) continue;
    for (double& coefficient : row.coefficients) coefficient = -coefficient;
    program.rows.push_back({row.coefficients, -row.min});
  }
}

}  // namespace

LinearModel::LinearModel(SearchContext& context, Plan center, std::span<const Candidate> samples)
    : context_(context), center_(std::move(center)), measured_center_(center_), cost_slopes_(center_.size()) {
  for (Index index = 0; index < context.problem.constraints.size(); ++index) {
    const Constraint& constraint = context.problem.constraints[index];
    bool is_positive = constraint.threshold > 0;
    bool is_fraction = constraint.threshold < 1;
    for (const Candidate& candidate : samples) {
      const double value = constraint.threshold + constraint.get_sign() * candidate.slacks[index].mean;
      is_positive &= !(value < -1e-9);
      is_fraction &= !(value > 1 + 1e-9);
    }
    const Link unbounded_link = constraint.get_sign() < 0 ? Link::logarithm : Link::identity;
    const Link link = !is_positive ? Link::identity : is_fraction ? Link::logit : unbounded_link;
    rows_.push_back({link, std::vector<double>(center_.size()), std::vector<double>(center_.size())});
  }
}

double LinearModel::apply_link(Index constraint_index, double slack) const {
  const Link link = rows_[constraint_index].link;
  if (link == Link::identity || std::isnan(slack)) return slack;
  const Constraint& constraint = context_.problem.constraints[constraint_index];
  const double threshold = constraint.threshold;
  // The padding keeps the link finite at the ends of its domain.
  const double padding = (link == Link::logit ? std::min(threshold, 1 - threshold) : threshold) / 10;
  const auto transform = [&](double value) {
    value = std::clamp(value, 0.0, link == Link::logit ? 1 : 1e300);
    return portable::log((value + padding) / (link == Link::logit ? 1 - value + padding : 1));
  };
  return constraint.get_sign() * (transform(threshold + constraint.get_sign() * slack) - transform(threshold));
}

bool LinearModel::is_saturated(Index constraint_index, double slack) const {
  if (rows_[constraint_index].link == Link::identity) return false;
  const double best_value = apply_link(constraint_index, 1e300);
  const double worst_value = apply_link(constraint_index, -1e300);
  const double value = apply_link(constraint_index, slack);
  return value > best_value - 0.7 || value < worst_value + 1.5;
}

void LinearModel::update_slopes(const Candidate& center, std::span<const Candidate> probes, double sparsity_threshold) {
  std::vector<double> cost_changes(center_.size());
  std::vector<int> distances(center_.size());
  for (const Candidate& probe : probes) {
    const std::size_t index = find_changed_variable(probe.plan, center.plan);
    const int offset = probe.plan[index] - center.plan[index];
    const double cost_change = probe.cost.mean - center.cost.mean;
    if (std::isnan(cost_change)) continue;
    cost_changes[index] += offset > 0 ? cost_change : -cost_change;
    distances[index] += std::abs(offset);
    cost_slopes_[index] = cost_changes[index] / distances[index];
  }
  for (Index row_index = 0; row_index < rows_.size(); ++row_index) {
    const PseudoSample& center_slack = center.slacks[row_index];
    std::vector<double> slopes(center_.size());
    std::vector<double> responses(center_.size());
    for (const Candidate& probe : probes) {
      const PseudoSample difference = probe.slacks[row_index].subtract(center_slack);
      if (!(std::fabs(difference.mean) > 0)) continue;
      // A difference shrinks toward 0 as far as its standard error can explain it.
      const double noise_ratio = difference.get_standard_error() / difference.mean;
      const double response =
          (apply_link(row_index, probe.slacks[row_index].mean) - apply_link(row_index, center_slack.mean)) /
          (1 + noise_ratio * noise_ratio * noise_ratio * noise_ratio);
      // Of two probes of a variable, the larger response is the less saturated.
      const std::size_t index = find_changed_variable(probe.plan, center.plan);
      if (std::fabs(response) <= responses[index]) continue;
      responses[index] = std::fabs(response);
      slopes[index] = response / (probe.plan[index] - center.plan[index]);
    }
    const double max_response = *std::max_element(responses.begin(), responses.end());
    Row& row = rows_[row_index];
    // Where a constraint is saturated, a weak response says nothing about the slope near its threshold.
    const bool is_at_limit = is_saturated(row_index, center_slack.mean);
    const double min_response = std::max(sparsity_threshold * max_response, is_at_limit ? kMinSaturatedResponse : 0);
    if (max_response == 0 || max_response < min_response) continue;
    for (std::size_t index = 0; index < slopes.size(); ++index) {
      if (responses[index] >= min_response) {
        row.slopes[index] = slopes[index];
        if (responses[index] >= 0.6 * max_response) row.dominant_slopes[index] = slopes[index];
      } else if (distances[index] > 0 && !is_at_limit) {
        row.slopes[index] = kResidualSlope * row.dominant_slopes[index];
      }
    }
    row.gain = 1;
    row.last_observation = 0;
  }
}

void LinearModel::update_estimates(const Candidate& center) {
  for (Index index = 0; index < rows_.size(); ++index) {
    Row& row = rows_[index];
    const PseudoSample& slack = center.slacks[index];
    if (std::isnan(slack.mean)) continue;
    const double observation = apply_link(index, slack.mean);
    const double error = slack.get_standard_error();
    const double linked_error = (apply_link(index, slack.mean + error) - apply_link(index, slack.mean - error)) / 2;
    const double observation_variance = linked_error * linked_error;
    const double squared_innovation = (observation - row.value) * (observation - row.value);
    const bool is_violated = observation < -3 * linked_error;
    if (row.has_value && is_violated && observation < row.value - 3 * linked_error)
      correct_slopes(row, observation - row.value);
    row.is_far_violated = slack.mean < -3 * error && (row.link == Link::identity || observation < -1);
    // An observation that contradicts the prediction shows that the variance of the prediction was too low.
    if (squared_innovation > 9 * (row.variance + observation_variance)) row.variance = squared_innovation;
    const double weight =
        row.has_value && observation_variance > 0 ? row.variance / (row.variance + observation_variance) : 1;
    row.value += weight * (observation - row.value);
    row.deviation += weight * (slack.deviation - row.deviation);
    row.variance = weight * observation_variance;
    row.has_value = true;

    const bool is_significant = std::fabs(observation) > 3 * linked_error;
    const bool has_overshot = is_significant && observation * row.last_observation < 0 &&
                              std::fabs(observation) > 0.5 * std::fabs(row.last_observation);
    row.gain = has_overshot ? row.gain / 2 : std::min(row.gain * 1.25, 1.0);
    row.last_observation = is_significant ? observation : 0;
  }
  measured_center_ = center_;
}

// Broyden's update, among the moved variables that have ever dominated the constraint, or else among all moved ones.
void LinearModel::correct_slopes(Row& row, double error) const {
  for (const bool is_restricted : {true, false}) {
    const auto get_offset = [&](std::size_t index) {
      return is_restricted && row.dominant_slopes[index] == 0 ? 0.0 : center_[index] - measured_center_[index];
    };
    double square_sum = 0;
    for (std::size_t index = 0; index < center_.size(); ++index) square_sum += get_offset(index) * get_offset(index);
    if (square_sum == 0) continue;
    for (std::size_t index = 0; index < center_.size(); ++index) {
      const double slope = row.slopes[index] + error * get_offset(index) / square_sum;
      // A move that the model expected to help has helped less, but it has not harmed.
      const bool is_adverse = get_offset(index) * cost_slopes_[index] <= 0;
      row.slopes[index] = is_adverse || slope * row.slopes[index] > 0 ? slope : row.slopes[index] / 4;
    }
    return;
  }
}

bool LinearModel::is_far_infeasible() const {
  return std::any_of(rows_.begin(), rows_.end(), [](const Row& row) { return row.is_far_violated; });
}

void LinearModel::retreat_center(const Plan& plan, double fraction) {
  std::vector<int> offsets(center_.size());
  for (const Row& row : rows_) {
    for (std::size_t index = 0; row.is_far_violated && index < offsets.size(); ++index) {
      const double distance = plan[index] - center_[index];
      if (distance * row.slopes[index] <= 0) continue;
      offsets[index] = static_cast<int>(std::copysign(std::ceil(fraction * std::fabs(distance)), distance));
    }
  }
  const bool has_moved = std::any_of(offsets.begin(), offsets.end(), [](int offset) { return offset != 0; });
  if (!has_moved || !context_.problem.is_admissible(add_offsets(offsets))) return reset_center(plan);
  shift_center(offsets);
}

Plan LinearModel::add_offsets(std::vector<int> offsets) const {
  for (std::size_t index = 0; index < offsets.size(); ++index) offsets[index] += center_[index];
  return offsets;
}

void LinearModel::move_center(const MoveOptions& options) {
  const Problem& problem = context_.problem;
  IntegerProgram program;
  double max_cost = 0;
  for (std::size_t index = 0; index < center_.size(); ++index) {
    const Variable& variable = problem.variables[index];
    const int radius = variable.is_categorical() ? 0 : std::max(get_step_size(variable, options.radius), kMinRadius);
    program.columns.push_back(
        {cost_slopes_[index], options.move_penalty * std::fabs(cost_slopes_[index]),
         options.curvature * std::fabs(cost_slopes_[index]) / std::max(radius, 1), -std::min(radius, center_[index]),
         std::min(radius, variable.value_count - 1 - center_[index]), std::max(radius / kMaxStepsPerMove, 1)});
    max_cost = std::max(max_cost, std::fabs(cost_slopes_[index]) * program.columns.back().step);
  }
  // A variable without a cost must not drift.
  for (auto& column : program.columns) column.move_penalty += 1e-4 * (max_cost > 0 ? max_cost : 1) / column.step;
  for (Index index = 0; index < rows_.size(); ++index) {
    const Row& row = rows_[index];
    if (!row.has_value) continue;
    const double required_value = apply_link(index, context_.get_required_slack(row.deviation)) +
                                  options.error_multiple * std::sqrt(row.variance);
    program.rows.push_back({row.slopes, row.gain * (required_value - row.value)});
  }
  append_exact_rows(problem, center_, program);
  program.is_admissible = [&](const std::vector<int>& offsets) { return problem.is_admissible(add_offsets(offsets)); };
  shift_center(solve_integer_program(program, context_.generator));
}

void LinearModel::shift_center(const std::vector<int>& offsets) {
  for (Row& row : rows_) {
    for (std::size_t index = 0; index < offsets.size(); ++index) {
      const double change = row.slopes[index] * offsets[index];
      row.value += change;
      row.variance += kSlopeError * kSlopeError * change * change;
    }
  }
  center_ = add_offsets(offsets);
}

void LinearModel::reset_center(Plan plan) {
  center_ = std::move(plan);
  for (Row& row : rows_) {
    row.has_value = false;
    row.gain /= 2;
  }
}

}  // namespace tickless::core::optimization
