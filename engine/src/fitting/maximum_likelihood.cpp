#include "maximum_likelihood.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "nelder_mead.hpp"

namespace tickless::core::fitting {
namespace {

using enum DistributionKind;
using Parameterization = std::function<ParametricDistribution(const SearchPoint&)>;

/// With fewer distinct values than this, the data is discrete instead of rounded: three parameters fit it exactly.
constexpr std::size_t kMinRoundedValueCount = 4;
constexpr std::size_t kLikelihoodGroupCount = 5000;

bool is_rounded(const Sample& sample) {
  const std::size_t distinct_count = sample.exact.size();
  return sample.resolution > 0 && distinct_count >= kMinRoundedValueCount &&
         2 * static_cast<double>(distinct_count) <= sample.exact_count;
}

LikelihoodData create_likelihood_data(const Sample& sample, std::size_t group_count) {
  return {compress_values(sample.exact, group_count), compress_values(sample.censored, group_count), sample.resolution,
          is_heavily_rounded(sample)};
}

/// Estimates the parameters of each family for one sample: in closed form where there is one, and else by search.
class Estimator {
 public:
  Estimator(const Sample& sample, FitPrecision precision)
      : sample_(sample), data_(create_likelihood_data(sample, precision.group_count)), tolerance_(precision.tolerance) {
    WeightedValues values = data_.exact;
    values.insert(values.end(), data_.censored.begin(), data_.censored.end());
    moments_ = compute_moments(values);
    for (const auto [value, weight] : values) value_sum_ += value * weight;
    if (values[0].value == 0) values[0].value = sample.resolution / 4;
    log_moments_ = compute_moments(values, compute_log);
    const double half_width = data_.is_interval_data ? sample.resolution / 2 : 0;
    max_lower_end_ = sample.exact.front().value + half_width;
    min_upper_end_ =
        std::max(sample.exact.back().value - half_width, data_.censored.empty() ? 0 : data_.censored.back().value);
  }

  [[nodiscard]] ParametricDistribution estimate_parameters(DistributionKind kind) const {
    const bool is_exact = data_.censored.empty() && !data_.is_interval_data;
    const bool has_zero = sample_.exact.front().value == 0;
    switch (kind) {
      case kExponential:
        return search_parameters(data_.is_interval_data ? 1 : 0, [&](const SearchPoint& point) {
          return ParametricDistribution(kind, value_sum_ / sample_.exact_count * compute_exp(point[0]));
        });
      case kNormal:
      case kLognormal:
        return search_parameters(is_exact && (kind == kNormal || !has_zero) ? 0 : 2, [&](const SearchPoint& point) {
          const SampleMoments& start = kind == kNormal ? moments_ : log_moments_;
          return ParametricDistribution(kind, start.mean + start.sd * point[0], start.sd * compute_exp(point[1]));
        });
      case kGamma:
        return search_parameters(2, [&](const SearchPoint& point) {
          const double variation = moments_.sd / moments_.mean;
          const double shape = compute_exp(point[1]) / (variation * variation);
          const double mean = moments_.mean * compute_exp(std::min(variation, 2.0) * point[0]);
          return ParametricDistribution(kind, shape, mean / shape);
        });
      case kWeibull:
        // The logarithm has Gumbel's distribution, whose moments give the start.
        return search_parameters(2, [&](const SearchPoint& point) {
          const double scale = compute_exp(log_moments_.mean + log_moments_.sd * (0.45 + point[0]));
          return ParametricDistribution(kind, 1.28 / log_moments_.sd * compute_exp(point[1]), scale);
        });
      case kPareto:
        return estimate_pareto();
      case kUniform:
        return search_parameters(is_exact ? 0 : 2, [&](const SearchPoint& point) {
          const double margin = data_.is_interval_data ? 0.2 : 0;
          const double min = data_.is_interval_data ? get_lower_end(point[0] + margin) : max_lower_end_;
          return ParametricDistribution(kind, min, get_upper_end(point[1] + margin));
        });
      default:
        return estimate_triangular();
    }
  }

 private:
  [[nodiscard]] SearchResult maximize_likelihood(const Parameterization& create, const SearchPoint& start,
                                                 std::size_t dimension_count, double tolerance) const {
    const auto objective = [&](const SearchPoint& point) { return compute_log_likelihood(create(point), data_); };
    return find_maximum(objective, start, dimension_count, tolerance);
  }

  /// With no dimensions, returns the distribution at the origin, which is then the closed-form estimate.
  [[nodiscard]] ParametricDistribution search_parameters(std::size_t dimension_count,
                                                         const Parameterization& create) const {
    return create(dimension_count == 0 ? SearchPoint{}
                                       : maximize_likelihood(create, {}, dimension_count, tolerance_).point);
  }

  // The ends of a bounded distribution. The square makes a maximum at the nearest feasible end a smooth one.
  [[nodiscard]] double get_lower_end(double coordinate) const {
    // A clamp at 0 would create a plateau that a search cannot leave, so a negative end is reflected.
    const double end =
        std::fabs(max_lower_end_ - std::min(max_lower_end_, min_upper_end_ - max_lower_end_) * coordinate * coordinate);
    return end < 10 * tolerance_ * max_lower_end_ ? 0 : end;
  }
  [[nodiscard]] double get_upper_end(double coordinate) const {
    return min_upper_end_ + (min_upper_end_ - max_lower_end_) * coordinate * coordinate;
  }

  [[nodiscard]] ParametricDistribution estimate_pareto() const {
    const double min = sample_.exact.front().value;
    double log_sum = 0;
    for (const WeightedValues* values : {&data_.exact, &data_.censored}) {
      for (const auto [value, weight] : *values) log_sum += value > min ? weight * compute_log(value / min) : 0;
    }
    return search_parameters(data_.is_interval_data ? 2 : 0, [&](const SearchPoint& point) {
      const double shape = sample_.exact_count / log_sum * compute_exp(point[0]);
      return ParametricDistribution(kPareto, shape, min + sample_.resolution * point[1]);
    });
  }

  /// The likelihood has a local maximum wherever the mode equals an observation. A coarse search from several modes
  /// locates the best region, and the observations there are then tried as the mode.
  [[nodiscard]] ParametricDistribution estimate_triangular() const {
    const double range = min_upper_end_ - max_lower_end_;
    const auto create_with_mode = [&](const SearchPoint& point, double mode) {
      const double min = get_lower_end(point[0]);
      const double max = get_upper_end(point[1]);
      return ParametricDistribution(kTriangular, min, std::clamp(mode, min, std::max(min, max)), max);
    };
    const auto create = [&](const SearchPoint& point) {
      return create_with_mode(point, max_lower_end_ + range * point[2]);
    };
    SearchResult best{{}, -kInfinity};
    for (const double mode_fraction : {0.0, 0.25, 0.5, 0.75, 1.0}) {
      const SearchResult result = maximize_likelihood(create, {0.2, 0.2, mode_fraction}, 3, 1e-3);
      if (result.value > best.value) best = result;
    }
    best = maximize_likelihood(create, best.point, 3, tolerance_);
    ParametricDistribution distribution = create(best.point);
    if (data_.is_interval_data || tolerance_ > kFullPrecision.tolerance) return distribution;

    const WeightedValues& values = sample_.exact;
    const auto is_below_mode = [&](const WeightedValue& item) {
      return item.value < max_lower_end_ + range * best.point[2];
    };
    const auto center =
        static_cast<std::size_t>(std::partition_point(values.begin(), values.end(), is_below_mode) - values.begin());
    constexpr std::size_t kRadius = 12;
    const SearchPoint start = best.point;
    for (std::size_t index = center - std::min(center, kRadius); index < std::min(values.size(), center + kRadius);
         ++index) {
      const auto create_at_value = [&](const SearchPoint& point) {
        return create_with_mode(point, values[index].value);
      };
      const SearchResult coarse_result = maximize_likelihood(create_at_value, start, 2, 1e-4);
      if (coarse_result.value < best.value - 1e-4) continue;
      const SearchResult result = maximize_likelihood(create_at_value, coarse_result.point, 2, tolerance_);
      if (result.value < best.value) continue;
      best = result;
      distribution = create_at_value(result.point);
    }
    return distribution;
  }

  const Sample& sample_;
  LikelihoodData data_;
  double tolerance_;
  SampleMoments moments_{};  // Of exact values and lower bounds together, as are the next two members.
  SampleMoments log_moments_{};
  double value_sum_ = 0;
  double max_lower_end_ = 0;
  double min_upper_end_ = 0;
};

}  // namespace

bool is_heavily_rounded(const Sample& sample) {
  return is_rounded(sample) && 5 * static_cast<double>(sample.exact.size()) <= sample.exact_count &&
         sample.resolution > 0.1 * compute_moments(sample.exact).sd;
}

std::vector<RankedFit> rank_families(const Sample& sample, FitPrecision precision) {
  const Estimator estimator(sample, precision);
  const bool is_full_precision = precision.group_count == kFullPrecision.group_count;
  const LikelihoodData data = create_likelihood_data(sample, is_full_precision ? kLikelihoodGroupCount : 256);
  const double half_width = is_rounded(sample) ? sample.resolution / 2 : 0;
  const bool has_zero = sample.exact.front().value == 0;
  std::vector<RankedFit> fits;
  for (const auto kind : {kExponential, kGamma, kLognormal, kWeibull, kNormal, kUniform, kTriangular, kPareto}) {
    if (has_zero && requires_positive_values(kind) && (sample.resolution == 0 || kind == kPareto)) continue;
    // With one exact value, only a family without a shape has a finite maximum.
    if (sample.exact.size() == 1 && kind != kExponential) continue;
    const ParametricDistribution distribution = estimator.estimate_parameters(kind);
    const double log_likelihood = compute_log_likelihood(distribution, data);
    const FittedDistribution spec = distribution.to_model_format();
    const auto [first, second, third] = spec.parameters;
    if (!std::isfinite(log_likelihood) || first < 0 || !check_parameters(spec.kind, first, second, third).is_ok())
      continue;
    const CdfDistance distance =
        sample.compute_distance([&](double x) { return distribution.compute_tails(x).cdf; }, half_width);
    // Estimated parameters shrink the distance, as Lilliefors showed, unless they are the ends of a uniform.
    const double critical_value = kind == kUniform ? 1.63 : 1.3;
    const double aic = 2 * distribution.get_parameter_count() - 2 * log_likelihood;
    const auto position = std::find_if(fits.begin(), fits.end(), [&](const RankedFit& fit) { return fit.aic > aic; });
    fits.insert(position, {distribution, log_likelihood, aic, distance.ks, distance.statistic <= critical_value});
  }
  return fits;
}

}  // namespace tickless::core::fitting
