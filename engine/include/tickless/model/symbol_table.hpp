#pragma once

#include <map>
#include <string>

#include "tickless/model/compiled_network.hpp"
#include "tickless/model/expression_parser.hpp"
#include "tickless/model/name_index.hpp"

namespace tickless::core {

inline constexpr std::size_t kMaxAttributeCount = 256;

/// The names of a network that is being compiled. It fills the network's `attributes`, `variables` and `texts`.
class SymbolTable final : public NameResolver {
 public:
  /// Collects the attributes of a valid `spec`, and infers their types. Both arguments must outlive the table.
  SymbolTable(const NetworkSpec& spec, CompiledNetwork& network, ProblemReporter& reporter);

  std::optional<Symbol> find_symbol(const std::string& name, Index column) override;
  Index find_pool(const std::string& name) override;
  Index intern_text(const std::string& text) override;
  void append_candidates(bool is_pool, TrivialVector<MessageArgument>& candidates) const override;

  /// Returns the attribute `name`, or `source`. Otherwise it reports a problem at `path`.
  std::optional<Symbol> require_attribute(const std::string& name, const ModelPath& path);

  const NameIndex sources;
  const NameIndex stations;
  const NameIndex resources;
  /// While false, attributes and `arrivalTime` are undefined.
  bool has_customer = true;

 private:
  struct Definition {
    Index attribute;
    const ValueSpec* value;
  };

  void add_definitions(const Assignments& assignments, const ModelPath& path, bool can_assign_variables);
  ValueType infer_type(const ValueSpec& value);

  CompiledNetwork& network_;
  ProblemReporter& reporter_;
  std::map<std::string, Symbol> symbols_;
  std::map<std::string, Index> text_indices_;
  TrivialVector<Definition> definitions_;
};

}  // namespace tickless::core
