#include "tickless/flow/network_report.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "tickless/flow/pending_counts.hpp"
#include "tickless/flow/report_writer.hpp"
#include "tickless/model/validation.hpp"

namespace tickless::core {
namespace {

double to_double(std::uint64_t count) { return static_cast<double>(static_cast<std::int64_t>(count)); }

// Includes the source of injected customers.
std::span<const SourceState> get_sources(const NetworkState& state, const NetworkInstance& network) {
  return std::span(state.sources).subspan(network.first_source, network.model->get_source_count() + 1);
}

// Estimates the offered load from the run: the arrivals times the mean busy time per service, divided by the servers'
// time.
double estimate_load_from_services(const Resource& servers, double rejected_count, double now) {
  const ResourceStats stats = servers.get_stats(now);
  const double arrival_count = stats.arrived + rejected_count;
  if (arrival_count == 0 || servers.capacity == kUnlimited) return 0;
  // The utilization is undefined if the capacity has always been 0.
  return std::isnan(stats.utilization) ? kUnlimited : stats.utilization * arrival_count / std::max(stats.served, 1.0);
}

// The estimate for flow models, in which units may be held for much of a run: each held unit counts as a service, and
// the available time excludes downtime and overtime.
double estimate_load_from_holders(const Resource& pool, double rejected_count, double now) {
  const UsageAccumulator totals = pool.get_usage(now);
  // The unserved requests for several alternatives are divided among those in the same proportion as the served ones.
  const double start_count = to_double(pool.wait.count());
  const double share = totals.withdrawn == 0 ? 1 : start_count / (start_count + to_double(totals.withdrawn));
  const double unserved_count = share * (pool.get_queue_length() + to_double(totals.reneged) + rejected_count);
  const double busy_time = totals.in_use_integral - totals.blocked_integral;
  if (pool.capacity == kUnlimited || busy_time + unserved_count == 0) return 0;
  const double available_time = totals.duty_integral - totals.down_integral - totals.overtime_integral;
  if (!(available_time > 0)) return kUnlimited;
  const double service_count = std::max(to_double(totals.served) + pool.in_use, 1.0);
  return round_to_digits(busy_time / available_time * (1 + unserved_count / service_count), 9);
}

// An unlimited pool pays for the units held.
double compute_cost(const CompiledPool& pool, const UsageAccumulator& totals) {
  return pool.cost.value_or(0) * (totals.duty_integral < kUnlimited ? totals.duty_integral : totals.in_use_integral);
}

class NetworkReporter {
 public:
  NetworkReporter(const NetworkState& state, const Resources& resources, const NetworkInstance& network, double now,
                  ReportOptions options)
      : state_(state),
        resources_(resources),
        network_(network),
        model_(*network.model),
        now_(now),
        is_template_(options.is_template),
        pending_(state, resources, network, now, count_intervals()),
        writer_(model_, options) {}

  FlatReport write_report(std::span<const double> offered_loads) {
    FlowCounters total_counters;
    for (const SourceState& source : get_sources(state_, network_)) total_counters.merge_counters(source.counters);
    write_flow("system", total_counters, pending_.total, true);
    writer_.begin_section("sources");
    for (Index index = 0; index < model_.get_source_count(); ++index) {
      write_flow(model_.sources[index].name, state_.sources[network_.first_source + index].counters,
                 pending_.sources[index], true);
    }
    writer_.end_section();
    double total_cost = 0;
    write_pools(model_.get_pool_count(), [&](Index index) { total_cost += write_pool(index, offered_loads[index]); });
    if (model_.has_cost) writer_.write_number("cost", total_cost);
    if (!model_.variables.empty()) write_variables();
    if (model_.interval > 0) write_intervals();
    if (model_.group_attribute) write_groups();
    writer_.write_metrics(now_ - network_.origin);
    return std::move(writer_.report);
  }

 private:
  // An interval that would start at the current time, give or take rounding, is empty, and so is omitted.
  [[nodiscard]] Index count_intervals() const {
    if (model_.interval == 0) return 0;
    const double count = std::max(std::ceil((now_ - network_.origin) / model_.interval - kIntervalTolerance), 1.0);
    const Index max_count = model_.period_length > 0
                                ? model_.period_length
                                : get_max_segment_count(kMaxIntervalCount, model_.get_pool_count());
    return static_cast<Index>(std::min<double>(count, max_count));
  }

  // Calls `write_fields` in the section of each of the first `pool_count` pools.
  template <class WriteFields>
  void write_pools(Index pool_count, WriteFields write_fields) {
    writer_.begin_section("stations");
    for (Index index = 0; index <= pool_count; ++index) {
      if (index == model_.get_station_count() && !is_in_group_) {
        writer_.end_section();
        writer_.begin_section("resources");
      }
      if (index == pool_count) break;
      writer_.begin_section(model_.get_pool(index).name);
      write_fields(index);
      writer_.end_section();
    }
    writer_.end_section();
  }

  void write_flow(MessageArgument name, const FlowCounters& counters, const PendingCounts::Row& pending,
                  bool is_whole_run) {
    const double exit_count = to_double(counters.time.count() + counters.rejected + counters.reneged);
    writer_.begin_section(name);
    if (is_whole_run) writer_.write_number("inSystemAtStart", to_double(counters.present_at_start));
    writer_.write_fields({{"arrived", to_double(counters.arrived)},
                          {"completed", to_double(counters.time.count())},
                          {"rejected", to_double(counters.rejected)},
                          {"reneged", to_double(counters.reneged)},
                          {"inSystem", is_whole_run ? to_double(counters.count_present()) : pending.present_count}});
    writer_.write_summary("time", counters.time);
    if (model_.time_target)
      writer_.write_service_level(to_double(counters.within_target), exit_count + pending.overdue_count);
    writer_.end_section();
  }

  // Writes the time-weighted fields that intervals have too, and returns the cost.
  double write_usage(Index pool_index, const ResourceStats& stats, const UsageAccumulator& totals, double duration) {
    const CompiledPool& pool = model_.get_pool(pool_index);
    writer_.write_fields({{"utilization", stats.utilization},
                          {"meanInUse", stats.mean_in_use},
                          {"meanQueue", stats.mean_queue},
                          {"maxQueue", stats.max_queue},
                          {"down", stats.down},
                          {"overtime", stats.overtime}});
    if (pool_index < model_.get_station_count()) {
      writer_.write_fields(
          {{"blocked", stats.blocked}, {"setup", stats.setup}, {"throughput", divide_or_nan(stats.served, duration)}});
    }
    if (pool.cost) writer_.write_number("cost", compute_cost(pool, totals));
    return compute_cost(pool, totals);
  }

  void write_waits(Index station_index, const Tally& wait, const Tally& reneged_wait, std::uint64_t rejected_count,
                   std::uint64_t within_target_count, const PendingCounts::Row& pending) {
    writer_.write_summary("wait", wait);
    writer_.write_summary("renegedWait", reneged_wait);
    if (station_index >= model_.get_station_count()) return;
    writer_.write_number("rejected", to_double(rejected_count));
    if (!model_.stations[station_index].wait_target) return;
    writer_.write_service_level(to_double(within_target_count),
                                to_double(wait.count() + reneged_wait.count() + rejected_count) +
                                    pending.get_overdue_wait_count(station_index));
  }

  double write_pool(Index pool_index, double offered_load) {
    const Resource& pool = resources_[network_.first_resource + pool_index];
    const ResourceStats stats = pool.get_stats(now_);
    const double cost = write_usage(pool_index, stats, pool.get_usage(now_), now_ - pool.usage.start_time);
    writer_.write_fields({{"waiting", stats.waiting},
                          {"arrived", stats.arrived},
                          {"served", stats.served},
                          {"reneged", stats.reneged},
                          {"withdrawn", stats.withdrawn},
                          {"preempted", stats.preempted}});
    const StationState* station =
        pool_index < model_.get_station_count() ? &state_.stations[network_.first_station + pool_index] : nullptr;
    write_waits(pool_index, pool.wait, pool.reneged_wait, station != nullptr ? station->rejected_count : 0,
                station != nullptr ? station->within_target_count : 0, pending_.total);
    writer_.write_number("offeredLoad", offered_load);
    return cost;
  }

  void write_variables() {
    writer_.begin_section("variables");
    for (Index index = 0; index < network_.variables.size(); ++index) {
      const auto [mean, min, max] = network_.variables[index].compute_summary(now_);
      writer_.begin_section(model_.variables[index].name);
      writer_.write_fields({{"value", network_.variables[index].value()}, {"mean", mean}, {"min", min}, {"max", max}});
      writer_.end_section();
    }
    writer_.end_section();
  }

  // `usage` is empty for a group.
  void write_segment(const Segment& segment, const PendingCounts::Row& pending, std::span<const UsageAccumulator> usage,
                     double duration) {
    write_flow("system", segment.system, pending, false);
    write_pools(static_cast<Index>(segment.pools.size()), [&](Index index) {
      if (!usage.empty()) {
        write_usage(index, compute_resource_stats(usage[index], duration), usage[index], duration);
        writer_.write_number("meanCapacity",
                             divide_or_nan(usage[index].duty_integral - usage[index].overtime_integral, duration));
      }
      const VisitCounters& counters = segment.pools[index];
      if (index >= model_.get_station_count()) return writer_.write_summary("wait", counters.wait);
      writer_.write_fields({{"arrived", to_double(counters.arrived)},
                            {"served", to_double(counters.served)},
                            {"reneged", to_double(counters.reneged)}});
      write_waits(index, counters.wait, counters.reneged_wait, counters.rejected, counters.within_target, pending);
    });
  }

  void write_intervals() {
    const SegmentTable& table = network_.segments;
    const auto count = static_cast<Index>(pending_.intervals.size());
    const Segment empty_interval(model_, true);
    const double open_index = std::min(network_.get_interval_index(table.open_start_time), count - 1.0);
    writer_.report.shape_hash = count;
    writer_.begin_section("intervals", ReportKey::Kind::list);
    for (Index index = 0; index < count; ++index) {
      const Segment* interval = index < table.intervals.size() ? &table.intervals[index] : &empty_interval;
      std::optional<Segment> merged_interval;
      if (index == open_index || (index + 1 == count && table.intervals.size() > count)) {
        interval = &merged_interval.emplace(*interval);
        if (index == open_index) add_open_usage(*merged_interval);
        if (index + 1 == count && table.intervals.size() > count)
          add_outcomes(*merged_interval, table.intervals[count]);
      }
      const double end_time = (index + 1) * model_.interval;
      writer_.begin_section(is_template_ ? MessageArgument("*") : index);
      writer_.write_fields({{"start", index * model_.interval}, {"end", std::min(end_time, now_ - network_.origin)}});
      write_segment(*interval, pending_.intervals[index], interval->usage, interval->duration);
      writer_.end_section();
    }
    writer_.end_section();
  }

  void add_open_usage(Segment& interval) const {
    interval.duration += now_ - network_.segments.open_start_time;
    for (Index index = 0; index < interval.usage.size(); ++index) {
      interval.usage[index].add_difference(network_.segments.open_totals[index],
                                           resources_[network_.first_resource + index].get_usage(now_));
    }
  }

  static void add_outcomes(Segment& interval, const Segment& other_interval) {
    interval.system.merge_counters(other_interval.system);
    for (Index index = 0; index < interval.pools.size(); ++index)
      interval.pools[index].merge_counters(other_interval.pools[index]);
  }

  void write_groups() {
    const SegmentTable& table = network_.segments;
    const bool is_text = model_.group_attribute->type == ValueType::text;
    const auto write_group = [&](MessageArgument name, const Segment& group, Index position) {
      writer_.begin_section(name);
      write_segment(group, pending_.groups[position], {}, 0);
      writer_.end_section();
    };
    is_in_group_ = true;
    writer_.begin_section("groups");
    if (is_template_) write_group("*", Segment(model_, false), 0);
    for (Index position = 0; position < table.group_keys.size(); ++position) {
      const auto [value, group_index] = table.group_keys[position];
      const std::uint64_t hash =
          (std::bit_cast<std::uint64_t>(value) ^ (writer_.report.shape_hash + 1ULL)) * 0x9E3779B97F4A7C15;
      writer_.report.shape_hash = static_cast<std::uint32_t>(((hash ^ (hash >> 32U)) * 0x9E3779B97F4A7C15) >> 32U);
      write_group(is_text ? MessageArgument(network_.get_text(value)) : value, table.groups[group_index], position);
    }
    writer_.end_section();
  }

  const NetworkState& state_;
  const Resources& resources_;
  const NetworkInstance& network_;
  const CompiledNetwork& model_;
  double now_;
  bool is_template_;
  bool is_in_group_ = false;
  PendingCounts pending_;
  ReportWriter writer_;
};

}  // namespace

RunObservations observe_network(const NetworkState& state, const Resources& resources, const NetworkInstance& network,
                                double now, double warmup) {
  const CompiledNetwork& model = *network.model;
  RunObservations observations;
  for (Index index = 0; index < model.get_pool_count() && !network.has_modified_capacity; ++index) {
    const Resource& pool = resources[network.first_resource + index];
    const std::uint64_t rejected_count =
        index < model.get_station_count() ? state.stations[network.first_station + index].rejected_count : 0;
    observations.window = {pool.usage.start_time - network.origin, now - network.origin};
    const auto estimate_load =
        pool.is_joint || !model.is_traffic_static ? estimate_load_from_holders : estimate_load_from_services;
    observations.estimated_loads.push_back(estimate_load(pool, to_double(rejected_count), now));
  }
  const auto has_customers = [](const SourceState& source) {
    return source.counters.present_at_start + source.counters.arrived > 0;
  };
  if (std::ranges::none_of(get_sources(state, network), has_customers)) observations.empty_warmup = warmup;
  return observations;
}

FlatReport write_network_report(const NetworkState& state, const Resources& resources, const NetworkInstance& network,
                                double now, std::span<const double> offered_loads, ReportOptions options) {
  return NetworkReporter(state, resources, network, now, options).write_report(offered_loads);
}

}  // namespace tickless::core
