#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "tickless/model/expression.hpp"
#include "tickless/model/message.hpp"

namespace tickless::core {

/// What an expression may contain besides numbers, operators and mathematical functions.
enum class ExpressionScope : std::uint8_t {
  general,    ///< Names, text, random draws and state functions.
  condition,  ///< Names other than `now`, and text.
  formula,    ///< Paths, such as `stations.desk.wait.mean`, `intervals.*.cost` and `stations['front desk'].served`.
};

/// Resolves the names of an expression. A formula calls only find_symbol(), with a path's segments joined by dots.
class NameResolver {
 public:
  /// `column` is the position of `name` in the expression, from 1.
  virtual std::optional<Symbol> find_symbol(const std::string& name, Index column) = 0;
  /// Returns the index of a station or a resource, or kInvalidIndex.
  virtual Index find_pool(const std::string& /*name*/) { return kInvalidIndex; }
  virtual Index intern_text(const std::string& /*text*/) { return 0; }
  /// Appends the names that find_symbol() accepts or, if `is_pool`, those that find_pool() accepts.
  virtual void append_candidates(bool /*is_pool*/, TrivialVector<MessageArgument>& /*candidates*/) const {}

 protected:
  ~NameResolver() = default;
};

struct ParsedExpression {
  Index position;  ///< In the program.
  ValueType type;
};

/// Type-checks `text` and appends its instructions to `program`, with constant parts folded. After an error it reports
/// one problem at `path`, with the column, and returns nothing. O(length).
std::optional<ParsedExpression> parse_expression(std::string_view text, ExpressionScope scope, NameResolver& names,
                                                 ExpressionProgram& program, const ModelPath& path,
                                                 ProblemReporter& reporter);

}  // namespace tickless::core
