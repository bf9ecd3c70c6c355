#pragma once

#include "tickless/model/compiled_network.hpp"

namespace tickless::core {

/// An interval of a network's own time. The default is the unbounded window.
struct TimeWindow {
  double start = 0;
  double end = kUnlimited;
};

/// Returns the mean arrival rates and server counts in `window`. If every source ends, the window is first narrowed to
/// the time from the first arrival to the last. The rates are NaN if that leaves a single instant.
[[nodiscard]] TrafficInputs compute_traffic_inputs(const CompiledNetwork& network, TimeWindow window);

/// The load of a pool that only a run can determine.
inline constexpr double kUnknownLoad = -1;

/// Returns each pool's arriving work divided by its units' time on duty and up, from the traffic equations. A station's
/// outflow is at most its own servers' rate; customers who renege or are rejected still count downstream. The loads are
/// NaN if a rate is undefined. They are kUnknownLoad if they depend on the run, or the iteration does not converge
/// within 20 million steps.
[[nodiscard]] TrivialVector<double> solve_traffic_equations(const CompiledNetwork& network,
                                                            const TrafficInputs& inputs);

/// Returns solve_traffic_equations() for `window`. It reuses the default solution if the inputs are the same.
[[nodiscard]] TrivialVector<double> compute_offered_loads(const CompiledNetwork& network, TimeWindow window);

}  // namespace tickless::core
