#pragma once

#include <concepts>
#include <functional>
#include <optional>
#include <type_traits>
#include <utility>

#include "tickless/detail/awaitable.hpp"

namespace tickless {
namespace detail {

/// The state that the copies of a Signal, and its waits, share.
struct SignalState final : RefCounted {
  explicit SignalState(ProcessRuntime& creator_runtime)
      : runtime(&creator_runtime), handle{static_cast<double>(creator_runtime.create_serial())} {}

  RefPtr<ProcessRuntime> runtime;
  core::SignalHandle handle;
};

struct AcceptAll {
  template <class T>
  bool operator()(const T& /*value*/) const {
    return true;
  }
};

}  // namespace detail

/// The awaitable of Signal::wait.
template <class T = void, class Predicate = detail::AcceptAll>
class [[nodiscard("a wait has no effect without co_await")]] SignalWait {
 public:
  using Result = T;

  SignalWait(const detail::RefPtr<detail::SignalState>& signal, Predicate predicate)
      : signal_(signal), predicate_(std::move(predicate)) {}

  void add_node(detail::ProcessRuntime& runtime, core::WaitPosition wait_position) {
    runtime.check_creator(signal_ ? signal_->runtime.get() : nullptr);
    constexpr bool kHasValue = !std::is_void_v<T>;
    [[maybe_unused]] const core::WaitId wait_id =
        runtime.get_index(runtime.get_machine().add_signal_wait(wait_position, signal_->handle, kHasValue));
    if constexpr (kHasValue) {
      detail::WaitSlot& slot = runtime.get_slot(wait_id);
      slot.context = this;
      slot.predicate = [](void* self, const void* value) {
        return static_cast<SignalWait*>(self)->try_accept(*static_cast<const T*>(value));
      };
    }
  }

  T take_result(detail::ProcessRuntime& /*runtime*/) {
    if constexpr (!std::is_void_v<T>) return std::move(*value_);
  }

 private:
  bool try_accept(const detail::NonVoid<T>& value) {
    if (std::invoke(predicate_, value)) value_.emplace(value);
    return value_.has_value();
  }

  detail::RefPtr<detail::SignalState> signal_;
  Predicate predicate_;
  std::optional<detail::NonVoid<T>> value_;
};

/// Resumes the processes that wait for it when it is emitted, and retains no value. Copies refer to the same signal.
/// Use after the simulation is reset throws Error.
template <class T = void>
class Signal {
 public:
  explicit Signal(Simulation& sim)
      : state_(detail::make_ref<detail::SignalState>(detail::ProcessRuntime::get_or_create(sim))) {}
  // A move is a copy, so that no signal is ever null.
  Signal(const Signal&) = default;
  Signal& operator=(const Signal&) = default;

  /// Waits for the next emitted value that `predicate` accepts. The result is a copy of that value. The predicate may
  /// read the simulation; a call that modifies the simulation throws Error.
  template <class Predicate = detail::AcceptAll>
    requires std::predicate<Predicate&, const detail::NonVoid<T>&>
  SignalWait<T, std::decay_t<Predicate>> wait(Predicate&& predicate = {}) const {
    detail::check_co_await_argument<Predicate>();
    state_->runtime->check_in_process();
    return {state_, std::forward<Predicate>(predicate)};
  }

  /// Fulfills the waits, whose processes resume in events at the current time. O(waits).
  void emit(const detail::NonVoid<T>& value) const {
    detail::ProcessRuntime& runtime = *state_->runtime;
    runtime.check_modifiable();
    runtime.emitted_value = &value;
    runtime.commit(runtime.get_machine().emit_signal(state_->handle));
  }
  void emit() const
    requires std::is_void_v<T>
  {
    emit(std::monostate());
  }

 private:
  detail::RefPtr<detail::SignalState> state_;
};

}  // namespace tickless
