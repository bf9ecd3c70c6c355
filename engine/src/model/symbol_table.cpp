#include "tickless/model/symbol_table.hpp"

namespace tickless::core {
namespace {

class SilentReporter final : public ProblemReporter {
  void on_problem(const ModelPath& /*path*/, const Message& /*cause*/, std::uint32_t /*column*/) override {}
};

bool is_reserved_name(const std::string& name) {
  return name == "now" || name == "arrivalTime" || name == "source" || name == "true" || name == "false" ||
         name == "__proto__";
}

}  // namespace

SymbolTable::SymbolTable(const NetworkSpec& spec, CompiledNetwork& network, ProblemReporter& reporter)
    : sources(spec.sources),
      stations(spec.stations),
      resources(spec.resources),
      network_(network),
      reporter_(reporter) {
  SymbolTable::intern_text("");
  for (const SourceSpec& source : spec.sources) SymbolTable::intern_text(source.name);
  symbols_ = {{"now", {Opcode::now}},
              {"arrivalTime", {Opcode::arrival_time}},
              {"source", {Opcode::source, 0, ValueType::text}}};
  for (const auto& [name, value] : spec.variables) {
    if (is_reserved_name(name)) reporter.report({"variables", name}, "must not be named {}, which is reserved", {name});
    symbols_[name] = {Opcode::variable, static_cast<Index>(network.variables.size())};
    network.variables.push_back({name, value, {}});
  }
  for (const SourceSpec& source : spec.sources) {
    if (!source.attributes.empty()) add_definitions(source.attributes, {"sources", source.name, "attributes"}, false);
  }
  for (const StationSpec& station : spec.stations) {
    if (!station.assign_at_start.empty())
      add_definitions(station.assign_at_start, {"stations", station.name, "assignAtStart"}, true);
    if (!station.assign.empty()) add_definitions(station.assign, {"stations", station.name, "assign"}, true);
  }
  // One attribute may be defined by another, so each pass can determine further types.
  for (bool has_changed = true; has_changed && reporter.get_problem_count() == 0;) {
    has_changed = false;
    for (const auto [attribute, value] : definitions_) {
      ValueType& type = network.attributes[attribute].type;
      if (type != ValueType::unknown) continue;
      type = infer_type(*value);
      has_changed |= type != ValueType::unknown;
    }
  }
  for (CompiledAttribute& attribute : network.attributes) {
    if (attribute.type == ValueType::unknown) attribute.type = ValueType::number;
  }
}

void SymbolTable::add_definitions(const Assignments& assignments, const ModelPath& path, bool can_assign_variables) {
  for (const auto& [name, values] : assignments) {
    const auto attribute_count = static_cast<Index>(network_.attributes.size());
    const auto [position, is_new] = symbols_.try_emplace(name, Symbol{Opcode::attribute, attribute_count});
    const Symbol symbol = position->second;
    if (is_new) network_.attributes.push_back({name});
    if (is_reserved_name(name)) {
      reporter_.report(path / name, "must not be named {}, which is reserved", {name});
    } else if (is_new && attribute_count == kMaxAttributeCount) {
      reporter_.report(path / name, "exceeds the limit of {count} attributes in a model", {kMaxAttributeCount});
    } else if (symbol.opcode == Opcode::variable && !can_assign_variables) {
      reporter_.report(path / name, R"(is a variable, so only "assign" and "assignAtStart" can set it)");
    } else if (symbol.opcode == Opcode::attribute) {
      for (const auto& entry : values.entries) definitions_.push_back({symbol.index, &entry.value});
    }
  }
}

ValueType SymbolTable::infer_type(const ValueSpec& value) {
  if (value.form == ValueSpec::Form::expression) {
    SilentReporter reporter;
    ExpressionProgram program;
    const auto expression =
        parse_expression(value.selection.expression, ExpressionScope::general, *this, program, {}, reporter);
    return expression ? expression->type : ValueType::unknown;
  }
  if (value.form != ValueSpec::Form::selection) {
    return value.texts.empty() ? ValueType::number : ValueType::text;
  }
  for (const ValueSpec& case_value : value.selection.values) {
    if (const ValueType type = infer_type(case_value); type != ValueType::unknown) return type;
  }
  return ValueType::unknown;
}

std::optional<Symbol> SymbolTable::find_symbol(const std::string& name, Index /*column*/) {
  const auto position = symbols_.find(name);
  if (position == symbols_.end()) return std::nullopt;
  Symbol symbol = position->second;
  if (!has_customer && (symbol.opcode == Opcode::attribute || symbol.opcode == Opcode::arrival_time))
    return std::nullopt;
  if (symbol.opcode == Opcode::attribute) symbol.type = network_.attributes[symbol.index].type;
  return symbol;
}

Index SymbolTable::find_pool(const std::string& name) {
  const Index resource_index = resources.find(name);
  return resource_index == kInvalidIndex ? stations.find(name) : stations.names().size() + resource_index;
}

Index SymbolTable::intern_text(const std::string& text) {
  const auto [position, is_new] = text_indices_.try_emplace(text, static_cast<Index>(network_.texts.size()));
  if (is_new) network_.texts.push_back(text);
  return position->second;
}

void SymbolTable::append_candidates(bool is_pool, TrivialVector<MessageArgument>& candidates) const {
  if (is_pool) {
    for (const NameIndex* index : {&resources, &stations}) {
      for (const std::string* name : index->names()) candidates.push_back(*name);
    }
    return;
  }
  for (const auto& [name, symbol] : symbols_) {
    if (has_customer || symbol.opcode == Opcode::variable || symbol.opcode == Opcode::now) candidates.push_back(name);
  }
}

std::optional<Symbol> SymbolTable::require_attribute(const std::string& name, const ModelPath& path) {
  const std::optional<Symbol> symbol = find_symbol(name, 0);
  if (symbol && (symbol->opcode == Opcode::attribute || symbol->opcode == Opcode::source)) return symbol;
  Message cause("names {}, which is not an attribute; {suggestion}", {name, name, "source"});
  for (const CompiledAttribute& attribute : network_.attributes) cause.arguments.push_back(attribute.name);
  reporter_.report(path, cause);
  return std::nullopt;
}

}  // namespace tickless::core
