#include <algorithm>
#include <numeric>

#include "tickless/model/rate_states.hpp"
#include "tickless/model/section_compilers.hpp"

namespace tickless::core {
namespace {

void sort_arrival_times(CompiledSource& source) {
  if (std::ranges::is_sorted(source.times)) return;
  source.rows = sort_indices(static_cast<Index>(source.times.size()), source.times.data(),
                             [](const void* context, Index left, Index right) {
                               const auto* times = static_cast<const double*>(context);
                               return times[left] < times[right];
                             });
  std::vector<double> sorted_times(source.times.size());
  for (Index index = 0; index < source.rows.size(); ++index) sorted_times[index] = source.times[source.rows[index]];
  source.times = std::move(sorted_times);
}

void compile_timing(SourceSpec& spec, const ModelPath& path, ValueCompiler& compiler, CompiledSource& source) {
  using enum CompiledSource::Timing;
  CompiledNetwork& network = compiler.network;
  if (spec.rate && spec.rate->constant > 0) {
    spec.interarrival = Exponential{std::min(1 / spec.rate->constant, kMaxParameterMagnitude)};
  }
  if (spec.saturated) {
    source.timing = saturated;
  } else if (spec.interarrival && !spec.interarrival->is_sequence()) {
    compiler.symbols.has_customer = false;
    source.interarrival = compiler.add_value(*spec.interarrival, path / "interarrival", ValueRole::duration);
    compiler.symbols.has_customer = true;
    network.is_traffic_static &= network.values[source.interarrival].mean >= 0;
  } else if (spec.rate) {
    source.timing = rate_schedule;
    source.rates = ScheduleIntegral(spec.rate->schedule);
    source.stream = compiler.add_stream(path);
    network.is_random |= source.rates.get_end_time() > 0;
  } else if (!spec.rate_states.empty()) {
    source.timing = rate_states;
    compile_rate_states(spec.rate_states, path / "rate" / "states", compiler.reporter, source);
    source.stream = compiler.add_stream(path);
    network.is_random = true;
  } else {
    // A sequence of intervals becomes a list of times, so that its customers have rows too.
    source.timing = listed_times;
    source.times = std::move(spec.interarrival ? spec.interarrival->values : spec.times);
    if (spec.interarrival) std::partial_sum(source.times.begin(), source.times.end(), source.times.begin());
    sort_arrival_times(source);
  }
}

void compile_priority(SourceSpec& spec, const ModelPath& path, ValueCompiler& compiler, CompiledSource& source) {
  CompiledNetwork& network = compiler.network;
  source.priority_value = compiler.add_values(spec.priority, path, ValueRole::priority);
  if (!source.priority_value.has_value()) return;
  if (!source.priority_value.is_by_source() && network.values.back().is_constant()) {
    const double priority = network.values.back().mean;
    source.priority = static_cast<std::int32_t>(std::clamp(priority, -0x1p31, 0x1p31 - 1));
    if (source.priority == priority) source.priority_value = {};
  }
  if (source.priority_value.has_value()) {
    source.priority = 0;
    if (network.priority_slot == kInvalidIndex) network.priority_slot = network.slot_count++;
  }
}

}  // namespace

void compile_sources(NetworkSpec& spec, ValueCompiler& compiler) {
  compiler.network.injection_source.timing = CompiledSource::Timing::injected;
  compiler.network.injection_source.route = compiler.add_fixed_route(kExit);
  for (std::size_t index = 0; index < spec.sources.size(); ++index) {
    SourceSpec& source_spec = spec.sources[index];
    CompiledSource& source = compiler.network.sources[index];
    const ModelPath path{"sources", source_spec.name};
    source.name = source_spec.name;
    source.limit = source_spec.limit ? static_cast<double>(*source_spec.limit) : kUnlimited;
    source.batch_size = static_cast<std::uint32_t>(source_spec.batch);
    source.has_route = source_spec.to.has_value();
    if (!source.has_route) source.route = compiler.add_fixed_route(kExit);
    for (auto& [name, route] : source_spec.to.entries) {
      if (source_spec.to.is_by_source && name != source.name) continue;
      source.route =
          compiler.add_route(route, source_spec.to.is_by_source ? path / "to" / "bySource" / name : path / "to");
    }
    compile_timing(source_spec, path, compiler, source);
    source.attributes = compiler.add_assignments(source_spec.attributes, path / "attributes");
    compile_priority(source_spec, path / "priority", compiler, source);
  }
}

}  // namespace tickless::core
