// The parts of JointAllocator that track individual units, for setups and failures.
#include <algorithm>
#include <bit>
#include <cmath>

#include "tickless/resource/joint_allocator.hpp"

namespace tickless::core {
namespace {

constexpr Index kBitsPerWord = 64;

void set_idle(UnitTable& table, Index number, bool is_idle) {
  std::uint64_t& word = table.idle_bits[number / kBitsPerWord];
  const std::uint64_t mask = std::uint64_t{1} << (number % kBitsPerWord);
  word = is_idle ? word | mask : word & ~mask;
}

// Returns the lowest number of an idle unit that is at least `min_number`, or kInvalidIndex.
Index find_idle_number(const UnitTable& table, Index min_number) {
  std::uint64_t mask = ~std::uint64_t{0} << (min_number % kBitsPerWord);
  for (Index index = min_number / kBitsPerWord; index < table.idle_bits.size(); ++index, mask = ~std::uint64_t{0}) {
    const std::uint64_t word = table.idle_bits[index] & mask;
    if (word != 0) return index * kBitsPerWord + static_cast<Index>(std::countr_zero(word));
  }
  return kInvalidIndex;
}

}  // namespace

void JointAllocator::update_units_on_duty(ResourceId resource_id, double previous_capacity) {
  const Resource& resource = get_resource(resource_id);
  TICKLESS_ASSERT(resource.max_capacity <= UnitTable::kMaxUnitCount);
  UnitTable& table = tables_.unit_tables[resource.joint.unit_table];
  for (Index number = table.unit_ids.size(); number < resource.max_capacity; ++number) {
    table.unit_ids.push_back(tables_.units.size());
    tables_.units.push_back({.resource = resource_id, .number = number});
    if (number % kBitsPerWord == 0) table.idle_bits.push_back(0);
    start_uptime(table.unit_ids.back());
  }
  double down_count = 0;
  const auto [min_capacity, max_capacity] = std::minmax(previous_capacity, resource.capacity);
  for (auto number = static_cast<Index>(min_capacity); number < max_capacity; ++number) {
    down_count += tables_.units[table.unit_ids[number]].state == Unit::State::down ? 1 : 0;
  }
  add_down_count(resource_id, resource.capacity > previous_capacity ? down_count : -down_count);
}

void JointAllocator::execute_unit_event(EventKind kind, Index unit_id) {
  --tables_.unit_event_count;
  ++tables_.background_event_count;
  Unit& unit = tables_.units[unit_id];
  unit.event = 0;
  const RequestId id = unit.request;
  if (kind == EventKind::failure) {
    unit.state = Unit::State::failure_pending;
    if (id == kInvalidIndex) return begin_downtime(unit_id);
    const RequestId primary_id = requests_[id].role == RequestRole::held_part ? requests_[id].owner : id;
    const ResourceRequest& request = requests_[primary_id];
    // An acquired or blocked unit fails when it is returned.
    if (request.state == ResourceRequest::State::holding && request.remaining_time != kUntimed) {
      evict_request(primary_id, kInvalidIndex);
    }
    return;
  }
  if (unit.number < get_resource(unit.resource).capacity) add_down_count(unit.resource, -1);
  start_uptime(unit_id);
  if (id == kInvalidIndex) return;
  for (RequestId part_id = std::exchange(requests_[id].link, kInvalidIndex); part_id != kInvalidIndex;) {
    get_resource(requests_[part_id].resource).joint.repair_amount -= requests_[part_id].amount;
    release_acquired_part(std::exchange(part_id, requests_[part_id].link));
  }
  release_units(id);
  requests_.free(id);
}

void JointAllocator::abort_unit_event(EventKind kind, Index unit_id) {
  if (kind == EventKind::repair_completed) return execute_unit_event(kind, unit_id);
  --tables_.unit_event_count;
  Unit& unit = tables_.units[unit_id];
  unit.event = 0;
  schedule_unit_event(unit_id, tables_.client->draw_unit_duration(unit.resource, UnitDuration::uptime), kind);
}

// Takes the lowest-numbered idle units, preferring one that requires no setup. The capacity guarantees that enough idle
// units are on duty.
void JointAllocator::assign_units(RequestId id) {
  ResourceRequest& request = requests_[id];
  Resource& resource = get_resource(request.resource);
  UnitTable& table = tables_.unit_tables[resource.joint.unit_table];
  Index number = find_idle_number(table, 0);
  if (table.has_setup) {
    const double value = tables_.client->get_setup_value(request);
    const auto get_unit = [&](Index unit_number) -> Unit& { return tables_.units[table.unit_ids[unit_number]]; };
    for (Index other_number = number; other_number < resource.capacity;
         other_number = find_idle_number(table, other_number + 1)) {
      const double other_value = get_unit(other_number).setup_value;
      if (other_value != value && !std::isnan(other_value)) continue;
      number = other_number;
      break;
    }
    Unit& unit = get_unit(number);
    if (std::isnan(unit.setup_value)) unit.setup_value = value;
    unit.next_setup_value = value;
    request.is_in_setup = unit.setup_value != value;
    if (request.is_in_setup) resource.in_setup += request.amount;
  }
  for (auto remaining_count = static_cast<Index>(request.amount); remaining_count > 0; --remaining_count) {
    TICKLESS_ASSERT(number < resource.capacity);
    set_idle(table, number, false);
    Unit& unit = tables_.units[table.unit_ids[number]];
    unit.request = id;
    unit.next_unit = std::exchange(request.first_unit, table.unit_ids[number]);
    if (remaining_count > 1) number = find_idle_number(table, number);
  }
}

void JointAllocator::unassign_units(RequestId id) {
  set_busy_clock(id, false);
  UnitTable& table = tables_.unit_tables[get_resource(requests_[id].resource).joint.unit_table];
  for (Index unit_id = std::exchange(requests_[id].first_unit, kInvalidIndex); unit_id != kInvalidIndex;
       unit_id = tables_.units[unit_id].next_unit) {
    Unit& unit = tables_.units[unit_id];
    unit.request = kInvalidIndex;
    unit.state == Unit::State::failure_pending ? begin_downtime(unit_id) : set_idle(table, unit.number, true);
  }
}

// A failure that is due now remains scheduled when the clock stops.
void JointAllocator::set_busy_clock(RequestId id, bool is_running) {
  const ResourceRequest& request = requests_[id];
  if (tables_.unit_tables[get_resource(request.resource).joint.unit_table].failure_clock != FailureClock::busy) return;
  for (Index unit_id = request.first_unit; unit_id != kInvalidIndex; unit_id = tables_.units[unit_id].next_unit) {
    Unit& unit = tables_.units[unit_id];
    if (is_running && unit.event == 0 && unit.state == Unit::State::up) {
      schedule_unit_event(unit_id, unit.remaining_uptime, EventKind::failure);
    } else if (!is_running && unit.event != 0 && scheduler_.get_event_time(unit.event) > scheduler_.now()) {
      unit.remaining_uptime = scheduler_.get_event_time(unit.event) - scheduler_.now();
      scheduler_.cancel(std::exchange(unit.event, 0));
      --tables_.unit_event_count;
    }
  }
}

void JointAllocator::start_uptime(Index unit_id) {
  Unit& unit = tables_.units[unit_id];
  UnitTable& table = tables_.unit_tables[get_resource(unit.resource).joint.unit_table];
  unit.state = Unit::State::up;
  unit.request = kInvalidIndex;
  set_idle(table, unit.number, true);
  if (table.failure_clock == FailureClock::none) return;
  unit.remaining_uptime = tables_.client->draw_unit_duration(unit.resource, UnitDuration::uptime);
  if (table.failure_clock == FailureClock::elapsed)
    schedule_unit_event(unit_id, unit.remaining_uptime, EventKind::failure);
}

void JointAllocator::schedule_unit_event(Index unit_id, double delay, EventKind kind) {
  ++tables_.unit_event_count;
  tables_.units[unit_id].event = scheduler_.schedule_internal_noinline(scheduler_.now() + delay, {kind, unit_id});
}

void JointAllocator::begin_downtime(Index unit_id) {
  Unit& unit = tables_.units[unit_id];
  const Resource& resource = get_resource(unit.resource);
  UnitTable& table = tables_.unit_tables[resource.joint.unit_table];
  unit.state = Unit::State::down;
  set_idle(table, unit.number, false);
  if (unit.number < resource.capacity) add_down_count(unit.resource, 1);
  if (table.repair_queue == kInvalidIndex) return start_repair(unit_id);
  if (const Status status = requests_.ensure_capacity(); status != Status::ok) [[unlikely]] {
    tables_.client->on_capacity_error(unit.resource, status);
    return start_repair(unit_id);
  }
  unit.request = requests_.allocate();
  submit_request(table.repair_queue, unit.request, {.owner = unit_id}, RequestRole::repair);
}

void JointAllocator::start_repair(Index unit_id) {
  const double duration = tables_.client->draw_unit_duration(tables_.units[unit_id].resource, UnitDuration::repair);
  schedule_unit_event(unit_id, duration, EventKind::repair_completed);
}

void JointAllocator::add_down_count(ResourceId resource_id, double change) {
  Resource& resource = update_usage(resource_id);
  resource.down += change;
  resource.limit = resource.capacity - resource.down;
  mark_changed(resource, resource_id);
}

}  // namespace tickless::core
