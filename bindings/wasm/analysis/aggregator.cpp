// The analysis module: the aggregation of an experiment's replications. Only tickless/experiment and the command load
// it.
#include <emscripten/bind.h>

#include <algorithm>
#include <array>
#include <string>
#include <utility>
#include <vector>

#include "../marshalling.hpp"
#include "../statistics.hpp"
#include "tickless/analysis/experiment_aggregator.hpp"

namespace tickless::wasm {
namespace {

using core::ExperimentAggregator;
using core::Index;

core::Bytes copy_bytes(const Bytes& bytes) { return copy_from_js<std::uint8_t>(NumberArray(bytes)); }

/// Returns the canonical form of concatenated sketches, or undefined if they are malformed.
OptionalBytes compact_sketch(const Bytes& input) {
  core::Bytes bytes = copy_bytes(input);
  return OptionalBytes(core::compact_sketch(bytes) ? copy_to_js(bytes) : emscripten::val::undefined());
}

void set_precision(ExperimentAggregator& self, const std::string& path, double relative_error, Index min_count) {
  self.set_precision(path, relative_error, min_count);
}

Index intern_path(ExperimentAggregator& self, const std::string& path) { return self.get_metrics().intern_path(path); }

/// Returns a scenario index and a replication for each job.
NumberArray take_jobs(ExperimentAggregator& self, Index max_count) {
  core::TrivialVector<Index> numbers;
  for (const auto [scenario_index, replication] : self.take_jobs(max_count)) {
    numbers.push_back(scenario_index);
    numbers.push_back(replication);
  }
  return copy_to_js(numbers);
}

/// Records the replications of a MetricBlock (see bindings/ts/experiment/result-block.ts). `job_numbers` has the layout
/// that take_jobs() returns. `sketch_table` has a result index, a summary id and an end offset in `sketch_bytes` for
/// each sketch, in order of result index. Returns the greatest metric count of a scenario, or a negated
/// AggregatorStatus.
int record_block(ExperimentAggregator& self, const NumberArray& job_numbers, const NumberArray& metric_ids,
                 const NumberArray& values, const NumberArray& sketch_table, const Bytes& sketch_bytes,
                 bool is_random) {
  const auto jobs = copy_from_js<Index>(job_numbers);
  const auto ids = copy_from_js<Index>(metric_ids);
  const auto all_values = copy_from_js<double>(values);
  const auto table = copy_from_js<Index>(sketch_table);
  const core::Bytes bytes = copy_bytes(sketch_bytes);
  std::size_t table_offset = 0;
  Index byte_offset = 0;
  Index max_metric_count = 0;
  for (Index index = 0; 2 * index < jobs.size(); ++index) {
    const double* first_value = all_values.data() + index * ids.size();
    core::ReplicationResult result{ids, {first_value, first_value + ids.size()}, {}, is_random, false};
    for (; table_offset < table.size() && table[table_offset] == index; table_offset += 3) {
      const Index start_offset = std::exchange(byte_offset, table[table_offset + 2]);
      result.sketches.push_back({table[table_offset + 1], {bytes.data() + start_offset, bytes.data() + byte_offset}});
    }
    const core::AggregatorStatus status = self.record_result({jobs[2 * index], jobs[2 * index + 1]}, std::move(result));
    if (status != core::AggregatorStatus::ok) return -static_cast<int>(status);
    max_metric_count = std::max(max_metric_count, self.get_results(jobs[2 * index]).get_metric_ids().size());
  }
  return static_cast<int>(max_metric_count);
}

/// Returns a negated AggregatorStatus.
int record_failure(ExperimentAggregator& self, Index scenario_index, Index replication) {
  return -static_cast<int>(self.record_result({scenario_index, replication}, {{}, {}, {}, false, true}));
}

/// Returns the numbers of replications that are done, expected and failed.
NumberArray get_progress(ExperimentAggregator& self) {
  const auto [done_count, total_count, failed_count] = self.get_progress();
  return copy_to_js(std::array{done_count, total_count, failed_count});
}

bool is_finished(ExperimentAggregator& self) { return self.is_finished(); }
bool is_precise(ExperimentAggregator& self, Index scenario_index) { return self.is_precise(scenario_index); }
Index count_replications(ExperimentAggregator& self, Index scenario_index) {
  return self.get_results(scenario_index).get_replication_count();
}
NumberArray list_metrics(ExperimentAggregator& self, Index scenario_index) {
  return copy_to_js(self.list_metrics(scenario_index));
}

/// Returns the values, then the mean, low, high and count of the interval, and then the same of the difference.
NumberArray get_estimate(ExperimentAggregator& self, Index scenario_index, Index metric_id) {
  std::vector<double> numbers = self.get_results(scenario_index).get_values(metric_id);
  for (const auto [mean, low, high, count] :
       {self.get_interval(scenario_index, metric_id), self.get_difference(scenario_index, metric_id)}) {
    numbers.insert(numbers.end(), {mean, low, high, static_cast<double>(count)});
  }
  return copy_to_js(numbers);
}

Index get_sketch_group(Index replication) { return replication % core::kSketchGroupCount; }

}  // namespace

EMSCRIPTEN_BINDINGS(analysis) {
  using core::AggregatorStatus;
  emscripten::register_type<NumberArray>("ArrayLike<number>");
  emscripten::register_type<Bytes>("Uint8Array");
  emscripten::register_type<OptionalBytes>("Uint8Array | undefined");
  emscripten::enum_<AggregatorStatus>("AggregatorStatus")
      .value("ok", AggregatorStatus::ok)
      .value("unknownMetric", AggregatorStatus::unknown_metric)
      .value("outOfMemory", AggregatorStatus::out_of_memory);
  emscripten::class_<ExperimentAggregator>("Aggregator")
      .constructor<Index, Index, bool>()
      .function("setPrecision", &set_precision)
      .function("internPath", &intern_path)
      .function("takeJobs", &take_jobs)
      .function("setBaseline", &ExperimentAggregator::set_baseline)
      .function("enableTailCorrection", &ExperimentAggregator::enable_tail_correction)
      .function("recordBlock", &record_block)
      .function("recordFailure", &record_failure)
      .function("getProgress", &get_progress)
      .function("isFinished", &is_finished)
      .function("isPrecise", &is_precise)
      .function("countReplications", &count_replications)
      .function("listMetrics", &list_metrics)
      .function("getEstimate", &get_estimate);
  emscripten::function("compactSketch", &compact_sketch);
  emscripten::function("getSketchGroup", &get_sketch_group);
}

}  // namespace tickless::wasm
