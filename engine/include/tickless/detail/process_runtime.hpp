#pragma once

#include <cstdint>
#include <exception>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "tickless/detail/name_registry.hpp"
#include "tickless/detail/ref_ptr.hpp"
#include "tickless/error.hpp"
#include "tickless/kernel/kernel.hpp"

namespace tickless {

class Simulation;

namespace detail {

class ProcessRuntime;

/// The host's state of one of the WaitMachine's processes: a coroutine, or a callback with its one wait.
class Waiter : public RefCounted {
 public:
  /// Performs `resume`, `interrupt`, `fail` or `stalled`, and returns the next action. It throws only when idle.
  virtual core::HostAction resume(ProcessRuntime& runtime, core::HostActionKind kind) = 0;
  /// Handles HostActionKind::evicted for an allocation of this waiter. `evictor` is null for a capacity decrease.
  virtual void handle_eviction(ProcessRuntime& /*runtime*/, core::WaitId /*allocation*/, const Waiter* /*evictor*/) {}
  /// Destroys its coroutine frames, if it has any.
  virtual void destroy_frames() noexcept {}

  core::ProcessId id = core::kInvalidIndex;  ///< kInvalidIndex once it has finished.
  std::uint64_t serial = 0;                  ///< Unlike `id`, never reused within a runtime.
};

/// The host's state of a wait node. Each kind of wait sets the fields that it uses.
struct WaitSlot {
  /// get, signal: tests an item's Box or an emitted value. `context` is the wait object.
  bool (*predicate)(void* context, const void* value) = nullptr;
  void* context = nullptr;
  std::exception_ptr error;  ///< The exception of the predicate, or of the joined process.

  std::uint64_t allocation_serial = 0;  ///< acquire: identifies the allocation, and is 0 after it ends.
  bool has_handle = false;              ///< acquire: an Allocation object is responsible for the release.
  RefPtr<Waiter> eviction_listener;     ///< acquire: the recipient of an eviction if the allocation has no owner.
};

/// The native host of the WaitMachine, until the simulation's next reset. The machine decides every grant and wake-up;
/// the runtime stores coroutines, callbacks and values by the machine's indices. Handles share its ownership, so that
/// they can detect a reset.
class ProcessRuntime final : public RefCounted {
 public:
  /// Returns the runtime of `sim`, which is created on first use.
  static ProcessRuntime& get_or_create(Simulation& sim);
  ProcessRuntime(Simulation& sim, core::Kernel& kernel, const NameRegistry& resource_names)
      : sim_(sim), kernel_(&kernel), resource_names_(resource_names) {}

  /// Returns whether the simulation has been reset or destroyed.
  [[nodiscard]] bool is_stale() const { return kernel_ == nullptr; }
  /// Throws Error if the runtime is stale or a predicate is running, since the machine is then in mid-operation.
  void check_modifiable() const {
    if (is_stale() || is_in_predicate_) [[unlikely]] {
      throw_modification_error();
    }
  }
  /// Throws Error unless this runtime is live, and is `creator_runtime`, the runtime that created a wait.
  void check_creator(const ProcessRuntime* creator_runtime) const {
    if (creator_runtime != this || is_stale()) [[unlikely]] {
      throw_foreign_wait_error();
    }
  }
  /// Returns whether one of this runtime's coroutines is running.
  [[nodiscard]] bool is_in_process() const { return running_process != nullptr; }
  /// Throws Error unless is_in_process().
  void check_in_process() const {
    if (!is_in_process()) [[unlikely]] {
      throw_no_current_process_error();
    }
  }
  [[nodiscard]] bool is_in_predicate() const { return is_in_predicate_; }

  // The following functions require a live runtime.
  [[nodiscard]] Simulation& sim() const { return sim_; }
  [[nodiscard]] core::Kernel& get_kernel() const { return *kernel_; }
  [[nodiscard]] core::WaitMachine& get_machine() const { return kernel_->get_wait_machine(); }
  [[nodiscard]] double now() const { return kernel_->scheduler.now(); }
  [[nodiscard]] NameTable& get_resource_names() const { return *resource_names_.get_table(); }

  /// Executes a process or resource event, and the process events that directly follow it.
  void execute_event(core::EventKind kind, core::Index target_index);
  /// Performs `action` and its successors until the machine is idle, and then runs the deferred destructors. Those may
  /// reset the simulation.
  void commit(core::HostAction action) {
    if (!action.is_idle() || !deferred_objects_.empty()) perform_actions(action);
  }
  void commit() { commit(advance()); }
  /// Calls WaitMachine::advance(), unless it would return `idle`.
  [[nodiscard]] core::HostAction advance() const {
    return get_machine().has_pending_work() ? get_machine().advance() : core::HostAction();
  }
  /// Performs `action` and its successors, none of which may resume a process. It runs no destructor.
  void drain_actions(core::HostAction action);
  /// Destroys `object` at the end of the next commit(), when its destructor may use the simulation.
  void defer_destruction(AnyBox object) { deferred_objects_.push_back(std::move(object)); }

  /// Returns the index in `result`, or throws its error. `duration` and `timeout` are the values to report.
  core::Index get_index(core::AddResult result, double duration = 0, double timeout = 0) const {
    if (result.error != core::WaitError::none) [[unlikely]] {
      throw_wait_error(result.error, duration, timeout);
    }
    return result.id;
  }

  void add_waiter(core::ProcessId process_id, RefPtr<Waiter> waiter) {
    waiter->id = process_id;
    waiter->serial = create_serial();
    get_or_grow(waiters_, process_id) = std::move(waiter);
  }
  /// Returns the unfinished waiter `process_id`, or null.
  [[nodiscard]] Waiter* find_waiter(core::ProcessId process_id) const {
    return process_id < waiters_.size() ? waiters_[process_id].get() : nullptr;
  }
  /// Calls WaitMachine::finish_process(). The caller must destroy the result only when the machine is idle.
  [[nodiscard]] RefPtr<Waiter> finish_waiter(Waiter& waiter, bool has_failed) {
    get_machine().finish_process(waiter.id, has_failed);
    return std::move(waiters_[std::exchange(waiter.id, core::kInvalidIndex)]);
  }

  WaitSlot& get_slot(core::WaitId wait_id) { return get_or_grow(slots_, wait_id); }
  AnyBox& get_item(core::Index entry_index) { return get_or_grow(items_, entry_index); }
  /// Returns the exception for the current HostActionKind::fail.
  std::exception_ptr take_wait_error() { return std::exchange(slots_[get_machine().get_operand()].error, {}); }
  /// Records that the allocation `wait_id` has ended.
  void invalidate_allocation(core::WaitId wait_id);
  std::uint64_t create_serial() { return ++last_serial_; }

  /// Destroys the frames of every suspended coroutine. Their destructors may still use the simulation.
  void destroy_coroutines();
  /// Makes the runtime stale. It runs no destructor.
  void detach() {
    kernel_ = nullptr;
    running_process = nullptr;
  }
  /// Destroys the callbacks and items of a stale runtime.
  void clear_tables();

  Waiter* running_process = nullptr;    ///< The running coroutine, except during a predicate.
  const void* emitted_value = nullptr;  ///< The value of the Signal::emit in progress.
  /// The queues of joint requests, by the signature of their demand.
  std::map<std::vector<double>, core::ResourceId> demand_queues;
  NameTable store_names;
  NameTable container_names;

 private:
  template <class T>
  static T& get_or_grow(std::vector<T>& table, core::Index index) {
    if (index >= table.size()) [[unlikely]] {
      table.resize(index + std::size_t{1});
    }
    return table[index];
  }

  void perform_actions(core::HostAction action);
  core::HostAction perform_passive_action(core::HostAction action);
  core::Verdict call_predicate(core::WaitId wait_id, const void* value);
  void destroy_deferred_objects();
  [[noreturn]] void throw_modification_error() const;
  [[noreturn]] void throw_foreign_wait_error() const;
  [[noreturn]] void throw_no_current_process_error() const;
  [[noreturn]] void throw_wait_error(core::WaitError error, double duration, double timeout) const;

  Simulation& sim_;
  core::Kernel* kernel_;
  const NameRegistry& resource_names_;
  std::vector<RefPtr<Waiter>> waiters_;
  std::vector<WaitSlot> slots_;
  std::vector<AnyBox> items_;
  std::vector<AnyBox> deferred_objects_;
  std::uint64_t last_serial_ = 0;
  bool is_in_predicate_ = false;
  bool is_closing_ = false;
};

/// Refers to a resource, a store or a container, which its simulation owns until the next reset.
class ObjectHandle {
 protected:
  explicit ObjectHandle(Simulation& sim) : runtime_(&ProcessRuntime::get_or_create(sim)) {
    runtime_->check_modifiable();
  }
  // A move is a copy, so that no handle is ever null.
  ObjectHandle(const ObjectHandle&) = default;
  ObjectHandle& operator=(const ObjectHandle&) = default;
  ~ObjectHandle() = default;

  /// Throws Error if the simulation has been reset or destroyed.
  [[nodiscard]] core::Kernel& get_kernel() const {
    if (runtime_->is_stale()) [[unlikely]] {
      throw_stale_object_error();
    }
    return runtime_->get_kernel();
  }
  [[nodiscard]] double now() const { return get_kernel().scheduler.now(); }

  RefPtr<ProcessRuntime> runtime_;
  core::Index id_ = core::kInvalidIndex;
};

}  // namespace detail
}  // namespace tickless
