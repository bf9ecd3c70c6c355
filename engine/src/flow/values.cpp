// The parts of NetworkExecutor that evaluate and assign a customer's values.
#include "tickless/flow/value_evaluator.hpp"

namespace tickless::core {

// Only a distribution that all sources share is buffered, so the buffers' memory does not grow with `bySource`.
double NetworkExecutor::draw_slow_path(DrawBuffer& buffer, Selector StationRules::* member, CustomerId id) {
  const StationState& station = get_station(id);
  NetworkInstance& network = state_.instances[station.network];
  const Selector selector = station.model->*member;
  if (selector.is_by_source() || !network.model->values[selector.shared_index].is_distribution()) {
    return evaluate_value(id, selector, member == &StationRules::service ? "service" : "patience");
  }
  buffer.refill(network.model->values[selector.shared_index], network.streams);
  return buffer.pop();
}

// `key` names the value in an error. A preview leaves the random streams unchanged.
double NetworkExecutor::evaluate_value(CustomerId id, Selector selector, const char* key, bool is_preview) {
  const Customer& customer = state_.customers[id];
  const SourceState& source = state_.sources[customer.source];
  const Index value_index = state_.instances[source.network].model->select_by_source(selector, source.local_index);
  if (value_index == kInvalidIndex) [[unlikely]] {
    report_missing_entry(id, key);
    return 0;
  }
  ValueEvaluator evaluator(*this, source.network, customer.source, id);
  return is_preview ? evaluator.preview_value(value_index) : evaluator.evaluate_value(value_index);
}

void NetworkExecutor::run_assignments(CustomerId id, std::span<const CompiledAssignment> assignments) {
  NetworkInstance& network = get_network(id);
  for (const auto& [target_index, is_variable, selector] : assignments) {
    const std::string& name =
        is_variable ? network.model->variables[target_index].name : network.model->attributes[target_index].name;
    const double value = evaluate_value(id, selector, name.c_str());
    if (is_variable) {
      set_variable(network, target_index, value);
    } else {
      state_.get_slots(id)[target_index] = value;
    }
  }
}

void NetworkExecutor::set_variable(NetworkInstance& network, Index variable_index, double value) {
  network.variables[variable_index].set(scheduler_.now(), value);
  for (const Index station_index : network.model->variables[variable_index].dependent_stations) {
    const Resource& queue = resources_[network.first_resource + station_index];
    if (!queue.queue.empty() || queue.joint.is_observed)
      create_joint_allocator().mark_dirty(network.first_resource + station_index);
  }
}

}  // namespace tickless::core
