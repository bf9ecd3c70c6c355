// The native network API. network_state_test.cpp covers the run state beneath it.
#include "tickless/network.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <string>
#include <thread>
#include <vector>

#include "network_generator.hpp"
#include "parity_fixture.hpp"
#include "tickless/simulation.hpp"

namespace tickless {
namespace {

using Times = std::vector<double>;

// Returns when each visit to `station` ended, in customer order. The time is negated unless the customer was served.
Times list_end_times(const NetworkSpec& spec, std::string_view station = "desk") {
  std::map<std::uint64_t, double> end_times;
  const auto record_visit = [&](const Visit& visitor) {
    if (visitor.station != station) return;
    end_times[visitor.customer] = visitor.outcome == VisitOutcome::served ? visitor.left : -visitor.left;
  };
  EXPECT_EQ(simulate(spec, {.visit_log = record_visit}).reason, SimulationReport::Reason::empty);
  Times times;
  for (const auto& [customer, time] : end_times) times.push_back(time);
  return times;
}

NetworkSpec create_single_station(Times arrival_times, StationSpec station) {
  station.name = "desk";
  return {.sources = {{.name = "door", .times = std::move(arrival_times), .to = "desk"}}, .stations = {station}};
}

template <class Action>
std::optional<Error::Code> capture_error_code(Action action) {
  try {
    static_cast<void>(action());
  } catch (const Error& error) {
    return error.code();
  }
  return std::nullopt;
}

TEST(Network, ServesInTheOrderOfItsDiscipline) {
  EXPECT_EQ(list_end_times(create_single_station({0, 1, 2}, {.service = 4})), (Times{4, 8, 12}));
  EXPECT_EQ(list_end_times(create_single_station({0, 1, 2}, {.service = 4, .servers = 2})), (Times{4, 5, 8}));
  EXPECT_EQ(list_end_times(create_single_station({0, 1, 2}, {.service = 4, .discipline = QueueDiscipline::lifo})),
            (Times{4, 12, 8}));
  EXPECT_EQ(list_end_times(create_single_station({0, 2}, {.service = 4, .discipline = QueueDiscipline::sharing})),
            (Times{6, 8}));
}

TEST(Network, RejectsAtAFullStationOnlyAfterSimultaneousDepartures) {
  EXPECT_EQ(list_end_times(create_single_station({0, 1, 2, 10}, {.service = 10, .queue_capacity = 1})),
            (Times{10, 20, -2, 30}));
}

TEST(Network, ServesACustomerWhoseTimeoutCoincidesWithADeparture) {
  EXPECT_EQ(list_end_times(create_single_station({0, 1, 6}, {.service = 10, .patience = 4})), (Times{10, -5, 20}));
}

TEST(Network, ResumesTheRemainingServiceAfterAPreemptionOrAShift) {
  NetworkSpec spec = create_single_station({0, 1}, {.service = 5, .preemptive = true});
  spec.sources.push_back({.name = "urgent", .times = {3}, .priority = -1, .to = "desk"});
  EXPECT_EQ(list_end_times(spec), (Times{10, 15, 8}));
  StationSpec station{.service = 6, .servers = ScheduleSpec{.steps = {{0, 1}, {4, 0}}, .repeat = 10}};
  EXPECT_EQ(list_end_times(create_single_station({0, 1}, station)), (Times{6, 16}));
  station.preemptive = true;
  EXPECT_EQ(list_end_times(create_single_station({0, 1}, station)), (Times{12, 24}));
}

TEST(Network, ReportsTheStationsOfADeadlockUntilAServerIsAdded) {
  const auto create_station = [](const char* name, const char* destination_name) {
    return StationSpec{
        .name = name, .service = 5, .queue_capacity = 0, .when_full = WhenFull::block, .to = destination_name};
  };
  const NetworkSpec spec{
      .sources = {{.name = "door", .times = {0, 0, 0}, .to = RoundRobin{"a", "b", "c"}}},
      .stations = {create_station("a", "b"), create_station("b", "a"), create_station("c", "a")},
  };
  const SimulationReport report = simulate(spec, {.until = 50});
  EXPECT_EQ(report.reason, SimulationReport::Reason::deadlock);
  EXPECT_EQ(report.now, 5);
  EXPECT_EQ(report.deadlock, (std::vector<std::string>{"a", "b"}));

  Simulation sim;
  const Network network = attach(sim, spec);
  sim.run({.until = 6});
  EXPECT_EQ(network.report().deadlock, report.deadlock);
  network.set_capacity("a", 2);
  EXPECT_TRUE(network.report().deadlock.empty());
  EXPECT_TRUE(std::isnan(network.report().stations.at("a").offered_load));
}

TEST(Network, ReportsThePathAndTheCauseOfEachInvalidValue) {
  const std::vector<std::pair<StationSpec, std::string>> cases{
      {{}, "service is missing"},
      {{.service = -1}, "service must be 0 or more; got -1"},
      {{.service = NAN}, "service must be a finite number; got NaN"},
      {{.service = Exponential{-3}}, "service.mean must be above 0; got -3"},
      {{.service = Uniform{-1, 1}}, "service.min must be 0 or more; got -1"},
      {{.service = Triangular{1, 5, 4}}, "service.max must be at least mode (5); got 4"},
      {{.service = Sequence{{1, -2}}}, "service.values[1] must be 0 or more; got -2"},
      {{.service = Empirical{}}, "service.values must not be empty"},
      {{.service = {{"door", 1}, {"door", 2}}}, "service.bySource.door is defined twice"},
      {{.service = {{"dor", 1}}}, R"(service.bySource.dor names "dor", which is not a source; did you mean "door"?)"},
      {{.service = 1, .servers = 1.5}, "servers must be an integer; got 1.5"},
      {{.service = 1, .servers = ScheduleSpec{}}, "servers.steps must have from 1 to 1,000,000 steps; got 0"},
      {{.service = 1, .servers = ScheduleSpec{{{0, 1}, {5, 2}}, 5}},
       "servers.repeat must be later than the last step (5); got 5"},
      {{.service = 1, .queue_capacity = -1}, "queueCapacity must be 0 or more; got -1"},
      {{.service = 1, .to = "pharmacy"}, R"(to names "pharmacy", which is not a station; expected "desk" or "exit")"},
      {{.service = 1, .to = Probabilities{{"desk", 0.5}, {"exit", 0.4}}},
       "to must have probabilities that sum to 1; got 0.9"},
      {{.service = 1, .to = RoundRobin{}}, "to.roundRobin must not be empty"},
  };
  for (const auto& [station, message] : cases) {
    const std::vector<ModelProblem> problems = check_model(create_single_station({0}, station));
    ASSERT_EQ(problems.size(), 1U) << message;
    EXPECT_EQ(problems[0].message, "stations.desk." + message);
  }
}

TEST(Network, ThrowsAModelErrorForADuplicateName) {
  NetworkSpec spec = create_single_station({0}, {.service = 1});
  spec.stations.push_back(spec.stations[0]);
  try {
    const CompiledNetwork network(spec);
    FAIL();
  } catch (const ModelError& error) {
    EXPECT_EQ(error.code(), Error::Code::invalid_model);
    EXPECT_EQ(error.problems().at(0).path, "stations.desk");
    EXPECT_STREQ(error.what(), "stations.desk is defined twice");
  }
}

TEST(Network, ThrowsTheErrorCodeOfEachFailedRun) {
  const NetworkSpec endless_spec{.sources = {{.name = "door", .rate = 1}}};
  EXPECT_EQ(capture_error_code([&] { return simulate(endless_spec); }), Error::Code::endless_model);
  EXPECT_EQ(capture_error_code([&] { return simulate(endless_spec, {.until = 5, .warmup = 5}); }),
            Error::Code::invalid_argument);
  EXPECT_EQ(capture_error_code([] { return simulate(create_single_station({1, 2}, {.service = Sequence{{1}}})); }),
            Error::Code::sequence_exhausted);
  EXPECT_EQ(capture_error_code([] { return simulate(create_single_station({1.7e15}, {.service = 0.1})); }),
            Error::Code::invalid_argument);
}

TEST(Network, ComputesTheOfferedLoadOfAWindowWithoutARun) {
  const CompiledNetwork network({
      .sources = {{.name = "door", .rate = ScheduleSpec{{{0, 5}, {480, 0}}, 9600}, .to = "desk"}},
      .stations = {{.name = "desk", .service = 1}},
  });
  EXPECT_EQ(network.compute_offered_loads().at("desk"), 0.25);
  EXPECT_EQ(network.compute_offered_loads(0, 480).at("desk"), 5);
  EXPECT_EQ(network.compute_offered_loads(240, 720).at("desk"), 2.5);
}

TEST(Network, FreesTheServerWhenTheEndOfAServiceIsCancelled) {
  Simulation sim;
  const Network network = attach(sim, create_single_station({0, 0}, {.service = 10}));
  sim.run({.until = 4});
  EXPECT_EQ(network.count_waiting("desk"), 1);
  EXPECT_TRUE(sim.cancel(sim.peek()->id));
  EXPECT_EQ(sim.run().now, 14);
  EXPECT_EQ(network.report().system.reneged, 1);
}

TEST(Network, ListsItsStationsAsResourcesWithUniqueNames) {
  Simulation sim;
  const NetworkSpec spec = create_single_station({0}, {.service = 1});
  attach(sim, spec);
  EXPECT_EQ(capture_error_code([&] { return attach(sim, spec); }), Error::Code::invalid_argument);
  sim.run();
  EXPECT_EQ(sim.report().resources.get("desk").served, 1);
}

TEST(Network, BecomesStaleWhenItsVisitCallbackResetsTheSimulation) {
  Simulation sim;
  const NetworkSpec spec{.sources = {{.name = "door", .interarrival = 1, .to = "desk"}},
                         .stations = {{.name = "desk", .service = 0.5}}};
  const Network network = attach(sim, spec, {.visit_log = [&](const Visit&) { sim.reset(); }});
  EXPECT_EQ(sim.run({.until = 1e6}).reason, Reason::stopped);
  EXPECT_EQ(capture_error_code([&] { return network.report(); }), Error::Code::stale_object);
}

TEST(Network, ConservesTheCustomerCountAfterEachEvent) {
  double rejected_count = 0;
  double reneged_count = 0;
  for (unsigned seed = 0; seed < 80; ++seed) {
    SCOPED_TRACE(seed);
    Simulation sim;
    double visit_count = 0;
    const Network network = attach(sim, generate_network(seed), {.visit_log = [&](const Visit&) { ++visit_count; }});
    for (int time = 0; time <= 120; time += 3) {
      sim.run({.until = static_cast<double>(time)});
      const NetworkReport report = network.report();
      FlowReport total{};
      for (const auto& [name, station] : report.stations) {
        const double present_count = network.count_in_service(name) + station.waiting;
        ASSERT_EQ(station.arrived, station.served + station.reneged + present_count);
        ASSERT_FALSE(station.utilization + station.blocked > 1 + 1e-9);
        total.in_system += present_count;
        total.rejected += station.rejected;
        total.reneged += station.reneged;
        total.completed += station.served;
      }
      ASSERT_EQ(report.system.in_system, total.in_system);
      ASSERT_EQ(report.system.rejected, total.rejected);
      ASSERT_EQ(report.system.reneged, total.reneged);
      ASSERT_EQ(visit_count, total.completed + total.rejected + total.reneged);
    }
    rejected_count += network.report().system.rejected;
    reneged_count += network.report().system.reneged;
  }
  EXPECT_GT(std::min(rejected_count, reneged_count), 10);
}

// A visit log disables the fast path, and single steps disable the deferral of arrivals.
TEST(Network, HasTheSameFingerprintWhenLoggedAndStepped) {
  for (unsigned seed = 0; seed < 200; ++seed) {
    SCOPED_TRACE(seed);
    const CompiledNetwork model(generate_network(seed));
    Simulation stepped_sim;
    attach(stepped_sim, model, {.visit_log = [](const Visit&) {}});
    while (stepped_sim.run({.until = 120, .max_events = 1}).reason == Reason::max_events) continue;
    Simulation continuous_sim;
    attach(continuous_sim, model);
    continuous_sim.run({.until = 120});
    ASSERT_EQ(continuous_sim.fingerprint(), stepped_sim.fingerprint());
  }
}

// tests/api/network/native-parity.test.js runs the JSON form of this model against the same fixture.
NetworkSpec create_parity_model() {
  return {
      .sources = {{.name = "walk-in", .rate = ScheduleSpec{{{0, 0.2}, {50, 0.6}}, 100}, .to = "triage"},
                  {.name = "ambulance", .interarrival = Gamma{2, 9}, .batch = 2, .priority = -1, .to = "triage"}},
      .stations =
          {
              {.name = "triage",
               .service = {{"walk-in", Triangular{0, 1, 3}}, {"ambulance", Weibull{1.5, 1}}},
               .preemptive = true,
               .to = {{"walk-in", Probabilities{{"lab", 0.7}, {"exit", 0.3}}},
                      {"ambulance", ShortestQueue{"doctor", "lab"}}}},
              {.name = "lab",
               .service = Normal{2, 1},
               .servers = 2,
               .discipline = QueueDiscipline::sharing,
               .to = "doctor"},
              {.name = "doctor",
               .service = Lognormal{6, 3},
               .servers = ScheduleSpec{{{0, 3}, {40, 2}}, 80},
               .queue_capacity = 4,
               .when_full = WhenFull::block,
               .patience = Exponential{20}},
          },
      .until = 5000,
      .warmup = 130,
  };
}

TEST(Network, ReportsTheSameFingerprintAndMetricsAsJavaScript) {
  expect_fixture_report(create_parity_model(),
#include "../api/network/fixtures/native-parity.inc"
  );
}

TEST(Network, SharesOneCompiledModelBetweenThreads) {
  const CompiledNetwork model(create_parity_model());
  std::uint64_t fingerprint = 0;
  std::thread worker([&] { fingerprint = simulate(model).fingerprint; });
  const std::uint64_t expected = simulate(model).fingerprint;
  worker.join();
  EXPECT_EQ(fingerprint, expected);
}

}  // namespace
}  // namespace tickless
