#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "tickless/optimization/problem.hpp"
#include "tickless/random/generator.hpp"

// Functions that generate admissible plans. None of them simulates.
namespace tickless::core::optimization {

/// Returns a uniform integer from 0 to `count - 1`.
[[nodiscard]] inline int draw_index(Generator& generator, std::size_t count) {
  return static_cast<int>(generator.next_unit() * static_cast<double>(count));
}

/// Returns `fraction` of the range of `variable` as a number of indices, at least 1.
[[nodiscard]] int get_step_size(const Variable& variable, double fraction);

/// Returns `plan` with `offset` added to the index of one variable, clamped to the range of that variable.
[[nodiscard]] Plan shift_plan(const Problem& problem, Plan plan, std::size_t variable_index, int offset);

/// Appends `plan` to `plans` unless it is absent or already in `plans`.
void append_unique_plan(std::vector<Plan>& plans, const std::optional<Plan>& plan);

/// Returns every admissible plan, or nothing if there are more than `max_count` or the space is too large to scan.
[[nodiscard]] std::optional<std::vector<Plan>> enumerate_plans(const Problem& problem, std::size_t max_count);

/// Returns an admissible plan near `plan`, found by descent on the exact violation, or nothing if the descent stalls.
/// The variable `fixed_index` keeps its value.
[[nodiscard]] std::optional<Plan> repair_plan(const Problem& problem, Plan plan, Generator& generator,
                                              std::size_t fixed_index = kInvalidIndex);

/// Returns up to `max_count` admissible plans: the unmodified model, the diagonal of the space, and random plans. They
/// do not depend on the seed, so neither does whether the result is empty.
[[nodiscard]] std::vector<Plan> list_initial_plans(const Problem& problem, std::size_t max_count);

/// Returns the admissible plans that differ from `plan` by a step of `fraction` in one variable, or by opposite steps
/// in two. The number of pairs is limited to a multiple of the number of variables.
[[nodiscard]] std::vector<Plan> list_neighbors(const Problem& problem, const Plan& plan, double fraction,
                                               Generator& generator);

}  // namespace tickless::core::optimization
