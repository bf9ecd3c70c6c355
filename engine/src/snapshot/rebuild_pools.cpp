// The parts of RunBuilder that restore pools, their units and their queues.
#include <algorithm>
#include <cmath>

#include "tickless/snapshot/run_builder.hpp"

namespace tickless::core {
namespace {

constexpr double kMaxAmount = 0x1p40;
constexpr Index kMaxRestoredUnitCount = 4'000'000;

}  // namespace

UnitTable* RunBuilder::find_unit_table(ResourceId id) const {
  const Index table_index = resources_[id].joint.unit_table;
  return table_index == kInvalidIndex ? nullptr : &tables_.unit_tables[table_index];
}

bool RunBuilder::restore_pool(Index pool_index) {
  PoolDescription& pool = run_.pools[pool_index];
  Resource& resource = get_resource(pool_index);
  UnitTable* table = find_unit_table(pool_index);
  const auto unit_count = static_cast<double>(pool.units.size());
  const auto [cycle, step, step_count] = SnapshotAccess::get_cursor(resource.schedule);
  if (!check_valid(is_count(pool.capacity, table != nullptr ? unit_count : kUnlimited), "capacity") ||
      !check_valid(unit_count <= (table != nullptr ? UnitTable::kMaxUnitCount : 0), "unit count") ||
      !check_valid(!pool.shift || (pool.shift->step < step_count && is_count(pool.shift->cycle, 0x1p53)), "shift")) {
    return false;
  }
  resource.capacity = pool.capacity;
  resource.max_capacity = table != nullptr ? unit_count : std::max(resource.max_capacity, pool.capacity);
  cycle = pool.shift ? pool.shift->cycle : 0;
  step = pool.shift ? pool.shift->step : step_count;
  if (pool.shift) add_event(pool.shift->event, EventKind::shift, pool_index);
  add_event(pool.eviction, EventKind::eviction, pool_index);
  if (table != nullptr) {
    table->unit_ids.clear();
    table->idle_bits.clear();
    for (UnitDescription& unit : pool.units) {
      if (!add_unit(pool_index, *table, unit)) return false;
    }
  }
  if (!resource.shared) resource.limit = resource.capacity - resource.down;
  return true;
}

bool RunBuilder::add_unit(Index pool_index, UnitTable& table, UnitDescription& description) {
  const bool is_up = !description.is_down && !description.is_failure_pending;
  const bool is_waiting_for_crew = description.repair && description.repair->crew.empty();
  const bool has_valid_state =
      description.is_down ? !description.is_failure_pending && description.event.has_value() != is_waiting_for_crew
                          : !description.repair && (is_up || !description.event);
  if (!check_valid(has_valid_state && (table.failure_clock != FailureClock::none || (is_up && !description.event)) &&
                       (!description.repair || table.repair_queue != kInvalidIndex) &&
                       is_finite_amount(description.remaining_uptime),
                   "unit") ||
      !check_memory(check_can_append(tables_.units, kMaxRestoredUnitCount) == Status::ok)) {
    return false;
  }
  if (table.has_setup && !std::isnan(description.setup_value)) {
    const ValueType type = model_.stations[pool_index].setup_attribute.type;
    if (!convert_value(description.setup_value, type) || !convert_value(description.next_setup_value, type))
      return false;
  }
  const Index number = table.unit_ids.size();
  const Index unit_id = tables_.units.size();
  const Unit::State failed_state = description.is_down ? Unit::State::down : Unit::State::failure_pending;
  table.unit_ids.push_back(unit_id);
  tables_.units.push_back({.resource = pool_index,
                           .number = number,
                           .state = is_up ? Unit::State::up : failed_state,
                           .remaining_uptime = description.remaining_uptime,
                           .setup_value = description.setup_value,
                           .next_setup_value = description.next_setup_value});
  if (description.is_down && number < resources_[pool_index].capacity) get_resource(pool_index).down += 1;
  add_event(description.event, description.is_down ? EventKind::repair_completed : EventKind::failure, unit_id);
  tables_.unit_event_count += description.event ? 1 : 0;
  return true;
}

bool RunBuilder::restore_repairs(Index pool_index) {
  const PoolDescription& pool = run_.pools[pool_index];
  const UnitTable* table = find_unit_table(pool_index);
  if (table == nullptr || table->repair_queue == kInvalidIndex)
    return check_valid(pool.repair_watches.empty(), "wait for a resource");
  for (Index number = 0; number < pool.units.size(); ++number) {
    const std::optional<RepairDescription>& repair = pool.units[number].repair;
    if (!repair) continue;
    const RequestId id = allocate_request();
    if (id == kInvalidIndex || !check_valid(is_past_time(repair->arrival_time), "repair")) return false;
    tables_.units[table->unit_ids[number]].request = id;
    ResourceRequest& request = requests_[id];
    request.role = RequestRole::repair;
    request.resource = table->repair_queue;
    request.owner = table->unit_ids[number];
    request.arrival_time = repair->arrival_time;
    if (!add_sequence_number(id, repair->sequence_number, run_.next_joint_sequence_number)) return false;
    if (repair->crew.empty()) {
      waiting_ids_.push_back(id);
    } else if (!take_units(id, {})) {
      return false;
    }
    RequestId last_id = id;
    for (const HoldingDescription& holding : repair->crew) {
      const RequestId part_id = add_part(holding, id, RequestRole::acquired_part);
      if (part_id == kInvalidIndex) return false;
      last_id = requests_[last_id].link = part_id;
      get_resource(holding.pool).joint.repair_amount += holding.amount;
    }
  }
  return add_watches(table->repair_queue, pool.repair_watches);
}

// Returns a record for one untimed unit, or kInvalidIndex.
RequestId RunBuilder::allocate_request() {
  if (!check_memory(requests_.ensure_capacity() == Status::ok)) return kInvalidIndex;
  const RequestId id = requests_.allocate();
  requests_[id].amount = 1;
  requests_[id].remaining_time = kUntimed;
  return id;
}

bool RunBuilder::take_units(RequestId id, std::span<const Index> unit_numbers) {
  ResourceRequest& request = requests_[id];
  Resource& resource = get_resource(request.resource);
  const UnitTable* table = find_unit_table(request.resource);
  if (!check_valid(static_cast<double>(unit_numbers.size()) == (table != nullptr ? request.amount : 0), "holding"))
    return false;
  request.state = ResourceRequest::State::holding;
  request.has_started = true;
  resource.in_use += request.amount;
  if (resource.preemptive && request.role != RequestRole::acquired_part) evictable_ids_.push_back(id);
  Index* link = &request.first_unit;
  for (const Index number : unit_numbers) {
    if (!check_valid(number < table->unit_ids.size(), "unit number")) return false;
    Unit& unit = tables_.units[table->unit_ids[number]];
    if (!check_valid(unit.state != Unit::State::down && unit.request == kInvalidIndex, "unit number")) return false;
    unit.request = id;
    *std::exchange(link, &unit.next_unit) = table->unit_ids[number];
  }
  return true;
}

// Returns kInvalidIndex after an error. The caller links the part.
RequestId RunBuilder::add_part(const HoldingDescription& holding, RequestId owner_id, RequestRole role) {
  const bool is_resource = holding.pool >= model_.get_station_count() && holding.pool < model_.get_pool_count();
  if (!check_valid(is_resource && holding.amount >= 1 && is_count(holding.amount, kMaxAmount), "holding"))
    return kInvalidIndex;
  const RequestId id = allocate_request();
  if (id == kInvalidIndex) return id;
  ResourceRequest& part = requests_[id];
  const ResourceRequest& owner_request = requests_[owner_id];
  part.role = role;
  part.resource = holding.pool;
  part.amount = holding.amount;
  part.owner = owner_id;
  part.priority = owner_request.priority;
  part.sequence_number = owner_request.sequence_number;
  part.key = owner_request.resource;
  part.arrival_time = owner_request.arrival_time;
  return take_units(id, holding.unit_numbers) ? id : kInvalidIndex;
}

bool RunBuilder::add_sequence_number(RequestId id, std::uint64_t sequence_number, std::uint64_t next_sequence_number) {
  const ResourceId queue_id = requests_[id].resource;
  requests_[id].sequence_number = static_cast<double>(sequence_number);
  sequence_numbers_.emplace_back(resources_[queue_id].is_joint ? kInvalidIndex : queue_id, sequence_number);
  return check_valid(sequence_number < next_sequence_number, "order of arrival");
}

bool RunBuilder::link_requests() {
  std::ranges::sort(sequence_numbers_);
  if (!check_valid(std::ranges::adjacent_find(sequence_numbers_) == sequence_numbers_.end(), "order of arrival"))
    return false;
  for (const RequestId id : evictable_ids_) get_resource(requests_[id].resource).holders.insert(requests_, id);
  // The queues are still empty, so blocking starts no request.
  for (const auto& [id, downstream_index] : blocked_customers_)
    SnapshotAccess::block_customer(kernel_.create_executor(), id, downstream_index);
  std::ranges::sort(waiting_ids_, [&](RequestId left, RequestId right) {
    return ByKey::precedes(requests_[left], requests_[right]);
  });
  for (const RequestId id : waiting_ids_) {
    Resource& queue = get_resource(requests_[id].resource);
    queue.is_joint ? SnapshotAccess::enqueue_request({resources_, kernel_.scheduler}, id)
                   : queue.queue.push_back(requests_, id);
  }
  for (const StationState& station : state_.stations)
    SnapshotAccess::update_observation(kernel_.create_executor(), station);
  return true;
}

bool RunBuilder::add_watches(ResourceId queue_id, std::span<const WatchDescription> watches) {
  const JointState& joint = resources_[queue_id].joint;
  const Index first_node = joint.first_alternative == 0 ? 0 : tables_.alternatives[joint.first_alternative].first_entry;
  for (const auto& [entry, priority, head_sequence_number] : watches) {
    const Index node_index = first_node + entry;
    if (!check_valid(entry < joint.requested_resources.first_entry - first_node &&
                         !tables_.nodes[node_index].is_linked && std::isfinite(priority) &&
                         head_sequence_number < run_.next_joint_sequence_number,
                     "wait for a resource")) {
      return false;
    }
    DemandNode& node = tables_.nodes[node_index];
    node.is_linked = true;
    node.set_head(node_index, priority, static_cast<double>(head_sequence_number));
    watcher_nodes_.push_back(node_index);
  }
  return true;
}

bool RunBuilder::link_watchers() {
  const auto precedes = [&](Index left, Index right) {
    return ByArrival::precedes(tables_.nodes[left], tables_.nodes[right]);
  };
  std::ranges::sort(watcher_nodes_, precedes);
  return std::ranges::all_of(watcher_nodes_, [&](Index node_index) {
    WaitQueue<ByArrival>& watchers = get_resource(tables_.nodes[node_index].resource).joint.watchers;
    if (!check_valid(watchers.empty() || precedes(watchers.back(), node_index), "wait for a resource")) return false;
    watchers.push_back(tables_.nodes, node_index);
    return true;
  });
}

bool RunBuilder::finish_pool(Index pool_index) {
  PoolDescription& pool = run_.pools[pool_index];
  Resource& resource = get_resource(pool_index);
  if (UnitTable* table = find_unit_table(pool_index)) {
    for (const Index unit_id : table->unit_ids) {
      const Unit& unit = tables_.units[unit_id];
      const bool is_free = unit.request == kInvalidIndex;
      if (!check_valid(!is_free || unit.state != Unit::State::failure_pending, "unit")) return false;
      if (unit.number % 64 == 0) table->idle_bits.push_back(0);
      if (is_free && unit.state == Unit::State::up) table->idle_bits.back() |= std::uint64_t{1} << (unit.number % 64);
    }
  }
  // The observers follow from the blocked lists and the sources. Only their order is stored.
  WaitQueue<ByArrival>& observers = resource.joint.observers;
  if (!check_valid(pool.observer_stations.size() <= model_.stations.size(), "observer")) return false;
  for (const Index station_index : pool.observer_stations) {
    Index node_index = observers.front();
    while (node_index != kInvalidIndex && tables_.nodes[node_index].queue != station_index)
      node_index = tables_.nodes[node_index].next;
    if (node_index == kInvalidIndex) continue;
    observers.remove(tables_.nodes, node_index);
    observers.push_back(tables_.nodes, node_index);
  }
  resource.usage = pool.usage;
  resource.wait = std::move(pool.wait);
  resource.reneged_wait = std::move(pool.reneged_wait);
  return check_valid(is_past_time(pool.usage.start_time) && is_past_time(pool.usage.update_time), "usage statistic");
}

bool RunBuilder::restore_dirty_queues() {
  for (const ResourceId id : tables_.dirty_resources) get_resource(id).joint.is_dirty = false;
  tables_.dirty_resources.clear();
  for (const auto [pool_index, is_repair_queue] : run_.dirty_queues) {
    if (!check_valid(pool_index < run_.pools.size(), "queue")) return false;
    const UnitTable* table = find_unit_table(pool_index);
    const ResourceId id = !is_repair_queue ? pool_index : (table != nullptr ? table->repair_queue : kInvalidIndex);
    if (!check_valid(id != kInvalidIndex && resources_[id].is_joint, "queue")) return false;
    JointAllocator(resources_, kernel_.scheduler).mark_dirty(id);
  }
  return true;
}

}  // namespace tickless::core
