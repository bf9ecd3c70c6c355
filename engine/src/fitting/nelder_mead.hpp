#pragma once

#include <array>
#include <cstddef>
#include <functional>

namespace tickless::core::fitting {

/// A point of a search in at most three dimensions. Unused coordinates are 0.
using SearchPoint = std::array<double, 3>;

struct SearchResult {
  SearchPoint point;
  double value;
};

/// Returns a local maximum of `objective` near `start`, by Nelder and Mead's simplex search. The coordinates must have
/// a scale of about 1. The search ends when the simplex is smaller than `tolerance`. NaN counts as -infinity.
SearchResult find_maximum(const std::function<double(const SearchPoint&)>& objective, const SearchPoint& start,
                          std::size_t dimension_count, double tolerance);

}  // namespace tickless::core::fitting
