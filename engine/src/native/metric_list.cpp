#include "tickless/detail/metric_list.hpp"

#include <cmath>
#include <limits>

namespace tickless::detail {

void append_metrics(std::vector<NetworkMetric>& metrics, const std::string& prefix,
                    std::initializer_list<std::pair<const char*, double>> fields) {
  for (const auto& [key, value] : fields) {
    metrics.push_back({prefix + key, std::isfinite(value) ? value : std::numeric_limits<double>::quiet_NaN()});
  }
}

void append_summary_metrics(std::vector<NetworkMetric>& metrics, const std::string& prefix,
                            const core::Summary& summary) {
  append_metrics(metrics, prefix,
                 {{"count", summary.count},
                  {"mean", summary.mean},
                  {"sd", summary.sd},
                  {"min", summary.min},
                  {"max", summary.max},
                  {"p50", summary.p50},
                  {"p90", summary.p90},
                  {"p95", summary.p95},
                  {"p99", summary.p99}});
}

void append_resource_metrics(std::vector<NetworkMetric>& metrics, const std::string& prefix,
                             const core::ResourceStats& stats, const core::Summary& wait,
                             const core::Summary& reneged_wait) {
  append_metrics(metrics, prefix,
                 {{"utilization", stats.utilization},
                  {"down", stats.down},
                  {"overtime", stats.overtime},
                  {"meanInUse", stats.mean_in_use},
                  {"meanQueue", stats.mean_queue},
                  {"maxQueue", stats.max_queue},
                  {"waiting", stats.waiting},
                  {"arrived", stats.arrived},
                  {"served", stats.served},
                  {"reneged", stats.reneged},
                  {"withdrawn", stats.withdrawn},
                  {"preempted", stats.preempted}});
  append_summary_metrics(metrics, prefix + "wait.", wait);
  append_summary_metrics(metrics, prefix + "renegedWait.", reneged_wait);
}

}  // namespace tickless::detail
