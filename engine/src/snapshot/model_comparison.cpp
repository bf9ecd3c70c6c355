#include "tickless/snapshot/model_comparison.hpp"

#include <algorithm>
#include <bit>
#include <tuple>

namespace tickless::core {
namespace {

template <class List, class Projection>
bool have_equal_fields(const List& left_list, const List& right_list, Projection get_fields) {
  return std::ranges::equal(left_list, right_list, {}, get_fields, get_fields);
}

// Returns the path of the first item that is added, removed or moved, or an empty string.
template <class List>
std::string find_name_change(const char* key, const List& old_list, const List& new_list) {
  const auto get_name = [](const auto& item) -> const std::string& { return item.name; };
  const auto [old_item, new_item] = std::ranges::mismatch(old_list, new_list, {}, get_name, get_name);
  if (old_item == old_list.end() && new_item == new_list.end()) return {};
  const bool is_removal = new_item == new_list.end() || old_list.size() > new_list.size();
  return key + ('.' + (is_removal ? old_item->name : new_item->name));
}

bool have_same_resources(const Demand& old_demand, const Demand& new_demand) {
  const auto get_use = [](const DemandEntry& entry) {
    return std::tuple(entry.resource, entry.held_amount > 0, entry.acquired_amount > 0);
  };
  return have_equal_fields(old_demand.entries, new_demand.entries, get_use) &&
         have_equal_fields(old_demand.alternatives, new_demand.alternatives, &DemandAlternative::end_entry);
}

bool have_same_amounts(const Demand& old_demand, const Demand& new_demand) {
  return have_equal_fields(old_demand.entries, new_demand.entries, [](const DemandEntry& entry) {
    return std::tuple(entry.held_amount, entry.acquired_amount);
  });
}

auto get_symbol_fields(Symbol symbol) { return std::tuple(symbol.opcode, symbol.index); }

// Returns the key whose structure differs, or null.
const char* find_station_change(const CompiledStation& old_station, const CompiledStation& new_station) {
  const auto differs = [&](auto get_field) { return get_field(old_station) != get_field(new_station); };
  if (differs([](auto& station) { return std::tuple(station.options.discipline, station.options.shared); }))
    return "discipline";
  if (!have_same_resources(old_station.demand, new_station.demand)) return "resources, acquire or alternatives";
  if (differs([](auto& station) { return station.demand.options.max_batch_size; })) return "batchService.maxSize";
  if (differs([](auto& station) { return station.setup_time.has_value(); }) ||
      differs([](auto& station) { return get_symbol_fields(station.setup_attribute); })) {
    return "setup";
  }
  if (differs([](auto& station) { return bool{station.steps.should_order_queue}; }) ||
      differs([](auto& station) { return station.demand.options.has_priorities; })) {
    return "priority";
  }
  if (differs([](auto& station) { return station.demand.options.has_condition; })) return "waitUntil";
  if (differs([](auto& station) { return station.wait_target; })) return "waitTarget";
  if (differs([](auto& station) { return bool{station.steps.should_end_branches}; })) return "its role as a join";
  return differs([](auto& station) { return bool{station.steps.should_allocate_jointly}; }) ? "batchService or priority"
                                                                                            : nullptr;
}

}  // namespace

std::string ModelComparison::find_structural_change() const {
  for (const std::string& path : {find_name_change("sources", old_model_.sources, new_model_.sources),
                                  find_name_change("stations", old_model_.stations, new_model_.stations),
                                  find_name_change("resources", old_model_.resources, new_model_.resources),
                                  find_name_change("variables", old_model_.variables, new_model_.variables),
                                  find_name_change("attributes", old_model_.attributes, new_model_.attributes)}) {
    if (!path.empty()) return path;
  }
  for (Index index = 0; index < old_model_.attributes.size(); ++index) {
    if (old_model_.attributes[index].type != new_model_.attributes[index].type)
      return "the type of attributes." + old_model_.attributes[index].name;
  }
  for (Index index = 0; index < old_model_.get_source_count(); ++index) {
    const auto get_saturated_station = [&](const CompiledNetwork& model) {
      const CompiledSource& source = model.sources[index];
      return source.timing == CompiledSource::Timing::saturated ? model.routes[source.route].branches[0].destination
                                                                : kExit;
    };
    if (get_saturated_station(old_model_) != get_saturated_station(new_model_))
      return "sources." + old_model_.sources[index].name + ".saturated";
  }
  for (Index index = 0; index < old_model_.get_pool_count(); ++index) {
    if (std::string path = find_pool_change(index); !path.empty()) return path;
  }
  const auto differs = [&](auto get_field) { return get_field(old_model_) != get_field(new_model_); };
  if (differs([](auto& model) { return std::tuple(model.priority_slot, model.slot_count); }))
    return "whether the priority of a source is constant";
  if (differs([](auto& model) { return model.time_target; })) return "timeTarget";
  if (differs([](auto& model) { return std::tuple(model.interval, model.period_length); })) return "report.interval";
  const auto get_group_fields = [](auto& model) { return get_symbol_fields(model.group_attribute.value_or(Symbol{})); };
  return differs(get_group_fields) ? "report.groupBy" : "";
}

std::string ModelComparison::find_pool_change(Index pool_index) const {
  const CompiledPool& old_pool = old_model_.get_pool(pool_index);
  const CompiledPool& new_pool = new_model_.get_pool(pool_index);
  const bool is_station = pool_index < old_model_.get_station_count();
  const char* key = nullptr;
  if (old_pool.options.preemptive != new_pool.options.preemptive) {
    key = "preemptive";
  } else if (old_pool.failure_clock != new_pool.failure_clock ||
             !have_same_resources(old_pool.repair_demand, new_pool.repair_demand)) {
    key = "failures";
  } else if (is_station) {
    key = find_station_change(old_model_.stations[pool_index], new_model_.stations[pool_index]);
  }
  if (key == nullptr) return {};
  const bool is_phrase = std::string_view(key).find(' ') != std::string_view::npos;
  return (is_station ? "stations." : "resources.") + old_pool.name + (is_phrase ? ": " : ".") + key;
}

bool ModelComparison::has_new_capacity(Index pool_index) const {
  const CompiledPool& old_pool = old_model_.get_pool(pool_index);
  const CompiledPool& new_pool = new_model_.get_pool(pool_index);
  return old_pool.options.capacity != new_pool.options.capacity ||
         old_pool.schedule_spec.repeat != new_pool.schedule_spec.repeat ||
         !have_equal_fields(old_pool.schedule_spec.steps, new_pool.schedule_spec.steps,
                            [](StepSchedule::Step step) { return std::tuple(step.time, step.value); });
}

bool ModelComparison::has_new_arrival_process(Index source_index) const {
  const CompiledSource& old_source = old_model_.sources[source_index];
  const CompiledSource& new_source = new_model_.sources[source_index];
  return old_source.timing != new_source.timing || !is_same_value(old_source.interarrival, new_source.interarrival) ||
         old_source.rates != new_source.rates || old_source.times != new_source.times ||
         !std::ranges::equal(old_source.state_transitions, new_source.state_transitions) ||
         !have_equal_fields(old_source.rate_states, new_source.rate_states,
                            [](CompiledRateState state) { return std::tuple(state.rate, state.duration); });
}

bool ModelComparison::has_new_service(Index station_index) const {
  const Selector old_service = old_model_.stations[station_index].service;
  const Selector new_service = new_model_.stations[station_index].service;
  const Index source_count =
      old_service.is_by_source() || new_service.is_by_source() ? old_model_.get_source_count() : 1;
  for (Index index = 0; index < source_count; ++index) {
    if (!is_same_value(old_model_.select_by_source(old_service, index),
                       new_model_.select_by_source(new_service, index)))
      return true;
  }
  return false;
}

bool ModelComparison::has_new_admission_rules(Index station_index) const {
  const CompiledStation& old_station = old_model_.stations[station_index];
  const CompiledStation& new_station = new_model_.stations[station_index];
  const auto get_limits = [](const CompiledStation& station) {
    return std::tuple(station.queue_capacity, station.demand.options.min_batch_size,
                      station.demand.options.batch_timeout);
  };
  return get_limits(old_station) != get_limits(new_station) ||
         !is_same_expression(old_station.condition, new_station.condition) ||
         !have_same_amounts(old_station.demand, new_station.demand) ||
         !have_equal_fields(old_station.demand.alternatives, new_station.demand.alternatives,
                            &DemandAlternative::min_wait);
}

bool ModelComparison::has_new_repair_crew(Index pool_index) const {
  return !have_same_amounts(old_model_.get_pool(pool_index).repair_demand,
                            new_model_.get_pool(pool_index).repair_demand);
}

bool ModelComparison::is_same_value(Index old_index, Index new_index) const {
  if (old_index == kInvalidIndex || new_index == kInvalidIndex) return old_index == new_index;
  const CompiledValue& old_value = old_model_.values[old_index];
  const CompiledValue& new_value = new_model_.values[new_index];
  if (old_value.form != new_value.form) return false;
  if (old_value.is_distribution()) return old_value.distribution == new_value.distribution;
  if (old_value.list != kInvalidIndex) {
    const CompiledList& old_list = old_model_.lists[old_value.list];
    const CompiledList& new_list = new_model_.lists[new_value.list];
    return old_list.values == new_list.values &&
           std::ranges::equal(old_list.cumulative_weights, new_list.cumulative_weights);
  }
  const auto get_cases = [](const CompiledNetwork& model, const CompiledSelection& selection) {
    return std::span(model.cases).subspan(selection.first_case, selection.end_case - selection.first_case);
  };
  const auto is_same_case = [&](SelectionCase old_case, SelectionCase new_case) {
    return old_case.key == new_case.key && is_same_value(old_case.target, new_case.target);
  };
  return is_same_expression(old_value.selection.expression, new_value.selection.expression) &&
         is_same_value(old_value.selection.default_target, new_value.selection.default_target) &&
         std::ranges::equal(get_cases(old_model_, old_value.selection), get_cases(new_model_, new_value.selection),
                            is_same_case);
}

bool ModelComparison::is_same_expression(Index old_position, Index new_position) const {
  if (old_position == kInvalidIndex || new_position == kInvalidIndex) return old_position == new_position;
  const auto get_fields = [](const Instruction& instruction) {
    return std::tuple(instruction.opcode, instruction.kind, instruction.index,
                      std::bit_cast<std::uint64_t>(instruction.number));
  };
  for (; get_fields(old_model_.program[old_position]) == get_fields(new_model_.program[new_position]);
       ++old_position, ++new_position) {
    if (old_model_.program[old_position].opcode == Opcode::stop) return true;
  }
  return false;
}

}  // namespace tickless::core
