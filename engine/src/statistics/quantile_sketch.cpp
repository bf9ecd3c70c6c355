#include "tickless/statistics/quantile_sketch.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <utility>

#include "tickless/containers/assert.hpp"

namespace tickless::core {
namespace {

// An ordinal is the bit pattern of a magnitude, negated for a negative value. Ordinals are ordered as their values are,
// so a bucket of either sign includes its lower edge. The top 12 bits are the page index, and the rest the fraction.
double decode_ordinal(std::int64_t ordinal) {
  const double magnitude =
      std::min(std::bit_cast<double>(ordinal < 0 ? -ordinal : ordinal), std::numeric_limits<double>::max());
  return ordinal < 0 ? -magnitude : magnitude;
}

SketchBucket make_bucket(int page_index, SketchPage::Entry entry, unsigned shift) {
  const auto [count, offset_sum] = entry.totals;
  const std::int64_t low =
      page_index * (std::int64_t{1} << SketchPage::kFractionBits) + static_cast<std::int64_t>(entry.key << shift);
  std::int64_t high = low + (std::int64_t{1} << shift) - 1;
  std::int64_t value = low + (high - low) / 2;
  if (shift > SketchPage::kOffsetShift) {
    const double mean_offset = static_cast<double>(offset_sum) / static_cast<double>(count);
    const std::int64_t origin = low >> SketchPage::kDenseShift << SketchPage::kDenseShift;
    value = std::clamp(origin + static_cast<std::int64_t>(mean_offset * (1U << SketchPage::kOffsetShift)), low, high);
    // Every value is at the lower edge of a dense bucket, as small integers are.
    if (shift == SketchPage::kDenseShift && offset_sum == 0) high = low;
  }
  return {decode_ordinal(low), decode_ordinal(high), decode_ordinal(value), count};
}

}  // namespace

std::uint64_t get_quantile_rank(double probability, std::uint64_t count) {
  TICKLESS_ASSERT(probability >= 0 && probability <= 1 && count > 0);
  // The factor absorbs the rounding error of products such as 0.07 * 100.
  const auto rank = static_cast<std::uint64_t>(std::ceil(probability * static_cast<double>(count) * (1 - 0x1p-51)));
  return std::clamp<std::uint64_t>(rank, 1, count);
}

void QuantileSketch::add(std::span<const double> block) {
  TICKLESS_ASSERT(block.size() <= kMaxBlockSize);
  // Whether a waiting time is zero is unpredictable, so once zeros have occurred they are removed without a branch.
  std::array<double, kMaxBlockSize> nonzero_values;  // NOLINT(*-member-init): written before it is read
  if (zero_count_ > 0) {
    std::size_t nonzero_count = 0;
    for (const double value : block) {
      nonzero_values[nonzero_count] = value;
      nonzero_count += std::bit_cast<std::uint64_t>(value) != 0 ? 1 : 0;
    }
    zero_count_ += block.size() - nonzero_count;
    block = std::span(nonzero_values).first(nonzero_count);
  }

  for (const double *cursor = block.data(), *end = cursor + block.size(); cursor != end;) {
    // The inner loop leaves zero, whose exponent is 0, and negative values, whose sign bit is set, to the slow path.
    const auto first_exponent = static_cast<unsigned>(positive_.first_exponent);
    const std::size_t page_count = first_exponent == 0 ? 0 : positive_.pages.size();
    SketchPage* const pages = positive_.pages.data();
    for (; cursor != end; ++cursor) {
      const auto bits = std::bit_cast<std::uint64_t>(*cursor);
      const unsigned index = static_cast<unsigned>(bits >> SketchPage::kFractionBits) - first_exponent;
      if (index >= page_count || !pages[index].try_add(bits)) break;
    }
    if (cursor != end) add_slow_path(std::bit_cast<std::uint64_t>(*cursor++));
  }
}

[[gnu::noinline]] void QuantileSketch::add_slow_path(std::uint64_t bits) {
  if (bits == 0) return add_zeros(1);
  constexpr std::uint64_t kSignBit = std::uint64_t{1} << 63U;
  const std::uint64_t ordinal = bits < kSignBit ? bits : kSignBit - bits;
  get_page(static_cast<int>(static_cast<std::int64_t>(ordinal) >> SketchPage::kFractionBits)).add(ordinal);
}

void QuantileSketch::merge(const QuantileSketch& other) {
  TICKLESS_ASSERT(&other != this);
  zero_count_ += other.zero_count_;
  other.visit_pages([&](int page_index, const SketchPage& source_page) {
    for (std::uint32_t index = 0; index < source_page.get_entry_count(); ++index) {
      const SketchPage::Entry entry = source_page.get_entry(index);
      if (entry.totals.count > 0) get_page(page_index).merge_entry(entry, source_page.get_shift());
    }
  });
}

void QuantileSketch::normalize() {
  for (SketchPage& page : negative_.pages) page.normalize();
  for (SketchPage& page : positive_.pages) page.normalize();
}

std::vector<SketchBucket> QuantileSketch::list_buckets() {
  normalize();
  std::vector<SketchBucket> buckets;
  std::size_t negative_count = 0;
  visit_pages([&](int page_index, const SketchPage& page) {
    for (std::uint32_t index = 0; index < page.get_entry_count(); ++index) {
      const SketchPage::Entry entry = page.get_entry(index);
      if (entry.totals.count > 0) buckets.push_back(make_bucket(page_index, entry, page.get_shift()));
    }
    if (page_index < 0) negative_count = buckets.size();
  });
  if (zero_count_ > 0) {
    buckets.push_back({0, 0, 0, zero_count_});
    for (std::size_t index = buckets.size() - 1; index > negative_count; --index) {
      std::swap(buckets[index], buckets[index - 1]);
    }
  }
  return buckets;
}

double QuantileSketch::find_value(std::uint64_t rank) {
  const int first_index = -negative_.first_exponent - static_cast<int>(negative_.pages.size());
  const int end_index = positive_.first_exponent + static_cast<int>(positive_.pages.size());
  for (int page_index = first_index; page_index <= end_index; ++page_index) {
    if (page_index == -negative_.first_exponent) {
      if (rank <= zero_count_) return 0;
      rank -= zero_count_;
      page_index = positive_.first_exponent;
    }
    SketchPage& page = get_page(page_index);
    if (const std::uint64_t count = page.count_values(); rank > count) {
      rank -= count;
      continue;
    }
    page.normalize();
    for (std::uint32_t index = 0;; ++index) {
      const SketchPage::Entry entry = page.get_entry(index);
      if (rank <= entry.totals.count) return make_bucket(page_index, entry, page.get_shift()).value;
      rank -= entry.totals.count;
    }
  }
  TICKLESS_ASSERT(false);
  return std::numeric_limits<double>::quiet_NaN();
}

SketchPage& QuantileSketch::PageRange::get_page(int exponent) {
  if (static_cast<unsigned>(exponent - first_exponent) >= pages.size()) {
    // Empty pages own no memory, so a margin adds little memory, and avoids most later extensions.
    constexpr int kPageMargin = 4;
    const int old_first_exponent = pages.empty() ? exponent : first_exponent;
    const int old_end_exponent = old_first_exponent + static_cast<int>(pages.size());
    const int first = exponent <= old_first_exponent ? std::max(exponent - 2 * kPageMargin, 0) : old_first_exponent;
    const int end = exponent >= old_end_exponent ? std::min(exponent + kPageMargin, kExponentCount) : old_end_exponent;
    std::vector<SketchPage> extended_pages(static_cast<std::size_t>(end - first));
    std::move(pages.begin(), pages.end(), extended_pages.begin() + (old_first_exponent - first));
    pages.swap(extended_pages);
    first_exponent = first;
  }
  return pages[static_cast<std::size_t>(exponent - first_exponent)];
}

}  // namespace tickless::core
