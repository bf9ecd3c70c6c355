#pragma once

#include <array>
#include <cstdint>

#include "tickless/containers/object_pool.hpp"
#include "tickless/containers/trivial_vector.hpp"

namespace tickless::core {

/// A map from priority to amount that answers suffix sums. It is a digital search tree with one node for each priority
/// ever added, so every operation visits at most 33 nodes.
class PrioritySums {
 public:
  static constexpr std::uint32_t kBytesPerPriority = 32;

  [[nodiscard]] bool empty() const { return nodes_.empty(); }
  /// Returns the number of distinct priorities added since clear().
  [[nodiscard]] std::uint32_t size() const { return nodes_.size(); }
  void clear() { nodes_ = {}; }

  /// Adds `amount`, which may be negative, to the total of `priority`.
  void add(std::int32_t priority, double amount);
  /// Returns the total of all priority numbers greater than `priority`.
  [[nodiscard]] double sum_above(std::int32_t priority) const;

 private:
  struct Node {
    double amount;
    double subtree_amount;
    std::int32_t priority;
    std::array<Index, 2> children;
  };

  TrivialVector<Node> nodes_;
};

}  // namespace tickless::core
