#include "tickless/resource/resource.hpp"

#include "tickless/resource/joint_allocator.hpp"

namespace tickless::core {
namespace {

// An eviction check visits this many holders before it uses the index by priority.
constexpr std::uint32_t kMaxLinearHolderCount = 32;

}  // namespace

UsageAccumulator Resource::get_usage(double now) const {
  UsageAccumulator totals = usage;
  accumulate_usage(totals, now);
  return totals;
}

ResourceStats Resource::get_stats(double now) const {
  const UsageAccumulator totals = get_usage(now);
  ResourceStats stats = compute_resource_stats(totals, now - totals.start_time);
  stats.waiting = get_queue_length();
  stats.max_queue = std::max({totals.max_queue, totals.earlier_max_queue, get_queue_length()});
  return stats;
}

void Resource::update_holder_amounts(double priority, double change) {
  // Nodes are never removed, so a mostly unused cache is dropped. The preceding updates pay for its reconstruction.
  if (holder_amounts.size() > 2 * holders.size()) return holder_amounts.clear();
  holder_amounts.add(static_cast<std::int32_t>(priority), change);
}

ResourceId Resources::add(const ResourceOptions& options, double now) {
  Resource& resource = resources_.emplace_back();
  static_cast<ResourceOptions&>(resource) = options;
  resource.limit = options.shared ? kUnlimited : options.capacity;
  resource.max_capacity = options.capacity;
  resource.usage = {.start_time = now, .update_time = now};
  return size() - 1;
}

UsageAccumulator Resources::split_usage(ResourceId id, double time) {
  Resource& resource = resources_[id];
  const UsageAccumulator totals = resource.get_usage(time);
  resource.usage.earlier_max_queue = std::max(totals.earlier_max_queue, totals.max_queue);
  resource.usage.max_queue = 0;
  resource.usage.max_queue_start_time = time;
  return totals;
}

void Resources::assign_fifo_keys(ResourceId id, double priority) {
  Resource& resource = resources_[id];
  for (RequestId request_id = resource.queue.front(); request_id != kInvalidIndex;
       request_id = requests_[request_id].next) {
    set_sort_key(requests_[request_id], resource, {.priority = priority});
    resource.next_sequence_number += 1;
  }
}

void Resources::reset_stats(double now) {
  for (Resource& resource : resources_) {
    resource.usage = {.start_time = now, .update_time = now};
    resource.wait.reset();
    resource.reneged_wait.reset();
  }
}

bool Resources::can_fit_by_eviction(const Resource& resource, double priority, double amount, double limit) const {
  double required_amount = resource.in_use + amount;
  std::uint32_t visited_count = 0;
  for (RequestId id = resource.holders.back();
       required_amount > limit && id != kInvalidIndex && requests_[id].priority > priority; id = requests_[id].prev) {
    if (++visited_count == kMaxLinearHolderCount && ensure_holder_amounts(resource)) {
      return resource.in_use + amount - resource.holder_amounts.sum_above(static_cast<std::int32_t>(priority)) <= limit;
    }
    required_amount -= requests_[id].amount;
  }
  return required_amount <= limit;
}

// Returns false if there is no memory for the cache, or the resource is joint, and so may have fractional priorities.
bool Resources::ensure_holder_amounts(const Resource& resource) const {
  if (resource.is_joint) return false;
  if (!resource.holder_amounts.empty()) return true;
  if (!can_allocate_with_reserve(std::size_t{4} * PrioritySums::kBytesPerPriority * resource.holders.size())) {
    return false;
  }
  for (RequestId id = resource.holders.front(); id != kInvalidIndex; id = requests_[id].next) {
    resource.holder_amounts.add(static_cast<std::int32_t>(requests_[id].priority), requests_[id].amount);
  }
  return true;
}

bool Resources::are_all_events_idle(Scheduler& scheduler) {
  std::size_t idle_count = joint_tables_.unit_event_count;
  for (const ResourceId id : scheduled_resources_) {
    if (!scheduler.is_pending(resources_[id].shift_event)) continue;
    if (!resources_[id].is_joint && can_shift_admit_request(resources_[id])) return false;
    ++idle_count;
  }
  return idle_count == scheduler.size() && !JointAllocator(*this, scheduler).can_start_after_shifts_and_repairs();
}

bool Resources::can_shift_admit_request(const Resource& resource) const {
  const double max_capacity = resource.schedule.get_max_future_value();
  if (resource.blocked_upstream_count > 0 && max_capacity > resource.blocked) return true;
  if (resource.shared) return resource.in_use > resource.blocked && max_capacity > resource.blocked;
  if (resource.queue.empty()) return false;
  const ResourceRequest& head = requests_[resource.queue.front()];
  if (can_fit_by_eviction(resource, head.priority, head.amount, max_capacity)) return true;
  // A capacity decrease evicts holders that would never release their units.
  return !resource.holders.empty() && resource.schedule.get_min_future_value() < resource.in_use &&
         resource.blocked + head.amount <= max_capacity;
}

}  // namespace tickless::core
