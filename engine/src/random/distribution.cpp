#include "tickless/random/distribution.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace tickless::core {

std::string_view describe_parameter_status(ParameterStatus status) {
  switch (status) {
    case ParameterStatus::kOk:
      break;
    case ParameterStatus::kNotFinite:
      return "must be a finite number";
    case ParameterStatus::kTooLarge:
      return "must be between -1e300 and 1e300";
    case ParameterStatus::kNotPositive:
      return "must be above 0";
    case ParameterStatus::kNegative:
      return "must be 0 or more";
    case ParameterStatus::kNotInteger:
      return "must be an integer of magnitude below 2^53";
    case ParameterStatus::kBelowMin:
      return "must be at least min";
    case ParameterStatus::kBelowMode:
      return "must be at least mode";
    case ParameterStatus::kNotProbability:
      return "must be from 0 to 1";
    case ParameterStatus::kCountTooLarge:
      return "must be at most 1e15";
    case ParameterStatus::kMinAboveMean:
      return "must be at most mean when sd is 0";
    case ParameterStatus::kEmpty:
      return "must not be empty";
  }
  return {};
}

ParameterCheck Distribution::validate_parameters() const {
  if (kind_ == DistributionKind::kEmpirical && values_.empty()) return {ParameterStatus::kEmpty, 0};
  for (std::size_t index = 0; index < values_.size(); ++index) {
    if (!(std::fabs(values_[index]) <= kMaxParameterMagnitude)) return create_magnitude_error(values_[index], index);
  }
  return check_parameters(kind_, parameters_[0], parameters_[1], parameters_[2]);
}

double Distribution::get_lower_bound() const {
  const auto [a, b, c] = parameters_;
  switch (kind_) {
    case DistributionKind::kConstant:
    case DistributionKind::kUniform:
    case DistributionKind::kInt:
    case DistributionKind::kTriangular:
      return a;
    case DistributionKind::kNormal:
      return -std::numeric_limits<double>::infinity();
    case DistributionKind::kTruncatedNormal:
      return c;
    case DistributionKind::kPareto:
      return b;
    case DistributionKind::kEmpirical:
      return values_.empty() ? 0 : *std::min_element(values_.begin(), values_.end());
    default:
      return 0;
  }
}

[[gnu::noinline]] void Distribution::fill_samples(Generator& generator, std::span<double> samples) const {
  if (kind_ != DistributionKind::kExponential) {
    for (double& value : samples) value = draw_sample(generator);
    return;
  }
  const double mean = parameters_[0];
  Generator local_generator = generator;
  for (double& value : samples) value = sample_exponential(local_generator, mean);
  generator = local_generator;
}

double Distribution::sample_slow_path(Generator& generator) const {
  if (kind_ == DistributionKind::kEmpirical)
    return values_[static_cast<std::size_t>(sample_uniform_index(generator, values_.size()))];
  const auto [a, b, c] = parameters_;
  return draw(generator, kind_, a, kind_ == DistributionKind::kLognormal ? sigma_ : b, c);
}

}  // namespace tickless::core
