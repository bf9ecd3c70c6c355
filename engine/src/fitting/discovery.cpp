#include "tickless/fitting/discovery.hpp"

#include <set>
#include <string_view>
#include <utility>

#include "arrival_process.hpp"
#include "class_models.hpp"
#include "delay_estimation.hpp"
#include "observed_metrics.hpp"

namespace tickless::core::fitting {
namespace {

/// Issues names that are unique, short enough, and not keywords of a route.
class UniqueNames {
 public:
  std::string create_name(std::string base_name) {
    constexpr std::size_t kMaxLength = 180;
    if (base_name.size() > kMaxLength) {
      std::size_t length = kMaxLength;
      while (length > 0 && (static_cast<unsigned char>(base_name[length]) & 0xc0U) == 0x80U)
        --length;  // UTF-8 continuation.
      base_name.resize(length);
    }
    if (base_name.find_first_not_of(" \t\r\n") == std::string::npos) base_name = "unnamed";
    std::string name = base_name;
    for (int suffix = 2; !used_names_.insert(name).second; ++suffix) name = base_name + " " + std::to_string(suffix);
    return name;
  }

 private:
  std::set<std::string> used_names_{"exit", "bySource", "shortestQueue", "roundRobin", "if",
                                    "then", "else",     "switch",        "cases",      "default",
                                    "fork", "join",     "joinCount",     "__proto__"};
};

/// Returns the longest queue, or no value if no customer was rejected.
std::optional<std::int64_t> estimate_queue_capacity(const CaseLog& log, std::size_t activity,
                                                    const Occupancy& occupancy) {
  const StepIndices& indices = log.steps_by_activity[activity];
  if (std::none_of(indices.begin(), indices.end(),
                   [&](auto index) { return log.steps[index].outcome == StepOutcome::rejected; }))
    return {};
  std::uint32_t max_count = 0;
  occupancy.visit_segments(
      [&](const OccupancySegment& segment) { max_count = std::max(max_count, segment.waiting_count); });
  return max_count;
}

class ModelBuilder {
 public:
  ModelBuilder(EventLog log, DayLength day_length) : log_(std::move(log)), activity_count_(log_.activity_names.size()) {
    // A log whose times are all equal has no scale.
    if (log_.window.get_length() == 0) log_.window.end += std::max(1.0, std::fabs(log_.window.end));
    grids_ = list_period_grids(log_.window, day_length);
    model_.warnings = log_.warnings;
    UniqueNames source_names;
    for (const std::string& name : log_.class_names) names_.sources.push_back(source_names.create_name(name));
    for (const std::string& name : log_.activity_names) station_names_.push_back(unique_names_.create_name(name));
  }

  DiscoveredModel build_model() && {
    std::vector<DiscoveredStation> stations = create_stations();
    const RouteEstimator routes(log_, names_);
    for (std::size_t activity = 0; activity < activity_count_; ++activity) {
      DiscoveredStation& station = stations[activity];
      station.service = fit_service(log_, activity, names_);
      station.patience = fit_abandonment_timeout(log_, activity, names_);
      station.to = routes.estimate_station_route(activity, StepOutcome::served);
      if (!station.patience.empty()) station.on_renege = routes.estimate_station_route(activity, StepOutcome::reneged);
      station.on_reject = routes.estimate_station_route(activity, StepOutcome::rejected);
      if (delays_[activity].mean > 0)
        model_.stations.push_back(create_delay_station(names_.destinations[activity], delays_[activity], station.name));
      model_.stations.push_back(std::move(station));
    }
    add_sources(routes);
    set_run_length();
    return std::move(model_);
  }

 private:
  /// Returns a station with its servers for each activity, and determines the resources, the delays and the priorities.
  std::vector<DiscoveredStation> create_stations() {
    const std::vector<Occupancy> occupancies = compute_activity_occupancies(log_);
    const PoolInputs inputs{log_, occupancies, grids_};
    std::vector<ServerPool> pools = find_worker_pools(inputs);
    std::vector<bool> has_workers(activity_count_);
    for (const ServerPool& pool : pools) {
      for (const std::size_t activity : pool.activities) has_workers[activity] = true;
    }
    ActivitySet other_activities;
    for (std::size_t activity = 0; activity < activity_count_; ++activity) {
      if (!has_workers[activity]) other_activities.push_back(activity);
    }
    for (ServerPool& pool : infer_server_pools(inputs, other_activities)) pools.push_back(std::move(pool));
    priorities_ = estimate_priorities(log_, pools);

    std::vector<PoolList> pools_by_activity(activity_count_);
    for (const ServerPool& pool : pools) {
      for (const std::size_t activity : pool.activities) pools_by_activity[activity].push_back(&pool);
    }
    std::vector<DiscoveredStation> stations;
    std::size_t delay_count = 0;
    for (std::size_t activity = 0; activity < activity_count_; ++activity) {
      const std::string& name = station_names_[activity];
      stations.push_back(
          {.name = name, .queue_capacity = estimate_queue_capacity(log_, activity, occupancies[activity])});
      delays_.push_back(estimate_delay(log_, activity, pools_by_activity[activity]));
      delay_count += delays_.back().mean > 0 ? 1 : 0;
      names_.destinations.push_back(delays_.back().mean > 0 ? unique_names_.create_name("before " + name) : name);
    }
    names_.destinations.emplace_back("exit");
    if (delay_count > 0) {
      model_.warnings.push_back(
          {"UNEXPLAINED_WAITS", "At " + std::to_string(delay_count) + " of " + std::to_string(activity_count_) +
                                    " activities, cases waited while servers were free. A station named \"before "
                                    "ACTIVITY\" adds that delay. It is copied from the log, so more servers do not "
                                    "shorten it, and the agreement of these waits is no evidence for the model."});
    }

    for (const ServerPool& pool : pools) {
      has_schedule_ |= pool.capacity.steps.size() > 1;
      const auto is_one_of_several = [&](std::size_t activity) {
        return pool.is_alternative && pools_by_activity[activity].size() > 1;
      };
      if (pool.activities.size() == 1 && !is_one_of_several(pool.activities[0])) {
        stations[pool.activities[0]].servers = pool.capacity;
        continue;
      }
      const std::string name = unique_names_.create_name("pool " + std::to_string(model_.resources.size() + 1));
      model_.resources.push_back({name, pool.capacity});
      for (const std::size_t activity : pool.activities) {
        (is_one_of_several(activity) ? stations[activity].alternatives : stations[activity].resources).push_back(name);
      }
    }
    return stations;
  }

  void add_sources(const RouteEstimator& routes) {
    std::vector<std::vector<double>> times_by_class(names_.sources.size());
    std::size_t departure_count = 0;
    for (const Case& item : log_.cases) {
      times_by_class[log_.steps[item.first_step_index].class_index].push_back(item.arrival_time);
      departure_count += item.departure_time <= log_.last_arrival_time ? 1 : 0;
    }
    const auto case_count = static_cast<double>(log_.cases.size());
    const double span = log_.last_arrival_time - log_.window.start;
    // If much of the work follows the last arrival, a run must continue until the network is empty.
    has_arrival_limit_ = span == 0 || static_cast<double>(departure_count) < 0.7 * case_count;
    const TimeWindow window{log_.window.start,
                            std::min(log_.window.end, log_.last_arrival_time + span / std::max(1.0, case_count - 1))};
    ArrivalHints hints{10 * log_.hidden_wait_count > log_.cases.size()};
    if (times_by_class.size() > 1 && span > 0) {
      std::vector<double> times;
      times.reserve(log_.cases.size());
      for (const Case& item : log_.cases) times.push_back(item.arrival_time);
      std::sort(times.begin(), times.end());
      ScheduleChoice choice = select_rate_schedule(times, window, grids_);
      if (choice.fit.score > 0) hints.pooled_schedule = std::move(choice);
    }
    for (std::size_t class_index = 0; class_index < times_by_class.size(); ++class_index) {
      std::vector<double>& times = times_by_class[class_index];
      std::sort(times.begin(), times.end());
      DiscoveredSource source{.name = names_.sources[class_index],
                              .arrivals = {},
                              .priority = priorities_[class_index],
                              .to = routes.estimate_source_route(class_index)};
      if (has_arrival_limit_) source.limit = static_cast<std::int64_t>(times.size());
      if (span > 0) {
        source.arrivals = fit_arrival_process(times, window, grids_, hints);
      } else {
        source.arrivals.process.interarrival.emplace();
      }
      const std::optional<FittedSchedule>& rate = source.arrivals.process.rate;
      has_schedule_ |= rate && rate->steps.size() > 1;
      for (const FitWarning& warning : source.arrivals.warnings)
        model_.warnings.push_back({warning.code, "Source \"" + source.name + "\": " + warning.message});
      model_.sources.push_back(std::move(source));
    }
  }

  void set_run_length() {
    model_.start_time = has_schedule_ ? grids_[0].origin : log_.window.start;
    const double span = log_.last_arrival_time - log_.window.start;
    if (!has_arrival_limit_) {
      const double idle_time = log_.window.start - model_.start_time;
      model_.warmup = idle_time > 0.01 * span ? round_to_digits(idle_time) : 0;
      model_.until = round_to_digits(log_.last_arrival_time - model_.start_time, 6);
    }
    std::vector<double> mean_delays;
    mean_delays.reserve(delays_.size());
    for (const SampleMoments& delay : delays_) mean_delays.push_back(delay.mean);
    model_.observed_metrics = compute_observed_metrics(log_, has_arrival_limit_ ? kInfinity : log_.last_arrival_time,
                                                       station_names_, mean_delays);
  }

  CaseLog log_;
  std::size_t activity_count_;
  std::vector<PeriodGrid> grids_;
  UniqueNames unique_names_;  // Of stations and resources.
  ModelNames names_;
  std::vector<std::string> station_names_;  // By activity, as is `delays_`.
  std::vector<SampleMoments> delays_;
  std::vector<std::int32_t> priorities_;
  bool has_schedule_ = false;
  bool has_arrival_limit_ = false;
  DiscoveredModel model_;
};

}  // namespace

DiscoveredModel discover_model(EventLog log, DayLength day_length) {
  TICKLESS_ASSERT(!log.rows.empty() && log.activity_names.size() <= kMaxActivityCount &&
                  log.class_names.size() <= kMaxClassCount);
  return ModelBuilder(std::move(log), day_length).build_model();
}

}  // namespace tickless::core::fitting
