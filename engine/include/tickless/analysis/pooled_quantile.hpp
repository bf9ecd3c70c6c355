#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "tickless/analysis/confidence_interval.hpp"
#include "tickless/statistics/sketch_encoding.hpp"

// Quantiles of the observations of all replications. Observations within a replication are correlated, so the sampling
// error is estimated from independent groups of replications, by balanced repeated replication (half-samples). Unlike
// the delete-one jackknife, that is consistent for quantiles.
namespace tickless::core {

/// Replication k belongs to group k % kSketchGroupCount. Shards store one sketch for each group, so this is part of
/// their format.
inline constexpr std::uint32_t kSketchGroupCount = 32;

/// The observations of one tally over the replications of a scenario. The pool stores one encoded sketch for each
/// group, so its memory does not grow with the number of replications, and no result depends on the order of additions.
class SketchPool {
 public:
  /// With `should_keep_decoded`, a group that outgrows its buffer keeps a QuantileSketch instead of encoding it again,
  /// which is several times faster, and takes several times the memory. It changes no result.
  explicit SketchPool(bool should_keep_decoded = false) : should_keep_decoded_(should_keep_decoded) {}

  /// Adds the result of Tally::encode_sketch_bytes(). O(bytes) amortized.
  void add(std::uint32_t replication, std::span<const std::uint8_t> sketch);

 private:
  friend class PooledDistribution;

  struct Group {
    Bytes sketch;
    std::size_t compacted_size = 0;
    std::unique_ptr<QuantileSketch> decoded_sketch;  // The values that are not in `sketch`.
  };

  std::array<Group, kSketchGroupCount> groups_;
  bool should_keep_decoded_;
};

/// The estimate of one quantile, with the data that a paired difference requires.
struct QuantileEstimate {
  /// The error on one side of `value`.
  struct Margin {
    double excess = 0;  ///< The addition to the symmetric half-width for discreteness and skewness.
    double bucket = 0;  ///< The distance to the edge of the sketch's bucket.
  };

  double value = kUndefined;
  double half_width = 0;
  Margin lower;
  Margin upper;
  std::uint32_t group_count = 0;  ///< The number of groups that have an observation.
  /// The estimate from each half-sample, minus `value`.
  std::array<double, std::size_t{2} * kSketchGroupCount> deviations{};

  /// Returns the 95% interval, with a `count` of 0.
  [[nodiscard]] ConfidenceInterval get_interval() const;

  /// Returns the 95% interval of this quantile minus `baseline`, with a `count` of 0. Both use the same half-samples,
  /// so the error that common random numbers add to both cancels.
  [[nodiscard]] ConfidenceInterval get_difference(const QuantileEstimate& baseline) const;
};

/// The cumulative distribution of each group of a SketchPool, on common buckets.
class PooledDistribution {
 public:
  /// O(groups * buckets) time and memory.
  explicit PooledDistribution(const SketchPool& pool);

  /// Estimates the `probability` quantile, where 0 < `probability` < 1. O(groups^2 * log buckets).
  [[nodiscard]] QuantileEstimate estimate_quantile(double probability) const;

 private:
  // A set of groups, with one bit for each.
  using GroupSet = std::uint32_t;
  static constexpr GroupSet kAllGroups = ~GroupSet{0};

  [[nodiscard]] std::uint64_t count_below(std::size_t bucket_index, GroupSet groups) const;
  [[nodiscard]] std::size_t find_bucket(double probability, GroupSet groups = kAllGroups) const;
  [[nodiscard]] double get_cdf_error(std::size_t bucket_index) const;

  std::vector<SketchBucket> buckets_;
  // Row i contains, for each group, the number of observations in the buckets before bucket i.
  std::vector<std::array<std::uint64_t, kSketchGroupCount>> cumulative_counts_;
  std::uint32_t group_count_ = 0;
};

}  // namespace tickless::core
