#include "tickless/statistics/tally.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "tickless/containers/assert.hpp"

namespace tickless::core {
namespace {

// Hoare's selection: moves the value with the 0-based `rank` to that index, with no larger value before it.
double select_rank(std::span<double> values, std::ptrdiff_t rank) {
  double* const target = values.data() + rank;
  for (double *first = values.data(), *last = &values.back(); first < last;) {
    const double pivot = *target;
    std::ptrdiff_t left_index = 0;
    std::ptrdiff_t right_index = last - first;
    while (left_index <= right_index) {
      while (first[left_index] < pivot) ++left_index;
      while (pivot < first[right_index]) --right_index;
      if (left_index <= right_index) std::swap(first[left_index++], first[right_index--]);
    }
    if (target - first <= right_index) {
      last = first + right_index;
    } else if (target - first >= left_index) {
      first += left_index;
    } else {
      break;
    }
  }
  return *target;
}

}  // namespace

// Not inlined even under link-time optimization, so that add() remains a few instructions.
[[gnu::noinline]] void Tally::add_slow_path(double value) {
  if (buffer_.size() < kBlockSize) {
    buffer_.resize(std::max<std::size_t>(4, 2 * buffered_count_));
  } else {
    sketch_.add(get_buffered_values());
    moments_.merge(Moments(get_buffered_values()));
    buffered_count_ = 0;
  }
  buffer_[buffered_count_++] = value;
}

void Tally::merge(const Tally& other) {
  if (&other == this) return merge(Tally(other));
  if (count() == 0) {
    *this = other;
    return;
  }
  sketch_.merge(other.sketch_);
  moments_.merge(other.moments_);
  for (const double value : other.get_buffered_values()) add(value);
}

Moments Tally::compute_moments() const {
  Moments moments = moments_;
  moments.merge(Moments(get_buffered_values()));
  return moments;
}

QuantileSketch Tally::build_sketch() const {
  QuantileSketch sketch = sketch_;
  sketch.add(get_buffered_values());
  return sketch;
}

// Replaces each of the ascending `probabilities` with its quantile.
void Tally::compute_quantiles(const Moments& moments, std::span<double> probabilities) const {
  const bool is_exact = moments_.count() == 0;
  QuantileSketch sketch = is_exact ? QuantileSketch() : build_sketch();
  std::array<double, kBlockSize> values;  // NOLINT(*-member-init): written before it is read
  std::copy_n(buffer_.data(), buffered_count_, values.data());
  std::size_t start_index = 0;
  for (double& result : probabilities) {
    const std::uint64_t rank = count() == 0 ? 0 : get_quantile_rank(result, count());
    if (rank <= 1 || rank == count()) {
      result = rank <= 1 ? moments.min() : moments.max();
    } else if (is_exact) {
      const auto index = static_cast<std::size_t>(rank - 1);
      result = select_rank({&values[start_index], buffered_count_ - start_index},
                           static_cast<std::ptrdiff_t>(index - start_index));
      start_index = index;
    } else {
      result = std::clamp(sketch.find_value(rank), moments.min(), moments.max());
    }
  }
}

Summary Tally::compute_summary() const {
  const Moments moments = compute_moments();
  std::array quantiles{0.5, 0.9, 0.95, 0.99};
  compute_quantiles(moments, quantiles);
  const auto [p50, p90, p95, p99] = quantiles;
  return {moments.count(), moments.mean(), moments.compute_sd(), moments.min(), moments.max(), p50, p90, p95, p99};
}

double Tally::quantile(double probability) const {
  compute_quantiles(compute_moments(), {&probability, 1});
  return probability;
}

Histogram Tally::histogram(std::size_t max_bin_count) const {
  TICKLESS_ASSERT(max_bin_count >= 2);
  if (count() == 0) return {};
  const Moments moments = compute_moments();
  const double min = moments.min();
  const double max = moments.max();
  const double magnitude = std::max(std::fabs(min), std::fabs(max));
  double width = magnitude == 0 ? 1 : floor_to_power_of_two(magnitude * (min == max ? 0x1p-7 : 0x1p-52));
  // Bin edges are multiples of a power of two that no bucket exceeds, so no bucket spans two bins.
  const std::vector<SketchBucket> buckets = QuantileSketch(sketch_).list_buckets();
  for (const SketchBucket& bucket : buckets) {
    while (width <= bucket.high - bucket.low) width *= 2;
  }
  const auto get_step = [&](double value) {
    // The quotient of a tiny negative value can underflow to zero.
    return value < 0 ? std::min(std::floor(value / width), -1.0) : std::floor(value / width);
  };
  while (width < 0x1p1023 && get_step(max) - get_step(min) >= static_cast<double>(max_bin_count)) width *= 2;
  const double first_step = get_step(min);
  const auto get_bin_index = [&](double value) { return static_cast<std::size_t>(get_step(value) - first_step); };

  Histogram histogram{first_step * width, width, std::vector<double>(get_bin_index(max) + 1)};
  for (const SketchBucket& bucket : buckets) {
    histogram.counts[get_bin_index(std::clamp(bucket.value, min, max))] += static_cast<double>(bucket.count);
  }
  for (const double value : get_buffered_values()) histogram.counts[get_bin_index(value)] += 1;
  return histogram;
}

Bytes Tally::encode_sketch_bytes() const {
  Bytes bytes;
  encode_sketch(sketch_, bytes);
  encode_values(get_buffered_values(), bytes);
  return bytes;
}

}  // namespace tickless::core
