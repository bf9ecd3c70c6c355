#include "duration_model.hpp"

#include <cmath>
#include <optional>

#include "maximum_likelihood.hpp"

namespace tickless::core::fitting {
namespace {

constexpr std::size_t kMaxEmpiricalValueCount = 40;
constexpr double kMaxMeanError = 0.1;

}  // namespace

bool is_constant_sample(const Sample& sample) {
  return sample.exact.size() == 1 && sample.max_value <= sample.exact[0].value * (1 + 1e-6);
}

FittedDistribution create_empirical_distribution(const Sample& sample) {
  FittedDistribution result{DistributionKind::kEmpirical, {}, sample.compute_stratum_means(kMaxEmpiricalValueCount)};
  for (double& value : result.values) value = round_to_digits(value);
  return result;
}

FittedDistribution select_distribution(const Sample& sample) {
  if (is_constant_sample(sample)) return {DistributionKind::kConstant, {round_to_digits(sample.exact[0].value, 6)}};
  if (sample.censored.empty() && sample.exact_count < kMinReliableCount) return create_empirical_distribution(sample);
  const double sample_mean = compute_moments(sample.exact).mean;
  std::optional<ParametricDistribution> best_distribution;
  double min_bic = kInfinity;
  for (const RankedFit& fit : rank_families(sample, kModelPrecision)) {
    const double factor = sample.censored.empty() ? sample_mean / fit.distribution.compute_mean() : 1;
    const double bic =
        fit.distribution.get_parameter_count() * compute_log(sample.exact_count) - 2 * fit.log_likelihood;
    if (!fit.is_acceptable || !(std::fabs(factor - 1) <= kMaxMeanError) || bic >= min_bic) continue;
    min_bic = bic;
    best_distribution = fit.distribution.scale_by(factor);
  }
  if (!best_distribution) return create_empirical_distribution(sample);
  FittedDistribution result = best_distribution->to_model_format();
  for (double& parameter : result.parameters) parameter = round_to_digits(parameter);
  return result;
}

}  // namespace tickless::core::fitting
