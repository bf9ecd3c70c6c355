#include "tickless/flow/value_evaluator.hpp"

#include <algorithm>
#include <cmath>

namespace tickless::core {

Index draw_weighted_index(Generator& generator, std::span<const double> cumulative_weights) {
  const double total_weight = cumulative_weights.back();
  const double point = generator.next_unit() * total_weight;
  // The product may round up to the total, which must not select a last item whose weight is 0.
  const auto is_below = [=](double weight) { return weight <= point && weight < total_weight; };
  return static_cast<Index>(std::ranges::partition_point(cumulative_weights, is_below) - cumulative_weights.begin());
}

double ValueEvaluator::evaluate_value(Index value_index) {
  const CompiledValue* value = &model_.values[value_index];
  while (value->form == ValueSpec::Form::selection) {
    value_index = select_case(value->selection, value->stream, value->path);
    if (value_index == kInvalidIndex) return 0;
    value = &model_.values[value_index];
  }
  double result = value->mean;
  if (value->form == ValueSpec::Form::expression) {
    result = evaluate_code(value->selection.expression, value->stream, value->path);
  } else if (value->form == ValueSpec::Form::sequence) {
    result = read_sequence(*value);
    if (result == kSequenceExhausted && value->role == ValueRole::service) return result;
  } else if (value->form == ValueSpec::Form::choice) {
    const CompiledList& list = model_.lists[value->list];
    result = list.values[draw_weighted_index(network_.streams[value->stream].generator, list.cumulative_weights)];
  } else if (value->stream != kInvalidIndex) {
    result = value->distribution.draw_sample(network_.streams[value->stream].generator);
  }
  if (value->role == ValueRole::probability && !(result >= 0 && result <= 1)) {
    return report_error(value->path, "{key} must be a probability from 0 to 1; got {}", result);
  }
  if (value->role <= ValueRole::duration && !(result >= 0 && result < kUnlimited)) {
    return report_error(value->path, "{key} must be a finite duration, 0 or more; got {}", result);
  }
  // Adding zero converts -0 to 0.
  return std::isfinite(result) ? result + 0.0
                               : report_error(value->path, "{key} must be a finite number; got {}", result);
}

double ValueEvaluator::preview_value(Index value_index) {
  const CompiledValue& value = model_.values[value_index];
  TrivialVector<StreamState> saved_streams;
  for (Index index = value.stream; index < value.end_stream; ++index) saved_streams.push_back(network_.streams[index]);
  const double result = evaluate_value(value_index);
  for (Index index = value.stream; index < value.end_stream; ++index)
    network_.streams[index] = saved_streams[index - value.stream];
  return result;
}

double ValueEvaluator::load_value(const Instruction& instruction) const {
  const NetworkState& state = executor_.state_;
  const auto get_pool = [&]() -> const Resource& {
    return executor_.resources_[network_.first_resource + instruction.index];
  };
  switch (instruction.opcode) {
    case Opcode::attribute:
      return state.get_slots(id_)[instruction.index];
    case Opcode::variable:
      return network_.variables[instruction.index].value();
    case Opcode::now:
      return executor_.scheduler_.now() - network_.origin;
    case Opcode::arrival_time:
      return state.customers[id_].entry_time - network_.origin;
    case Opcode::source:
      return source_index_ == kInvalidIndex ? 0 : state.get_source_text(source_index_);
    case Opcode::queue_length:
      return get_pool().get_queue_length();
    case Opcode::in_use:
      return get_pool().in_use;
    case Opcode::capacity:
      return get_pool().capacity;
    default:
      TICKLESS_ASSERT(instruction.opcode == Opcode::available);
      return std::max(get_pool().capacity - get_pool().down - get_pool().in_use, 0.0);
  }
}

double ValueEvaluator::draw_sample(DistributionKind kind, std::array<double, 3> parameters) {
  const Distribution distribution(kind, parameters[0], parameters[1], parameters[2]);
  const auto [status, index] = distribution.validate_parameters();
  if (status == ParameterStatus::kOk) return distribution.draw_sample(network_.streams[stream_].generator);
  const DistributionKind named_kind = kind == DistributionKind::kNormal ? DistributionKind::kTruncatedNormal : kind;
  const DistributionNames& names = *std::ranges::find(kDistributionNames, named_kind, &DistributionNames::kind);
  MessageArgument requirement;
  requirement.text = describe_parameter_status(status);
  executor_.report_error(network_index_, NetworkErrorCode::invalid_argument,
                         "{key} calls {key}, whose {key} {key}; got {}",
                         {model_.paths[path_], names.type, names.parameters[index], requirement, parameters[index]});
  return 0;
}

double ValueEvaluator::evaluate_code(Index expression, Index stream, Index path) {
  stream_ = stream;
  path_ = path;
  return evaluate_expression(&model_.program[expression], *this);
}

Index ValueEvaluator::select_case(const CompiledSelection& selection, Index stream, Index path) {
  const double key = evaluate_code(selection.expression, stream, path);
  const std::span cases(model_.cases.data() + selection.first_case, model_.cases.data() + selection.end_case);
  const auto match = std::ranges::lower_bound(cases, key, {}, &SelectionCase::key);
  if (match != cases.end() && match->key == key) return match->target;
  if (selection.default_target == kInvalidIndex) {
    report_error(path, R"({key} has no case for {}, and no "default")",
                 selection.is_text ? MessageArgument(network_.get_text(key)) : key);
  }
  return selection.default_target;
}

double ValueEvaluator::read_sequence(const CompiledValue& value) {
  const NetworkState& state = executor_.state_;
  const CompiledList& list = model_.lists[value.list];
  Index& next_position = network_.streams[value.stream].sequence_position;
  Index position = next_position;
  if (!list.row_sources.empty()) {
    const bool has_row =
        id_ != kInvalidIndex && state.customers[id_].row != kInvalidIndex &&
        std::ranges::find(list.row_sources, state.sources[source_index_].local_index) != list.row_sources.end();
    if (!has_row)
      return report_error(value.path, "{key} follows the rows of {}, but was evaluated without one of them",
                          model_.sources[list.row_sources[0]].name);
    position = state.customers[id_].row;
  }
  if (position < list.values.size()) {
    next_position = position + 1;
    return list.values[position];
  }
  if (value.role == ValueRole::service) return kSequenceExhausted;
  return report_error(
      value.path,
      R"({key} has exhausted its sequence of {count} values; add values, or sample them with the type "empirical")",
      list.values.size(), NetworkErrorCode::sequence_exhausted);
}

double ValueEvaluator::report_error(Index path, const char* format, MessageArgument argument, NetworkErrorCode code) {
  executor_.report_error(network_index_, code, format, {model_.paths[path], argument});
  return 0;
}

}  // namespace tickless::core
