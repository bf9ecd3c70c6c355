#include "tickless/optimization/problem.hpp"

#include <algorithm>
#include <cmath>

namespace tickless::core::optimization {

double Variable::get_value(int index) const {
  if (!values.empty()) return values[static_cast<std::size_t>(index)];
  // With decimal `min` and `step`, integer arithmetic returns 0.3 where 0.1 + 2 * 0.1 would not.
  double scale = 1;
  for (int digit_count = 0; digit_count <= 9; ++digit_count, scale *= 10) {
    const double scaled_min = std::round(min * scale);
    const double scaled_step = std::round(step * scale);
    if (scaled_min / scale == min && scaled_step / scale == step) return (scaled_min + index * scaled_step) / scale;
  }
  return min + index * step;
}

bool Variable::is_categorical() const { return !values.empty() && std::isnan(values.front()); }

int Variable::find_nearest_index(double value) const {
  if (std::isnan(value) || is_categorical()) return value_count / 2;
  if (values.empty()) return static_cast<int>(std::clamp(std::round((value - min) / step), 0.0, value_count - 1.0));
  const auto is_nearer = [value](double a, double b) { return std::fabs(a - value) < std::fabs(b - value); };
  return static_cast<int>(std::min_element(values.begin(), values.end(), is_nearer) - values.begin());
}

double Constraint::compute_exact_violation(std::span<const double> operands) const {
  const double left_value = left(operands);
  const double right_value = right(operands);
  const double slack = get_sign() * (left_value - right_value);
  if (!std::isfinite(slack)) return slack > 0 && relation != Relation::equal ? 0 : 1e100;
  const double tolerance = 1e-13 * std::max(std::fabs(left_value), std::fabs(right_value));
  if (relation == Relation::equal) return std::fabs(slack) <= tolerance ? 0 : std::fabs(slack);
  if (relation == Relation::greater || relation == Relation::less) {
    return slack > tolerance ? 0 : tolerance - slack + 1e-9;
  }
  return slack >= -tolerance ? 0 : -slack;
}

std::vector<double> Problem::get_values(const Plan& plan) const {
  std::vector<double> values(variables.size());
  for (std::size_t index = 0; index < values.size(); ++index) {
    values[index] = plan.empty() ? variables[index].baseline_value : variables[index].get_value(plan[index]);
  }
  return values;
}

double Problem::compute_exact_violation(const Plan& plan) const {
  if (exact_constraints.empty()) return 0;
  const std::vector<double> values = get_values(plan);
  double sum = 0;
  for (const Constraint& constraint : exact_constraints) sum += constraint.compute_exact_violation(values);
  return sum;
}

}  // namespace tickless::core::optimization
