#include "tickless/statistics/sketch_page.hpp"

#include <algorithm>
#include <bit>

#include "tickless/containers/assert.hpp"

namespace tickless::core {

[[gnu::noinline]] void SketchPage::insert_sparse(std::uint64_t key, std::uint64_t count, std::uint64_t offset_sum) {
  if (!hash_slots_.empty()) {
    std::uint16_t& slot_index = find_hash_slot(key);
    if (sparse_[slot_index].key == key) {
      sparse_[slot_index].totals += {count, offset_sum};
      return;
    }
    slot_index = static_cast<std::uint16_t>(sparse_.size());
  } else if (sparse_.empty()) {
    sparse_.reserve(kMaxUnhashedCount);
  }
  sparse_.push_back({key, {count, offset_sum}});

  const std::uint64_t dense_key = key >> (kDenseShift - shift_);
  std::uint64_t& occupancy = occupancy_[dense_key / 64];
  occupied_count_ += static_cast<unsigned>((~occupancy >> (dense_key % 64)) & 1U);
  occupancy |= std::uint64_t{1} << (dense_key % 64);
  if (occupied_count_ > kMaxOccupiedCount) {
    increase_shift(kDenseShift);
  } else if (sparse_.size() >= (hash_slots_.empty() ? kMaxUnhashedCount : kMaxSparseCount)) {
    normalize();
    rebuild_hash_slots();
  }
}

void SketchPage::normalize() {
  // Shell sort, with Ciura's gaps: a fraction of the code of std::sort, and linear on a page that is already sorted.
  for (const std::uint32_t gap : {132U, 57U, 23U, 10U, 4U, 1U}) {
    for (std::uint32_t unsorted_index = gap; unsorted_index < sparse_.size(); ++unsorted_index) {
      const Entry entry = sparse_[unsorted_index];
      std::uint32_t index = unsorted_index;
      for (; index >= gap && sparse_[index - gap].key > entry.key; index -= gap) sparse_[index] = sparse_[index - gap];
      sparse_[index] = entry;
    }
  }
  if (sparse_.empty()) return;

  // Two neighbouring keys remain distinct until the shift passes the highest bit in which they differ.
  std::array<std::uint16_t, kFractionBits + 1> merge_counts{};
  for (std::uint32_t index = 1; index < sparse_.size(); ++index) {
    ++merge_counts[static_cast<unsigned>(std::bit_width(sparse_[index].key ^ sparse_[index - 1].key))];
  }
  unsigned extra_shift = 0;
  for (std::uint32_t count = sparse_.size() - merge_counts[0]; count > kMaxNormalizedCount;) {
    count -= merge_counts[++extra_shift];
  }
  shift_ += extra_shift;
  TICKLESS_ASSERT(shift_ < kDenseShift);

  std::uint32_t last_index = 0;
  sparse_[0].key >>= extra_shift;
  for (std::uint32_t index = 1; index < sparse_.size(); ++index) {
    const Entry entry{sparse_[index].key >> extra_shift, sparse_[index].totals};
    if (entry.key == sparse_[last_index].key) {
      sparse_[last_index].totals += entry.totals;
    } else {
      sparse_[++last_index] = entry;
    }
  }
  sparse_.resize(last_index + 1);
  hash_slots_.clear();
}

std::uint64_t SketchPage::count_values() const {
  std::uint64_t count = 0;
  for (const BucketTotals& totals : dense_) count += totals.count;
  for (const Entry& entry : sparse_) count += entry.totals.count;
  return count;
}

void SketchPage::increase_shift(unsigned shift) {
  for (Entry& entry : sparse_) entry.key >>= shift - shift_;
  shift_ = shift;
  hash_slots_.clear();
  if (shift < kDenseShift) return;
  dense_.resize(kDenseBucketCount);
  std::fill(dense_.begin(), dense_.end(), BucketTotals{});
  for (const Entry& entry : sparse_) dense_[static_cast<std::uint32_t>(entry.key)] += entry.totals;
  sparse_ = {};
  hash_slots_ = {};
}

void SketchPage::rebuild_hash_slots() {
  hash_slots_.resize(1U << kHashBits);
  std::fill(hash_slots_.begin(), hash_slots_.end(), 0);
  for (std::uint32_t index = 1; index < sparse_.size(); ++index) {
    find_hash_slot(sparse_[index].key) = static_cast<std::uint16_t>(index);
  }
}

std::uint16_t& SketchPage::find_hash_slot(std::uint64_t key) {
  // The table is at most a quarter full, so the probe ends. For the key of entry 0 it ends at a free slot.
  std::uint32_t index = hash_key(key);
  while (hash_slots_[index] != 0 && sparse_[hash_slots_[index]].key != key) index = (index + 1) % (1U << kHashBits);
  return hash_slots_[index];
}

}  // namespace tickless::core
