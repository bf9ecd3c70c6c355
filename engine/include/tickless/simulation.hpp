#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "tickless/arrivals.hpp"
#include "tickless/combinators.hpp"
#include "tickless/detail/callback.hpp"
#include "tickless/detail/handler.hpp"
#include "tickless/detail/network_listener.hpp"
#include "tickless/error.hpp"
#include "tickless/event.hpp"
#include "tickless/joint_request.hpp"
#include "tickless/kernel/kernel.hpp"
#include "tickless/options.hpp"
#include "tickless/process.hpp"
#include "tickless/random.hpp"
#include "tickless/report.hpp"
#include "tickless/statistics.hpp"
#include "tickless/timer_wait.hpp"

namespace tickless {
namespace detail {
class MetricReader;
}  // namespace detail

/// A clock and its pending events, which run in order of time, then priority, then scheduling.
///
/// A handler is destroyed after it runs, when it is cancelled, and on reset. Handlers and their destructors may call
/// any method except run() and step(). An invalid argument throws Error, in release builds too. A simulation is not
/// thread-safe, and separate simulations share no state.
///
/// Scheduling, cancelling and running an event are O(1) amortized on typical workloads, and O(log n) amortized at
/// worst. In the steady state they do not allocate for a callable of up to 40 bytes.
class Simulation final : private detail::EventOwner {
 public:
  explicit Simulation(const SimulationOptions& options = {});
  /// A simulation cannot be copied or moved, because its handlers refer to it.
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;
  ~Simulation();

  [[nodiscard]] double now() const { return kernel_.scheduler.now(); }
  /// Returns the number of pending events.
  [[nodiscard]] std::size_t size() const { return kernel_.scheduler.size(); }
  /// Returns the number of events that have run since construction or the latest reset.
  [[nodiscard]] std::uint64_t event_count() const { return kernel_.scheduler.get_event_count(); }
  /// Returns a hash of the events that have run. It equals the JavaScript package's for the same events.
  [[nodiscard]] std::uint64_t fingerprint() const { return kernel_.scheduler.get_fingerprint(); }

  /// Schedules a handler after `delay`, which must be finite, and either 0 or large enough to advance the clock:
  ///
  ///     schedule(5, [&] { … });
  ///     schedule(5, &Shop::open, &shop);
  ///     schedule(5, &Shop::serve, &shop, customer);  // Stores a copy of `customer`.
  ///     schedule(5, std::make_unique<Arrival>());    // An Event has its own priority.
  ///
  /// Each of the first three forms may end with a Priority.
  template <class... Handler>
  EventId schedule(double delay, Handler&&... handler) {
    return add_event({kernel_.scheduler.compute_time_after(delay), delay, kDelayRequirement},
                     std::forward<Handler>(handler)...);
  }

  /// Schedules any handler that schedule() accepts at `time`, which must be finite and not in the past.
  template <class... Handler>
  EventId schedule_at(double time, Handler&&... handler) {
    return add_event({time, time, kTimeRequirement}, std::forward<Handler>(handler)...);
  }

  /// Schedules `event` at its own time.
  EventId schedule(std::unique_ptr<Event> event);

  /// Calls `handler` at now + k × `period` for k = 1, 2, …, with no drift, until the id is cancelled. The next
  /// occurrence is already pending when it runs.
  template <detail::Handler F>
  EventId every(double period, F&& handler, Priority priority = {}) {
    if (detail::is_null(handler)) throw_null_handler_error();
    PeriodicHandler<std::decay_t<F>> periodic_handler{this,
                                                      std::make_shared<std::decay_t<F>>(std::forward<F>(handler))};
    return store_handler(kernel_.scheduler.schedule_periodic(period, priority.value),
                         {period, period, kPeriodRequirement}, std::move(periodic_handler));
  }

  /// Calls `handler` at each arrival of a Poisson process, from now on. A schedule's times are simulated times.
  Arrivals schedule_arrivals(const ArrivalOptions& options, std::function<void()> handler);

  /// Removes the event `event_id`, and returns whether it was pending.
  bool cancel(EventId event_id);

  /// Changes the time or the priority of the event `event_id`, which retains its id and is ordered last among its ties.
  /// Returns whether it was pending.
  bool reschedule(EventId event_id, const RescheduleOptions& options);

  /// Returns the event that will run next, if there is one.
  [[nodiscard]] std::optional<PendingEvent> peek() const;

  /// Returns up to `limit` events in dispatch order, after the first `offset`.
  [[nodiscard]] std::vector<PendingEvent> pending(std::size_t offset = 0,
                                                  std::size_t limit = std::numeric_limits<std::size_t>::max()) const;

  /// Runs events until the queue is empty, a limit is reached, or a handler calls stop() or reset(). A handler's
  /// exception propagates unchanged; its event counts as run, and the next run continues after it.
  RunResult run(const RunOptions& options = {});

  /// Runs one event. Returns false if there was none.
  bool step() { return run({.max_events = 1}).events == 1; }

  /// Ends the run after the current handler. It has no effect outside a run.
  void stop() { kernel_.stop(); }

  /// Destroys every process, empties the queue and the manager, rewinds the clock and the random streams, and ends a
  /// run in progress.
  void reset();

  /// Starts `task` as a process, in an event at the current time. Its uncaught exception propagates to the processes
  /// that await it, or else out of run(). Throws Error if the task is a call of a lambda with captures, or has a
  /// parameter of type `const std::string&` or `T&&`, because these usually refer to temporaries.
  template <class T>
  Process<T> process(Task<T> task) {
    return {get_runtime(), std::move(task)};
  }

  /// Starts the coroutine `function(arguments...)` as a process, which owns copies of `function` and `arguments`. Pass
  /// a reference with std::ref.
  template <class F, class... Args>
    requires detail::TaskFunction<F, Args...>
  auto process(F function, Args... arguments) {
    using Result = typename detail::InvokedTask<F, Args...>::Result;
    return process(detail::invoke_with_owned_arguments<Result>(std::move(function), std::move(arguments)...));
  }

  /// Waits for `delay`, which is 0 or more, through the event queue. Infinity never expires.
  TimerWait timeout(double delay) {
    if (!(delay >= 0)) detail::throw_invalid_argument("delay must be 0 or more", delay, now());
    get_runtime().check_in_process();
    return {*runtime_, TimerWait::Kind::delay, delay};
  }

  /// Waits until `time`, which is not in the past, through the event queue.
  TimerWait until(double time) {
    if (!(time >= now())) detail::throw_invalid_argument("time must not be in the past", time, now());
    get_runtime().check_in_process();
    return {*runtime_, TimerWait::Kind::deadline, time};
  }

  /// Waits for the first of `waits`, and withdraws the others; a process that loses continues to run. Among waits that
  /// are ready at the start the first listed wins, and a timeout loses to any other wait at the same time.
  template <detail::Awaitable First, detail::Awaitable... Rest>
  RaceWait<First, Rest...> race(First first, Rest... rest) const {
    return RaceWait<First, Rest...>(std::tuple<First, Rest...>(std::move(first), std::move(rest)...));
  }
  template <detail::Awaitable W>
  VectorRaceWait<W> race(std::vector<W> waits) const {
    return VectorRaceWait<W>(std::move(waits));
  }

  /// Waits for all of `waits`. If it is withdrawn, or one of them fails, it returns the units and items that it took.
  template <detail::Awaitable... Waits>
  AllWait<Waits...> all(Waits... waits) const {
    return AllWait<Waits...>(std::tuple<Waits...>(std::move(waits)...));
  }
  template <detail::Awaitable W>
  VectorAllWait<W> all(std::vector<W> waits) const {
    return VectorAllWait<W>(std::move(waits));
  }

  /// Waits until all of `resources` are available, and acquires them together. It holds nothing while it waits, and
  /// delays only equal requests. The result has an Allocation for each item, in order, or none after a timeout.
  AcquireAllWait acquire_all(std::span<const ResourceAmount> resources, const JointRequestOptions& options = {}) {
    return {get_runtime(), resources, options, false};
  }
  template <std::convertible_to<ResourceAmount>... Items>
  AcquireAllWait acquire_all(const Items&... resources) {
    return acquire_all(std::array<ResourceAmount, sizeof...(Items)>{resources...});
  }

  /// Waits until one of `resources` is available, and acquires the first such item. It evicts a holder only if no item
  /// is free. The result has that item's `index`, and its Allocation as `value`, which is false after a timeout.
  AcquireAnyWait acquire_any(std::span<const ResourceAmount> resources, const JointRequestOptions& options = {}) {
    return {get_runtime(), resources, options, true};
  }
  template <std::convertible_to<ResourceAmount>... Items>
  AcquireAnyWait acquire_any(const Items&... resources) {
    return acquire_any(std::array<ResourceAmount, sizeof...(Items)>{resources...});
  }

  /// Returns the stream that the seed, the replication and `name` determine. It is independent of every other stream.
  Random random(std::string_view name);

  /// Returns the tally `name`, which the first call creates. O(log n), so retain the result.
  Tally tally(std::string_view name);
  /// Returns the level `name`, which the first call creates with the value `initial`. O(log n), so retain the result.
  Level level(std::string_view name, double initial = 0);

  /// Ends the warm-up: every statistic restarts at the current time.
  void reset_stats() { kernel_.reset_stats(); }
  /// Calls reset_stats() at `time`, after every event at that time, once a run passes `time`. It is not an event, and
  /// it replaces an earlier warm-up time. Throws Error unless `time` is finite and not in the past.
  void reset_stats_at(double time);

  /// Takes every later draw from new streams, which `replication` and the current time determine, until reset().
  /// Pending events retain their times, and the customers of networks who have not started draw their service times
  /// again.
  void reseed(std::uint64_t replication) { kernel_.reseed(replication); }

  /// Returns the statistics of every resource, tally, level, store and container. It changes no result.
  [[nodiscard]] Report report() const;
  /// Returns a warning for a current deadlock, and for each overloaded resource. O(processes + waits + resources).
  [[nodiscard]] std::vector<SimulationWarning> warnings() const;
  /// Returns the names of the resources that processes hold and wait for in a cycle. It costs as much as warnings().
  [[nodiscard]] std::vector<std::string> deadlock() const;

 private:
  friend class Network;
  friend class detail::MetricReader;
  friend class detail::ProcessRuntime;

  static constexpr const char* kDelayRequirement =
      "delay must be finite, and either 0 or large enough to advance the clock";
  static constexpr const char* kTimeRequirement = "time must be finite and not in the past";
  static constexpr const char* kPeriodRequirement = "period must be finite and advance the clock";

  /// An event's time, with the argument and the requirement to report if it is invalid.
  struct ScheduleTime {
    double time;
    double argument;
    const char* requirement;
  };

  struct OwnedEvent {
    std::unique_ptr<Event> event;
    void operator()() const { event->execute(); }
  };

  /// Shares its handler with the next occurrence, so that the handler may cancel the series while it runs.
  template <class F>
  struct PeriodicHandler {
    Simulation* sim;
    std::shared_ptr<F> handler;

    void operator()() const {
      const core::EventId event_id = sim->kernel_.scheduler.get_current_event_id();
      if (sim->kernel_.scheduler.is_pending(event_id)) sim->handlers_[core::get_slot_index(event_id)].emplace(*this);
      static_cast<void>((*handler)());
    }
  };

  template <detail::Handler F>
  EventId add_event(ScheduleTime time, F&& handler, Priority priority = {}) {
    if (detail::is_null(handler)) throw_null_handler_error();
    auto storable_handler = detail::Callback::make_storable(std::forward<F>(handler));
    return store_handler(kernel_.scheduler.schedule_at(time.time, {}, priority.value), time,
                         std::move(storable_handler));
  }

  template <class Method, class Object>
    requires detail::MemberHandler<Method, Object>
  EventId add_event(ScheduleTime time, Method method, Object* object, Priority priority = {}) {
    return add_event(time, detail::bind_member(method, object), priority);
  }

  template <class Method, class Object, class Data>
    requires detail::MemberHandler<Method, Object, Data>
  EventId add_event(ScheduleTime time, Method method, Object* object, Data&& data, Priority priority = {}) {
    return add_event(time, detail::bind_member(method, object, std::forward<Data>(data)), priority);
  }

  EventId add_event(ScheduleTime time, std::unique_ptr<Event> event);

  template <class F>
  [[gnu::always_inline]] EventId store_handler(core::ScheduleResult schedule_result, ScheduleTime time, F handler) {
    if (schedule_result.status != core::Status::ok) [[unlikely]] {
      throw_schedule_error(schedule_result.status, time.requirement, time.argument);
    }
    const std::uint32_t slot_index = core::get_slot_index(schedule_result.id);
    if (slot_index >= slot_count_) [[unlikely]] {
      grow_handlers(schedule_result.id);
    }
    handlers_[slot_index].emplace(std::move(handler));
    return EventId{schedule_result.id};
  }

  detail::ProcessRuntime& get_runtime() { return runtime_ ? *runtime_ : detail::ProcessRuntime::get_or_create(*this); }
  void grow_handlers(core::EventId event_id);
  [[noreturn]] void throw_schedule_error(core::Status status, const char* requirement, double argument) const;
  [[noreturn]] void throw_null_handler_error() const;
  void discard_event(EventId event_id) override { cancel(event_id); }
  void clear_state();
  Reason dispatch_events(double until, std::uint64_t max_events);
  void execute_engine_event(core::DispatchResult result);
  void prefetch_handlers() const;
  Reason dispatch_with_manager(const RunOptions& options);
  double import_manager_event(double until);
  [[nodiscard]] std::uint64_t count_lifetime_events() const;

  // Reading the queue sorts its earliest events, which has no observable effect.
  mutable core::Kernel kernel_;
  std::vector<detail::Callback> handlers_;
  // Caches handlers_.size(), which costs a division by the size of a Callback.
  std::uint32_t slot_count_ = 0;
  bool is_running_ = false;
  std::uint64_t event_count_before_reset_ = 0;
  EventManager* manager_;
  detail::RefPtr<detail::ProcessRuntime> runtime_;
  std::shared_ptr<detail::NetworkListener> networks_;
  detail::NameRegistry streams_{kernel_};
  detail::NameRegistry tallies_{kernel_};
  detail::NameRegistry levels_{kernel_};
  detail::NameRegistry resources_{kernel_};
};

}  // namespace tickless
