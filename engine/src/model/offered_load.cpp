// The traffic equations, solved by fixed-point iteration.
#include "tickless/model/offered_load.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "tickless/containers/memory.hpp"
#include "tickless/model/reachability.hpp"

namespace tickless::core {
namespace {

constexpr double kConvergenceTolerance = 1e-13;
// Limits the solver to about 0.1 seconds.
constexpr double kMaxStepCount = 2e7;
constexpr double kMaxIterationCount = 100'000;
// Fewer iterations than this could not converge for any network that has a second station.
constexpr double kMinIterationCount = 3;
// Rounding makes a load of 1 compare equal to 1.
constexpr int kLoadDigitCount = 9;

// The customers of one source group at one station.
struct ClassFlow {
  Index station_index;
  double service_time;
  double external_rate;
  double rate;
  double next_rate;
};

struct FlowEdge {
  Index from_flow_index;  // A flow index, or kInvalidIndex for a source.
  Index to_flow_index;
  double fraction;
};

bool is_throughput_limited(const CompiledNetwork& network, const CompiledStation& station, Index source_index) {
  return (station.options.capacity != kUnlimited || !station.demand.entries.empty()) &&
         get_mean_service_time(network, station, source_index) != 0;
}

class TrafficSolver {
 public:
  TrafficSolver(const CompiledNetwork& network, const TrafficInputs& inputs) : network_(network), inputs_(inputs) {
    flow_indices_.resize(network.get_station_count());
    work_.resize(network.get_pool_count());
    std::ranges::fill(work_, 0.0);
  }

  // Returns false if the equations are too large to solve.
  bool add_group(SourceGroup group) {
    constexpr Index kPendingIndex = 0;
    std::ranges::fill(flow_indices_, kInvalidIndex);
    for (const Index station_index : find_reachable_stations(network_, group))
      flow_indices_[station_index] = kPendingIndex;
    // A closed loop that does not limit throughput has no load, and a rate that would diverge.
    for (const Index station_index : find_closed_loop(network_, group, is_throughput_limited)) {
      flow_indices_[station_index] = kInvalidIndex;
    }
    const Index first_flow_index = flows_.size();
    for (Index station_index = 0; station_index < network_.get_station_count(); ++station_index) {
      if (flow_indices_[station_index] == kInvalidIndex) continue;
      flow_indices_[station_index] = flows_.size();
      const CompiledStation& station = network_.stations[station_index];
      const double service_time =
          get_mean_service_time(network_, station, group.first) / station.demand.options.max_batch_size;
      flows_.push_back({station_index, service_time, 0, 0, 0});
    }
    for (Index flow_index = first_flow_index; flow_index < flows_.size(); ++flow_index) {
      add_edges(flow_index,
                network_.select_by_source(network_.stations[flows_[flow_index].station_index].route, group.first));
    }
    for (Index source_index = group.first; source_index < group.first + group.count; ++source_index) {
      const Index edge_count = edges_.size();
      add_edges(kInvalidIndex, network_.sources[source_index].route);
      for (const FlowEdge& edge : std::span(edges_).subspan(edge_count)) {
        flows_[edge.to_flow_index].external_rate += inputs_.arrival_rates[source_index] * edge.fraction;
      }
      edges_.resize(edge_count);
    }
    const std::size_t byte_count = flows_.size() * sizeof(ClassFlow) + edges_.size() * sizeof(FlowEdge);
    return get_max_iteration_count() >= kMinIterationCount &&
           (byte_count < (1U << 20U) || can_allocate_with_reserve(2 * byte_count));
  }

  // Returns whether the iteration converged.
  bool solve() {
    for (Index iteration = 0; iteration < get_max_iteration_count(); ++iteration) {
      for (ClassFlow& flow : flows_) flow.next_rate = flow.external_rate;
      for (const FlowEdge& edge : edges_) {
        const ClassFlow& flow = flows_[edge.from_flow_index];
        const double load = get_load(flow.station_index);
        flows_[edge.to_flow_index].next_rate += (load > 1 ? flow.rate / load : flow.rate) * edge.fraction;
      }
      bool has_converged = true;
      std::ranges::fill(work_, 0.0);
      for (ClassFlow& flow : flows_) {
        has_converged &= std::fabs(flow.next_rate - flow.rate) <= kConvergenceTolerance * flow.next_rate;
        flow.rate = flow.next_rate;
        if (flow.rate > 0) work_[flow.station_index] += flow.rate * flow.service_time;
      }
      for (Index index = 0; index < network_.get_station_count() && !network_.resources.empty(); ++index) {
        for (const DemandEntry& entry : get_first_entries(index))
          work_[entry.resource] += work_[index] * entry.held_amount;
      }
      if (has_converged) return true;
    }
    return false;
  }

  // Returns NaN if the load is unknown.
  [[nodiscard]] double get_load(Index pool_index) const {
    if (!network_.get_pool(pool_index).is_load_static) return std::numeric_limits<double>::quiet_NaN();
    return work_[pool_index] == 0 || inputs_.server_counts[pool_index] == kUnlimited
               ? 0
               : work_[pool_index] / inputs_.server_counts[pool_index];
  }

 private:
  // A resource whose load is static is in every alternative of the stations that hold it.
  [[nodiscard]] std::span<const DemandEntry> get_first_entries(Index station_index) const {
    const Demand& demand = network_.stations[station_index].demand;
    return std::span(demand.entries).first(demand.alternatives.empty() ? 0 : demand.alternatives[0].end_entry);
  }

  [[nodiscard]] double get_max_iteration_count() const {
    return std::min(kMaxIterationCount, kMaxStepCount / (1.0 + work_.size() + flows_.size() + edges_.size()));
  }

  [[nodiscard]] double get_service_rate(Index flow_index) const {
    return inputs_.server_counts[flows_[flow_index].station_index] / flows_[flow_index].service_time;
  }

  void add_edges(Index from_flow_index, Index route_index) {
    const CompiledRoute& route = network_.routes[route_index];
    const Index first_edge_index = edges_.size();
    const auto is_unlimited = [&](const RouteBranch& branch) {
      return inputs_.server_counts[branch.destination] == kUnlimited;
    };
    // A station with unlimited servers always has a shorter queue than one without.
    const auto unlimited_count = static_cast<double>(
        route.rule == RouteRule::shortest_queue ? std::ranges::count_if(route.branches, is_unlimited) : 0);
    double total_service_rate = 0;
    for (const RouteBranch& branch : route.branches) {
      const Index to_flow_index = branch.destination == kExit ? kInvalidIndex : flow_indices_[branch.destination];
      if (to_flow_index == kInvalidIndex || (unlimited_count > 0 && !is_unlimited(branch))) continue;
      edges_.push_back(
          {from_flow_index, to_flow_index, unlimited_count > 0 ? 1 / unlimited_count : branch.probability});
      total_service_rate += get_service_rate(to_flow_index);
    }
    // Under load, the shortest queue is selected about as often as its station completes a service.
    if (route.rule != RouteRule::shortest_queue || !(total_service_rate > 0 && total_service_rate < kUnlimited)) return;
    for (FlowEdge& edge : std::span(edges_).subspan(first_edge_index)) {
      edge.fraction = get_service_rate(edge.to_flow_index) / total_service_rate;
    }
  }

  const CompiledNetwork& network_;
  const TrafficInputs& inputs_;
  TrivialVector<ClassFlow> flows_;
  TrivialVector<FlowEdge> edges_;
  TrivialVector<Index> flow_indices_;  // By station, for the group being added.
  TrivialVector<double> work_;         // By pool.
};

bool is_nearly_equal(double left, double right) {
  return left == right || std::fabs(left - right) <= kConvergenceTolerance * std::min(left, right);
}

}  // namespace

TrivialVector<double> solve_traffic_equations(const CompiledNetwork& network, const TrafficInputs& inputs) {
  TrafficSolver solver(network, inputs);
  const bool is_defined = std::ranges::all_of(inputs.arrival_rates, [](double rate) { return rate < kUnlimited; });
  const auto add_group = [&](SourceGroup group) { return solver.add_group(group); };
  const bool is_solved = is_defined && network.is_traffic_static &&
                         std::ranges::all_of(group_sources(network), add_group) && solver.solve();
  TrivialVector<double> loads;
  for (Index pool_index = 0; pool_index < network.get_pool_count(); ++pool_index) {
    const double load = is_solved ? round_to_digits(solver.get_load(pool_index), kLoadDigitCount)
                                  : std::numeric_limits<double>::quiet_NaN();
    loads.push_back(is_defined && std::isnan(load) ? kUnknownLoad : load);
  }
  return loads;
}

TrivialVector<double> compute_offered_loads(const CompiledNetwork& network, TimeWindow window) {
  const TrafficInputs inputs = compute_traffic_inputs(network, window);
  const TrafficInputs& defaults = network.default_traffic_inputs;
  const bool has_default_inputs = std::ranges::equal(inputs.arrival_rates, defaults.arrival_rates, is_nearly_equal) &&
                                  std::ranges::equal(inputs.server_counts, defaults.server_counts, is_nearly_equal);
  return has_default_inputs ? network.default_offered_loads : solve_traffic_equations(network, inputs);
}

}  // namespace tickless::core
