#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "tickless/allocation.hpp"
#include "tickless/model/network_spec.hpp"
#include "tickless/report.hpp"
#include "tickless/wait.hpp"

namespace tickless {

using core::kUnlimited;

class Resource;

/// Units of a resource, for an atomic request or a repair crew. It converts implicitly from a Resource.
class ResourceAmount {
 public:
  ResourceAmount(const Resource& resource, std::uint32_t amount = 1);  // NOLINT(google-explicit-constructor)

  /// Returns the entries for `items`. Throws Error unless there are at most 1,024, and their resources are distinct and
  /// belong to `runtime`.
  [[nodiscard]] static std::vector<core::DemandEntry> to_entries(const detail::ProcessRuntime& runtime,
                                                                 std::span<const ResourceAmount> items);

 private:
  detail::RefPtr<detail::ProcessRuntime> runtime_;
  core::DemandEntry entry_;
};

/// The failures of a resource's units, each on its own. The durations are numbers or distributions.
struct Failures {
  ValueSpec uptime;
  ValueSpec repair;
  UptimeClock clock = UptimeClock::elapsed;
  std::vector<ResourceAmount> resources{};  ///< The repair crew, which each repair acquires atomically at priority 0.
};

struct ResourceOptions {
  std::string_view name{};  ///< Its unique key in Simulation::report. The default is "resource 1", and so on.
  double capacity = 1;      ///< An integer number of units, or kUnlimited.
  /// Whether a request may evict holders with a higher priority number, and a capacity decrease any holder.
  bool preemptive = false;
  std::optional<Failures> failures{};  ///< Requires a capacity of at most 100,000.
};

/// A capacity schedule of `{time, capacity}` steps. Before the first step the capacity is 0, or the last step's if the
/// schedule repeats.
struct Shifts {
  std::vector<core::StepSchedule::Step> steps;
  double repeat = 0;  ///< The period, or 0 for none.
};

struct RequestOptions {
  std::int32_t priority = 0;  ///< Lower numbers are served first.
  std::uint32_t amount = 1;
  double patience = kUnlimited;  ///< The timeout for service to first start.
};

namespace detail {

/// The common part of UseWait and AcquireWait.
class RequestWait {
 public:
  RequestWait() = default;
  /// `duration` is core::kUntimed for an acquire.
  RequestWait(const RefPtr<ProcessRuntime>& creator_runtime, core::ResourceId resource_id, double duration,
              const RequestOptions& options)
      : creator_(creator_runtime), duration_(duration), options_(options), resource_(resource_id) {}

  void add_node(ProcessRuntime& runtime, core::WaitPosition wait_position) {
    runtime.check_creator(creator_.get());
    const core::AddResult result = runtime.get_machine().add_request(wait_position, resource_, get_parameters());
    id_ = runtime.get_index(result, duration_, options_.patience);
  }

  /// Returns the request's node, or kInvalidIndex if the request was submitted without a node.
  [[nodiscard]] core::WaitId id() const { return id_; }
  [[nodiscard]] bool is_served(const ProcessRuntime& runtime) const {
    if (id_ == core::kInvalidIndex) return runtime.get_kernel().processes.resumed_result == 1;
    return runtime.get_machine().get_wait(id_).result == 1;
  }

 protected:
  [[nodiscard]] core::RequestParameters get_parameters() const {
    return {0, static_cast<double>(options_.priority), duration_, static_cast<double>(options_.amount),
            options_.patience};
  }

  RefPtr<ProcessRuntime> creator_;
  double duration_ = 0;
  RequestOptions options_;
  core::ResourceId resource_ = core::kInvalidIndex;
  core::WaitId id_ = core::kInvalidIndex;
};

class UseAwaitable : public RequestWait {
 public:
  using Result = bool;
  using RequestWait::RequestWait;

  bool try_suspend(ProcessRuntime& runtime, core::ProcessId process_id) const {
    runtime.check_creator(creator_.get());
    return runtime.get_machine().try_use(process_id, resource_, get_parameters());
  }
  bool take_result(ProcessRuntime& runtime) const { return is_served(runtime); }
};

}  // namespace detail

/// The awaitable of Resource::use.
using UseWait = detail::AwaitableOrWait<detail::UseAwaitable>;

/// The awaitable of Resource::acquire.
class [[nodiscard("a wait has no effect without co_await")]] AcquireWait : public detail::RequestWait {
 public:
  using Result = Allocation;
  using RequestWait::RequestWait;

  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): awaitables are dispatched statically.
  void add_node(detail::ProcessRuntime& runtime, core::WaitPosition wait_position);
  Allocation take_result(detail::ProcessRuntime& runtime) const;
  [[nodiscard]] Claim create_claim(detail::ProcessRuntime& runtime) const { return {runtime, id(), serial_}; }

 private:
  std::uint64_t serial_ = 0;
};

/// Servers with a strict queue, ordered by priority and then by arrival. Copies refer to the same resource.
///
/// Each request has an awaitable form for processes, and a form with a callback, which runs in an event and never
/// inside the call that causes it. An invalid argument, or use after the simulation is reset, throws Error. A request
/// is O(1), or O(log n) among many priorities.
class Resource : detail::ObjectHandle {
 public:
  explicit Resource(Simulation& sim, const ResourceOptions& options = {});

  /// Returns whether both refer to the same resource.
  bool operator==(const Resource& other) const { return runtime_.get() == other.runtime_.get() && id_ == other.id_; }

  /// Waits for units, holds them for `duration` and releases them, resuming after an eviction. The result is false if
  /// the request reneged. Outside a process, it is equivalent to the form with a null callback.
  UseWait use(double duration, const RequestOptions& options = {}) const;
  /// Waits for units. The result is an Allocation, which is false if the request reneged.
  AcquireWait acquire(const RequestOptions& options = {}) const;

  /// Waits for units, holds them for `duration` and releases them, resuming after an eviction. Then calls
  /// `on_complete`, which may be null, with true; or with false if the request reneged.
  Wait use(double duration, std::function<void(bool is_served)> on_complete, const RequestOptions& options) const;
  /// Calls `granted` with a claim, or with std::nullopt if the request reneged. Calls `evicted` if the claim is
  /// evicted.
  Wait acquire(std::function<void(std::optional<Claim>)> granted, const RequestOptions& options,
               std::function<void()> evicted = {}) const;

  // These overloads replace default arguments, with which Clang 14 would try to convert designated options to a
  // std::function.
  template <std::convertible_to<std::function<void(bool)>> F>
  Wait use(double duration, F&& on_complete) const {
    return use(duration, std::forward<F>(on_complete), RequestOptions());
  }
  template <std::convertible_to<std::function<void(std::optional<Claim>)>> F>
  Wait acquire(F&& granted) const {
    return acquire(std::forward<F>(granted), RequestOptions());
  }

  /// Sets the capacity until the next shift. After a decrease a preemptive resource evicts, and a non-preemptive
  /// resource finishes the work in progress.
  void set_capacity(double capacity) const;
  /// Makes the capacity follow `shifts` from the current time, replacing any earlier schedule.
  void set_shifts(const Shifts& shifts) const;

  [[nodiscard]] std::string name() const;
  [[nodiscard]] double capacity() const { return get_resource().capacity; }
  [[nodiscard]] double in_use() const { return get_resource().in_use; }
  /// Returns the length of the queue.
  [[nodiscard]] std::size_t waiting() const { return get_resource().get_queue_length(); }
  [[nodiscard]] ResourceStats stats() const { return detail::get_resource_stats(get_resource(), now()); }

 private:
  friend class Network;
  friend class ResourceAmount;

  Resource(core::ResourceId resource_id, Simulation& sim) : ObjectHandle(sim) { id_ = resource_id; }

  [[nodiscard]] const core::Resource& get_resource() const { return get_kernel().resources[id_]; }
  void check_duration(double duration) const;
  void check_request(const RequestOptions& options) const;
  void check_can_change_capacity(double max_capacity) const;
};

}  // namespace tickless
