#pragma once

#include <cstddef>
#include <functional>
#include <limits>
#include <utility>

#include "tickless/options.hpp"
#include "tickless/statistics/time_weighted_statistic.hpp"
#include "tickless/wait.hpp"

namespace tickless {

struct ContainerOptions {
  double capacity = std::numeric_limits<double>::infinity();
  double level = 0;
  std::string_view name{};  ///< Its key in Simulation::report. The default is "container 1", and so on.
};

namespace detail {

class TransferAwaitable {
 public:
  using Result = void;

  TransferAwaitable() = default;
  TransferAwaitable(const RefPtr<ProcessRuntime>& creator_runtime, core::Index container_index, double level_change,
                    Priority priority)
      : creator_(creator_runtime), change_(level_change), container_(container_index), priority_(priority) {}

  void add_node(ProcessRuntime& runtime, core::WaitPosition wait_position) const {
    runtime.check_creator(creator_.get());
    runtime.get_index(runtime.get_machine().add_transfer(wait_position, container_, change_, priority_.value));
  }
  void take_result(ProcessRuntime& /*runtime*/) const {}

 private:
  RefPtr<ProcessRuntime> creator_;
  double change_ = 0;
  core::Index container_ = core::kInvalidIndex;
  Priority priority_;
};

}  // namespace detail

/// The awaitable of Container::put and Container::get.
using TransferWait = detail::AwaitableOrWait<detail::TransferAwaitable>;

/// A quantity, with one strict queue of puts and one of gets. Copies refer to the same container. Comparisons tolerate
/// rounding error, so a level of 0.3 serves three gets of 0.1.
///
/// A callback runs in an event, never inside the call that causes it. An amount below 0 or above the capacity, or use
/// after the simulation is reset, throws Error. A call is O(1), or O(log n) among many priorities.
class Container : detail::ObjectHandle {
 public:
  explicit Container(Simulation& sim, const ContainerOptions& options = {});

  /// Waits until `amount` fits, and adds it. Outside a process, it is equivalent to the form with a null callback.
  TransferWait put(double amount, Priority priority = {}) const { return create_wait(check_amount(amount), priority); }
  /// Waits until the level is at least `amount`, and removes it. Outside a process, it behaves as put() does.
  TransferWait get(double amount, Priority priority = {}) const { return create_wait(-check_amount(amount), priority); }

  /// Adds `amount` once it fits, and then calls `on_complete`, which may be null.
  Wait put(double amount, std::function<void()> on_complete, Priority priority = {}) const {
    return start_transfer(check_amount(amount), std::move(on_complete), priority);
  }
  /// Removes `amount` once it is available, and then calls `on_complete`, which may be null.
  Wait get(double amount, std::function<void()> on_complete, Priority priority = {}) const {
    return start_transfer(-check_amount(amount), std::move(on_complete), priority);
  }

  /// Adds `amount` unless put() would wait, and returns whether it did.
  [[nodiscard]] bool try_put(double amount, Priority priority = {}) const {
    return try_transfer(check_amount(amount), priority);
  }
  /// Removes `amount` unless get() would wait, and returns whether it did.
  [[nodiscard]] bool try_get(double amount, Priority priority = {}) const {
    return try_transfer(-check_amount(amount), priority);
  }

  [[nodiscard]] double capacity() const { return get_container().capacity(); }
  [[nodiscard]] double level() const { return get_container().get_level().value(); }
  [[nodiscard]] std::size_t waiting_to_put() const { return get_container().get_pending_puts().size(); }
  [[nodiscard]] std::size_t waiting_to_get() const { return get_container().get_pending_gets().size(); }
  /// Returns the time-weighted statistics of the level.
  [[nodiscard]] core::LevelSummary stats() const { return get_container().get_level().compute_summary(now()); }

 private:
  [[nodiscard]] const core::Container& get_container() const { return get_kernel().buffers.containers[id_]; }
  /// Returns `amount`, or throws if it is invalid.
  [[nodiscard]] double check_amount(double amount) const {
    if (!get_container().is_valid_amount(amount)) {
      detail::throw_invalid_argument("amount must be finite, and from 0 to the capacity", amount, now());
    }
    return amount;
  }
  TransferWait create_wait(double level_change, Priority priority) const;
  Wait start_transfer(double level_change, std::function<void()>&& on_complete, Priority priority) const {
    if (!on_complete && try_transfer(level_change, priority)) return {};
    return detail::start_callback(*runtime_, detail::TransferAwaitable(runtime_, id_, level_change, priority),
                                  std::move(on_complete));
  }
  [[nodiscard]] bool try_transfer(double level_change, Priority priority) const {
    runtime_->check_modifiable();
    if (!runtime_->get_machine().try_transfer(id_, level_change, priority.value)) return false;
    runtime_->commit();
    return true;
  }
};

}  // namespace tickless
