#include "tickless/flow/network_state.hpp"

#include <algorithm>

namespace tickless::core {

TrivialVector<CustomerId> NetworkState::list_customers(const NetworkInstance& network) const {
  TrivialVector<CustomerId> ids = customers.list_allocated();
  const auto is_elsewhere = [&](CustomerId id) {
    return &instances[sources[customers[id].source].network] != &network;
  };
  ids.resize(static_cast<Index>(std::remove_if(ids.begin(), ids.end(), is_elsewhere) - ids.begin()));
  return ids;
}

double NetworkState::get_next_interval_time() const {
  double time = kUnlimited;
  for (const NetworkInstance& network : instances) time = std::min(time, network.get_interval_end_time());
  return time;
}

void NetworkState::clear_draw_buffers() {
  for (SourceState& source : sources) source.interarrival_draws.clear();
  for (StationState& station : stations) {
    station.service_draws.clear();
    station.patience_draws.clear();
  }
}

void NetworkState::reset_stats(double now) {
  for (SourceState& source : sources) {
    const std::uint64_t present_count = source.counters.count_present();
    source.counters = {};
    source.counters.present_at_start = present_count;
  }
  for (StationState& station : stations) station.rejected_count = station.within_target_count = 0;
  for (NetworkInstance& network : instances) {
    for (TimeWeightedStatistic& variable : network.variables) variable.reset(now);
    SegmentTable& segments = network.segments;
    segments.intervals.clear();
    segments.groups.clear();
    segments.group_keys.clear();
    segments.open_start_time = now;
    std::ranges::fill(segments.open_totals, UsageAccumulator{});
  }
}

void NetworkState::trim(Resources& resources) {
  const auto has_customers = [](const SourceState& source) { return source.counters.count_present() > 0; };
  if (branch_count > 0 || std::ranges::any_of(sources, has_customers)) return;
  for (CustomerId id = 0; id < customers.capacity(); ++id)
    resources.get_request_pool().free(customers[id].server_request);
  customers = {};
  slots = {};
  forks = {};
}

}  // namespace tickless::core
