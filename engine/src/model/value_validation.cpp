#include "tickless/model/value_validation.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace tickless::core {

void report_unknown_name(ProblemReporter& reporter, const ModelPath& path, const std::string& name, const char* kind,
                         const NameIndex& names, const char* extra_name) {
  Message cause("names {}, which is not a {key}; {suggestion}", {name, kind, name});
  if (reporter.get_problem_count() < ProblemReporter::kMaxProblemCount) {
    for (const std::string* candidate : names.names()) cause.arguments.push_back(*candidate);
  }
  if (extra_name != nullptr) cause.arguments.push_back(extra_name);
  reporter.report(path, cause);
}

bool ValueValidator::is_unread(std::span<const double> list) const {
  return unread_lists_ == UnreadLists::accept && list.size() == 1 && std::isnan(list[0]);
}

bool ValueValidator::check_number(const ModelPath& path, double value, double min, double max) {
  if (value >= min && value <= max) return true;
  if (!std::isfinite(value)) {
    reporter_.report(path, "must be a finite number; got {}", {value});
  } else {
    reporter_.report(path, value < min ? "must be {count} or more; got {}" : "must be at most {count}; got {}",
                     {value < min ? min : max, value});
  }
  return false;
}

bool ValueValidator::check_positive(const ModelPath& path, double value) {
  if (value <= 0) reporter_.report(path, "must be above 0; got {}", {value});
  return !(value <= 0) && check_number(path, value);
}

bool ValueValidator::check_integer(const ModelPath& path, double value, double min) {
  if (!check_number(path, value, min, kMaxModelCount)) return false;
  if (value != std::floor(value)) reporter_.report(path, "must be an integer; got {}", {value});
  return value == std::floor(value);
}

bool ValueValidator::check_list(const ModelPath& path, std::span<const double> list, double min) {
  if (list.empty()) reporter_.report(path, "must not be empty");
  if (list.empty() || is_unread(list)) return !list.empty();
  const auto invalid_value =
      std::ranges::find_if_not(list, [=](double value) { return value >= min && value <= kMaxParameterMagnitude; });
  return invalid_value == list.end() || check_number(path / (invalid_value - list.begin()), *invalid_value, min);
}

void ValueValidator::check_probability_sum(const ModelPath& path, std::span<const double> probabilities) {
  constexpr double kTolerance = 1.5e-6;  // Accepts thirds written as 0.333333.
  const double sum = std::accumulate(probabilities.begin(), probabilities.end(), 0.0);
  if (std::fabs(sum - 1) <= kTolerance) return;
  reporter_.report(path, "must have probabilities that sum to 1; got {}", {round_to_digits(sum, 12)});
}

bool ValueValidator::check_items(const ModelPath& path, const ValueSpec& value, double min) {
  const ModelPath items_path = path / (value.form == ValueSpec::Form::choice ? "items" : "values");
  if (!check_list(items_path, value.values, min)) return false;
  const auto is_text_index = [&](double index) {
    return index >= 0 && index < static_cast<double>(value.texts.size());
  };
  if (!value.texts.empty() && (!std::ranges::all_of(value.values, is_text_index) ||
                               (value.form == ValueSpec::Form::choice && value.values.size() != value.texts.size()))) {
    reporter_.report(items_path, "must be all numbers or all texts");
    return false;
  }
  if (value.weights.empty()) return true;
  if (value.weights.size() != value.values.size()) {
    reporter_.report(path / "weights", "must have one weight for each of the {} items; got {}",
                     {value.values.size(), value.weights.size()});
    return false;
  }
  if (!check_list(path / "weights", value.weights)) return false;
  if (std::ranges::max(value.weights) == 0) reporter_.report(path / "weights", "must not all be 0");
  return std::ranges::max(value.weights) > 0;
}

bool ValueValidator::check_distribution(const ModelPath& path, const ValueSpec& value, ValueRole role) {
  const auto& values = value.parameters;
  const double min = role == ValueRole::priority || role == ValueRole::attribute ? -kMaxParameterMagnitude : 0;
  if (value.kind == DistributionKind::kConstant) {
    return check_number(path, values[0], min, role == ValueRole::probability ? 1 : kMaxParameterMagnitude);
  }
  if (value.kind == DistributionKind::kEmpirical) return check_items(path, value, min);
  const bool is_plain_normal = value.kind == DistributionKind::kNormal && min < 0;
  const auto names = std::ranges::find(
      kDistributionNames, is_plain_normal ? DistributionKind::kTruncatedNormal : value.kind, &DistributionNames::kind);
  if (names == kDistributionNames.end()) {
    reporter_.report(path / "type",
                     "must be one of exponential, uniform, int, triangular, normal, lognormal, gamma, weibull, pareto, "
                     "poisson, bernoulli, empirical or sequence");
    return false;
  }
  const auto [status, index] = Distribution(value.kind, values[0], values[1], values[2]).validate_parameters();
  if (status == ParameterStatus::kOk) {
    // No draw is negative if no parameter is.
    const auto min_index = static_cast<std::size_t>(std::ranges::min_element(values) - values.begin());
    return values[min_index] >= min || check_number(path / names->parameters[min_index], values[min_index]);
  }
  const ModelPath parameter_path = path / names->parameters[index];
  if (status == ParameterStatus::kBelowMin || status == ParameterStatus::kBelowMode) {
    reporter_.report(parameter_path, "must be at least {key} ({}); got {}",
                     {names->parameters[index - 1], values[index - 1], values[index]});
  } else {
    reporter_.report(parameter_path, "{key}; got {}", {std::string(describe_parameter_status(status)), values[index]});
  }
  return false;
}

void ValueValidator::check_interarrival(const ModelPath& path, const ValueSpec& duration) {
  if (!check_distribution(path, duration, ValueRole::duration)) return;
  if (!duration.texts.empty()) return reporter_.report(path, "must be a number; got text");
  if (!duration.rows_of.empty()) return reporter_.report(path / "rowsOf", "is valid only in the values of a customer");
  double time = 0;
  // The first interval is often a large offset, so it is excluded from the mean interval.
  const double tolerance = kSequenceTolerance *
                           std::accumulate(duration.values.begin() + 1, duration.values.end(), 0.0) /
                           static_cast<double>(duration.values.size());
  for (Index index = 0; index < duration.values.size(); ++index) {
    const double interval = duration.values[index];
    if (time + interval == time && interval > tolerance) {
      return reporter_.report(path / "values" / index, "is too small to advance the clock from {}; got {}",
                              {time, interval});
    }
    time += interval;
  }
}

bool ValueValidator::check_level_value(const ModelPath& path, double value, ScheduleValueKind value_kind) {
  return value_kind == ScheduleValueKind::rate ? check_number(path, value) : check_integer(path, value, 0);
}

void ValueValidator::check_level(const ModelPath& path, const NumberOrSchedule& level, ScheduleValueKind value_kind) {
  if (level.is_schedule) return check_schedule(path, level.schedule, value_kind);
  if (value_kind == ScheduleValueKind::rate || level.constant != kUnlimited) {
    check_level_value(path, level.constant, value_kind);
  }
}

// A model is stricter than validate_schedule(): its schedules start at 0, and have bounded times and values.
void ValueValidator::check_schedule(const ModelPath& path, const ScheduleSpec& schedule, ScheduleValueKind value_kind) {
  const auto& [steps, repeat] = schedule;
  const ModelPath steps_path = path / "steps";
  for (Index index = 0; index < steps.size(); ++index) {
    const ModelPath step_path = steps_path / index;
    if (!check_number(step_path / 0, steps[index].time)) return;
    if (!check_level_value(step_path / 1, steps[index].value, value_kind)) return;
  }
  if (!check_number(path / "repeat", repeat)) return;
  if (!steps.empty() && steps[0].time != 0) {
    return reporter_.report(steps_path / 0 / 0, "must be 0, where a schedule starts; got {}", {steps[0].time});
  }
  // The order is checked first, because the message about `repeat` assumes that the last step is the latest.
  ScheduleValidation validation = validate_schedule(steps, std::nullopt, value_kind);
  if (validation.error == ScheduleError::none && repeat > 0) validation = validate_schedule(steps, repeat, value_kind);
  const auto [error, index] = validation;
  if (error == ScheduleError::invalid_time) {
    reporter_.report(steps_path / index / 0, "must be later than the step before ({}); got {}",
                     {steps[index - 1].time, steps[index].time});
  } else if (error == ScheduleError::time_outside_cycle) {
    reporter_.report(path / "repeat", "must be later than the last step ({}); got {}", {steps.back().time, repeat});
  } else if (error != ScheduleError::none) {
    reporter_.report(steps_path, "must have from 1 to {count} steps; got {count}",
                     {StepSchedule::kMaxStepCount, steps.size()});
  }
}

}  // namespace tickless::core
