#include "tickless/resource/step_schedule.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace tickless::core {

StepSchedule::StepSchedule(std::span<const Step> steps, double repeat, double origin)
    : row_count_(steps.size()), repeat_period_(repeat), origin_(origin) {
  std::vector<Row> rows(steps.size());
  for (std::size_t index = steps.size(); index-- > 0;) {
    const Step step = steps[index];
    rows[index] = {step, step.value, step.value};
    if (index + 1 == steps.size()) continue;
    TICKLESS_ASSERT(step.time < steps[index + 1].time);
    rows[index].suffix_max = std::max(step.value, rows[index + 1].suffix_max);
    rows[index].suffix_min = std::min(step.value, rows[index + 1].suffix_min);
  }
  rows_ = std::make_shared<const std::vector<Row>>(std::move(rows));
}

double StepSchedule::seek_to_time(double time) {
  if (empty()) return 0;
  cycle_ = repeat_period_ > 0 ? std::floor((time - origin_) / repeat_period_) : 0;
  const auto next = std::ranges::partition_point(*rows_, [&](const Row& row) { return get_step_time(row) <= time; });
  if (next == rows_->begin()) {
    next_index_ = 0;
    return repeat_period_ > 0 ? rows_->back().step.value : 0;
  }
  next_index_ = static_cast<std::size_t>(next - rows_->begin()) - 1;
  return advance();
}

double StepSchedule::advance() {
  TICKLESS_ASSERT(next_index_ < row_count_);
  const double value = (*rows_)[next_index_++].step.value;
  // If the cycle number can no longer be incremented exactly, the schedule ends instead of looping at one time.
  if (next_index_ == row_count_ && repeat_period_ > 0 && cycle_ + 1 != cycle_) {
    next_index_ = 0;
    cycle_ += 1;
  }
  return value;
}

double StepSchedule::get_next_time() const {
  return next_index_ < row_count_ ? get_step_time((*rows_)[next_index_]) : std::numeric_limits<double>::infinity();
}

ScheduleValidation validate_schedule(std::span<const StepSchedule::Step> steps, std::optional<double> repeat,
                                     ScheduleValueKind value_kind) {
  if (repeat && !(std::isfinite(*repeat) && *repeat > 0)) return {ScheduleError::invalid_repeat};
  if (steps.empty()) return {ScheduleError::empty};
  if (steps.size() > StepSchedule::kMaxStepCount) return {ScheduleError::too_many_steps};
  for (std::uint32_t index = 0; index < steps.size(); ++index) {
    const auto [time, value] = steps[index];
    if (!std::isfinite(time) || (index > 0 && time <= steps[index - 1].time))
      return {ScheduleError::invalid_time, index};
    if (repeat && !(time >= 0 && time < *repeat)) return {ScheduleError::time_outside_cycle, index};
    const bool has_valid_kind =
        value_kind == ScheduleValueKind::capacity ? value == std::trunc(value) : std::isfinite(value);
    if (!has_valid_kind || value < 0) return {ScheduleError::invalid_value, index};
  }
  return {};
}

}  // namespace tickless::core
