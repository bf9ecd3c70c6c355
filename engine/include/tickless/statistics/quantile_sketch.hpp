#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "tickless/statistics/sketch_page.hpp"

namespace tickless::core {

/// A non-empty range of values in a QuantileSketch.
struct SketchBucket {
  double low;    ///< The smallest value that the bucket can contain.
  double high;   ///< The largest value that the bucket can contain.
  double value;  ///< The mean of its values, to 27 bits; or the midpoint of a bucket that is narrower than that.
  std::uint64_t count;
};

/// Returns the 1-based rank of the `probability` quantile among `count` sorted values, where `count` is at least 1.
[[nodiscard]] std::uint64_t get_quantile_rank(double probability, std::uint64_t count);

/// A histogram of finite values, with one SketchPage for each power of two between the smallest and the largest
/// magnitude of each sign. A page occupies 2 to 17 kB, however many values it contains.
///
/// A bucket is never wider than 1/128 of its values (subnormal numbers aside), nor than 1/63 of the range of the values
/// in its page. Zero is exact, and so is a sparse page with up to 256 distinct values. Results depend only on the
/// multiset of values, and not on the order of additions and merges.
class QuantileSketch {
 public:
  /// The number of biased exponents of finite doubles.
  static constexpr int kExponentCount = 2047;
  static constexpr std::size_t kMaxBlockSize = 256;
  /// The maximum number of bytes that one call of add() can allocate.
  static constexpr std::size_t kMaxBlockByteCount = std::size_t{5} << 20U;

  /// Adds up to kMaxBlockSize finite values, none of which may be -0. O(1) amortized for each.
  void add(std::span<const double> block);

  /// Adds every value of `other`, which must not be this sketch. O(buckets).
  void merge(const QuantileSketch& other);

  /// Returns the page `page_index`, which it creates if necessary. visit_pages() defines the indices.
  SketchPage& get_page(int page_index) {
    return page_index < 0 ? negative_.get_page(-1 - page_index) : positive_.get_page(page_index);
  }

  void add_zeros(std::uint64_t count) { zero_count_ += count; }
  [[nodiscard]] std::uint64_t get_zero_count() const { return zero_count_; }

  /// Calls `visit(page_index, page)` for each page in ascending order of value. The index is the biased exponent of
  /// positive values, and -1 minus that exponent for negative values.
  template <class Visitor>
  void visit_pages(Visitor visitor) const {
    for (std::size_t index = negative_.pages.size(); index-- > 0;) {
      visitor(-1 - negative_.first_exponent - static_cast<int>(index), negative_.pages[index]);
    }
    for (std::size_t index = 0; index < positive_.pages.size(); ++index) {
      visitor(positive_.first_exponent + static_cast<int>(index), positive_.pages[index]);
    }
  }

  /// Brings every page into its canonical form, which changes no result.
  void normalize();

  /// Returns the non-empty buckets in ascending order. O(buckets).
  [[nodiscard]] std::vector<SketchBucket> list_buckets();

  /// Returns the value of the bucket that contains the 1-based `rank`, which must not exceed the number of values.
  /// O(buckets), and sorts only one page.
  [[nodiscard]] double find_value(std::uint64_t rank);

 private:
  // The pages of consecutive exponents.
  struct PageRange {
    int first_exponent = 0;
    std::vector<SketchPage> pages;

    SketchPage& get_page(int exponent);
  };

  void add_slow_path(std::uint64_t bits);

  PageRange negative_;
  PageRange positive_;
  std::uint64_t zero_count_ = 0;
};

}  // namespace tickless::core
