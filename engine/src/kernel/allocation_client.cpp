#include "tickless/kernel/allocation_client.hpp"

#include "tickless/kernel/kernel.hpp"

namespace tickless::core {

bool KernelAllocationClient::can_grant() const { return !kernel_.host_requests.has_pending_notification(); }

bool KernelAllocationClient::is_condition_met(const ResourceRequest& request) {
  return kernel_.create_executor().is_condition_met(request);
}

double KernelAllocationClient::get_priority(const ResourceRequest& request, Index alternative_index) {
  return kernel_.create_executor().get_visit_priority(request, alternative_index);
}

RequestId KernelAllocationClient::get_claim_request(const ResourceRequest& request, ResourceId resource_id) {
  WaitId claim_id = kernel_.get_wait(request.owner).first_child;
  while (kernel_.get_wait(claim_id).target != resource_id) claim_id = kernel_.get_wait(claim_id).next_sibling;
  return kernel_.get_wait(claim_id).record;
}

double KernelAllocationClient::get_setup_value(const ResourceRequest& request) {
  return kernel_.create_executor().get_setup_value(request);
}

double KernelAllocationClient::draw_setup_time(const ResourceRequest& request) {
  return kernel_.create_executor().draw_setup_time(request);
}

double KernelAllocationClient::draw_unit_duration(ResourceId resource_id, UnitDuration kind) {
  const Resource& resource = kernel_.resources[resource_id];
  if (resource.client_index != kInvalidIndex) return kernel_.create_executor().draw_unit_duration(resource_id, kind);
  const UnitTable& table = kernel_.resources.get_joint_tables().unit_tables[resource.joint.unit_table];
  const auto& [distribution, stream] = table.duration_sources[static_cast<std::size_t>(kind)];
  return stream == kInvalidIndex ? distribution.get_lower_bound()
                                 : distribution.draw_sample(kernel_.streams[stream].get_generator());
}

void KernelAllocationClient::on_started(RequestId request_id, const StartDetails& details) {
  if (is_host_request(request_id)) {
    return HostRequestQueue::Listener(kernel_.host_requests, kernel_.resources)
        .on_started(request_id, details.is_first_start);
  }
  NetworkExecutor executor = kernel_.create_executor();
  executor.on_joint_start(request_id, details);
  // A process may have caused this start, and would not report its error.
  if (kernel_.networks.has_pending_notification && kernel_.resources.get_joint_tables().has_host_requests)
    executor.schedule_notification();
}

void KernelAllocationClient::on_evicted(RequestId request_id, RequestId evictor_id) {
  if (is_host_request(request_id))
    HostRequestQueue::Listener(kernel_.host_requests, kernel_.resources).on_evicted(request_id, evictor_id);
}

void KernelAllocationClient::on_available(ResourceId queue_id) { kernel_.create_executor().on_available(queue_id); }

void KernelAllocationClient::on_capacity_error(ResourceId queue_id, Status status) {
  const Index network_index = kernel_.resources[queue_id].client_index;
  if (network_index != kInvalidIndex) kernel_.create_executor().report_capacity_error(network_index, status);
}

bool KernelAllocationClient::is_host_request(RequestId request_id) const {
  return kernel_.resources[kernel_.resources.get_request(request_id).resource].owner_kind == ResourceOwnerKind::host;
}

}  // namespace tickless::core
