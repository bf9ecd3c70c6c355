#include "tickless/analysis/series_diagnosis.hpp"

#include <cmath>

#include "tickless/analysis/confidence_interval.hpp"

namespace tickless::core {
namespace {

constexpr Index kHalfWindowCount = kPilotWindowCount / 2;
// Differences below this fraction of a series' mean are rounding error.
constexpr double kRoundingTolerance = 1e-9;

double compute_replication_mean(const PilotSeries& series, Index replication, Index begin_index, Index end_index) {
  RunningMean mean;
  for (Index index = begin_index; index < end_index; ++index) mean.add(series.get_value(replication, index));
  return mean.get_interval().mean;
}

// Returns the number of deleted windows that minimizes the squared standard error of the mean of the others.
Index find_mser_truncation(const PilotSeries& series) {
  double count = 0;
  double mean = 0;
  double square_sum = 0;
  double min_statistic = kUndefined;
  Index best_index = 0;
  for (Index index = kPilotWindowCount; index-- > 0;) {
    const double value = series.compute_mean(index, index + 1);
    if (std::isnan(value)) continue;
    const double deviation = value - mean;
    mean += deviation / ++count;
    square_sum += deviation * (value - mean);
    const double statistic = square_sum / (count * count);
    if (index > kHalfWindowCount || statistic > min_statistic) continue;
    min_statistic = statistic;
    best_index = index;
  }
  return best_index;
}

// MSER also deletes windows from a stationary series. The test has a level of about 0.001, because a model can have
// thousands of series.
bool is_transient_significant(const PilotSeries& series, Index window_count, double tolerance) {
  constexpr double kHalfWidthFactor = 2.1;
  RunningMean differences;
  for (Index replication = 0; replication < kPilotReplicationCount; ++replication) {
    differences.add(compute_replication_mean(series, replication, 0, window_count) -
                    compute_replication_mean(series, replication, window_count, kPilotWindowCount));
  }
  const ConfidenceInterval interval = differences.get_interval();
  return std::fabs(interval.mean) > kHalfWidthFactor * (interval.high - interval.mean) + tolerance;
}

double compute_autocorrelation(const PilotSeries& series, double mean, double tolerance) {
  double product_sum = 0;
  double square_sum = 0;
  double pair_count = 0;
  for (Index replication = 0; replication < kPilotReplicationCount; ++replication) {
    for (Index index = kHalfWindowCount + 1; index < kPilotWindowCount; ++index) {
      const double previous_deviation = series.get_value(replication, index - 1) - mean;
      const double deviation = series.get_value(replication, index) - mean;
      if (std::isnan(previous_deviation + deviation)) continue;
      product_sum += previous_deviation * deviation;
      square_sum += (previous_deviation * previous_deviation + deviation * deviation) / 2;
      ++pair_count;
    }
  }
  return square_sum > pair_count * tolerance * tolerance ? product_sum / square_sum : 0;
}

}  // namespace

double PilotSeries::compute_mean(Index begin_index, Index end_index) const {
  RunningMean mean;
  for (Index replication = 0; replication < kPilotReplicationCount; ++replication) {
    for (Index index = begin_index; index < end_index; ++index) mean.add(get_value(replication, index));
  }
  return mean.get_interval().mean;
}

SeriesDiagnosis diagnose_series(const PilotSeries& series) {
  const double mean = series.compute_mean(kHalfWindowCount, kPilotWindowCount);
  if (std::isnan(mean)) return {};
  const double tolerance = kRoundingTolerance * std::fabs(mean);
  const Index window_count = find_mser_truncation(series);
  return {is_transient_significant(series, window_count, tolerance) ? window_count : 0,
          compute_autocorrelation(series, mean, tolerance)};
}

}  // namespace tickless::core
