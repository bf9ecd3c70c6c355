#include "tickless/analysis/run_length_search.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "tickless/containers/assert.hpp"

namespace tickless::core {

bool has_steady_state_value(std::string_view path) {
  const bool is_extreme = path.ends_with(".min") || path.ends_with(".max") || path.ends_with(".maxQueue");
  return path != "now" && path != "events" && (!is_extreme || path.starts_with("metrics."));
}

RunLengthSearch::RunLengthSearch(double warmup, double window_length, double relative_precision, double max_event_count)
    : min_warmup_(warmup),
      window_length_(window_length),
      relative_precision_(relative_precision),
      max_event_count_(max_event_count) {
  TICKLESS_ASSERT(warmup > 0 && window_length > 0 && relative_precision > 0);
}

double RunLengthSearch::get_warmup() const {
  return std::max(min_warmup_, std::floor(window_count_ / 20) * window_length_);
}

bool RunLengthSearch::record_interval(const ConfidenceInterval& interval) {
  const double error = std::max(interval.high - interval.mean, interval.mean - interval.low);
  if (std::isnan(error)) return false;
  const double error_ratio = error == 0 ? 0 : error / (relative_precision_ * std::fabs(interval.mean));
  max_error_ratio_ = std::max(max_error_ratio_, error_ratio);
  return error_ratio <= 1;
}

bool RunLengthSearch::start_next_stage(double event_count) {
  // The error shrinks with the square root of the length. The safety factor makes it likely that the next stage is the
  // last, so that stopping rarely selects a sample with a low variance.
  constexpr double kSafetyFactor = 1.4;
  constexpr double kMinGrowth = 1.5;
  constexpr double kMaxGrowth = 64;
  const double error_ratio = std::exchange(max_error_ratio_, 0);
  const double allowed_growth = max_event_count_ / std::max(event_count, 1.0);
  if (error_ratio <= 1 || allowed_growth < kMinGrowth || window_count_ > 1e12) return false;
  const double growth = std::clamp(kSafetyFactor * error_ratio * error_ratio, kMinGrowth, kMaxGrowth);
  window_count_ = std::floor(window_count_ * std::min(growth, allowed_growth));
  return true;
}

}  // namespace tickless::core
