#pragma once

#include <span>
#include <string>
#include <vector>

#include "case_log.hpp"

namespace tickless::core::fitting {

/// Returns the statistics of `log` up to `end_time` that a run's report also has. `station_names` and `mean_delays`,
/// the mean service of the delay station before a station, are by activity.
std::vector<ObservedMetric> compute_observed_metrics(const CaseLog& log, double end_time,
                                                     std::span<const std::string> station_names,
                                                     std::span<const double> mean_delays);

}  // namespace tickless::core::fitting
