#pragma once

#include "tickless/flow/network_executor.hpp"

namespace tickless::core {

/// Evaluates the values of one network for one customer, for one source, or for neither. After an error, which it
/// reports to the network, the result is 0, or the exit for a route.
class ValueEvaluator {
 public:
  ValueEvaluator(const NetworkExecutor& executor, Index network_index, Index source_index = kInvalidIndex,
                 CustomerId id = kInvalidIndex)
      : executor_(executor),
        network_(executor.state_.instances[network_index]),
        model_(*network_.model),
        network_index_(network_index),
        source_index_(source_index),
        id_(id) {}

  ValueEvaluator(const NetworkExecutor& executor, const Customer& customer, CustomerId id)
      : ValueEvaluator(executor, executor.state_.sources[customer.source].network, customer.source, id) {}

  /// Returns a value that is valid for its role, or kSequenceExhausted.
  double evaluate_value(Index value_index);
  /// Evaluates a value, and then restores its streams.
  double preview_value(Index value_index);
  bool evaluate_condition(Index expression) {
    return is_truthy(evaluate_expression(&model_.program[expression], *this));
  }
  /// Returns the route that a condition or a selection selects, or kInvalidIndex.
  Index select_route(const CompiledRoute& route) { return select_case(route.selection, route.stream, route.path); }

  // The environment of evaluate_expression().
  [[nodiscard]] double load_value(const Instruction& instruction) const;
  double draw_sample(DistributionKind kind, std::array<double, 3> parameters);

 private:
  double evaluate_code(Index expression, Index stream, Index path);
  Index select_case(const CompiledSelection& selection, Index stream, Index path);
  double read_sequence(const CompiledValue& value);
  [[gnu::cold]] double report_error(Index path, const char* format, MessageArgument argument,
                                    NetworkErrorCode code = NetworkErrorCode::invalid_argument);

  NetworkExecutor executor_;
  NetworkInstance& network_;
  const CompiledNetwork& model_;
  Index network_index_;
  Index source_index_;
  CustomerId id_;
  Index stream_ = kInvalidIndex;  // Of the expression that is being evaluated.
  Index path_ = 0;
};

/// Returns the position of the first of the ascending `cumulative_weights` that exceeds a uniform point below the last.
[[nodiscard]] Index draw_weighted_index(Generator& generator, std::span<const double> cumulative_weights);

}  // namespace tickless::core
