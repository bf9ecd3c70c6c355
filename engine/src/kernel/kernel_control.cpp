// The infrequent operations of Kernel: construction, resets, capacities, pauses and the events of resources.
#include "tickless/kernel/kernel.hpp"

namespace tickless::core {

[[gnu::noinline]] Kernel::Kernel(const Settings& settings) : KernelState(settings) {
  resources.set_client(allocation_client_);
}

[[gnu::noinline]] Kernel::~Kernel() = default;

[[gnu::noinline]] void Kernel::reset() {
  scheduler.reset(settings_.start_time);
  resources = {};
  resources.set_client(allocation_client_);
  host_requests = {};
  buffers = {};
  processes = {};
  networks = {};
  metrics = {};
  arrival_schedules.clear();
  for (Stream& stream : streams) stream.rewind_generator();
  fork_replication_.reset();
  warmup_time_ = stall_time_ = kInfiniteTime;
  stop();
}

Stream Kernel::create_stream(std::string_view name) const {
  Stream stream(Generator(settings_.seed, settings_.replication, name));
  if (fork_replication_) stream.reseed_generator(*fork_replication_);
  return stream;
}

void Kernel::reseed(std::uint64_t replication) {
  const std::uint64_t key = fork_replication_.emplace(get_fork_replication(replication, scheduler.now()));
  for (Stream& stream : streams) stream.reseed_generator(key);
  networks.clear_draw_buffers();
  for (Index index = 0; index < networks.instances.size(); ++index) seed_network(networks, index, settings_.seed, key);
  for (Index index = 0; index < networks.stations.size(); ++index) create_executor().redraw_service_times(index, false);
  if (networks.has_pending_notification) create_executor().schedule_notification();
}

[[gnu::noinline]] void Kernel::reset_stats() {
  resources.reset_stats(scheduler.now());
  buffers.reset_stats(scheduler.now());
  networks.reset_stats(scheduler.now());
  metrics.reset_stats(scheduler.now());
}

Status Kernel::set_warmup_time(double time) {
  if (!(time >= scheduler.now() && time < kInfiniteTime)) return Status::invalid_time;
  warmup_time_ = time;
  update_pause_limits();
  return Status::ok;
}

template <class Action>
void Kernel::call_with_owner_allocator(ResourceId resource_id, Action action) {
  if (resources[resource_id].owner_kind == ResourceOwnerKind::host) return call_with_host_allocator(action);
  NetworkExecutor listener(networks, resources, scheduler);
  action(listener.create_allocator());
}

[[gnu::noinline]] Status Kernel::set_capacity(ResourceId resource_id, double capacity) {
  const Resource& resource = resources[resource_id];
  if (resource.joint.unit_table != kInvalidIndex && capacity > UnitTable::kMaxUnitCount) return Status::limit;
  if (resource.client_index != kInvalidIndex) networks.instances[resource.client_index].has_modified_capacity = true;
  call_with_owner_allocator(resource_id, [&](auto allocator) { allocator.set_capacity(resource_id, capacity); });
  create_executor().finish_host_call();
  return Status::ok;
}

[[gnu::noinline]] Status Kernel::add_network(const std::shared_ptr<const CompiledNetwork>& model,
                                             NetworkInstanceOptions options) {
  options.seed = settings_.seed;
  options.replication = fork_replication_.value_or(settings_.replication);
  const Status status = core::add_network(networks, resources, scheduler, model, options);
  update_pause_limits();
  return status;
}

[[gnu::noinline]] bool Kernel::cancel_slow_path(EventId id) {
  const Slot* slot = scheduler.get_queue().find(id);
  if (slot == nullptr) return false;
  const EventTag tag = slot->tag;
  const EventKind kind = tag.get_kind();
  scheduler.cancel(id);
  if (get_owner(kind) == EventOwner::network) {
    create_executor().abort_event(tag);
  } else if (kind == EventKind::failure || kind == EventKind::repair_completed) {
    JointAllocator(resources, scheduler).abort_unit_event(kind, tag.get_target());
  } else if (kind == EventKind::notification) {
    create_executor().schedule_notification();  // The work that it stands for remains.
  } else {
    return true;
  }
  create_executor().finish_host_call();
  return true;
}

// A simulation that is run once and dropped must retain little, because no finalizer runs inside a synchronous loop.
// One that is drained repeatedly retains some capacity.
[[gnu::noinline]] void Kernel::release_unused_memory() {
  constexpr std::uint8_t kMaxDrainCount = 8;
  constexpr std::uint32_t kRetainedEventCount = 4096;
  if (drain_count_ == kMaxDrainCount) return scheduler.get_queue().trim(kRetainedEventCount);
  ++drain_count_;
  scheduler.get_queue().trim(0);
  networks.trim(resources);
  resources.get_request_pool().trim();
  processes.trim();
}

// Ends the warm-up and the intervals that precede `front`, and returns whether the run continues with that event.
[[gnu::noinline]] bool Kernel::pass_pause_times(const QueueEntry* front) {
  if (front == nullptr && scheduler.size() > 0) return false;  // Out of memory.
  while (pause_time_ < end_time_ && (front == nullptr || front->time > pause_time_)) {
    // An interval does not prolong a run.
    if (front == nullptr ? is_open_ended() : has_only_idle_events()) return false;
    scheduler.advance_to(pause_time_);
    create_executor().close_intervals(pause_time_);
    if (pause_time_ == warmup_time_) {
      reset_stats();
      warmup_time_ = kInfiniteTime;
    }
    update_pause_limits();
  }
  return front != nullptr && front->time <= pause_time_;
}

[[gnu::noinline]] DispatchResult Kernel::execute_resource_event(EventTag tag) {
  const EventKind kind = tag.get_kind();
  const Index target = tag.get_target();
  if (kind == EventKind::shift || kind == EventKind::eviction) {
    call_with_owner_allocator(target, [&](auto allocator) {
      kind == EventKind::shift ? allocator.change_shift(target) : allocator.evict_excess(target);
    });
  } else if (kind == EventKind::eligibility) {
    JointAllocator(resources, scheduler).make_head_eligible(target);
  } else if (kind != EventKind::notification) {
    JointAllocator(resources, scheduler).execute_unit_event(kind, target);
  }
  // No request starts between two simultaneous capacity changes, because the second might take its units off duty.
  const QueueEntry* front = kind == EventKind::shift && !resources.get_joint_tables().dirty_resources.empty()
                                ? scheduler.get_queue().front()
                                : nullptr;
  const bool has_next_shift = front != nullptr && front->time == scheduler.now() &&
                              scheduler.get_queue().get_slot(front->slot).tag.get_kind() == EventKind::shift;
  if (!has_next_shift) create_executor().finish_event(ProcessNotification::by_caller);
  if (!host_requests.has_pending_notification()) return get_network_result();
  // The host receives every grant and eviction as a shift, whichever event caused it.
  if (networks.has_pending_notification) create_executor().schedule_notification();
  return {EventKind::shift, 0};
}

}  // namespace tickless::core
