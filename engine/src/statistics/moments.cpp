#include "tickless/statistics/moments.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>

namespace tickless::core {
namespace {

// Two doubles in one SIMD register. The order of every addition is written out, so the bits are the
// same on a processor that has none.
using Float64x2 [[gnu::vector_size(16)]] = double;

Float64x2 get_lane_min(Float64x2 a, Float64x2 b) { return b < a ? b : a; }
Float64x2 get_lane_max(Float64x2 a, Float64x2 b) { return a < b ? b : a; }

// Visits the block four values at a time, padding the last four with copies of its first value.
template <typename Visit>
void visit_unrolled(std::span<const double> block, Visit visitor) {
  std::size_t i = 0;
  for (; i + 4 <= block.size(); i += 4) {
    visitor(Float64x2{block[i], block[i + 1]}, Float64x2{block[i + 2], block[i + 3]});
  }
  if (i < block.size()) {
    const auto get_padded = [&](std::size_t index) { return block[index < block.size() ? index : 0]; };
    visitor(Float64x2{block[i], get_padded(i + 1)}, Float64x2{get_padded(i + 2), block[0]});
  }
}

double truncate_fraction(double x, unsigned fraction_bits) {
  return std::bit_cast<double>(std::bit_cast<std::uint64_t>(x) & (~std::uint64_t{0} << (52 - fraction_bits)));
}

}  // namespace

double floor_to_power_of_two(double magnitude) {
  return std::max(truncate_fraction(magnitude, 0), std::numeric_limits<double>::min());
}

Moments::Moments(std::span<const double> block) : count_(static_cast<double>(block.size())) {
  if (block.empty()) {
    return;
  }
  Float64x2 lane_min{block[0], block[0]};
  Float64x2 lane_max = lane_min;
  visit_unrolled(block, [&](Float64x2 a, Float64x2 b) {
    lane_min = get_lane_min(lane_min, get_lane_min(a, b));
    lane_max = get_lane_max(lane_max, get_lane_max(a, b));
  });
  min_ = std::min(double{lane_min[0]}, double{lane_min[1]});
  max_ = std::max(double{lane_max[0]}, double{lane_max[1]});
  unit_ = floor_to_power_of_two(std::max(std::fabs(min_), std::fabs(max_)));

  // Measuring from the block's first value bounds the cancellation in `square_sum_`, and makes the
  // copies of that value contribute zero.
  const double scale = 1 / unit_;
  const double origin = block[0] * scale;
  Float64x2 offsets{};
  Float64x2 square_sums{};
  visit_unrolled(block, [&](Float64x2 a, Float64x2 b) {
    a = a * scale - origin;
    b = b * scale - origin;
    offsets += a + b;
    square_sums += a * a + b * b;
  });
  origin_ = origin;
  offset_sum_ = offsets[0] + offsets[1];
  square_sum_ = square_sums[0] + square_sums[1] - offset_sum_ * offset_sum_ / count_;
  move_origin_to_mean();
}

void Moments::merge(Moments other) {
  if (other.count_ == 0) {
    return;
  }
  if (count_ == 0) {
    *this = other;
    return;
  }
  rescale(std::max(unit_, other.unit_));
  other.rescale(unit_);
  // Chan, Golub and LeVeque's pairwise update.
  const double origin_difference = other.origin_ - origin_;
  const double mean_difference = origin_difference + (other.offset_sum_ / other.count_ - offset_sum_ / count_);
  const double count = count_ + other.count_;
  square_sum_ += other.square_sum_ + mean_difference * mean_difference * (count_ * other.count_ / count);
  offset_sum_ += other.offset_sum_ + origin_difference * other.count_;
  count_ = count;
  min_ = std::min(min_, other.min_);
  max_ = std::max(max_, other.max_);
  move_origin_to_mean();
}

double Moments::mean() const {
  return count_ > 0 ? std::clamp((origin_ + offset_sum_ / count_) * unit_, min_, max_)
                    : std::numeric_limits<double>::quiet_NaN();
}

double Moments::compute_sd() const {
  if (count_ < 2) {
    return std::numeric_limits<double>::quiet_NaN();
  }
  return min_ == max_ ? 0 : std::sqrt(square_sum_ / (count_ - 1)) * unit_;
}

void Moments::rescale(double unit) {
  const double ratio = unit_ / unit;
  unit_ = unit;
  origin_ *= ratio;
  offset_sum_ *= ratio;
  square_sum_ *= ratio * ratio;
}

void Moments::move_origin_to_mean() {
  // An origin of few bits makes the sums of integers exact: 56 over 20 is 2.8 to the last bit.
  const double origin = truncate_fraction(origin_ + offset_sum_ / count_, 20);
  offset_sum_ += (origin_ - origin) * count_;
  origin_ = origin;
}

}  // namespace tickless::core
