// The parts of NetworkExecutor that report errors to the host.
#include <algorithm>
#include <cmath>

#include "tickless/flow/network_executor.hpp"

namespace tickless::core {
namespace {

constexpr const char* kAbsorbedDurationFormat =
    "the {key} {} of the {key} {} is too small to advance the clock; measure time from a later origin";

// Any continuous distribution occasionally draws a value below the clock's resolution, and rounding it to 0 is no worse
// than rounding the other draws. It is an error only if that resolution exceeds this fraction of the mean.
constexpr double kMaxRelativeResolution = 0.01;
constexpr double kMaxRoundingResidue = 1e-6;

bool is_clock_too_coarse(double now, double mean) { return now + kMaxRelativeResolution * mean == now; }

bool is_significant_loss(const CompiledValue& duration, double value, double now) {
  if (duration.form == ValueSpec::Form::sequence) return value > kSequenceTolerance * duration.mean;
  // The mean of an expression is unknown, and a difference of two times can leave a residue far below any real
  // duration.
  if (std::isnan(duration.mean)) return value > kMaxRoundingResidue;
  return is_clock_too_coarse(now, duration.mean < kUnlimited ? duration.mean : duration.distribution.get_lower_bound());
}

}  // namespace

void NetworkExecutor::report_error(Index network_index, NetworkErrorCode code, const char* format,
                                   std::initializer_list<MessageArgument> arguments) {
  NetworkError& error = state_.instances[network_index].error;
  if (error.code == NetworkErrorCode::none) error = {code, Message(format, arguments)};
  state_.has_pending_notification = true;
}

void NetworkExecutor::report_capacity_error(Index network_index, Status status) {
  if (state_.instances[network_index].error.code != NetworkErrorCode::none) return;
  if (status != Status::limit || state_.stations.empty()) {
    return report_error(network_index, NetworkErrorCode::out_of_memory);
  }
  const auto busiest_station = std::ranges::max_element(state_.stations, {}, [&](const StationState& station) {
    return resources_[station.servers].in_use + resources_[station.servers].queue.size();
  });
  report_error(
      network_index, NetworkErrorCode::limit_exceeded,
      "the queue at the station {} has exceeded the limit of {count} customers present, or the limit of pending events",
      {busiest_station->model->name, NetworkState::kMaxCustomerCount});
}

void NetworkExecutor::report_missing_entry(CustomerId id, const char* key) {
  const Customer& customer = state_.customers[id];
  const SourceState& source = state_.sources[customer.source];
  const bool is_at_source = customer.station == kInvalidIndex;
  report_error(source.network, NetworkErrorCode::invalid_argument,
               source.model->timing == CompiledSource::Timing::injected
                   ? R"(the "bySource" of {} in {key}.{key} requires a source, and a customer was sent without one)"
                   : R"(the "bySource" of {} in {key}.{key} has no entry for the source {})",
               {key, is_at_source ? "sources" : "stations",
                is_at_source ? source.model->name : get_station(id).model->name, source.model->name});
}

void NetworkExecutor::reject_for_exhausted_sequence(CustomerId id, const char* key) {
  const StationState& station = state_.stations[state_.customers[id].station];
  report_error(
      station.network, NetworkErrorCode::sequence_exhausted,
      R"(the station {} has exhausted its {key} sequence; add values, or sample them with the type "empirical")",
      {station.model->name, key});
  reject_customer(id);
}

void NetworkExecutor::check_absorbed_duration(CustomerId id, Selector StationRules::* selector, double value) {
  const Customer& customer = state_.customers[id];
  const StationState& station = state_.stations[customer.station];
  const CompiledNetwork& model = *state_.instances[station.network].model;
  const Index value_index =
      model.select_by_source(station.model->*selector, state_.sources[customer.source].local_index);
  const bool is_mean_known = value_index != kInvalidIndex && station.model->alternatives.empty();
  if (is_mean_known ? !is_significant_loss(model.values[value_index], value, scheduler_.now())
                    : value <= kMaxRoundingResidue)
    return;
  const char* key = selector == &StationRules::service ? "service time"
                                                       : (selector == &StationRules::patience ? "patience" : "timeout");
  report_error(station.network, NetworkErrorCode::invalid_argument, kAbsorbedDurationFormat,
               {key, value, "station", station.model->name});
}

// For a varying rate, `interval` is the mean interarrival time.
void NetworkExecutor::check_absorbed_interval(const SourceState& source, double interval) {
  const CompiledSource& model = *source.model;
  const double now = scheduler_.now();
  bool is_error = false;
  if (model.timing == CompiledSource::Timing::interarrival) {
    is_error = is_significant_loss(state_.instances[source.network].model->values[model.interarrival], interval, now);
  } else if (model.timing != CompiledSource::Timing::listed_times) {
    is_error = is_clock_too_coarse(now, interval);
  } else {
    const double mean_interval = model.times.back() / static_cast<double>(model.times.size());
    is_error = is_absorbed(interval) && interval > kSequenceTolerance * mean_interval;
  }
  if (!is_error) return;
  report_error(source.network, NetworkErrorCode::invalid_argument, kAbsorbedDurationFormat,
               {"interarrival time", interval, "source", model.name});
}

}  // namespace tickless::core
