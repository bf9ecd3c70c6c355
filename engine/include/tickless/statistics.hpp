#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "tickless/detail/name_registry.hpp"

// Copies of a Tally or a Level refer to the same object. Use after the simulation is reset, or a value that is not
// finite, throws Error. An undefined statistic is NaN.
namespace tickless {

using core::Histogram;
using core::LevelSummary;
using core::Summary;

/// Statistics of a series of values, from Simulation::tally, in memory that does not grow with their number.
class Tally {
 public:
  /// Records `value`. O(1).
  void add(double value) {
    if (!get_tally().add(value)) [[unlikely]] {
      throw_invalid_value_error(value);
    }
  }

  [[nodiscard]] std::uint64_t count() const { return get_tally().count(); }
  /// Returns the moments, the extremes and the usual quantiles.
  [[nodiscard]] Summary summary() const { return get_tally().compute_summary(); }
  /// Returns the least value that a fraction `p` (0 to 1) of the values do not exceed. The error is within 1%, and
  /// within 1/64 of the range of the values.
  [[nodiscard]] double quantile(double p) const;
  /// Returns at most `max_bin_count` (2 to 10,000) bins of equal width that cover the values.
  [[nodiscard]] Histogram histogram(std::size_t max_bin_count = 40) const;

 private:
  friend class Simulation;

  explicit Tally(detail::RegistryHandle handle) : handle_(std::move(handle)) {}
  [[nodiscard]] core::Tally& get_tally() const { return handle_.get_kernel().metrics.tallies[handle_.index()]; }
  [[noreturn]] void throw_invalid_value_error(double value) const;

  detail::RegistryHandle handle_;
};

/// A quantity that is constant between changes, from Simulation::level. Every call is O(1).
class Level {
 public:
  [[nodiscard]] double value() const { return get_level().value(); }
  void set(double value);
  void add(double delta) { set(value() + delta); }
  /// Returns the time-weighted statistics up to the current time.
  [[nodiscard]] LevelSummary summary() const { return get_level().compute_summary(handle_.now()); }

 private:
  friend class Simulation;

  explicit Level(detail::RegistryHandle handle) : handle_(std::move(handle)) {}
  [[nodiscard]] core::TimeWeightedStatistic& get_level() const {
    return handle_.get_kernel().metrics.levels[handle_.index()];
  }

  detail::RegistryHandle handle_;
};

}  // namespace tickless
