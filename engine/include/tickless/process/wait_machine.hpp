#pragma once

#include <cstdint>
#include <utility>

#include "tickless/containers/assert.hpp"
#include "tickless/event/scheduler.hpp"
#include "tickless/process/process_state.hpp"
#include "tickless/resource/buffer_registry.hpp"
#include "tickless/resource/host_requests.hpp"

// The test build defines a lower limit, which an unoptimized program reaches quickly under a sanitizer.
#ifndef TICKLESS_MAX_IMMEDIATE_WAIT_COUNT
#define TICKLESS_MAX_IMMEDIATE_WAIT_COUNT 20'000'000
#endif

namespace tickless::core {

/// Why the WaitMachine rejected a call. A rejected call has no effect.
enum class WaitError : std::uint8_t {
  none,
  invalid_time,        ///< The deadline is in the past, or overflows.
  duration_too_small,  ///< DurationGuard rejected a duration.
  timeout_too_small,   ///< DurationGuard rejected a request's timeout.
  self_join,
  event_limit,
  record_limit,  ///< An ObjectPool is full.
  out_of_memory,
};

/// The index of a new process, wait or store entry, or an error.
struct AddResult {
  Index id = kInvalidIndex;
  WaitError error = WaitError::none;
};

/// The position of a new wait node: the root of a running process's tree, or the last child of `parent`.
struct WaitPosition {
  ProcessId process = kInvalidIndex;
  WaitId parent = kInvalidIndex;
};

/// The state that a WaitMachine operates on. It is the machine's base, so that `this` reaches all of it with no load.
struct ProcessEnvironment {
  explicit ProcessEnvironment(double start_time = 0) : scheduler(start_time) {}

  Scheduler scheduler;
  Resources resources;
  HostRequestQueue host_requests;
  BufferRegistry buffers;
  ProcessState processes;
};

/// The semantics of processes, for every host: timers, resources, stores, containers, signals, joins, race, all,
/// interrupts and the ownership of allocations. The host stores only code and values, in tables by index.
///
/// The host drives it in a loop. Every call that returns a HostAction is answered as HostActionKind describes, until
/// the action is `idle`. After any other modifying call, the host calls advance() and does the same.
///
///     action = machine.execute_event(kind, subject);   // For a dispatched process or resource event.
///     // On `resume`, run the process up to its next wait, and describe that wait from the root down:
///     race = machine.add_combinator({process}, WaitKind::race).id;
///     machine.add_get({process, race}, store, /*has_filter=*/false, kNoKey);
///     machine.add_timeout({process, race}, 5);
///     action = machine.submit_wait(process);           // `resume` again, if the wait is fulfilled immediately.
///
/// A change only marks a queue dirty, and advance() then processes the dirty queues in order. So no chain of grants
/// recurses, and the unfulfilled children of a race are withdrawn before any grant to them.
class WaitMachine : public ProcessEnvironment {
 public:
  static constexpr std::uint32_t kMaxImmediateWaitCount = TICKLESS_MAX_IMMEDIATE_WAIT_COUNT;
  /// The host limits a tree to this many levels of race and all, because withdrawal is recursive.
  static constexpr std::uint32_t kMaxDepth = 100;

  // Driving.

  /// Executes a dispatched event whose owner is EventOwner::process or EventOwner::resource.
  [[gnu::always_inline]] HostAction execute_event(EventKind kind, Index target_index) {
    get_state().immediate_wait_count = 0;
    if (kind == EventKind::wake && get_wake_reason(target_index) == WakeReason::sleep) [[likely]] {
      get_state().processes[target_index].status = ProcessStatus::running;
      return {HostActionKind::resume, target_index};
    }
    if (kind == EventKind::wake && get_wake_reason(target_index) == WakeReason::resume) {
      ProcessRecord& process_record = get_state().processes[get_wake_subject(target_index)];
      process_record.status = ProcessStatus::running;
      if (process_record.root != kInvalidIndex) release_root(process_record);
      if (!has_pending_work()) return {HostActionKind::resume, get_wake_subject(target_index)};
    }
    return execute_event_slow_path(kind, target_index);
  }
  /// Continues up to the next action.
  HostAction advance();
  /// Answers `test_item` or `offer_signal`, and continues.
  HostAction provide_verdict(Verdict verdict);
  /// Returns false if advance() would return `idle` after a call that returns no action.
  [[nodiscard]] bool has_pending_work() const {
    return !get_state().dirty_queues.empty() || !get_state().notifications.empty();
  }
  [[nodiscard]] Index get_operand() const { return get_state().operand; }
  /// Returns a node, for its `result`, `record`, `time` and `process`.
  [[nodiscard]] const WaitNode& get_wait(WaitId wait_id) const { return get_state().waits[wait_id]; }
  [[nodiscard]] const ProcessRecord& get_process(ProcessId process_id) const {
    return get_state().processes[process_id];
  }

  // Processes.

  /// Creates a process, which an event at the current time starts. No advance() is required.
  AddResult start_process();
  /// Creates a process that is already running, and that only events resume. It owns the wait of one callback.
  AddResult create_callback_process();
  /// Withdraws the process's wait, and resumes it with `interrupt` by an event. If it is not waiting, the interrupt
  /// replaces its next wait.
  void interrupt(ProcessId process_id);
  /// Ends a process, normally a running one: releases its allocations and resumes its joiners. The wait or the event
  /// of any other process is withdrawn first. `process_id` may be reused afterwards.
  void finish_process(ProcessId process_id, bool has_failed);

  // Waits. A node has no effect before submit_wait(). Arguments are validated by the host.

  /// The fast path of a lone add_timeout() and submit_wait(), with no node. No advance() is required. Returns false,
  /// with no effect, if the general path is required.
  [[gnu::always_inline]] bool try_sleep(ProcessId process_id, double delay) {
    ProcessRecord& process_record = get_state().processes[process_id];
    TICKLESS_ASSERT(process_record.status == ProcessStatus::running && process_record.root == kInvalidIndex);
    if (process_record.interrupt_count > 0) return false;
    process_record.event = scheduler.try_schedule(delay, {EventKind::wake, process_id}, 0);
    if (process_record.event == 0) return false;
    process_record.status = ProcessStatus::waiting;
    process_record.is_sleep_relative = true;
    return true;
  }
  /// The equivalent of try_sleep() for a lone add_deadline().
  bool try_sleep_until(ProcessId process_id, double time);
  /// The equivalent of try_sleep() for a lone timed add_request(). advance() is required if has_pending_work(), and its
  /// result is ProcessState::resumed_result.
  bool try_use(ProcessId process_id, ResourceId resource_id, RequestParameters parameters);
  /// An infinite `delay` or `time` never expires.
  AddResult add_timeout(WaitPosition wait_position, double delay);
  AddResult add_deadline(WaitPosition wait_position, double time);
  /// Adds a `use`, or an `acquire` if the duration is kUntimed. The id of a granted `acquire` is its allocation's id.
  /// An `acquire` on a queue from JointAllocator::add_demand_queue() requires an `acquire` child for each entry. Once
  /// it is fulfilled, the children whose `result` is 1 are the allocations.
  AddResult add_request(WaitPosition wait_position, ResourceId resource_id, const RequestParameters& parameters);
  /// The host stores the item under the entry `get_wait(id).record`. `key` is a hash of its lookup key, or kNoKey.
  AddResult add_put(WaitPosition wait_position, Index store_index, std::int32_t priority, double key);
  /// A get with a `key` considers only the items with that key, in O(log n), and is never retested. The host takes the
  /// item from the entry `get_wait(id).result`.
  AddResult add_get(WaitPosition wait_position, Index store_index, bool has_filter, double key);
  /// Adds a put to a container if `level_change` is positive, or else a get.
  AddResult add_transfer(WaitPosition wait_position, Index container_index, double level_change, std::int32_t priority);
  /// Without `is_verdict_required`, the next emit_signal() fulfills the wait with no `offer_signal` action.
  AddResult add_signal_wait(WaitPosition wait_position, SignalHandle& signal, bool is_verdict_required = true);
  /// `target_id` is kInvalidIndex for a process that has finished, and `has_failed` is then its outcome.
  AddResult add_join(WaitPosition wait_position, ProcessId target_id, bool has_failed);
  /// Adds a race, which requires at least one child, or an all.
  AddResult add_combinator(WaitPosition wait_position, WaitKind kind);
  /// Starts the running process's tree.
  HostAction submit_wait(ProcessId process_id);
  /// Frees the running process's tree without starting it, as after an error from add_…().
  void discard_wait(ProcessId process_id);

  // Operations that never wait.

  /// Returns the entry under which the host stores the item, or kInvalidIndex with no error if the store is full.
  AddResult try_put(Index store_index, std::int32_t priority, double key);
  /// Starts a get that was added at an empty WaitPosition. Once idle, its `result` is an entry or kInvalidIndex.
  HostAction try_get(WaitId wait_id);
  bool try_transfer(Index container_index, double level_change, std::int32_t priority);
  /// Offers a value to each waiter of `signal`, through `offer_signal`.
  HostAction emit_signal(SignalHandle signal);
  /// Must follow a change to the capacity or the schedule of a resource.
  void mark_resources_dirty();

  // Allocations, which must be held.

  void release_allocation(WaitId wait_id);
  /// Makes `owner_id` responsible for the allocation. With kInvalidIndex, only a release or an eviction ends it.
  void transfer_allocation(WaitId wait_id, ProcessId owner_id);
  /// Makes the allocation pass to the first joiner of its owner, if there is one, at the next finish_process().
  void mark_returned(WaitId wait_id) { get_state().waits[wait_id].is_returned = true; }

  // Event labels.

  static WakeReason get_wake_reason(Index target_index) {
    return static_cast<WakeReason>(target_index >> kWakeIndexBits);
  }
  static Index get_wake_subject(Index target_index) { return target_index & ((1U << kWakeIndexBits) - 1); }

 protected:
  // Only a whole Kernel is constructed or copied, so `auto machine = kernel.get_wait_machine()` does not compile.
  explicit WaitMachine(double start_time) : ProcessEnvironment(start_time) {}
  WaitMachine(const WaitMachine&) = default;
  WaitMachine(WaitMachine&&) = default;
  WaitMachine& operator=(const WaitMachine&) = default;
  WaitMachine& operator=(WaitMachine&&) = default;
  ~WaitMachine() = default;

 private:
  enum class Progress : std::uint8_t { no, yes, suspended, failed };

  static constexpr std::uint32_t kWakeIndexBits = 23;
  static_assert(ObjectPool<WaitNode>::kMaxRecordCount <= 1U << kWakeIndexBits && kWakeIndexBits + 2 <= kSlotBits);

  static Index make_wake_target(WakeReason reason, Index subject_index) {
    return static_cast<Index>(reason) << kWakeIndexBits | subject_index;
  }

  [[nodiscard]] ProcessState& get_state() { return processes; }
  [[nodiscard]] const ProcessState& get_state() const { return processes; }

  [[gnu::always_inline]] void free_tree(WaitId wait_id) {
    WaitNode& wait_node = get_state().waits[wait_id];
    if (wait_node.first_child != kInvalidIndex) free_children(wait_id);
    wait_node.is_in_tree = false;
    if (!wait_node.is_held) free_node(wait_id);
  }
  [[gnu::always_inline]] void release_root(ProcessRecord& process_record) {
    get_state().resumed_result = get_state().waits[process_record.root].result;
    free_tree(std::exchange(process_record.root, kInvalidIndex));
  }

  // wait_machine.cpp
  HostAction execute_event_slow_path(EventKind kind, Index target_index);
  void expire_request(RequestId request_id, bool is_served);
  HostAction resume_after_event(ProcessId process_id);
  HostAction take_notification();
  HostAction resume_process();
  void notify(HostActionKind kind, Index subject_index, Index operand = kInvalidIndex);
  void mark_dirty(bool& is_dirty, DirtyQueue queue);
  void mark_store_dirty(Index store_index);
  void mark_container_dirty(Index container_index);
  bool process_dirty_queue();
  void process_grants();
  bool continue_emit();

  // process_lifecycle.cpp
  void schedule_resume(ProcessId process_id, HostActionKind outcome);
  void withdraw_root_wait(ProcessId process_id);
  void withdraw_request(ProcessId process_id, RequestId request_id);
  void abort_wait(ProcessId process_id, HostActionKind outcome);
  void fail_wait(WaitId wait_id);
  void grant_allocation(WaitId wait_id);
  void end_allocation(WaitId wait_id, bool is_served);
  void evict_allocation(WaitId wait_id, ProcessId evictor_id);

  // wait_tree.cpp
  AddResult add_node(WaitPosition wait_position, WaitKind kind, Index target_index, Status record_status = Status::ok);
  void append_child(WaitId parent_id, WaitId child_id);
  bool fulfill_wait(WaitId wait_id);
  void fulfill_and_schedule(WaitId wait_id);
  void resolve_race(WaitId race_id, WaitId winner_id);
  void withdraw_wait(WaitId wait_id);
  void dequeue_wait(WaitId wait_id);
  void roll_back(WaitId wait_id);
  void free_children(WaitId wait_id);
  void free_node(WaitId wait_id);

  // wait_submission.cpp
  void begin_submission();
  bool continue_submission();
  void end_submission(WaitId root_id, bool is_fulfilled);
  void fail_submission();
  void visit_after_start(WaitId wait_id);
  void visit_all_child(WaitId all_id, WaitId child_id);
  void visit_race_child(WaitId race_id, WaitId child_id);
  WaitId start_timers(WaitId wait_id);
  void start_timer(WaitId wait_id);
  Progress start_leaf(WaitId wait_id);

  // leaf_submission.cpp
  Progress start_request(WaitId wait_id);
  Progress start_put(WaitId wait_id);
  Progress start_transfer(WaitId wait_id);

  // joint_waits.cpp
  void prepare_claims(WaitId wait_id);
  void grant_claims(WaitId wait_id);
  void withdraw_claims(WaitId wait_id);
  Progress check_joint_request(WaitId wait_id);

  // readiness_check.cpp
  void visit_after_check(WaitId wait_id);
  Progress check_leaf(WaitId wait_id);
  void reserve(double& value, double new_value);
  void undo_reservations(std::uint32_t count);

  // store_matching.cpp
  Progress test_item(WaitId get_id, Index item_index);
  Progress find_item(WaitId get_id, Index first_item, std::uint32_t max_depth = kInvalidIndex);
  Progress take_matching_item(WaitId get_id);
  Progress reserve_matching_item(WaitId get_id);
  void deliver_item(WaitId get_id, Index item_index);
  void dequeue_store_entry(const WaitNode& wait_node);
  void request_retest(Index store_id);
  bool try_skip_rejected_pair();
  bool match_store(Index store_id);
  bool retest_gets(Store& store);
  bool offer_item(Store& store);
};

}  // namespace tickless::core
