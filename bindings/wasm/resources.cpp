// The creation, state and statistics of resources, and schedules of arrivals.
#include <emscripten/bind.h>
#include <emscripten/emscripten.h>

#include <optional>
#include <span>
#include <vector>

#include "marshalling.hpp"
#include "statistics.hpp"
#include "tickless/kernel/kernel.hpp"

namespace tickless::wasm {

using core::Kernel;
using core::ResourceId;
using core::Status;

extern "C" {

EMSCRIPTEN_KEEPALIVE bool is_valid_request_amount(Kernel* kernel, ResourceId resource_id, double amount) {
  return kernel->resources[resource_id].is_valid_amount(amount);
}

EMSCRIPTEN_KEEPALIVE double get_capacity(Kernel* kernel, ResourceId resource_id) {
  return kernel->resources[resource_id].capacity;
}

EMSCRIPTEN_KEEPALIVE double get_units_in_use(Kernel* kernel, ResourceId resource_id) {
  return kernel->resources[resource_id].in_use;
}

/// Writes the numbers of units that are blocked, in setup and down to the first three result fields.
EMSCRIPTEN_KEEPALIVE void read_unit_states(Kernel* kernel, ResourceId resource_id) {
  const core::Resource& resource = kernel->resources[resource_id];
  result_buffer[0] = resource.blocked;
  result_buffer[1] = resource.in_setup;
  result_buffer[2] = resource.down;
}

EMSCRIPTEN_KEEPALIVE std::uint32_t get_queue_length(Kernel* kernel, ResourceId resource_id) {
  return kernel->resources[resource_id].get_queue_length();
}

/// The host calls advance_waits() afterwards. Returns Status::invalid_time if `capacity` exceeds a UnitTable's limit.
EMSCRIPTEN_KEEPALIVE Status set_capacity(Kernel* kernel, ResourceId resource_id, double capacity) {
  const Status status = kernel->scheduler.ensure_capacity();
  if (status != Status::ok) return status;
  kernel->get_wait_machine().mark_resources_dirty();
  return kernel->set_capacity(resource_id, capacity) == Status::ok ? Status::ok : Status::invalid_time;
}

EMSCRIPTEN_KEEPALIVE double draw_arrival_time(Kernel* kernel, core::Index schedule_index, core::Index stream_index) {
  return kernel->arrival_schedules[schedule_index].draw_time(kernel->streams[stream_index].get_generator(),
                                                             kernel->scheduler.now());
}
}

namespace {

// `numbers` has a time and a capacity for each step.
std::vector<core::StepSchedule::Step> read_schedule_steps(const NumberArray& numbers) {
  const std::vector<double> values = copy_from_js<double>(numbers);
  std::vector<core::StepSchedule::Step> steps(values.size() / 2);
  for (std::size_t index = 0; index < steps.size(); ++index) steps[index] = {values[2 * index], values[2 * index + 1]};
  return steps;
}

// Returns the ScheduleError, and writes the index of its step to the first result field.
int validate_schedule(const NumberArray& steps, bool has_repeat, double repeat, bool is_rate) {
  const auto [error, step_index] =
      core::validate_schedule(read_schedule_steps(steps), has_repeat ? std::optional(repeat) : std::nullopt,
                              is_rate ? core::ScheduleValueKind::rate : core::ScheduleValueKind::capacity);
  result_buffer[0] = step_index;
  return static_cast<int>(error);
}

// Returns the schedule's index, or a negated Status.
std::int32_t add_arrival_schedule(Kernel& kernel, const NumberArray& steps, double repeat, double origin) {
  const Status status = core::check_can_append(kernel.arrival_schedules);
  if (status != Status::ok) return -static_cast<std::int32_t>(status);
  kernel.arrival_schedules.emplace_back(ScheduleSpec{read_schedule_steps(steps), repeat}, origin,
                                        kernel.scheduler.now());
  return static_cast<std::int32_t>(kernel.arrival_schedules.size() - 1);
}

// `numbers` has a resource and an amount for each entry.
core::TrivialVector<core::DemandEntry> read_demand_entries(std::span<const double> numbers) {
  core::TrivialVector<core::DemandEntry> entries;
  for (; !numbers.empty(); numbers = numbers.subspan(2)) {
    entries.push_back({static_cast<ResourceId>(numbers[0]), 0, numbers[1]});
  }
  return entries;
}

// Returns the queue's id, or a negated Status.
std::int32_t add_demand_queue(Kernel& kernel, const NumberArray& entries, bool is_any) {
  const Status status = kernel.resources.check_can_add_resource();
  if (status != Status::ok) return -static_cast<std::int32_t>(status);
  return static_cast<std::int32_t>(
      core::JointAllocator(kernel.resources, kernel.scheduler)
          .add_demand_queue(read_demand_entries(copy_from_js<double>(entries)), is_any, core::ResourceOwnerKind::host));
}

// `fields` has the unit count; 1 for a busy clock; for each UnitDuration its stream, its kind, a count and that many
// numbers; and the crew, to which it is advanced. Returns Status::invalid_time for an invalid duration, and writes its
// UnitDuration to the first result field.
Status read_failures(Kernel& kernel, std::span<const double>& fields, core::UnitOptions& options) {
  const double unit_count = fields[0];
  options.failure_clock = fields[1] == 1 ? core::FailureClock::busy : core::FailureClock::elapsed;
  fields = fields.subspan(2);
  for (std::size_t index = 0; index < options.duration_sources.size(); ++index) {
    core::DurationSource& source = options.duration_sources[index];
    const auto count = static_cast<std::size_t>(fields[2]);
    source.stream = static_cast<core::Index>(static_cast<std::int32_t>(fields[0]));
    result_buffer[0] = static_cast<double>(index);
    if (!source.set_distribution(static_cast<core::UnitDuration>(index),
                                 static_cast<core::DistributionKind>(static_cast<int>(fields[1])),
                                 fields.subspan(3, count))) {
      return Status::invalid_time;
    }
    fields = fields.subspan(3 + count);
  }
  return core::JointAllocator(kernel.resources, kernel.scheduler).check_can_add_failures(unit_count);
}

// Returns the resource's id, or a negated Status. `numbers` is empty for a constant capacity, and `failures` for none.
std::int32_t add_resource(Kernel& kernel, double capacity, bool is_preemptive, const NumberArray& numbers,
                          double repeat, const NumberArray& failures) {
  const auto steps = read_schedule_steps(numbers);
  const std::vector<double> failure_fields = copy_from_js<double>(failures);
  std::span<const double> unread_fields = failure_fields;
  core::UnitOptions unit_options;
  Status status = kernel.resources.check_can_add_resource();
  if (status == Status::ok && !(steps.empty() && failure_fields.empty())) status = kernel.scheduler.ensure_capacity();
  if (status == Status::ok && !failure_fields.empty()) status = read_failures(kernel, unread_fields, unit_options);
  if (status != Status::ok) return -static_cast<std::int32_t>(status);
  const ResourceId resource_id =
      kernel.resources.add({.capacity = capacity, .preemptive = is_preemptive}, kernel.scheduler.now());
  if (!steps.empty()) {
    kernel.call_with_host_allocator(
        [&](auto allocator) { allocator.set_schedule(resource_id, core::StepSchedule(steps, repeat)); });
  }
  if (!failure_fields.empty()) {
    core::JointAllocator(kernel.resources, kernel.scheduler)
        .add_failures(resource_id, unit_options, read_demand_entries(unread_fields));
  }
  return static_cast<std::int32_t>(resource_id);
}

core::ResourceStats get_resource_stats(Kernel& kernel, ResourceId resource_id) {
  return kernel.resources[resource_id].get_stats(kernel.scheduler.now());
}

core::Summary get_wait_summary(Kernel& kernel, ResourceId resource_id) {
  return kernel.resources[resource_id].wait.compute_summary();
}

core::Summary get_reneged_wait_summary(Kernel& kernel, ResourceId resource_id) {
  return kernel.resources[resource_id].reneged_wait.compute_summary();
}

Bins get_wait_histogram(Kernel& kernel, ResourceId resource_id, unsigned max_bin_count) {
  return get_histogram_bins(kernel.resources[resource_id].wait, max_bin_count);
}

}  // namespace

EMSCRIPTEN_BINDINGS(resources) {
  using core::ResourceStats;
  emscripten::value_object<ResourceStats>("ResourceStats")
      .field("utilization", &ResourceStats::utilization)
      .field("down", &ResourceStats::down)
      .field("overtime", &ResourceStats::overtime)
      .field("meanInUse", &ResourceStats::mean_in_use)
      .field("meanQueue", &ResourceStats::mean_queue)
      .field("maxQueue", &ResourceStats::max_queue)
      .field("waiting", &ResourceStats::waiting)
      .field("arrived", &ResourceStats::arrived)
      .field("served", &ResourceStats::served)
      .field("reneged", &ResourceStats::reneged)
      .field("withdrawn", &ResourceStats::withdrawn)
      .field("preempted", &ResourceStats::preempted);
  using core::ScheduleError;
  emscripten::enum_<ScheduleError>("ScheduleError")
      .value("none", ScheduleError::none)
      .value("invalidRepeat", ScheduleError::invalid_repeat)
      .value("empty", ScheduleError::empty)
      .value("tooManySteps", ScheduleError::too_many_steps)
      .value("invalidTime", ScheduleError::invalid_time)
      .value("timeOutsideCycle", ScheduleError::time_outside_cycle)
      .value("invalidValue", ScheduleError::invalid_value);
  emscripten::function("validateSchedule", &validate_schedule);
  emscripten::function("addResource", &add_resource);
  emscripten::function("addDemandQueue", &add_demand_queue);
  emscripten::function("addArrivalSchedule", &add_arrival_schedule);
  emscripten::function("resourceStats", &get_resource_stats);
  emscripten::function("waitSummary", &get_wait_summary);
  emscripten::function("renegedWaitSummary", &get_reneged_wait_summary);
  emscripten::function("waitHistogram", &get_wait_histogram);
}

}  // namespace tickless::wasm
