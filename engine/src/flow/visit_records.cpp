// The parts of NetworkExecutor that record the end of a visit.
#include <limits>

#include "tickless/flow/network_executor.hpp"

namespace tickless::core {

void NetworkExecutor::record_visit_slow_path(CustomerId id, VisitOutcome outcome) {
  const Customer& customer = state_.customers[id];
  const StationState& station = state_.stations[customer.station];
  const ResourceRequest& request = get_server_request(id);
  NetworkInstance& network = state_.instances[station.network];
  const Index pool_index = customer.station - network.first_station;
  const double now = scheduler_.now();
  const bool has_joined = outcome != VisitOutcome::rejected;
  const bool has_started = has_joined && request.has_started;
  const double arrival_time = has_joined ? request.arrival_time : now;
  update_segments(id, arrival_time, [&](Segment& segment) {
    VisitCounters& counters = segment.pools[pool_index];
    ++(outcome == VisitOutcome::served ? counters.served : (has_joined ? counters.reneged : counters.rejected));
    if (has_joined && !has_started) counters.reneged_wait.add(now - arrival_time);
  });
  const auto append_row = [&](TrivialVector<double>& rows) {
    const double start_time = has_started ? customer.service_start_time : std::numeric_limits<double>::quiet_NaN();
    for (const double number :
         {customer.number, static_cast<double>(state_.sources[customer.source].local_index),
          static_cast<double>(pool_index), arrival_time, start_time, now, static_cast<double>(outcome)}) {
      rows.push_back(number);
    }
    for (const double value : std::span(state_.get_slots(id), network.model->attributes.size())) rows.push_back(value);
  };
  if (station.steps.should_log_visit) append_row(network.visits);
  if (station.steps.should_notify_departure) append_row(network.departures);
  state_.has_pending_notification |=
      station.steps.should_notify_departure ||
      network.visits.size() >= NetworkState::kVisitLogBatchSize * VisitColumn::first_attribute;
}

void NetworkExecutor::enable_departure_notifications(Index station_index) {
  StationState& station = state_.stations[station_index];
  station.steps.should_notify_departure = true;
  if (!std::exchange(station.is_fast_path_enabled, false)) return;
  // The fast path has recorded neither sort keys nor start times.
  resources_.assign_fifo_keys(station.servers, 0);
  if (resources_[station.servers].in_use == 0) return;
  for (const CustomerId id : state_.list_customers(state_.instances[station.network])) {
    Customer& customer = state_.customers[id];
    const ResourceRequest& request = get_server_request(id);
    if (customer.station != station_index || !request.has_started) continue;
    const double elapsed_time =
        request.remaining_time - (request.has_timer ? get_remaining_time(request, scheduler_) : 0);
    customer.service_start_time = std::max(scheduler_.now() - elapsed_time, request.arrival_time);
  }
}

}  // namespace tickless::core
