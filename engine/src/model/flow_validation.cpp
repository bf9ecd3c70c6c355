// Validation of resources, and of the keys that refer to them or add to the report.
#include <algorithm>
#include <cmath>

#include "tickless/model/flow_validation.hpp"

namespace tickless::core {

const ResourceSpec* FlowValidator::find_resource(const ModelPath& path, const std::string& name) {
  const Index index = resource_names_.find(name);
  if (index != kInvalidIndex) return &spec_.resources[index];
  if (spec_.resources.empty()) {
    reporter_.report(path, R"(names {}, but the model has no "resources")", {name});
  } else {
    report_unknown_name(reporter_, path, name, "resource", resource_names_);
  }
  return nullptr;
}

bool FlowValidator::check_amounts(const ModelPath& path, const Amounts& amounts) {
  const std::size_t problem_count = reporter_.get_problem_count();
  if (amounts.size() > Demand::kMaxEntryCount) {
    reporter_.report(path, "has {count} entries; the limit is {count}", {amounts.size(), Demand::kMaxEntryCount});
    return false;
  }
  for (const auto& [name, amount] : amounts) {
    find_resource(path / name, name);
    values_.check_integer(path / name, amount, 1);
  }
  return reporter_.get_problem_count() == problem_count;
}

// Returns whether the capacities could meet all of `requests` together. A resource whose capacity is always 0 may
// disable an alternative; any other shortage is a problem.
bool FlowValidator::check_feasibility(std::span<const Request> requests, bool is_optional) {
  for (const Request& request : requests) {
    for (const auto& [name, amount] : *request.amounts) {
      double total_amount = 0;
      for (const Request& other_request : requests) {
        for (const auto& entry : *other_request.amounts)
          total_amount += entry.name == name ? entry.value * other_request.multiplier : 0;
      }
      const double capacity = spec_.resources[resource_names_.find(name)].capacity.get_max_value();
      if (total_amount <= capacity) continue;
      if (!is_optional || capacity > 0) {
        reporter_.report(request.path / name, "requires {} of {} at once, but its capacity is never above {}",
                         {total_amount, name, capacity});
      }
      return false;
    }
  }
  return true;
}

// Returns whether the server and all of `requests` are ever on duty together. Schedules whose periods differ are
// assumed to be.
bool FlowValidator::can_schedules_coincide(std::span<const Request> requests, const StationSpec& station) const {
  std::vector<std::pair<const ScheduleSpec*, double>> requirements;
  const auto add_requirement = [&](const NumberOrSchedule& capacity, double amount) {
    if (capacity.is_schedule && !capacity.schedule.steps.empty()) requirements.emplace_back(&capacity.schedule, amount);
  };
  if (station.servers) add_requirement(*station.servers, 1);
  for (const Request& request : requests) {
    for (const auto& [name, amount] : *request.amounts)
      add_requirement(spec_.resources[resource_names_.find(name)].capacity, amount);
  }
  const auto is_met_at = [&](const StepSchedule::Step& step) {
    return std::ranges::all_of(requirements, [&](const auto& requirement) {
      const auto& steps = requirement.first->steps;
      const auto next_step = std::ranges::upper_bound(steps, step.time, {}, &StepSchedule::Step::time);
      return next_step == steps.begin() || std::prev(next_step)->value >= requirement.second;
    });
  };
  return requirements.size() < 2 || std::ranges::any_of(
                                        requirements,
                                        [&](const auto& requirement) {
                                          return requirement.first->repeat != requirements[0].first->repeat ||
                                                 std::ranges::any_of(requirement.first->steps, is_met_at);
                                        });
}

void FlowValidator::check_units(const ModelPath& path, const NumberOrSchedule& capacity, const char* key) {
  const double unit_count = capacity.get_max_value();
  const bool was_within_limit = total_unit_count_ <= kMaxTotalUnitCount;
  if (unit_count <= UnitTable::kMaxUnitCount) total_unit_count_ += unit_count;
  if (unit_count > UnitTable::kMaxUnitCount) {
    reporter_.report(
        path, "must be at most {count} with {}; got {}",
        {UnitTable::kMaxUnitCount, key, unit_count == kUnlimited ? MessageArgument("unlimited") : unit_count});
  } else if (total_unit_count_ > kMaxTotalUnitCount && was_within_limit) {
    reporter_.report(path, "exceeds the limit of {count} units with failures or setups in a model",
                     {kMaxTotalUnitCount});
  }
}

void FlowValidator::check_crew(const ModelPath& path, const Amounts& amounts) {
  const Request request{path, &amounts};
  if (check_amounts(path, amounts)) check_feasibility({&request, 1}, false);
}

void FlowValidator::check_batch(const ModelPath& path, const StationSpec& station, const BatchServiceSpec& batch) {
  const auto max_size = static_cast<double>(batch.max_size);
  const auto min_size = static_cast<double>(batch.min_size.value_or(batch.max_size));
  const ModelPath batch_path = path / "batchService";
  values_.check_number(batch_path / "timeout", batch.timeout.value_or(0));
  if (!values_.check_integer(batch_path / "maxSize", max_size, 1) ||
      !values_.check_integer(batch_path / "minSize", min_size, 1))
    return;
  if (min_size > max_size)
    reporter_.report(batch_path / "minSize", "must be at most maxSize ({}); got {}", {max_size, min_size});
  // The customer who completes a batch starts at once, and so occupies no position in the queue.
  if (station.queue_capacity && static_cast<double>(*station.queue_capacity) + 1 < min_size) {
    reporter_.report(path / "queueCapacity", "is too small ever to reach the batch's minSize of {}; got {}",
                     {min_size, *station.queue_capacity});
  }
}

void FlowValidator::check_demand(const ModelPath& path, const StationSpec& station) {
  const std::size_t problem_count = reporter_.get_problem_count();
  check_amounts(path / "resources", station.resources);
  check_amounts(path / "acquire", station.acquire);
  std::size_t entry_count =
      (station.resources.size() + station.acquire.size()) * std::max<std::size_t>(station.alternatives.size(), 1);
  for (std::size_t index = 0; index < station.alternatives.size(); ++index) {
    const AlternativeSpec& alternative = station.alternatives[index];
    check_amounts(path / "alternatives" / index / "resources", alternative.resources);
    values_.check_number(path / "alternatives" / index / "minWait", alternative.min_wait);
    entry_count += std::max<std::size_t>(alternative.resources.size(), 1);
  }
  if (entry_count > Demand::kMaxEntryCount) {
    reporter_.report(path, "names {count} resources over all of its alternatives; the limit is {count}",
                     {entry_count, Demand::kMaxEntryCount});
  }
  if (station.batch_service) check_batch(path, station, *station.batch_service);
  if (reporter_.get_problem_count() > problem_count) return;

  const auto& batch = station.batch_service;
  const double batch_size =
      batch && !batch->timeout ? static_cast<double>(batch->min_size.value_or(batch->max_size)) : 1;
  std::vector<Request> requests{{path / "resources", &station.resources},
                                {path / "acquire", &station.acquire, batch_size}};
  if (!check_feasibility(requests, false)) return;
  bool has_feasible_alternative = false;
  bool can_coincide = station.alternatives.empty() && can_schedules_coincide(requests, station);
  for (std::size_t index = 0; index < station.alternatives.size(); ++index) {
    requests.insert(requests.begin(),
                    {path / "alternatives" / index / "resources", &station.alternatives[index].resources});
    const bool is_last_chance = !has_feasible_alternative && index + 1 == station.alternatives.size();
    has_feasible_alternative |= check_feasibility(requests, !is_last_chance);
    can_coincide = can_coincide || can_schedules_coincide(requests, station);
    requests.erase(requests.begin());
  }
  if (!can_coincide)
    reporter_.report(path, "can never start a service, because the units that it requires are never on duty together");
}

void FlowValidator::check_release(const ModelPath& path, const StationSpec& station) {
  for (std::size_t index = 0; index < station.release.size(); ++index) {
    const std::string& name = station.release[index];
    const ResourceSpec* resource = find_resource(path / index, name);
    if (resource != nullptr && !is_acquired_[static_cast<std::size_t>(resource - spec_.resources.data())]) {
      reporter_.report(path / index, R"(names {}, which no station has in "acquire")", {name});
    }
  }
}

void FlowValidator::check_saturated_source(const ModelPath& path, const SourceSpec& source,
                                           const NameIndex& station_names) {
  if (source.batch != 1) reporter_.report(path / "batch", "must be 1 for a saturated source; got {}", {source.batch});
  const RouteSpec* route = source.to.has_value() && !source.to.is_by_source ? &source.to.entries[0].value : nullptr;
  if (route == nullptr || route->rule != RouteRule::fixed || route->destinations.empty() ||
      route->destinations[0] == kExitName) {
    return reporter_.report(path / "to", "must name one station, because the source is saturated");
  }
  const Index station_index = station_names.find(route->destinations[0]);
  if (station_index == kInvalidIndex) return;
  const StationSpec& station = spec_.stations[station_index];
  const auto is_limited = [&](const Amounts& amounts) {
    return std::ranges::any_of(amounts, [&](const Named<double>& entry) {
      const Index index = resource_names_.find(entry.name);
      return index == kInvalidIndex || spec_.resources[index].capacity.get_max_value() < kUnlimited;
    });
  };
  const bool are_alternatives_limited =
      !station.alternatives.empty() &&
      std::ranges::all_of(station.alternatives, is_limited, &AlternativeSpec::resources);
  const bool are_servers_limited =
      station.servers.value_or(station.get_default_server_count()).get_max_value() < kUnlimited;
  if (station.discipline != QueueDiscipline::sharing &&
      (are_servers_limited || is_limited(station.resources) || is_limited(station.acquire) || are_alternatives_limited))
    return;
  reporter_.report(
      path / "to",
      "names {}, which could start any number of customers; a saturated source requires limited servers or resources",
      {station.name});
}

void FlowValidator::check_report() {
  const auto& [interval, period, group_by, quantiles] = spec_.report;
  values_.check_number({"timeTarget"}, spec_.time_target.value_or(0));
  for (std::size_t index = 0; index < quantiles.size(); ++index)
    values_.check_number({"report", "quantiles", index}, quantiles[index], 0, 100);
  if (period && !interval) reporter_.report({"report", "interval"}, R"(is missing; "period" requires it)");
  if (!interval || !values_.check_positive({"report", "interval"}, *interval)) return;
  if (period && !values_.check_positive({"report", "period"}, *period)) return;
  const double interval_count = period.value_or(spec_.until.value_or(0)) / *interval;
  const double max_count = get_max_segment_count(kMaxIntervalCount, spec_.stations.size() + spec_.resources.size());
  if (interval_count > max_count + kIntervalTolerance) {
    reporter_.report({"report", "interval"}, "results in {count} intervals; the limit for this model is {count}",
                     {std::ceil(interval_count), max_count});
  } else if (period && (interval_count < 0.5 ||
                        std::fabs(interval_count - std::floor(interval_count + 0.5)) > kIntervalTolerance)) {
    reporter_.report({"report", "period"}, "must be a multiple of interval ({}); got {}", {*interval, *period});
  }
}

FlowValidator::FlowValidator(const NetworkSpec& spec, ValueValidator& values, ProblemReporter& reporter)
    : spec_(spec),
      values_(values),
      reporter_(reporter),
      resource_names_(spec.resources),
      is_acquired_(spec.resources.size()) {
  for (const StationSpec& station : spec.stations) {
    for (const auto& entry : station.acquire) {
      if (const Index index = resource_names_.find(entry.name); index != kInvalidIndex) is_acquired_[index] = true;
    }
  }
}

}  // namespace tickless::core
