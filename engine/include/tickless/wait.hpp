#pragma once

#include <cstdint>
#include <exception>
#include <type_traits>
#include <utility>

#include "tickless/detail/awaitable.hpp"

namespace tickless {

/// Refers to a callback's request to a Resource, a Store or a Container. Destroying it has no effect.
class Wait {
 public:
  Wait() = default;
  Wait(detail::ProcessRuntime& runtime, const detail::Waiter& waiter)
      : runtime_(&runtime), serial_(waiter.serial), id_(waiter.id) {}

  /// Withdraws the request, whose callback then never runs. Returns false if it has been fulfilled or withdrawn.
  bool cancel();

 private:
  detail::RefPtr<detail::ProcessRuntime> runtime_;
  std::uint64_t serial_ = 0;
  core::ProcessId id_ = core::kInvalidIndex;
};

namespace detail {

/// The result of a request whose callback is optional, and was omitted. In a process it is the awaitable `W`. Anywhere
/// else the request has been submitted as with a null callback: this is its Wait, and awaiting it throws Error.
template <Awaitable W>
class [[nodiscard("co_await it in a process, and pass a callback or nullptr elsewhere")]] AwaitableOrWait
    : public W,
      public Wait {
 public:
  using W::W;
  explicit AwaitableOrWait(Wait submitted_request) : Wait(std::move(submitted_request)) {}
};

/// Calls a callback, which may be null, with the result of an awaitable.
template <Awaitable W, class F>
class CallbackWaiter final : public Waiter {
 public:
  CallbackWaiter(W&& awaitable, F&& callback) : wait(std::move(awaitable)), callback_(std::move(callback)) {}

  core::HostAction resume(ProcessRuntime& runtime, core::HostActionKind kind) override {
    // With no allocation and no joiner, finishing leaves the machine idle and the wait's result readable.
    const RefPtr<Waiter> self = runtime.finish_waiter(*this, false);
    if (kind == core::HostActionKind::fail) std::rethrow_exception(runtime.take_wait_error());
    [[maybe_unused]] auto result = take_non_void_result(wait, runtime);
    if (!callback_) return {};
    if constexpr (std::is_void_v<typename W::Result>) {
      callback_();
    } else {
      callback_(std::move(result));
    }
    return {};
  }

  W wait;

 private:
  F callback_;
};

/// Creates a `WaiterType` from `arguments`, and submits its member `wait` in a process of its own.
template <class WaiterType, class... Args>
Wait start_callback_waiter(ProcessRuntime& runtime, Args&&... arguments) {
  runtime.check_modifiable();
  RefPtr<WaiterType> owner_process = make_ref<WaiterType>(std::forward<Args>(arguments)...);
  WaiterType& waiter = *owner_process;
  runtime.add_waiter(runtime.get_index(runtime.get_machine().create_callback_process()), std::move(owner_process));
  Wait handle(runtime, waiter);
  if (try_suspend_without_node(waiter.wait, runtime, waiter.id)) {
    runtime.commit();
    return handle;
  }
  try {
    waiter.wait.add_node(runtime, {waiter.id});
  } catch (...) {
    const RefPtr<Waiter> finished_waiter = runtime.finish_waiter(waiter, false);
    throw;
  }
  runtime.commit(runtime.get_machine().submit_wait(waiter.id));
  return handle;
}

/// Submits `wait`, and calls `callback` in an event once it is fulfilled.
template <Awaitable W, class F>
Wait start_callback(ProcessRuntime& runtime, W&& wait, F&& callback) {
  return start_callback_waiter<CallbackWaiter<W, F>>(runtime, std::forward<W>(wait), std::forward<F>(callback));
}

}  // namespace detail
}  // namespace tickless
