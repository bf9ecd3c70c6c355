#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tickless/error.hpp"
#include "tickless/fitting/discovery.hpp"
#include "tickless/model/network_spec.hpp"

// Input modelling: distributions, arrival processes and whole networks from data. The results equal those of
// tickless/fit in JavaScript.
namespace tickless {

/// Fits eight families to the durations `values` by maximum likelihood. `censored` is empty, or is true for each value
/// that is only a lower bound. Throws Error for a negative or non-finite value, and unless some value is uncensored.
[[nodiscard]] SampleAnalysis analyze_sample(std::span<const double> values, const std::vector<bool>& censored = {});

/// Returns the fits of analyze_sample(), lowest AIC first.
[[nodiscard]] std::vector<DistributionFit> fit_distributions(std::span<const double> values,
                                                             const std::vector<bool>& censored = {});

/// Fits an arrival process to `times`, in any order. Throws Error unless all are finite and two are different.
[[nodiscard]] ArrivalFit fit_arrivals(std::span<const double> times, DayLength day_length = {});

/// One visit of a case to an activity.
struct LogEntry {
  std::string case_id{};  ///< If it is empty, the entry is a case of its own.
  std::string activity = "service";
  std::optional<double> arrival{};  ///< When the first wait of the case began.
  double start = 0;                 ///< Used only if `outcome` is StepOutcome::served.
  double end = 0;
  std::string resource{};               ///< The worker or machine, if it is known.
  std::string class_name = "arrivals";  ///< The name of the case's source.
  StepOutcome outcome = StepOutcome::served;
};

/// Discovers a network from `log`, in any order. Throws Error if no entry was served, if an entry's times are not
/// finite or are out of order, or if it has more than 500 activities or 50 classes.
[[nodiscard]] DiscoveredModel discover_model(std::span<const LogEntry> log, DayLength day_length = {});

/// A statistic of the log, and its distribution over replications of the model.
struct MetricValidation : MetricComparison {
  std::string metric;  ///< Such as "stations.doctor.wait.mean".
  double observed;
};

/// Compares the log of `model` with `replication_count` runs, in the calling thread.
[[nodiscard]] std::vector<MetricValidation> validate_model(const DiscoveredModel& model,
                                                           std::uint32_t replication_count = 30,
                                                           std::uint64_t seed = 0);

/// Conversions to the parts of a network. The source has no name and no route.
[[nodiscard]] ValueSpec to_value_spec(const FittedDistribution& distribution);
[[nodiscard]] SourceSpec to_source_spec(const ArrivalProcess& process);
[[nodiscard]] NetworkSpec to_network_spec(const DiscoveredModel& model);

}  // namespace tickless
