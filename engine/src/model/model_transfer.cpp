#include "tickless/model/model_transfer.hpp"

#include <cstring>
#include <type_traits>

namespace tickless::core {
namespace {

// Writes each member that it visits to `output` or, if there is none, reads it from `input`.
class MemberCopier {
 public:
  TrivialVector<std::byte>* output = nullptr;
  const std::byte* input = nullptr;

  template <class... Members>
  void copy_all(Members&... members) {
    (copy_member(members), ...);
  }

  // A base's tail padding may hold members of the derived class, so the base is copied through a temporary.
  template <class Base>
  void copy_base(Base& base) {
    Base members = base;
    copy_member(members);
    if (output == nullptr) base = members;
  }

 private:
  [[gnu::noinline]] void copy_bytes(void* data, std::size_t byte_count) {
    if (byte_count == 0) return;
    if (output == nullptr) {
      std::memcpy(data, input, byte_count);
      input += byte_count;
      return;
    }
    const auto size = static_cast<Index>(output->size() + byte_count);
    if (size > output->capacity()) output->reserve(size + size / 4);
    output->resize(size);
    std::memcpy(output->end() - byte_count, data, byte_count);
  }

  template <class Member>
  void copy_member(Member& member) {
    if constexpr (std::is_trivially_copyable_v<Member>) {
      copy_bytes(&member, sizeof(Member));
    } else if constexpr (requires { member.visit_members(*this); }) {
      member.visit_members(*this);
    } else if constexpr (requires { member.resize(0); }) {
      copy_list(member);
    } else {
      copy_members(member);
    }
  }

  template <class List>
  [[gnu::noinline]] void copy_list(List& list) {
    using Item = std::remove_reference_t<decltype(*list.data())>;
    auto size = static_cast<Index>(list.size());
    copy_member(size);
    if constexpr (requires { List(size); }) {
      if (output == nullptr) list = List(size);
    } else {
      if (output == nullptr) list.resize(size);
    }
    if constexpr (std::is_trivially_copyable_v<Item>) {
      copy_bytes(list.data(), size * sizeof(Item));
    } else {
      for (Item& item : list) copy_member(item);
    }
  }

  void copy_members(Demand& demand) { copy_all(demand.entries, demand.alternatives, demand.options); }
  void copy_members(CompiledList& list) { copy_all(list.values, list.row_sources, list.cumulative_weights); }
  void copy_members(CompiledAttribute& attribute) { copy_all(attribute.name, attribute.type); }
  void copy_members(CompiledVariable& variable) {
    copy_all(variable.name, variable.initial_value, variable.dependent_stations);
  }
  void copy_members(ReportEntry& entry) { copy_all(entry.name, entry.probability, entry.expression); }
  void copy_members(MetricOperand& operand) { copy_all(operand.path); }

  void copy_members(CompiledValue& value) {
    copy_all(value.form, value.role, value.distribution, value.mean, value.list, value.stream, value.end_stream,
             value.selection, value.path);
  }

  void copy_members(CompiledRoute& route) {
    copy_all(route.rule, route.branches, route.stream_name, route.join_count, route.stream, route.selection,
             route.path);
  }

  void copy_members(CompiledSource& source) {
    copy_base<SourceRules>(source);
    copy_all(source.name, source.rates, source.rate_states, source.state_transitions, source.times, source.rows,
             source.attributes);
  }

  void copy_members(CompiledPool& pool) {
    auto& [steps, repeat] = pool.schedule_spec;
    copy_base<PoolRules>(pool);
    copy_all(pool.name, steps, repeat, pool.repair_demand);
    if (output == nullptr && !steps.empty()) pool.schedule = StepSchedule(steps, repeat);
  }

  void copy_members(CompiledStation& station) {
    copy_members(static_cast<CompiledPool&>(station));
    copy_base<StationRules>(station);
    copy_all(station.demand, station.alternatives, station.start_assignments, station.end_assignments,
             station.released_pools, station.saturated_sources);
  }

  void copy_members(CompiledNetwork& network) {
    copy_base<NetworkRules>(network);
    copy_all(network.sources, network.injection_source, network.stations, network.resources, network.values,
             network.lists, network.routes, network.program, network.cases, network.selector_tables,
             network.stream_names, network.paths, network.texts, network.attributes, network.variables,
             network.quantiles, network.metrics, network.metric_operands, network.sorted_metric_operands);
  }
};

}  // namespace

TrivialVector<std::byte> pack_network(const CompiledNetwork& network) {
  TrivialVector<std::byte> bytes;
  MemberCopier{.output = &bytes}.copy_all(const_cast<CompiledNetwork&>(network));  // A writer modifies no member.
  return bytes;
}

std::shared_ptr<const CompiledNetwork> unpack_network(std::span<const std::byte> bytes) {
  const auto network = std::make_shared<CompiledNetwork>();
  MemberCopier{.input = bytes.data()}.copy_all(*network);
  return network;
}

}  // namespace tickless::core
