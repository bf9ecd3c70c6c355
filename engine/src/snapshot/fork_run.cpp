// A fork that retains the model copies the run. One that replaces the model rebuilds the run from its description, and
// then applies each change through the engine, as an event would.
#include <algorithm>

#include "tickless/flow/deadlock.hpp"
#include "tickless/snapshot/model_comparison.hpp"
#include "tickless/snapshot/resumable_run.hpp"
#include "tickless/snapshot/snapshot_access.hpp"

namespace tickless::core {
namespace {

void remove_obsolete_timers(VisitDescription& visit, StationSteps steps) {
  if (!visit.has_started && !steps.should_start_patience) visit.timer.reset();
  for (VisitorDescription& visitor : visit.visitors) {
    if (!steps.should_start_timeout) visitor.timeout.reset();
  }
}

// Removes the events and the positions that have no meaning in `model`.
void adapt_description(RunDescription& run, const CompiledNetwork& model, const ModelComparison& comparison) {
  for (Index index = 0; index < model.get_pool_count(); ++index) {
    if (comparison.has_new_capacity(index)) run.pools[index].shift.reset();
  }
  for (Index index = 0; index < model.get_source_count(); ++index) {
    SourceDescription& description = run.sources[index];
    const CompiledSource& source = model.sources[index];
    description.remaining_batch_size = std::min(description.remaining_batch_size, source.batch_size);
    if (description.created_count >= source.get_max_count()) description.arrival.reset();
    if (!comparison.has_new_arrival_process(index)) continue;
    description.arrival.reset();
    description.row = kInvalidIndex;
    if (description.rate_state >= source.rate_states.size()) description.rate_state = kInvalidIndex;
  }
  for (Index index = 0; index < model.get_station_count(); ++index) {
    StationDescription& station = run.stations[index];
    for (auto* visits : {&station.waiting_visits, &station.active_visits}) {
      for (VisitDescription& visit : *visits) remove_obsolete_timers(visit, model.stations[index].steps);
    }
    for (auto& [origin_index, visit] : station.blocked_visits)
      remove_obsolete_timers(visit, model.stations[origin_index].steps);
  }
}

// Schedules the first arrival after the current time.
void restart_source(Kernel& kernel, Index source_index) {
  SourceState& source = kernel.networks.sources[source_index];
  const std::vector<double>& times = source.model->times;
  const double now = kernel.scheduler.now();
  source.rate_cursor = source.model->rates.create_cursor(now);
  // Before the first event, the arrivals at time 0 are still to come.
  const bool has_started = now > 0 || kernel.scheduler.get_event_count() > 0;
  source.time_position = has_started ? static_cast<Index>(std::ranges::upper_bound(times, now) - times.begin()) : 0;
  kernel.create_executor().start_source(source_index);
}

void apply_capacity(Kernel& kernel, ResourceId id, const CompiledPool& pool) {
  NetworkExecutor executor = kernel.create_executor();
  if (pool.schedule.empty()) return executor.create_allocator().set_capacity(id, pool.options.capacity);
  executor.create_allocator().set_schedule(id, pool.schedule);
}

void apply_changes(Kernel& kernel, const Kernel& old_kernel, const ModelComparison& comparison) {
  NetworkState& state = kernel.networks;
  NetworkInstance& network = state.instances[0];
  const CompiledNetwork& model = *network.model;
  NetworkExecutor executor = kernel.create_executor();
  JointAllocator allocator(kernel.resources, kernel.scheduler);
  for (Index index = 0; index < model.get_source_count(); ++index) {
    const bool was_exhausted = old_kernel.networks.sources[index].remaining_count == 0;
    if (state.sources[index].remaining_count > 0 && (was_exhausted || comparison.has_new_arrival_process(index)))
      restart_source(kernel, index);
  }
  for (Index index = 0; index < model.get_pool_count(); ++index) {
    if (comparison.has_new_capacity(index)) apply_capacity(kernel, index, model.get_pool(index));
    if (!comparison.has_new_repair_crew(index)) continue;
    allocator.mark_dirty(
        kernel.resources.get_joint_tables().unit_tables[kernel.resources[index].joint.unit_table].repair_queue);
  }
  for (Index index = 0; index < model.get_station_count(); ++index) {
    if (!comparison.has_new_admission_rules(index)) continue;
    kernel.resources[index].is_joint ? allocator.mark_dirty(index) : executor.on_capacity_changed(index);
  }
  // The changes in one fork are simultaneous, so joint requests start only after the last of them.
  executor.finish_event();
  network.is_deadlocked =
      network.is_deadlocked && !find_deadlocked_stations(state, kernel.resources, kernel.scheduler, network).empty();
}

RunResult copy_with_model(const ResumableRun& run, const std::shared_ptr<const CompiledNetwork>& model,
                          const ModelComparison& comparison) {
  if (const std::string path = comparison.find_structural_change(); !path.empty()) {
    return {nullptr,
            {SnapshotError::Code::invalid_argument, "a fork cannot change the structure of the model: " + path}};
  }
  RunDescription description = describe_run(run);
  adapt_description(description, *model, comparison);
  RunResult result = rebuild_run(model, std::move(description));
  if (result.error.code == SnapshotError::Code::invalid_snapshot) {
    result.error = {SnapshotError::Code::invalid_argument,
                    "a fork cannot remove a route that a customer is following at the current time"};
  }
  return result;
}

}  // namespace

bool can_copy_run(const ResumableRun& run) {
  constexpr std::uint64_t kBytesPerCustomer = 1024;
  constexpr std::uint64_t kBytesPerUnit = 256;
  const Kernel& kernel = run.get_kernel();
  const NetworkState& state = kernel.networks;
  const SegmentTable& segments = state.instances[0].segments;
  std::uint64_t byte_count = state.customers.capacity() * (kBytesPerCustomer + 2 * sizeof(double) * state.slot_stride) +
                             kernel.resources.get_joint_tables().units.size() * kBytesPerUnit;
  const auto add_tally = [&](const Tally& tally) { byte_count += SnapshotAccess::estimate_byte_count(tally); };
  for (const SourceState& source : state.sources) add_tally(source.counters.time);
  for (ResourceId id = 0; id < kernel.resources.size(); ++id) {
    add_tally(kernel.resources[id].wait);
    add_tally(kernel.resources[id].reneged_wait);
  }
  for (const auto* list : {&segments.intervals, &segments.groups}) {
    for (const Segment& segment : *list) {
      add_tally(segment.system.time);
      for (const VisitCounters& counters : segment.pools) {
        add_tally(counters.wait);
        add_tally(counters.reneged_wait);
      }
    }
  }
  return byte_count <= SIZE_MAX / 2 && can_allocate_with_reserve(static_cast<std::size_t>(byte_count));
}

RunResult fork_run(const ResumableRun& run, const ForkOptions& options) {
  if (!can_copy_run(run)) return {nullptr, create_memory_error()};
  const CompiledNetwork& old_model = *run.get_model();
  const CompiledNetwork& model = options.model ? *options.model : old_model;
  const bool has_new_model = &model != &old_model;
  const ModelComparison comparison(old_model, model);
  RunResult result = has_new_model ? copy_with_model(run, options.model, comparison)
                                   : RunResult{std::make_unique<ResumableRun>(run), {}};
  if (!result.run) return result;

  Kernel& kernel = result.run->get_kernel();
  NetworkInstance& network = kernel.networks.instances[0];
  NetworkExecutor executor = kernel.create_executor();
  if (options.replication) {
    RunSettings& settings = result.run->settings;
    settings.replication = *options.replication;
    settings.stream_replication = get_fork_replication(settings.replication, kernel.scheduler.now());
    kernel.networks.clear_draw_buffers();
    seed_network(kernel.networks, 0, settings.seed, settings.stream_replication);
  }
  for (Index index = 0; has_new_model && index < model.variables.size(); ++index) {
    const double value = model.variables[index].initial_value;
    if (value != old_model.variables[index].initial_value) executor.set_variable(network, index, value);
  }
  for (Index index = 0; index < model.get_station_count(); ++index) {
    const bool has_new_service = has_new_model && comparison.has_new_service(index);
    if (options.replication || has_new_service) executor.redraw_service_times(index, has_new_service);
  }
  if (options.should_reset_stats) {
    kernel.reset_stats();
    network.has_modified_capacity = false;
  } else if (has_new_model && kernel.scheduler.now() > 0 && kernel.get_warmup_time() == kUnlimited) {
    // No model explains the load of the whole period.
    network.has_modified_capacity = true;
  }
  if (has_new_model) apply_changes(kernel, run.get_kernel(), comparison);
  return result;
}

}  // namespace tickless::core
