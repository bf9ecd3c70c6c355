#include "tickless/analysis/confidence_interval.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "tickless/containers/assert.hpp"

namespace tickless::core {

double get_t_quantile(std::uint32_t degrees_of_freedom) {
  TICKLESS_ASSERT(degrees_of_freedom > 0);
  static constexpr std::array kCriticalValues{
      12.706204736, 4.30265273,  3.182446305, 2.776445105, 2.570581836, 2.446911851, 2.364624252, 2.306004135,
      2.262157163,  2.228138852, 2.20098516,  2.17881283,  2.160368656, 2.144786688, 2.131449546, 2.119905299,
      2.109815578,  2.10092204,  2.093024054, 2.085963447, 2.079613845, 2.073873068, 2.06865761,  2.063898562,
      2.059538553,  2.055529439, 2.051830516, 2.048407142, 2.045229642, 2.042272456};
  if (degrees_of_freedom <= kCriticalValues.size()) return kCriticalValues[degrees_of_freedom - 1];
  // The Cornish-Fisher series in 1 / degrees_of_freedom, highest power first. Its error is below 3e-8.
  double sum = 0;
  for (const double term :
       {1.5895340533938225, 2.555849679507722, 2.8224986157396112, 2.372271230298562, 1.959963984540054}) {
    sum = sum / degrees_of_freedom + term;
  }
  return sum;
}

ConfidenceInterval extend_upper_bound(ConfidenceInterval interval) {
  const double half_width = std::min(interval.high - interval.mean, interval.mean - interval.low);
  if (!(interval.mean > 0 && half_width > 0)) return interval;
  const double deviation = half_width * std::sqrt(interval.count) / get_t_quantile(interval.count - 1);
  interval.high = std::max(interval.high, interval.mean + half_width * (1 + std::min(deviation / interval.mean, 1.0)));
  return interval;
}

void RunningMean::add(double value) {
  if (std::isnan(value)) return;
  const double deviation = value - mean_;
  if (deviation == 0) {
    ++count_;
    return;
  }
  is_constant_ &= count_ == 0;
  const double step = deviation / ++count_;
  mean_ += step;
  const double square = deviation * (value - mean_);
  cube_sum_ += step * (square * (count_ - 2.0) - 3 * square_sum_);
  square_sum_ += square;
}

ConfidenceInterval RunningMean::get_interval() const {
  if (count_ == 0) return {};
  const double half_width =
      count_ < 2 ? kUndefined : get_t_quantile(count_ - 1) * std::sqrt(square_sum_ / (count_ - 1) / count_);
  return {mean_, mean_ - half_width, mean_ + half_width, count_};
}

ConfidenceInterval RunningMean::get_skew_corrected_interval() const {
  ConfidenceInterval interval = get_interval();
  const double coefficient = std::sqrt(get_squared_skewness() / count_) / 6;
  if (!std::isfinite(coefficient)) return interval;
  // The inverse of Hall's cubic transformation of the t statistic, as a series: std::cbrt differs between platforms.
  const double t_quantile = get_t_quantile(count_ - 1);
  const double shifted_quantile = t_quantile + coefficient;
  const double product = coefficient * shifted_quantile;
  const double factor = shifted_quantile * (1 + product * (2 + product * 20 / 3)) / t_quantile;
  double& bound = cube_sum_ > 0 ? interval.high : interval.low;
  bound = mean_ + factor * (bound - mean_);
  return interval;
}

double RunningMean::get_squared_skewness() const {
  const double ratio = cube_sum_ / square_sum_;
  return count_ * ratio * ratio / square_sum_;
}

}  // namespace tickless::core
