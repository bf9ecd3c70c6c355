#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <string>
#include <vector>

#include "tickless/analysis/pooled_ratio.hpp"
#include "tickless/steady_state.hpp"

namespace tickless::steady_state_test {

NetworkSpec create_queue_spec(NumberOrSchedule rate) {
  return {.sources = {{.name = "door", .rate = std::move(rate), .to = "desk"}},
          .stations = {{.name = "desk", .service = Exponential{1}}}};
}

// tests/api/experiment/steady-state.test.js expects the same numbers from JavaScript.
TEST(SteadyState, EstimateMatchesJavaScriptOnSeveralThreads) {
  const SteadyStateResult result = estimate_steady_state(create_queue_spec(ScheduleSpec{{{0, 0.2}, {12, 0.8}}, 24}),
                                                         {.relative_precision = 0.2, .replications = 10, .threads = 3});
  const Estimate& time = result.scenarios[0].metrics.at("system.time.mean");
  EXPECT_EQ((std::array{result.period, result.warmup, result.until, time.mean, time.high}),
            (std::array<double, 5>{24, 384, 3456, 2.419047371386485, 2.524183482047851}));
  EXPECT_TRUE(result.scenarios[0].precise);
}

TEST(SteadyState, OverloadedStationIsNamedInTheError) {
  try {
    static_cast<void>(find_warmup({create_queue_spec(50)}, {.until = 500}));
    FAIL() << "find_warmup did not throw";
  } catch (const Error& error) {
    EXPECT_EQ(error.code(), Error::Code::no_steady_state);
    EXPECT_NE(std::string(error.what()).find("the station \"desk\""), std::string::npos) << error.what();
  }
}

TEST(SteadyState, CommonPeriodOmitsAnIncommensurablePeriod) {
  EXPECT_EQ(core::find_common_period({}), 0);
  EXPECT_EQ(core::find_common_period({0, 480, 1440, 10'080}), 10'080);
  EXPECT_EQ(core::find_common_period({0.5, 0.2, 0.3}), 3);
  EXPECT_EQ(core::find_common_period({24, std::sqrt(2.0), 16}), 48);
}

TEST(PooledRatio, PseudoValuesAverageToTheRatioOfTheTotalsAndSkipFailures) {
  const double undefined = core::kUndefined;
  const std::vector<double> pseudo_values = core::compute_ratio_pseudo_values(
      std::array{1.0, 0.5, undefined, undefined}, std::array{10.0, 30.0, 0.0, undefined});
  EXPECT_NEAR((pseudo_values[0] + pseudo_values[1] + pseudo_values[2]) / 3, 25.0 / 40, 1e-15);
  EXPECT_TRUE(std::isnan(pseudo_values[3]));
}

TEST(Experiment, ReturnedFunctionProvidesMetricsAndBaselineSelectsTheSubtrahend) {
  const auto create_model = [](double price) -> ExperimentModel {
    return [price](Simulation& sim) {
      sim.schedule(2, [] {});
      return [&sim, price] { return CustomMetrics{{"revenue", price * sim.now()}}; };
    };
  };
  const auto results = run_scenarios({create_model(1), create_model(5)}, {.replications = 2, .baseline = 1});
  EXPECT_EQ(results[0].metrics.at("metrics.revenue").mean, 2);
  EXPECT_EQ(results[0].differences.at("metrics.revenue").mean, -8);
}

TEST(Experiment, EachReplicationOfANetworkGetsItsOwnVisitLog) {
  std::array<double, 3> visit_counts{};
  const auto create_visit_log = [&](std::size_t, std::uint32_t replication) {
    return [&visit_counts, replication](const Visit&) { ++visit_counts.at(replication); };
  };
  const ScenarioResult result =
      run_experiment(create_queue_spec(0.5), {.replications = 3, .until = 50, .create_visit_log = create_visit_log});
  EXPECT_EQ(std::vector(visit_counts.begin(), visit_counts.end()), result.metrics.at("system.completed").values);
}

}  // namespace tickless::steady_state_test
