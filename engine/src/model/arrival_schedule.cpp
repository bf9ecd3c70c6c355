#include "tickless/model/arrival_schedule.hpp"

#include <algorithm>
#include <limits>

#include "tickless/random/samplers.hpp"

namespace tickless::core {

ArrivalSchedule::ArrivalSchedule(const ScheduleSpec& rates, double origin, double now)
    : rates_(rates), cursor_{.area = rates_.integrate(std::max(now - origin, 0.0))}, origin_(origin) {}

double ArrivalSchedule::draw_time(Generator& generator, double now) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  constexpr double kNotANumber = std::numeric_limits<double>::quiet_NaN();
  if (cursor_.area == kInfinity) return kNotANumber;
  const ScheduleIntegral::Segment* segment = rates_.advance(cursor_, sample_exponential(generator, 1));
  if (segment == nullptr) return kInfinity;
  const double time = std::max(origin_ + rates_.get_time(cursor_, *segment), now);
  return time + 1 / segment->value > time || time == kInfinity ? time : kNotANumber;
}

}  // namespace tickless::core
