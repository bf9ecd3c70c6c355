#pragma once

#include "tickless/model/symbol_table.hpp"

namespace tickless::core {

/// Appends values and routes to a network. It moves the lists out of each spec, and reports the problems of
/// expressions.
class ValueCompiler {
 public:
  ValueCompiler(CompiledNetwork& network, SymbolTable& symbols, ProblemReporter& reporter)
      : network(network), symbols(symbols), reporter(reporter) {}

  Index add_stream(const ModelPath& path);
  /// Returns the expression's position and type. After an error, the result is a constant of unknown type.
  ParsedExpression add_expression(const std::string& text, const ModelPath& path,
                                  ExpressionScope scope = ExpressionScope::general);
  Index add_value(ValueSpec& spec, const ModelPath& path, ValueRole role, ValueType type = ValueType::number);
  Selector add_values(BySource<ValueSpec>& specs, const ModelPath& path, ValueRole role,
                      ValueType type = ValueType::number);
  TrivialVector<CompiledAssignment> add_assignments(Assignments& assignments, const ModelPath& path);

  // route_compiler.cpp
  Index add_fixed_route(Index destination);
  Index add_route(RouteSpec& spec, const ModelPath& path);
  Selector add_routes(BySource<RouteSpec>& specs, const ModelPath& path);

  CompiledNetwork& network;
  SymbolTable& symbols;
  ProblemReporter& reporter;

 private:
  Index add_path(const ModelPath& path);
  void compile_list(ValueSpec& spec, CompiledValue& value);
  void compile_expression(const ValueSpec& spec, const ModelPath& path, ValueType type, CompiledValue& value);
  void check_type(const ModelPath& path, ValueType type, ValueType expected_type);
  // Returns a stream if the expression at `position`, which is the last one, has a random draw.
  Index add_expression_stream(Index position, const ModelPath& path);
  ParsedExpression add_selection_expression(const std::string& text, bool is_by_source, const ModelPath& path);
  // `targets` has one entry for each key, and then optionally the default.
  CompiledSelection add_cases(ParsedExpression expression, const std::vector<std::string>& keys,
                              std::span<const Index> targets, const ModelPath& path);
  void compile_conditional_route(RouteSpec& spec, const ModelPath& path, CompiledRoute& route);

  // Calls `add_target` with the value and the path of each entry.
  template <class Value, class AddTarget>
  Selector add_selector(BySource<Value>& specs, const ModelPath& path, AddTarget add_target) {
    if (!specs.is_by_source) return {specs.has_value() ? add_target(specs.entries[0].value, path) : kInvalidIndex};
    network.is_source_dependent = true;
    const Index offset = network.selector_tables.size();
    for (Index index = 0; index <= network.get_source_count(); ++index)
      network.selector_tables.push_back(kInvalidIndex);
    const ModelPath entries_path = path / "bySource";
    for (auto& [source, value] : specs.entries) {
      const Index target = add_target(value, entries_path / source);
      network.selector_tables[offset + symbols.sources.find(source)] = target;
    }
    return {.table_offset = offset};
  }

  TrivialVector<Index> fixed_routes_;  // By destination, with the exit last.
};

/// Returns the path of the value or route at `index` in `selection`, whose own path is `path`.
template <class Value>
ModelPath get_case_path(const Selection<Value>& selection, std::size_t index, const ModelPath& path) {
  if (selection.keys.empty() && selection.values.size() == 2) return path / (index == 0 ? "then" : "else");
  if (index == selection.keys.size()) return path / "default";
  return path / (selection.is_by_source ? "bySource" : "cases") / selection.keys[index];
}

}  // namespace tickless::core
