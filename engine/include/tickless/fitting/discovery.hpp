#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "tickless/fitting/arrival_fit.hpp"
#include "tickless/fitting/distribution_fit.hpp"

// The discovery of a queueing network from an event log.
namespace tickless {

enum class StepOutcome : std::uint8_t { served, reneged, rejected };

/// The name of a station, or "exit", with its probability.
struct DiscoveredBranch {
  std::string destination;
  double probability;
};

using DiscoveredRoute = std::vector<DiscoveredBranch>;

/// An element of a list that is empty, has one value for all customers, or has one for each source that can arrive.
template <class Value>
struct SourceValue {
  std::string source;  ///< Empty if the value is for all customers.
  Value value;
};

struct DiscoveredSource {
  std::string name;
  ArrivalFit arrivals;
  std::optional<std::int64_t> limit{};
  std::int32_t priority = 0;
  DiscoveredRoute to{};
};

struct DiscoveredResource {
  std::string name;
  FittedSchedule capacity;
};

struct DiscoveredStation {
  std::string name;
  std::optional<FittedSchedule> servers{};  ///< No value means unlimited.
  std::vector<std::string> resources{};     ///< One unit of each is held during service.
  std::vector<std::string> alternatives{};  ///< One unit of the first available one is held during service.
  std::optional<std::int64_t> queue_capacity{};
  std::vector<SourceValue<FittedDistribution>> service{};
  std::vector<SourceValue<FittedDistribution>> patience{};
  std::vector<SourceValue<DiscoveredRoute>> to{};
  std::vector<SourceValue<DiscoveredRoute>> on_renege{};
  std::vector<SourceValue<DiscoveredRoute>> on_reject{};
};

/// A statistic of the log, and the way to compute its counterpart from the report of a run.
struct ObservedMetric {
  /// A term of the counterpart: the mean wait at `station`, times `weight`.
  struct WaitTerm {
    std::string station;
    double weight;
  };

  std::string station;  ///< Empty for a statistic of the system.
  std::string key;      ///< The path within the station's or the system's report, such as "wait.mean".
  double value;
  double negligible_difference =
      0;              ///< A difference that has no practical effect, even if it is large relative to `value`.
  double offset = 0;  ///< Added to the report's value, with `wait_terms`.
  std::vector<WaitTerm> wait_terms{};
};

struct DiscoveredModel {
  double start_time = 0;  ///< The time in the log that is time 0 of the model.
  double warmup = 0;
  std::optional<double> until{};  ///< Without it, every source has a limit.
  std::vector<DiscoveredResource> resources;
  std::vector<DiscoveredSource> sources;
  std::vector<DiscoveredStation> stations;
  std::vector<ObservedMetric> observed_metrics;  ///< Over the part of the log that a run of the model covers.
  std::vector<FitWarning> warnings;
};

/// The comparison of an observed value with its values in replications of a model.
struct MetricComparison {
  enum class Verdict : std::uint8_t {
    reproduced,    ///< Within 5% of the mean, or within 25% of it and inside the interval.
    inconclusive,  ///< Inside the interval, but far from the mean.
    failed,
  };

  double mean;  ///< NaN if no replication has a value.
  double low;   ///< With `high`, the 95% prediction interval for one more replication.
  double high;
  Verdict verdict;
};

namespace core::fitting {

inline constexpr std::uint32_t kNoResource = std::numeric_limits<std::uint32_t>::max();
inline constexpr std::size_t kMaxActivityCount = 500;
inline constexpr std::size_t kMaxClassCount = 50;

/// One visit of a case to an activity. Its times are finite and in order, apart from those that may be NaN.
struct LogRow {
  double arrival;  ///< NaN if the log does not have it.
  double start;    ///< Used only if `outcome` is StepOutcome::served.
  double end;
  std::uint32_t case_index;      ///< Less than the number of rows, as is `resource_index`.
  std::uint32_t resource_index;  ///< Or kNoResource.
  std::uint16_t activity_index;
  std::uint8_t class_index;  ///< That of the first step applies to the whole case.
  StepOutcome outcome;
};

struct EventLog {
  std::vector<LogRow> rows;  ///< At least one, in any order.
  std::vector<std::string> activity_names;
  std::vector<std::string> class_names;  ///< At least one.
};

/// Returns a valid model of `log`. O(n log n) for n rows.
DiscoveredModel discover_model(EventLog log, DayLength day_length);

/// Compares `observed` with `simulated_values`, which has NaN for a replication in which the metric is undefined.
MetricComparison compare_metric(double observed, std::span<const double> simulated_values,
                                double negligible_difference);

}  // namespace core::fitting
}  // namespace tickless
