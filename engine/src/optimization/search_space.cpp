#include "tickless/optimization/search_space.hpp"

#include <algorithm>
#include <cmath>

namespace tickless::core::optimization {
namespace {

// The maximum number of plans that enumerate_plans() tests for admissibility.
constexpr double kMaxScannedPlanCount = 200'000;
constexpr int kMaxRepairSweepCount = 64;
// With at most this many ordered pairs of variables, a neighborhood contains all of them.
constexpr std::size_t kMaxPairCount = 42;
constexpr int kMaxCategoryNeighborCount = 8;

// Returns the plan at `fraction` of every range. Categorical variables are random.
Plan create_diagonal_plan(const Problem& problem, double fraction, Generator& generator) {
  Plan plan;
  for (const Variable& variable : problem.variables) {
    plan.push_back(variable.is_categorical() ? draw_index(generator, static_cast<std::size_t>(variable.value_count))
                                             : static_cast<int>(std::round(fraction * (variable.value_count - 1))));
  }
  return plan;
}

}  // namespace

int get_step_size(const Variable& variable, double fraction) {
  return std::max(1, static_cast<int>(fraction * variable.value_count));
}

Plan shift_plan(const Problem& problem, Plan plan, std::size_t variable_index, int offset) {
  const int max_index = problem.variables[variable_index].value_count - 1;
  plan[variable_index] = std::clamp(plan[variable_index] + offset, 0, max_index);
  return plan;
}

void append_unique_plan(std::vector<Plan>& plans, const std::optional<Plan>& plan) {
  if (plan && std::find(plans.begin(), plans.end(), *plan) == plans.end()) plans.push_back(*plan);
}

std::optional<std::vector<Plan>> enumerate_plans(const Problem& problem, std::size_t max_count) {
  double plan_count = 1;
  for (const Variable& variable : problem.variables) plan_count *= variable.value_count;
  if (plan_count > kMaxScannedPlanCount) return std::nullopt;
  std::vector<Plan> plans;
  Plan plan(problem.variables.size());
  for (int plan_index = 0; plan_index < plan_count; ++plan_index) {
    if (problem.is_admissible(plan)) plans.push_back(plan);
    if (plans.size() > max_count) return std::nullopt;
    for (std::size_t index = 0; index < plan.size() && ++plan[index] == problem.variables[index].value_count; ++index) {
      plan[index] = 0;
    }
  }
  return plans;
}

std::optional<Plan> repair_plan(const Problem& problem, Plan plan, Generator& generator, std::size_t fixed_index) {
  double violation = problem.compute_exact_violation(plan);
  // Small steps come first, so that the change is spread over the variables. The step doubles after every few sweeps,
  // and after a sweep without progress; once it exceeds the ranges, it restarts at 1.
  int max_value_count = 1;
  for (const Variable& variable : problem.variables) max_value_count = std::max(max_value_count, variable.value_count);
  int step_size = 1;
  for (int sweep_index = 1; violation > 0 && sweep_index <= kMaxRepairSweepCount; ++sweep_index) {
    const double previous_violation = violation;
    const auto first_index = static_cast<std::size_t>(draw_index(generator, plan.size()));
    for (std::size_t offset = 0; offset < plan.size() && violation > 0; ++offset) {
      const std::size_t index = (first_index + offset) % plan.size();
      if (index == fixed_index) continue;
      for (const int direction : {-1, 1}) {
        // Halving ends an overshoot, as across an equality.
        for (int size = step_size; size > 0 && violation > 0; size /= 2) {
          Plan shifted_plan = shift_plan(problem, plan, index, direction * size);
          const double shifted_violation = problem.compute_exact_violation(shifted_plan);
          if (shifted_violation >= violation) continue;
          plan = std::move(shifted_plan);
          violation = shifted_violation;
          break;
        }
      }
    }
    const bool has_stalled = violation == previous_violation;
    if (has_stalled && step_size >= max_value_count) break;
    if ((has_stalled || sweep_index % 2 == 0) && step_size < max_value_count) step_size *= 2;
  }
  return violation == 0 ? std::optional(std::move(plan)) : std::nullopt;
}

std::vector<Plan> list_initial_plans(const Problem& problem, std::size_t max_count) {
  Generator generator;
  std::vector<Plan> plans;
  const auto append_plan = [&](const Plan& plan) {
    if (plans.size() < max_count) append_unique_plan(plans, repair_plan(problem, plan, generator));
  };
  Plan plan;
  for (const Variable& variable : problem.variables)
    plan.push_back(variable.find_nearest_index(variable.baseline_value));
  append_plan(plan);
  for (const int numerator : {16, 8, 4, 12, 2, 6, 1, 3, 10, 0, 5}) {
    append_plan(create_diagonal_plan(problem, numerator / 16.0, generator));
  }
  // Random plans are useful only in few dimensions, or if the exact constraints have rejected the other plans.
  const std::size_t random_count = plan.size() <= 10 ? 8 * plan.size() : 0;
  for (std::size_t attempt = 0; attempt < (plans.empty() ? 2000 / plan.size() : random_count); ++attempt) {
    for (std::size_t index = 0; index < plan.size(); ++index) {
      plan[index] = draw_index(generator, static_cast<std::size_t>(problem.variables[index].value_count));
    }
    append_plan(plan);
  }
  if (plans.empty()) plans = enumerate_plans(problem, static_cast<std::size_t>(kMaxScannedPlanCount)).value_or(plans);
  plans.resize(std::min(plans.size(), max_count));
  return plans;
}

std::vector<Plan> list_neighbors(const Problem& problem, const Plan& plan, double fraction, Generator& generator) {
  std::vector<Plan> plans{plan};
  std::vector<std::size_t> ordered_indices;
  const auto shift_by_step = [&](const Plan& origin, std::size_t index, int direction) {
    return shift_plan(problem, origin, index, direction * get_step_size(problem.variables[index], fraction));
  };
  for (std::size_t index = 0; index < plan.size(); ++index) {
    const Variable& variable = problem.variables[index];
    if (variable.is_categorical()) {
      const int first_index = draw_index(generator, static_cast<std::size_t>(variable.value_count));
      for (int offset = 0; offset < std::min(variable.value_count, kMaxCategoryNeighborCount); ++offset) {
        Plan neighbor = plan;
        neighbor[index] = (first_index + offset) % variable.value_count;
        append_unique_plan(plans, neighbor);
      }
      continue;
    }
    ordered_indices.push_back(index);
    for (const int direction : {-1, 1}) {
      append_unique_plan(plans, repair_plan(problem, shift_by_step(plan, index, direction), generator, index));
    }
  }
  const std::size_t count = ordered_indices.size();
  const bool has_all_pairs = count * count - count <= kMaxPairCount;
  const bool is_constrained = !problem.constraints.empty() || !problem.exact_constraints.empty();
  const std::size_t pair_count = has_all_pairs ? count * count : is_constrained ? kMaxPairCount : 0;
  for (std::size_t index = 0; index < pair_count; ++index) {
    const std::size_t pair = has_all_pairs ? index : static_cast<std::size_t>(draw_index(generator, count * count));
    if (pair / count == pair % count) continue;
    const Plan neighbor =
        shift_by_step(shift_by_step(plan, ordered_indices[pair / count], 1), ordered_indices[pair % count], -1);
    if (problem.is_admissible(neighbor)) append_unique_plan(plans, neighbor);
  }
  plans.erase(plans.begin());
  return plans;
}

}  // namespace tickless::core::optimization
