#include "tickless/fitting/distribution_fit.hpp"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "duration_model.hpp"
#include "maximum_likelihood.hpp"

namespace tickless::core::fitting {
namespace {

constexpr int kDensityPointCount = 100;
constexpr double kMaxQuantileCount = 100;

std::string format_integer(double value) { return std::to_string(static_cast<long long>(value)); }

/// The edges of the bins lie between multiples of the resolution, so that each bin covers equally many.
std::vector<HistogramBin> compute_histogram(const Sample& sample) {
  const double min = sample.exact.front().value;
  const double max = sample.get_quantile(0.99 * sample.steps.back().cdf);
  const double bin_count = std::clamp(std::round(std::sqrt(sample.exact_count)), 5.0, 40.0);
  double width = (max > min ? max - min : std::max(sample.max_value, 1.0)) / bin_count * (1 + 1e-9);
  if (sample.resolution > 0) width = std::ceil(width / sample.resolution) * sample.resolution;
  std::vector<HistogramBin> bins;
  double previous_cdf = 0;
  for (double from = min - sample.resolution / 2; from <= max && static_cast<double>(bins.size()) <= bin_count;) {
    const double to = from + width;
    const double cdf = sample.get_cdf(to);
    from = std::max(from, 0.0);
    if (to > from) bins.push_back({from, to, (cdf - previous_cdf) / (to - from)});
    if (!(to > from)) break;
    previous_cdf = cdf;
    from = to;
  }
  return bins;
}

void add_sample_warnings(const Sample& sample, SampleAnalysis& analysis) {
  const auto add_warning = [&](const char* code, std::string message) {
    analysis.warnings.push_back({code, std::move(message)});
  };
  const std::string count = format_integer(sample.exact_count);
  if (sample.exact_count < kMinReliableCount) {
    add_warning("SMALL_SAMPLE", "The number of uncensored values is " + count +
                                    ". Fewer than 10 cannot distinguish the families, so the ranking is unreliable.");
  }
  if (is_constant_sample(sample)) return add_warning("CONSTANT", "All values are equal, so the fit is that constant.");
  if (is_heavily_rounded(sample)) {
    add_warning("ROUNDED", "The values are rounded: only " + std::to_string(sample.exact.size()) + " of " + count +
                               " are distinct. Each is fitted as the interval of values that round to it.");
  }
  if (sample.exact.front().value == 0) {
    const char* const effect =
        sample.resolution > 0
            ? "Gamma, lognormal and Weibull treat 0 as a rounded positive value, and Pareto is omitted."
            : "Gamma, lognormal, Weibull and Pareto cannot produce 0, and are omitted.";
    add_warning("ZEROS", "The value is 0 in " + format_integer(sample.exact.front().weight) + " of " + count +
                             " observations. " + effect);
  }
  if (sample.steps.back().cdf < 0.9) {
    add_warning("CENSORED_TAIL", "Censoring hides the highest " +
                                     format_integer(std::round(100 - 100 * sample.steps.back().cdf)) +
                                     "% of the distribution, so every fit extrapolates there.");
  }
  if (analysis.recommendation.kind == DistributionKind::kEmpirical) {
    add_warning("NO_FIT",
                "No family fits: each differs significantly from the data, as it does if the data has two modes. "
                "Use an empirical distribution.");
  }
}

}  // namespace

SampleAnalysis analyze_sample(std::span<const double> values, std::span<const std::uint8_t> censored) {
  std::vector<double> exact_values;
  std::vector<double> lower_bounds;
  for (std::size_t index = 0; index < values.size(); ++index) {
    // Adding 0 converts -0 to 0.
    (!censored.empty() && censored[index] != 0 ? lower_bounds : exact_values).push_back(values[index] + 0.0);
  }
  TICKLESS_ASSERT(!exact_values.empty());
  const Sample sample(std::move(exact_values), std::move(lower_bounds));

  SampleAnalysis analysis;
  if (is_constant_sample(sample)) {
    // The observations have the probability 1.
    analysis.fits.push_back({{DistributionKind::kConstant, {sample.exact[0].value}}, 0, 2, 0, true});
  } else {
    analysis.histogram = compute_histogram(sample);
    for (int index = 0; index < kDensityPointCount && !analysis.histogram.empty(); ++index) {
      const double from = analysis.histogram.front().from;
      analysis.density_points.push_back(from +
                                        (analysis.histogram.back().to - from) * (index + 0.5) / kDensityPointCount);
    }
    const double quantile_count = std::min(sample.exact_count, kMaxQuantileCount);
    std::vector<double> probabilities;
    for (int index = 0; index < quantile_count; ++index) {
      probabilities.push_back(sample.steps.back().cdf * (index + 0.5) / quantile_count);
      analysis.quantiles.push_back(sample.get_quantile(probabilities.back()));
    }
    for (const auto& [distribution, log_likelihood, aic, ks, is_acceptable] : rank_families(sample, kFullPrecision)) {
      DistributionFit fit{distribution.to_model_format(), log_likelihood, aic, ks, is_acceptable};
      for (const double x : analysis.density_points)
        fit.densities.push_back(compute_exp(distribution.compute_log_density(x)));
      for (const double probability : probabilities)
        fit.quantiles.push_back(distribution.compute_quantile(probability));
      analysis.fits.push_back(std::move(fit));
    }
  }
  const auto best_fit = std::find_if(analysis.fits.begin(), analysis.fits.end(),
                                     [](const DistributionFit& fit) { return fit.is_acceptable; });
  analysis.recommendation =
      best_fit != analysis.fits.end() ? best_fit->distribution : create_empirical_distribution(sample);
  add_sample_warnings(sample, analysis);
  return analysis;
}

}  // namespace tickless::core::fitting
