#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "tickless/analysis/series_diagnosis.hpp"

// Finds the warm-up of one scenario from pilot replications, which the host runs. The host first runs a probe: the
// replication kFirstPilotReplication, for kProbeEventCount events beyond those at time 0.
namespace tickless::core {

/// Pilot replications are numbered from here, so they are independent of those of any experiment.
inline constexpr std::uint32_t kFirstPilotReplication = 4'000'000'000;
inline constexpr std::uint32_t kProbeEventCount = 8192;
inline constexpr double kDefaultMaxEventCount = 1e9;

/// Returns the least common multiple of the positive `periods`, or 0 if there is none. A period is left out if it would
/// make the result exceed 1,000 times the longest, as an incommensurable one does.
[[nodiscard]] double find_common_period(std::vector<double> periods);

/// Returns the paths that pilot replications record: "events", the occupancy of every station and resource, and a mean
/// for each of `metrics`. With no occupancy and no `metrics`, they are the means of all tallies and levels.
/// `report_paths` are those of the probe, and "PATH.failures" for each station or resource PATH that can fail.
[[nodiscard]] std::vector<std::string> select_pilot_series(std::span<const std::string> report_paths,
                                                           std::span<const std::string> metrics);

struct WarmupSearchOptions {
  std::vector<std::string> series_paths;  ///< From select_pilot_series().
  /// Positive: the time at which the probe ended, or the end time of the experiment if that is earlier.
  double initial_duration = 0;
  double period = 0;            ///< From find_common_period(). Every time is a multiple of it, unless it is 0.
  double last_change_time = 0;  ///< The last step of a schedule that does not repeat, or the last listed arrival.
  double max_event_count = kDefaultMaxEventCount;
};

enum class WarmupStatus : std::uint8_t { searching, found, no_steady_state };

/// Lengthens the windows of the pilot replications until consecutive windows are nearly uncorrelated in every series.
/// A window then exceeds the relaxation time, and the warm-up is the longest transient plus one to three windows.
class WarmupSearch {
 public:
  explicit WarmupSearch(WarmupSearchOptions options);

  /// Each of kPilotReplicationCount replications runs to get_start_time(), and then for kPilotWindowCount windows of
  /// get_window_length(). Its statistics are reset before each window.
  [[nodiscard]] double get_start_time() const { return start_time_; }
  [[nodiscard]] double get_window_length() const { return window_length_; }
  [[nodiscard]] const std::vector<std::string>& get_series_paths() const { return options_.series_paths; }

  /// Records one round of pilot replications, in the layout of PilotSeries::values. After WarmupStatus::searching, the
  /// host runs another round, with longer windows. The event count is the only series that is cumulative.
  [[nodiscard]] WarmupStatus record_round(std::span<const double> values);

  /// Valid after WarmupStatus::found.
  [[nodiscard]] double get_warmup() const { return warmup_; }
  /// Returns the metrics to estimate if the user names none: "system.time.mean" if it had a value, and otherwise the
  /// series other than queue lengths and downtimes. Valid after WarmupStatus::found.
  [[nodiscard]] const std::vector<std::string>& get_default_metrics() const { return default_metrics_; }
  /// Returns the cause of WarmupStatus::no_steady_state, which names the station or the series.
  [[nodiscard]] const std::string& get_failure_message() const { return failure_message_; }

 private:
  [[nodiscard]] PilotSeries get_series(std::span<const double> values, Index series_index) const;
  [[nodiscard]] bool is_queue_diverging(std::span<const double> values, Index series_index) const;
  [[nodiscard]] double get_final_in_use(std::span<const double> values, Index series_index) const;
  [[nodiscard]] bool has_too_few_failures(std::span<const double> values, Index series_index) const;
  [[nodiscard]] std::vector<std::string> select_default_metrics(std::span<const double> values) const;
  WarmupStatus record_failure(std::string message);

  WarmupSearchOptions options_;
  double start_time_;
  double window_length_;
  double warmup_ = 0;
  Index round_count_ = 0;
  std::vector<std::string> default_metrics_;
  std::string failure_message_;
};

}  // namespace tickless::core
