// Saves, restores and forks runs. A function that fails appends its error to the list `errors` as [code, message], and
// returns null or undefined.
#include <emscripten/bind.h>

#include <array>
#include <memory>

#include "../network_output/network_output.hpp"
#include "model.hpp"
#include "tickless/snapshot/snapshot_format.hpp"

namespace tickless::wasm {
namespace {

using core::ResumableRun;

EMSCRIPTEN_DECLARE_VAL_TYPE(SnapshotErrorList);
EMSCRIPTEN_DECLARE_VAL_TYPE(ByteArray);
EMSCRIPTEN_DECLARE_VAL_TYPE(OptionalByteArray);
EMSCRIPTEN_DECLARE_VAL_TYPE(SectionList);

/// Returns whether there is an error.
bool append_error(const SnapshotErrorList& errors, const core::SnapshotError& error) {
  constexpr std::array kCodeNames{"", "INVALID_SNAPSHOT", "LIMIT_EXCEEDED", "INVALID_ARGUMENT"};
  if (!error.has_failed()) return false;
  append_item(errors, create_list({emscripten::val(kCodeNames[static_cast<std::size_t>(error.code)]),
                                   emscripten::val(error.message)}));
  return true;
}

bool copy_bytes(const ByteArray& array, core::TrivialVector<std::uint8_t>& bytes, const SnapshotErrorList& errors) {
  const auto length = array["length"].as<core::Index>();
  if (!core::can_allocate_with_reserve(length)) return !append_error(errors, core::create_memory_error());
  bytes.resize(length);
  emscripten::val(emscripten::typed_memory_view(length, bytes.data())).call<void>("set", array);
  return true;
}

std::unique_ptr<ResumableRun> take_run(core::RunResult result, const SnapshotErrorList& errors) {
  append_error(errors, result.error);
  return std::move(result.run);
}

std::unique_ptr<ResumableRun> start_run(const NetworkModel& model, double seed, double replication, double warmup) {
  const auto unsigned_seed = static_cast<std::uint64_t>(static_cast<std::int64_t>(seed));
  return std::make_unique<ResumableRun>(
      model.network, core::RunSettings{unsigned_seed, to_count(replication), to_count(replication), warmup});
}

ErrorRecord set_end_time(ResumableRun& run, double until) { return to_error_record(run.set_end_time(until)); }
double get_seed(ResumableRun& run) { return to_number(run.settings.seed); }
double get_replication(ResumableRun& run) { return to_number(run.settings.replication); }
double get_warmup(ResumableRun& run) { return run.settings.warmup; }

/// A negative `replication` retains the streams, and a null `model` retains the model.
std::unique_ptr<ResumableRun> create_fork(ResumableRun& run, double replication, const NetworkModel* model,
                                          bool should_reset_stats, const SnapshotErrorList& errors) {
  core::ForkOptions options{.should_reset_stats = should_reset_stats};
  if (replication >= 0) options.replication = to_count(replication);
  if (model != nullptr) options.model = model->network;
  return take_run(core::fork_run(run, options), errors);
}

OptionalByteArray save_run(ResumableRun& run, const ByteArray& model_json, const SnapshotErrorList& errors) {
  core::TrivialVector<std::uint8_t> model_bytes;
  if (!copy_bytes(model_json, model_bytes, errors)) return OptionalByteArray(emscripten::val::undefined());
  const core::SnapshotBytes snapshot = core::save_snapshot(run, model_bytes);
  return OptionalByteArray(append_error(errors, snapshot.error) ? emscripten::val::undefined()
                                                                : copy_to_js(snapshot.bytes));
}

/// Verifies a snapshot, and returns views of its model and its state.
SectionList split_snapshot(const ByteArray& array, const SnapshotErrorList& errors) {
  core::TrivialVector<std::uint8_t> bytes;
  if (!copy_bytes(array, bytes, errors)) return SectionList(emscripten::val::undefined());
  const core::SnapshotSections sections = core::open_snapshot(bytes);
  if (append_error(errors, sections.error)) return SectionList(emscripten::val::undefined());
  const auto create_view = [&](std::span<const std::uint8_t> section) {
    const auto offset = static_cast<std::size_t>(section.data() - bytes.data());
    return array.call<emscripten::val>("subarray", offset, offset + section.size());
  };
  return SectionList(create_list({create_view(sections.model_json), create_view(sections.state)}));
}

std::unique_ptr<ResumableRun> restore_run(const NetworkModel& model, const ByteArray& state,
                                          const SnapshotErrorList& errors) {
  core::TrivialVector<std::uint8_t> bytes;
  return copy_bytes(state, bytes, errors) ? take_run(core::restore_snapshot(model.network, bytes), errors) : nullptr;
}

}  // namespace

EMSCRIPTEN_BINDINGS(network_snapshot) {
  emscripten::register_type<SnapshotErrorList>("[code: string, message: string][]");
  emscripten::register_type<ByteArray>("Uint8Array");
  emscripten::register_type<OptionalByteArray>("Uint8Array | undefined");
  emscripten::register_type<SectionList>("[modelJson: Uint8Array, state: Uint8Array] | undefined");
  emscripten::class_<ResumableRun, emscripten::base<core::NetworkRun>>("ResumableRun")
      .constructor(&start_run)
      .function("setEndTime", &set_end_time)
      .function("getSeed", &get_seed)
      .function("getReplication", &get_replication)
      .function("getWarmup", &get_warmup)
      .function("fork", &create_fork, emscripten::allow_raw_pointers())
      .function("save", &save_run);
  emscripten::function("openSnapshot", &split_snapshot);
  emscripten::function("restoreRun", &restore_run);
}

}  // namespace tickless::wasm
