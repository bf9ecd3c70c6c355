#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "tickless/containers/object_pool.hpp"
#include "tickless/random/parameters.hpp"

// Compiled expressions: instructions for a stack machine, and their evaluation.
namespace tickless::core {

inline constexpr std::size_t kMaxExpressionLength = 10'000;
/// The maximum nesting of parentheses, calls and operands.
inline constexpr int kMaxExpressionDepth = 100;

enum class Opcode : std::uint8_t {
  stop,
  constant,
  // The environment supplies the values of these.
  operand,
  attribute,
  variable,
  now,
  arrival_time,
  source,
  queue_length,
  in_use,
  capacity,
  available,
  /// Replaces the top `index` values with a sample of the distribution `kind`.
  draw,
  // These add `index` to the position.
  jump,
  jump_unless,    ///< Removes the condition.
  short_circuit,  ///< Jumps with the result `number` if the condition's truth value equals it, and otherwise removes
                  ///< it.
  // These replace one value.
  negate,
  logical_not,
  to_boolean,
  abs,
  floor,
  ceil,
  round,
  sqrt,
  exp,
  log,
  // These replace two values.
  add,
  subtract,
  multiply,
  divide,
  remainder,
  less,
  less_or_equal,
  greater,
  greater_or_equal,
  equal,
  not_equal,
  min,
  max,
  pow,
};

struct Instruction {
  Opcode opcode = Opcode::stop;
  DistributionKind kind = DistributionKind::kConstant;
  Index index = 0;
  double number = 0;
};

/// The instructions of any number of expressions. Each is identified by its first position, and ends with Opcode::stop.
using ExpressionProgram = TrivialVector<Instruction>;

/// The type of a value. Text is represented by its index in a table. `unknown` is compatible with both other types.
enum class ValueType : std::uint8_t { unknown, number, text };

/// The instruction that loads a name's value, and that value's type.
struct Symbol {
  Opcode opcode = Opcode::operand;
  Index index = 0;
  ValueType type = ValueType::number;
};

/// As in JavaScript, 0 and NaN are false.
constexpr bool is_truthy(double value) { return value > 0 || value < 0; }

/// Returns the result of an opcode that replaces one value, or two. It has the same bits on every platform.
[[nodiscard]] double apply_operator(Opcode opcode, double left, double right);

/// Executes the instructions from `instruction` to the next Opcode::stop. `environment` provides:
///
///     double load_value(const Instruction&);
///     double draw_sample(DistributionKind, std::array<double, 3> parameters);
template <class Environment>
double evaluate_expression(const Instruction* instruction, Environment& environment) {
  // Each level of nesting retains at most two values: the earlier arguments of a call.
  std::array<double, 2 * kMaxExpressionDepth + 4> stack;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  double* top = stack.data();
  *top = 0;
  for (;; ++instruction) {
    const Opcode opcode = instruction->opcode;
    if (opcode == Opcode::stop) return *top;
    if (opcode == Opcode::constant) {
      *++top = instruction->number;
    } else if (opcode < Opcode::draw) {
      *++top = environment.load_value(*instruction);
    } else if (opcode >= Opcode::add) {
      --top;
      *top = apply_operator(opcode, top[0], top[1]);
    } else if (opcode >= Opcode::negate) {
      *top = apply_operator(opcode, *top, 0);
    } else if (opcode == Opcode::draw) {
      const Index count = instruction->index;
      top -= count - 1;
      *top = environment.draw_sample(instruction->kind, {top[0], count > 1 ? top[1] : 0, count > 2 ? top[2] : 0});
    } else if (opcode == Opcode::short_circuit && is_truthy(*top) == is_truthy(instruction->number)) {
      *top = instruction->number;
      instruction += instruction->index;
    } else if (opcode == Opcode::short_circuit) {
      --top;
    } else if (opcode == Opcode::jump || !is_truthy(*top--)) {
      instruction += instruction->index;
    }
  }
}

/// Evaluates an expression of ExpressionScope::formula, in which Opcode::operand indexes `operand_values`. The result
/// is NaN if an operand that it evaluates is NaN.
[[nodiscard]] double evaluate_formula(const ExpressionProgram& program, Index position,
                                      std::span<const double> operand_values);

}  // namespace tickless::core
