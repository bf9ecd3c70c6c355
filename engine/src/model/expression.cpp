#include "tickless/model/expression.hpp"

#include <cmath>
#include <limits>

#include "tickless/random/portable_math.hpp"

namespace tickless::core {
namespace {

constexpr double kNotANumber = std::numeric_limits<double>::quiet_NaN();
constexpr double kInfinity = std::numeric_limits<double>::infinity();

double compute_exp(double exponent) {
  if (std::isnan(exponent)) return exponent;
  return exponent > 709.78 ? kInfinity : portable::exp(exponent);
}

double compute_log(double value) {
  if (!(value >= 0)) return kNotANumber;
  return value == kInfinity ? value : portable::log(value);
}

double compute_power(double base, double exponent) {
  const bool is_integer = std::floor(exponent) == exponent;
  // Repeated squaring is exact wherever the result is representable, as for pow(2, 10).
  if (is_integer && std::fabs(exponent) <= 1024) {
    double power = 1;
    for (auto bits = static_cast<std::uint32_t>(std::fabs(exponent)); bits > 0; bits >>= 1U, base *= base) {
      if ((bits & 1U) != 0) power *= base;
    }
    return exponent < 0 ? 1 / power : power;
  }
  if (exponent == 0.5) return std::sqrt(base);
  if (base >= 0 || !is_integer) return compute_exp(exponent * compute_log(base));
  const double magnitude = compute_exp(exponent * compute_log(-base));
  return std::floor(exponent / 2) * 2 == exponent ? magnitude : -magnitude;
}

class FormulaEnvironment {
 public:
  explicit FormulaEnvironment(std::span<const double> operand_values) : operand_values_(operand_values) {}

  double load_value(const Instruction& instruction) {
    has_undefined_operand_ |= std::isnan(operand_values_[instruction.index]);
    return operand_values_[instruction.index];
  }
  static double draw_sample(DistributionKind /*kind*/, std::array<double, 3> /*parameters*/) { return kNotANumber; }

  [[nodiscard]] bool has_undefined_operand() const { return has_undefined_operand_; }

 private:
  std::span<const double> operand_values_;
  bool has_undefined_operand_ = false;
};

}  // namespace

double apply_operator(Opcode opcode, double left, double right) {
  const auto to_number = [](bool condition) { return condition ? 1.0 : 0.0; };
  switch (opcode) {
    case Opcode::negate:
      return -left;
    case Opcode::logical_not:
      return to_number(!is_truthy(left));
    case Opcode::to_boolean:
      return to_number(is_truthy(left));
    case Opcode::abs:
      return std::fabs(left);
    case Opcode::floor:
      return std::floor(left);
    case Opcode::ceil:
      return std::ceil(left);
    case Opcode::round:  // A half rounds up, as in JavaScript.
      return std::ceil(left) - 0.5 > left ? std::floor(left) : std::ceil(left);
    case Opcode::sqrt:
      return std::sqrt(left);
    case Opcode::exp:
      return compute_exp(left);
    case Opcode::log:
      return compute_log(left);
    case Opcode::add:
      return left + right;
    case Opcode::subtract:
      return left - right;
    case Opcode::multiply:
      return left * right;
    case Opcode::divide:
      return left / right;
    case Opcode::remainder:
      return std::fmod(left, right);
    case Opcode::less:
      return to_number(left < right);
    case Opcode::less_or_equal:
      return to_number(left <= right);
    case Opcode::greater:
      return to_number(left > right);
    case Opcode::greater_or_equal:
      return to_number(left >= right);
    case Opcode::equal:
      return to_number(left == right);
    case Opcode::not_equal:
      return to_number(left != right);
    case Opcode::min:
      return std::isnan(right) || right < left ? right : left;
    case Opcode::max:
      return std::isnan(right) || right > left ? right : left;
    default:
      TICKLESS_ASSERT(opcode == Opcode::pow);
      return compute_power(left, right);
  }
}

double evaluate_formula(const ExpressionProgram& program, Index position, std::span<const double> operand_values) {
  FormulaEnvironment environment(operand_values);
  const double result = evaluate_expression(&program[position], environment);
  return environment.has_undefined_operand() ? kNotANumber : result;
}

}  // namespace tickless::core
