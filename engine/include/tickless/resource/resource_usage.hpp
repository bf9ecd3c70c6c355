#pragma once

#include <cstdint>
#include <limits>

namespace tickless::core {

/// A resource's statistics since they were last reset. An undefined value is NaN.
struct ResourceStats {
  double utilization;  ///< Busy time divided by time on duty. Overtime counts as on duty.
  double blocked;      ///< The fraction of time on duty during which units were held after service.
  double down;         ///< The fraction of time on duty during which units had failed.
  double setup;        ///< The fraction of time on duty during which units were in setup.
  double overtime;     ///< The unit-time beyond the capacity.
  double mean_in_use;
  double mean_queue;
  double max_queue;  ///< The greatest queue length that lasted a positive time, or is current.
  double waiting;    ///< The current queue length.
  double arrived;
  double served;
  double reneged;    ///< Requests whose timeout expired.
  double withdrawn;  ///< Requests that their owner cancelled, or that another alternative served.
  double preempted;
};

/// The running totals from which ResourceStats is computed.
struct UsageAccumulator {
  double start_time = 0;
  double update_time = 0;  ///< The integrals cover the interval from `start_time` to this time.
  double duty_integral = 0;
  double in_use_integral = 0;
  double blocked_integral = 0;
  double queue_integral = 0;
  std::uint32_t max_queue = 0;          ///< Since `max_queue_start_time`.
  std::uint32_t earlier_max_queue = 0;  ///< Before it.
  std::uint64_t arrived = 0;
  std::uint64_t served = 0;
  std::uint64_t reneged = 0;
  std::uint64_t withdrawn = 0;
  std::uint64_t preempted = 0;
  double overtime_integral = 0;
  double down_integral = 0;
  double setup_integral = 0;
  double max_queue_start_time = -std::numeric_limits<double>::infinity();

  /// Adds the integrals, the served count and the maximum of the period from `start` to `end`.
  void add_difference(const UsageAccumulator& start, const UsageAccumulator& end);
};

/// Returns NaN unless `denominator` is positive and finite.
[[nodiscard]] double divide_or_nan(double numerator, double denominator);

/// Returns the statistics of `totals`, which cover the time `duration`. `waiting` is 0.
[[nodiscard]] ResourceStats compute_resource_stats(const UsageAccumulator& totals, double duration);

}  // namespace tickless::core
