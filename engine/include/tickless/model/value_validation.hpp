#pragma once

#include <span>

#include "tickless/model/name_index.hpp"
#include "tickless/model/validation.hpp"

namespace tickless::core {

/// Reports that `name` is not one of `names`, which are each a `kind`. `extra_name`, if any, is suggested too.
void report_unknown_name(ProblemReporter& reporter, const ModelPath& path, const std::string& name, const char* kind,
                         const NameIndex& names, const char* extra_name = nullptr);

/// Validates the numbers of a spec. Each method reports at most one problem, and those that return a bool return
/// whether the value is valid.
class ValueValidator {
 public:
  ValueValidator(UnreadLists unread_lists, ProblemReporter& reporter)
      : unread_lists_(unread_lists), reporter_(reporter) {}

  /// Returns whether `list` stands for a log column that has not been read.
  [[nodiscard]] bool is_unread(std::span<const double> list) const;

  bool check_number(const ModelPath& path, double value, double min = 0, double max = kMaxParameterMagnitude);
  bool check_positive(const ModelPath& path, double value);
  bool check_integer(const ModelPath& path, double value, double min);
  /// Requires at least one number, and none below `min`.
  bool check_list(const ModelPath& path, std::span<const double> list, double min = 0);
  void check_probability_sum(const ModelPath& path, std::span<const double> probabilities);
  /// Checks a value that is neither an expression nor a selection.
  bool check_distribution(const ModelPath& path, const ValueSpec& value, ValueRole role);
  void check_interarrival(const ModelPath& path, const ValueSpec& duration);
  /// Checks a rate or a server count.
  void check_level(const ModelPath& path, const NumberOrSchedule& level, ScheduleValueKind value_kind);

 private:
  bool check_items(const ModelPath& path, const ValueSpec& value, double min);
  bool check_level_value(const ModelPath& path, double value, ScheduleValueKind value_kind);
  void check_schedule(const ModelPath& path, const ScheduleSpec& schedule, ScheduleValueKind value_kind);

  UnreadLists unread_lists_;
  ProblemReporter& reporter_;
};

}  // namespace tickless::core
