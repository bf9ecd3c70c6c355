#include "tickless/model/rate_states.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "tickless/model/value_validation.hpp"

namespace tickless::core {
namespace {

constexpr std::size_t kMaxRateStateCount = 100;
// An arrival costs one draw for each change of state before it.
constexpr double kMaxChangesPerArrival = 1e4;

using TransitionMatrix = std::vector<std::vector<double>>;

void validate_state(const RateState& state, std::size_t state_count, const ModelPath& path, ProblemReporter& reporter) {
  ValueValidator values(UnreadLists::reject, reporter);
  values.check_number(path / "rate", state.rate);
  values.check_positive(path / "duration", state.duration);
  if (state.next.empty()) return;
  if (state.next.size() != state_count) {
    return reporter.report(path / "next", "must have one probability for each of the {} states; got {}",
                           {state_count, state.next.size()});
  }
  if (values.check_list(path / "next", state.next)) values.check_probability_sum(path / "next", state.next);
}

// Returns the stationary distribution by the elimination of Grassmann, Taksar and Heyman, or nothing if some state
// cannot reach another.
std::vector<double> compute_stationary_distribution(TransitionMatrix matrix) {
  for (std::size_t last = matrix.size() - 1; last > 0; --last) {
    const double exit_probability = std::accumulate(matrix[last].data(), matrix[last].data() + last, 0.0);
    if (exit_probability == 0) return {};
    for (std::size_t row = 0; row < last; ++row) {
      matrix[row][last] /= exit_probability;
      for (std::size_t column = 0; column < last; ++column)
        matrix[row][column] += matrix[row][last] * matrix[last][column];
    }
  }
  std::vector<double> weights(matrix.size());
  weights[0] = 1;
  for (std::size_t column = 1; column < matrix.size(); ++column) {
    for (std::size_t row = 0; row < column; ++row) weights[column] += weights[row] * matrix[row][column];
    if (weights[column] == 0) return {};
  }
  return weights;
}

}  // namespace

void compile_rate_states(std::span<const RateState> states, const ModelPath& path, ProblemReporter& reporter,
                         CompiledSource& source) {
  if (states.size() < 2 || states.size() > kMaxRateStateCount) {
    return reporter.report(path, "must have from 2 to {} states; got {}", {kMaxRateStateCount, states.size()});
  }
  const std::size_t problem_count = reporter.get_problem_count();
  TransitionMatrix matrix;
  for (const RateState& state : states) {
    validate_state(state, states.size(), path / matrix.size(), reporter);
    matrix.push_back(state.next.empty() ? std::vector<double>(states.size()) : state.next);
    if (state.next.empty()) matrix.back()[matrix.size() % states.size()] = 1;
    source.rate_states.push_back({state.rate, state.duration});
  }
  if (reporter.get_problem_count() > problem_count) return;
  std::vector<double> weights = compute_stationary_distribution(matrix);
  if (weights.empty())
    return reporter.report(path, R"(must have "next" probabilities by which every state can reach every other)");

  const double change_count = std::accumulate(weights.begin(), weights.end(), 0.0);
  double arrival_count = 0;
  for (std::size_t index = 0; index < states.size(); ++index) {
    weights[index] *= states[index].duration;
    arrival_count += weights[index] * states[index].rate;
  }
  source.mean_rate = arrival_count / std::accumulate(weights.begin(), weights.end(), 0.0);
  if (!(arrival_count * kMaxChangesPerArrival >= change_count)) {
    reporter.report(path, "must average at least one arrival in {count} changes of state; got a mean rate of {}",
                    {kMaxChangesPerArrival, source.mean_rate});
  }
  matrix.push_back(std::move(weights));
  for (const std::vector<double>& row : matrix) {
    double total_probability = 0;
    for (const double probability : row) source.state_transitions.push_back(total_probability += probability);
  }
}

}  // namespace tickless::core
