// The parts of ValueCompiler that compile routes.
#include <bitset>
#include <limits>

#include "tickless/model/stream_name.hpp"
#include "tickless/model/validation.hpp"
#include "tickless/model/value_compiler.hpp"

namespace tickless::core {
namespace {

// Vose's method: each column below the mean is filled from one above it.
void build_alias_table(TrivialVector<RouteBranch>& branches) {
  double total_probability = 0;
  for (const RouteBranch& branch : branches) total_probability += branch.probability;
  TrivialVector<RouteBranch*> underfull_branches;
  TrivialVector<RouteBranch*> overfull_branches;
  for (RouteBranch& branch : branches) {
    branch.alias_threshold = branch.probability / total_probability * branches.size();
    (branch.alias_threshold < 1 ? underfull_branches : overfull_branches).push_back(&branch);
  }
  while (!underfull_branches.empty() && !overfull_branches.empty()) {
    RouteBranch& recipient = *underfull_branches.back();
    RouteBranch& donor_branch = *overfull_branches.back();
    underfull_branches.pop_back();
    recipient.alias = donor_branch.destination;
    donor_branch.alias_threshold -= 1 - recipient.alias_threshold;
    if (donor_branch.alias_threshold >= 1) continue;
    overfull_branches.pop_back();
    underfull_branches.push_back(&donor_branch);
  }
}

// Probabilities are ordered by name, so that the order of their keys changes no result.
TrivialVector<RouteBranch> compile_branches(const RouteSpec& route, const NameIndex& station_names) {
  static_assert(kExit == kInvalidIndex, R"(No station is named "exit", so looking it up must yield kExit)");
  const auto count = static_cast<Index>(route.destinations.size());
  TrivialVector<RouteBranch> branches;
  const auto add_branch = [&](Index index, double probability) {
    const Index destination = station_names.find(route.destinations[index]);
    branches.push_back({probability, 1, destination, destination});
  };
  if (route.rule != RouteRule::probability) {
    for (Index index = 0; index < count; ++index) add_branch(index, 1.0 / count);
    return branches;
  }
  const auto is_less = [](const void* context, Index left, Index right) {
    const auto* names = static_cast<const std::string*>(context);
    return precedes_in_utf16(names[left], names[right]);
  };
  for (const Index index : sort_indices(count, route.destinations.data(), is_less)) {
    // A probability of 0 is assigned no column, so that rounding cannot select it.
    if (route.probabilities[index] > 0) add_branch(index, route.probabilities[index]);
  }
  build_alias_table(branches);
  return branches;
}

}  // namespace

// A fixed route has no state, so all that have the same destination share one record.
Index ValueCompiler::add_fixed_route(Index destination) {
  while (fixed_routes_.size() <= network.get_station_count()) fixed_routes_.push_back(kInvalidIndex);
  Index& route_index = fixed_routes_[destination == kExit ? fixed_routes_.size() - 1 : destination];
  if (route_index == kInvalidIndex) {
    route_index = static_cast<Index>(network.routes.size());
    network.routes.emplace_back().branches.push_back({1, 1, destination, destination});
  }
  return route_index;
}

Index ValueCompiler::add_route(RouteSpec& spec, const ModelPath& path) {
  if (spec.rule == RouteRule::fixed) return add_fixed_route(symbols.stations.find(spec.destinations[0]));
  CompiledRoute route;
  route.rule = spec.rule;
  route.branches = compile_branches(spec, symbols.stations);
  route.stream_name = format_stream_name(path);
  if (spec.rule == RouteRule::probability) {
    network.is_random |= route.branches.size() > 1;
  } else if (spec.rule == RouteRule::fork) {
    const Index join_index = symbols.stations.find(spec.join);
    route.join_count = static_cast<Index>(spec.join_count.value_or(route.branches.size()));
    route.branches.push_back({1, 1, join_index, join_index});
    network.has_exit_steps = true;
  } else if (spec.rule > RouteRule::fork) {
    compile_conditional_route(spec, path, route);
  }
  network.is_traffic_static &= spec.rule < RouteRule::fork;
  network.routes.push_back(std::move(route));
  return static_cast<Index>(network.routes.size() - 1);
}

void ValueCompiler::compile_conditional_route(RouteSpec& spec, const ModelPath& path, CompiledRoute& route) {
  Selection<RouteSpec>& selection = spec.selection;
  const bool is_condition = spec.rule == RouteRule::condition;
  const ModelPath expression_path = path / (is_condition ? "if" : "switch");
  const ParsedExpression expression =
      add_selection_expression(selection.expression, selection.is_by_source, expression_path);
  route.stream = add_expression_stream(expression.position, path);
  route.path = add_path(path);
  if (is_condition) {
    if (expression.type == ValueType::text) reporter.report(expression_path, "must be a condition; got text");
    network.program.back() = {Opcode::to_boolean};
    network.program.push_back({});
  }
  TrivialVector<Index> targets;
  std::bitset<kMaxStationCount + 1> is_listed;
  for (std::size_t index = 0; index < selection.values.size(); ++index) {
    targets.push_back(add_route(selection.values[index], get_case_path(selection, index, path)));
    for (const RouteBranch& branch : network.routes[targets.back()].branches) {
      const Index position = branch.destination == kExit ? kMaxStationCount : branch.destination;
      if (!is_listed[position])
        route.branches.push_back({std::numeric_limits<double>::quiet_NaN(), 1, branch.destination, 0});
      is_listed[position] = true;
    }
  }
  route.selection = is_condition ? add_cases({expression.position, ValueType::number}, {"true"}, targets, path)
                                 : add_cases(expression, selection.keys, targets, path);
}

Selector ValueCompiler::add_routes(BySource<RouteSpec>& specs, const ModelPath& path) {
  return add_selector(specs, path,
                      [&](RouteSpec& spec, const ModelPath& spec_path) { return add_route(spec, spec_path); });
}

}  // namespace tickless::core
