#pragma once

#include <span>
#include <vector>

#include "period_grid.hpp"

namespace tickless::core::fitting {

/// The arrivals and the observed time in each bin of a grid.
struct BinnedArrivals {
  BinnedArrivals(std::span<const double> times, TimeWindow window, const PeriodGrid& grid);

  std::vector<double> counts;
  std::vector<double> exposures;
};

struct RateScheduleFit {
  std::vector<double> rates;  ///< For each bin of the grid.
  double score = 0;           ///< The gain in penalized log-likelihood over a constant rate.
};

/// Returns the partition of the grid into constant rates that maximizes the Poisson log-likelihood minus `step_penalty`
/// for each step, by dynamic programming, as in Scargle's Bayesian blocks. O(bins²).
RateScheduleFit fit_rate_schedule(const BinnedArrivals& arrivals, double step_penalty);

struct Dispersion {
  double ratio = 1;    ///< Pearson's statistic over its degrees of freedom: 1 for Poisson arrivals.
  double z_score = 0;  ///< Of `ratio`, under Poisson arrivals.
};

/// Measures the variation of the sorted `times` around `rates`, in consecutive intervals that each have
/// `expected_count` arrivals under those rates.
Dispersion compute_dispersion(std::span<const double> times, const PeriodGrid& grid, std::span<const double> rates,
                              double expected_count);

inline bool is_overdispersed(Dispersion dispersion) { return dispersion.ratio > 1.1 && dispersion.z_score > 3; }

struct ScheduleChoice {
  const PeriodGrid* grid;
  RateScheduleFit fit;
};

/// Returns the best schedule on any of `grids` for the sorted `times`, or a constant rate with the score 0. Bursts
/// would pass for steps of a schedule, so the penalty of a step grows with the dispersion around the schedule.
ScheduleChoice select_rate_schedule(std::span<const double> times, TimeWindow window,
                                    std::span<const PeriodGrid> grids);

/// Returns `choice`, which was fitted to a superset of `times`, scaled to their number and with their score.
ScheduleChoice scale_rate_schedule(ScheduleChoice choice, std::span<const double> times, TimeWindow window);

}  // namespace tickless::core::fitting
