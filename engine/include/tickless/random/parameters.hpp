#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string_view>

// Distribution kinds and the validation of their parameters.
namespace tickless::core {

/// A distribution family. Each enumerator's comment lists its parameters in positional order.
enum class DistributionKind : std::uint8_t {
  kConstant,         ///< value
  kUniform,          ///< min, max
  kInt,              ///< min, max: integers, both inclusive
  kExponential,      ///< mean
  kNormal,           ///< mean, sd
  kTruncatedNormal,  ///< mean, sd, min: conditioned on a sample of at least min
  kLognormal,        ///< mean, sd: of the samples, not of their logarithm
  kTriangular,       ///< min, mode, max
  kGamma,            ///< shape, scale
  kWeibull,          ///< shape, scale
  kPareto,           ///< shape, min
  kPoisson,          ///< mean
  kBernoulli,        ///< p: the probability of 1, as opposed to 0
  kEmpirical,        ///< a list of values, all equally likely
};

/// The constraint that a parameter violates, or kOk.
enum class ParameterStatus : std::uint8_t {
  kOk,
  kNotFinite,
  kTooLarge,
  kNotPositive,
  kNegative,
  kNotInteger,
  kBelowMin,
  kBelowMode,
  kNotProbability,
  kCountTooLarge,
  kMinAboveMean,
  kEmpty,
};

/// Returns the message text that follows the parameter's name, such as "must be above 0". Empty for kOk.
std::string_view describe_parameter_status(ParameterStatus status);

/// The result of validating a distribution: its first invalid parameter, if any.
struct ParameterCheck {
  ParameterStatus status = ParameterStatus::kOk;
  std::size_t index = 0;  ///< The index of the invalid parameter or empirical value.

  [[nodiscard]] constexpr bool is_ok() const { return status == ParameterStatus::kOk; }
};

/// Small enough that differences of parameters, and the extreme normal and exponential samples, do not overflow.
inline constexpr double kMaxParameterMagnitude = 1e300;

/// Returns the error for the parameter at `index`, whose `value` is NaN or exceeds kMaxParameterMagnitude.
inline ParameterCheck create_magnitude_error(double value, std::size_t index) {
  return {std::isfinite(value) ? ParameterStatus::kTooLarge : ParameterStatus::kNotFinite, index};
}

/// Returns the first of `a`, `b` and `c` that is invalid for `kind`, if any. Pass 0 for unused parameters.
/// Always inlined, so that a constant `kind` compiles to its own comparisons only.
[[gnu::always_inline]] inline ParameterCheck check_parameters(DistributionKind kind, double a, double b, double c) {
  using Status = ParameterStatus;
  const auto check_constraint = [](bool condition, Status failure_status, std::size_t index,
                                   ParameterCheck next_check = {}) {
    return condition ? next_check : ParameterCheck{failure_status, index};
  };
  const auto is_safe_integer = [](double x) { return std::floor(x) == x && std::fabs(x) < 0x1p53; };

  if (!(std::fabs(a) <= kMaxParameterMagnitude)) return create_magnitude_error(a, 0);
  if (!(std::fabs(b) <= kMaxParameterMagnitude)) return create_magnitude_error(b, 1);
  if (!(std::fabs(c) <= kMaxParameterMagnitude)) return create_magnitude_error(c, 2);
  switch (kind) {
    case DistributionKind::kConstant:
    case DistributionKind::kEmpirical:
      break;
    case DistributionKind::kUniform:
      return check_constraint(b >= a, Status::kBelowMin, 1);
    case DistributionKind::kInt:
      return check_constraint(
          is_safe_integer(a), Status::kNotInteger, 0,
          check_constraint(is_safe_integer(b), Status::kNotInteger, 1, check_constraint(b >= a, Status::kBelowMin, 1)));
    case DistributionKind::kExponential:
      return check_constraint(a > 0, Status::kNotPositive, 0);
    case DistributionKind::kNormal:
      return check_constraint(b >= 0, Status::kNegative, 1);
    case DistributionKind::kTruncatedNormal:
      return check_constraint(b >= 0, Status::kNegative, 1,
                              check_constraint(b > 0 || c <= a, Status::kMinAboveMean, 2));
    case DistributionKind::kLognormal:
      return check_constraint(a > 0, Status::kNotPositive, 0, check_constraint(b >= 0, Status::kNegative, 1));
    case DistributionKind::kTriangular:
      return check_constraint(b >= a, Status::kBelowMin, 1, check_constraint(c >= b, Status::kBelowMode, 2));
    case DistributionKind::kGamma:
    case DistributionKind::kWeibull:
    case DistributionKind::kPareto:
      return check_constraint(a > 0, Status::kNotPositive, 0, check_constraint(b > 0, Status::kNotPositive, 1));
    case DistributionKind::kPoisson:
      return check_constraint(a >= 0, Status::kNegative, 0, check_constraint(a <= 1e15, Status::kCountTooLarge, 0));
    case DistributionKind::kBernoulli:
      return check_constraint(a >= 0 && a <= 1, Status::kNotProbability, 0);
  }
  return {};
}

}  // namespace tickless::core
