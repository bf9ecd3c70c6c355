#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "tickless/fitting/distribution_fit.hpp"

// The choice and the estimation of an arrival process.
namespace tickless {

/// A piecewise-constant rate or capacity. A constant has one step.
struct FittedSchedule {
  struct Step {
    double time;
    double value;
  };

  std::vector<Step> steps;
  double repeat = 0;  ///< The period, or 0 if the last value lasts indefinitely.
};

/// A state of a Markov-modulated Poisson process.
struct FittedRateState {
  double rate;
  double duration;           ///< The mean time until the state changes.
  std::vector<double> next;  ///< The probability of each state to follow. Empty if there are two states.
};

/// Exactly one of `rate`, `states` and `interarrival` has a value.
struct ArrivalProcess {
  std::optional<FittedSchedule> rate{};
  std::vector<FittedRateState> states{};
  std::optional<FittedDistribution> interarrival{};
  std::int64_t batch = 1;
};

/// The arrival rate in one interval of the period, or of the whole log if the process has no period.
struct RateProfileBin {
  double from;
  double to;
  double observed_rate;
  double fitted_rate;
};

struct ArrivalFit {
  ArrivalProcess process;
  double start_time = 0;  ///< The time in the log that is time 0 of `process`.
  double mean_rate = 0;
  /// The variance of the counts in intervals of about 20 arrivals around the fitted rate, relative to Poisson arrivals.
  double dispersion = 1;
  std::vector<RateProfileBin> profile;
  std::vector<FitWarning> warnings;
};

/// The length of a day in the unit of the times, which start at a midnight. Without it, days of 24, 1440 and 86,400 are
/// tried. A pattern that repeats daily or weekly is detected if the log covers about two periods.
using DayLength = std::optional<double>;

namespace core::fitting {

/// Fits a constant rate, a rate schedule, a Markov-modulated Poisson process or independent interarrival times,
/// whichever `times` support. They are in any order, finite, and not all equal. O(n log n).
ArrivalFit fit_arrivals(std::vector<double> times, DayLength day_length);

}  // namespace core::fitting
}  // namespace tickless
