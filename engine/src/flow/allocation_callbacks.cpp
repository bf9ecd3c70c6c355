// The parts of NetworkExecutor that the JointAllocator calls, through the kernel.
#include "tickless/flow/value_evaluator.hpp"

namespace tickless::core {

bool NetworkExecutor::is_condition_met(const ResourceRequest& request) {
  const NetworkInstance& network = state_.instances[resources_[request.resource].client_index];
  const Index condition = network.model->stations[request.resource - network.first_resource].condition;
  return ValueEvaluator(*this, state_.customers[request.owner], request.owner).evaluate_condition(condition);
}

double NetworkExecutor::get_visit_priority(const ResourceRequest& request, Index alternative_index) {
  // kInvalidIndex + 1 is 0, the position of the priority in the queue.
  const Index slot = get_network(request.owner).model->first_visit_priority_slot + (alternative_index + 1);
  return state_.get_slots(request.owner)[slot];
}

double NetworkExecutor::get_setup_value(const ResourceRequest& request) {
  return state_.get_attribute(request.owner, get_station(request.owner).model->setup_attribute);
}

double NetworkExecutor::draw_setup_time(const ResourceRequest& request) {
  return evaluate_value(request.owner, get_station(request.owner).model->setup_time, "setup");
}

double NetworkExecutor::draw_unit_duration(ResourceId resource_id, UnitDuration kind) {
  const Index network_index = resources_[resource_id].client_index;
  const NetworkInstance& network = state_.instances[network_index];
  const CompiledPool& pool = network.model->get_pool(resource_id - network.first_resource);
  return ValueEvaluator(*this, network_index).evaluate_value(kind == UnitDuration::uptime ? pool.uptime : pool.repair);
}

void NetworkExecutor::on_joint_start(RequestId request_id, const StartDetails& details) {
  if (!details.is_first_start) return;
  ObjectPool<ResourceRequest>& requests = resources_.get_request_pool();
  const CustomerId id = requests[request_id].owner;
  Customer& customer = state_.customers[id];
  customer.service_start_time = scheduler_.now();
  for (RequestId part_id = details.acquired_parts; part_id != kInvalidIndex;) {
    const RequestId next_id = std::exchange(requests[part_id].link, customer.acquired_parts);
    customer.acquired_parts = std::exchange(part_id, next_id);
  }
  const StationState& station = state_.stations[customer.station];
  if (station.steps.should_run_start_steps) run_start_steps(id, details.alternative_index);
  if (station.model->alternatives.empty() || requests[request_id].role == RequestRole::batch_member) return;
  const Selector service = station.model->alternatives[details.alternative_index].service;
  if (service.has_value()) requests[request_id].remaining_time = evaluate_value(id, service, "service");
}

void NetworkExecutor::on_available(ResourceId queue_id) {
  const NetworkInstance& network = state_.instances[resources_[queue_id].client_index];
  const Index station_index = network.first_station + (queue_id - network.first_resource);
  if (!std::exchange(state_.stations[station_index].is_listed_as_available, true))
    state_.available_stations.push_back(station_index);
  if (!state_.is_allocating) schedule_notification();
}

void NetworkExecutor::on_capacity_changed(ResourceId resource_id) {
  const Resource& servers = resources_[resource_id];
  if (servers.is_joint) return;  // on_available() follows.
  const NetworkInstance& network = state_.instances[servers.client_index];
  unblock_upstream(network.first_station + (resource_id - network.first_resource));
}

}  // namespace tickless::core
