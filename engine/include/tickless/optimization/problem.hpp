#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "tickless/analysis/confidence_interval.hpp"
#include "tickless/containers/object_pool.hpp"

namespace tickless::core::optimization {

/// A point of the search space: for each variable, the index of its value. The empty plan is the unmodified model.
using Plan = std::vector<int>;

/// A searched path and its values: `min + index * step`, or `values[index]` if `values` is not empty.
struct Variable {
  std::string path;
  int value_count = 1;
  double min = 0;
  double step = 1;
  /// Ascending numbers, or one NaN for each value of a categorical variable.
  std::vector<double> values{};
  /// The value in the unmodified model, or NaN if that is unknown or not a number.
  double baseline_value = kUndefined;

  [[nodiscard]] double get_value(int index) const;
  [[nodiscard]] bool is_categorical() const;
  /// Returns the index of the value that is nearest to `value`, or the middle index if `value` is NaN.
  [[nodiscard]] int find_nearest_index(double value) const;
};

/// A function of the operands of a problem: the values of its variables, followed by the estimates of its metrics.
using OperandFunction = std::function<double(std::span<const double> operands)>;

enum class Relation : std::uint8_t { at_least, at_most, greater, less, equal };

/// The requirement `left RELATION right`.
struct Constraint {
  /// The source text, with each `*` replaced by a key.
  std::string text;
  OperandFunction left;
  Relation relation = Relation::at_least;
  OperandFunction right;
  /// The value of `right` if it is a constant, and otherwise NaN.
  double threshold = kUndefined;
  /// Whether the constraint holds vacuously if no plan defines its value, as for an interval without arrivals.
  bool is_optional = false;
  /// Whether it holds vacuously for any plan that leaves it undefined: a service level is undefined only without
  /// demand.
  bool is_service_level = false;
  /// The index of the user's constraint that this one was expanded from.
  Index source_index = 0;

  /// Returns 1 if a larger `left` increases the slack, and otherwise -1.
  [[nodiscard]] double get_sign() const { return relation == Relation::at_most || relation == Relation::less ? -1 : 1; }
  /// Returns the distance from `left` to `right`, which is negative on the side that violates an inequality.
  [[nodiscard]] double compute_slack(std::span<const double> operands) const {
    return get_sign() * (left(operands) - right(operands));
  }
  /// Returns 0 if the constraint holds for `operands` up to rounding error, and otherwise a positive distance.
  [[nodiscard]] double compute_exact_violation(std::span<const double> operands) const;
};

/// How the replications of a metric are combined. The rules are those of an experiment.
struct Metric {
  std::string path;
  /// The value in a replication that lacks the metric.
  double absent_value = kUndefined;
  /// For a percentile, its probability; otherwise NaN.
  double probability = kUndefined;
  /// For an `sd`, the indices of the `count` and the `mean` of its summary.
  Index count_index = kInvalidIndex;
  Index mean_index = kInvalidIndex;
  /// For a service level, the index of its denominator.
  Index weight_index = kInvalidIndex;
};

struct Problem {
  std::vector<Variable> variables;
  std::vector<Metric> metrics;
  OperandFunction objective;
  /// 1 to minimize `objective`, and -1 to maximize it. The algorithms minimize their product, which they call the cost.
  double objective_sign = 1;
  /// The constraints that depend on a metric.
  std::vector<Constraint> constraints;
  /// The constraints on variables alone. A plan that satisfies them is admissible, and no other plan is simulated.
  std::vector<Constraint> exact_constraints;

  /// Returns the value of each variable in `plan`.
  [[nodiscard]] std::vector<double> get_values(const Plan& plan) const;
  /// Returns the sum of the violations of `exact_constraints`, which is 0 for an admissible `plan`.
  [[nodiscard]] double compute_exact_violation(const Plan& plan) const;
  [[nodiscard]] bool is_admissible(const Plan& plan) const { return compute_exact_violation(plan) == 0; }
};

}  // namespace tickless::core::optimization
