#pragma once

#include <vector>

#include "tickless/model/offered_load.hpp"

namespace tickless::core {

/// A property of a model or a run that makes its statistics easy to misread. `message` refers to the network's names.
struct ModelWarning {
  const char* code;
  Index pool_index;  ///< kInvalidIndex if it concerns no station or resource.
  Message message;
};

/// The facts of a run that its diagnosis requires.
struct RunObservations {
  TimeWindow window;  ///< Since the statistics were reset.
  /// By pool, from the run's own arrivals and service times. Empty if the user has set a capacity, which makes every
  /// offered load inapplicable.
  TrivialVector<double> estimated_loads;
  double empty_warmup = 0;  ///< The warm-up of a complete run after which no customer was present, or 0.
};

struct NetworkDiagnosis {
  /// By pool, or NaN if it is undefined. A station's is the greatest of its servers' and its required resources'.
  TrivialVector<double> offered_loads;
  std::vector<ModelWarning> warnings;
};

/// Returns the offered loads in the window, from the model's means where those determine them, and the warnings.
[[nodiscard]] NetworkDiagnosis diagnose_network(const CompiledNetwork& network, const RunObservations& observations);

}  // namespace tickless::core
