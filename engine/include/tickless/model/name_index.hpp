#pragma once

#include <string>
#include <string_view>

#include "tickless/containers/object_pool.hpp"
#include "tickless/model/network_spec.hpp"

namespace tickless::core {

inline constexpr std::string_view kExitName = "exit";

/// Returns whether the UTF-8 text `left` precedes `right` in JavaScript's order, which compares UTF-16 code units.
[[nodiscard]] bool precedes_in_utf16(std::string_view left, std::string_view right);

/// Returns the indices below `count`, stably sorted by `is_less(context, left, right)`. O(n log n). A function pointer
/// limits the Wasm module to one instantiation of the sort.
[[nodiscard]] TrivialVector<Index> sort_indices(Index count, const void* context,
                                                bool (*is_less)(const void* context, Index left, Index right));

/// Finds sources or stations by name. It refers to their names, which must outlive it.
class NameIndex {
 public:
  template <class Spec>
  explicit NameIndex(const std::vector<Spec>& specs) {
    for (const Spec& spec : specs) names_.push_back(&spec.name);
    sort_names();
  }

  /// Returns the lowest index that has `name`, or kInvalidIndex. O(log n).
  [[nodiscard]] Index find(std::string_view name) const;
  [[nodiscard]] const TrivialVector<const std::string*>& names() const { return names_; }

 private:
  void sort_names();

  TrivialVector<const std::string*> names_;
  TrivialVector<Index> sorted_indices_;
};

}  // namespace tickless::core
