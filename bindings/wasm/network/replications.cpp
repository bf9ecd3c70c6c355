// Runs consecutive short replications in one call. The JavaScript values of a single run's report cost as much as
// simulating a few hundred customers.
#include <emscripten/bind.h>

#include <cstdint>
#include <vector>

#include "../network_output/network_output.hpp"
#include "model.hpp"
#include "tickless/flow/deadlock.hpp"
#include "tickless/kernel/network_run.hpp"

namespace tickless::wasm {
namespace {

EMSCRIPTEN_DECLARE_VAL_TYPE(ReplicationRows);

struct ReplicationRange {
  double seed;
  double first_replication;
  core::Index max_count;
  double until;
  double warmup;
  std::uint32_t shape_hash;
  bool should_encode_sketches;
};

struct PackedRows {
  core::Index row_count = 0;
  std::vector<double> values;
  std::vector<double> sketch_table;
  core::Bytes sketch_bytes;
};

// Returns false, and appends nothing, if the run has a warning, a deadlock or another shape of report than `range`.
bool try_append_row(core::Kernel& kernel, const ReplicationRange& range, PackedRows& rows) {
  const core::NetworkInstance& network = kernel.networks.instances[0];
  const double now = kernel.scheduler.now();
  const auto [offered_loads, warnings] = core::diagnose_network(
      *network.model, core::observe_network(kernel.networks, kernel.resources, network, now, range.warmup));
  if (!warnings.empty()) return false;
  if (!core::find_deadlocked_stations(kernel.networks, kernel.resources, kernel.scheduler, network).empty())
    return false;
  const core::FlatReport report =
      core::write_network_report(kernel.networks, kernel.resources, network, now, offered_loads,
                                 {.should_list_summaries = range.should_encode_sketches});
  if (report.shape_hash != range.shape_hash) return false;

  rows.values.push_back(now);
  rows.values.push_back(to_number(kernel.scheduler.get_event_count()));
  rows.values.insert(rows.values.end(), report.values.begin(), report.values.end());
  for (const core::ReportRatio& ratio : report.ratios) rows.values.push_back(ratio.customer_count);
  for (const auto& [value_index, tally] : report.summaries) {
    const core::Bytes bytes = tally.encode_sketch_bytes();
    rows.sketch_bytes.insert(rows.sketch_bytes.end(), bytes.begin(), bytes.end());
    for (const double number : {rows.row_count, value_index, static_cast<core::Index>(rows.sketch_bytes.size())})
      rows.sketch_table.push_back(number);
  }
  ++rows.row_count;
  return true;
}

// Stops after a few milliseconds of work, or before the first replication that does not end normally within one slice
// or that try_append_row() rejects. A row has the time, the event count, the report's values and the denominators of
// its ratios. Each sketch has a row index, the index of its summary's count in the report, and its end in the bytes.
ReplicationRows run_replications(const NetworkModel& model, const ReplicationRange& range) {
  constexpr std::uint64_t kMaxWork = 100'000;
  const auto seed = static_cast<std::uint64_t>(static_cast<std::int64_t>(range.seed));
  PackedRows rows;
  std::uint64_t event_count = 0;
  while (rows.row_count < range.max_count && event_count + 4 * rows.values.size() < kMaxWork) {
    core::NetworkRun run(model.network,
                         {seed, to_count(range.first_replication) + rows.row_count, range.until, range.warmup});
    const core::NetworkRunStatus status = run.advance();
    if (status != core::NetworkRunStatus::empty && status != core::NetworkRunStatus::until) break;
    if (!try_append_row(run.get_kernel(), range, rows)) break;
    event_count += run.get_kernel().scheduler.get_event_count();
  }
  return ReplicationRows(
      create_list({copy_numbers(rows.values), copy_numbers(rows.sketch_table), copy_to_js(rows.sketch_bytes)}));
}

}  // namespace

EMSCRIPTEN_BINDINGS(network_replications) {
  emscripten::register_type<ReplicationRows>(
      "[values: Float64Array, sketchTable: Float64Array, sketchBytes: Uint8Array]");
  emscripten::value_object<ReplicationRange>("ReplicationRange")
      .field("seed", &ReplicationRange::seed)
      .field("firstReplication", &ReplicationRange::first_replication)
      .field("maxCount", &ReplicationRange::max_count)
      .field("until", &ReplicationRange::until)
      .field("warmup", &ReplicationRange::warmup)
      .field("shapeHash", &ReplicationRange::shape_hash)
      .field("shouldEncodeSketches", &ReplicationRange::should_encode_sketches);
  emscripten::function("runReplications", &run_replications);
}

}  // namespace tickless::wasm
