// The parts of NetworkExecutor that maintain intervals and groups.
#include <algorithm>
#include <cmath>

#include "tickless/flow/network_executor.hpp"
#include "tickless/model/validation.hpp"

namespace tickless::core {

void FlowCounters::merge_counters(const FlowCounters& other) {
  present_at_start += other.present_at_start;
  arrived += other.arrived;
  rejected += other.rejected;
  reneged += other.reneged;
  within_target += other.within_target;
  time.merge(other.time);
}

void VisitCounters::merge_counters(const VisitCounters& other) {
  arrived += other.arrived;
  served += other.served;
  rejected += other.rejected;
  reneged += other.reneged;
  within_target += other.within_target;
  wait.merge(other.wait);
  reneged_wait.merge(other.reneged_wait);
}

Segment::Segment(const CompiledNetwork& model, bool is_interval)
    : pools(is_interval ? model.get_pool_count() : model.get_station_count()),
      usage(is_interval ? model.get_pool_count() : 0) {}

double NetworkInstance::get_interval_index(double time) const {
  // The correction makes the index agree with the rounding of get_interval_end_time().
  double index = std::floor((time - origin) / model->interval);
  index += time >= origin + (index + 1) * model->interval ? 1 : (time < origin + index * model->interval ? -1 : 0);
  return model->period_length == 0 ? index : index - std::floor(index / model->period_length) * model->period_length;
}

// Returns null after an error.
Segment* NetworkExecutor::create_segment(Index network_index, std::vector<Segment>& segments, bool is_interval) {
  const CompiledNetwork& model = *state_.instances[network_index].model;
  const Index max_count =
      get_max_segment_count(is_interval ? kMaxIntervalCount : kMaxGroupCount, model.get_pool_count());
  // One more interval holds the arrivals at the end time of a run.
  if (segments.size() >= max_count + (is_interval ? 1 : 0)) {
    report_error(
        network_index, NetworkErrorCode::limit_exceeded,
        is_interval
            ? R"(the report has exceeded the limit of {count} intervals; set a longer report.interval, or a "period")"
            : "the report has exceeded the limit of {count} groups; set report.groupBy to an attribute with fewer "
              "values",
        {max_count});
    return nullptr;
  }
  if (segments.size() % 64 != 63 || can_allocate_with_reserve(64 * sizeof(VisitCounters) * model.get_pool_count())) {
    return &segments.emplace_back(model, is_interval);
  }
  report_capacity_error(network_index, Status::out_of_memory);
  return nullptr;
}

Segment* NetworkExecutor::find_interval(Index network_index, double time) {
  NetworkInstance& network = state_.instances[network_index];
  if (network.model->interval == 0) return nullptr;
  std::vector<Segment>& intervals = network.segments.intervals;
  const double index = network.get_interval_index(time);
  while (index >= static_cast<double>(intervals.size())) {
    if (create_segment(network_index, intervals, true) == nullptr) return nullptr;
  }
  return &intervals[static_cast<Index>(index)];
}

Segment* NetworkExecutor::find_group(CustomerId id) {
  NetworkInstance& network = get_network(id);
  if (!network.model->group_attribute) return nullptr;
  const double value = state_.get_attribute(id, *network.model->group_attribute);
  TrivialVector<GroupKey>& keys = network.segments.group_keys;
  const GroupKey* key = std::ranges::lower_bound(keys, value, {}, &GroupKey::value);
  if (key != keys.end() && key->value == value) return &network.segments.groups[key->group];
  Segment* group = create_segment(state_.sources[state_.customers[id].source].network, network.segments.groups, false);
  if (group == nullptr) return nullptr;
  keys.push_back({value, keys.size()});
  for (Index position = keys.size() - 1; position > 0 && keys[position - 1].value > value; --position) {
    std::swap(keys[position - 1], keys[position]);
  }
  return group;
}

void NetworkExecutor::close_intervals(double time) {
  for (Index network_index = 0; network_index < state_.instances.size(); ++network_index) {
    NetworkInstance& network = state_.instances[network_index];
    if (network.get_interval_end_time() > time) continue;
    SegmentTable& segments = network.segments;
    Segment* interval =
        find_interval(network_index, network.origin + segments.completed_interval_count * network.model->interval);
    if (interval == nullptr) {
      segments.completed_interval_count = kUnlimited;
      continue;
    }
    for (Index pool_index = 0; pool_index < segments.open_totals.size(); ++pool_index) {
      const UsageAccumulator totals = resources_.split_usage(network.first_resource + pool_index, time);
      interval->usage[pool_index].add_difference(std::exchange(segments.open_totals[pool_index], totals), totals);
    }
    interval->duration += time - std::exchange(segments.open_start_time, time);
    segments.completed_interval_count += 1;
  }
}

}  // namespace tickless::core
