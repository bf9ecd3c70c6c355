#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "tickless/error.hpp"
#include "tickless/resource/resource.hpp"
#include "tickless/statistics/tally.hpp"
#include "tickless/statistics/time_weighted_statistic.hpp"

namespace tickless {

/// A resource's statistics since they were last reset. An undefined value is NaN.
struct ResourceStats : core::ResourceStats {
  core::Summary wait;          ///< The time until service first started.
  core::Summary reneged_wait;  ///< The time waited by the requests that reneged before service started.
};

/// Pairs of a name and its statistics, in order of creation.
template <class Stats>
struct ReportSection : std::vector<std::pair<std::string, Stats>> {
  /// Returns the statistics of `name`, in O(n). Throws Error if there are none.
  [[nodiscard]] const Stats& get(std::string_view name) const {
    for (const auto& entry : *this) {
      if (entry.first == name) return entry.second;
    }
    throw Error(Error::Code::invalid_argument, "the report has no entry named \"" + std::string(name) + '"');
  }
};

/// A snapshot of a simulation's statistics, from Simulation::report.
struct Report {
  ReportSection<ResourceStats> resources;
  ReportSection<core::Summary> tallies;
  ReportSection<core::LevelSummary> levels;
  ReportSection<core::LevelSummary> stores;      ///< The number of items in each.
  ReportSection<core::LevelSummary> containers;  ///< The level of each.
};

/// A condition of a model's processes that makes its statistics misleading, from Simulation::warnings.
struct SimulationWarning {
  enum class Code : std::uint8_t {
    deadlock,    ///< Processes hold and wait for `resources`, or wait for each other, in a cycle.
    overloaded,  ///< The queue of the one resource in `resources` grows without bound.
  };

  Code code;
  std::string message;
  std::vector<std::string> resources;
};

namespace detail {

[[nodiscard]] ResourceStats get_resource_stats(const core::Resource& resource, double now);

}  // namespace detail
}  // namespace tickless
