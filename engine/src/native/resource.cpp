#include "tickless/resource.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "tickless/simulation.hpp"

namespace tickless {
namespace {

using detail::ProcessRuntime;
using detail::throw_invalid_argument;

void check_resource_capacity(double capacity, double now) {
  if (!(capacity >= 0) || capacity != std::trunc(capacity)) {
    throw_invalid_argument("capacity must be an integer, 0 or more", capacity, now);
  }
}

void check_unit_count(double capacity, double now) {
  if (capacity > core::UnitTable::kMaxUnitCount) {
    throw_invalid_argument("capacity must be at most 100,000 with failures", capacity, now);
  }
}

// The streams have the same names as in JavaScript.
core::UnitOptions read_failures(Simulation& sim, const Failures& failures, const std::string& resource_name) {
  using core::UnitDuration;
  core::UnitOptions options;
  options.failure_clock = failures.clock == UptimeClock::busy ? core::FailureClock::busy : core::FailureClock::elapsed;
  for (const UnitDuration kind : {UnitDuration::uptime, UnitDuration::repair}) {
    const bool is_uptime = kind == UnitDuration::uptime;
    const ValueSpec& value = is_uptime ? failures.uptime : failures.repair;
    const std::string path = is_uptime ? "failures.uptime" : "failures.repair";
    const bool is_empirical = value.kind == ValueSpec::Kind::kEmpirical;
    core::DurationSource& source = options.duration_sources[static_cast<std::size_t>(kind)];
    if (value.form != ValueSpec::Form::distribution ||
        !source.set_distribution(kind, value.kind, is_empirical ? std::span(value.values) : value.parameters)) {
      const char* uptime_rule = is_uptime ? ", and not always 0" : "";
      throw Error(Error::Code::invalid_argument,
                  path + " must be a number or a valid distribution that is never negative" + uptime_rule, sim.now());
    }
    if (value.kind == ValueSpec::Kind::kConstant) continue;
    source.stream = sim.random(("resources." + resource_name).append(1, '.').append(path)).get_index();
  }
  return options;
}

void check_shifts(const Shifts& shifts, double now) {
  const auto repeat = shifts.repeat == 0 ? std::nullopt : std::optional(shifts.repeat);
  const auto [error, step_index] = core::validate_schedule(shifts.steps, repeat, core::ScheduleValueKind::capacity);
  switch (error) {
    case core::ScheduleError::none:
      return;
    case core::ScheduleError::invalid_repeat:
      throw_invalid_argument("repeat must be finite and 0 or more", shifts.repeat, now);
    case core::ScheduleError::empty:
    case core::ScheduleError::too_many_steps:
      throw_invalid_argument("steps must have 1 to 1,000,000 entries", static_cast<double>(shifts.steps.size()), now);
    case core::ScheduleError::invalid_time:
      throw_invalid_argument("step times must be finite and increasing", shifts.steps[step_index].time, now);
    case core::ScheduleError::time_outside_cycle:
      throw_invalid_argument("step times must be in [0, repeat)", shifts.steps[step_index].time, now);
    case core::ScheduleError::invalid_value:
      check_resource_capacity(shifts.steps[step_index].value, now);
  }
}

std::string find_default_resource_name(const detail::NameTable& names) {
  for (std::size_t number = names.indices.size() + 1;; ++number) {
    if (std::string name = "resource " + std::to_string(number); !names.contains(name)) return name;
  }
}

/// The waiter of an acquire with callbacks. After the grant, it is the allocation's eviction listener.
class ClaimWaiter final : public detail::Waiter {
 public:
  ClaimWaiter(AcquireWait&& request, std::function<void(std::optional<Claim>)>&& on_grant,
              std::function<void()>&& on_eviction)
      : wait(std::move(request)), on_grant_(std::move(on_grant)), on_eviction_(std::move(on_eviction)) {}

  core::HostAction resume(ProcessRuntime& runtime, core::HostActionKind /*kind*/) override {
    std::optional<Claim> claim;
    if (wait.is_served(runtime)) claim = wait.create_claim(runtime);
    if (claim && claim->held()) {
      runtime.get_machine().transfer_allocation(wait.id(), core::kInvalidIndex);
      if (on_eviction_) runtime.get_slot(wait.id()).eviction_listener = detail::RefPtr<Waiter>(this);
    }
    const detail::RefPtr<Waiter> self = runtime.finish_waiter(*this, false);
    std::exchange(on_grant_, nullptr)(std::move(claim));
    return {};
  }

  void handle_eviction(ProcessRuntime& runtime, core::WaitId /*allocation*/, const Waiter* /*evictor*/) override {
    if (on_eviction_) runtime.sim().schedule(0, std::exchange(on_eviction_, nullptr));
  }

  AcquireWait wait;

 private:
  std::function<void(std::optional<Claim>)> on_grant_;
  std::function<void()> on_eviction_;
};

}  // namespace

void AcquireWait::add_node(ProcessRuntime& runtime, core::WaitPosition wait_position) {
  RequestWait::add_node(runtime, wait_position);
  detail::WaitSlot& slot = runtime.get_slot(id());
  slot.allocation_serial = serial_ = runtime.create_serial();
  slot.has_handle = false;
}

Allocation AcquireWait::take_result(ProcessRuntime& runtime) const {
  if (!is_served(runtime)) return {};
  runtime.get_slot(id()).has_handle = true;
  return {create_claim(runtime), runtime.get_machine().get_wait(id()).time};
}

Resource::Resource(Simulation& sim, const ResourceOptions& options) : ObjectHandle(sim) {
  check_resource_capacity(options.capacity, now());
  detail::NameTable& names = runtime_->get_resource_names();
  const std::string name = options.name.empty() ? find_default_resource_name(names) : std::string(options.name);
  if (names.contains(name)) {
    throw Error(Error::Code::invalid_argument, "name must be unique among resources and stations; got \"" + name + '"',
                now());
  }
  core::Resources& resources = get_kernel().resources;
  if (const core::Status status = resources.check_can_add_resource(); status != core::Status::ok) {
    detail::throw_capacity_error(status, {core::kMaxObjectCount, "resources"}, now());
  }
  core::JointAllocator allocator(resources, get_kernel().scheduler);
  core::UnitOptions unit_options;
  std::vector<core::DemandEntry> crew;
  if (options.failures) {
    check_unit_count(options.capacity, now());
    crew = ResourceAmount::to_entries(*runtime_, options.failures->resources);
    unit_options = read_failures(sim, *options.failures, name);
    if (const core::Status status = allocator.check_can_add_failures(options.capacity); status != core::Status::ok) {
      detail::throw_capacity_error(status, {1'000'000, "units with failures"}, now());
    }
  }
  id_ = resources.add({.capacity = options.capacity + 0.0, .preemptive = options.preemptive}, now());
  names.add(name, id_);
  if (options.failures) allocator.add_failures(id_, unit_options, crew);
}

UseWait Resource::use(double duration, const RequestOptions& options) const {
  if (!runtime_->is_in_process()) return UseWait(use(duration, nullptr, options));
  check_duration(duration);
  check_request(options);
  return {runtime_, id_, duration, options};
}

AcquireWait Resource::acquire(const RequestOptions& options) const {
  runtime_->check_in_process();
  check_request(options);
  return {runtime_, id_, core::kUntimed, options};
}

Wait Resource::use(double duration, std::function<void(bool)> on_complete, const RequestOptions& options) const {
  check_duration(duration);
  check_request(options);
  return detail::start_callback(*runtime_, detail::UseAwaitable(runtime_, id_, duration, options),
                                std::move(on_complete));
}

Wait Resource::acquire(std::function<void(std::optional<Claim>)> granted, const RequestOptions& options,
                       std::function<void()> evicted) const {
  check_request(options);
  if (!granted) throw Error(Error::Code::invalid_argument, "acquire: granted must not be null", now());
  return detail::start_callback_waiter<ClaimWaiter>(*runtime_, AcquireWait(runtime_, id_, core::kUntimed, options),
                                                    std::move(granted), std::move(evicted));
}

void Resource::set_capacity(double capacity) const {
  check_can_change_capacity(capacity);
  check_resource_capacity(capacity, now());
  get_kernel().set_capacity(id_, capacity + 0.0);
  runtime_->get_machine().mark_resources_dirty();
  runtime_->commit();
}

void Resource::set_shifts(const Shifts& shifts) const {
  check_shifts(shifts, now());
  check_can_change_capacity(std::ranges::max(shifts.steps, {}, &core::StepSchedule::Step::value).value);
  get_kernel().call_with_host_allocator(
      [&](auto allocator) { allocator.set_schedule(id_, core::StepSchedule(shifts.steps, shifts.repeat)); });
  get_kernel().create_executor().finish_host_call();
  runtime_->get_machine().mark_resources_dirty();
  runtime_->commit();
}

std::string Resource::name() const {
  if (runtime_->is_stale()) detail::throw_stale_object_error();
  return std::string(runtime_->get_resource_names().names.at(id_));
}

inline void Resource::check_duration(double duration) const {
  if (!(duration >= 0 && duration < kUnlimited)) {
    throw_invalid_argument("duration must be finite and 0 or more", duration, now());
  }
}

inline void Resource::check_request(const RequestOptions& options) const {
  if (!get_resource().is_valid_amount(options.amount)) {
    throw_invalid_argument("amount must be from 1 to the resource's greatest capacity", options.amount, now());
  }
  if (!(options.patience >= 0)) throw_invalid_argument("patience must be 0 or more", options.patience, now());
}

void Resource::check_can_change_capacity(double max_capacity) const {
  runtime_->check_modifiable();
  if (get_resource().joint.unit_table != core::kInvalidIndex) check_unit_count(max_capacity, now());
  const core::Status status = get_kernel().scheduler.ensure_capacity();
  if (status != core::Status::ok) detail::throw_capacity_error(status, now());
}

}  // namespace tickless
