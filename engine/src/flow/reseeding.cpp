// The part of NetworkExecutor that replaces the draws of customers who have not started.
#include <algorithm>

#include "tickless/flow/network_executor.hpp"

namespace tickless::core {
namespace {

// Returns whether an evaluation may advance a sequence that does not follow rows.
bool can_consume_sequence(const CompiledNetwork& model, Index value_index) {
  if (value_index == kInvalidIndex) return false;
  const CompiledValue& value = model.values[value_index];
  if (value.form == ValueSpec::Form::sequence) return model.lists[value.list].row_sources.empty();
  for (Index index = value.selection.first_case; index < value.selection.end_case; ++index) {
    if (can_consume_sequence(model, model.cases[index].target)) return true;
  }
  return can_consume_sequence(model, value.selection.default_target);
}

}  // namespace

void NetworkExecutor::redraw_service_times(Index station_index, bool has_new_value) {
  StationState& station = state_.stations[station_index];
  const CompiledNetwork& model = *state_.instances[station.network].model;
  const Resource& servers = resources_[station.servers];
  if (servers.discipline == Discipline::shortest) return;
  ObjectPool<ResourceRequest>& requests = resources_.get_request_pool();
  for (RequestId id = servers.queue.front(); id != kInvalidIndex; id = requests[id].next) {
    ResourceRequest& request = requests[id];
    const Index source_index = state_.sources[state_.customers[request.owner].source].local_index;
    const Index value_index = model.select_by_source(station.model->service, source_index);
    if (request.has_started || value_index == kInvalidIndex) continue;
    const bool is_random = model.values[value_index].stream < model.values[value_index].end_stream;
    if (!is_random && !has_new_value) continue;
    if (station.steps.should_read_sequence && can_consume_sequence(model, value_index)) continue;
    // The station's buffer is empty, so this draw precedes those of later customers in the stream.
    const double duration = evaluate_value(request.owner, station.model->service, "service");
    if (duration != kSequenceExhausted) request.remaining_time = duration;
  }
}

}  // namespace tickless::core
