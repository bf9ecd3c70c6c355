#pragma once

#include <span>

#include "tickless/model/compiled_network.hpp"

namespace tickless::core {

/// Validates a Markov-modulated Poisson process, and sets the `rate_states`, `state_transitions` and `mean_rate` of
/// `source`. The initial state has the stationary distribution. O(states³).
void compile_rate_states(std::span<const RateState> states, const ModelPath& path, ProblemReporter& reporter,
                         CompiledSource& source);

}  // namespace tickless::core
