#pragma once

#include <span>
#include <vector>

#include "tickless/optimization/problem.hpp"
#include "tickless/statistics/sketch_encoding.hpp"

namespace tickless::core::optimization {

/// The metrics of consecutive replications of one plan. Element `k * metric count + m` of each vector belongs to
/// replication k and metric m.
struct Samples {
  /// NaN where the metric is undefined.
  std::vector<double> values;
  /// The encoded observations of a percentile. The vector is empty if the problem has no percentile.
  std::vector<Bytes> sketches;
  /// Whether any of the replications failed.
  bool has_failed = false;
};

/// The estimate of a function of the metrics, as one jackknife pseudo-value for each replication.
struct PseudoSample {
  /// The function of the pooled metrics, or NaN if it is undefined.
  double mean = kUndefined;
  /// The standard deviation of `values`.
  double deviation = 0;
  std::vector<double> values;

  /// Sets `deviation` from `mean` and `values`.
  void update_deviation();
  [[nodiscard]] double get_standard_error() const;
  /// Returns the 95% interval of `mean`, corrected for skewness.
  [[nodiscard]] ConfidenceInterval get_interval() const;
  /// Returns this sample minus `baseline`, over the replications that both contain.
  [[nodiscard]] PseudoSample subtract(const PseudoSample& baseline) const;
};

/// A plan with its replications and the estimates from them.
struct Candidate {
  Plan plan;
  Index first_replication = 0;
  Index replication_count = 0;
  Samples samples{};
  /// The objective times Problem::objective_sign.
  PseudoSample cost{};
  /// One for each of Problem::constraints.
  std::vector<PseudoSample> slacks{};
  /// The values of the variables, followed by the pooled metrics.
  std::vector<double> operands{};

  /// Appends `count` replications, and updates the estimates. O(replications * (metrics + constraints)).
  void append_samples(const Problem& problem, Samples new_samples, Index count);
};

}  // namespace tickless::core::optimization
