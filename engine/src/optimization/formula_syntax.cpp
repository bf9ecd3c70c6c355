#include "tickless/optimization/formula_syntax.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "tickless/model/expression_lexer.hpp"

namespace tickless::core::optimization {
namespace {

constexpr std::array<std::pair<std::string_view, Relation>, 6> kRelations{{{">=", Relation::at_least},
                                                                           {"<=", Relation::at_most},
                                                                           {">", Relation::greater},
                                                                           {"<", Relation::less},
                                                                           {"==", Relation::equal},
                                                                           {"===", Relation::equal}}};

// Returns the offset of the UTF-8 character at the 1-based `column`.
std::size_t get_byte_offset(std::string_view text, Index column) {
  for (std::size_t offset = 0; offset < text.size(); ++offset) {
    if ((static_cast<unsigned char>(text[offset]) & 0xC0U) != 0x80U && --column == 0) return offset;
  }
  return text.size();
}

}  // namespace

FormulaSyntax analyze_formula(std::string_view text) {
  std::vector<Token> tokens(1);
  for (ExpressionLexer lexer(text, true); lexer.read_token(tokens.back()), tokens.back().kind != TokenKind::end;) {
    tokens.emplace_back();
  }
  const auto is_symbol = [&](std::size_t index, std::string_view symbol) {
    return index < tokens.size() && tokens[index].kind == TokenKind::symbol && tokens[index].text == symbol;
  };
  FormulaSyntax syntax{std::string(text), {}, {}, false, {}};
  const Token* comparison = nullptr;
  int outer_operator_count = 0;
  int depth = 0;
  for (std::size_t index = 0; index < tokens.size(); ++index) {
    const Token& token = tokens[index];
    if (token.kind == TokenKind::name && token.text == "sum" && is_symbol(index + 1, "(") &&
        is_symbol(index + 3, ")")) {
      syntax.left.replace(get_byte_offset(text, token.column), 3, 3, ' ');
      syntax.summed_columns.push_back(tokens[index + 2].column);
    }
    depth += (is_symbol(index, "(") ? 1 : 0) - (is_symbol(index, ")") ? 1 : 0);
    const auto relation = std::find_if(kRelations.begin(), kRelations.end(),
                                       [&](const auto& entry) { return is_symbol(index, entry.first); });
    const bool is_comparison = relation != kRelations.end() || is_symbol(index, "!=") || is_symbol(index, "!==");
    syntax.has_comparison |= is_comparison;
    if (depth > 0 || !(is_comparison || is_symbol(index, "&&") || is_symbol(index, "||") || is_symbol(index, "?")))
      continue;
    ++outer_operator_count;
    if (relation == kRelations.end()) continue;
    comparison = &token;
    syntax.relation = relation->second;
  }
  if (comparison == nullptr || outer_operator_count > 1) {
    syntax.relation.reset();
    return syntax;
  }
  const std::size_t offset = get_byte_offset(text, comparison->column);
  const std::size_t length = comparison->text.size();
  syntax.right = std::string(comparison->column - 1 + length, ' ') + syntax.left.substr(offset + length);
  syntax.left.resize(offset);
  return syntax;
}

std::optional<std::vector<std::string>> match_path(std::string_view pattern, std::string_view path) {
  const std::size_t prefix_length = pattern.find(".*");
  if (prefix_length == std::string_view::npos) {
    return pattern == path ? std::optional(std::vector<std::string>()) : std::nullopt;
  }
  if (!path.starts_with(pattern.substr(0, prefix_length + 1))) return std::nullopt;
  path.remove_prefix(prefix_length + 1);
  for (std::size_t length = 1; length <= path.size(); ++length) {
    if (length < path.size() && path[length] != '.') continue;
    std::optional<std::vector<std::string>> keys = match_path(pattern.substr(prefix_length + 2), path.substr(length));
    if (!keys) continue;
    keys->emplace(keys->begin(), path.substr(0, length));
    return keys;
  }
  return std::nullopt;
}

std::string substitute_keys(std::string text, Index column, const std::vector<std::string>& keys) {
  std::size_t offset = get_byte_offset(text, column);
  for (const std::string& key : keys) {
    offset = std::min(text.find('*', offset), text.size());
    text.replace(offset, 1, key);
    offset += key.size();
  }
  return text;
}

}  // namespace tickless::core::optimization
