#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "tickless/model/route_spec.hpp"
#include "tickless/model/value_spec.hpp"
#include "tickless/resource/step_schedule.hpp"

// A queueing network as typed data. The members correspond to the keys of the JSON format, and the paths in error
// messages use the JSON spelling.
namespace tickless {

/// (time, value) steps in ascending order from time 0.
struct ScheduleSpec {
  std::vector<core::StepSchedule::Step> steps;
  double repeat = 0;  ///< The period, or 0 if the last value lasts indefinitely.
};

/// A rate or a server count. It converts implicitly from a number and from a ScheduleSpec.
struct NumberOrSchedule {
  // NOLINTBEGIN(google-explicit-constructor)
  NumberOrSchedule(double constant) : constant(constant) {}
  NumberOrSchedule(ScheduleSpec schedule) : is_schedule(true), schedule(std::move(schedule)) {}
  // NOLINTEND(google-explicit-constructor)

  /// Returns the greatest value at any time.
  [[nodiscard]] double get_max_value() const;

  bool is_schedule = false;
  double constant = 0;
  ScheduleSpec schedule{};
};

/// No value, one value for all customers, or one for each source: `{{"walk-in", 5}, {"ambulance", Exponential{9}}}`.
template <class Value>
struct BySource {
  struct Entry {
    std::string source;
    Value value;
  };

  BySource() = default;
  // NOLINTBEGIN(google-explicit-constructor)
  template <std::convertible_to<Value> Argument>
  BySource(Argument&& value) : entries{{{}, std::forward<Argument>(value)}} {}
  BySource(std::vector<Entry> entries) : is_by_source(true), entries(std::move(entries)) {}
  BySource(std::initializer_list<Entry> entries) : is_by_source(true), entries(entries) {}
  // NOLINTEND(google-explicit-constructor)

  [[nodiscard]] bool has_value() const { return is_by_source || !entries.empty(); }

  bool is_by_source = false;
  std::vector<Entry> entries;  ///< Unless `is_by_source`, at most one, whose `source` is unused.
};

/// A state of a Markov-modulated Poisson process.
struct RateState {
  double rate;
  double duration;             ///< The mean time until the next state.
  std::vector<double> next{};  ///< The probability of each state; empty for the following one, in cyclic order.
};

template <class Value>
struct Named {
  std::string name;
  Value value;
};

/// Values for attributes or variables, which are evaluated in order.
using Assignments = std::vector<Named<BySource<ValueSpec>>>;
/// Numbers of units, by resource.
using Amounts = std::vector<Named<double>>;

/// Creates customers. Exactly one of `interarrival`, `rate`, `rate_states`, `times` and `saturated` is required.
struct SourceSpec {
  std::string name{};
  std::optional<ValueSpec> interarrival{};  ///< The time before each arrival, including the first.
  std::optional<NumberOrSchedule> rate{};   ///< Poisson arrivals per unit of time.
  std::vector<RateState> rate_states{};     ///< Bursty arrivals. In JSON, `rate.states`.
  std::vector<double> times{};              ///< Arrival times, in any order.
  bool saturated = false;                   ///< Sends a customer whenever its station could start one.
  std::int64_t batch = 1;                   ///< Customers per arrival.
  std::optional<std::int64_t> limit{};      ///< The maximum number of customers.
  Assignments attributes{};
  BySource<ValueSpec> priority{};  ///< Lower numbers are served first. The default is 0.
  BySource<RouteSpec> to{};
};

/// The policy of a full station for a customer from another station.
enum class WhenFull : std::uint8_t { reject, block };

/// The order of service within one priority, or processor sharing.
enum class QueueDiscipline : std::uint8_t { fifo, lifo, shortest, sharing };

/// The time that counts as uptime.
enum class UptimeClock : std::uint8_t { elapsed, busy };

struct FailureSpec {
  ValueSpec uptime;
  ValueSpec repair;
  UptimeClock clock = UptimeClock::elapsed;
  Amounts resources{};  ///< The repair crew.
};

/// Units that stations, repairs and processes share.
struct ResourceSpec {
  std::string name{};
  NumberOrSchedule capacity = 1;
  bool preemptive = false;
  std::optional<FailureSpec> failures{};
  std::optional<double> cost{};  ///< For one unit for one unit of time on duty.
};

/// One way to serve a customer.
struct AlternativeSpec {
  Amounts resources{};
  BySource<ValueSpec> service{};
  BySource<ValueSpec> priority{};
  double min_wait = 0;
};

struct BatchServiceSpec {
  std::optional<std::int64_t> min_size{};  ///< The default is `max_size`.
  std::int64_t max_size = 1;
  std::optional<double> timeout{};
};

struct SetupSpec {
  std::string attribute;
  BySource<ValueSpec> duration;
};

/// Servers and their wait queue. docs/flow-models.md describes the keys from `resources` on.
struct StationSpec {
  std::string name{};
  BySource<ValueSpec> service{};                 ///< It is drawn when the customer joins the station.
  std::optional<NumberOrSchedule> servers{};     ///< An integer, kUnlimited or a schedule.
  std::optional<std::int64_t> queue_capacity{};  ///< Excludes the customers in service.
  WhenFull when_full = WhenFull::reject;
  QueueDiscipline discipline = QueueDiscipline::fifo;
  bool preemptive = false;
  BySource<ValueSpec> patience{};  ///< The timeout of the wait for service to start.
  Amounts resources{};
  Amounts acquire{};
  std::vector<std::string> release{};
  std::vector<AlternativeSpec> alternatives{};
  BySource<ValueSpec> priority{};
  std::optional<std::string> wait_until{};
  Assignments assign_at_start{};
  Assignments assign{};
  BySource<ValueSpec> balk{};
  BySource<ValueSpec> timeout{};
  std::optional<BatchServiceSpec> batch_service{};
  std::optional<SetupSpec> setup{};
  std::optional<FailureSpec> failures{};
  std::optional<double> wait_target{};
  std::optional<double> cost{};
  BySource<RouteSpec> on_reject{};
  BySource<RouteSpec> on_renege{};
  BySource<RouteSpec> to{};  ///< The default is "exit".

  /// Returns whether `service` may be omitted.
  [[nodiscard]] bool is_service_optional() const;
  /// Returns the server count that applies if `servers` is omitted.
  [[nodiscard]] double get_default_server_count() const;
};

struct ReportSpec {
  std::optional<double> interval{};
  std::optional<double> period{};
  std::optional<std::string> group_by{};
  std::vector<double> quantiles{};  ///< In percent.
};

struct NetworkSpec {
  std::vector<ResourceSpec> resources{};
  std::vector<Named<double>> variables{};
  std::vector<SourceSpec> sources{};
  std::vector<StationSpec> stations{};
  std::optional<double> until{};  ///< The default end time of a run, including the warm-up.
  double warmup = 0;              ///< The default time at which statistics start.
  std::optional<double> time_target{};
  ReportSpec report{};
  std::vector<Named<std::string>> metrics{};  ///< Expressions over the paths of the report.
  bool has_injected_customers = false;        ///< Allows a model with no source. attach() sets it.
};

}  // namespace tickless
