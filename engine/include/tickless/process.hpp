#pragma once

#include <any>
#include <functional>
#include <optional>
#include <type_traits>
#include <utility>

#include "tickless/detail/result_traits.hpp"
#include "tickless/interrupt.hpp"
#include "tickless/task.hpp"

namespace tickless {
namespace detail {

[[noreturn]] void throw_dangling_task_error();

/// The Task that `F` returns for copies of `Args`.
template <class F, class... Args>
using InvokedTask = std::invoke_result_t<F&, Args...>;

template <class F, class... Args>
concept TaskFunction = kIsSpecialization<InvokedTask<F, Args...>, Task>;

/// Calls `function` from a frame that owns it and its arguments, so that they outlive the coroutine that it starts.
template <class T, class F, class... Args>
Task<T> invoke_with_owned_arguments(F function, Args... arguments) {
  co_return co_await std::invoke(function, std::move(arguments)...);
}

}  // namespace detail

/// Refers to a process of any result type. Copies refer to the same process, and destroying every handle does not stop
/// the process. A default-constructed handle is empty, and its methods throw Error.
class ProcessHandle {
 public:
  ProcessHandle() = default;

  explicit operator bool() const { return static_cast<bool>(process_); }
  [[nodiscard]] ProcessId id() const { return ProcessId{get_process().serial}; }
  /// Returns whether the process has returned, thrown, or been destroyed with its simulation's other state.
  [[nodiscard]] bool done() const { return get_process().is_done(); }

  /// Withdraws the process's wait immediately, and throws an Interrupt from that `co_await` in an event at the current
  /// time. If the process is not waiting, its next `co_await` throws. Returns false if it is done.
  bool interrupt(std::any cause = {}) const;  // NOLINT(modernize-use-nodiscard)

  void add_node(detail::ProcessRuntime& runtime, core::WaitPosition wait_position) const;

 protected:
  friend class Allocation;

  [[nodiscard]] detail::CoroutineProcess& get_process() const;

  detail::RefPtr<detail::CoroutineProcess> process_;
};

/// A running Task, from Simulation::process. Awaiting it returns its result, or rethrows its uncaught exception. Each
/// awaiter receives a copy of the result; a move-only result is moved to the first awaiter, and later awaiters throw
/// Error.
template <class T>
class Process : public ProcessHandle {
 public:
  using Result = T;

  Process() = default;
  /// Schedules the start of `task`. Call Simulation::process instead.
  Process(detail::ProcessRuntime& runtime, Task<T> task) {
    runtime.check_modifiable();
    task.check_not_empty();
    if (task.can_refer_to_temporary_) detail::throw_dangling_task_error();
    process_ = detail::make_ref<State>(runtime);
    runtime.add_waiter(runtime.get_index(runtime.get_machine().start_process()), detail::RefPtr(process_));
    process_->push_frame(task.release_promise());
  }

  /// Returns the result, which is empty until the process returns, and after an awaiter has moved it.
  [[nodiscard]] std::optional<detail::NonVoid<T>>& value() const { return static_cast<State&>(get_process()).result; }

  T take_result([[maybe_unused]] detail::ProcessRuntime& runtime) const {
    if constexpr (!std::is_void_v<T>) {
      std::optional<T>& result = value();
      if (!result) throw Error(Error::Code::invalid_wait, "the process's result has already been moved", runtime.now());
      if constexpr (detail::kIsCopyable<T>) {
        return *result;
      } else {
        detail::for_each_allocation(*result,
                                    [&](const Allocation& allocation) { allocation.adopt_if_unowned(runtime); });
        T moved_result = std::move(*result);
        result.reset();
        return moved_result;
      }
    }
  }

 private:
  struct State final : detail::CoroutineProcess {
    using CoroutineProcess::CoroutineProcess;

    void store_result([[maybe_unused]] detail::Frame& root_frame) override {
      if constexpr (std::is_void_v<T>) {
        result.emplace();
      } else {
        result.emplace(std::move(*static_cast<detail::TypedPromise<T>&>(root_frame).result));
      }
    }

    void mark_returned_allocations() override {
      detail::for_each_allocation(result, [this](const Allocation& allocation) { allocation.mark_returned(*this); });
    }

    std::optional<detail::NonVoid<T>> result;
  };
};

}  // namespace tickless
