#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "tickless/statistics/moments.hpp"
#include "tickless/statistics/quantile_sketch.hpp"
#include "tickless/statistics/sketch_encoding.hpp"

namespace tickless::core {

/// Statistics of a series of values. All but `count` are NaN for an empty series, and `sd` is NaN for a single value.
struct Summary {
  double count;
  double mean;
  double sd;  ///< The sample standard deviation.
  double min;
  double max;
  double p50;
  double p90;
  double p95;
  double p99;
};

/// `counts[i]` is the exact number of values in [start + i * width, start + (i + 1) * width).
struct Histogram {
  double start = 0;
  double width = 1;
  std::vector<double> counts;
};

/// Accumulates statistics of a series of values, in memory that does not grow with their number: a buffer of up to
/// kBlockSize values, and then also a QuantileSketch. Reading has no side effect.
class Tally {
 public:
  /// Values are buffered, and processed in blocks of this size. Quantiles of up to this many values are exact.
  static constexpr std::size_t kBlockSize = QuantileSketch::kMaxBlockSize;

  /// Adds `value` in O(1) amortized. Returns false, with no effect, if `value` is not finite.
  bool add(double value) {
    if (!(std::fabs(value) <= std::numeric_limits<double>::max())) [[unlikely]] {
      return false;
    }
    add_elapsed(value + 0.0);  // Converts -0 to 0.
    return true;
  }

  /// Adds `value` without validation. It must be finite and not -0, as the difference of two ordered times is.
  [[gnu::always_inline]] void add_elapsed(double value) {
    if (can_next_add_allocate()) [[unlikely]] {
      return add_slow_path(value);
    }
    buffer_[buffered_count_++] = value;
  }

  /// Returns whether the buffer is full. The next add then allocates at most QuantileSketch::kMaxBlockByteCount.
  [[nodiscard]] bool can_next_add_allocate() const {
    return buffer_.data() + buffered_count_ == buffer_.data() + buffer_.size();
  }

  /// Adds every value of `other`, which may be this tally. O(buckets).
  void merge(const Tally& other);

  /// Removes every value, and frees the memory.
  void reset() { *this = Tally(); }

  [[nodiscard]] std::uint64_t count() const { return static_cast<std::uint64_t>(moments_.count()) + buffered_count_; }

  /// O(buckets).
  [[nodiscard]] Summary compute_summary() const;

  /// Returns the smallest value that a fraction `probability` (0 to 1) of the values do not exceed, to the accuracy of
  /// QuantileSketch, or NaN for an empty tally. The minimum and maximum are exact. O(buckets).
  [[nodiscard]] double quantile(double probability) const;

  /// Returns at most `max_bin_count` (2 or more) equal bins that cover the values, or none for an empty tally. The
  /// width is a power of two, and at least that of the widest bucket.
  [[nodiscard]] Histogram histogram(std::size_t max_bin_count) const;

  /// Returns the values in the format of sketch_encoding.hpp, for pooling over replications. O(buckets).
  [[nodiscard]] Bytes encode_sketch_bytes() const;

 private:
  friend struct SnapshotAccess;

  void add_slow_path(double value);
  [[nodiscard]] std::span<const double> get_buffered_values() const { return {buffer_.data(), buffered_count_}; }
  [[nodiscard]] Moments compute_moments() const;
  [[nodiscard]] QuantileSketch build_sketch() const;
  void compute_quantiles(const Moments& moments, std::span<double> probabilities) const;

  std::vector<double> buffer_;
  std::size_t buffered_count_ = 0;
  // `moments_` and `sketch_` cover the values that were flushed from the buffer.
  Moments moments_;
  QuantileSketch sketch_;
};

}  // namespace tickless::core
