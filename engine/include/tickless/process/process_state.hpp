#pragma once

#include <cstdint>

#include "tickless/containers/object_pool.hpp"
#include "tickless/containers/trivial_vector.hpp"
#include "tickless/process/host_action.hpp"
#include "tickless/resource/resource.hpp"

namespace tickless::core {

using ProcessId = Index;
using WaitId = Index;

/// Set in the `owner` of a request that has no wait node. The other bits are then its process.
inline constexpr std::uint32_t kProcessOwnerFlag = 1U << 30U;

enum class WaitKind : std::uint8_t { timer, use, acquire, put, get, transfer, signal, join, race, all };

enum class WaitState : std::uint8_t { created, waiting, fulfilled, withdrawn, free };

/// One node of the tree that a process waits for. The inner nodes are `race` and `all`. A granted `acquire` node is
/// also the record of its allocation, and outlives its tree while the units are held.
///
/// A joint request is an `acquire` on a demand queue, with one `acquire` child for each resource. It acts as a leaf,
/// and its children are never submitted: those whose units it receives become its allocations.
struct WaitNode {
  WaitKind kind = WaitKind::timer;
  WaitState state = WaitState::free;
  bool is_in_tree = true;
  bool is_in_race = false;
  bool is_held = false;         ///< acquire: it is in its owner's list of allocations.
  bool is_returned = false;     ///< acquire: transferred to the first joiner when the owner ends.
  bool has_filter = false;      ///< get, signal
  bool is_second_pass = false;  ///< race: no child was ready, so all of them are being started.

  ProcessId process = kInvalidIndex;  ///< The waiting process, or the owner of the allocation.
  WaitId parent = kInvalidIndex;
  WaitId first_child = kInvalidIndex;  ///< The children of a join are the allocations that it received.
  WaitId last_child = kInvalidIndex;
  WaitId next_sibling = kInvalidIndex;
  std::uint32_t position = 0;   ///< The index among its siblings.
  WaitId prev = kInvalidIndex;  ///< With `next`, the links of a WaitList.
  WaitId next = kInvalidIndex;

  Index target = kInvalidIndex;  ///< The resource, store, container, signal or process.
  Index record = kInvalidIndex;  ///< The resource request, store entry or transfer.
  /// use, acquire: 1 if served, or 0 after a timeout. get: the item's entry. race: the winner's position. join: 1 if
  /// the process had already failed. put: 1 once the item is added. all: the number of unfulfilled children.
  /// timer: 1 if it was added by add_timeout().
  Index result = kInvalidIndex;
  std::int32_t priority = 0;
  double time = 0;  ///< timer: the deadline. use: the duration. acquire: the time of the grant.
  double amount = 0;
  double timeout = 0;
  EventId event = 0;
};

/// An intrusive list of wait nodes, in insertion order.
struct WaitList {
  WaitId first = kInvalidIndex;
  WaitId last = kInvalidIndex;

  [[nodiscard]] bool empty() const { return first == kInvalidIndex; }

  void push_back(ObjectPool<WaitNode>& waits, WaitId wait_id) {
    waits[wait_id].prev = last;
    waits[wait_id].next = kInvalidIndex;
    (empty() ? first : waits[last].next) = wait_id;
    last = wait_id;
  }

  void remove(ObjectPool<WaitNode>& waits, WaitId wait_id) {
    const WaitNode& wait_node = waits[wait_id];
    (wait_node.prev == kInvalidIndex ? first : waits[wait_node.prev].next) = wait_node.next;
    (wait_node.next == kInvalidIndex ? last : waits[wait_node.next].prev) = wait_node.prev;
  }
};

enum class ProcessStatus : std::uint8_t {
  free,
  running,
  waiting,
  scheduled,  ///< Its wait has ended, or it has not started, and an event will resume it.
};

struct ProcessRecord {
  ProcessStatus status = ProcessStatus::free;
  HostActionKind outcome = HostActionKind::resume;  ///< The action that resumes the process.
  bool is_always_resumed_by_event = false;
  bool is_sleep_relative = false;     ///< Its latest sleep came from try_sleep(), and not from try_sleep_until().
  WaitId root = kInvalidIndex;        ///< A process that waits with no root is in try_sleep() or try_use().
  RequestId request = kInvalidIndex;  ///< The request of try_use().
  WaitId failed_wait = kInvalidIndex;
  std::uint32_t interrupt_count = 0;  ///< The interrupts to deliver at its next waits.
  Index next = kInvalidIndex;
  WaitList joiners;
  WaitList allocations;
  EventId event = 0;  ///< The event that resumes it.
};

/// The waiters of a signal. It exists only while a wait refers to it, so an unused signal has no engine state.
struct SignalRecord {
  double key = 0;
  WaitList waiters;
  std::uint32_t reference_count = 0;
  Index next = kInvalidIndex;
};

/// The host's reference to a signal.
struct SignalHandle {
  double key = 0;               ///< Chosen by the host: not 0, and unique in the simulation.
  Index index = kInvalidIndex;  ///< A cache of the record's index, which add_signal_wait() updates.
};

/// The meaning of a wake event's target, whose low bits are a process or a wait.
enum class WakeReason : std::uint8_t { sleep, timer_node, resume, error };

/// A queue that may be able to grant a waiting request.
struct DirtyQueue {
  enum class Kind : std::uint8_t { resources, store, container };
  Kind kind;
  Index id;
};

/// The position of the iterative traversal that starts a wait tree. It is resumable, because a filter suspends it.
struct SubmissionCursor {
  enum class Step : std::uint8_t { start, started, check, checked };
  Step step = Step::start;
  bool result = false;  ///< Whether `wait` was fulfilled or is ready, in the steps `started` and `checked`.
  WaitId wait = kInvalidIndex;
  WaitId check_root = kInvalidIndex;  ///< The child of a race whose readiness is being checked.
};

/// An entry of the undo log of a readiness check. The log is empty whenever the model's code can modify the simulation.
struct Reservation {
  double* value;
  double previous_value;
};

/// The positions of the scans that a verdict suspends.
struct MatchCursor {
  bool is_scanning_items = false;
  bool is_retesting = false;
  bool is_partial_retest = false;
  Verdict verdict = Verdict::none;
  Index item = kInvalidIndex;
  Index offered_item = kInvalidIndex;
  Index get = kInvalidIndex;
  Index keyed_get = kInvalidIndex;
  std::uint32_t item_depth = 0;
  std::uint32_t get_depth = 0;
  WaitId signal_waiter = kInvalidIndex;
  HostAction request;  ///< The action that asked for the outstanding verdict.
};

/// The processes of one simulation and their waits, as plain data. Only a WaitMachine modifies it.
struct ProcessState {
  struct Notification {
    HostAction action;
    Index operand;
  };

  ObjectPool<ProcessRecord> processes;
  ObjectPool<WaitNode> waits;
  ObjectPool<SignalRecord> signals;
  std::uint32_t process_count = 0;

  // The work that advance() has left, which is empty whenever it returns `idle`.
  TrivialVector<Notification> notifications;
  std::uint32_t next_notification_index = 0;
  TrivialVector<DirtyQueue> dirty_queues;
  std::uint32_t next_dirty_index = 0;
  bool are_resources_dirty = false;
  WaitId pending_root = kInvalidIndex;
  ProcessId resuming_process = kInvalidIndex;
  SubmissionCursor submission;
  TrivialVector<Reservation> reservations;
  MatchCursor match;
  Index operand = kInvalidIndex;
  Index resumed_result = kInvalidIndex;  ///< The `result` of the most recently resumed root, or of try_use().
  std::uint32_t immediate_wait_count = 0;

  /// Returns the process of the request whose `owner` is `request_owner`.
  [[nodiscard]] ProcessId get_request_process(Index request_owner) const {
    return (request_owner & kProcessOwnerFlag) != 0 ? request_owner ^ kProcessOwnerFlag : waits[request_owner].process;
  }

  /// Frees the memory of the pools that are not in use. O(n).
  void trim() {
    if (process_count > 0) return;
    processes = {};
    waits.trim();
    signals.trim();
  }
};

}  // namespace tickless::core
