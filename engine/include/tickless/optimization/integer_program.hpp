#pragma once

#include <functional>
#include <vector>

#include "tickless/random/generator.hpp"

namespace tickless::core::optimization {

/// Minimize the sum of `cost * x + move_penalty * |x| + square_penalty * x^2` over integer offsets x, subject to linear
/// rows.
struct IntegerProgram {
  struct Column {
    double cost = 0;
    double move_penalty = 0;
    double square_penalty = 0;
    int min = 0;   ///< At most 0.
    int max = 0;   ///< At least 0.
    int step = 1;  ///< The offset is a multiple of this.
  };

  /// The requirement that the dot product of `coefficients` and the offsets is at least `min`.
  struct Row {
    std::vector<double> coefficients;
    double min = 0;
  };

  std::vector<Column> columns;
  std::vector<Row> rows;
  /// A further condition on a solution, which the zero offsets satisfy.
  std::function<bool(const std::vector<int>& offsets)> is_admissible;
};

/// Returns the offsets with the least violation, and then the least cost, that a local search with adaptive row weights
/// finds in a bounded number of moves. The result is not proven optimal.
[[nodiscard]] std::vector<int> solve_integer_program(const IntegerProgram& program, Generator& generator);

}  // namespace tickless::core::optimization
