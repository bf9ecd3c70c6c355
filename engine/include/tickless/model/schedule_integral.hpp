#pragma once

#include <limits>
#include <vector>

#include "tickless/model/network_spec.hpp"

namespace tickless::core {

/// The immutable integral of a schedule, and its inverse. For arrival rates it is the expected number of arrivals.
class ScheduleIntegral {
 public:
  /// A step whose value is positive, and the integral at both of its ends, within one period.
  struct Segment {
    double start_time;
    double value;
    double start_area;
    double end_area;

    bool operator==(const Segment&) const = default;
  };

  /// A position on the schedule: `area` lies within the period that follows `cycle_count` complete ones.
  struct Cursor {
    double cycle_count = 0;
    double area = 0;
  };

  /// Constructs the integral of the constant 0.
  ScheduleIntegral() = default;
  /// `schedule` must be valid.
  explicit ScheduleIntegral(const ScheduleSpec& schedule);

  /// Returns the integral from 0 to the finite `time`. O(log steps).
  [[nodiscard]] double integrate(double time) const;

  /// Returns the mean value between two times, or the long-run mean if `end_time` is infinite. O(log steps).
  [[nodiscard]] double compute_mean(double start_time, double end_time) const;

  /// Adds the finite `area` to `cursor`, and returns the segment that it reaches, or null if the integral remains below
  /// it. O(log steps), however low the values are.
  const Segment* advance(Cursor& cursor, double area) const;

  /// Returns the time of `cursor`, for which advance() returned `segment`.
  [[nodiscard]] double get_time(const Cursor& cursor, const Segment& segment) const {
    return cursor.cycle_count * period_ + segment.start_time + (cursor.area - segment.start_area) / segment.value;
  }

  /// Returns the cursor at the finite `time`. O(log steps).
  [[nodiscard]] Cursor create_cursor(double time) const {
    Cursor cursor;
    advance(cursor, integrate(time));
    return cursor;
  }

  /// Returns the time from which the value remains 0, or infinity.
  [[nodiscard]] double get_end_time() const { return end_time_; }

  /// Returns the period, or 0 if the schedule does not repeat.
  [[nodiscard]] double get_period() const { return period_; }
  /// Returns the time from which the value remains constant, or 0 if the schedule repeats.
  [[nodiscard]] double get_last_step_time() const {
    if (period_ > 0 || segments_.empty()) return 0;
    return end_time_ < std::numeric_limits<double>::infinity() ? end_time_ : segments_.back().start_time;
  }

  bool operator==(const ScheduleIntegral&) const = default;

  template <class Visitor>
  void visit_members(Visitor& visitor) {
    visitor.copy_all(segments_, period_, end_time_);
  }

 private:
  std::vector<Segment> segments_;
  double period_ = 0;
  double end_time_ = 0;
};

}  // namespace tickless::core
