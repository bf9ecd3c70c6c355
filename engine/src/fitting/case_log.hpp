#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "period_grid.hpp"
#include "tickless/fitting/discovery.hpp"

namespace tickless::core::fitting {

/// A row of the log, with the wait that precedes it.
struct Step {
  double ready_time;  ///< When the wait began.
  double start_time;  ///< When the wait ended: at the start of service, or else at `end_time`.
  double end_time;
  std::uint32_t resource_index;
  std::uint16_t activity_index;
  std::uint8_t class_index;
  StepOutcome outcome;
  /// False for the first step of a case whose arrival is not logged. `ready_time` then shows only whether it waited.
  bool is_wait_observed = true;
  bool is_last = false;  ///< Of its case.

  [[nodiscard]] bool is_served() const { return outcome == StepOutcome::served; }
  [[nodiscard]] double get_wait() const { return start_time - ready_time; }
};

struct Case {
  double arrival_time;
  double departure_time;
  std::uint32_t first_step_index;
  StepOutcome outcome;  ///< Of its last step.
};

using StepIndices = std::vector<std::uint32_t>;

/// The rows of a log, grouped by case.
struct CaseLog {
  /// Omits the activities that only mark the start or the end of a case.
  explicit CaseLog(EventLog log);

  std::vector<Step> steps;  ///< The steps of a case are consecutive and in order.
  std::vector<Case> cases;
  std::vector<StepIndices> steps_by_activity;  ///< No element is empty.
  std::vector<std::string> activity_names;     ///< In the order of their first occurrence in `steps`.
  std::vector<std::string> class_names;        ///< Only those of some case.
  TimeWindow window{};                         ///< From the first arrival to the last end.
  double last_arrival_time = 0;
  /// The first steps whose start shows that they waited, although their arrival is not logged.
  std::size_t hidden_wait_count = 0;
  std::vector<FitWarning> warnings;
};

}  // namespace tickless::core::fitting
