#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tickless/model/message.hpp"
#include "tickless/optimization/problem.hpp"

namespace tickless::core::optimization {

inline constexpr std::size_t kMaxVariableCount = 500;
inline constexpr std::size_t kMaxConstraintCount = 2000;
inline constexpr double kMaxValueCount = 1e9;
inline constexpr Index kMinReplicationBudget = 50;
inline constexpr Index kDefaultReplicationBudget = 6000;
inline constexpr Index kMaxReplicationBudget = 1'000'000;
/// The maximum product of the replication budget and the number of metrics and constraints.
inline constexpr double kMaxStoredValueCount = 2e7;

/// A problem as the user states it.
struct ProblemSpec {
  /// The values `min`, `min + step`, … up to `max`; or else `values`, which follow the rules of Variable::values.
  struct Range {
    std::string path;
    double min = 0;
    double max = 0;
    double step = 1;
    std::vector<double> values{};
    double baseline_value = kUndefined;
  };

  std::vector<Range> ranges;
  std::string objective;
  bool is_maximized = false;
  std::vector<std::string> constraints;
  double max_replications = kDefaultReplicationBudget;
};

/// Checks everything in `spec` except the names of metrics. Returns a few admissible plans, any of which the host can
/// simulate once to learn the paths of the metrics, and sets `variables`. Returns none after reporting a problem.
[[nodiscard]] std::vector<Plan> list_pilot_plans(const ProblemSpec& spec, std::vector<Variable>& variables,
                                                 ProblemReporter& reporter);

/// Resolves the names of `spec` among its ranges and `metric_paths`. A constraint with `*` becomes one constraint for
/// each match. In the objective and in `sum(PATH)`, a path with `*` is the sum of its matches. Returns nothing after
/// reporting a problem.
[[nodiscard]] std::optional<Problem> compile_problem(const ProblemSpec& spec, std::vector<std::string> metric_paths,
                                                     ProblemReporter& reporter);

}  // namespace tickless::core::optimization
