#include "tickless/analysis/warmup_search.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <string_view>
#include <utility>

#include "tickless/analysis/metric_table.hpp"
#include "tickless/containers/assert.hpp"

namespace tickless::core {
namespace {

constexpr std::string_view kQueueSuffix = ".meanQueue";
constexpr std::string_view kInUseSuffix = ".meanInUse";
constexpr std::string_view kDownSuffix = ".down";
constexpr const char* kSystemTimePath = "system.time.mean";
// For an exponential autocorrelation function, this is reached by windows of 1.6 relaxation times.
constexpr double kMaxAutocorrelation = 0.4;
constexpr double kMinEventsPerWindow = 8;
// Each round at least doubles the windows. The limit ends the search for a model that has almost no events.
constexpr Index kMaxRoundCount = 40;
constexpr Index kQuarter = kPilotWindowCount / 4;

// Returns the greatest number of the form 1, 2 or 5 times a power of 10 that does not exceed the positive `value`.
double round_down_to_decimal_step(double value) {
  double multiplier = 1;
  double divisor = 1;
  while (10 * multiplier <= value) multiplier *= 10;
  while (1 / divisor > value && divisor < 1e300) divisor *= 10;
  for (const double digit : {5, 2}) {
    if (digit * multiplier / divisor <= value) return digit * multiplier / divisor;
  }
  return multiplier / divisor;
}

double round_up_to_multiple(double value, double step) { return step * std::ceil(value / step); }

std::string format_count(double count) { return std::to_string(static_cast<std::uint64_t>(std::min(count, 1e18))); }

std::string replace_field(const std::string& path, std::string_view suffix) {
  return path.substr(0, path.rfind('.')).append(suffix);
}

// Returns `the station "desk"` for "stations.desk.meanQueue", and likewise for a resource.
std::string describe_series(std::string_view path) {
  const bool is_station = path.starts_with("stations.");
  if (!(is_station || path.starts_with("resources.")) ||
      !(path.ends_with(kQueueSuffix) || path.ends_with(kInUseSuffix)))
    return std::string(path);
  const std::string_view owner_path = path.substr(0, path.rfind('.'));
  return (is_station ? "the station \"" : "the resource \"") + std::string(owner_path.substr(path.find('.') + 1)) + '"';
}

}  // namespace

double find_common_period(std::vector<double> periods) {
  constexpr int kMaxFactor = 1000;
  std::sort(periods.begin(), periods.end(), std::greater());
  if (periods.empty() || !(periods[0] > 0)) return 0;
  int common_factor = 1;
  for (const double period : periods) {
    for (int factor = common_factor; factor <= kMaxFactor && period > 0; factor += common_factor) {
      const double ratio = factor * periods[0] / period;
      if (std::fabs(ratio - std::round(ratio)) > 1e-12 * ratio) continue;
      common_factor = factor;
      break;
    }
  }
  return common_factor * periods[0];
}

std::vector<std::string> select_pilot_series(std::span<const std::string> report_paths,
                                             std::span<const std::string> metrics) {
  std::vector<std::string> paths{"events"};
  // A station of an attached network is also listed as a resource. Stations come first, so that errors name them.
  for (const char* prefix : {"stations.", "resources."}) {
    for (const std::string& path : report_paths) {
      if (path.starts_with(prefix) && (path.ends_with(kQueueSuffix) || path.ends_with(kInUseSuffix)))
        paths.push_back(path);
      if (path.starts_with(prefix) && path.ends_with(".failures")) paths.push_back(replace_field(path, kDownSuffix));
    }
  }
  const bool has_occupancy = paths.size() > 1;
  for (const std::string& path : metrics.empty() ? report_paths : std::span<const std::string>()) {
    const bool is_user_mean = (path.starts_with("tallies.") || path.starts_with("levels.")) && path.ends_with(".mean");
    if (path == kSystemTimePath || (is_user_mean && !has_occupancy)) paths.push_back(path);
  }
  MetricTable table;
  for (const std::string& metric : metrics) {
    // A derived metric can depend on state that a reset of the statistics does not restart.
    if (metric.starts_with("metrics.")) continue;
    const MetricId summary_id = table[table.intern_path(metric)].summary_id;
    paths.push_back(summary_id == kInvalidIndex ? metric : std::string(table[summary_id].path) + ".mean");
  }
  return paths;
}

WarmupSearch::WarmupSearch(WarmupSearchOptions options) : options_(std::move(options)) {
  TICKLESS_ASSERT(options_.initial_duration > 0 && options_.period >= 0 && !options_.series_paths.empty());
  window_length_ = round_down_to_decimal_step(options_.initial_duration / kPilotWindowCount);
  if (options_.period > 0)
    window_length_ = options_.period * std::max(1.0, std::floor(window_length_ / options_.period));
  start_time_ = round_up_to_multiple(options_.last_change_time, options_.period > 0 ? options_.period : window_length_);
}

PilotSeries WarmupSearch::get_series(std::span<const double> values, Index series_index) const {
  return {values, static_cast<Index>(options_.series_paths.size()), series_index};
}

// Returns the mean units in use, in the last quarter of the windows, of the station or resource of a series; or NaN.
double WarmupSearch::get_final_in_use(std::span<const double> values, Index series_index) const {
  const std::vector<std::string>& paths = options_.series_paths;
  const auto entry = std::find(paths.begin(), paths.end(), replace_field(paths[series_index], kInUseSuffix));
  if (entry == paths.end()) return kUndefined;
  return get_series(values, static_cast<Index>(entry - paths.begin())).compute_mean(3 * kQuarter, 4 * kQuarter);
}

// A queue diverges if it is still growing at a length that is large both absolutely and relative to its servers.
bool WarmupSearch::is_queue_diverging(std::span<const double> values, Index series_index) const {
  constexpr double kMinQueueLength = 10'000;
  constexpr double kMinQueuePerServer = 100;
  const PilotSeries queue = get_series(values, series_index);
  const double queue_length = queue.compute_mean(3 * kQuarter, 4 * kQuarter);
  return options_.series_paths[series_index].ends_with(kQueueSuffix) && queue_length > kMinQueueLength &&
         queue_length > 1.25 * queue.compute_mean(kQuarter, 2 * kQuarter) &&
         !(queue_length <= kMinQueuePerServer * get_final_in_use(values, series_index));
}

// Replications that end before their first failures would agree closely on a wrong result.
bool WarmupSearch::has_too_few_failures(std::span<const double> values, Index series_index) const {
  if (!options_.series_paths[series_index].ends_with(kDownSuffix)) return false;
  const PilotSeries downtime = get_series(values, series_index);
  Index down_window_count = 0;
  for (Index replication = 0; replication < kPilotReplicationCount; ++replication) {
    for (Index index = 2 * kQuarter; index < kPilotWindowCount; ++index)
      down_window_count += downtime.get_value(replication, index) > 0 ? 1 : 0;
  }
  return down_window_count < 3 * kPilotReplicationCount && get_final_in_use(values, series_index) > 0;
}

WarmupStatus WarmupSearch::record_round(std::span<const double> values) {
  const std::vector<std::string>& paths = options_.series_paths;
  TICKLESS_ASSERT(values.size() == std::size_t{kPilotReplicationCount} * kPilotWindowCount * paths.size());
  constexpr Index kHalf = kPilotWindowCount / 2;
  const PilotSeries events = get_series(values, 0);
  const double event_count = events.compute_mean(kPilotWindowCount - 1, kPilotWindowCount);
  const double events_per_window = (event_count - events.compute_mean(kHalf - 1, kHalf)) / kHalf;

  Index transient_window_count = 0;
  double max_autocorrelation = 0;
  Index slowest_index = 0;
  double slowest_rank = 0;
  bool has_enough_failures = true;
  for (Index index = 1; index < paths.size(); ++index) {
    const PilotSeries series = get_series(values, index);
    const SeriesDiagnosis diagnosis = diagnose_series(series);
    has_enough_failures &= !has_too_few_failures(values, index);
    transient_window_count = std::max(transient_window_count, diagnosis.transient_window_count);
    max_autocorrelation = std::max(max_autocorrelation, diagnosis.autocorrelation);
    if (diagnosis.autocorrelation <= kMaxAutocorrelation && diagnosis.transient_window_count < kHalf) continue;
    if (is_queue_diverging(values, index)) {
      return record_failure("the queue of " + describe_series(paths[index]) + " grew to " +
                            format_count(series.compute_mean(kPilotWindowCount - 1, kPilotWindowCount)) +
                            " and was still growing, so its load exceeds its capacity");
    }
    // A queue is the likely cause of the other series that have not converged.
    const double rank = (paths[index].ends_with(kQueueSuffix) ? 4 : 2) + diagnosis.autocorrelation;
    if (rank > slowest_rank) slowest_index = index;
    slowest_rank = std::max(slowest_rank, rank);
  }

  const bool has_enough_events = events_per_window >= kMinEventsPerWindow;
  // The estimation that follows costs several times as much as the last round.
  const double max_growth = options_.max_event_count / (8 * kPilotReplicationCount * std::max(event_count, 1.0));
  const bool can_grow = ++round_count_ < kMaxRoundCount && max_growth >= 2;
  if (slowest_index == 0 && has_enough_events && (has_enough_failures || !can_grow)) {
    const Index margin = 1 + (max_autocorrelation > 0.1 ? 1 : 0) + (max_autocorrelation > 0.2 ? 1 : 0);
    warmup_ = start_time_ + (transient_window_count + margin) * window_length_;
    default_metrics_ = select_default_metrics(values);
    return WarmupStatus::found;
  }

  if (can_grow) {
    window_length_ *= (max_autocorrelation > 0.75 || !has_enough_events) && max_growth >= 4 ? 4 : 2;
    return WarmupStatus::searching;
  }
  if (slowest_index == 0) return record_failure("its events become ever rarer, or stop");
  return record_failure(describe_series(paths[slowest_index]) + " had not converged after " +
                        format_count(event_count) +
                        " events in each pilot replication, so it is overloaded, or too slow for the event limit of " +
                        format_count(options_.max_event_count));
}

std::vector<std::string> WarmupSearch::select_default_metrics(std::span<const double> values) const {
  std::vector<std::string> metrics;
  for (Index index = 1; index < options_.series_paths.size(); ++index) {
    const std::string& path = options_.series_paths[index];
    const double mean = get_series(values, index).compute_mean(kPilotWindowCount / 2, kPilotWindowCount);
    if (std::isnan(mean) || path.ends_with(kQueueSuffix) || path.ends_with(kDownSuffix)) continue;
    if (path == kSystemTimePath) return {path};
    metrics.push_back(path);
  }
  return metrics;
}

WarmupStatus WarmupSearch::record_failure(std::string message) {
  failure_message_ = std::move(message);
  return WarmupStatus::no_steady_state;
}

}  // namespace tickless::core
