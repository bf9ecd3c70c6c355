// The searches for the warm-up and the run length of a steady-state estimate.
#include <emscripten/bind.h>

#include <memory>
#include <string>
#include <vector>

#include "../marshalling.hpp"
#include "tickless/analysis/run_length_search.hpp"
#include "tickless/analysis/warmup_search.hpp"

namespace tickless::wasm {
namespace {

using core::RunLengthSearch;
using core::WarmupSearch;

EMSCRIPTEN_DECLARE_VAL_TYPE(PathList);

std::vector<std::string> copy_paths(const PathList& paths) { return emscripten::vecFromJSArray<std::string>(paths); }

PathList to_path_list(const std::vector<std::string>& paths) {
  PathList list(emscripten::val::array());
  for (const std::string& path : paths) list.call<void>("push", path);
  return list;
}

double find_common_period(const NumberArray& periods) {
  return core::find_common_period(copy_from_js<double>(periods));
}

std::unique_ptr<WarmupSearch> create_warmup_search(const PathList& report_paths, const PathList& metrics,
                                                   double initial_duration, double period, double last_change_time,
                                                   double max_event_count) {
  return std::make_unique<WarmupSearch>(
      core::WarmupSearchOptions{core::select_pilot_series(copy_paths(report_paths), copy_paths(metrics)),
                                initial_duration, period, last_change_time, max_event_count});
}

int record_round(WarmupSearch& self, const NumberArray& values) {
  return static_cast<int>(self.record_round(copy_from_js<double>(values)));
}

PathList get_series_paths(const WarmupSearch& self) { return to_path_list(self.get_series_paths()); }
PathList get_default_metrics(const WarmupSearch& self) { return to_path_list(self.get_default_metrics()); }

bool record_interval(RunLengthSearch& self, double mean, double low, double high) {
  return self.record_interval({mean, low, high});
}

bool has_steady_state_value(const std::string& path) { return core::has_steady_state_value(path); }

}  // namespace

EMSCRIPTEN_BINDINGS(steady_state) {
  using core::WarmupStatus;
  using emscripten::constant;
  emscripten::register_type<PathList>("readonly string[]");
  emscripten::enum_<WarmupStatus>("WarmupStatus")
      .value("searching", WarmupStatus::searching)
      .value("found", WarmupStatus::found)
      .value("noSteadyState", WarmupStatus::no_steady_state);
  constant("PILOT_REPLICATION_COUNT", core::kPilotReplicationCount);
  constant("PILOT_WINDOW_COUNT", core::kPilotWindowCount);
  constant("FIRST_PILOT_REPLICATION", static_cast<double>(core::kFirstPilotReplication));
  constant("PROBE_EVENT_COUNT", core::kProbeEventCount);
  constant("DEFAULT_MAX_EVENT_COUNT", core::kDefaultMaxEventCount);
  constant("DEFAULT_REPLICATION_COUNT", RunLengthSearch::kDefaultReplicationCount);
  constant("MIN_REPLICATION_COUNT", RunLengthSearch::kMinReplicationCount);
  constant("DEFAULT_RELATIVE_PRECISION", RunLengthSearch::kDefaultRelativePrecision);
  emscripten::class_<WarmupSearch>("WarmupSearch")
      .constructor(&create_warmup_search)
      .function("getStartTime", &WarmupSearch::get_start_time)
      .function("getWindowLength", &WarmupSearch::get_window_length)
      .function("getSeriesPaths", &get_series_paths)
      .function("recordRound", &record_round)
      .function("getWarmup", &WarmupSearch::get_warmup)
      .function("getDefaultMetrics", &get_default_metrics)
      .function("getFailureMessage", &WarmupSearch::get_failure_message);
  emscripten::class_<RunLengthSearch>("RunLengthSearch")
      .constructor<double, double, double, double>()
      .function("getWarmup", &RunLengthSearch::get_warmup)
      .function("getEndTime", &RunLengthSearch::get_end_time)
      .function("recordInterval", &record_interval)
      .function("startNextStage", &RunLengthSearch::start_next_stage);
  emscripten::function("findCommonPeriod", &find_common_period);
  emscripten::function("hasSteadyStateValue", &has_steady_state_value);
}

}  // namespace tickless::wasm
