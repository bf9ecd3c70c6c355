#pragma once

#include <concepts>
#include <coroutine>
#include <exception>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>

#include "tickless/detail/awaitable.hpp"
#include "tickless/detail/coroutine_process.hpp"

namespace tickless {

template <class T = void>
class Task;
template <class T = void>
class Process;

namespace detail {

/// Suspends a process until `W` is fulfilled.
template <Awaitable W>
class WaitAwaiter {
 public:
  template <class Source>
  WaitAwaiter(CoroutineProcess& process, Source&& wait) : process_(process), wait_(std::forward<Source>(wait)) {}

  // CoroutineProcess::resume() submits the tree after the coroutine has suspended.
  bool await_ready() {
    ProcessRuntime& runtime = process_.get_runtime();
    if (try_suspend_without_node(wait_, runtime, process_.id)) return false;
    try {
      wait_.add_node(runtime, {process_.id});
    } catch (...) {
      process_.discard_wait();
      throw;
    }
    return false;
  }
  void await_suspend(std::coroutine_handle<> /*handle*/) const noexcept {}
  typename W::Result await_resume() {
    process_.throw_if_aborted();
    return wait_.take_result(process_.get_runtime());
  }

 private:
  CoroutineProcess& process_;
  W wait_;
};

/// Runs a Task inside the awaiting process.
template <class T>
class TaskAwaiter;

struct PromiseBase : Frame, PoolAllocated {
  struct InitialAwaiter : std::suspend_always {
    explicit InitialAwaiter(FrameHandle& frame_handle) : handle(frame_handle) {}
    void await_suspend(std::coroutine_handle<> frame) const noexcept { handle.address = frame.address(); }

    FrameHandle& handle;
  };

  [[nodiscard]] InitialAwaiter initial_suspend() noexcept { return InitialAwaiter(handle); }
  [[nodiscard]] std::suspend_always final_suspend() const noexcept { return {}; }
  void unhandled_exception() noexcept { error = std::current_exception(); }

  // Nothing else may be awaited, because the simulation could not resume it.
  template <class W>
    requires Awaitable<std::decay_t<W>>
  WaitAwaiter<std::decay_t<W>> await_transform(W&& wait) {
    return {*process, std::forward<W>(wait)};
  }
  template <class T>
  TaskAwaiter<T> await_transform(Task<T>&& task) {
    return {*process, std::move(task)};
  }
};

template <class T>
struct TypedPromise : PromiseBase {
  template <std::convertible_to<T> Value = T>
  void return_value(Value&& value) {
    result.emplace(std::forward<Value>(value));
  }

  std::optional<T> result;
};

template <>
struct TypedPromise<void> : PromiseBase {
  void return_void() const noexcept {}
};

template <class T>
class TaskAwaiter {
 public:
  TaskAwaiter(CoroutineProcess& process, Task<T>&& task) : process_(process), task_(std::move(task)) {}

  [[nodiscard]] bool await_ready() {
    callee_ = &task_.release_promise();
    process_.push_frame(*callee_);
    return false;
  }
  void await_suspend(std::coroutine_handle<> /*handle*/) const noexcept {}
  T await_resume() {
    const Task<T> frame_owner(*callee_, false);
    if (callee_->error) std::rethrow_exception(callee_->error);
    if constexpr (!std::is_void_v<T>) return std::move(*callee_->result);
  }

 private:
  CoroutineProcess& process_;
  Task<T> task_;
  TypedPromise<T>* callee_ = nullptr;
};

/// Whether a coroutine with these parameters is the call operator of a lambda with captures. Its frame refers to the
/// closure, and does not copy it.
template <class T, class... Parameters>
inline constexpr bool kIsClosureCall = false;
template <class T, class Object, class... Parameters>
  requires requires(Object& object, Parameters... arguments) {
    { object(std::forward<Parameters>(arguments)...) } -> std::same_as<Task<T>>;
  }
inline constexpr bool kIsClosureCall<T, Object&, Parameters...> =
    !std::is_empty_v<Object> && !std::is_copy_assignable_v<std::remove_const_t<Object>>;

/// Whether a parameter of this type typically binds to a temporary.
template <class Parameter>
inline constexpr bool kIsBoundToTemporary =
    std::is_rvalue_reference_v<Parameter> || std::is_same_v<Parameter, const std::string&>;

template <class T, class... Parameters>
struct Promise : TypedPromise<T> {
  Task<T> get_return_object() noexcept {
    this->handle.header = std::coroutine_handle<Promise>::from_promise(*this);
    return {*this, kIsClosureCall<T, Parameters...> || (kIsBoundToTemporary<Parameters> || ...)};
  }
};

}  // namespace detail

/// The return type of a coroutine that runs in simulated time, and returns a T. Calling the coroutine runs none of it:
/// start it with Simulation::process, or run it inside the current process with `co_await`.
///
/// A Task owns the coroutine's frame until then. Frames of up to 8 kB are recycled.
template <class T>
class [[nodiscard("a task does not run without co_await or Simulation::process")]] Task {
  static_assert(!std::is_reference_v<T>, "a task must return a value; use a pointer instead of a reference");

 public:
  using Result = T;

  Task(detail::TypedPromise<T>& promise, bool can_refer_to_temporary) noexcept
      : promise_(&promise), can_refer_to_temporary_(can_refer_to_temporary) {}
  Task(Task&& other) noexcept
      : promise_(std::exchange(other.promise_, nullptr)), can_refer_to_temporary_(other.can_refer_to_temporary_) {}
  Task& operator=(Task other) noexcept {
    std::swap(promise_, other.promise_);
    std::swap(can_refer_to_temporary_, other.can_refer_to_temporary_);
    return *this;
  }
  ~Task() {
    if (promise_ != nullptr) detail::FrameHandle(promise_->handle).destroy();
  }

 private:
  friend class detail::TaskAwaiter<T>;
  friend class Process<T>;

  void check_not_empty() const {
    if (promise_ == nullptr) throw Error(Error::Code::invalid_argument, "the task has already been started or moved");
  }
  detail::TypedPromise<T>& release_promise() {
    check_not_empty();
    return *std::exchange(promise_, nullptr);
  }

  detail::TypedPromise<T>* promise_;
  bool can_refer_to_temporary_;
};

}  // namespace tickless

template <class T, class... Parameters>
struct std::coroutine_traits<tickless::Task<T>, Parameters...> {
  using promise_type = tickless::detail::Promise<T, Parameters...>;
};
