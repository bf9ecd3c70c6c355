// A libFuzzer target for the expression parser and evaluator. An expression must either have exactly one problem, with
// a column inside it, or evaluate to the same bits whether or not its constants are folded.

#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "tickless/model/expression_parser.hpp"

namespace {

namespace core = tickless::core;

void require_condition(bool is_satisfied) {
  if (!is_satisfied) std::abort();
}

// An input byte below 128 is itself. These make the other bytes whole tokens, so that more inputs parse.
constexpr std::array<std::string_view, 32> kTokens{
    " + ",     " - ",         " * ",           " / ",  " % ",   " < ",    " >= ", " == ", " != ",
    " && ",    " || ",        " ? ",           " : ",  ", ",    "'red'",  "now",  "kind", "true",
    "min(",    "max(",        "pow(",          "log(", "sqrt(", "round(", "((((", "))))", "exponential(",
    "normal(", "triangular(", "inUse('desk')", "a.b",  "['a']"};

// The control character `index` + 1 stands for the operand `index`, in one spelling or the other.
constexpr std::array<double, 4> kOperandValues{0, 1, 2.5, 1e300};
constexpr std::array<std::string_view, 4> kOperandLiterals{" (0) ", " (1) ", " (2.5) ", " (1e300) "};
constexpr std::array<std::string_view, 4> kOperandNames{" (v0) ", " (v1) ", " (v2) ", " (v3) "};

class FuzzEnvironment final : public core::NameResolver, public core::ProblemReporter {
 public:
  std::optional<core::Symbol> find_symbol(const std::string& name, core::Index /*column*/) override {
    if (name == "kind") return core::Symbol{core::Opcode::operand, 1, core::ValueType::text};
    if (name.size() > 3) return std::nullopt;
    return core::Symbol{core::Opcode::operand, static_cast<core::Index>(name.empty() ? 0 : name.back()) % 4};
  }
  core::Index find_pool(const std::string& name) override { return name == "desk" ? 0 : core::kInvalidIndex; }
  core::Index intern_text(const std::string& text) override { return static_cast<core::Index>(text.size()); }

  static double load_value(const core::Instruction& instruction) { return kOperandValues.at(instruction.index); }
  static double draw_sample(core::DistributionKind /*kind*/, std::array<double, 3> parameters) {
    return parameters[0] + 2 * parameters[1] + 3 * parameters[2];
  }

  std::uint32_t problem_column = 0;

 private:
  void on_problem(const core::ModelPath& /*path*/, const core::Message& /*cause*/, std::uint32_t column) override {
    problem_column = column;
  }
};

std::optional<double> evaluate_input(std::span<const std::uint8_t> input, core::ExpressionScope scope,
                                     std::span<const std::string_view> operand_texts) {
  std::string text;
  for (const std::uint8_t byte : input) {
    if (byte >= 1 && byte <= operand_texts.size()) {
      text += operand_texts[byte - 1];
    } else if (byte >= 128 && byte < 240) {
      text += kTokens[byte % kTokens.size()];
    } else {
      text += static_cast<char>(byte);
    }
  }
  FuzzEnvironment environment;
  core::ExpressionProgram program;
  const auto expression = core::parse_expression(text, scope, environment, program, {"value"}, environment);
  require_condition(environment.get_problem_count() == (expression ? 0 : 1));
  require_condition(environment.problem_column <= text.size() + 1);
  if (!expression) return std::nullopt;
  if (scope == core::ExpressionScope::formula)
    return core::evaluate_formula(program, expression->position, kOperandValues);
  return core::evaluate_expression(&program[expression->position], environment);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (size == 0) return 0;
  const auto scope = static_cast<core::ExpressionScope>(data[0] % 3);
  const std::span input(data + 1, size - 1);
  const std::optional<double> folded_value = evaluate_input(input, scope, kOperandLiterals);
  const std::optional<double> computed_value = evaluate_input(input, scope, kOperandNames);
  // Inside quotes, the two spellings are different texts.
  const bool has_quote = std::string(input.begin(), input.end()).find_first_of("'\"") != std::string::npos;
  if (!folded_value || !computed_value || has_quote) return 0;
  require_condition(std::bit_cast<std::uint64_t>(*folded_value) == std::bit_cast<std::uint64_t>(*computed_value) ||
                    (std::isnan(*folded_value) && std::isnan(*computed_value)));
  return 0;
}
