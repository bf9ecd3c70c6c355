#pragma once

#include <coroutine>
#include <cstdlib>
#include <optional>
#include <utility>

namespace tickless::core::optimization {

/// A coroutine that is one stage of a search. It starts immediately, and is suspended while the host simulates. Its
/// destructor destroys the suspended stages that it awaits.
template <class Result>
class [[nodiscard]] SearchTask {
 public:
  struct promise_type {
    struct FinalAwaiter : std::suspend_always {
      std::coroutine_handle<> await_suspend(std::coroutine_handle<promise_type> handle) noexcept {
        return handle.promise().continuation;
      }
    };

    SearchTask get_return_object() { return SearchTask(std::coroutine_handle<promise_type>::from_promise(*this)); }
    std::suspend_never initial_suspend() noexcept { return {}; }
    FinalAwaiter final_suspend() noexcept { return {}; }
    void return_value(Result value) { result = std::move(value); }
    /// Only an allocation can throw in a stage.
    void unhandled_exception() { std::abort(); }

    std::optional<Result> result{};
    std::coroutine_handle<> continuation = std::noop_coroutine();
  };

  SearchTask(SearchTask&& other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}
  SearchTask& operator=(SearchTask&&) = delete;
  ~SearchTask() {
    if (handle_) handle_.destroy();
  }

  /// Returns the result, which is empty until the coroutine has finished.
  [[nodiscard]] const std::optional<Result>& get_result() const { return handle_.promise().result; }

  [[nodiscard]] bool await_ready() const noexcept { return handle_.done(); }
  void await_suspend(std::coroutine_handle<> continuation) noexcept { handle_.promise().continuation = continuation; }
  Result await_resume() { return std::move(*handle_.promise().result); }

 private:
  explicit SearchTask(std::coroutine_handle<promise_type> handle) : handle_(handle) {}

  std::coroutine_handle<promise_type> handle_;
};

}  // namespace tickless::core::optimization
