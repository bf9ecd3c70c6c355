#pragma once

#include <cstdint>
#include <optional>

#include "tickless/containers/trivial_vector.hpp"
#include "tickless/resource/resource_allocator.hpp"

namespace tickless::core {

/// The grant or the eviction of an untimed request.
struct GrantNotification {
  RequestId request;
  bool is_eviction;     ///< If true, the receiver must cancel the request.
  Index evictor_owner;  ///< The `owner` of the evicting request, or kInvalidIndex if it is not a process's.
};

/// The allocator's listener for the resources of processes. It queues the grants and evictions of untimed requests;
/// timed requests start, stop and resume with no notification.
///
/// Grants are suspended while a notification is unread, so that all the losers of a race can be withdrawn before any of
/// them is granted.
class HostRequestQueue {
 public:
  class Listener {
   public:
    Listener(HostRequestQueue& queue, const Resources& resources) : queue_(queue), resources_(resources) {}

    void on_started(RequestId id, bool /*is_first_start*/) {
      if (id == queue_.submitted_request_) {
        queue_.submitted_request_ = kInvalidIndex;  // An immediate start requires no notification.
      } else if (resources_.get_request(id).remaining_time == kUntimed) {
        queue_.enqueue_notification({id, false, kInvalidIndex});
      }
    }

    void on_evicted(RequestId id, RequestId evictor) {
      if (resources_.get_request(id).remaining_time != kUntimed) return;
      const bool has_host_evictor =
          evictor != kInvalidIndex &&
          resources_[resources_.get_request(evictor).resource].owner_kind == ResourceOwnerKind::host;
      queue_.enqueue_notification({id, true, has_host_evictor ? resources_.get_request(evictor).owner : kInvalidIndex});
    }

    void on_capacity_changed(ResourceId /*resource_id*/) {}

    bool can_grant(ResourceId resource_id) {
      if (queue_.are_grants_suspended_) queue_.suspended_resources_.push_back(resource_id);
      return !queue_.are_grants_suspended_;
    }

   private:
    HostRequestQueue& queue_;
    const Resources& resources_;
  };

  /// Calls ResourceAllocator::submit_request(). A request that starts immediately causes no notification.
  void submit_request(Resources& resources, Scheduler& scheduler, ResourceId resource_id, RequestId id,
                      const RequestParameters& parameters) {
    Listener listener(*this, resources);
    submitted_request_ = id;
    ResourceAllocator(resources, scheduler, listener).submit_request(resource_id, id, parameters);
    submitted_request_ = kInvalidIndex;
  }

  /// Calls ResourceAllocator::release_units().
  void release_units(Resources& resources, Scheduler& scheduler, RequestId id) {
    Listener listener(*this, resources);
    ResourceAllocator(resources, scheduler, listener).release_units(id);
  }

  /// Calls ResourceAllocator::cancel_request(), and suspends grants, because more cancellations may follow.
  void cancel_request(Resources& resources, Scheduler& scheduler, RequestId id, CancelReason reason);

  /// Suspends grants until the next call to take_notification().
  void suspend_grants() { are_grants_suspended_ = true; }

  /// Returns whether take_notification() must be called before any more of the model runs.
  [[nodiscard]] bool has_pending_notification() const { return are_grants_suspended_; }

  /// Resumes grants up to the next notification, and returns it. Its request may have been cancelled since.
  std::optional<GrantNotification> take_notification(Resources& resources, Scheduler& scheduler);

 private:
  void enqueue_notification(const GrantNotification& notification) {
    notifications_.push_back(notification);
    are_grants_suspended_ = true;
  }

  TrivialVector<GrantNotification> notifications_;
  TrivialVector<ResourceId> suspended_resources_;
  std::uint32_t next_notification_index_ = 0;
  std::uint32_t next_resource_index_ = 0;
  bool are_grants_suspended_ = false;
  RequestId submitted_request_ = kInvalidIndex;
};

}  // namespace tickless::core
