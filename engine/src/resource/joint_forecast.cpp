// The parts of JointAllocator that determine whether a waiting request could start in the future.
#include <algorithm>

#include "tickless/resource/joint_allocator.hpp"

namespace tickless::core {
namespace {

// The forecast treats resources independently, although their shifts or uptimes may never coincide. It is abandoned
// after this many shifts, failures and repairs that have started no request.
constexpr Index kMaxBackgroundEventCount = 1'000'000;

}  // namespace

bool JointAllocator::can_start_after_shifts_and_repairs() {
  if (tables_.resources.empty() || tables_.background_event_count > kMaxBackgroundEventCount) return false;
  const auto has_waiting_request = [&](ResourceId id) {
    const Resource& queue = get_resource(id);
    return queue.queue.empty() ? queue.joint.is_observed : requests_[queue.queue.front()].role != RequestRole::repair;
  };
  if (std::ranges::none_of(tables_.resources, has_waiting_request)) return false;

  TrivialVector<double> unavailable_amounts;
  for (ResourceId id = 0; id < resources_.size(); ++id) {
    const Resource& resource = get_resource(id);
    // A process's allocation is held indefinitely, unless a shift or a failure can evict it.
    const bool can_shift_evict = !resource.holders.empty() && resource.schedule.get_next_time() != kUnlimited &&
                                 resource.schedule.get_min_future_value() < resource.in_use;
    unavailable_amounts.push_back(can_shift_evict ? resource.blocked : resource.in_use - resource.joint.repair_amount);
  }
  // A unit that waits for its repair is unavailable until that repair is known to fit, which may depend on another.
  const auto add_waiting_repairs = [&](const UnitTable& table, double sign) {
    unavailable_amounts[tables_.units[table.unit_ids[0]].resource] +=
        sign * get_resource(table.repair_queue).queue.size();
  };
  TrivialVector<const UnitTable*> waiting_tables;
  for (const UnitTable& table : tables_.unit_tables) {
    if (table.repair_queue == kInvalidIndex || get_resource(table.repair_queue).queue.empty()) continue;
    add_waiting_repairs(table, 1);
    waiting_tables.push_back(&table);
  }
  for (bool has_changed = true; std::exchange(has_changed, false);) {
    for (const UnitTable*& table : waiting_tables) {
      if (table == nullptr || !can_fit_eventually(table->repair_queue, 1, false, unavailable_amounts)) continue;
      add_waiting_repairs(*std::exchange(table, nullptr), -1);
      has_changed = true;
    }
  }
  return std::ranges::any_of(tables_.resources, [&](ResourceId id) {
    const Resource& queue = get_resource(id);
    if (!has_waiting_request(id)) return false;
    if (queue.queue.empty()) {
      // If free units have been offered and no request has followed, its obstacle is a condition, not a capacity.
      const bool has_unused_units = tables_.dirty_resources.empty() && has_free_units(id);
      return !has_unused_units && can_fit_eventually(id, 1, false, unavailable_amounts);
    }
    const ResourceRequest& head = requests_[queue.queue.front()];
    if (!head.has_started && queue.joint.has_condition && !tables_.client->is_condition_met(head)) return false;
    if (get_readiness(queue, head, queue.joint.is_observed ? queue.joint.min_batch_size : 0).time == kUnlimited)
      return false;
    const bool can_evict = !queue.holders.empty() && requests_[queue.holders.back()].priority > head.priority;
    return can_fit_eventually(id, head.amount, head.has_started, can_evict ? std::span<double>() : unavailable_amounts);
  });
}

bool JointAllocator::can_fit_eventually(ResourceId queue_id, double amount, bool has_started,
                                        std::span<const double> unavailable_amounts) const {
  const auto can_fit = [&](ResourceId id, double required_amount) {
    const double unavailable_amount = unavailable_amounts.empty() ? 0 : unavailable_amounts[id];
    return required_amount == 0 || unavailable_amount + required_amount <= get_resource(id).get_max_future_capacity();
  };
  const Resource& queue = get_resource(queue_id);
  if (!can_fit(queue_id, amount)) return false;
  const JointState& joint = queue.joint;
  const double acquirer_count = has_started ? 0 : joint.get_smallest_batch_size();
  for (Index index = joint.first_alternative; index < joint.end_alternative; ++index) {
    const auto can_node_fit = [&](const DemandNode& node) {
      return can_fit(node.resource, node.held_amount + node.acquired_amount * acquirer_count);
    };
    if (std::ranges::all_of(get_nodes(tables_.alternatives[index]), can_node_fit)) return true;
  }
  return !queue.is_joint;
}

}  // namespace tickless::core
