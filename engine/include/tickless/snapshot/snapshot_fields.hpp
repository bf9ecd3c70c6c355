#pragma once

#include <tuple>

#include "tickless/snapshot/run_description.hpp"
#include "tickless/snapshot/snapshot_access.hpp"

// The fields of each record in version 1 of the stored format, in order. Stored snapshots must open in later releases,
// so any change to a list requires a new kSnapshotVersion, and a reader for the old list.
//
// An integer or a boolean is unsigned LEB128, and a double is its 8 bytes. A string or a vector is its length followed
// by its items, and an optional is a boolean followed by the value, if there is one. A Tally is its buffered values,
// the Moments of the others, and their sketch in the format of sketch_encoding.hpp.
namespace tickless::core {

inline auto list_fields(PendingEvent& event) { return std::tie(event.time, event.sequence_number); }

inline auto list_fields(HoldingDescription& holding) {
  return std::tie(holding.pool, holding.amount, holding.unit_numbers);
}

inline auto list_fields(AcquisitionDescription& acquisition) {
  return std::tie(acquisition.holding, acquisition.station, acquisition.arrival_time);
}

inline auto list_fields(CustomerDescription& customer) {
  return std::tie(customer.source, customer.row, customer.fork, customer.entry_time, customer.attributes,
                  customer.priorities, customer.acquisitions);
}

inline auto list_fields(VisitorDescription& visitor) {
  return std::tie(visitor.customer, visitor.arrival_time, visitor.timeout);
}

inline auto list_fields(VisitDescription& visit) {
  return std::tie(visit.visitors, visit.remaining_time, visit.priority, visit.sort_key, visit.sequence_number,
                  visit.has_started, visit.is_in_setup, visit.timer, visit.server_numbers, visit.holdings);
}

inline auto list_fields(BlockedVisitDescription& blocked_visit) {
  return std::tie(blocked_visit.station, blocked_visit.visit);
}

inline auto list_fields(TransferDescription& transfer) {
  return std::tie(transfer.customer, transfer.station, transfer.route_name, transfer.event);
}

inline auto list_fields(ForkDescription& fork) {
  return std::tie(fork.parent, fork.join_station, fork.required_count, fork.depth);
}

inline auto list_fields(WatchDescription& watch) {
  return std::tie(watch.entry, watch.priority, watch.head_sequence_number);
}

inline auto list_fields(RepairDescription& repair) {
  return std::tie(repair.arrival_time, repair.sequence_number, repair.crew);
}

inline auto list_fields(UnitDescription& unit) {
  return std::tie(unit.is_down, unit.is_failure_pending, unit.event, unit.remaining_uptime, unit.setup_value,
                  unit.next_setup_value, unit.repair);
}

inline auto list_fields(ShiftDescription& shift) { return std::tie(shift.event, shift.cycle, shift.step); }

inline auto list_fields(UsageAccumulator& usage) {
  return std::tie(usage.start_time, usage.update_time, usage.duty_integral, usage.in_use_integral,
                  usage.blocked_integral, usage.queue_integral, usage.overtime_integral, usage.down_integral,
                  usage.setup_integral, usage.max_queue, usage.earlier_max_queue, usage.max_queue_start_time,
                  usage.arrived, usage.served, usage.reneged, usage.withdrawn, usage.preempted);
}

inline auto list_fields(PoolDescription& pool) {
  return std::tie(pool.name, pool.capacity, pool.shift, pool.eviction, pool.units, pool.repair_watches,
                  pool.observer_stations, pool.usage, pool.wait, pool.reneged_wait);
}

inline auto list_fields(SharingDescription& sharing) {
  return std::tie(sharing.server_count, sharing.virtual_time, sharing.update_time, sharing.completion);
}

inline auto list_fields(StationDescription& station) {
  return std::tie(station.waiting_visits, station.active_visits, station.blocked_visits, station.next_sequence_number,
                  station.watches, station.eligibility, station.eligibility_time, station.saturated_arrival,
                  station.next_saturated_position, station.sharing, station.rejected_count,
                  station.within_target_count);
}

inline auto list_fields(FlowCounters& counters) {
  return std::tie(counters.present_at_start, counters.arrived, counters.rejected, counters.reneged,
                  counters.within_target, counters.time);
}

inline auto list_fields(VisitCounters& counters) {
  return std::tie(counters.arrived, counters.served, counters.rejected, counters.reneged, counters.within_target,
                  counters.wait, counters.reneged_wait);
}

inline auto list_fields(Segment& segment) {
  return std::tie(segment.system, segment.pools, segment.usage, segment.duration);
}

inline auto list_fields(SourceDescription& source) {
  return std::tie(source.name, source.arrival, source.created_count, source.remaining_batch_size, source.time_position,
                  source.row, source.rate_state, source.rate_cursor.cycle_count, source.rate_cursor.area,
                  source.counters);
}

inline auto list_fields(StreamDescription& stream) {
  auto& words = stream.generator_state;
  return std::tie(stream.name, words[0], words[1], words[2], words[3], stream.position);
}

inline auto list_fields(Moments& moments) { return SnapshotAccess::get_fields(moments); }

inline auto list_fields(VariableDescription& variable) {
  return std::tuple_cat(std::tie(variable.name), SnapshotAccess::get_fields(variable.statistic));
}

inline auto list_fields(GroupDescription& group) { return std::tie(group.value, group.segment); }

inline auto list_fields(QueueReference& queue) { return std::tie(queue.pool, queue.is_repair_queue); }

inline auto list_fields(RunSettings& settings) {
  return std::tie(settings.seed, settings.replication, settings.stream_replication, settings.warmup);
}

inline auto list_fields(RunDescription& run) {
  return std::tie(run.settings, run.now, run.is_warming_up, run.is_deadlocked, run.has_mixed_statistics,
                  run.event_count, run.event_hash, run.next_event_sequence_number, run.next_joint_sequence_number,
                  run.background_event_count, run.attribute_names, run.texts, run.streams, run.routes, run.variables,
                  run.sources, run.pools, run.stations, run.transfers, run.forks, run.dirty_queues, run.intervals,
                  run.groups, run.completed_interval_count, run.open_interval_start_time, run.open_interval_totals);
}

}  // namespace tickless::core
