#include "nelder_mead.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "special_functions.hpp"

namespace tickless::core::fitting {
namespace {

constexpr int kMaxSimplexStepCount = 1000;
constexpr double kInitialSimplexSize = 0.1;

/// Returns `from + fraction * (to - from)`.
SearchPoint interpolate_points(SearchPoint from, const SearchPoint& to, double fraction) {
  for (std::size_t axis = 0; axis < from.size(); ++axis) from[axis] += fraction * (to[axis] - from[axis]);
  return from;
}

}  // namespace

SearchResult find_maximum(const std::function<double(const SearchPoint&)>& objective, const SearchPoint& start,
                          std::size_t dimension_count, double tolerance) {
  const auto evaluate_point = [&](const SearchPoint& point) {
    const double value = objective(point);
    return SearchResult{point, value < kInfinity ? value : -kInfinity};
  };
  std::array<SearchResult, 4> vertices{evaluate_point(start)};
  for (std::size_t axis = 0; axis < dimension_count; ++axis) {
    SearchPoint point = start;
    point[axis] += kInitialSimplexSize;
    vertices[axis + 1] = evaluate_point(point);
  }

  for (int step = 0;; ++step) {
    // An insertion sort is stable, so ties resolve identically with every standard library.
    for (std::size_t end = 1; end <= dimension_count; ++end) {
      for (std::size_t index = end; index > 0 && vertices[index].value > vertices[index - 1].value; --index) {
        std::swap(vertices[index], vertices[index - 1]);
      }
    }
    const SearchResult best_vertex = vertices[0];
    SearchResult& worst_vertex = vertices[dimension_count];
    SearchPoint centroid{};
    double simplex_size = 0;
    for (std::size_t index = 0; index < dimension_count; ++index) {
      for (std::size_t axis = 0; axis < dimension_count; ++axis) {
        centroid[axis] += vertices[index].point[axis] / static_cast<double>(dimension_count);
        simplex_size = std::max(simplex_size, std::fabs(vertices[index + 1].point[axis] - best_vertex.point[axis]));
      }
    }
    if (simplex_size < tolerance || step == kMaxSimplexStepCount) return best_vertex;

    const SearchResult reflection = evaluate_point(interpolate_points(centroid, worst_vertex.point, -1));
    if (reflection.value > best_vertex.value) {
      const SearchResult expansion = evaluate_point(interpolate_points(centroid, worst_vertex.point, -2));
      worst_vertex = expansion.value > reflection.value ? expansion : reflection;
    } else if (reflection.value > vertices[dimension_count - 1].value) {
      worst_vertex = reflection;
    } else {
      const SearchResult base_vertex = reflection.value > worst_vertex.value ? reflection : worst_vertex;
      const SearchResult contraction = evaluate_point(interpolate_points(centroid, base_vertex.point, 0.5));
      if (contraction.value > base_vertex.value) {
        worst_vertex = contraction;
        continue;
      }
      for (std::size_t index = 1; index <= dimension_count; ++index) {
        vertices[index] = evaluate_point(interpolate_points(best_vertex.point, vertices[index].point, 0.5));
      }
    }
  }
}

}  // namespace tickless::core::fitting
