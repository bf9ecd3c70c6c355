#pragma once

#include <initializer_list>
#include <string>
#include <utility>
#include <vector>

#include "tickless/network_report.hpp"

// Each function appends statistics to `metrics`, under `prefix` followed by the key that they have in JavaScript.
namespace tickless::detail {

/// A value that is not finite becomes NaN.
void append_metrics(std::vector<NetworkMetric>& metrics, const std::string& prefix,
                    std::initializer_list<std::pair<const char*, double>> fields);

void append_summary_metrics(std::vector<NetworkMetric>& metrics, const std::string& prefix,
                            const core::Summary& summary);

void append_resource_metrics(std::vector<NetworkMetric>& metrics, const std::string& prefix,
                             const core::ResourceStats& stats, const core::Summary& wait,
                             const core::Summary& reneged_wait);

}  // namespace tickless::detail
