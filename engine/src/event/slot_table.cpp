#include "tickless/event/slot_table.hpp"

#include <algorithm>

namespace tickless::core {

void SlotTable::grow() {
  const std::uint32_t begin_index = slots_.size();
  slots_.grow(8);
  for (std::uint32_t index = begin_index; index < slots_.size(); ++index) {
    slots_[index] = Slot{};
    slots_[index].generation = first_generation_ - 1;
  }
  free_range(begin_index, slots_.size());
}

void SlotTable::clear(std::uint32_t retained_count) {
  std::uint32_t max_generation = first_generation_;
  for (std::uint32_t index = 0; index < slots_.size(); ++index) {
    max_generation = std::max(max_generation, slots_[index].generation);
  }
  free_list_head_ = kEndOfList;
  // Releasing the memory skips generations of every slot, so it is disabled once half of them are used.
  is_generation_limit_reached_ = max_generation >= kGenerationCount / 2;
  if (slots_.size() > retained_count && !is_generation_limit_reached_) {
    slots_ = {};
    first_generation_ = max_generation + 1;
  }
  free_range(0, slots_.size());
}

// Frees in descending order, so that slots are allocated in ascending order.
void SlotTable::free_range(std::uint32_t begin_index, std::uint32_t end_index) {
  for (std::uint32_t index = end_index; index-- > begin_index;) {
    if (slots_[index].generation < kGenerationCount) free(index, slots_[index]);
  }
}

}  // namespace tickless::core
