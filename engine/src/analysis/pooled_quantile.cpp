#include "tickless/analysis/pooled_quantile.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "tickless/containers/assert.hpp"
#include "tickless/random/portable_math.hpp"

namespace tickless::core {
namespace {

// Scaled, so that no square overflows or underflows. std::hypot is not the same on every platform.
double compute_norm(std::span<const double> values) {
  double scale = 0;
  for (const double value : values) scale = std::max(scale, std::fabs(value));
  if (scale == 0) return 0;
  double sum = 0;
  for (const double value : values) sum += (value / scale) * (value / scale);
  return scale * std::sqrt(sum);
}

// The mean square of the half-samples' deviations estimates the variance of the full sample's estimate.
double compute_half_width(std::span<const double> deviations, std::uint32_t group_count) {
  if (group_count < 2) return kUndefined;
  const double factor = group_count / ((group_count - 1.0) * static_cast<double>(deviations.size()));
  return get_t_quantile(group_count - 1) * compute_norm(deviations) * std::sqrt(factor);
}

// The position of a quantile within its bucket is independent of the sampling error, so the errors add in quadrature.
double combine_errors(double sampling_error, double bucket_error, double other_bucket_error = 0) {
  return std::isnan(sampling_error) ? kUndefined
                                    : compute_norm(std::array{sampling_error, bucket_error, other_bucket_error});
}

// Half-sample 2r contains the groups at which row r of Sylvester's Hadamard matrix is 1, and 2r + 1 contains the
// others.
std::uint32_t get_half_sample(std::uint32_t index) {
  std::uint32_t groups = 0;
  for (std::uint32_t group = 0; group < kSketchGroupCount; ++group) {
    groups |= ((static_cast<std::uint32_t>(std::popcount(index / 2 & group)) + index + 1) % 2) << group;
  }
  return groups;
}

}  // namespace

void SketchPool::add(std::uint32_t replication, std::span<const std::uint8_t> sketch) {
  constexpr std::size_t kMaxUncompactedSize = 16'384;
  Group& group = groups_[replication % kSketchGroupCount];
  const std::size_t old_size = group.sketch.size();
  group.sketch.insert(group.sketch.end(), sketch.begin(), sketch.end());
  if (old_size <= kMaxUncompactedSize + 2 * group.compacted_size) return;
  if (should_keep_decoded_) {
    if (!group.decoded_sketch) group.decoded_sketch = std::make_unique<QuantileSketch>();
    if (decode_sketch(group.sketch, *group.decoded_sketch)) group.sketch.clear();
  } else {
    compact_sketch(group.sketch);
  }
  group.compacted_size = group.sketch.size();
}

ConfidenceInterval QuantileEstimate::get_interval() const {
  return {value, value - combine_errors(half_width + lower.excess, lower.bucket),
          value + combine_errors(half_width + upper.excess, upper.bucket)};
}

ConfidenceInterval QuantileEstimate::get_difference(const QuantileEstimate& baseline) const {
  auto paired_deviations = deviations;
  for (std::size_t index = 0; index < deviations.size(); ++index)
    paired_deviations[index] -= baseline.deviations[index];
  const double paired_width = compute_half_width(paired_deviations, std::min(group_count, baseline.group_count));
  const double difference = value - baseline.value;
  // Pairing cancels the same fraction of an excess as it does of the symmetric half-width.
  const auto get_excess = [&](const QuantileEstimate& estimate, const Margin& margin) {
    return margin.excess * (paired_width < estimate.half_width ? paired_width / estimate.half_width : 1);
  };
  const auto get_error = [&](const Margin& margin, const Margin& baseline_margin) {
    const double excess = std::max(get_excess(*this, margin), get_excess(baseline, baseline_margin));
    return combine_errors(paired_width + excess, margin.bucket, baseline_margin.bucket);
  };
  return {difference, difference - get_error(lower, baseline.upper), difference + get_error(upper, baseline.lower)};
}

PooledDistribution::PooledDistribution(const SketchPool& pool) {
  std::array<std::vector<SketchBucket>, kSketchGroupCount> group_buckets;
  QuantileSketch pooled_sketch;
  for (std::uint32_t group = 0; group < kSketchGroupCount; ++group) {
    const std::unique_ptr<QuantileSketch>& decoded_sketch = pool.groups_[group].decoded_sketch;
    QuantileSketch sketch = decoded_sketch ? *decoded_sketch : QuantileSketch();
    if (!decode_sketch(pool.groups_[group].sketch, sketch)) continue;
    group_buckets[group] = sketch.list_buckets();
    pooled_sketch.merge(sketch);
    group_count_ += group_buckets[group].empty() ? 0 : 1;
  }
  buckets_ = pooled_sketch.list_buckets();
  cumulative_counts_ = decltype(cumulative_counts_)(buckets_.size() + 1);
  // Merging only widens buckets, so each bucket of a group lies within one pooled bucket.
  for (std::uint32_t group = 0; group < kSketchGroupCount; ++group) {
    std::size_t index = 0;
    for (const SketchBucket& bucket : group_buckets[group]) {
      while (index + 1 < buckets_.size() && buckets_[index + 1].low <= bucket.low &&
             buckets_[index].high < bucket.high) {
        ++index;
      }
      cumulative_counts_[index + 1][group] += bucket.count;
    }
  }
  for (std::size_t row = 1; row < cumulative_counts_.size(); ++row) {
    for (std::uint32_t group = 0; group < kSketchGroupCount; ++group) {
      cumulative_counts_[row][group] += cumulative_counts_[row - 1][group];
    }
  }
}

std::uint64_t PooledDistribution::count_below(std::size_t bucket_index, GroupSet groups) const {
  std::uint64_t count = 0;
  for (; groups != 0; groups &= groups - 1) {
    count += cumulative_counts_[bucket_index][static_cast<std::size_t>(std::countr_zero(groups))];
  }
  return count;
}

std::size_t PooledDistribution::find_bucket(double probability, GroupSet groups) const {
  const std::uint64_t rank = get_quantile_rank(probability, count_below(buckets_.size(), groups));
  std::size_t low = 0;
  for (std::size_t high = buckets_.size() - 1; low < high;) {
    const std::size_t middle = (low + high) / 2;
    if (count_below(middle + 1, groups) < rank) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

// Returns the standard error of the fraction of observations before a bucket, as a ratio estimator over the groups.
double PooledDistribution::get_cdf_error(std::size_t bucket_index) const {
  const auto total_count = static_cast<double>(count_below(buckets_.size(), kAllGroups));
  const double fraction = static_cast<double>(count_below(bucket_index, kAllGroups)) / total_count;
  std::array<double, kSketchGroupCount> residuals{};
  for (std::uint32_t group = 0; group < kSketchGroupCount; ++group) {
    residuals[group] = static_cast<double>(cumulative_counts_[bucket_index][group]) -
                       fraction * static_cast<double>(cumulative_counts_.back()[group]);
  }
  return compute_norm(residuals) * std::sqrt(group_count_ / (group_count_ - 1.0)) / total_count;
}

QuantileEstimate PooledDistribution::estimate_quantile(double probability) const {
  TICKLESS_ASSERT(probability > 0 && probability < 1);
  const auto total_count = static_cast<double>(count_below(buckets_.size(), kAllGroups));
  if (total_count == 0) return {};
  const std::size_t bucket_index = find_bucket(probability);
  const SketchBucket& bucket = buckets_[bucket_index];
  QuantileEstimate estimate{.value = bucket.value,
                            .lower = {.bucket = bucket.value - bucket.low},
                            .upper = {.bucket = bucket.high - bucket.value},
                            .group_count = group_count_};
  for (std::uint32_t index = 0; index < estimate.deviations.size(); ++index) {
    const GroupSet groups = get_half_sample(index);
    if (count_below(buckets_.size(), groups) == 0) continue;
    estimate.deviations[index] = buckets_[find_bucket(probability, groups)].value - bucket.value;
  }
  estimate.half_width = compute_half_width(estimate.deviations, group_count_);
  if (group_count_ < 2) return estimate;

  // Half-samples understate the error of discrete data, where the distribution function jumps near `probability`.
  // Woodruff's interval, which maps an interval of that function back to values, does not.
  const double t_quantile = get_t_quantile(group_count_ - 1);
  const auto get_distance = [&](double shift) {
    return std::fabs(buckets_[find_bucket(probability + shift)].value - bucket.value);
  };
  const double tail_probability = 1 - probability;
  const double lower_error = get_cdf_error(bucket_index);
  const double upper_error = get_cdf_error(bucket_index + 1);
  const double lower_width = get_distance(-std::min(t_quantile * lower_error, probability / 2));
  double upper_width =
      std::max(get_distance(std::min(t_quantile * upper_error, tail_probability / 2)), estimate.half_width);

  // A sample that missed the rare replications with large values has both a low estimate and a low variance. So unless
  // one bucket spans the whole interval, the upper side is at least that of an exponential tail, and grows with the
  // relative error of the tail probability. The factor is empirical: see the coverage tests in analysis_test.cpp.
  const double cdf_error =
      std::max({lower_error, upper_error, std::sqrt(probability * tail_probability / total_count)});
  const double cdf = static_cast<double>(count_below(bucket_index + 1, kAllGroups)) / total_count;
  if (probability > 0.5 && probability + t_quantile * cdf_error > cdf) {
    const double tail_ratio = std::min(10.0, 0.5 / tail_probability);
    const double tail_scale =
        get_distance(tail_probability - tail_ratio * tail_probability) / portable::log(tail_ratio);
    const double relative_error = std::min(cdf_error / tail_probability, 1.0);
    const double factor = 1 + relative_error * (1 + relative_error);
    upper_width = std::max(
        upper_width, factor * std::max(estimate.half_width, t_quantile * cdf_error / tail_probability * tail_scale));
  }
  estimate.lower.excess = std::max(lower_width - estimate.half_width, 0.0);
  estimate.upper.excess = upper_width - estimate.half_width;
  return estimate;
}

}  // namespace tickless::core
