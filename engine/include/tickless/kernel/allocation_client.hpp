#pragma once

#include "tickless/resource/joint_state.hpp"

namespace tickless::core {

class Kernel;

/// Passes each call of joint allocation to the owner of its request: a network, or the host's processes.
class KernelAllocationClient final : public AllocationClient {
 public:
  explicit KernelAllocationClient(Kernel& kernel) : kernel_(kernel) {}

  [[nodiscard]] bool can_grant() const override;
  bool is_condition_met(const ResourceRequest& request) override;
  double get_priority(const ResourceRequest& request, Index alternative_index) override;
  RequestId get_claim_request(const ResourceRequest& request, ResourceId resource_id) override;
  double get_setup_value(const ResourceRequest& request) override;
  double draw_setup_time(const ResourceRequest& request) override;
  double draw_unit_duration(ResourceId resource_id, UnitDuration kind) override;
  void on_started(RequestId request_id, const StartDetails& details) override;
  void on_evicted(RequestId request_id, RequestId evictor_id) override;
  void on_available(ResourceId queue_id) override;
  void on_capacity_error(ResourceId queue_id, Status status) override;

 private:
  [[nodiscard]] bool is_host_request(RequestId request_id) const;

  Kernel& kernel_;
};

}  // namespace tickless::core
