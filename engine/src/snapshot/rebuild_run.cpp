// The parts of RunBuilder that restore the clock, the streams, the sources, the report and the events.
#include <algorithm>
#include <cmath>

#include "tickless/model/validation.hpp"
#include "tickless/snapshot/run_builder.hpp"

namespace tickless::core {
namespace {

constexpr std::uint64_t kMaxEventNumber = std::uint64_t{1} << 53U;

bool has_model_shape(const Segment& segment, Index pool_count, Index usage_count) {
  return segment.pools.size() == pool_count && segment.usage.size() == usage_count;
}

}  // namespace

SnapshotError create_memory_error() {
  return {SnapshotError::Code::limit_exceeded, "the state of the run does not fit in the available memory"};
}

RunResult rebuild_run(const std::shared_ptr<const CompiledNetwork>& model, RunDescription description) {
  RunSettings settings = description.settings;
  settings.warmup = 0;
  auto run = std::make_unique<ResumableRun>(model, settings);
  if (run->error().code != NetworkErrorCode::none) return {nullptr, create_memory_error()};
  run->settings = description.settings;
  RunBuilder builder(run->get_kernel(), description);
  return builder.build_run() ? RunResult{std::move(run), {}} : RunResult{nullptr, std::move(builder.error)};
}

RunBuilder::RunBuilder(Kernel& kernel, RunDescription& description)
    : kernel_(kernel),
      run_(description),
      state_(kernel.networks),
      resources_(kernel.resources),
      requests_(resources_.get_request_pool()),
      tables_(SnapshotAccess::get_joint_tables(resources_)),
      network_(state_.instances[0]),
      model_(*network_.model),
      present_counts_(model_.sources.size()) {}

bool RunBuilder::build_run() {
  const auto restore_each = [&](std::size_t count, bool (RunBuilder::*restore)(Index)) {
    for (Index index = 0; index < count; ++index) {
      if (!(this->*restore)(index)) return false;
    }
    return true;
  };
  const auto restore_transfers = [&] {
    return std::ranges::all_of(run_.transfers,
                               [&](TransferDescription& transfer) { return restore_transfer(transfer); });
  };
  return check_names() && restore_clock() && restore_streams() && restore_variables() && allocate_forks() &&
         restore_each(run_.pools.size(), &RunBuilder::restore_pool) &&
         restore_each(run_.pools.size(), &RunBuilder::restore_repairs) &&
         restore_each(run_.stations.size(), &RunBuilder::restore_station) && restore_transfers() &&
         restore_fork_parents() && restore_each(run_.sources.size(), &RunBuilder::restore_source) && link_requests() &&
         link_watchers() && restore_each(run_.pools.size(), &RunBuilder::finish_pool) && restore_dirty_queues() &&
         restore_segments() && schedule_events();
}

bool RunBuilder::check_valid(bool is_valid, const char* subject) {
  if (!is_valid && !error.has_failed())
    error = {SnapshotError::Code::invalid_snapshot, std::string("the snapshot has an invalid ") + subject};
  return is_valid;
}

bool RunBuilder::check_memory(bool has_memory) {
  if (!has_memory) error = create_memory_error();
  return has_memory;
}

void RunBuilder::add_event(const OptionalEvent& event, EventKind kind, Index target) {
  if (event) events_.push_back({*event, {kind, target}});
}

bool RunBuilder::check_names() {
  const auto have_same_names = [](const auto& descriptions, const auto& definitions) {
    return std::ranges::equal(descriptions, definitions,
                              [](const auto& left, const auto& right) { return left.name == right.name; });
  };
  bool is_valid = run_.pools.size() == model_.get_pool_count() && run_.stations.size() == model_.stations.size() &&
                  have_same_names(run_.sources, model_.sources) && have_same_names(run_.variables, model_.variables) &&
                  std::ranges::equal(run_.attribute_names, model_.attributes, {}, {}, &CompiledAttribute::name);
  for (Index index = 0; is_valid && index < run_.pools.size(); ++index)
    is_valid = run_.pools[index].name == model_.get_pool(index).name;
  if (!is_valid) {
    error = {SnapshotError::Code::invalid_snapshot,
             "the sources, stations, resources, attributes or variables of the snapshot differ from the model's"};
    return false;
  }
  std::map<std::string_view, Index> known_texts;
  for (Index index = 0; index < model_.texts.size(); ++index) known_texts.emplace(model_.texts[index], index);
  for (const std::string& text : run_.texts) {
    if (text_indices_.size() % 1024 == 1023 && !check_memory(can_allocate_with_reserve(64 * text_indices_.size())))
      return false;
    const auto [position, is_new] = known_texts.try_emplace(text, static_cast<Index>(known_texts.size()));
    if (is_new) network_.extra_texts.push_back(text);
    text_indices_.push_back(position->second);
  }
  return true;
}

// Converts the value of an attribute from the description's texts to the model's.
bool RunBuilder::convert_value(double& value, ValueType type) {
  if (type != ValueType::text) return check_valid(std::isfinite(value), "attribute value");
  if (!check_valid(is_count(value, static_cast<double>(text_indices_.size()) - 1), "text value")) return false;
  value = text_indices_[static_cast<Index>(value)];
  return true;
}

// Also removes what the start of the new run has scheduled, drawn and reported.
bool RunBuilder::restore_clock() {
  if (!check_valid(is_finite_amount(run_.now) && is_finite_amount(run_.settings.warmup) &&
                       run_.event_count < kMaxEventNumber && run_.next_event_sequence_number < kMaxEventNumber &&
                       run_.next_joint_sequence_number < kMaxSequenceNumber,
                   "clock")) {
    return false;
  }
  kernel_.scheduler.reset(run_.now);
  SnapshotAccess::get_counters(kernel_.scheduler) =
      std::tuple(run_.event_count, run_.event_hash, run_.next_event_sequence_number);
  state_.clear_draw_buffers();
  state_.has_pending_notification = false;
  network_.error = {};
  network_.is_deadlocked = run_.is_deadlocked;
  network_.has_modified_capacity = run_.has_mixed_statistics;
  tables_.units.clear();
  tables_.unit_event_count = 0;
  tables_.next_sequence_number = static_cast<double>(run_.next_joint_sequence_number);
  tables_.background_event_count = run_.background_event_count;
  return check_valid(!run_.is_warming_up || kernel_.set_warmup_time(run_.settings.warmup) == Status::ok, "warm-up");
}

// A stream that the description lacks starts from its beginning, and one that the model lacks is ignored.
bool RunBuilder::restore_streams() {
  const auto is_seeded = [](const StreamDescription& stream) {
    return stream.generator_state != std::array<std::uint64_t, 4>{};
  };
  if (!check_valid(std::ranges::all_of(run_.streams, is_seeded) && std::ranges::all_of(run_.routes, is_seeded),
                   "stream"))
    return false;
  seed_network(state_, 0, run_.settings.seed, run_.settings.stream_replication);
  std::map<std::string_view, Index> stream_indices;
  for (Index index = 0; index < network_.streams.size(); ++index) {
    network_.streams[index].sequence_position = 0;
    stream_indices.emplace(model_.stream_names[index], index);
  }
  for (const StreamDescription& stream : run_.streams) {
    if (const auto match = stream_indices.find(stream.name); match != stream_indices.end())
      network_.streams[match->second] = {Generator(stream.generator_state), stream.position};
  }
  for (Index index = 0; index < state_.routers.size(); ++index) {
    const std::string& name = state_.routers[index].get_route().stream_name;
    if (!name.empty()) router_indices_.emplace(name, index);
  }
  for (const StreamDescription& route : run_.routes) {
    const auto match = router_indices_.find(route.name);
    if (match == router_indices_.end()) continue;
    Router& router = state_.routers[match->second];
    SnapshotAccess::get_router_state(router) = std::tuple(
        Generator(route.generator_state), route.position < router.get_branches().size() ? route.position : 0);
  }
  return true;
}

bool RunBuilder::restore_variables() {
  for (Index index = 0; index < run_.variables.size(); ++index) {
    network_.variables[index] = run_.variables[index].statistic;
    const auto [value, start_time, change_time, area, min, max] = SnapshotAccess::get_fields(network_.variables[index]);
    if (!check_valid(std::isfinite(value) && min <= value && value <= max && is_past_time(start_time) &&
                         is_past_time(change_time),
                     "variable")) {
      return false;
    }
  }
  return true;
}

bool RunBuilder::restore_source(Index source_index) {
  SourceDescription& description = run_.sources[source_index];
  SourceState& source = state_.sources[source_index];
  const CompiledSource& model = *source.model;
  source.remaining_count = model.get_max_count() - std::min(description.created_count, model.get_max_count());
  source.remaining_batch_size = description.remaining_batch_size;
  source.time_position = description.time_position;
  source.row = description.row;
  source.rate_state = description.rate_state;
  source.rate_cursor = description.rate_cursor;
  source.counters = std::move(description.counters);
  add_event(description.arrival, EventKind::arrival, source_index);
  const bool can_arrive = source.remaining_count > 0 && model.timing != CompiledSource::Timing::saturated;
  return check_valid((can_arrive || !description.arrival) && source.remaining_batch_size <= model.batch_size &&
                         (source.rate_state == kInvalidIndex || source.rate_state < model.rate_states.size()) &&
                         is_finite_amount(source.rate_cursor.area) && is_finite_amount(source.rate_cursor.cycle_count),
                     "source") &&
         check_valid(source.counters.count_present() == present_counts_[source_index], "customer count");
}

bool RunBuilder::restore_segments() {
  const Index pool_count = model_.get_pool_count();
  const Index max_interval_count = model_.interval > 0 ? get_max_segment_count(kMaxIntervalCount, pool_count) + 1 : 0;
  const Index max_group_count = model_.group_attribute ? get_max_segment_count(kMaxGroupCount, pool_count) : 0;
  SegmentTable& segments = network_.segments;
  const auto is_interval = [&](const Segment& segment) { return has_model_shape(segment, pool_count, pool_count); };
  segments.completed_interval_count = run_.completed_interval_count;
  if (!check_valid(run_.intervals.size() <= max_interval_count && std::ranges::all_of(run_.intervals, is_interval) &&
                       run_.open_interval_totals.size() == segments.open_totals.size() &&
                       is_past_time(run_.open_interval_start_time) && is_count(run_.completed_interval_count, 0x1p48) &&
                       is_past_time(run_.completed_interval_count * model_.interval) &&
                       run_.now <= network_.get_interval_end_time(),
                   "interval") ||
      !check_valid(run_.groups.size() <= max_group_count, "group count")) {
    return false;
  }
  segments.intervals = std::move(run_.intervals);
  segments.open_start_time = run_.open_interval_start_time;
  segments.open_totals = std::move(run_.open_interval_totals);
  for (GroupDescription& group : run_.groups) {
    if (!convert_value(group.value, model_.group_attribute->type) ||
        !check_valid(has_model_shape(group.segment, model_.get_station_count(), 0), "group")) {
      return false;
    }
    segments.group_keys.push_back({group.value, segments.group_keys.size()});
    segments.groups.push_back(std::move(group.segment));
  }
  std::ranges::sort(segments.group_keys, {}, &GroupKey::value);
  return check_valid(std::ranges::adjacent_find(segments.group_keys, {}, &GroupKey::value) == segments.group_keys.end(),
                     "group");
}

bool RunBuilder::schedule_events() {
  std::ranges::sort(events_, {}, &EventEntry::sequence_number);
  EventQueue& queue = kernel_.scheduler.get_queue();
  std::uint64_t min_sequence_number = 0;
  for (const EventEntry& event : events_) {
    if (!check_valid(event.time >= run_.now && event.time < kUnlimited &&
                         event.sequence_number >= min_sequence_number &&
                         event.sequence_number < run_.next_event_sequence_number,
                     "event") ||
        !check_memory(queue.ensure_capacity() == Status::ok)) {
      return false;
    }
    min_sequence_number = event.sequence_number + 1;
    const std::int32_t priority = get_event_priority(event.tag);
    const EventId id = queue.push_deferred(event.time + 0.0, event.tag, priority, event.sequence_number);
    if (EventId* owner_field = find_event_owner(event.tag)) *owner_field = id;
  }
  return true;
}

// An arrival has the priority of the source whose customer it creates.
std::int32_t RunBuilder::get_event_priority(EventTag tag) {
  if (tag.get_kind() == EventKind::arrival) return model_.sources[tag.get_target()].priority;
  if (tag.get_kind() != EventKind::saturated_arrival) return 0;
  const StationState& station = state_.stations[tag.get_target()];
  const Index position = SnapshotAccess::find_saturated_position(kernel_.create_executor(), station);
  return position == kInvalidIndex ? 0 : model_.sources[station.model->saturated_sources[position]].priority;
}

// Returns the field that stores the id of an event, or null.
EventId* RunBuilder::find_event_owner(EventTag tag) {
  const Index target = tag.get_target();
  switch (tag.get_kind()) {
    case EventKind::shift:
      return &get_resource(target).shift_event;
    case EventKind::eviction:
      return &get_resource(target).eviction_event;
    case EventKind::eligibility:
      return &get_resource(target).joint.eligibility_event;
    case EventKind::failure:
    case EventKind::repair_completed:
      return &tables_.units[target].event;
    case EventKind::sharing_completed:
      return &state_.stations[target].sharing_event;
    case EventKind::saturated_arrival:
      return &state_.stations[target].saturated_event;
    case EventKind::visit_timeout:
      return &state_.customers[target].timeout_event;
    case EventKind::renege:
    case EventKind::setup_completed:
    case EventKind::service_completed:
      return &requests_[target].timer;
    default:
      return nullptr;
  }
}

}  // namespace tickless::core
