// Alters a valid snapshot, either field by field or byte by byte. The reader must reject the result, or return a run
// that can be continued, reported, forked and saved again.
#include <fuzzer/FuzzedDataProvider.h>

#include <cmath>
#include <cstdlib>
#include <limits>
#include <type_traits>
#include <vector>

#include "../network_generator.hpp"
#include "../snapshot_model.hpp"
#include "tickless/network.hpp"
#include "tickless/snapshot/snapshot_fields.hpp"
#include "tickless/snapshot/snapshot_format.hpp"

namespace tickless::core {
namespace {

// Modifies the field whose position in a depth-first traversal is `target_index`.
struct FieldMutator {
  FuzzedDataProvider& input;
  std::size_t target_index;
  std::size_t field_count = 0;

  bool is_target() { return field_count++ == target_index; }

  void visit_field(std::string& text) {
    if (is_target()) text = input.ConsumeRandomLengthString(4);
  }
  void visit_field(Tally& tally) {
    if (is_target()) tally.add(input.ConsumeIntegral<std::int8_t>());
  }
  void visit_field(double& number) {
    if (!is_target()) return;
    number = input.PickValueInArray({number + 1, number - 1, 0.0, 1.0, 2.0, -1.0, number / 2, 1e300, 0x1p31, kUnlimited,
                                     std::numeric_limits<double>::quiet_NaN()});
  }
  template <std::unsigned_integral Integer>
  void visit_field(Integer& integer) {
    if (!is_target()) return;
    const std::uint64_t value = integer;
    integer = static_cast<Integer>(input.PickValueInArray<std::uint64_t>(
        {value + 1, value - 1, 0, ~std::uint64_t{0}, input.ConsumeIntegralInRange<std::uint64_t>(0, 15)}));
  }
  template <class Value>
  void visit_field(std::optional<Value>& value) {
    if (is_target()) value = value ? std::optional<Value>() : Value{};
    if (value) visit_field(*value);
  }
  template <class Item>
  void visit_field(std::vector<Item>& items) {
    if (is_target()) {
      const std::size_t index = input.ConsumeIntegralInRange<std::size_t>(0, items.size());
      if (index < items.size() && input.ConsumeBool()) {
        items.erase(items.begin() + static_cast<std::ptrdiff_t>(index));
      } else {
        items.push_back(index < items.size() ? items[index] : Item{});
      }
    }
    for (Item& item : items) visit_field(item);
  }
  // Most fields are in segments, whose counters cannot affect the run.
  void visit_field(Segment& segment) {
    if (is_target() && !segment.pools.empty()) segment.pools.pop_back();
  }
  template <class Record>
    requires std::is_class_v<Record>
  void visit_field(Record& record) {
    std::apply([&](auto&... fields) { (visit_field(fields), ...); }, list_fields(record));
  }
};

std::vector<ResumableRun> create_runs() {
  std::vector<ResumableRun> runs;
  for (unsigned seed = 0; seed < 16; ++seed) {
    const tickless::CompiledNetwork network(seed < 10 ? snapshot_test::create_workshop_spec() : generate_network(seed));
    ResumableRun& run = runs.emplace_back(network.model(), RunSettings{seed, 0, 0, 0});
    static_cast<void>(run.set_end_time(6 + 2 * seed));
    static_cast<void>(run.advance());
    if (run.error().code != NetworkErrorCode::none) runs.pop_back();
  }
  return runs;
}

RunResult restore_with_altered_fields(const ResumableRun& run, FuzzedDataProvider& input) {
  RunDescription description = describe_run(run);
  FieldMutator counter{input, SIZE_MAX};
  counter.visit_field(description);
  for (int count = input.ConsumeIntegralInRange(1, 4); count > 0; --count) {
    FieldMutator{input, input.ConsumeIntegralInRange<std::size_t>(0, counter.field_count)}.visit_field(description);
  }
  return rebuild_run(run.get_model(), std::move(description));
}

RunResult restore_with_altered_bytes(const ResumableRun& run, FuzzedDataProvider& input) {
  const SnapshotBytes snapshot = save_snapshot(run, {});
  const std::span<const std::uint8_t> state = open_snapshot(snapshot.bytes).state;
  std::vector<std::uint8_t> bytes(state.begin(), state.end());
  for (int count = input.ConsumeIntegralInRange(1, 4); count > 0; --count) {
    bytes[input.ConsumeIntegralInRange<std::size_t>(0, bytes.size() - 1)] = input.ConsumeIntegral<std::uint8_t>();
  }
  return restore_snapshot(run.get_model(), bytes);
}

void continue_run(ResumableRun& run, bool should_report) {
  // A tiny step of the clock could be lost at a huge time, which stalls the run until the engine detects that.
  const double now = run.get_kernel().scheduler.now();
  if (now > 1e4 || run.set_end_time(now + (should_report ? 15 : 4)).code != NetworkErrorCode::none) return;
  if (run.advance() == NetworkRunStatus::failed || !should_report) return;
  static_cast<void>(detail::create_network_report(run.get_kernel(), 0, run.settings.warmup));
  const SnapshotBytes snapshot = save_snapshot(run, {});
  if (snapshot.error.has_failed() || open_snapshot(snapshot.bytes).error.has_failed()) std::abort();
}

}  // namespace
}  // namespace tickless::core

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace tickless::core;
  static const std::vector<ResumableRun> kRuns = create_runs();
  static_cast<void>(open_snapshot({data, size}));
  FuzzedDataProvider input(data, size);
  const ResumableRun& run = kRuns[input.ConsumeIntegralInRange<std::size_t>(0, kRuns.size() - 1)];
  const auto mode = input.ConsumeIntegralInRange(0, 7);
  RunResult result = mode < 2 ? restore_with_altered_bytes(run, input) : restore_with_altered_fields(run, input);
  if (result.run && mode % 2 == 1) result = fork_run(*result.run, {.replication = 1, .should_reset_stats = mode == 7});
  if (result.run) continue_run(*result.run, mode % 4 == 0);
  return 0;
}
