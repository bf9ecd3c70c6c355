#include "tickless/model/schedule_integral.hpp"

#include <algorithm>
#include <cmath>

#include "tickless/containers/assert.hpp"
#include "tickless/resource/resource.hpp"

namespace tickless::core {

ScheduleIntegral::ScheduleIntegral(const ScheduleSpec& schedule) : period_(schedule.repeat) {
  const auto& steps = schedule.steps;
  const double last_end_time = period_ > 0 ? period_ : kUnlimited;
  segments_.reserve(steps.size());
  double area = 0;
  for (std::size_t index = 0; index < steps.size(); ++index) {
    const auto [start_time, value] = steps[index];
    if (value == 0) continue;
    const double end_time = index + 1 < steps.size() ? steps[index + 1].time : last_end_time;
    const double end_area = area + value * (end_time - start_time);
    if (end_area > area) segments_.push_back({start_time, value, area, end_area});
    area = end_area;
    end_time_ = period_ > 0 ? kUnlimited : end_time;
  }
}

double ScheduleIntegral::integrate(double time) const {
  TICKLESS_ASSERT(time >= 0 && time < kUnlimited);
  if (segments_.empty()) return 0;
  double area = 0;
  if (period_ > 0 && time >= period_) {
    const double remainder = std::fmod(time, period_);
    area = std::round((time - remainder) / period_) * segments_.back().end_area;
    time = remainder;
  }
  const auto next = std::partition_point(segments_.begin(), segments_.end(),
                                         [time](const Segment& segment) { return segment.start_time <= time; });
  if (next == segments_.begin()) return area;
  const Segment& segment = *(next - 1);
  return area + std::min(segment.start_area + segment.value * (time - segment.start_time), segment.end_area);
}

double ScheduleIntegral::compute_mean(double start_time, double end_time) const {
  if (end_time < kUnlimited) return (integrate(end_time) - integrate(start_time)) / (end_time - start_time);
  if (segments_.empty()) return 0;
  const Segment& last = segments_.back();
  if (period_ > 0) return last.end_area / period_;
  return last.end_area == kUnlimited ? last.value : 0;
}

const ScheduleIntegral::Segment* ScheduleIntegral::advance(Cursor& cursor, double area) const {
  if (segments_.empty()) return nullptr;
  cursor.area += area;
  if (const double period_area = segments_.back().end_area; cursor.area >= period_area) {
    if (period_ == 0) return nullptr;
    const double remainder = std::fmod(cursor.area, period_area);
    cursor.cycle_count += std::round((cursor.area - remainder) / period_area);
    cursor.area = remainder;
  }
  return &*std::partition_point(segments_.begin(), segments_.end(),
                                [&cursor](const Segment& segment) { return segment.end_area <= cursor.area; });
}

}  // namespace tickless::core
