#pragma once

#include "tickless/model/schedule_integral.hpp"
#include "tickless/random/generator.hpp"

namespace tickless::core {

/// The arrival times of a Poisson process whose rate follows a schedule, for a host's handler.
class ArrivalSchedule {
 public:
  /// The times of `rates`, which must be valid and start at 0, count from `origin`. Arrivals start at the time `now`.
  ArrivalSchedule(const ScheduleSpec& rates, double origin, double now);

  /// Returns the time of the next arrival, which is at least `now`: infinity if there is none, and NaN if its rate is
  /// too high for the precision of the clock. O(log steps).
  double draw_time(Generator& generator, double now);

 private:
  ScheduleIntegral rates_;
  ScheduleIntegral::Cursor cursor_;
  double origin_;
};

}  // namespace tickless::core
