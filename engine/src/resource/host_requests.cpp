#include "tickless/resource/host_requests.hpp"

namespace tickless::core {

void HostRequestQueue::cancel_request(Resources& resources, Scheduler& scheduler, RequestId id, CancelReason reason) {
  Listener listener(*this, resources);
  suspend_grants();
  ResourceAllocator(resources, scheduler, listener).cancel_request(id, reason);
}

std::optional<GrantNotification> HostRequestQueue::take_notification(Resources& resources, Scheduler& scheduler) {
  Listener listener(*this, resources);
  while (true) {
    while (next_notification_index_ < notifications_.size()) {
      const GrantNotification notification = notifications_[next_notification_index_++];
      // A grant is obsolete if the request has been evicted since.
      const ResourceRequest& request = resources.get_request(notification.request);
      const bool is_queued = request.state == ResourceRequest::State::waiting;
      if (request.has_started && request.remaining_time == kUntimed && is_queued == notification.is_eviction) {
        return notification;
      }
    }
    notifications_.clear();
    next_notification_index_ = 0;
    are_grants_suspended_ = false;
    if (!resources.get_joint_tables().dirty_resources.empty()) {
      JointAllocator(resources, scheduler).allocate_waiting_requests();
      continue;
    }
    if (next_resource_index_ == suspended_resources_.size()) break;
    ResourceAllocator(resources, scheduler, listener)
        .grant_waiting_requests(suspended_resources_[next_resource_index_++]);
  }
  suspended_resources_.clear();
  next_resource_index_ = 0;
  return std::nullopt;
}

}  // namespace tickless::core
