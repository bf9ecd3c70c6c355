#include "tickless/event/ladder_bottom.hpp"
#include "tickless/containers/assert.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace tickless::core {
namespace {

// Returns an integer that is monotonic in `offset`, and has `index` in its low bits so that keys are unique.
std::int32_t compute_sort_key(double offset, std::uint32_t index) {
  const auto bits = std::bit_cast<std::int32_t>(static_cast<float>(offset));
  const std::int32_t monotonic_bits = bits ^ ((bits >> 31) & std::numeric_limits<std::int32_t>::max());
  return static_cast<std::int32_t>((monotonic_bits & ~(LadderBottom::kMaxSortCount - 1)) | index);
}

using Lanes = std::array<std::int32_t, LadderBottom::kMaxSortCount>;
constexpr std::uint32_t kLaneCount = 16;

// For each of kLaneCount keys from index `first_index`, counts the smaller keys among the first `count`. The vector
// types are explicit because Clang's automatic vectorisation of this loop is three times slower.
void count_smaller_keys(const Lanes& keys, std::uint32_t count, std::uint32_t first_index, Lanes& predecessor_counts) {
  using Int32x4 [[gnu::vector_size(16)]] = std::int32_t;
  Int32x4 lane_keys[kLaneCount / 4];
  Int32x4 smaller_counts[kLaneCount / 4] = {};
  std::memcpy(lane_keys, &keys[first_index], sizeof(lane_keys));
  for (std::uint32_t i = 0; i < count; ++i) {
    // A vector comparison yields -1 in each lane where it is true.
    for (std::uint32_t vector_index = 0; vector_index < kLaneCount / 4; ++vector_index)
      smaller_counts[vector_index] -= lane_keys[vector_index] > keys[i];
  }
  std::memcpy(&predecessor_counts[first_index], smaller_counts, sizeof(smaller_counts));
}

}  // namespace

bool LadderBottom::erase(std::uint32_t slot_index) {
  for (std::uint32_t i = 1; i <= size_; ++i) {
    if (cells_[i].slot != slot_index) continue;
    for (; i < size_; ++i) cells_[i] = cells_[i + 1];
    --size_;
    return true;
  }
  return false;
}

void LadderBottom::assign(std::span<const QueueEntry> entries) {
  size_ = entries.size();
  std::reverse_copy(entries.begin(), entries.end(), &cells_[1]);
}

// A comparison sort would mispredict a branch for every entry. This rank sort counts the predecessors of each entry in
// SIMD, on rounded times; an insertion sort then corrects for rounding and ranks.
void LadderBottom::sort(std::span<const QueueEntry> entries, const SlotTable& slots, bool has_mixed_ranks) {
  TICKLESS_ASSERT(entries.size() <= kMaxSortCount);
  const std::uint32_t count = size_ = entries.size();
  Lanes keys{};
  for (std::uint32_t i = 0; i < count; ++i) keys[i] = compute_sort_key(entries[i].time - entries[0].time, i);
  Lanes predecessor_counts;
  count_smaller_keys(keys, count, 0, predecessor_counts);
  if (count > kLaneCount) count_smaller_keys(keys, count, kLaneCount, predecessor_counts);
  for (std::uint32_t i = 0; i < count; ++i) cells_[count - predecessor_counts[i]] = entries[i];

  const auto precedes = [&](const QueueEntry& left_entry, const QueueEntry& right_entry) {
    return has_mixed_ranks ? slots.precedes(left_entry, right_entry) : left_entry.time < right_entry.time;
  };
  for (std::uint32_t i = 2; i <= count; ++i) {
    for (QueueEntry* cell = &cells_[i]; precedes(cell[-1], cell[0]); --cell) std::swap(cell[0], cell[-1]);
  }
}

}  // namespace tickless::core
