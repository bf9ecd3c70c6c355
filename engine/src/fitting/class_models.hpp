#pragma once

#include <span>
#include <string>
#include <vector>

#include "case_log.hpp"
#include "server_pools.hpp"

// The parts of a station that can differ between classes. Each is shared unless the log shows a difference.
namespace tickless::core::fitting {

/// The names in the model, which are valid and unique.
struct ModelNames {
  std::vector<std::string> sources;       ///< By class.
  std::vector<std::string> destinations;  ///< By activity: the station to which a route leads. The last is "exit".
};

std::vector<SourceValue<FittedDistribution>> fit_service(const CaseLog& log, std::size_t activity,
                                                         const ModelNames& names);

/// Fits the time after which customers abandon, which is censored for those who were served. Empty if none abandoned.
std::vector<SourceValue<FittedDistribution>> fit_abandonment_timeout(const CaseLog& log, std::size_t activity,
                                                                     const ModelNames& names);

/// Estimates first-order routing probabilities.
class RouteEstimator {
 public:
  RouteEstimator(const CaseLog& log, const ModelNames& names);

  [[nodiscard]] DiscoveredRoute estimate_source_route(std::size_t class_index) const;

  /// Returns the route of the customers who leave `activity` with `outcome`. Empty if all of them exit.
  [[nodiscard]] std::vector<SourceValue<DiscoveredRoute>> estimate_station_route(std::size_t activity,
                                                                                 StepOutcome outcome) const;

 private:
  [[nodiscard]] DiscoveredRoute create_route(const std::vector<double>& counts) const;

  const CaseLog& log_;
  const ModelNames& names_;
  std::vector<std::vector<bool>> is_visited_;      // By class and destination.
  std::vector<std::vector<bool>> can_exit_;        // By class and activity: whether served steps lead to the exit.
  std::vector<std::vector<bool>> can_exit_early_;  // Like `can_exit_`, for exits before `truncation_time_`.
  double truncation_time_;                         // A case whose last step ends later may have been unfinished.
};

/// Returns the priority of each class, from the order in which waiting customers start.
std::vector<std::int32_t> estimate_priorities(const CaseLog& log, std::span<const ServerPool> pools);

}  // namespace tickless::core::fitting
