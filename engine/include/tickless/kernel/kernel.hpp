#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string_view>
#include <vector>

#include "tickless/event/scheduler.hpp"
#include "tickless/flow/network_builder.hpp"
#include "tickless/flow/network_executor.hpp"
#include "tickless/kernel/allocation_client.hpp"
#include "tickless/kernel/dispatch_result.hpp"
#include "tickless/model/arrival_schedule.hpp"
#include "tickless/process/wait_machine.hpp"
#include "tickless/random/stream.hpp"
#include "tickless/resource/buffer_registry.hpp"
#include "tickless/resource/host_requests.hpp"
#include "tickless/resource/resource_allocator.hpp"
#include "tickless/statistics/metric_registry.hpp"

namespace tickless::core {

struct Settings {
  std::uint64_t seed = 0;
  std::uint64_t replication = 0;
  double start_time = 0;
};

/// The members of a Kernel that a copy duplicates.
struct KernelState : WaitMachine {
  static constexpr double kInfiniteTime = std::numeric_limits<double>::infinity();

  explicit KernelState(const Settings& settings) : WaitMachine(settings.start_time), settings_(settings) {}

  NetworkState networks;
  MetricRegistry metrics;
  std::vector<ArrivalSchedule> arrival_schedules;
  TrivialVector<Stream> streams;  ///< Kernel::reset() rewinds these instead of removing them.

 protected:
  // The end time, the horizon, the warm-up and the intervals share one comparison in dispatch_next(); stop(), the
  // journal and the event limit share another.
  double pause_time_ = kInfiniteTime;
  std::uint64_t pause_event_count_ = 0;

  double end_time_ = kInfiniteTime;
  double warmup_time_ = kInfiniteTime;
  std::uint64_t max_event_count_ = 0;
  double stall_time_ = kInfiniteTime;
  std::uint64_t stall_start_count_ = 0;
  bool is_stopped_ = false;
  bool has_no_end_time_ = true;
  std::uint8_t drain_count_ = 0;
  Settings settings_;
  std::optional<std::uint64_t> fork_replication_;  // From get_fork_replication(), after reseed().
};

/// The complete state of one simulation, and its dispatch loop. The host (JavaScript, or the native Simulation) calls
/// begin_run(), and then dispatch_next() until that returns a StopReason. The kernel never calls the host.
class Kernel : public KernelState {
 public:
  static constexpr std::uint64_t kUnlimitedCount = std::numeric_limits<std::uint64_t>::max();
  /// is_stalled() is true after this many events at one time. It exceeds EventQueue::kMaxEventCount.
  static constexpr std::uint64_t kMaxSimultaneousEventCount = 20'000'000;

  explicit Kernel(const Settings& settings = {});
  Kernel(const Kernel& other) : KernelState(other) { resources.set_client(allocation_client_); }
  Kernel& operator=(const Kernel& other) {
    KernelState::operator=(other);
    resources.set_client(allocation_client_);
    return *this;
  }
  ~Kernel();

  [[nodiscard]] const Settings& get_settings() const { return settings_; }

  /// Returns this simulation's random stream `name`, at its start or at that of the latest reseed().
  [[nodiscard]] Stream create_stream(std::string_view name) const;

  /// Takes every later draw from new streams, which `replication` and the current time determine, until reset(). The
  /// customers of networks who have not started draw their service times again.
  void reseed(std::uint64_t replication);

  /// Starts a run of at most `max_events` events, up to and including the time `until`. A paced run also passes a
  /// `horizon`, at which dispatch_next() returns StopReason::until unless the run has ended.
  void begin_run(double until, std::uint64_t max_events, double horizon = kInfiniteTime);

  /// Executes the engine's own events up to the first that requires the host, and advances the clock to it.
  [[gnu::always_inline]] DispatchResult dispatch_next() {
    // The fast path makes no call, and so saves no register.
    const QueueEntry& entry = scheduler.get_queue().get_ready_entry();
    if (entry.time <= pause_time_ && scheduler.get_event_count() < pause_event_count_) [[likely]] {
      const std::uint32_t slot = entry.slot;
      const EventKind kind = scheduler.get_queue().get_slot(slot).tag.get_kind();
      if (kind == EventKind::user || kind == EventKind::detailed || kind == EventKind::wake) [[likely]] {
        const EventTag tag = scheduler.dispatch_event(entry);
        return {kind, kind == EventKind::wake ? tag.get_target() : slot};
      }
    }
    return next_slow_path();
  }

  /// Returns `action` unless it is idle. Otherwise it executes the following events while they belong to
  /// processes, up to the first that requires the host. This lets the host resume consecutive processes without
  /// returning to dispatch_next(). Call it only from the dispatch loop, never inside a handler or a process.
  [[gnu::always_inline]] HostAction continue_dispatch(HostAction action) {
    while (action.is_idle()) {
      EventQueue& queue = scheduler.get_queue();
      // dispatch_next() refills a large queue, so that the host can prefetch its handlers.
      const QueueEntry* entry = queue.get_sorted_entries().empty() && queue.is_large() ? nullptr : queue.front();
      if (entry == nullptr || entry->time > pause_time_ || scheduler.get_event_count() >= pause_event_count_ ||
          get_owner(queue.get_slot(entry->slot).tag.get_kind()) != EventOwner::process) {
        break;
      }
      const EventTag tag = scheduler.dispatch_event(*entry);
      action = execute_event(tag.get_kind(), tag.get_target());
    }
    return action;
  }

  /// Dispatches exactly one event, whichever subsystem owns it.
  [[gnu::always_inline]] DispatchResult dispatch_single_event() {
    const QueueEntry* entry = scheduler.get_queue().front();
    if (entry == nullptr || entry->time > pause_time_) [[unlikely]] {
      if (!pass_pause_times(entry)) return DispatchResult(finish_run(entry));
    }
    const std::uint32_t slot = entry->slot;
    if (get_owner(scheduler.get_queue().get_slot(slot).tag.get_kind()) == EventOwner::resource &&
        has_only_idle_events()) [[unlikely]] {
      return DispatchResult(StopReason::empty);
    }
    const EventTag tag = scheduler.dispatch_event(*entry);
    if (get_owner(tag.get_kind()) == EventOwner::user) [[likely]] {
      return {tag.get_kind(), slot};
    }
    return execute_internal_event(tag);
  }

  /// Makes dispatch_next() return StopReason::stopped until the next begin_run().
  void stop();

  /// Enables or disables the journal, during a run or between runs.
  void set_observed(bool is_enabled);

  /// Restores the state after construction, and stops a run in progress.
  void reset();

  /// Restarts every statistic at the current time.
  void reset_stats();

  /// Calls reset_stats() at `time`, after every event at that time, once a run passes `time`. A run with no end time
  /// lasts until at least `time`. The reset is not an event, so it leaves the fingerprint unchanged. Replaces an
  /// earlier warm-up time. Returns Status::invalid_time unless `time` is finite and not in the past.
  Status set_warmup_time(double time);
  /// Returns the time of the pending reset, or infinity.
  [[nodiscard]] double get_warmup_time() const { return warmup_time_; }

  /// Returns whether kMaxSimultaneousEventCount events have run since a call first saw the current time. Call it
  /// between the slices of a run to detect an endless zero-delay loop.
  [[nodiscard]] bool is_stalled();

  /// Calls `action` with the allocator of the host's resources.
  template <class Action>
  void call_with_host_allocator(Action&& action) {
    HostRequestQueue::Listener listener(host_requests, resources);
    action(ResourceAllocator(resources, scheduler, listener));
  }

  /// Calls ResourceAllocator::set_capacity for any resource. Returns Status::limit if the resource has a UnitTable, and
  /// `capacity` exceeds its limit.
  Status set_capacity(ResourceId resource_id, double capacity);

  /// Calls core::add_network() with this kernel's seed and replication.
  [[nodiscard]] Status add_network(const std::shared_ptr<const CompiledNetwork>& model, NetworkInstanceOptions options);

  [[nodiscard]] NetworkExecutor create_executor() { return {networks, resources, scheduler}; }

  /// Calls Scheduler::cancel for a user, and then informs the event's owner if that is a network or a unit.
  bool cancel(EventId id) {
    return networks.instances.empty() && resources.get_joint_tables().units.empty() ? scheduler.cancel(id)
                                                                                    : cancel_slow_path(id);
  }

  [[nodiscard]] WaitMachine& get_wait_machine() { return *this; }

 private:
  [[nodiscard]] bool is_open_ended() const { return has_no_end_time_ && warmup_time_ == kInfiniteTime; }
  [[nodiscard]] bool has_only_idle_events() { return is_open_ended() && resources.has_only_idle_events(scheduler); }

  template <class Action>
  void call_with_owner_allocator(ResourceId resource_id, Action action);
  DispatchResult execute_internal_event(EventTag tag);
  DispatchResult execute_resource_event(EventTag tag);
  DispatchResult execute_network_events(EventTag tag);
  [[nodiscard]] DispatchResult get_network_result() const;
  bool cancel_slow_path(EventId id);
  DispatchResult next_slow_path();
  bool pass_pause_times(const QueueEntry* front);
  StopReason finish_run(const QueueEntry* front);
  [[nodiscard]] StopReason get_pause_reason() const;
  void update_pause_limits();
  void release_unused_memory();

  KernelAllocationClient allocation_client_{*this};
};

}  // namespace tickless::core
