// Validation of a spec's structure and names. value_validation.cpp covers its numbers.
#include <algorithm>
#include <bit>
#include <bitset>

#include "tickless/model/flow_validation.hpp"
#include "tickless/model/name_index.hpp"
#include "tickless/model/validation.hpp"
#include "tickless/model/value_compiler.hpp"
#include "tickless/model/value_validation.hpp"

namespace tickless::core {
namespace {

constexpr std::array<std::string_view, 4> kRouteKeywords{kExitName, "bySource", "shortestQueue", "roundRobin"};

// Returns whether the UTF-8 `text` has only the characters that JavaScript's trim() removes.
bool is_blank(std::string_view text) {
  constexpr std::string_view kWhitespace =
      " \t\n\v\f\r\u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u2028\u2029\u202f"
      "\u205f\u3000\ufeff";
  while (!text.empty()) {
    const int byte_count = std::max(std::countl_one(static_cast<unsigned char>(text[0])), 1);
    const std::string_view character = text.substr(0, static_cast<std::size_t>(byte_count));
    if (kWhitespace.find(character) == std::string_view::npos) return false;
    text.remove_prefix(character.size());
  }
  return true;
}

const std::vector<double>& get_arrival_list(const SourceSpec& source) {
  return source.interarrival && source.interarrival->is_sequence() ? source.interarrival->values : source.times;
}

class SpecValidator {
 public:
  SpecValidator(const NetworkSpec& spec, UnreadLists unread_lists, ProblemReporter& reporter)
      : spec_(spec),
        reporter_(reporter),
        values_(unread_lists, reporter),
        flow_(spec, values_, reporter),
        source_names_(spec.sources),
        station_names_(spec.stations) {}

  void validate() {
    if (spec_.sources.empty() && !spec_.has_injected_customers)
      reporter_.report({"sources"}, "must name at least one source");
    check_names("sources", source_names_, kMaxSourceCount);
    check_names("stations", station_names_, kMaxStationCount);
    check_names("resources", flow_.get_resource_names(), kMaxResourceCount);
    check_names("variables", NameIndex(spec_.variables), kMaxVariableCount);
    check_names("metrics", NameIndex(spec_.metrics), kMaxMetricCount);
    for (const auto& [name, value] : spec_.variables)
      values_.check_number({"variables", name}, value, -kMaxParameterMagnitude);
    for (const ResourceSpec& resource : spec_.resources) check_resource(resource, {"resources", resource.name});
    flow_.check_report();
    for (const SourceSpec& source : spec_.sources) check_source(source, {"sources", source.name});
    for (const StationSpec& station : spec_.stations) check_station(station, {"stations", station.name});
    if (spec_.until && !values_.check_number({"until"}, *spec_.until)) return;
    if (values_.check_number({"warmup"}, spec_.warmup) && spec_.warmup > 0 && spec_.until &&
        spec_.warmup >= *spec_.until) {
      reporter_.report({"warmup"}, "must be below until ({}), which includes it; got {}", {*spec_.until, spec_.warmup});
    }
  }

 private:
  void check_names(const char* section, const NameIndex& names, double max_count) {
    const double count = names.names().size();
    if (count > max_count) reporter_.report({section}, "has {count} entries; the limit is {count}", {count, max_count});
    for (Index index = 0; index < names.names().size(); ++index) {
      const std::string& name = *names.names()[index];
      const ModelPath path{section, name};
      if (is_blank(name)) {
        reporter_.report(path, "must have a name that is not blank; got {}", {name});
      } else if (name == "__proto__") {
        reporter_.report(path, "must not be named {}, which is a reserved JavaScript property name", {name});
      } else if (&names == &station_names_ && std::ranges::count(kRouteKeywords, name) > 0) {
        reporter_.report(path, R"(must not be named {}, which is a keyword in "to")", {name});
      } else if (names.find(name) != index) {
        reporter_.report(path, "is defined twice");
      }
    }
  }

  Index find_source(const ModelPath& path, const std::string& name) {
    const Index index = source_names_.find(name);
    if (index == kInvalidIndex) report_unknown_name(reporter_, path, name, "source", source_names_);
    return index;
  }

  void check_station_name(const ModelPath& path, const std::string& name, bool is_exit_allowed) {
    if (station_names_.find(name) != kInvalidIndex || (is_exit_allowed && name == kExitName)) return;
    report_unknown_name(reporter_, path, name, "station", station_names_, is_exit_allowed ? "exit" : nullptr);
  }

  template <class Value>
  void check_selection(const ModelPath& path, const Selection<Value>& selection, ValueRole role) {
    if (selection.values.empty()) return reporter_.report(path / "cases", "must not be empty");
    if (selection_depth_ == kMaxSelectionDepth)
      return reporter_.report(path, "is nested more than {} levels deep", {kMaxSelectionDepth});
    ++selection_depth_;
    for (std::size_t index = 0; index < selection.values.size(); ++index) {
      const ModelPath case_path = get_case_path(selection, index, path);
      if (selection.is_by_source) find_source(case_path, selection.keys[index]);
      check_value(case_path, selection.values[index], role);
    }
    --selection_depth_;
  }

  void check_value(const ModelPath& path, const RouteSpec& route, ValueRole role) {
    if (route.rule > RouteRule::fork) return check_selection(path, route.selection, role);
    constexpr std::array<const char*, 5> kListKeys{nullptr, nullptr, "roundRobin", "shortestQueue", "fork"};
    const char* list_key = kListKeys[static_cast<std::size_t>(route.rule)];
    const bool is_random = route.rule == RouteRule::probability;
    const ModelPath list_path = list_key != nullptr ? path / list_key : path;
    if (!is_random && route.destinations.empty()) return reporter_.report(list_path, "must not be empty");
    if (is_random && route.probabilities.size() != route.destinations.size()) {
      return reporter_.report(path, "must have one probability for each destination");
    }
    bool has_valid_probabilities = is_random;
    for (Index index = 0; index < route.destinations.size(); ++index) {
      const std::string& name = route.destinations[index];
      const ModelPath item_path = list_key != nullptr ? list_path / index : is_random ? path / name : path;
      if (is_random) has_valid_probabilities &= values_.check_number(item_path, route.probabilities[index], 0, 1);
      check_station_name(item_path, name, route.rule < RouteRule::shortest_queue);
    }
    if (has_valid_probabilities) values_.check_probability_sum(path, route.probabilities);
    if (route.rule != RouteRule::fork) return;
    const auto branch_count = static_cast<double>(route.destinations.size());
    if (branch_count > kMaxForkBranchCount)
      reporter_.report(list_path, "has {count} entries; the limit is {count}", {branch_count, kMaxForkBranchCount});
    check_station_name(path / "join", route.join, false);
    values_.check_number(path / "joinCount", static_cast<double>(route.join_count.value_or(1)), 1, branch_count);
  }

  void check_value(const ModelPath& path, const ValueSpec& duration, ValueRole role) {
    if (duration.form == ValueSpec::Form::selection) return check_selection(path, duration.selection, role);
    if (duration.form != ValueSpec::Form::expression) values_.check_distribution(path, duration, role);
    for (Index index = 0; index < duration.rows_of.size(); ++index) {
      const std::string& name = duration.rows_of[index];
      const ModelPath item_path = path / "rowsOf" / index;
      const Index source_index = find_source(item_path, name);
      if (source_index == kInvalidIndex) continue;
      const std::vector<double>& arrivals = get_arrival_list(spec_.sources[source_index]);
      if (arrivals.empty()) {
        reporter_.report(
            item_path, R"(names {}, which has no rows: the source has neither "times" nor an "interarrival" sequence)",
            {name});
      } else if (arrivals.size() != duration.values.size() && !values_.is_unread(arrivals) &&
                 !values_.is_unread(duration.values)) {
        reporter_.report(path / "values", "must have {count} values, one for each row of {}; got {count}",
                         {arrivals.size(), name, duration.values.size()});
      }
    }
  }

  template <class Value>
  void check_by_source(const ModelPath& path, const BySource<Value>& values, ValueRole role = ValueRole::duration) {
    std::bitset<kMaxSourceCount> has_entry;
    for (const auto& [name, value] : values.entries) {
      const ModelPath value_path = values.is_by_source ? path / "bySource" / name : path;
      check_value(value_path, value, role);
      const Index source_index = values.is_by_source ? find_source(value_path, name) : kInvalidIndex;
      if (source_index >= kMaxSourceCount) continue;
      if (has_entry[source_index]) reporter_.report(value_path, "is defined twice");
      has_entry[source_index] = true;
    }
  }

  void check_assignments(const ModelPath& path, const Assignments& assignments) {
    for (const auto& [name, values] : assignments) {
      if (is_blank(name)) reporter_.report(path / name, "must have a name that is not blank; got {}", {name});
      check_by_source(path / name, values, ValueRole::attribute);
    }
  }

  void check_source(const SourceSpec& source, const ModelPath& path) {
    Message cause(R"(must have one of "interarrival", "rate", "times" or "saturated"; got {list})");
    if (source.interarrival) {
      cause.arguments.push_back("interarrival");
      source.interarrival->is_sequence()
          ? values_.check_interarrival(path / "interarrival", *source.interarrival)
          : check_value(path / "interarrival", *source.interarrival, ValueRole::duration);
    }
    if (source.rate) {
      cause.arguments.push_back("rate");
      values_.check_level(path / "rate", *source.rate, ScheduleValueKind::rate);
    }
    if (!source.rate_states.empty()) cause.arguments.push_back("rate.states");
    if (!source.times.empty()) {
      cause.arguments.push_back("times");
      values_.check_list(path / "times", source.times);
    }
    if (source.saturated) {
      cause.arguments.push_back("saturated");
      flow_.check_saturated_source(path, source, station_names_);
    }
    if (cause.arguments.size() != 1) reporter_.report(path, cause);
    values_.check_number(path / "batch", static_cast<double>(source.batch), 1, kMaxModelCount);
    values_.check_number(path / "limit", static_cast<double>(source.limit.value_or(0)), 0, 0x1p53 - 1);
    check_assignments(path / "attributes", source.attributes);
    check_by_source(path / "priority", source.priority, ValueRole::priority);
    check_by_source(path / "to", source.to);
  }

  template <class Spec>
  void check_pool(const Spec& pool, const NumberOrSchedule& capacity, const ModelPath& path, const char* capacity_key) {
    values_.check_level(path / capacity_key, capacity, ScheduleValueKind::capacity);
    values_.check_number(path / "cost", pool.cost.value_or(0));
    if (!pool.failures) return;
    flow_.check_units(path / capacity_key, capacity, "failures");
    check_value(path / "failures" / "uptime", pool.failures->uptime, ValueRole::duration);
    check_value(path / "failures" / "repair", pool.failures->repair, ValueRole::duration);
    flow_.check_crew(path / "failures" / "resources", pool.failures->resources);
  }

  void check_resource(const ResourceSpec& resource, const ModelPath& path) {
    if (station_names_.find(resource.name) != kInvalidIndex)
      reporter_.report(path, "must not have the name of a station");
    check_pool(resource, resource.capacity, path, "capacity");
  }

  void check_station(const StationSpec& station, const ModelPath& path) {
    if (!station.service.has_value() && !station.is_service_optional())
      reporter_.report(path / "service", "is missing");
    check_by_source(path / "service", station.service);
    const NumberOrSchedule servers = station.servers.value_or(station.get_default_server_count());
    check_pool(station, servers, path, "servers");
    values_.check_number(path / "queueCapacity", static_cast<double>(station.queue_capacity.value_or(0)), 0,
                         kMaxModelCount);
    values_.check_number(path / "waitTarget", station.wait_target.value_or(0));
    check_by_source(path / "patience", station.patience);
    check_by_source(path / "timeout", station.timeout);
    check_by_source(path / "priority", station.priority, ValueRole::priority);
    check_by_source(path / "balk", station.balk, ValueRole::probability);
    check_by_source(path / "to", station.to);
    check_by_source(path / "onReject", station.on_reject);
    check_by_source(path / "onRenege", station.on_renege);
    check_assignments(path / "assignAtStart", station.assign_at_start);
    check_assignments(path / "assign", station.assign);
    flow_.check_demand(path, station);
    flow_.check_release(path / "release", station);
    for (std::size_t index = 0; index < station.alternatives.size(); ++index) {
      check_by_source(path / "alternatives" / index / "service", station.alternatives[index].service);
      check_by_source(path / "alternatives" / index / "priority", station.alternatives[index].priority,
                      ValueRole::priority);
    }
    if (station.setup) check_by_source(path / "setup" / "duration", station.setup->duration);
    if (station.setup && !station.failures) flow_.check_units(path / "servers", servers, "setup");
    if (station.discipline == QueueDiscipline::sharing) check_sharing(station, path);
  }

  void check_sharing(const StationSpec& station, const ModelPath& path) {
    const std::array<std::pair<const char*, bool>, 9> conflicts{{
        {"preemptive", station.preemptive},
        {"patience", station.patience.has_value()},
        {"resources", !station.resources.empty()},
        {"acquire", !station.acquire.empty()},
        {"alternatives", !station.alternatives.empty()},
        {"waitUntil", station.wait_until.has_value()},
        {"batchService", station.batch_service.has_value()},
        {"setup", station.setup.has_value()},
        {"failures", station.failures.has_value()},
    }};
    const auto conflict = std::ranges::find(conflicts, true, &std::pair<const char*, bool>::second);
    if (conflict == conflicts.end()) return;
    reporter_.report(path / conflict->first,
                     R"({key} with the discipline "sharing", which serves all customers concurrently)",
                     {station.preemptive ? "cannot be true"
                                         : (station.patience.has_value() ? "would have no effect" : "cannot be used")});
  }

  const NetworkSpec& spec_;
  ProblemReporter& reporter_;
  ValueValidator values_;
  FlowValidator flow_;
  NameIndex source_names_;
  NameIndex station_names_;
  int selection_depth_ = 0;
};

}  // namespace

void validate_spec(const NetworkSpec& spec, UnreadLists unread_lists, ProblemReporter& reporter) {
  SpecValidator(spec, unread_lists, reporter).validate();
}

}  // namespace tickless::core
