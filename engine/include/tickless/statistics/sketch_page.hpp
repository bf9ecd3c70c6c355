#pragma once

#include <array>
#include <cstdint>

#include "tickless/containers/assert.hpp"
#include "tickless/containers/trivial_vector.hpp"

namespace tickless::core {

/// The number of values in a bucket, and the sum of their offsets. Integer sums do not depend on the order of addition.
struct BucketTotals {
  std::uint64_t count = 0;
  /// An offset is bits 25 to 44 of a fraction, which leaves space for the sum of 2^44 offsets.
  std::uint64_t offset_sum = 0;

  void operator+=(BucketTotals other) { *this = {count + other.count, offset_sum + other.offset_sum}; }
};

/// The values of a QuantileSketch that lie between two consecutive powers of two, as 52-bit fractions. A bucket
/// contains the fractions that have the same key, `fraction >> get_shift()`.
///
/// A page is dense, an array of 128 buckets, once more than 64 of those are occupied. Until then it is sparse: after
/// normalize() it has the smallest shift that leaves at most 256 non-empty buckets. Both conditions are monotone in the
/// set of values, so a normalized page does not depend on the order of additions and merges.
class SketchPage {
 public:
  static constexpr unsigned kFractionBits = 52;
  static constexpr unsigned kDenseShift = 45;
  static constexpr unsigned kOffsetShift = 25;
  static constexpr std::uint32_t kDenseBucketCount = 1U << (kFractionBits - kDenseShift);
  static constexpr std::uint64_t kOffsetRange = std::uint64_t{1} << (kDenseShift - kOffsetShift);

  struct Entry {
    std::uint64_t key;
    BucketTotals totals;
  };

  static constexpr std::uint64_t get_offset(std::uint64_t bits) { return (bits >> kOffsetShift) % kOffsetRange; }

  /// Adds the value whose fraction is the low 52 bits of `bits`. O(1) amortized.
  void add(std::uint64_t bits) {
    if (!try_add(bits)) insert_sparse(get_key(bits), 1, get_offset(bits));
  }

  /// The fast path of add(), which makes no call. Returns false, with no effect, unless the first probe finds the
  /// bucket.
  [[gnu::always_inline]] bool try_add(std::uint64_t bits) {
    BucketTotals* totals = nullptr;
    if (shift_ == kDenseShift) {
      totals = &dense_[(bits >> kDenseShift) % kDenseBucketCount];
    } else {
      if (hash_slots_.empty()) return false;
      const std::uint64_t key = get_key(bits);
      Entry& entry = sparse_[hash_slots_[hash_key(key)]];
      if (entry.key != key) return false;
      totals = &entry.totals;
    }
    *totals += {1, get_offset(bits)};
    return true;
  }

  /// Adds a bucket of a page whose shift is `shift`. O(1) amortized.
  [[gnu::always_inline]] void merge_entry(Entry entry, unsigned shift) {
    TICKLESS_ASSERT(shift <= kDenseShift && entry.key >> (kFractionBits - shift) == 0 && entry.totals.count > 0);
    if (shift > shift_) increase_shift(shift);
    const std::uint64_t key = entry.key >> (shift_ - shift);
    if (shift_ == kDenseShift) {
      dense_[static_cast<std::uint32_t>(key)] += entry.totals;
    } else {
      insert_sparse(key, entry.totals.count, entry.totals.offset_sum);
    }
  }

  /// Sorts a sparse page by key, and raises its shift to the canonical value. O(n log n) in its entries.
  void normalize();

  [[nodiscard]] unsigned get_shift() const { return shift_; }

  /// The entries are in ascending order of key only after normalize(). Those of a dense page can be empty.
  [[nodiscard]] std::uint32_t get_entry_count() const { return dense_.size() + sparse_.size(); }
  [[nodiscard]] Entry get_entry(std::uint32_t index) const {
    return dense_.empty() ? sparse_[index] : Entry{index, dense_[index]};
  }

  /// Returns the number of values. O(entries).
  [[nodiscard]] std::uint64_t count_values() const;

 private:
  static constexpr std::uint32_t kMaxOccupiedCount = kDenseBucketCount / 2;
  static constexpr std::uint32_t kMaxUnhashedCount = 128;
  static constexpr std::uint32_t kMaxNormalizedCount = 256;
  static constexpr std::uint32_t kMaxSparseCount = 2 * kMaxNormalizedCount;
  static constexpr unsigned kHashBits = 11;

  // Fibonacci hashing spreads consecutive keys evenly. The fold brings the bits of small integers, which lie at the top
  // of the fraction, down to where they are consecutive too.
  static constexpr std::uint32_t hash_key(std::uint64_t key) {
    return static_cast<std::uint32_t>(((key ^ (key >> 26U)) * 0x9e3779b97f4a7c15U) >> (64 - kHashBits));
  }

  [[nodiscard]] std::uint64_t get_key(std::uint64_t bits) const {
    return bits % (std::uint64_t{1} << kFractionBits) >> shift_;
  }
  void insert_sparse(std::uint64_t key, std::uint64_t count, std::uint64_t offset_sum);
  void increase_shift(unsigned shift);
  void rebuild_hash_slots();
  std::uint16_t& find_hash_slot(std::uint64_t key);

  TrivialVector<BucketTotals> dense_;
  unsigned shift_ = 0;
  unsigned occupied_count_ = 0;
  // Up to kMaxUnhashedCount, entries are only appended, and keys can repeat: most pages become dense before that.
  TrivialVector<Entry> sparse_;
  // Afterwards, this open-addressing table stores indices into `sparse_`. Entry 0 is found without it, so 0 marks a
  // free slot.
  TrivialVector<std::uint16_t> hash_slots_;
  // One bit for each bucket of the dense form.
  std::array<std::uint64_t, 2> occupancy_{};
};

}  // namespace tickless::core
