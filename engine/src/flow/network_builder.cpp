#include "tickless/flow/network_builder.hpp"

#include <algorithm>
#include <bit>
#include <string>

#include "tickless/flow/network_executor.hpp"

namespace tickless::core {
namespace {

Status check_can_add_network(const NetworkState& state, const Resources& resources, const CompiledNetwork& model) {
  const std::size_t source_count = state.sources.size() + model.sources.size() + 1;
  std::size_t resource_count = resources.size() + model.get_pool_count();
  double unit_count = resources.get_joint_tables().units.size();
  for (Index index = 0; index < model.get_pool_count(); ++index) {
    const CompiledPool& pool = model.get_pool(index);
    resource_count += pool.repair_demand.entries.empty() ? 0 : 1;
    unit_count += pool.unit_count;
  }
  if (source_count > kMaxObjectCount || resource_count > kMaxObjectCount || unit_count > 4e6) return Status::limit;
  // Each vector may move to a block of twice its size.
  const std::size_t vector_byte_count = source_count * sizeof(SourceState) + resource_count * sizeof(Resource) +
                                        (state.stations.size() + model.stations.size()) * sizeof(StationState) +
                                        (state.routers.size() + model.routes.size()) * sizeof(Router) +
                                        static_cast<std::size_t>(unit_count) * 2 * sizeof(Unit) +
                                        std::size_t{state.customers.capacity()} * model.slot_count * sizeof(double);
  const bool has_memory =
      can_allocate_with_reserve(2 * vector_byte_count + model.stream_names.size() * sizeof(StreamState));
  return has_memory ? Status::ok : Status::out_of_memory;
}

void add_random_state(NetworkState& state, NetworkInstance& network, const NetworkInstanceOptions& options) {
  const Generator unseeded_generator(std::array<std::uint64_t, 4>{1});
  network.streams.resize(static_cast<Index>(network.model->stream_names.size()));
  std::ranges::fill(network.streams, StreamState{unseeded_generator});
  state.routers.push_back({network.model->missing_route, network.first_station, unseeded_generator});
  network.first_router = state.routers.size();
  for (const CompiledRoute& route : network.model->routes)
    state.routers.push_back({route, network.first_station, unseeded_generator});
  seed_network(state, static_cast<Index>(state.instances.size() - 1), options.seed, options.replication);
}

void widen_slots(NetworkState& state, Index stride) {
  if (stride <= state.slot_stride) return;
  TrivialVector<double> slots;
  slots.resize(state.customers.capacity() * stride);
  for (CustomerId id = 0; id < state.customers.capacity(); ++id) {
    std::copy_n(state.get_slots(id), state.slot_stride, slots.data() + std::size_t{id} * stride);
  }
  state.slots.swap(slots);
  state.slot_stride = stride;
}

void add_station(NetworkState& state, const NetworkInstance& network, const CompiledStation& model,
                 bool is_visit_log_enabled) {
  StationState& station = state.stations.emplace_back();
  station.model = &model;
  station.network = static_cast<Index>(state.instances.size() - 1);
  station.servers = network.first_resource + static_cast<Index>(&model - network.model->stations.data());
  station.steps = model.steps;
  station.steps.should_log_visit = is_visit_log_enabled;
  station.is_fast_path_enabled = station.steps == StationSteps{};
  station.is_blocking_when_full = model.is_blocking_when_full;
  station.router = network.first_router;
  if (model.route.is_by_source()) {
    station.route_table = &network.model->selector_tables[model.route.table_offset];
  } else {
    station.router += model.route.shared_index;
    station.fixed_destination = state.routers[station.router].get_fixed_destination();
  }
}

void add_source(NetworkState& state, const NetworkInstance& network, const CompiledSource& model,
                bool should_number_customers) {
  SourceState& source = state.sources.emplace_back();
  source.model = &model;
  source.network = static_cast<Index>(state.instances.size() - 1);
  source.local_index = static_cast<Index>(state.sources.size() - 1) - network.first_source;
  source.router = network.first_router + model.route;
  source.fixed_destination = state.routers[source.router].get_fixed_destination();
  source.is_fast_path_enabled =
      model.batch_size == 1 && network.model->slot_count == 0 && !network.model->has_exit_steps;
  source.should_number_customers = should_number_customers;
  source.remaining_count = model.get_max_count();
}

// Sets the demands and the schedules of the pools, and starts their uptimes.
void start_pools(NetworkExecutor& executor, Resources& resources, Scheduler& scheduler,
                 const NetworkInstance& network) {
  const CompiledNetwork& model = *network.model;
  JointAllocator allocator(resources, scheduler);
  for (Index index = 0; index < model.get_pool_count(); ++index) {
    const CompiledPool& pool = model.get_pool(index);
    const ResourceId id = network.first_resource + index;
    const CompiledStation* station = index < model.get_station_count() ? &model.stations[index] : nullptr;
    if (station == nullptr || station->steps.should_allocate_jointly) {
      allocator.enable_joint_allocation(id);
      if (station != nullptr) allocator.set_demand(id, station->demand, network.first_resource);
    }
    if (!pool.schedule.empty()) {
      StepSchedule schedule = pool.schedule;
      schedule.set_origin(scheduler.now());
      executor.create_allocator().set_schedule(id, std::move(schedule));
    }
    UnitOptions unit_options{station != nullptr && station->setup_time.has_value(), pool.failure_clock};
    if (!pool.repair_demand.entries.empty()) {
      const Index network_index = resources[id].client_index;
      unit_options.repair_queue = resources.add(
          {.capacity = kUnlimited, .owner_kind = ResourceOwnerKind::network, .client_index = network_index},
          scheduler.now());
      allocator.enable_joint_allocation(unit_options.repair_queue);
      allocator.set_demand(unit_options.repair_queue, pool.repair_demand, network.first_resource);
    }
    if (unit_options.has_setup || pool.failure_clock != FailureClock::none) allocator.add_unit_table(id, unit_options);
  }
}

}  // namespace

std::uint64_t get_fork_replication(std::uint64_t replication, double time) {
  auto time_bits = std::bit_cast<std::uint64_t>(time);
  return splitmix64(time_bits) ^ replication;
}

void seed_network(NetworkState& state, Index network_index, std::uint64_t seed, std::uint64_t replication) {
  NetworkInstance& network = state.instances[network_index];
  // The instance's index prevents networks that use the same names from drawing the same numbers.
  std::string full_name = "network " + std::to_string(network_index) + ' ';
  const std::size_t prefix_length = full_name.size();
  const auto create_generator = [&](const std::string& name) {
    full_name.resize(prefix_length);
    return Generator(seed, replication, full_name += name);
  };
  StreamState* stream = network.streams.data();
  for (const std::string& name : network.model->stream_names) stream++->generator = create_generator(name);
  Router* router = state.routers.data() + network.first_router;
  for (const CompiledRoute& route : network.model->routes)
    router++->get_generator() = create_generator(route.stream_name);
}

Status add_network(NetworkState& state, Resources& resources, Scheduler& scheduler,
                   const std::shared_ptr<const CompiledNetwork>& model, const NetworkInstanceOptions& options) {
  if (const Status status = check_can_add_network(state, resources, *model); status != Status::ok) return status;
  NetworkInstance& network = state.instances.emplace_back();
  network.model = model;
  network.origin = network.segments.open_start_time = scheduler.now();
  network.first_source = static_cast<Index>(state.sources.size());
  network.first_station = static_cast<Index>(state.stations.size());
  network.first_resource = resources.size();
  network.is_deadlock_detection_enabled = options.is_standalone;
  add_random_state(state, network, options);
  widen_slots(state, model->slot_count);
  if (model->interval > 0) network.segments.open_totals = std::vector<UsageAccumulator>(model->get_pool_count());
  for (const CompiledVariable& variable : model->variables)
    network.variables.push_back({scheduler.now(), variable.initial_value});
  if (options.is_standalone) {
    resources.reserve(model->get_pool_count());
    state.stations.reserve(model->stations.size());
    state.sources.reserve(model->sources.size() + 1);
  }
  for (Index index = 0; index < model->get_pool_count(); ++index) {
    ResourceOptions pool_options = model->get_pool(index).options;
    pool_options.client_index = static_cast<Index>(state.instances.size() - 1);
    resources.add(pool_options, scheduler.now());
  }
  for (const CompiledStation& station : model->stations)
    add_station(state, network, station, options.is_visit_log_enabled);
  const bool should_number_customers = options.is_visit_log_enabled || !options.is_standalone;
  for (const CompiledSource& source : model->sources) add_source(state, network, source, should_number_customers);
  add_source(state, network, model->injection_source, should_number_customers);
  if (!options.should_start) return Status::ok;

  NetworkExecutor executor(state, resources, scheduler);
  start_pools(executor, resources, scheduler, network);
  for (Index index = 0; index < model->get_source_count(); ++index) executor.start_source(network.first_source + index);
  executor.finish_host_call();
  return Status::ok;
}

}  // namespace tickless::core
