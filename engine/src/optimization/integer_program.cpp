#include "tickless/optimization/integer_program.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <utility>

#include "tickless/optimization/search_space.hpp"

namespace tickless::core::optimization {
namespace {

constexpr double kRowTolerance = 1e-9;
// The number of coefficients that one solution may visit.
constexpr std::size_t kWorkLimit = 3'000'000;

// A tabu search on the cost plus the weighted violations. At a local minimum, the weights of the violated rows grow, or
// all weights shrink if no row is violated, so that the search oscillates across the boundary of the feasible region.
class WeightedTabuSearch {
 public:
  explicit WeightedTabuSearch(const IntegerProgram& program)
      : program_(program), entries_(program.columns.size()), offsets_(program.columns.size()) {
    double cost_scale = 0;
    for (const auto& column : program.columns) cost_scale = std::max(cost_scale, std::fabs(column.cost * column.step));
    initial_weight_ = cost_scale > 0 ? cost_scale : 1;
    for (const IntegerProgram::Row& row : program.rows) append_row(row);
  }

  std::vector<int> find_solution(Generator& generator) {
    std::vector<int> best_offsets = offsets_;
    std::pair best_key{compute_violation(), 0.0};
    // Element 2i is the iteration until which column i may not decrease, and element 2i + 1 the same for an increase.
    std::vector<std::size_t> tabu_ends(2 * offsets_.size());
    const std::size_t iteration_count = std::min(kWorkLimit / (entry_count_ + offsets_.size()), 200 * offsets_.size());
    double cost = 0;
    for (std::size_t iteration = 0; iteration < iteration_count; ++iteration) {
      std::size_t best_move = tabu_ends.size();
      double best_score = 0;
      const auto first_move = static_cast<std::size_t>(draw_index(generator, tabu_ends.size()));
      for (std::size_t index = 0; index < tabu_ends.size(); ++index) {
        const std::size_t move = (first_move + index) % tabu_ends.size();
        const double score = iteration < tabu_ends[move] ? 0 : compute_score(move / 2, move % 2 == 0 ? -1 : 1);
        if (score >= best_score) continue;
        best_score = score;
        best_move = move;
      }
      if (best_move == tabu_ends.size()) {
        update_weights(generator);
        continue;
      }
      const int direction = best_move % 2 == 0 ? -1 : 1;
      cost += compute_cost_change(best_move / 2, direction);
      apply_move(best_move / 2, direction);
      tabu_ends[best_move ^ 1U] = iteration + 2 + static_cast<std::size_t>(draw_index(generator, 8));
      const double violation = compute_violation();
      const bool is_better =
          violation < best_key.first - kRowTolerance ||
          (violation <= best_key.first + kRowTolerance && cost < best_key.second - 1e-9 * initial_weight_);
      if (!is_better || !program_.is_admissible(offsets_)) continue;
      best_key = {violation, cost};
      best_offsets = offsets_;
    }
    return best_offsets;
  }

 private:
  struct Entry {
    std::size_t row_index;
    double coefficient;  // For one step of the column.
  };

  // Scales `row` so that its largest step is 1, and lowers its minimum to one that the bounds can reach.
  void append_row(const IntegerProgram::Row& row) {
    double scale = 0;
    double max_value = 0;
    for (std::size_t index = 0; index < offsets_.size(); ++index) {
      const IntegerProgram::Column& column = program_.columns[index];
      const double coefficient = row.coefficients[index] * column.step;
      scale = std::max(scale, std::fabs(coefficient));
      max_value += coefficient * (coefficient > 0 ? column.max / column.step : column.min / column.step);
    }
    if (!(scale > 0 && std::isfinite(scale + row.min))) return;
    for (std::size_t index = 0; index < offsets_.size(); ++index) {
      if (row.coefficients[index] == 0) continue;
      entries_[index].push_back({deficits_.size(), row.coefficients[index] * program_.columns[index].step / scale});
      ++entry_count_;
    }
    deficits_.push_back(std::min(row.min, max_value) / scale);
    weights_.push_back(initial_weight_);
  }

  [[nodiscard]] double compute_cost_change(std::size_t column_index, int direction) const {
    const IntegerProgram::Column& column = program_.columns[column_index];
    const int offset = offsets_[column_index];
    const int change = direction * column.step;
    return column.cost * change + column.move_penalty * (std::abs(offset + change) - std::abs(offset)) +
           column.square_penalty * change * (2.0 * offset + change);
  }

  // Returns the change of the penalized cost for one step, or 0 if the step leaves the bounds.
  [[nodiscard]] double compute_score(std::size_t column_index, int direction) const {
    const IntegerProgram::Column& column = program_.columns[column_index];
    const int offset = offsets_[column_index] + direction * column.step;
    if (offset < column.min || offset > column.max) return 0;
    // The constant term makes a slight violation worth a move before its weight has grown large.
    const auto get_penalty = [](double deficit) { return deficit > kRowTolerance ? deficit + 0.3 : 0; };
    double score = compute_cost_change(column_index, direction);
    for (const auto& [row_index, coefficient] : entries_[column_index]) {
      const double deficit = deficits_[row_index];
      score += weights_[row_index] * (get_penalty(deficit - direction * coefficient) - get_penalty(deficit));
    }
    return score;
  }

  void apply_move(std::size_t column_index, int direction) {
    offsets_[column_index] += direction * program_.columns[column_index].step;
    for (const auto& [row_index, coefficient] : entries_[column_index]) deficits_[row_index] -= direction * coefficient;
  }

  [[nodiscard]] double compute_violation() const {
    double sum = 0;
    for (const double deficit : deficits_) sum += deficit > kRowTolerance ? deficit : 0;
    return sum;
  }

  void update_weights(Generator& generator) {
    const bool is_feasible = compute_violation() == 0;
    for (std::size_t index = 0; index < weights_.size(); ++index) {
      if (is_feasible)
        weights_[index] = std::max(weights_[index] * (0.6 + 0.4 * generator.next_unit()), 1e-6 * initial_weight_);
      if (deficits_[index] > kRowTolerance) weights_[index] = std::min(weights_[index] * 1.4, 1e6 * initial_weight_);
    }
  }

  const IntegerProgram& program_;
  std::vector<std::vector<Entry>> entries_;
  std::size_t entry_count_ = 0;
  std::vector<int> offsets_;
  std::vector<double> deficits_;
  std::vector<double> weights_;
  double initial_weight_ = 1;
};

}  // namespace

std::vector<int> solve_integer_program(const IntegerProgram& program, Generator& generator) {
  return WeightedTabuSearch(program).find_solution(generator);
}

}  // namespace tickless::core::optimization
