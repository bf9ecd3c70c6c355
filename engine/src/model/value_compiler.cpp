#include "tickless/model/value_compiler.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "tickless/model/duration_mean.hpp"
#include "tickless/model/expression_lexer.hpp"
#include "tickless/model/stream_name.hpp"

namespace tickless::core {
namespace {

bool is_duration(ValueRole role) { return role == ValueRole::service || role == ValueRole::duration; }

// Returns the distribution that `code` is, if it is a constant, or one draw with constant arguments.
std::optional<ValueSpec> convert_to_distribution(std::span<const Instruction> code) {
  const Instruction& last_instruction = code.back();
  if (code.size() == 1 && last_instruction.opcode == Opcode::constant) return ValueSpec(last_instruction.number);
  if (last_instruction.opcode != Opcode::draw || code.size() != last_instruction.index + 1) return std::nullopt;
  ValueSpec spec;
  spec.kind = last_instruction.kind;
  for (Index index = 0; index < last_instruction.index; ++index) {
    if (code[index].opcode != Opcode::constant) return std::nullopt;
    spec.parameters[index] = code[index].number;
  }
  return spec;
}

}  // namespace

Index ValueCompiler::add_stream(const ModelPath& path) {
  network.stream_names.push_back(format_stream_name(path));
  return static_cast<Index>(network.stream_names.size() - 1);
}

Index ValueCompiler::add_path(const ModelPath& path) {
  network.paths.push_back(format_dotted_path(path));
  return static_cast<Index>(network.paths.size() - 1);
}

ParsedExpression ValueCompiler::add_expression(const std::string& text, const ModelPath& path, ExpressionScope scope) {
  const Index position = network.program.size();
  if (const auto expression = parse_expression(text, scope, symbols, network.program, path, reporter))
    return *expression;
  network.program.resize(position);
  network.program.push_back({.opcode = Opcode::constant, .number = 1});
  network.program.push_back({});
  return {position, ValueType::unknown};
}

Index ValueCompiler::add_expression_stream(Index position, const ModelPath& path) {
  const auto code = std::span(network.program).subspan(position);
  if (std::ranges::find(code, Opcode::draw, &Instruction::opcode) == code.end()) return kInvalidIndex;
  network.is_random = true;
  return add_stream(path);
}

void ValueCompiler::check_type(const ModelPath& path, ValueType type, ValueType expected_type) {
  if (type == expected_type || type == ValueType::unknown || expected_type == ValueType::unknown) return;
  reporter.report(path, type == ValueType::text ? "must be a number; got text"
                                                : "must be text, like the attribute's other values; got a number");
}

Index ValueCompiler::add_value(ValueSpec& spec, const ModelPath& path, ValueRole role, ValueType type) {
  CompiledValue value{.form = spec.form, .role = role, .distribution = {}, .selection = {}};
  const auto first_stream = static_cast<Index>(network.stream_names.size());
  if (spec.form == ValueSpec::Form::expression) {
    compile_expression(spec, path, type, value);
  } else if (spec.form == ValueSpec::Form::selection) {
    Selection<ValueSpec>& selection = spec.selection;
    const ParsedExpression expression =
        add_selection_expression(selection.expression, selection.is_by_source, path / "switch");
    add_expression_stream(expression.position, path);
    TrivialVector<Index> targets;
    for (std::size_t index = 0; index < selection.values.size(); ++index) {
      targets.push_back(add_value(selection.values[index], get_case_path(selection, index, path), role, type));
    }
    value.selection = add_cases(expression, selection.keys, targets, path);
    value.stream = first_stream;
    value.mean = std::numeric_limits<double>::quiet_NaN();
  } else {
    value.mean = compute_mean(spec);
    if (!std::isnan(value.mean)) check_type(path, spec.texts.empty() ? ValueType::number : ValueType::text, type);
    if (spec.kind != DistributionKind::kConstant) value.stream = add_stream(path);
    network.is_random |= spec.kind != DistributionKind::kConstant && !spec.is_sequence();
    if (spec.kind == DistributionKind::kEmpirical) {
      compile_list(spec, value);
    } else {
      value.distribution = Distribution(spec.kind, spec.parameters[0], spec.parameters[1], spec.parameters[2]);
    }
  }
  value.end_stream = static_cast<Index>(network.stream_names.size());
  if (!value.is_distribution() || !is_duration(role)) value.path = add_path(path);
  network.values.push_back(std::move(value));
  return static_cast<Index>(network.values.size() - 1);
}

void ValueCompiler::compile_list(ValueSpec& spec, CompiledValue& value) {
  if (!spec.texts.empty()) {
    TrivialVector<Index> text_indices;
    for (const std::string& text : spec.texts) text_indices.push_back(symbols.intern_text(text));
    for (double& item : spec.values) item = text_indices[static_cast<Index>(item)];
  }
  if (!spec.is_sequence() && spec.weights.empty()) {
    value.form = ValueSpec::Form::distribution;
    value.distribution = Distribution(std::move(spec.values));
    return;
  }
  value.list = static_cast<Index>(network.lists.size());
  CompiledList& list = network.lists.emplace_back();
  list.values = std::move(spec.values);
  for (const std::string& name : spec.rows_of) list.row_sources.push_back(symbols.sources.find(name));
  double total_weight = 0;
  for (const double weight : spec.weights) list.cumulative_weights.push_back(total_weight += weight);
}

// An expression that is a plain distribution compiles to one, which is buffered and has a known mean.
void ValueCompiler::compile_expression(const ValueSpec& spec, const ModelPath& path, ValueType type,
                                       CompiledValue& value) {
  const auto [position, expression_type] = add_expression(spec.selection.expression, path);
  check_type(path, expression_type, type);
  value.stream = add_expression_stream(position, path);
  value.selection.expression = position;
  value.mean = std::numeric_limits<double>::quiet_NaN();
  const auto plain_spec =
      convert_to_distribution(std::span(network.program).subspan(position, network.program.size() - position - 1));
  if (!plain_spec) return;
  const Distribution distribution(plain_spec->kind, plain_spec->parameters[0], plain_spec->parameters[1],
                                  plain_spec->parameters[2]);
  // A run reports a value that is out of range, with its time.
  if (!distribution.validate_parameters().is_ok() || (is_duration(value.role) && distribution.get_lower_bound() < 0))
    return;
  value.form = ValueSpec::Form::distribution;
  value.distribution = distribution;
  value.mean = compute_mean(*plain_spec);
}

ParsedExpression ValueCompiler::add_selection_expression(const std::string& text, bool is_by_source,
                                                         const ModelPath& path) {
  return add_expression(is_by_source ? "source" : text, path);
}

CompiledSelection ValueCompiler::add_cases(ParsedExpression expression, const std::vector<std::string>& keys,
                                           std::span<const Index> targets, const ModelPath& path) {
  CompiledSelection selection{expression.position, network.cases.size()};
  selection.is_text = expression.type != ValueType::number;
  for (std::size_t index = 0; index < keys.size(); ++index) {
    const std::string& key = keys[index];
    const std::optional<double> number =
        selection.is_text ? symbols.intern_text(key) : parse_number(key == "true" ? "1" : (key == "false" ? "0" : key));
    if (!number)
      reporter.report(path / "cases" / key, R"(must have a number as its key, because "switch" is a number)");
    if (number) network.cases.push_back({*number, targets[index]});
  }
  selection.end_case = network.cases.size();
  if (targets.size() > keys.size()) selection.default_target = targets.back();
  const auto cases = std::span(network.cases).subspan(selection.first_case);
  std::ranges::sort(cases, {}, &SelectionCase::key);
  if (const auto duplicate = std::ranges::adjacent_find(cases, {}, &SelectionCase::key); duplicate != cases.end()) {
    const auto text_index = static_cast<std::size_t>(selection.is_text ? duplicate->key : 0);
    reporter.report(path / "cases", "has two cases for {}",
                    {selection.is_text ? MessageArgument(network.texts[text_index]) : duplicate->key});
  }
  return selection;
}

Selector ValueCompiler::add_values(BySource<ValueSpec>& specs, const ModelPath& path, ValueRole role, ValueType type) {
  return add_selector(
      specs, path, [&](ValueSpec& spec, const ModelPath& spec_path) { return add_value(spec, spec_path, role, type); });
}

TrivialVector<CompiledAssignment> ValueCompiler::add_assignments(Assignments& assignments, const ModelPath& path) {
  TrivialVector<CompiledAssignment> compiled_assignments;
  for (auto& [name, values] : assignments) {
    const Symbol symbol = symbols.find_symbol(name, 0).value_or(Symbol{});
    compiled_assignments.push_back({symbol.index, symbol.opcode == Opcode::variable,
                                    add_values(values, path / name, ValueRole::attribute, symbol.type)});
  }
  return compiled_assignments;
}

}  // namespace tickless::core
