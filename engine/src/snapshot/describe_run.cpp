// Converts a run to its description. Equal states result in equal descriptions, whatever their record ids.
#include <algorithm>

#include "tickless/snapshot/resumable_run.hpp"
#include "tickless/snapshot/snapshot_access.hpp"

namespace tickless::core {
namespace {

class RunDescriber {
 public:
  explicit RunDescriber(const Kernel& kernel)
      : kernel_(kernel),
        state_(kernel.networks),
        resources_(kernel.resources),
        tables_(resources_.get_joint_tables()),
        network_(state_.instances[0]),
        model_(*network_.model),
        fork_numbers_(state_.forks.capacity(), kInvalidIndex) {}

  RunDescription describe_all(const RunSettings& settings) {
    run_.settings = settings;
    run_.now = kernel_.scheduler.now();
    run_.is_warming_up = kernel_.get_warmup_time() < kUnlimited;
    run_.is_deadlocked = network_.is_deadlocked;
    run_.has_mixed_statistics = network_.has_modified_capacity;
    std::tie(run_.event_count, run_.event_hash, run_.next_event_sequence_number) =
        SnapshotAccess::get_counters(kernel_.scheduler);
    run_.next_joint_sequence_number = static_cast<std::uint64_t>(tables_.next_sequence_number);
    run_.background_event_count = tables_.background_event_count;
    for (const CompiledAttribute& attribute : model_.attributes) run_.attribute_names.push_back(attribute.name);
    run_.texts = model_.texts;
    run_.texts.insert(run_.texts.end(), network_.extra_texts.begin(), network_.extra_texts.end());
    for (Index index = 0; index < network_.variables.size(); ++index)
      run_.variables.push_back({model_.variables[index].name, network_.variables[index]});
    describe_streams();
    for (Index index = 0; index < model_.get_source_count(); ++index) describe_source(state_.sources[index]);
    for (Index index = 0; index < model_.get_pool_count(); ++index) describe_pool(index);
    describe_customers();
    for (const ResourceId id : tables_.dirty_resources) run_.dirty_queues.push_back(describe_queue(id));
    describe_segments(network_.segments);
    return std::move(run_);
  }

 private:
  [[nodiscard]] OptionalEvent find_event(EventId id) const {
    const Slot* slot = SnapshotAccess::get_slots(kernel_.scheduler).find(id);
    return slot == nullptr ? OptionalEvent() : PendingEvent{slot->time, slot->sequence};
  }

  [[nodiscard]] ResourceId get_repair_queue(ResourceId id) const {
    const Index table_index = resources_[id].joint.unit_table;
    return table_index == kInvalidIndex ? kInvalidIndex : tables_.unit_tables[table_index].repair_queue;
  }

  [[nodiscard]] QueueReference describe_queue(ResourceId id) const {
    if (id < model_.get_pool_count()) return {id, false};
    Index pool_index = 0;
    while (get_repair_queue(pool_index) != id) ++pool_index;
    return {pool_index, true};
  }

  // A stream is described as if no draw had been prefetched.
  void describe_streams() {
    TrivialVector<StreamState> streams = network_.streams;
    const auto rewind_stream = [&](const DrawBuffer& buffer, Index value_index) {
      if (!buffer.empty()) DrawBuffer(buffer).discard(model_.values[value_index], streams);
    };
    for (const SourceState& source : state_.sources)
      rewind_stream(source.interarrival_draws, source.model->interarrival);
    for (const StationState& station : state_.stations) {
      rewind_stream(station.service_draws, station.model->service.shared_index);
      rewind_stream(station.patience_draws, station.model->patience.shared_index);
    }
    for (Index index = 0; index < streams.size(); ++index) {
      run_.streams.push_back({model_.stream_names[index], SnapshotAccess::get_state(streams[index].generator),
                              streams[index].sequence_position});
    }
    for (const Router& router : state_.routers) {
      if (router.get_rule() == RouteRule::fixed || router.get_rule() >= RouteRule::shortest_queue) continue;
      const auto [generator, position] = SnapshotAccess::get_router_state(router);
      run_.routes.push_back({router.get_route().stream_name, SnapshotAccess::get_state(generator), position});
    }
  }

  void describe_source(const SourceState& source) {
    run_.sources.push_back({source.model->name, std::nullopt, source.model->get_max_count() - source.remaining_count,
                            source.remaining_batch_size, source.time_position, source.row, source.rate_state,
                            source.rate_cursor, source.counters});
  }

  [[nodiscard]] std::vector<WatchDescription> describe_watches(ResourceId queue_id) const {
    const JointState& joint = resources_[queue_id].joint;
    std::vector<WatchDescription> watches;
    if (joint.first_alternative == 0) return watches;
    const Index first_entry = tables_.alternatives[joint.first_alternative].first_entry;
    for (Index index = first_entry; index < joint.requested_resources.first_entry; ++index) {
      const DemandNode& node = tables_.nodes[index];
      if (node.is_linked) watches.push_back({index - first_entry, node.priority, static_cast<std::uint64_t>(node.key)});
    }
    return watches;
  }

  void describe_pool(Index pool_index) {
    const Resource& resource = resources_[pool_index];
    PoolDescription& pool = run_.pools.emplace_back();
    pool.name = model_.get_pool(pool_index).name;
    pool.capacity = resource.capacity;
    if (const OptionalEvent event = find_event(resource.shift_event)) {
      const auto [cycle, step, step_count] = SnapshotAccess::get_cursor(resource.schedule);
      pool.shift = {*event, cycle, static_cast<Index>(step)};
    }
    pool.eviction = find_event(resource.eviction_event);
    if (resource.joint.unit_table != kInvalidIndex) {
      for (const Index unit_id : tables_.unit_tables[resource.joint.unit_table].unit_ids)
        pool.units.push_back(describe_unit(tables_.units[unit_id]));
    }
    if (const ResourceId id = get_repair_queue(pool_index); id != kInvalidIndex)
      pool.repair_watches = describe_watches(id);
    for (Index index = resource.joint.observers.front(); index != kInvalidIndex; index = tables_.nodes[index].next)
      pool.observer_stations.push_back(tables_.nodes[index].queue);
    pool.usage = resource.usage;
    pool.wait = resource.wait;
    pool.reneged_wait = resource.reneged_wait;
  }

  [[nodiscard]] UnitDescription describe_unit(const Unit& unit) const {
    UnitDescription description{unit.state == Unit::State::down,
                                unit.state == Unit::State::failure_pending,
                                find_event(unit.event),
                                unit.remaining_uptime,
                                unit.setup_value,
                                unit.next_setup_value,
                                std::nullopt};
    if (!description.is_down || unit.request == kInvalidIndex) return description;
    const ResourceRequest& request = resources_.get_request(unit.request);
    description.repair = {request.arrival_time, static_cast<std::uint64_t>(request.sequence_number), {}};
    for (RequestId id = request.link; id != kInvalidIndex; id = resources_.get_request(id).link)
      description.repair->crew.push_back(describe_holding(resources_.get_request(id)));
    return description;
  }

  [[nodiscard]] HoldingDescription describe_holding(const ResourceRequest& request) const {
    HoldingDescription holding{request.resource, request.amount, {}};
    for (Index unit_id = request.first_unit; unit_id != kInvalidIndex; unit_id = tables_.units[unit_id].next_unit)
      holding.unit_numbers.push_back(tables_.units[unit_id].number);
    return holding;
  }

  CustomerDescription describe_customer(CustomerId id) {
    const Customer& customer = state_.customers[id];
    const std::span slots(state_.get_slots(id), model_.slot_count);
    const auto first_priority = slots.begin() + static_cast<std::ptrdiff_t>(model_.attributes.size());
    CustomerDescription description{customer.source,
                                    customer.row,
                                    kInvalidIndex,
                                    customer.entry_time,
                                    {slots.begin(), first_priority},
                                    {first_priority, slots.end()},
                                    {}};
    if (customer.fork != kInvalidIndex) {
      if (fork_numbers_[customer.fork] == kInvalidIndex) {
        fork_numbers_[customer.fork] = fork_indices_.size();
        fork_indices_.push_back(customer.fork);
      }
      description.fork = fork_numbers_[customer.fork];
    }
    for (RequestId part_id = customer.acquired_parts; part_id != kInvalidIndex;) {
      const ResourceRequest& part = resources_.get_request(part_id);
      description.acquisitions.push_back({describe_holding(part), static_cast<Index>(part.key), part.arrival_time});
      part_id = part.link;
    }
    return description;
  }

  VisitDescription describe_visit(RequestId id) {
    const ResourceRequest& request = resources_.get_request(id);
    VisitDescription visit;
    for (; id != kInvalidIndex; id = resources_.get_request(id).link) {
      const ResourceRequest& part = resources_.get_request(id);
      if (part.role == RequestRole::held_part) {
        visit.holdings.push_back(describe_holding(part));
      } else {
        visit.visitors.push_back(
            {describe_customer(part.owner), part.arrival_time, find_event(state_.customers[part.owner].timeout_event)});
      }
    }
    const StationState& station = state_.stations[request.resource];
    if (request.state != ResourceRequest::State::blocked) {
      visit.remaining_time = station.steps.should_share_servers
                                 ? SnapshotAccess::get_completion_time(station.sharing_queue, request)
                                 : request.remaining_time;
    }
    if (station.is_fast_path_enabled) {
      // The fast path records no sort key.
      visit.sequence_number = run_.stations[request.resource].next_sequence_number++;
    } else {
      visit.priority = request.priority;
      visit.sort_key = request.key;
      visit.sequence_number = static_cast<std::uint64_t>(request.sequence_number);
    }
    visit.has_started = request.has_started;
    visit.is_in_setup = request.is_in_setup;
    if (request.has_timer) visit.timer = find_event(request.timer);
    visit.server_numbers = describe_holding(request).unit_numbers;
    return visit;
  }

  // Each customer is the target of an event, in a queue, in a blocked list, in a shared service or a fork's parent.
  void describe_customers() {
    run_.stations.resize(state_.stations.size());
    const SlotTable& slots = SnapshotAccess::get_slots(kernel_.scheduler);
    std::vector<const Slot*> events;
    for (Index index = 0; index < slots.capacity(); ++index) {
      if (get_owner(slots[index].tag.get_kind()) == EventOwner::network) events.push_back(&slots[index]);
    }
    std::ranges::sort(events, {}, &Slot::sequence);
    for (const Slot* event : events) describe_event(event->tag, {event->time, event->sequence});
    for (Index index = 0; index < state_.stations.size(); ++index) describe_station(index);
    // Describing a parent may append its own fork.
    for (Index position = 0; position < fork_indices_.size(); ++position) {
      const ForkState& fork = state_.forks[fork_indices_[position]];
      run_.forks.push_back({std::nullopt, fork.join_station, fork.required_count, fork.depth});
      if (fork.parent != kInvalidIndex) run_.forks.back().parent = describe_customer(fork.parent);
    }
  }

  void describe_event(EventTag tag, PendingEvent event) {
    const Index target = tag.get_target();
    if (tag.get_kind() == EventKind::arrival) {
      run_.sources[target].arrival = event;
    } else if (tag.get_kind() == EventKind::service_completed || tag.get_kind() == EventKind::setup_completed) {
      run_.stations[resources_.get_request(target).resource].active_visits.push_back(describe_visit(target));
    } else if (tag.get_kind() == EventKind::transfer) {
      const Index destination = state_.customers[target].destination;
      run_.transfers.push_back(
          {describe_customer(target), is_router(destination) ? kExit : destination,
           is_router(destination) ? state_.routers[destination - kFirstRouter].get_route().stream_name : "", event});
    }
  }

  void describe_station(Index station_index) {
    const StationState& station = state_.stations[station_index];
    const Resource& servers = resources_[station_index];
    StationDescription& description = run_.stations[station_index];
    for (const RequestId id : SnapshotAccess::list_jobs(station.sharing_queue))
      description.active_visits.push_back(describe_visit(id));
    description.waiting_visits.reserve(servers.queue.size());
    for (RequestId id = servers.queue.front(); id != kInvalidIndex; id = resources_.get_request(id).next)
      description.waiting_visits.push_back(describe_visit(id));
    for (CustomerId id = station.blocked_list_head; id != kInvalidIndex; id = state_.customers[id].next) {
      const Customer& customer = state_.customers[id];
      description.blocked_visits.push_back({customer.station, describe_visit(customer.server_request)});
    }
    if (!station.is_fast_path_enabled && !servers.is_joint)
      description.next_sequence_number = static_cast<std::uint64_t>(servers.next_sequence_number);
    description.watches = describe_watches(station_index);
    description.eligibility = find_event(servers.joint.eligibility_event);
    description.eligibility_time = servers.joint.eligibility_time;
    description.saturated_arrival = find_event(station.saturated_event);
    description.next_saturated_position = station.next_saturated_position;
    SharingDescription& sharing = description.sharing;
    std::tie(sharing.server_count, sharing.virtual_time, sharing.update_time) =
        SnapshotAccess::get_sharing_clock(station.sharing_queue);
    sharing.completion = find_event(station.sharing_event);
    description.rejected_count = station.rejected_count;
    description.within_target_count = station.within_target_count;
  }

  void describe_segments(const SegmentTable& segments) {
    run_.intervals = segments.intervals;
    for (const auto [value, group_index] : segments.group_keys)
      run_.groups.push_back({value, segments.groups[group_index]});
    run_.completed_interval_count = segments.completed_interval_count;
    run_.open_interval_start_time = segments.open_start_time;
    run_.open_interval_totals = segments.open_totals;
  }

  const Kernel& kernel_;
  const NetworkState& state_;
  const Resources& resources_;
  const JointTables& tables_;
  const NetworkInstance& network_;
  const CompiledNetwork& model_;
  RunDescription run_;
  std::vector<Index> fork_numbers_;    // By index in NetworkState::forks.
  TrivialVector<Index> fork_indices_;  // The inverse.
};

}  // namespace

RunDescription describe_run(const ResumableRun& run) {
  return RunDescriber(run.get_kernel()).describe_all(run.settings);
}

}  // namespace tickless::core
