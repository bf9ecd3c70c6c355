#include "tickless/model/name_index.hpp"

#include <algorithm>
#include <utility>

namespace tickless::core {

bool precedes_in_utf16(std::string_view left, std::string_view right) {
  // U+E000 to U+FFFF, with the lead bytes 0xEE and 0xEF, follow the surrogate pairs, with the lead bytes from 0xF0.
  const auto get_rank = [](unsigned char byte) { return byte == 0xEE || byte == 0xEF ? byte + 0x100 : byte; };
  return std::ranges::lexicographical_compare(left, right, {}, get_rank, get_rank);
}

TrivialVector<Index> sort_indices(Index count, const void* context, bool (*is_less)(const void*, Index, Index)) {
  TrivialVector<Index> indices;
  indices.resize(count);
  for (Index index = 0; index < count; ++index) indices[index] = index;
  // A bottom-up merge sort is stable, and a tenth of the code of std::stable_sort.
  TrivialVector<Index> merged_indices = indices;
  for (Index run_length = 1; run_length < count; run_length *= 2) {
    for (Index start = 0; start < count; start += 2 * run_length) {
      const Index* middle = indices.data() + std::min(start + run_length, count);
      const Index* end = indices.data() + std::min(start + 2 * run_length, count);
      std::merge(std::as_const(indices).data() + start, middle, middle, end, merged_indices.data() + start,
                 [=](Index left, Index right) { return is_less(context, left, right); });
    }
    indices.swap(merged_indices);
  }
  return indices;
}

void NameIndex::sort_names() {
  sorted_indices_ = sort_indices(names_.size(), this, [](const void* context, Index left, Index right) {
    const auto& names = static_cast<const NameIndex*>(context)->names_;
    return *names[left] < *names[right];
  });
}

Index NameIndex::find(std::string_view name) const {
  const Index* match = std::partition_point(sorted_indices_.begin(), sorted_indices_.end(),
                                            [&](Index index) { return std::string_view(*names_[index]) < name; });
  return match != sorted_indices_.end() && *names_[*match] == name ? *match : kInvalidIndex;
}

}  // namespace tickless::core
