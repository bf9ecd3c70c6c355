#include "tickless/resource/resource_usage.hpp"

#include <algorithm>
#include <cmath>

namespace tickless::core {

void UsageAccumulator::add_difference(const UsageAccumulator& start, const UsageAccumulator& end) {
  using Totals = UsageAccumulator;
  for (const auto integral :
       {&Totals::duty_integral, &Totals::in_use_integral, &Totals::blocked_integral, &Totals::queue_integral,
        &Totals::overtime_integral, &Totals::down_integral, &Totals::setup_integral}) {
    this->*integral += end.*integral - start.*integral;
  }
  served += end.served - start.served;
  max_queue = std::max(max_queue, end.max_queue);
}

double divide_or_nan(double numerator, double denominator) {
  const bool is_defined = denominator > 0 && std::isfinite(denominator);
  return is_defined ? numerator / denominator : std::numeric_limits<double>::quiet_NaN();
}

ResourceStats compute_resource_stats(const UsageAccumulator& totals, double duration) {
  const double busy_integral = std::max(totals.in_use_integral - totals.blocked_integral - totals.setup_integral, 0.0);
  return {
      .utilization = divide_or_nan(busy_integral, totals.duty_integral),
      .blocked = divide_or_nan(totals.blocked_integral, totals.duty_integral),
      .down = divide_or_nan(totals.down_integral, totals.duty_integral),
      .setup = divide_or_nan(totals.setup_integral, totals.duty_integral),
      .overtime = totals.overtime_integral,
      .mean_in_use = divide_or_nan(totals.in_use_integral, duration),
      .mean_queue = divide_or_nan(totals.queue_integral, duration),
      .max_queue = static_cast<double>(totals.max_queue),
      .waiting = 0,
      .arrived = static_cast<double>(totals.arrived),
      .served = static_cast<double>(totals.served),
      .reneged = static_cast<double>(totals.reneged),
      .withdrawn = static_cast<double>(totals.withdrawn),
      .preempted = static_cast<double>(totals.preempted),
  };
}

}  // namespace tickless::core
