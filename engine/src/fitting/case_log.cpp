#include "case_log.hpp"

#include <numeric>
#include <string>
#include <tuple>
#include <utility>

#include "special_functions.hpp"

namespace tickless::core::fitting {
namespace {

/// Sorts `rows` by case and then by time. Rows with equal times keep their order.
void sort_rows(std::vector<LogRow>& rows) {
  std::vector<std::uint32_t> offsets(rows.size() + 1);
  for (const LogRow& row : rows) ++offsets[row.case_index + 1];
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  std::vector<LogRow> sorted_rows(rows.size());
  for (LogRow row : rows) {
    if (row.outcome != StepOutcome::served) row.start = row.end;
    sorted_rows[offsets[row.case_index]++] = row;
  }
  rows = std::move(sorted_rows);
  const auto is_earlier = [](const LogRow& a, const LogRow& b) {
    return std::tie(a.start, a.end) < std::tie(b.start, b.end);
  };
  auto begin = rows.begin();
  for (const std::uint32_t offset : offsets) {
    const auto end = rows.begin() + offset;
    if (!std::is_sorted(begin, end, is_earlier)) std::stable_sort(begin, end, is_earlier);
    begin = end;
  }
}

/// Calls `visit` with the rows of each case.
template <class Visitor>
void visit_cases(std::span<const LogRow> rows, Visitor visit) {
  for (std::size_t begin = 0, end = 0; begin < rows.size(); begin = end) {
    while (end < rows.size() && rows[end].case_index == rows[begin].case_index) ++end;
    visit(rows.subspan(begin, end - begin));
  }
}

/// Returns whether each activity is a marker: an instant with no wait, which is the first or the last start of every
/// case that has it. If some case would have only markers, no activity is one.
std::vector<bool> find_marker_activities(const EventLog& log) {
  std::vector<bool> is_marker(log.activity_names.size(), true);
  visit_cases(log.rows, [&](std::span<const LogRow> rows) {
    for (const LogRow& row : rows) {
      const bool is_instant = row.start == row.end && !(row.arrival < row.start) && row.outcome == StepOutcome::served;
      if (!is_instant || (row.start != rows[0].start && row.start != rows.back().start))
        is_marker[row.activity_index] = false;
    }
  });
  bool has_empty_case = false;
  visit_cases(log.rows, [&](std::span<const LogRow> rows) {
    has_empty_case |=
        std::all_of(rows.begin(), rows.end(), [&](const LogRow& row) { return is_marker[row.activity_index]; });
  });
  if (has_empty_case) is_marker.assign(is_marker.size(), false);
  return is_marker;
}

/// Renumbers names in the order of their first use.
class NameRenumbering {
 public:
  NameRenumbering(const std::vector<std::string>& old_names, std::vector<std::string>& new_names)
      : old_names_(old_names), new_names_(new_names), new_indices_(old_names.size(), old_names.size()) {}

  std::size_t get_new_index(std::size_t old_index) {
    if (new_indices_[old_index] == old_names_.size()) {
      new_indices_[old_index] = new_names_.size();
      new_names_.push_back(old_names_[old_index]);
    }
    return new_indices_[old_index];
  }

 private:
  const std::vector<std::string>& old_names_;
  std::vector<std::string>& new_names_;
  std::vector<std::size_t> new_indices_;
};

/// A first step that starts exactly when another step ends was waiting for its server. Sets its `ready_time` to the
/// previous start or end, which is evidence of the capacity, and returns the number of such steps.
std::size_t impute_hidden_waits(std::vector<Step>& steps) {
  if (std::all_of(steps.begin(), steps.end(), [](const Step& step) { return step.is_wait_observed; })) return 0;
  std::vector<double> end_times;
  std::vector<std::pair<double, Step*>> first_steps;
  for (Step& step : steps) {
    if (step.end_time > step.start_time) end_times.push_back(step.end_time);
    if (!step.is_wait_observed && step.is_served()) first_steps.emplace_back(step.start_time, &step);
  }
  std::sort(end_times.begin(), end_times.end());
  std::sort(first_steps.begin(), first_steps.end());
  std::size_t count = 0;
  auto next_end = end_times.begin();
  for (std::size_t index = 1; index < first_steps.size(); ++index) {
    Step& step = *first_steps[index].second;
    while (next_end != end_times.end() && *next_end < step.start_time) ++next_end;
    if (next_end == end_times.end() || *next_end != step.start_time) continue;
    step.ready_time = std::max(first_steps[index - 1].first, next_end == end_times.begin() ? -kInfinity : next_end[-1]);
    ++count;
  }
  return count;
}

}  // namespace

CaseLog::CaseLog(EventLog log) {
  sort_rows(log.rows);
  const std::vector<bool> is_marker = find_marker_activities(log);
  NameRenumbering activities(log.activity_names, activity_names);
  NameRenumbering classes(log.class_names, class_names);
  std::size_t overlap_count = 0;
  std::size_t unobserved_count = 0;
  steps.reserve(log.rows.size());
  visit_cases(log.rows, [&](std::span<const LogRow> rows) {
    const auto class_index = static_cast<std::uint8_t>(classes.get_new_index(rows[0].class_index));
    Case current_case{kInfinity, -kInfinity, static_cast<std::uint32_t>(steps.size()), StepOutcome::served};
    double previous_end = -kInfinity;
    for (const LogRow& row : rows) {
      if (is_marker[row.activity_index]) {
        previous_end = std::max(previous_end, row.end);
        continue;
      }
      const auto activity_index = static_cast<std::uint16_t>(activities.get_new_index(row.activity_index));
      Step step{row.start, row.start, row.end, row.resource_index, activity_index, class_index, row.outcome};
      overlap_count += previous_end > row.start ? 1 : 0;
      // Time between two steps counts as waiting even if the arrival is later, because the case spends it in the
      // system.
      if (previous_end > -kInfinity) step.ready_time = std::min(previous_end, row.start);
      if (steps.size() == current_case.first_step_index) {
        if (row.arrival <= step.ready_time) step.ready_time = row.arrival;
        // An export can add a start marker at the time of the first step, which says nothing about the arrival.
        step.is_wait_observed = !std::isnan(row.arrival) || step.ready_time < row.start;
        unobserved_count += step.is_wait_observed ? 0 : 1;
        current_case.arrival_time = step.ready_time;
      }
      previous_end = std::max(previous_end, row.end);
      current_case.departure_time = previous_end;
      current_case.outcome = row.outcome;
      steps.push_back(step);
    }
    steps.back().is_last = true;
    cases.push_back(current_case);
  });
  log.rows = std::vector<LogRow>();

  // If start markers precede some first steps, they are real arrivals, and the other first steps did not wait.
  const bool has_start_markers = std::find(is_marker.begin(), is_marker.end(), true) != is_marker.end();
  if (has_start_markers && unobserved_count < cases.size()) {
    unobserved_count = 0;
    for (Step& step : steps) step.is_wait_observed = true;
  }
  hidden_wait_count = impute_hidden_waits(steps);
  steps_by_activity.resize(activity_names.size());
  for (std::uint32_t index = 0; index < steps.size(); ++index)
    steps_by_activity[steps[index].activity_index].push_back(index);
  window = {kInfinity, -kInfinity};
  last_arrival_time = -kInfinity;
  for (const Case& item : cases) {
    window = {std::min(window.start, item.arrival_time), std::max(window.end, item.departure_time)};
    last_arrival_time = std::max(last_arrival_time, item.arrival_time);
  }

  if (unobserved_count > 0) {
    warnings.push_back(
        {"NO_ARRIVAL_TIMES",
         "The log has no arrival time for " + std::to_string(unobserved_count) + " of " + std::to_string(cases.size()) +
             " cases, so each arrives when its first step starts. The wait for that step is not validated."});
  }
  if (overlap_count > 0) {
    warnings.push_back({"OVERLAPPING_STEPS", std::to_string(overlap_count) + " of " + std::to_string(steps.size()) +
                                                 " steps start before the previous step of their case ends. The model "
                                                 "runs them in sequence, which lengthens the time in the system."});
  }
}

}  // namespace tickless::core::fitting
