// Runs a network alone, and reads its results.
#include <emscripten/bind.h>

#include <memory>

#include "../network_output/network_output.hpp"
#include "model.hpp"
#include "tickless/kernel/network_run.hpp"

namespace tickless::wasm {
namespace {

using core::NetworkRun;

std::unique_ptr<NetworkRun> create_run(const NetworkModel& model, double seed, double replication, double until,
                                       double warmup, bool is_visit_log_enabled) {
  const auto unsigned_seed = static_cast<std::uint64_t>(static_cast<std::int64_t>(seed));
  return std::make_unique<NetworkRun>(model.network, core::NetworkRunOptions{unsigned_seed, to_count(replication),
                                                                             until, warmup, is_visit_log_enabled});
}

int advance_run(NetworkRun& run) { return static_cast<int>(run.advance()); }
ErrorRecord get_error(NetworkRun& run) { return to_error_record(run.error()); }
double get_time(NetworkRun& run) { return run.get_kernel().scheduler.now(); }
double get_event_count(NetworkRun& run) { return to_number(run.get_kernel().scheduler.get_event_count()); }
std::uint64_t get_fingerprint(NetworkRun& run) { return run.get_kernel().scheduler.get_fingerprint(); }
ReportKeyRecord list_keys(NetworkRun& run) { return list_report_keys(run.get_kernel(), 0); }

NumberArray take_visits(NetworkRun& run) {
  std::vector<core::NetworkInstance>& instances = run.get_kernel().networks.instances;
  return instances.empty() ? copy_numbers({}) : take_rows(instances[0].visits);
}

ReportRecord read_run_report(NetworkRun& run, double warmup, bool should_encode_sketches, const WarningList& warnings) {
  core::Kernel& kernel = run.get_kernel();
  const core::NetworkInstance& network = kernel.networks.instances[0];
  const core::NetworkDiagnosis diagnosis = core::diagnose_network(
      *network.model,
      core::observe_network(kernel.networks, kernel.resources, network, kernel.scheduler.now(), warmup));
  append_warnings(warnings, diagnosis.warnings);
  return read_report(kernel, 0, diagnosis.offered_loads, should_encode_sketches);
}

}  // namespace

EMSCRIPTEN_BINDINGS(network_run) {
  using core::NetworkRunStatus;
  using KeyKind = core::ReportKey::Kind;
  emscripten::enum_<core::VisitOutcome>("VisitOutcome")
      .value("served", core::VisitOutcome::served)
      .value("rejected", core::VisitOutcome::rejected)
      .value("reneged", core::VisitOutcome::reneged);
  emscripten::enum_<KeyKind>("ReportKeyKind")
      .value("number", KeyKind::number)
      .value("object", KeyKind::object)
      .value("list", KeyKind::list);
  emscripten::enum_<NetworkRunStatus>("NetworkRunStatus")
      .value("progress", NetworkRunStatus::progress)
      .value("visitLogFull", NetworkRunStatus::visit_log_full)
      .value("empty", NetworkRunStatus::empty)
      .value("until", NetworkRunStatus::until)
      .value("deadlock", NetworkRunStatus::deadlock)
      .value("failed", NetworkRunStatus::failed);
  emscripten::class_<NetworkRun>("NetworkRun")
      .constructor(&create_run)
      .function("advance", &advance_run)
      .function("getError", &get_error)
      .function("getTime", &get_time)
      .function("getEventCount", &get_event_count)
      .function("getFingerprint", &get_fingerprint)
      .function("takeVisits", &take_visits)
      .function("readReport", &read_run_report)
      .function("listReportKeys", &list_keys);
}

}  // namespace tickless::wasm
