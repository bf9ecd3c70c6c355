// A simulation's tallies and levels, and the summaries that resources and networks share with them.
#include "statistics.hpp"

#include <emscripten/bind.h>
#include <emscripten/emscripten.h>

#include <vector>

#include "marshalling.hpp"
#include "tickless/kernel/kernel.hpp"

namespace tickless::wasm {

using core::Index;
using core::Kernel;

extern "C" {

/// Returns false if `value` is not finite, or memory is exhausted.
EMSCRIPTEN_KEEPALIVE bool add_to_tally(Kernel* kernel, Index tally_index, double value) {
  return core::try_add(kernel->metrics.tallies[tally_index], value);
}

EMSCRIPTEN_KEEPALIVE double get_tally_count(Kernel* kernel, Index tally_index) {
  return static_cast<double>(kernel->metrics.tallies[tally_index].count());
}

EMSCRIPTEN_KEEPALIVE void set_level(Kernel* kernel, Index level_index, double value) {
  kernel->metrics.levels[level_index].set(kernel->scheduler.now(), value);
}

EMSCRIPTEN_KEEPALIVE double get_level_value(Kernel* kernel, Index level_index) {
  return kernel->metrics.levels[level_index].value();
}
}

Bins get_histogram_bins(const core::Tally& tally, unsigned max_bin_count) {
  const auto [start, width, counts] = tally.histogram(max_bin_count);
  Bins bins(emscripten::val::array());
  for (std::size_t index = 0; index < counts.size(); ++index) {
    emscripten::val bin = emscripten::val::object();
    bin.set("from", start + static_cast<double>(index) * width);
    bin.set("to", start + static_cast<double>(index + 1) * width);
    bin.set("count", counts[index]);
    bins.set(index, bin);
  }
  return bins;
}

Bytes encode_sketch(const core::Tally& tally) { return Bytes(copy_to_js(tally.encode_sketch_bytes())); }

namespace {

/// Returns the index of the new element, or a negated core::Status.
template <class Metric>
std::int32_t append_metric(std::vector<Metric>& list, Metric metric) {
  const core::Status status = core::check_can_append(list);
  if (status != core::Status::ok) return -static_cast<std::int32_t>(status);
  list.push_back(std::move(metric));
  return static_cast<std::int32_t>(list.size() - 1);
}

std::int32_t add_tally(Kernel& kernel) { return append_metric(kernel.metrics.tallies, {}); }

std::int32_t add_level(Kernel& kernel, double initial_value) {
  return append_metric(
      kernel.metrics.levels,
      kernel.metrics.create_level(initial_value, kernel.get_settings().start_time, kernel.scheduler.now()));
}

core::Summary get_tally_summary(Kernel& kernel, Index tally_index) {
  return kernel.metrics.tallies[tally_index].compute_summary();
}

double get_tally_quantile(Kernel& kernel, Index tally_index, double probability) {
  return kernel.metrics.tallies[tally_index].quantile(probability);
}

Bins get_tally_histogram(Kernel& kernel, Index tally_index, unsigned max_bin_count) {
  return get_histogram_bins(kernel.metrics.tallies[tally_index], max_bin_count);
}

core::LevelSummary get_level_summary(Kernel& kernel, Index level_index) {
  return kernel.metrics.levels[level_index].compute_summary(kernel.scheduler.now());
}

OptionalBytes encode_unless_empty(const core::Tally& tally) {
  return OptionalBytes(tally.count() > 0 ? encode_sketch(tally) : emscripten::val::undefined());
}

OptionalBytes encode_tally_sketch(Kernel& kernel, Index tally_index) {
  return encode_unless_empty(kernel.metrics.tallies[tally_index]);
}

OptionalBytes encode_wait_sketch(Kernel& kernel, Index resource_id, bool is_reneged) {
  const auto& resource = kernel.resources[resource_id];
  return encode_unless_empty(is_reneged ? resource.reneged_wait : resource.wait);
}

bool has_random_streams(Kernel& kernel) { return !kernel.streams.empty(); }

}  // namespace

EMSCRIPTEN_BINDINGS(statistics) {
  using core::LevelSummary;
  using core::Summary;
  emscripten::register_type<Bins>("{ from: number; to: number; count: number }[]");
  emscripten::register_type<Bytes>("Uint8Array");
  emscripten::register_type<OptionalBytes>("Uint8Array | undefined");
  emscripten::value_object<Summary>("Summary")
      .field("count", &Summary::count)
      .field("mean", &Summary::mean)
      .field("sd", &Summary::sd)
      .field("min", &Summary::min)
      .field("max", &Summary::max)
      .field("p50", &Summary::p50)
      .field("p90", &Summary::p90)
      .field("p95", &Summary::p95)
      .field("p99", &Summary::p99);
  emscripten::value_object<LevelSummary>("LevelSummary")
      .field("mean", &LevelSummary::mean)
      .field("min", &LevelSummary::min)
      .field("max", &LevelSummary::max);
  emscripten::function("addTally", &add_tally);
  emscripten::function("getTallySummary", &get_tally_summary);
  emscripten::function("getTallyQuantile", &get_tally_quantile);
  emscripten::function("getTallyHistogram", &get_tally_histogram);
  emscripten::function("encodeTallySketch", &encode_tally_sketch);
  emscripten::function("encodeWaitSketch", &encode_wait_sketch);
  emscripten::function("hasRandomStreams", &has_random_streams);
  emscripten::function("addLevel", &add_level);
  emscripten::function("getLevelSummary", &get_level_summary);
}

}  // namespace tickless::wasm
