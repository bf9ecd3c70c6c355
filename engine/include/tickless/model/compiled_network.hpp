#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tickless/model/compiled_values.hpp"
#include "tickless/model/message.hpp"
#include "tickless/model/network_spec.hpp"
#include "tickless/model/schedule_integral.hpp"
#include "tickless/resource/resource.hpp"

// A validated network with its names resolved to indices. It is immutable, so any number of runs and threads share it.
// The members that a run reads are listed in model_transfer.hpp too.
namespace tickless::core {

/// A value for an attribute or a variable.
struct CompiledAssignment {
  Index target;
  bool is_variable;
  Selector value;
};

/// The scalar members of a source.
struct SourceRules {
  enum class Timing : std::uint8_t { interarrival, rate_schedule, rate_states, listed_times, saturated, injected };

  Timing timing = Timing::interarrival;
  Index interarrival = kInvalidIndex;  ///< A value index, for Timing::interarrival.
  Index stream = kInvalidIndex;        ///< For the two timings with rates.
  double limit = kUnlimited;
  double mean_rate = 0;  ///< For Timing::rate_states.
  std::uint32_t batch_size = 1;
  std::int32_t priority = 0;  ///< Of its arrival events, and of its customers unless there is a `priority_value`.
  Selector priority_value;
  Index route = kInvalidIndex;
  bool has_route = false;  ///< Whether the spec has `to`.

  /// Returns `limit` as an integer.
  [[nodiscard]] std::uint64_t get_max_count() const {
    return limit == kUnlimited ? ~0ULL : static_cast<std::uint64_t>(limit);
  }
};

struct CompiledRateState {
  double rate;
  double duration;
};

struct CompiledSource : SourceRules {
  std::string name;
  ScheduleIntegral rates;
  TrivialVector<CompiledRateState> rate_states;
  /// A row of cumulative probabilities for each of `rate_states`, and a last row for the initial state.
  TrivialVector<double> state_transitions;
  std::vector<double> times;  ///< Ascending.
  TrivialVector<Index> rows;  ///< The original index of each time; empty if they were already ascending.
  TrivialVector<CompiledAssignment> attributes;
};

/// The scalar members of a pool.
struct PoolRules {
  ResourceOptions options;
  FailureClock failure_clock = FailureClock::none;
  double unit_count = 0;  ///< The greatest capacity if it has failures or setups, and otherwise 0.
  Index uptime = kInvalidIndex;
  Index repair = kInvalidIndex;
  std::optional<double> cost;
  bool is_load_static = true;  ///< Whether the traffic equations determine its offered load.
};

/// A station's servers, or a shared resource. Pools are indexed with the stations first, and demands name pools.
struct CompiledPool : PoolRules {
  std::string name;
  ScheduleSpec schedule_spec;
  StepSchedule schedule;  ///< Empty if the capacity is constant.
  ScheduleIntegral capacity_integral;
  Demand repair_demand;
};

/// The optional steps of a visit. A station that has none runs on a fast path with no test for any of them.
struct StationSteps {
  bool should_check_capacity : 1 = false;
  bool should_read_sequence : 1 = false;
  bool should_order_queue : 1 = false;  ///< Priorities, preemption or a discipline other than FIFO.
  bool should_start_patience : 1 = false;
  bool should_start_timeout : 1 = false;
  bool should_share_servers : 1 = false;
  bool should_allocate_jointly : 1 = false;
  bool should_serve_batches : 1 = false;
  bool should_balk : 1 = false;
  bool should_end_branches : 1 = false;      ///< It is the join of a fork.
  bool should_run_start_steps : 1 = false;   ///< Assignments, a wait target, intervals or groups.
  bool should_run_end_steps : 1 = false;     ///< Assignments or releases.
  bool should_track_customers : 1 = false;   ///< Equals CompiledNetwork::has_exit_steps.
  bool should_log_visit : 1 = false;         ///< Set by a run, not by the compiler.
  bool should_notify_departure : 1 = false;  ///< Set by a run.

  bool operator==(const StationSteps&) const = default;
};

struct CompiledAlternative {
  Selector service;
  Selector priority;
};

/// The scalar members of a station.
struct StationRules {
  StationSteps steps;
  bool is_blocking_when_full = false;
  bool is_reachable = false;
  bool is_route_state_dependent = false;   ///< Its route may block a customer, or read the state of stations.
  bool is_condition_per_customer = false;  ///< Whether `condition` reads anything but variables.
  bool has_flow_keys = false;              ///< Equals StationSpec::is_service_optional().
  double queue_capacity = kUnlimited;
  std::optional<double> wait_target;
  Selector service;
  Selector patience;
  Selector timeout;
  Selector priority;
  Selector balk;
  Selector setup_time;
  Selector route;
  Selector reject_route;
  Selector renege_route;
  Index balk_stream = kInvalidIndex;
  Index condition = kInvalidIndex;  ///< An expression.
  Symbol setup_attribute;
};

struct CompiledStation : CompiledPool, StationRules {
  Demand demand;
  TrivialVector<CompiledAlternative> alternatives;  ///< Empty unless the spec has them.
  TrivialVector<CompiledAssignment> start_assignments;
  TrivialVector<CompiledAssignment> end_assignments;
  TrivialVector<Index> released_pools;
  TrivialVector<Index> saturated_sources;
};

struct CompiledAttribute {
  std::string name;
  ValueType type = ValueType::unknown;
};

struct CompiledVariable {
  std::string name;
  double initial_value = 0;
  TrivialVector<Index> dependent_stations;  ///< Those whose `waitUntil` reads it.
};

/// A name in the report, with the probability of a quantile or the position of a formula.
struct ReportEntry {
  std::string name;
  double probability = 0;
  Index expression = kInvalidIndex;
};

/// A path that a metric reads.
struct MetricOperand {
  std::string path;
  Index metric = 0;  ///< The first metric that reads it, and the column there.
  Index column = 0;
};

/// The means that determine the offered loads in one time window.
struct TrafficInputs {
  TrivialVector<double> arrival_rates;  ///< By source.
  TrivialVector<double> server_counts;  ///< By pool, excluding the mean number that are down.
};

/// The scalar members of a network.
struct NetworkRules {
  /// A customer's slots are its attributes, then its priority if that varies, and then the priorities of its visit.
  Index slot_count = 0;
  Index priority_slot = kInvalidIndex;
  Index first_visit_priority_slot = kInvalidIndex;  ///< In the queue, and then under each alternative.
  std::optional<double> time_target;
  double interval = 0;      ///< 0 if the report has no intervals.
  Index period_length = 0;  ///< In intervals, or 0 if they do not fold.
  std::optional<Symbol> group_attribute;
  bool has_exit_steps = false;  ///< Whether it has acquired units, forks, a time target, intervals or groups.
  bool can_hold_and_wait = false;
  bool has_cost = false;
  bool is_source_dependent = false;  ///< Whether any station has a `bySource`.
  bool is_random = false;            ///< Whether the seed can affect a run.
  /// Whether the probabilities of all routes and the rates of all sources are known before a run.
  bool is_traffic_static = true;
  std::optional<double> until;
  double warmup = 0;
};

struct CompiledNetwork : NetworkRules {
  /// Returns the value or route index that applies to the customers of `source_index`, or kInvalidIndex.
  [[nodiscard]] Index select_by_source(Selector selector, Index source_index) const {
    return selector.is_by_source() ? selector_tables[selector.table_offset + source_index] : selector.shared_index;
  }

  /// Returns the branches that the customers of `source_index` can take under the route `selector`.
  [[nodiscard]] std::span<const RouteBranch> get_branches(Selector selector, Index source_index) const {
    const Index route_index = select_by_source(selector, source_index);
    return route_index == kInvalidIndex ? std::span<const RouteBranch>() : routes[route_index].branches;
  }

  [[nodiscard]] Index get_source_count() const { return static_cast<Index>(sources.size()); }
  [[nodiscard]] Index get_station_count() const { return static_cast<Index>(stations.size()); }
  [[nodiscard]] Index get_pool_count() const { return static_cast<Index>(stations.size() + resources.size()); }
  [[nodiscard]] const CompiledPool& get_pool(Index index) const {
    return index < stations.size() ? stations[index] : resources[index - stations.size()];
  }
  [[nodiscard]] bool has_segments() const { return interval > 0 || group_attribute; }

  std::vector<CompiledSource> sources;
  CompiledSource injection_source;  ///< Of the customers that the host sends. Its index follows those of `sources`.
  std::vector<CompiledStation> stations;
  std::vector<CompiledPool> resources;
  std::vector<CompiledValue> values;
  std::vector<CompiledList> lists;
  std::vector<CompiledRoute> routes;
  CompiledRoute missing_route{.rule = RouteRule::missing};  ///< Of a source that a `bySource` omits.
  ExpressionProgram program;
  TrivialVector<SelectionCase> cases;
  TrivialVector<Index> selector_tables;
  std::vector<std::string> stream_names;
  std::vector<std::string> paths;  ///< For error messages.
  std::vector<std::string> texts;  ///< By text value: the empty text, each source's name, and then the others.
  std::vector<CompiledAttribute> attributes;
  std::vector<CompiledVariable> variables;
  std::vector<ReportEntry> quantiles;
  std::vector<ReportEntry> metrics;
  std::vector<MetricOperand> metric_operands;
  TrivialVector<Index> sorted_metric_operands;  ///< By path.

  /// The reason why a run without an end time cannot terminate; empty if the run can terminate.
  Message endless_cause;
  /// Stations with no route to the exit. Rejection, a timeout or a deadlock may still end a run among them.
  TrivialVector<Index> closed_loop;
  /// The offered loads of the unbounded window, which every window with the same inputs reuses.
  TrafficInputs default_traffic_inputs;
  TrivialVector<double> default_offered_loads;
};

}  // namespace tickless::core
