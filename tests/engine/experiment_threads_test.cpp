#include <gtest/gtest.h>

#include <cmath>
#include <memory>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

#include "tickless/experiment.hpp"
#include "tickless/resource.hpp"

namespace tickless {
namespace {

struct ShopModel {
  Simulation& sim;
  Resource checkout_counter;
  Random random = sim.random("shop");

  void handle_arrival() {
    const double duration = random.exponential(1.5);
    sim.tally("duration").add(duration);
    sim.level("sales").add(1);
    if (duration > 9) sim.tally("long").add(duration);
    static_cast<void>(checkout_counter.use(duration, [](bool) {}));
    sim.schedule(random.exponential(1), &ShopModel::handle_arrival, this);
  }
};

ExperimentModel create_shop_model(double capacity) {
  return [capacity](Simulation& sim) {
    auto model = std::make_unique<ShopModel>(ShopModel{sim, Resource(sim, {.name = "till", .capacity = capacity})});
    sim.schedule(0, &ShopModel::handle_arrival, model.get());
    return model;
  };
}

NetworkSpec create_queue_spec(double servers) {
  return {.sources = {{.name = "door", .interarrival = Exponential{2}, .to = "desk"}},
          .stations = {{.name = "desk", .service = Exponential{1}, .servers = servers}}};
}

void throw_on_small_draw(Simulation& sim) {
  const double draw = sim.random("draws").exponential(1);
  if (draw < 0.3) throw std::runtime_error("the draw is too small");
  sim.tally("draw").add(draw);
}

// tests/api/experiment/native-parity.test.js runs the same models in JavaScript, against the same fixture.
void expect_matches_fixture(const std::string& name, const std::vector<ScenarioResult>& results) {
  std::istringstream fixture(
#include "../api/experiment/fixtures/native-parity.txt"
  );
  int row_count = 0;
  for (std::string row_name, path; fixture >> row_name >> path;) {
    std::vector<double> expected(8);
    for (double& number : expected) fixture >> number;
    if (row_name != name) continue;
    std::vector<double> actual;
    for (const ConfidenceInterval& interval :
         {static_cast<ConfidenceInterval>(results[0].metrics.at(path)), results[1].differences.at(path)}) {
      actual.insert(actual.end(), {interval.mean, interval.low, interval.high, static_cast<double>(interval.count)});
    }
    EXPECT_EQ(actual, expected) << path;
    ++row_count;
  }
  EXPECT_GT(row_count, 3);
}

TEST(Experiment, FunctionModelMatchesJavaScriptOnAnyNumberOfThreads) {
  for (const unsigned threads : {1U, 4U}) {
    const ExperimentOptions options{.replications = 40, .seed = 3, .until = 400, .warmup = 50, .threads = threads};
    expect_matches_fixture("shop", run_scenarios({create_shop_model(2), create_shop_model(3)}, options));
  }
}

TEST(Experiment, NetworkWithAQuantilePrecisionMatchesJavaScriptOnAnyNumberOfThreads) {
  for (const unsigned threads : {1U, 4U}) {
    const ExperimentOptions options{
        .precision = Precision{"system.time.p95", 0.03}, .seed = 3, .until = 400, .warmup = 50, .threads = threads};
    const std::vector<ScenarioResult> results = run_scenarios({create_queue_spec(1), create_queue_spec(2)}, options);
    expect_matches_fixture("network", results);
    EXPECT_TRUE(results[0].precise && results[1].precise);
  }
}

TEST(Experiment, AttachedNetworkHasTheMetricsOfASimulatedOne) {
  const CompiledNetwork network(create_queue_spec(1));
  const ExperimentOptions options{.replications = 5, .until = 100, .warmup = 10};
  const Estimate expected = run_experiment(network, options).metrics.at("system.time.p90");
  const Estimate actual =
      run_experiment([&](Simulation& sim) { attach(sim, network); }, options).metrics.at("system.time.p90");
  EXPECT_EQ(actual.values, expected.values);
  EXPECT_EQ(actual.high, expected.high);
  EXPECT_EQ(expected.values[4], simulate(network, {.replication = 4, .until = 100, .warmup = 10}).system.time.p90);
}

TEST(Experiment, ScenarioWithFailuresHasEstimatesOnlyIfTheyAreAllowed) {
  const ScenarioResult result = run_experiment(&throw_on_small_draw, {.threads = 3});
  ASSERT_FALSE(result.failures.empty());
  const Estimate& draw = result.metrics.at("tallies.draw.mean");
  EXPECT_TRUE(std::isnan(draw.mean) && std::isnan(draw.low) && std::isnan(draw.high));
  EXPECT_EQ(draw.count + result.failures.size(), 30U);
  EXPECT_TRUE(std::isnan(draw.values[result.failures[0].replication]));
  EXPECT_EQ(result.failures[0].message, "the draw is too small");

  const ScenarioResult allowed_failures_result = run_experiment(
      &throw_on_small_draw, {.precision = Precision{"tallies.draw.mean", 0.2}, .allow_failures = true, .threads = 3});
  EXPECT_NEAR(allowed_failures_result.metrics.at("tallies.draw.mean").mean, 1.3, 0.26);
  EXPECT_FALSE(allowed_failures_result.precise);
}

TEST(Experiment, DeadlockIsAFailureAndOverloadIsOneWarning) {
  const NetworkSpec deadlocking_spec{
      .sources = {{.name = "door", .rate = 5, .to = "a"}},
      .stations = {{.name = "a", .service = 1, .queue_capacity = 0, .when_full = WhenFull::block, .to = "b"},
                   {.name = "b", .service = 1, .queue_capacity = 0, .when_full = WhenFull::block, .to = "a"}}};
  NetworkSpec overloaded_spec = create_queue_spec(1);
  overloaded_spec.stations[0].service = 3;
  const auto results =
      run_scenarios({deadlocking_spec, overloaded_spec}, {.replications = 4, .until = 100, .threads = 2});
  ASSERT_EQ(results[0].failures.size(), 4U);
  EXPECT_EQ(results[0].failures[0].kind, ReplicationFailure::Kind::deadlock);
  EXPECT_EQ(results[1].warnings.size(), 1U);
}

TEST(Experiment, ExceptionFromOnProgressEndsTheExperiment) {
  std::uint32_t call_count = 0;
  const auto cancel_at_five = [&](const ExperimentProgress& progress) {
    EXPECT_EQ(progress.done, ++call_count);
    if (progress.done == 5) throw std::logic_error("cancelled");
  };
  const ExperimentOptions options{.replications = 1000, .until = 10, .threads = 4, .on_progress = cancel_at_five};
  EXPECT_THROW(static_cast<void>(run_experiment(create_queue_spec(1), options)), std::logic_error);
  EXPECT_EQ(call_count, 5U);
}

TEST(Experiment, ThrowsForInvalidOptions) {
  const std::vector<ExperimentOptions> cases{
      {.replications = 0, .until = 10},
      {.replications = 1'000'001, .until = 10},
      {.replications = 5, .precision = Precision{"events", 0.1}, .until = 10},
      {.precision = Precision{"events", 2}, .until = 10},
      {.precision = Precision{"events", 0.1, 50, 20}, .until = 10},
      {.precision = Precision{"evnts", 0.1}, .until = 10},
      {.until = -1},
      {.until = 10, .warmup = 10},
      {},
  };
  for (const ExperimentOptions& options : cases) {
    EXPECT_THROW(static_cast<void>(run_experiment(create_queue_spec(1), options)), Error) << &options - cases.data();
  }
  EXPECT_THROW(static_cast<void>(run_scenarios({})), Error);
}

}  // namespace
}  // namespace tickless
