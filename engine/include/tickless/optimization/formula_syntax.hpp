#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tickless/optimization/problem.hpp"

// The syntax that objectives and constraints add to formulas: an outermost comparison, `sum(PATH)` and `*` in paths.
namespace tickless::core::optimization {

struct FormulaSyntax {
  /// The formula, or the left side of its comparison. In both sides, spaces replace each `sum` and the other side, so
  /// that columns are those of the original text.
  std::string left;
  /// Set if the outermost operator is `<`, `<=`, `>`, `>=` or `==`.
  std::optional<Relation> relation;
  std::string right;
  /// Whether there is a comparison at any depth.
  bool has_comparison = false;
  /// The column of each path that is the argument of `sum`.
  std::vector<Index> summed_columns;
};

[[nodiscard]] FormulaSyntax analyze_formula(std::string_view text);

/// Returns the part of `path` that each `*` segment of `pattern` matches, or nothing if `path` does not match. A `*`
/// can match several segments, because a name can contain dots.
[[nodiscard]] std::optional<std::vector<std::string>> match_path(std::string_view pattern, std::string_view path);

/// Returns `text` with the `*` segments of the path at `column` replaced by `keys`.
[[nodiscard]] std::string substitute_keys(std::string text, Index column, const std::vector<std::string>& keys);

}  // namespace tickless::core::optimization
