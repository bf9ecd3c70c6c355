#pragma once

#include <exception>
#include <list>
#include <utility>

#include "tickless/detail/compiler_workarounds.hpp"
#include "tickless/detail/process_runtime.hpp"

namespace tickless::detail {

class CoroutineProcess;

/// The part of a coroutine's promise that does not depend on its result type.
struct Frame {
  FrameHandle handle;
  Frame* caller = nullptr;  ///< The coroutine that awaits this one, or null for a process's root.
  CoroutineProcess* process = nullptr;
  std::exception_ptr error;  ///< Its uncaught exception.
};

/// A process and its stack of coroutine frames, which it owns. Calls and returns between frames use the loop in
/// resume(), so the machine stack does not grow with their depth at any optimization level.
class CoroutineProcess : public Waiter {
 public:
  explicit CoroutineProcess(ProcessRuntime& runtime) : runtime_(&runtime) {}

  [[nodiscard]] ProcessRuntime& get_runtime() const { return *runtime_; }
  [[nodiscard]] bool is_done() const { return top_frame_ == nullptr; }
  [[nodiscard]] const std::exception_ptr& error() const { return error_; }

  /// Takes ownership of `frame`, and makes it the next to run.
  void push_frame(Frame& frame) {
    frame.process = this;
    frame.caller = std::exchange(top_frame_, &frame);
  }

  /// Throws the interrupt or the error with which the process was resumed, if any.
  void throw_if_aborted() {
    if (abort_reason_) [[unlikely]] {
      std::rethrow_exception(std::exchange(abort_reason_, {}));
    }
  }

  /// Frees a wait tree whose construction has thrown.
  void discard_wait();
  /// Delivers `exception` at the current wait of this unfinished process, or else at its next.
  void interrupt(std::exception_ptr exception);

  core::HostAction resume(ProcessRuntime& runtime, core::HostActionKind kind) final;
  void handle_eviction(ProcessRuntime& runtime, core::WaitId allocation, const Waiter* evictor_process) final;
  void destroy_frames() noexcept final;

 private:
  /// Moves the return value out of `root_frame`.
  virtual void store_result(Frame& root_frame) = 0;
  /// Calls WaitMachine::mark_returned for this process's allocations in the stored result.
  virtual void mark_returned_allocations() = 0;

  void finish();
  void detach_surviving_allocations();

  RefPtr<ProcessRuntime> runtime_;
  Frame* top_frame_ = nullptr;
  std::exception_ptr abort_reason_;
  std::exception_ptr error_;
  std::list<std::exception_ptr> interrupts_;  // Unlike a deque, an empty list does not allocate.
};

}  // namespace tickless::detail
