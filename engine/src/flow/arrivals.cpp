// The parts of NetworkExecutor that create customers.
#include <algorithm>
#include <cmath>

#include "tickless/flow/value_evaluator.hpp"
#include "tickless/random/ziggurat.hpp"

namespace tickless::core {

void NetworkExecutor::start_source(Index source_index) {
  const SourceState& source = state_.sources[source_index];
  if (source.model->timing != CompiledSource::Timing::saturated)
    return schedule_arrival(defer_next_arrival(source_index));
  const StationState& station = state_.stations[source.fixed_destination];
  update_observation(station);
  create_joint_allocator().mark_dirty(station.servers);
}

// Returns infinity if the source has no further arrival.
double NetworkExecutor::compute_arrival_time(Index source_index) {
  SourceState& source = state_.sources[source_index];
  const CompiledSource& model = *source.model;
  NetworkInstance& network = state_.instances[source.network];
  double time = kUnlimited;
  double interval = 0;
  if (model.timing == CompiledSource::Timing::interarrival) {
    const CompiledValue& value = network.model->values[model.interarrival];
    if (value.is_distribution()) source.interarrival_draws.refill(value, network.streams);
    interval = value.is_distribution()
                   ? source.interarrival_draws.pop()
                   : ValueEvaluator(*this, source.network, source_index).evaluate_value(model.interarrival);
    time = scheduler_.now() + interval;
  } else if (model.timing == CompiledSource::Timing::rate_schedule) {
    // Inverting the expected count maps a Poisson process of rate 1 to this one exactly.
    const double area = sample_standard_exponential(network.streams[model.stream].generator);
    if (const auto* segment = model.rates.advance(source.rate_cursor, area)) {
      interval = 1 / segment->value;
      time = network.origin + model.rates.get_time(source.rate_cursor, *segment);
    }
  } else if (model.timing == CompiledSource::Timing::rate_states) {
    interval = 1 / model.mean_rate;
    time = scheduler_.now() + draw_modulated_interval(source);
  } else if (const Index position = source.time_position; position < model.times.size()) {
    ++source.time_position;
    source.row = model.rows.empty() ? position : model.rows[position];
    interval = model.times[position] - (position > 0 ? model.times[position - 1] : 0);
    time = network.origin + model.times[position];
  }
  if (time == scheduler_.now() && interval > 0) check_absorbed_interval(source, interval);
  // The user may have postponed the previous arrival.
  return std::max(time, scheduler_.now()) + 0.0;
}

// The next arrival and the next change of state are competing exponential times.
double NetworkExecutor::draw_modulated_interval(SourceState& source) {
  const CompiledSource& model = *source.model;
  Generator& generator = state_.instances[source.network].streams[model.stream].generator;
  const Index state_count = model.rate_states.size();
  const auto draw_next_state = [&](Index row) {
    source.rate_state = draw_weighted_index(
        generator, std::span(model.state_transitions).subspan(std::size_t{row} * state_count, state_count));
  };
  if (source.rate_state == kInvalidIndex) draw_next_state(state_count);
  for (double interval = 0;; draw_next_state(source.rate_state)) {
    const auto [rate, duration] = model.rate_states[source.rate_state];
    const double total_rate = rate + 1 / duration;
    interval += sample_standard_exponential(generator) / total_rate;
    if (generator.next_unit() * total_rate < rate) return interval;
  }
}

// Returns false if part of the batch remains for another event.
bool NetworkExecutor::create_batch(Index source_index) {
  SourceState& source = state_.sources[source_index];
  if (source.remaining_batch_size == 0) source.remaining_batch_size = source.model->batch_size;
  const auto is_complete = [&] { return source.remaining_batch_size == 0 || source.remaining_count == 0; };
  for (std::uint32_t count = 0; count < NetworkState::kVisitLogBatchSize && !is_complete(); ++count) {
    --source.remaining_count;
    --source.remaining_batch_size;
    const CustomerId id = create_customer(source_index);
    if (id == kInvalidIndex) continue;
    const Index destination = source.fixed_destination;
    send_customer(id, destination == kUnselected ? resolve_route(id, kFirstRouter + source.router) : destination);
  }
  finish_event();
  return is_complete();
}

// `attributes` is empty, or has a value for each attribute, or NaN for the source's own.
CustomerId NetworkExecutor::create_customer(Index source_index, std::span<const double> attributes) {
  SourceState& source = state_.sources[source_index];
  const CustomerId id = allocate_customer(source, source_index);
  if (id == kInvalidIndex) return id;
  const CompiledNetwork& model = *state_.instances[source.network].model;
  double* slots = state_.get_slots(id);
  state_.customers[id].station = kInvalidIndex;
  std::fill_n(slots, model.slot_count, 0.0);
  if (attributes.empty()) {
    if (!source.model->attributes.empty()) run_assignments(id, source.model->attributes);
  } else {
    state_.customers[id].row = kInvalidIndex;
    for (Index index = 0; index < attributes.size(); ++index)
      slots[index] = std::isnan(attributes[index]) ? 0 : attributes[index];
    for (const CompiledAssignment& assignment : source.model->attributes) {
      if (std::isnan(attributes[assignment.target])) run_assignments(id, {&assignment, 1});
    }
  }
  if (model.priority_slot != kInvalidIndex) {
    const Selector priority = source.model->priority_value;
    slots[model.priority_slot] =
        priority.has_value() ? evaluate_value(id, priority, "priority") : source.model->priority;
  }
  update_segments(id, scheduler_.now(), [](Segment& segment) { ++segment.system.arrived; });
  return id;
}

double NetworkExecutor::inject_customer(Index source_index, Index station_index, std::span<const double> attributes) {
  const CustomerId id = create_customer(source_index, attributes);
  if (id == kInvalidIndex) return 0;
  state_.customers[id].row = kInvalidIndex;
  const double number = state_.customers[id].number;
  send_customer(id, station_index);
  finish_host_call();
  return number;
}

// Adds a free customer record, or reports why it cannot.
bool NetworkExecutor::grow_capacity(Index network_index) {
  ObjectPool<Customer>& customers = state_.customers;
  ObjectPool<ResourceRequest>& requests = resources_.get_request_pool();
  TrivialVector<double>& slots = state_.slots;
  Status status = customers.capacity() < NetworkState::kMaxCustomerCount ? requests.ensure_capacity() : Status::limit;
  if (const Index slot_count = slots.size() + state_.slot_stride;
      status == Status::ok && slot_count > slots.capacity()) {
    constexpr Index kMaxSlotCount = Index{1} << 27U;
    const bool has_memory = slot_count < kMaxSlotCount && can_allocate_with_reserve(2 * sizeof(double) * slot_count);
    status = has_memory ? Status::ok : Status::out_of_memory;
    if (has_memory) slots.reserve(2 * slot_count);
  }
  if (status == Status::ok) status = customers.ensure_capacity();
  if (status != Status::ok) {
    report_capacity_error(network_index, status);
    return false;
  }
  slots.resize(slots.size() + state_.slot_stride);
  const CustomerId id = customers.allocate();
  customers[id].server_request = requests.allocate();
  customers.free(id);
  return true;
}

// Returns the position in `saturated_sources` of the next one that has not reached its limit, or kInvalidIndex.
Index NetworkExecutor::find_saturated_position(const StationState& station) {
  const TrivialVector<Index>& source_indices = station.model->saturated_sources;
  for (Index offset = 0; offset < source_indices.size(); ++offset) {
    const Index position = (station.next_saturated_position + offset) % source_indices.size();
    if (state_.sources[state_.instances[station.network].first_source + source_indices[position]].remaining_count > 0)
      return position;
  }
  return kInvalidIndex;
}

// A condition on attributes cannot be tested before the customer exists, so that customer may have to wait.
bool NetworkExecutor::can_start_saturated_customer(const StationState& station) {
  const CompiledStation& model = *station.model;
  if (find_saturated_position(station) == kInvalidIndex) return false;
  if (resources_[station.servers].queue.size() >= model.demand.options.min_batch_size) return false;
  const bool is_condition_testable = model.condition != kInvalidIndex && !model.is_condition_per_customer;
  if (is_condition_testable && !ValueEvaluator(*this, station.network).evaluate_condition(model.condition))
    return false;
  return create_joint_allocator().has_free_units(station.servers);
}

// Creates one customer, or one full batch.
void NetworkExecutor::create_saturated_customers(Index station_index) {
  StationState& station = state_.stations[station_index];
  if (!can_start_saturated_customer(station)) return;
  for (Index count = resources_[station.servers].queue.size(); count < station.model->demand.options.max_batch_size;
       ++count) {
    const Index position = find_saturated_position(station);
    if (position == kInvalidIndex) break;
    station.next_saturated_position = position + 1;
    const Index source_index =
        state_.instances[station.network].first_source + station.model->saturated_sources[position];
    --state_.sources[source_index].remaining_count;
    const CustomerId id = create_customer(source_index);
    if (id == kInvalidIndex) return;
    arrive_at_station(id, station_index, true);
  }
  // The station becomes the last observer of its resources, so that saturated stations that share one take turns.
  create_joint_allocator().set_observed(station.servers, false);
  update_observation(station);
  create_joint_allocator().mark_dirty(station.servers);
}

}  // namespace tickless::core
