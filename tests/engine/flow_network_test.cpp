// Flow models from a typed spec, and their exchange of customers, resources and variables with a simulation.
#include <gtest/gtest.h>

#include <array>
#include <string>
#include <vector>

#include "network_generator.hpp"
#include "parity_fixture.hpp"
#include "tickless/tickless.hpp"

namespace tickless::flow_network_test {
namespace {

NetworkSpec create_flow_parity_model() {
  return {
      .resources = {{.name = "bed", .capacity = 9, .cost = 0.2},
                    {.name = "doctor", .capacity = ScheduleSpec{{{0, 3}, {40, 2}}, 80}, .preemptive = true, .cost = 2},
                    {.name = "nurse", .capacity = 2, .failures = FailureSpec{Exponential{60}, 3}}},
      .variables = {{"admitted", 0}},
      .sources =
          {{.name = "patients",
            .rate = 0.25,
            .attributes = {{"acuity", Choice{.texts = {"red", "green"}, .weights = {1, 4}}}, {"size", "uniform(1, 2)"}},
            .priority = "acuity == 'red' ? 0 : 1",
            .to = "admit"},
           {.name = "samples", .saturated = true, .limit = 50, .attributes = {{"acuity", "'green'"}}, .to = "lab"}},
      .stations =
          {
              {.name = "admit",
               .acquire = {{"bed", 1}},
               .wait_until = "admitted >= 0",
               .assign_at_start = {{"admitted", "admitted + 1"}},
               .balk = "queueLength('admit') / 8",
               .on_reject = "xray",
               .to = "assess"},
              {.name = "assess",
               .service = Switch<ValueSpec>{"acuity", {{"red", "lognormal(9, 3)"}}, 4},
               .alternatives =
                   {{.resources = {{"doctor", 1}}},
                    {.resources = {{"nurse", 2}}, .service = "6 * size", .priority = "size - 1", .min_wait = 2}},
               .timeout = 14,
               .wait_target = 3,
               .on_renege = Switch<RouteSpec>{"acuity", {{"red", "review"}}, "exit"},
               .to = If{"size > 1.3", Fork{{"lab", "xray"}, "review", 2}, "review"}},
              {.name = "lab", .service = 5, .batch_service = BatchServiceSpec{2, 4, 3}, .cost = 1, .to = "review"},
              {.name = "xray",
               .service = 2,
               .setup = SetupSpec{"acuity", 1},
               .failures = FailureSpec{30, Uniform{1, 4}, UptimeClock::busy, {{"nurse", 1}}},
               .to = "review"},
              {.name = "review",
               .service = 1,
               .resources = {{"doctor", 1}},
               .release = {"bed"},
               .priority = 2,
               .assign = {{"size", "size * 2"}}},
          },
      .until = 1000,
      .warmup = 50,
      .time_target = 20,
      .report = {.interval = 40, .period = 80, .group_by = "acuity", .quantiles = {80}},
      .metrics = {{"profit", "50 * system.completed - cost"}},
  };
}

TEST(FlowNetwork, ReportsTheSameFingerprintAndMetricsAsJavaScript) {
  expect_fixture_report(create_flow_parity_model(),
#include "../api/network/fixtures/native-flow-parity.inc"
  );
}

// Requests both resources in every way that a process can, and returns them at the latest when it ends.
Task<> compete_for_resources(Simulation& sim, Resource first, Resource second) {
  Random random = sim.random("processes");
  const auto draw_time = [&] { return static_cast<double>(random.integer(0, 4)); };
  const std::array<ResourceAmount, 2> items{ResourceAmount(first, 2), second};
  for (int round = 0; round < 12; ++round) {
    const auto priority = static_cast<std::int32_t>(random.integer(-1, 2));
    const double timeout = draw_time();
    try {
      const auto winner =
          co_await sim.race(sim.acquire_all(items, {priority, timeout}),
                            sim.all(sim.acquire_any(items, {priority}), first.use(1, {priority})), sim.timeout(3));
      co_await sim.timeout(draw_time());
    } catch (const Interrupt&) {
      continue;
    }
  }
}

// Returns the fingerprint of a generated model that competes with processes.
std::uint64_t run_with_processes(const CompiledNetwork& model, std::uint64_t events_per_run) {
  Simulation sim;
  const Network network = attach(sim, model);
  const Resource first = network.get_resource("a");
  const Resource second = network.get_resource("b");
  const ProcessHandle process = sim.process(compete_for_resources(sim, first, second));
  sim.process(compete_for_resources(sim, second, first));
  sim.every(5, [&] { process.interrupt(); });
  while (sim.run({.until = 140, .max_events = events_per_run}).reason == Reason::max_events) continue;
  EXPECT_LE(sim.deadlock().size(), 2U);  // No demand queue is ever named.
  // A report costs more than the run, so only one of the two runs creates it.
  if (events_per_run > 1) {
    const FlowReport system = network.report().system;
    EXPECT_EQ(system.arrived, system.completed + system.rejected + system.reneged + system.in_system);
  }
  return sim.fingerprint();
}

TEST(FlowNetwork, GeneratedModelsBalanceAndAreIndependentOfStepping) {
  int valid_count = 0;
  for (unsigned seed = 0; seed < 30; ++seed) {
    SCOPED_TRACE(seed);
    if (!check_model(generate_flow_network(seed)).empty()) continue;
    ++valid_count;
    const CompiledNetwork model(generate_flow_network(seed));
    ASSERT_EQ(run_with_processes(model, 1), run_with_processes(model, 1'000'000));
  }
  EXPECT_GT(valid_count, 15);
}

TEST(FlowNetwork, ExchangesCustomersVariablesAndResourcesWithCode) {
  Simulation sim;
  const Network network = attach(
      sim, {.resources = {{.name = "clerk"}},
            .variables = {{"open", 0}},
            .sources = {{.name = "door", .times = {50}, .attributes = {{"size", 1}, {"kind", "'a'"}}, .to = "desk"}},
            .stations = {{.name = "desk", .service = "size", .resources = {{"clerk", 1}}, .wait_until = "open"}}});
  std::vector<std::string> departures;
  const auto remove_listener = network.on_departure("desk", [&, network](const Visit& visit) {
    departures.push_back(std::get<std::string>(visit.attributes.at("kind")) +
                         std::to_string(static_cast<int>(sim.now())));
    if (visit.customer == 1) network.send_customer("desk", {{"kind", "second"}}, {.source = "door"});
  });
  EXPECT_EQ(network.send_customer("desk", {{"size", 3.0}, {"kind", "first"}}), 1U);
  network.get_resource("clerk").use(4, nullptr);
  sim.schedule(2, [&] { network.set_variable("open", 1); });
  sim.schedule(20, remove_listener);
  sim.run();
  EXPECT_EQ(departures, (std::vector<std::string>{"first7", "second8"}));
  EXPECT_EQ(network.get_variable("open"), 1);
  EXPECT_EQ(network.report().system.completed, 3);
  EXPECT_THROW(network.send_customer("desk", {{"size", "large"}}), Error);
  EXPECT_THROW(network.send_customer("desk", {{"weight", 1.0}}), Error);
  EXPECT_THROW(network.set_variable("open", kUnlimited), Error);
  EXPECT_THROW(static_cast<void>(network.get_resource("desk")), Error);
}

}  // namespace
}  // namespace tickless::flow_network_test
