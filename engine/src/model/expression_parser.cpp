// A precedence-climbing parser that emits instructions as it reads.
#include "tickless/model/expression_parser.hpp"

#include <algorithm>
#include <utility>

#include "tickless/model/expression_functions.hpp"
#include "tickless/model/expression_lexer.hpp"

namespace tickless::core {
namespace {

// A parsed subexpression, whose instructions are those from `position` to the end of the program.
struct Term {
  Index position;
  Index column;
  ValueType type = ValueType::number;
};

// After an error the current token remains TokenKind::end, so that every loop and recursion terminates.
class ExpressionParser {
 public:
  ExpressionParser(std::string_view text, ExpressionScope scope, NameResolver& names, ExpressionProgram& program,
                   const ModelPath& path, ProblemReporter& reporter)
      : lexer_(text, scope == ExpressionScope::formula),
        scope_(scope),
        names_(names),
        program_(program),
        path_(path),
        reporter_(reporter) {}

  std::optional<ParsedExpression> parse_all() {
    read_token();
    const Term term = parse_conditional();
    if (token_.kind != TokenKind::end) report_unexpected_token(is_symbol("=") ? R"("==")" : "an operator");
    program_.push_back({});
    return has_failed_ ? std::nullopt : std::optional<ParsedExpression>({term.position, term.type});
  }

 private:
  void report_error(Index column, const Message& cause) {
    if (!std::exchange(has_failed_, true)) reporter_.report(path_, cause, column);
    token_.kind = TokenKind::end;
  }

  // The first placeholder of `format` is `subject`, the second the column, and the third `detail`.
  [[gnu::noinline]] void report_error(Index column, const char* format, MessageArgument subject,
                                      MessageArgument detail = "") {
    report_error(column, Message(format, {subject, column, detail}));
  }

  [[gnu::noinline]] void report_unexpected_token(const char* expected) {
    if (token_.kind == TokenKind::end) {
      return report_error(token_.column, "{key} at column {}; expected {key}", "ends", expected);
    }
    report_error(token_.column, "has an unexpected {} at column {}; expected {key}", token_.text, expected);
  }

  [[gnu::noinline]] void report_unknown_name(const Token& name, bool is_pool, bool is_function) {
    const char* kind = is_pool ? "station or resource" : (is_function ? "function" : "name");
    const bool could_be_text = !is_pool && !is_function && scope_ != ExpressionScope::formula && name.column == 1 &&
                               token_.kind == TokenKind::end;
    Message cause(
        "has an unknown {key} {} at column {}{key}; {suggestion}",
        {kind, name.text, name.column, could_be_text ? " (text is written in single quotes)" : "", name.text});
    if (!is_function) names_.append_candidates(is_pool, cause.arguments);
    for (const ExpressionFunction& function : kExpressionFunctions) {
      if (is_function) cause.arguments.push_back(function.name);
    }
    report_error(name.column, cause);
  }

  void read_token() {
    if (has_failed_) return;
    lexer_.read_token(token_);
    if (token_.kind == TokenKind::unterminated_text) {
      report_error(token_.column, "has {key} at column {} with no closing quote{key}", "text");
    }
  }

  [[nodiscard]] bool is_symbol(std::string_view symbol) const {
    return token_.kind == TokenKind::symbol && token_.text == symbol;
  }

  bool accept_symbol(std::string_view symbol) {
    const bool is_match = is_symbol(symbol);
    if (is_match) read_token();
    return is_match;
  }

  void require_number(const Term& term) {
    if (term.type == ValueType::text)
      report_error(term.column, "has {key} at column {}; expected a number{key}", "text");
  }

  void merge_type(ValueType& type, const Term& term) {
    if (type == ValueType::unknown) type = term.type;
    if (term.type == ValueType::unknown || term.type == type) return;
    const bool is_text = term.type == ValueType::text;
    report_error(term.column, "has {key} at column {}; expected {key}, as in the operand before it",
                 is_text ? "text" : "a number", is_text ? "a number" : "text");
  }

  // Returns whether the instructions from `position` on are exactly `count` constants.
  [[nodiscard]] bool are_constants(Index position, Index count) const {
    return program_.size() - position == count &&
           std::all_of(program_.begin() + position, program_.end(),
                       [](const Instruction& instruction) { return instruction.opcode == Opcode::constant; });
  }

  // The operator's operands start at `position`.
  void emit_operator(Opcode opcode, Index position) {
    if (!are_constants(position, opcode >= Opcode::add ? 2 : 1)) return program_.push_back({opcode});
    program_[position].number = apply_operator(opcode, program_[position].number, program_.back().number);
    program_.resize(position + 1);
  }

  Index emit_jump(Opcode opcode, double number = 0) {
    program_.push_back({.opcode = opcode, .number = number});
    return program_.size() - 1;
  }
  void set_jump_target(Index jump_position) { program_[jump_position].index = program_.size() - jump_position - 1; }

  // A chain of conditionals is parsed iteratively, so its length does not count as depth.
  Term parse_conditional() {
    Term result{program_.size(), token_.column, ValueType::unknown};
    TrivialVector<Index> exit_jumps;
    Term term = parse_binary(0);
    while (accept_symbol("?")) {
      require_number(term);
      const Index else_jump = emit_jump(Opcode::jump_unless);
      ++depth_;
      merge_type(result.type, parse_conditional());
      --depth_;
      exit_jumps.push_back(emit_jump(Opcode::jump));
      set_jump_target(else_jump);
      if (!accept_symbol(":")) report_unexpected_token(R"(":")");
      term = parse_binary(0);
    }
    merge_type(result.type, term);
    for (const Index jump_position : exit_jumps) set_jump_target(jump_position);
    return result;
  }

  // Parses the operators whose precedence exceeds `min_precedence`.
  Term parse_binary(int min_precedence) {
    if (++depth_ > kMaxExpressionDepth) {
      report_error(token_.column, "is nested more than {} levels deep at column {}{key}", kMaxExpressionDepth);
    }
    Term left = parse_unary();
    while (true) {
      const auto binary_operator =
          std::ranges::find_if(kBinaryOperators, [&](const BinaryOperator& entry) { return is_symbol(entry.symbol); });
      if (binary_operator == kBinaryOperators.end() || binary_operator->precedence <= min_precedence) break;
      const Opcode opcode = binary_operator->opcode;
      const bool is_logical = opcode == Opcode::short_circuit;
      const Index jump_position = is_logical ? emit_jump(opcode, is_symbol("||") ? 1 : 0) : 0;
      read_token();
      const Term right = parse_binary(binary_operator->precedence);
      if (opcode == Opcode::equal || opcode == Opcode::not_equal) {
        merge_type(left.type, right);
      } else {
        require_number(left);
        require_number(right);
      }
      is_logical ? emit_operator(Opcode::to_boolean, right.position) : emit_operator(opcode, left.position);
      if (is_logical) set_jump_target(jump_position);
      left.type = ValueType::number;
    }
    --depth_;
    return left;
  }

  Term parse_unary() {
    Term term{program_.size(), token_.column};
    const Opcode opcode = is_symbol("-") ? Opcode::negate : (is_symbol("!") ? Opcode::logical_not : Opcode::stop);
    if (opcode != Opcode::stop || is_symbol("+")) {
      read_token();
      require_number(parse_binary(kBinaryOperators.back().precedence));
      if (opcode != Opcode::stop) emit_operator(opcode, term.position);
    } else if (accept_symbol("(")) {
      term.type = parse_conditional().type;
      if (!accept_symbol(")")) report_unexpected_token(R"x(")")x");
    } else if (token_.kind == TokenKind::name) {
      term.type = parse_name();
    } else if (token_.kind == TokenKind::number ||
               (token_.kind == TokenKind::text && scope_ != ExpressionScope::formula)) {
      if (token_.kind == TokenKind::text) term.type = ValueType::text;
      const double number = token_.kind == TokenKind::text ? names_.intern_text(token_.text) : token_.number;
      program_.push_back({.opcode = Opcode::constant, .number = number});
      read_token();
    } else {
      report_unexpected_token("a value");
    }
    return term;
  }

  ValueType parse_name() {
    const Token name = token_;
    read_token();
    if (accept_symbol("(")) {
      parse_call(name);
    } else if (name.text == "true" || name.text == "false") {
      program_.push_back({.opcode = Opcode::constant, .number = name.text == "true" ? 1.0 : 0.0});
    } else if (const std::optional<Symbol> symbol = names_.find_symbol(name.text, name.column)) {
      check_scope(name, symbol->opcode);
      program_.push_back({.opcode = symbol->opcode, .index = symbol->index});
      return symbol->type;
    } else {
      report_unknown_name(name, false, false);
    }
    return ValueType::number;
  }

  void check_scope(const Token& name, Opcode opcode) {
    const bool is_dynamic = opcode == Opcode::now || (opcode >= Opcode::queue_length && opcode <= Opcode::draw);
    if (!is_dynamic || scope_ == ExpressionScope::general) return;
    report_error(name.column, "cannot use {} at column {}; it may depend only on {key}", name.text,
                 scope_ == ExpressionScope::formula ? "paths" : "attributes and variables");
  }

  // The opening parenthesis has been read.
  void parse_call(const Token& name) {
    const ExpressionFunction* function = nullptr;
    for (const ExpressionFunction& entry : kExpressionFunctions) function = name.text == entry.name ? &entry : function;
    if (function == nullptr) return report_unknown_name(name, false, true);
    check_scope(name, function->opcode);
    function->opcode < Opcode::draw ? parse_pool_argument(function->opcode) : parse_arguments(*function, name.column);
    if (!accept_symbol(")")) report_unexpected_token(R"x(")")x");
  }

  void parse_pool_argument(Opcode opcode) {
    if (token_.kind != TokenKind::text) return report_unexpected_token("the quoted name of a station or a resource");
    const Index pool_index = names_.find_pool(token_.text);
    if (pool_index == kInvalidIndex) report_unknown_name(token_, true, false);
    program_.push_back({.opcode = opcode, .index = pool_index});
    read_token();
  }

  void parse_arguments(const ExpressionFunction& function, Index column) {
    const Index position = program_.size();
    const bool is_variadic = function.max_argument_count == kInvalidIndex;
    Index count = 0;
    for (bool has_argument = !is_symbol(")"); has_argument; has_argument = accept_symbol(",")) {
      require_number(parse_conditional());
      if (++count > 1 && is_variadic) emit_operator(function.opcode, position);
    }
    if (count < function.min_argument_count || count > function.max_argument_count) {
      return report_error(column, "has a call with {} arguments at column {}; expected {key}", count,
                          function.signature);
    }
    if (is_variadic) return;
    if (function.opcode != Opcode::draw) return emit_operator(function.opcode, position);
    const bool is_truncated = function.kind == DistributionKind::kNormal && count == 3;
    const DistributionKind kind = is_truncated ? DistributionKind::kTruncatedNormal : function.kind;
    if (are_constants(position, count)) {
      const auto get_argument = [&](Index index) { return index < count ? program_[position + index].number : 0; };
      const auto [status, index] = check_parameters(kind, get_argument(0), get_argument(1), get_argument(2));
      if (status != ParameterStatus::kOk) {
        const std::string requirement(describe_parameter_status(status));
        report_error(column, Message("calls {key} at column {}, whose argument {} {key}; got {}",
                                     {function.signature, column, index + 1, requirement,
                                      get_argument(static_cast<Index>(index))}));
      }
    }
    program_.push_back({Opcode::draw, kind, count});
  }

  ExpressionLexer lexer_;
  ExpressionScope scope_;
  NameResolver& names_;
  ExpressionProgram& program_;
  const ModelPath& path_;
  ProblemReporter& reporter_;
  Token token_;
  int depth_ = 0;
  bool has_failed_ = false;
};

}  // namespace

std::optional<ParsedExpression> parse_expression(std::string_view text, ExpressionScope scope, NameResolver& names,
                                                 ExpressionProgram& program, const ModelPath& path,
                                                 ProblemReporter& reporter) {
  const auto is_first_byte = [](char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U; };
  const auto length = static_cast<std::size_t>(std::ranges::count_if(text, is_first_byte));
  if (length <= kMaxExpressionLength) return ExpressionParser(text, scope, names, program, path, reporter).parse_all();
  reporter.report(path, "has {count} characters; the limit is {count}", {length, kMaxExpressionLength});
  return std::nullopt;
}

}  // namespace tickless::core
