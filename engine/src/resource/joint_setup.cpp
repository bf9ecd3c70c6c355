// The parts of JointAllocator that configure queues.
#include <algorithm>

#include "tickless/resource/joint_allocator.hpp"

namespace tickless::core {

void JointAllocator::enable_joint_allocation(ResourceId resource_id) {
  Resource& resource = get_resource(resource_id);
  TICKLESS_ASSERT(!resource.shared);
  if (std::exchange(resource.is_joint, true)) return;
  resource.holder_amounts.clear();
  resource.joint.can_preempt = resource.preemptive;
  // The first alternative has no entry, and serves every queue that has no demand.
  if (tables_.alternatives.empty()) tables_.alternatives.push_back({});
  resource.joint.end_alternative = 1;
  tables_.resources.push_back(resource_id);
  tables_.next_sequence_number = std::max(tables_.next_sequence_number, resource.next_sequence_number);
  tables_.has_host_requests |= resource.usage.arrived > 0 || !resource.queue.empty();
}

void JointAllocator::set_demand(ResourceId queue_id, const Demand& demand, ResourceId resource_offset) {
  JointState& joint = get_resource(queue_id).joint;
  TICKLESS_ASSERT(get_resource(queue_id).is_joint && get_resource(queue_id).queue.empty());
  static_cast<DemandOptions&>(joint) = demand.options;
  if (demand.alternatives.empty()) return;
  const auto add_node = [&](const DemandEntry& entry) {
    tables_.nodes.push_back(
        {{}, {entry.resource + resource_offset, entry.held_amount, entry.acquired_amount}, queue_id});
  };
  const Index first_node = tables_.nodes.size();
  joint.first_alternative = tables_.alternatives.size();
  for (const auto& [first_entry, end_entry, min_wait] : demand.alternatives) {
    tables_.alternatives.push_back({first_node + first_entry, first_node + end_entry, min_wait});
  }
  joint.end_alternative = tables_.alternatives.size();
  for (const DemandEntry& entry : demand.entries) add_node(entry);

  joint.requested_resources.first_entry = joint.requested_resources.end_entry = tables_.nodes.size();
  for (const DemandEntry& entry : demand.entries) {
    const ResourceId resource_id = entry.resource + resource_offset;
    enable_joint_allocation(resource_id);
    joint.can_preempt |= get_resource(resource_id).preemptive;
    const std::span<DemandNode> nodes = get_nodes(joint.requested_resources);
    if (const auto node = std::ranges::find(nodes, resource_id, &DemandEntry::resource); node != nodes.end()) {
      node->held_amount += entry.held_amount;
    } else {
      add_node(entry);
      ++joint.requested_resources.end_entry;
    }
  }
}

ResourceId JointAllocator::add_demand_queue(std::span<const DemandEntry> entries, bool is_any,
                                            ResourceOwnerKind owner_kind) {
  Demand demand;
  for (const DemandEntry& entry : entries) {
    if (is_any || demand.entries.empty()) demand.alternatives.push_back({demand.entries.size()});
    demand.entries.push_back(entry);
    demand.alternatives.back().end_entry = demand.entries.size();
  }
  const ResourceId queue_id = resources_.add({.capacity = kUnlimited, .owner_kind = owner_kind}, scheduler_.now());
  enable_joint_allocation(queue_id);
  set_demand(queue_id, demand);
  return queue_id;
}

void JointAllocator::add_unit_table(ResourceId resource_id, const UnitOptions& options) {
  Resource& resource = get_resource(resource_id);
  TICKLESS_ASSERT(resource.is_joint && resource.in_use == 0);
  resource.joint.unit_table = static_cast<Index>(tables_.unit_tables.size());
  static_cast<UnitOptions&>(tables_.unit_tables.emplace_back()) = options;
  update_units_on_duty(resource_id, resource.capacity);
}

Status JointAllocator::check_can_add_failures(double unit_count) const {
  constexpr double kMaxTotalUnitCount = 1'000'000;
  const double total_count = tables_.units.size() + unit_count;
  if (total_count > kMaxTotalUnitCount || resources_.size() + 2 > kMaxObjectCount) return Status::limit;
  // The units may move to a block of twice their size, and each has an event.
  return can_allocate_with_reserve(static_cast<std::size_t>(total_count) * 3 * sizeof(Unit)) ? Status::ok
                                                                                             : Status::out_of_memory;
}

void JointAllocator::add_failures(ResourceId resource_id, UnitOptions& options, std::span<const DemandEntry> crew) {
  enable_joint_allocation(resource_id);
  // No process waits in a repair queue, so it is not one of the host's.
  if (!crew.empty()) options.repair_queue = add_demand_queue(crew, false, ResourceOwnerKind::network);
  add_unit_table(resource_id, options);
}

bool DurationSource::set_distribution(UnitDuration duration_kind, DistributionKind kind,
                                      std::span<const double> numbers) {
  distribution = kind == DistributionKind::kEmpirical
                     ? Distribution(std::vector<double>(numbers.begin(), numbers.end()))
                     : Distribution(kind, numbers[0], numbers[1], numbers[2]);
  return distribution.validate_parameters().is_ok() && distribution.get_lower_bound() >= 0 &&
         (duration_kind == UnitDuration::repair || std::ranges::max(numbers) > 0);
}

void JointAllocator::set_observed(ResourceId queue_id, bool is_observed) {
  JointState& joint = get_resource(queue_id).joint;
  if (std::exchange(joint.is_observed, is_observed) == is_observed) return;
  for (Index index = joint.requested_resources.first_entry; index < joint.requested_resources.end_entry; ++index) {
    WaitQueue<ByArrival>& observers = get_resource(tables_.nodes[index].resource).joint.observers;
    is_observed ? observers.push_back(tables_.nodes, index) : observers.remove(tables_.nodes, index);
  }
}

}  // namespace tickless::core
