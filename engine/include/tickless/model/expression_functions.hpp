#pragma once

#include <array>

#include "tickless/model/expression.hpp"

// The operators and functions of the expression language.
namespace tickless::core {

struct BinaryOperator {
  const char* symbol;
  int precedence;  ///< A higher number binds more tightly.
  Opcode opcode;
};

inline constexpr std::array<BinaryOperator, 13> kBinaryOperators{{
    {"||", 1, Opcode::short_circuit},
    {"&&", 2, Opcode::short_circuit},
    {"==", 3, Opcode::equal},
    {"!=", 3, Opcode::not_equal},
    {"<", 4, Opcode::less},
    {"<=", 4, Opcode::less_or_equal},
    {">", 4, Opcode::greater},
    {">=", 4, Opcode::greater_or_equal},
    {"+", 5, Opcode::add},
    {"-", 5, Opcode::subtract},
    {"*", 6, Opcode::multiply},
    {"/", 6, Opcode::divide},
    {"%", 6, Opcode::remainder},
}};

struct ExpressionFunction {
  const char* name;
  const char* signature;
  Opcode opcode;
  Index min_argument_count = 1;
  Index max_argument_count = 1;
  DistributionKind kind = DistributionKind::kConstant;
};

inline constexpr std::array<ExpressionFunction, 25> kExpressionFunctions{{
    {"min", "min(a, b, ...)", Opcode::min, 1, kInvalidIndex},
    {"max", "max(a, b, ...)", Opcode::max, 1, kInvalidIndex},
    {"abs", "abs(x)", Opcode::abs},
    {"floor", "floor(x)", Opcode::floor},
    {"ceil", "ceil(x)", Opcode::ceil},
    {"round", "round(x)", Opcode::round},
    {"sqrt", "sqrt(x)", Opcode::sqrt},
    {"exp", "exp(x)", Opcode::exp},
    {"log", "log(x)", Opcode::log},
    {"pow", "pow(base, exponent)", Opcode::pow, 2, 2},
    {"exponential", "exponential(mean)", Opcode::draw, 1, 1, DistributionKind::kExponential},
    {"uniform", "uniform(min, max)", Opcode::draw, 2, 2, DistributionKind::kUniform},
    {"int", "int(min, max)", Opcode::draw, 2, 2, DistributionKind::kInt},
    {"triangular", "triangular(min, mode, max)", Opcode::draw, 3, 3, DistributionKind::kTriangular},
    {"normal", "normal(mean, sd, min)", Opcode::draw, 2, 3, DistributionKind::kNormal},
    {"lognormal", "lognormal(mean, sd)", Opcode::draw, 2, 2, DistributionKind::kLognormal},
    {"gamma", "gamma(shape, scale)", Opcode::draw, 2, 2, DistributionKind::kGamma},
    {"weibull", "weibull(shape, scale)", Opcode::draw, 2, 2, DistributionKind::kWeibull},
    {"pareto", "pareto(shape, min)", Opcode::draw, 2, 2, DistributionKind::kPareto},
    {"poisson", "poisson(mean)", Opcode::draw, 1, 1, DistributionKind::kPoisson},
    {"bernoulli", "bernoulli(p)", Opcode::draw, 1, 1, DistributionKind::kBernoulli},
    {"queueLength", "queueLength('station')", Opcode::queue_length},
    {"inUse", "inUse('name')", Opcode::in_use},
    {"capacity", "capacity('name')", Opcode::capacity},
    {"available", "available('name')", Opcode::available},
}};

}  // namespace tickless::core
