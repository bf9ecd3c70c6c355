#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "tickless/containers/assert.hpp"

namespace tickless::core {

/// A piecewise-constant function of time, optionally periodic, and a cursor in it. Copies share the steps, so copying
/// is O(1).
class StepSchedule {
 public:
  struct Step {
    double time;
    double value;
  };

  static constexpr std::size_t kMaxStepCount = 1'000'000;

  /// Creates a schedule with no steps.
  StepSchedule() = default;

  /// Creates a schedule whose times count from `origin`. `repeat` is the period, or 0 for none. Before the first step
  /// the value is 0, or the last step's value if the schedule repeats. See validate_schedule().
  StepSchedule(std::span<const Step> steps, double repeat, double origin = 0);

  /// Sets the time from which the steps count. Call seek_to_time() afterwards.
  void set_origin(double origin) { origin_ = origin; }

  /// Moves the cursor to `time`, and returns the value at that time. O(log steps).
  double seek_to_time(double time);
  /// Moves the cursor past the next step, and returns that step's value. O(1).
  double advance();

  [[nodiscard]] bool empty() const { return row_count_ == 0; }
  /// Returns the period, or 0 if the steps do not repeat.
  [[nodiscard]] double get_period() const { return repeat_period_; }
  /// Returns the time of the last step, or 0 if the steps repeat or there is none.
  [[nodiscard]] double get_last_step_time() const {
    return empty() || repeat_period_ > 0 ? 0 : get_step_time(rows_->back());
  }
  /// Returns the time of the next step, or infinity if there is none.
  [[nodiscard]] double get_next_time() const;
  /// Returns the greatest value of the remaining steps. O(1).
  [[nodiscard]] double get_max_future_value() const { return get_first_future_row().suffix_max; }
  /// Returns the least value of the remaining steps. O(1).
  [[nodiscard]] double get_min_future_value() const { return get_first_future_row().suffix_min; }

 private:
  friend struct SnapshotAccess;

  struct Row {
    Step step;
    double suffix_max;
    double suffix_min;
  };

  [[nodiscard]] const Row& get_first_future_row() const {
    TICKLESS_ASSERT(next_index_ < row_count_);
    return (*rows_)[repeat_period_ > 0 ? 0 : next_index_];
  }
  [[nodiscard]] double get_step_time(const Row& row) const {
    return origin_ + (cycle_ * repeat_period_) + row.step.time;
  }

  std::shared_ptr<const std::vector<Row>> rows_;
  std::size_t row_count_ = 0;
  std::size_t next_index_ = 0;
  double repeat_period_ = 0;
  double origin_ = 0;
  double cycle_ = 0;
};

/// The rule that a schedule violates.
enum class ScheduleError : std::uint8_t {
  none,
  invalid_repeat,      ///< `repeat` is not finite and positive.
  empty,               ///< There is no step.
  too_many_steps,      ///< There are more than StepSchedule::kMaxStepCount steps.
  invalid_time,        ///< A step's time is not finite, or not greater than the previous step's.
  time_outside_cycle,  ///< A step's time is not in [0, repeat).
  invalid_value,       ///< A step's value is not of the required ScheduleValueKind.
};

enum class ScheduleValueKind : std::uint8_t {
  capacity,  ///< A non-negative integer, or infinity.
  rate,      ///< A finite, non-negative number.
};

struct ScheduleValidation {
  ScheduleError error = ScheduleError::none;
  std::uint32_t step_index = 0;  ///< The offending step, for the errors that concern one step.
};

/// Returns the first rule that `steps` and `repeat` violate. O(steps).
[[nodiscard]] ScheduleValidation validate_schedule(std::span<const StepSchedule::Step> steps,
                                                   std::optional<double> repeat, ScheduleValueKind value_kind);

}  // namespace tickless::core
