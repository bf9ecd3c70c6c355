#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "tickless/kernel/kernel.hpp"

// The results of a network. They equal those of the JavaScript package, with NaN in place of null.
namespace tickless {

/// The outcomes of a set of customers. `in_system_at_start + arrived == completed + rejected + reneged + in_system`.
struct FlowReport {
  double in_system_at_start;  ///< Present when the warm-up ended.
  double arrived;
  double completed;
  double rejected;
  double reneged;
  double in_system;
  core::Summary time;    ///< The time in the network of the customers who completed.
  double service_level;  ///< NaN without a time target.
};

/// The statistics of a shared resource.
struct PoolReport : core::ResourceStats {
  double offered_load;         ///< Arriving work divided by the units' time since the statistics were reset.
  double cost;                 ///< NaN without a price.
  core::Summary wait;          ///< The time until service first starts.
  core::Summary reneged_wait;  ///< The time waited by the customers who reneged before service started.
};

/// `arrived` excludes the rejected customers.
struct StationReport : PoolReport {
  double rejected;
  double throughput;
  double service_level;  ///< NaN without a wait target.
};

struct NetworkMetric {
  std::string path;  ///< As in JavaScript, such as "stations.doctor.wait.p95".
  double value;      ///< NaN if it is undefined or infinite.
};

struct NetworkTally {
  std::string path;   ///< Such as "stations.doctor.wait".
  core::Tally tally;  ///< The values of that summary, for other quantiles and for pooling.
};

struct NetworkWarning {
  std::string code;     ///< Such as "OVERLOADED".
  std::string station;  ///< Empty if it concerns no station.
  std::string message;
  std::string resource;  ///< Empty if it concerns no shared resource.
};

/// A network's statistics since its start, or since the end of the warm-up.
struct NetworkReport {
  FlowReport system;
  std::map<std::string, FlowReport> sources;
  std::map<std::string, StationReport> stations;
  std::map<std::string, PoolReport> resources;
  std::vector<std::string> deadlock;  ///< The stations that block each other permanently.
  std::vector<NetworkWarning> warnings;
  /// Every number of the JSON report, in its order. It includes the cost, variables, intervals, groups and metrics.
  std::vector<NetworkMetric> metrics;
  std::vector<NetworkTally> tallies;  ///< One for each summary that has values.
  /// The number of customers over which each service level is a fraction, by that service level's path.
  std::vector<NetworkMetric> service_level_counts;

  /// Returns the number at `path`, such as "intervals.3.stations.desk.serviceLevel". Throws Error if there is none.
  /// O(n).
  [[nodiscard]] double get_metric(std::string_view path) const;
};

/// A complete run. `events` and `fingerprint` include the warm-up.
struct SimulationReport : NetworkReport {
  enum class Reason : std::uint8_t { empty, until, deadlock };

  Reason reason;
  double now;
  std::uint64_t events;
  std::uint64_t fingerprint;
};

namespace detail {

/// `warmup` is that of a complete run, or 0. It modifies nothing.
[[nodiscard]] NetworkReport create_network_report(core::Kernel& kernel, core::Index network_index, double warmup = 0);

}  // namespace detail
}  // namespace tickless
