#pragma once

#include <span>
#include <vector>

#include "period_grid.hpp"

namespace tickless::core::fitting {

struct BurstFit {
  std::vector<FittedRateState> states;  ///< In ascending order of rate. Empty if a constant rate is as good.
  double score = 0;                     ///< The gain in penalized log-likelihood over a constant rate.
};

/// Fits a Markov-modulated Poisson process with the mean rate of the sorted `times`, whose precision is `resolution`.
/// It is a hidden Markov model of the counts in short intervals, estimated by Baum and Welch's algorithm, with the
/// number of states that minimizes the BIC. Beyond one pass over `times`, the cost is bounded.
BurstFit fit_bursts(std::span<const double> times, TimeWindow window, double resolution);

/// Rounds `weights` to short decimal probabilities that sum to 1. A positive weight remains positive.
std::vector<double> round_probabilities(std::vector<double> weights);

}  // namespace tickless::core::fitting
