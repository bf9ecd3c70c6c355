#include "tickless/resource/priority_sums.hpp"

namespace tickless::core {
namespace {

// Maps a priority to unsigned bits in the same order. The most significant bit selects a child of the root.
std::uint32_t to_path_bits(std::int32_t priority) { return static_cast<std::uint32_t>(priority) ^ 0x80000000U; }

}  // namespace

void PrioritySums::add(std::int32_t priority, double amount) {
  std::uint32_t path = to_path_bits(priority);
  for (Index index = 0; index < nodes_.size(); path <<= 1U) {
    Node& node = nodes_[index];
    node.subtree_amount += amount;
    if (node.priority == priority) {
      node.amount += amount;
      return;
    }
    Index& child_index = node.children[path >> 31U];
    if (child_index == kInvalidIndex) child_index = nodes_.size();
    index = child_index;
  }
  nodes_.push_back({amount, amount, priority, {kInvalidIndex, kInvalidIndex}});
}

double PrioritySums::sum_above(std::int32_t priority) const {
  double sum = 0;
  std::uint32_t path = to_path_bits(priority);
  for (Index index = 0; index < nodes_.size(); path <<= 1U) {
    const Node& node = nodes_[index];
    if (node.priority > priority) sum += node.amount;
    if (path >> 31U == 0 && node.children[1] != kInvalidIndex) sum += nodes_[node.children[1]].subtree_amount;
    index = node.children[path >> 31U];
  }
  return sum;
}

}  // namespace tickless::core
