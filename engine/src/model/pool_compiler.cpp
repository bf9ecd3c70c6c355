// Compiles resources and stations.
#include <algorithm>

#include "tickless/model/section_compilers.hpp"

namespace tickless::core {
namespace {

class PoolCompiler {
 public:
  PoolCompiler(NetworkSpec& spec, ValueCompiler& compiler)
      : spec_(spec), compiler_(compiler), network_(compiler.network) {}

  void compile_all() {
    has_priorities_ = network_.priority_slot != kInvalidIndex;
    for (Index index = 0; index < network_.get_source_count(); ++index) {
      const CompiledSource& source = network_.sources[index];
      // Repairs, processes and injected customers compete at priority 0.
      const bool has_other_requests = !spec_.resources.empty() || spec_.has_injected_customers;
      has_priorities_ |= source.priority != (has_other_requests ? 0 : network_.sources[0].priority);
      if (source.timing != CompiledSource::Timing::saturated) continue;
      network_.stations[network_.routes[source.route].branches[0].destination].saturated_sources.push_back(index);
    }
    for (std::size_t index = 0; index < spec_.resources.size(); ++index) {
      ResourceSpec& resource = spec_.resources[index];
      compile_pool(resource, resource.capacity, {"resources", resource.name}, network_.resources[index]);
    }
    for (Index index = 0; index < network_.get_station_count(); ++index) compile_station(index);
    for (const CompiledRoute& route : network_.routes) {
      if (route.rule == RouteRule::fork)
        network_.stations[route.branches.back().destination].steps.should_end_branches = true;
    }
    for (CompiledStation& station : network_.stations) {
      station.steps.should_track_customers = network_.has_exit_steps;
      station.is_route_state_dependent = is_state_dependent(station.route);
    }
    if (visit_priority_count_ == 0) return;
    network_.first_visit_priority_slot = network_.slot_count;
    network_.slot_count += visit_priority_count_;
  }

 private:
  [[nodiscard]] bool is_state_dependent(Selector selector) const {
    if (selector.is_by_source()) return true;
    const CompiledRoute& route = network_.routes[selector.shared_index];
    const auto can_block = [&](const RouteBranch& branch) {
      return branch.destination != kExit && network_.stations[branch.destination].is_blocking_when_full;
    };
    return route.rule != RouteRule::fork &&
           (route.rule >= RouteRule::shortest_queue || std::ranges::any_of(route.branches, can_block));
  }

  template <class Spec>
  void compile_pool(Spec& spec, const NumberOrSchedule& capacity, const ModelPath& path, CompiledPool& pool) {
    pool.name = spec.name;
    pool.cost = spec.cost;
    network_.has_cost |= spec.cost.has_value();
    pool.options.preemptive = spec.preemptive;
    pool.options.capacity = capacity.is_schedule ? capacity.schedule.steps[0].value : capacity.constant;
    if (capacity.is_schedule) {
      pool.schedule_spec = capacity.schedule;
      pool.schedule = StepSchedule(capacity.schedule.steps, capacity.schedule.repeat);
      pool.capacity_integral = ScheduleIntegral(capacity.schedule);
    }
    if (!spec.failures) return;
    pool.unit_count = capacity.get_max_value();
    compile_failures(*spec.failures, path / "failures", pool);
  }

  void compile_failures(FailureSpec& spec, const ModelPath& path, CompiledPool& pool) {
    pool.failure_clock = spec.clock == UptimeClock::busy ? FailureClock::busy : FailureClock::elapsed;
    compiler_.symbols.has_customer = false;
    pool.uptime = compiler_.add_value(spec.uptime, path / "uptime", ValueRole::duration);
    pool.repair = compiler_.add_value(spec.repair, path / "repair", ValueRole::duration);
    compiler_.symbols.has_customer = true;
    if (network_.values[pool.uptime].mean == 0) compiler_.reporter.report(path / "uptime", "must be above 0; got 0");
    // The wait for a crew is unknown before a run.
    pool.is_load_static &=
        spec.resources.empty() && network_.values[pool.uptime].mean + network_.values[pool.repair].mean < kUnlimited;
    if (spec.resources.empty()) return;
    add_entries(spec.resources, &DemandEntry::acquired_amount, false, 0, pool.repair_demand);
    for (const DemandEntry& entry : pool.repair_demand.entries) {
      network_.can_hold_and_wait |= spec_.resources[entry.resource - network_.get_station_count()].failures.has_value();
    }
    pool.repair_demand.alternatives.push_back({0, pool.repair_demand.entries.size()});
  }

  // Merges `amounts` into the entries from `first_entry` on.
  void add_entries(const Amounts& amounts, double DemandEntry::* member, bool is_load_static, Index first_entry,
                   Demand& demand) {
    for (const auto& [name, amount] : amounts) {
      const Index pool_index = compiler_.symbols.find_pool(name);
      network_.resources[pool_index - network_.get_station_count()].is_load_static &= is_load_static;
      Index position = first_entry;
      while (position < demand.entries.size() && demand.entries[position].resource != pool_index) ++position;
      if (position == demand.entries.size()) demand.entries.push_back({pool_index, 0, 0});
      demand.entries[position].*member += amount;
    }
  }

  void compile_demand(StationSpec& spec, const ModelPath& path, CompiledStation& station) {
    Demand& demand = station.demand;
    const auto add_alternative = [&](const Amounts& amounts, double min_wait) {
      const Index first_entry = demand.entries.size();
      add_entries(spec.resources, &DemandEntry::held_amount, !spec.setup, first_entry, demand);
      add_entries(spec.acquire, &DemandEntry::acquired_amount, false, first_entry, demand);
      add_entries(amounts, &DemandEntry::held_amount, false, first_entry, demand);
      demand.alternatives.push_back({first_entry, demand.entries.size(), min_wait});
    };
    for (AlternativeSpec& alternative : spec.alternatives) {
      const ModelPath alternative_path = path / "alternatives" / station.alternatives.size();
      add_alternative(alternative.resources, alternative.min_wait);
      station.alternatives.push_back(
          {compiler_.add_values(alternative.service, alternative_path / "service", ValueRole::duration),
           compiler_.add_values(alternative.priority, alternative_path / "priority", ValueRole::priority)});
      demand.options.has_priorities |= alternative.priority.has_value();
    }
    if (demand.options.has_priorities)
      visit_priority_count_ = std::max(visit_priority_count_, 1 + station.alternatives.size());
    if (spec.batch_service) {
      demand.options.max_batch_size = static_cast<Index>(spec.batch_service->max_size);
      demand.options.min_batch_size =
          static_cast<Index>(spec.batch_service->min_size.value_or(spec.batch_service->max_size));
      demand.options.batch_timeout = spec.batch_service->timeout.value_or(kUnlimited);
    }
    if (demand.alternatives.empty() && !(spec.resources.empty() && spec.acquire.empty())) add_alternative({}, 0);
    for (const std::string& name : spec.release) station.released_pools.push_back(compiler_.symbols.find_pool(name));
  }

  void compile_condition(const std::string& text, const ModelPath& path, Index station_index) {
    CompiledStation& station = network_.stations[station_index];
    const auto [position, type] = compiler_.add_expression(text, path, ExpressionScope::condition);
    if (type == ValueType::text) compiler_.reporter.report(path, "must be a condition; got text");
    station.condition = position;
    station.demand.options.has_condition = true;
    for (const Instruction& instruction : std::span(network_.program).subspan(position)) {
      if (instruction.opcode == Opcode::variable) {
        TrivialVector<Index>& dependents = network_.variables[instruction.index].dependent_stations;
        if (dependents.empty() || dependents.back() != station_index) dependents.push_back(station_index);
      } else if (instruction.opcode > Opcode::constant && instruction.opcode < Opcode::draw) {
        station.is_condition_per_customer = true;
      }
    }
  }

  void compile_station(Index station_index) {
    StationSpec& spec = spec_.stations[station_index];
    CompiledStation& station = network_.stations[station_index];
    const ModelPath path{"stations", spec.name};
    compile_pool(spec, spec.servers.value_or(spec.get_default_server_count()), path, station);
    station.options.shared = spec.discipline == QueueDiscipline::sharing;
    if (spec.discipline == QueueDiscipline::lifo) station.options.discipline = Discipline::lifo;
    if (spec.discipline == QueueDiscipline::shortest) station.options.discipline = Discipline::shortest;
    station.options.owner_kind = ResourceOwnerKind::network;
    station.is_blocking_when_full = spec.when_full == WhenFull::block;
    station.has_flow_keys = spec.is_service_optional();
    station.wait_target = spec.wait_target;
    if (spec.queue_capacity) station.queue_capacity = static_cast<double>(*spec.queue_capacity);

    if (!spec.service.has_value()) spec.service = 0;
    const std::size_t list_count = network_.lists.size();
    station.service = compiler_.add_values(spec.service, path / "service", ValueRole::service);
    station.patience = compiler_.add_values(spec.patience, path / "patience", ValueRole::service);
    station.steps.should_read_sequence = network_.lists.size() > list_count;
    station.route =
        spec.to.has_value() ? compiler_.add_routes(spec.to, path / "to") : Selector{compiler_.add_fixed_route(kExit)};
    station.timeout = compiler_.add_values(spec.timeout, path / "timeout", ValueRole::duration);
    station.priority = compiler_.add_values(spec.priority, path / "priority", ValueRole::priority);
    station.balk = compiler_.add_values(spec.balk, path / "balk", ValueRole::probability);
    if (station.balk.has_value()) station.balk_stream = compiler_.add_stream(path / "balk" / "decision");
    station.reject_route = compiler_.add_routes(spec.on_reject, path / "onReject");
    station.renege_route = compiler_.add_routes(spec.on_renege, path / "onRenege");
    station.start_assignments = compiler_.add_assignments(spec.assign_at_start, path / "assignAtStart");
    station.end_assignments = compiler_.add_assignments(spec.assign, path / "assign");
    compile_demand(spec, path, station);
    if (spec.wait_until) compile_condition(*spec.wait_until, path / "waitUntil", station_index);
    if (spec.setup) {
      station.setup_attribute =
          compiler_.symbols.require_attribute(spec.setup->attribute, path / "setup" / "attribute").value_or(Symbol{});
      station.setup_time = compiler_.add_values(spec.setup->duration, path / "setup" / "duration", ValueRole::duration);
      station.is_load_static = false;
      station.unit_count = spec.servers.value_or(1).get_max_value();
    }
    select_steps(spec, station);
  }

  void select_steps(const StationSpec& spec, CompiledStation& station) {
    StationSteps& steps = station.steps;
    const bool has_real_priorities = network_.priority_slot != kInvalidIndex || station.priority.has_value();
    steps.should_check_capacity = spec.queue_capacity.has_value();
    steps.should_order_queue = has_priorities_ || station.priority.has_value() ||
                               station.demand.options.has_priorities || spec.preemptive ||
                               station.options.discipline != Discipline::fifo;
    steps.should_start_patience = station.patience.has_value();
    steps.should_start_timeout = station.timeout.has_value();
    steps.should_share_servers = station.options.shared;
    steps.should_serve_batches = station.demand.options.max_batch_size > 1;
    steps.should_allocate_jointly = !station.demand.alternatives.empty() || spec.wait_until || spec.batch_service ||
                                    spec.setup || spec.failures || !station.saturated_sources.empty() ||
                                    (spec.preemptive && has_real_priorities);
    // A priority that all customers share still counts against repairs, processes and other stations.
    steps.should_order_queue = steps.should_order_queue || !station.demand.alternatives.empty();
    steps.should_balk = station.balk.has_value();
    steps.should_run_start_steps = !spec.assign_at_start.empty() || spec.wait_target || network_.has_segments();
    steps.should_run_end_steps = !spec.assign.empty() || !spec.release.empty();
    network_.is_random |= steps.should_balk;
    network_.has_exit_steps |= !spec.acquire.empty();
    network_.can_hold_and_wait |=
        !spec.acquire.empty() || (steps.should_allocate_jointly && station.is_blocking_when_full);
    network_.is_traffic_static &=
        !steps.should_balk && !station.reject_route.has_value() && !station.renege_route.has_value();
  }

  NetworkSpec& spec_;
  ValueCompiler& compiler_;
  CompiledNetwork& network_;
  bool has_priorities_ = false;
  Index visit_priority_count_ = 0;
};

}  // namespace

void compile_pools(NetworkSpec& spec, ValueCompiler& compiler) { PoolCompiler(spec, compiler).compile_all(); }

}  // namespace tickless::core
