#include "tickless/detail/coroutine_process.hpp"

#include <string>

#include "tickless/process.hpp"

namespace tickless {
namespace detail {

core::HostAction CoroutineProcess::resume(ProcessRuntime& runtime, core::HostActionKind kind) {
  const RefPtr<CoroutineProcess> self(this);  // A reset by the coroutine clears the runtime's reference.
  runtime.running_process = this;
  if (kind == core::HostActionKind::interrupt) {
    abort_reason_ = std::move(interrupts_.front());
    interrupts_.pop_front();
  } else if (kind == core::HostActionKind::fail) {
    abort_reason_ = runtime.take_wait_error();
  } else if (kind == core::HostActionKind::stalled) {
    // It is not thrown in the coroutine, whose endless loop could catch it.
    const std::string count = std::to_string(core::WaitMachine::kMaxImmediateWaitCount);
    error_ = std::make_exception_ptr(
        Error(Error::Code::endless_model,
              "a process completed " + count + " waits in one event; add a timeout to its loop", runtime.now()));
    finish();
    return {};
  }
  while (true) {
    Frame& frame = *top_frame_;
    frame.handle.resume();
    if (top_frame_ != &frame) continue;
    if (!frame.handle.is_done()) break;
    if (frame.caller != nullptr) {
      top_frame_ = frame.caller;  // The caller's awaiter destroys `frame`.
      continue;
    }
    try {
      error_ = std::move(frame.error);
      if (!error_) store_result(frame);
    } catch (...) {
      error_ = std::current_exception();
    }
    finish();
    return {};
  }
  // The runtime is live, because every awaitable throws in a stale one.
  runtime.running_process = nullptr;
  const bool has_tree = runtime.get_machine().get_process(id).root != core::kInvalidIndex;
  return has_tree ? runtime.get_machine().submit_wait(id) : runtime.advance();
}

// An error propagates to the joiners, or else out of the run.
void CoroutineProcess::finish() {
  ProcessRuntime& runtime = *runtime_;
  destroy_frames();
  interrupts_.clear();
  runtime.running_process = nullptr;
  bool has_joiners = false;
  if (!runtime.is_stale()) {
    const core::WaitMachine& machine = runtime.get_machine();
    const core::WaitId first_join = machine.get_process(id).joiners.first;
    has_joiners = first_join != core::kInvalidIndex;
    for (core::WaitId join_id = first_join; error_ && join_id != core::kInvalidIndex;
         join_id = machine.get_wait(join_id).next) {
      runtime.get_slot(join_id).error = error_;
    }
    if (has_joiners && !error_) mark_returned_allocations();
    detach_surviving_allocations();
    const RefPtr<Waiter> self = runtime.finish_waiter(*this, static_cast<bool>(error_));
    runtime.commit();
  }
  if (error_ && !has_joiners) std::rethrow_exception(error_);
}

// An Allocation that was moved out of the frames remains held until its own destruction.
void CoroutineProcess::detach_surviving_allocations() {
  core::WaitMachine& machine = runtime_->get_machine();
  for (core::WaitId next_id = machine.get_process(id).allocations.first; next_id != core::kInvalidIndex;) {
    const core::WaitId allocation = std::exchange(next_id, machine.get_wait(next_id).next);
    if (runtime_->get_slot(allocation).has_handle && !machine.get_wait(allocation).is_returned) {
      machine.transfer_allocation(allocation, core::kInvalidIndex);
    }
  }
}

void CoroutineProcess::destroy_frames() noexcept {
  // The stack is detached first, so that a destructor observes a finished process, and cannot destroy a frame twice.
  for (Frame* frame = std::exchange(top_frame_, nullptr); frame != nullptr;) {
    const FrameHandle handle = std::exchange(frame, frame->caller)->handle;
    handle.destroy();
  }
}

void CoroutineProcess::discard_wait() {
  if (runtime_->is_stale()) return;
  runtime_->get_machine().discard_wait(id);
  runtime_->commit();
}

void CoroutineProcess::interrupt(std::exception_ptr exception) {
  interrupts_.push_back(std::move(exception));
  runtime_->get_machine().interrupt(id);
  runtime_->commit();
}

void CoroutineProcess::handle_eviction(ProcessRuntime& runtime, core::WaitId allocation,
                                       const Waiter* evictor_process) {
  const core::WaitNode& node = runtime.get_machine().get_wait(allocation);
  Preemption preemption;
  preemption.resource = runtime.get_resource_names().names.at(node.target);
  preemption.since = node.time;
  if (evictor_process != nullptr) preemption.by = ProcessId{evictor_process->serial};
  interrupts_.push_back(std::make_exception_ptr(std::move(preemption)));
}

void throw_dangling_task_error() {
  throw Error(Error::Code::invalid_argument,
              "the task could outlive a temporary: it is a call of a lambda with captures, or has a parameter of type "
              "const std::string& or T&&; write process(function, arguments...), which stores them");
}

}  // namespace detail

bool ProcessHandle::interrupt(std::any cause) const {
  detail::CoroutineProcess& process = get_process();
  if (process.is_done()) return false;
  process.get_runtime().check_modifiable();
  process.interrupt(std::make_exception_ptr(Interrupt(std::move(cause))));
  return true;
}

void ProcessHandle::add_node(detail::ProcessRuntime& runtime, core::WaitPosition wait_position) const {
  const detail::CoroutineProcess& target_process = get_process();
  runtime.check_creator(&target_process.get_runtime());
  const bool has_failed = static_cast<bool>(target_process.error());
  const core::WaitId wait_id =
      runtime.get_index(runtime.get_machine().add_join(wait_position, target_process.id, has_failed));
  if (has_failed) runtime.get_slot(wait_id).error = target_process.error();
}

detail::CoroutineProcess& ProcessHandle::get_process() const {
  if (!process_) throw Error(Error::Code::invalid_argument, "the process handle is empty");
  return *process_;
}

}  // namespace tickless
