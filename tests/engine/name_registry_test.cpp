// Tests of named streams, tallies and levels through the native API.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "spy_event.hpp"

namespace tickless::test {
namespace {

constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

TEST(Random, NameIdentifiesAnIndependentStreamThatResetRewinds) {
  Simulation sim({.seed = 5, .replication = 2});
  core::Generator expected(5, 2, "a");
  Random stream = sim.random("a");
  const double first_sample = stream.uniform();
  EXPECT_EQ(first_sample, expected.next_unit());
  for (int index = 0; index < 100; ++index) sim.random(std::to_string(index)).uniform();
  EXPECT_EQ(sim.random("a").uniform(), expected.next_unit());
  EXPECT_EQ(stream.uniform(), expected.next_unit());
  sim.reset();
  EXPECT_EQ(stream.uniform(), first_sample);
}

// tests/api/random/golden-values.js contains the same expected values.
TEST(Random, MatchesTheGoldenValuesOfTheJavaScriptApi) {
  Simulation sim({.seed = 2024, .replication = 3});
  Random random = sim.random("café");
  const std::vector<double> draws{random.uniform(),       random.exponential(6),   random.normal(10, 2),
                                  random.normal(0, 1, 2), random.lognormal(12, 5), random.triangular(1, 2, 7),
                                  random.gamma(0.5, 2),   random.weibull(1.5, 10), random.pareto(2.5, 1)};
  EXPECT_EQ(draws, (std::vector<double>{0.4956550291158852, 6.948456831700495, 9.734871394455446, 2.0105929987890634,
                                        11.420531484090914, 1.5000048845795582, 0.3902017906082177, 6.3329003219410795,
                                        1.2473904490214647}));
  const std::vector<std::int64_t> integers{random.integer(1, 1'000'000),
                                           random.poisson(4),
                                           random.poisson(1000),
                                           random.bernoulli(0.5) ? 1 : 0,
                                           random.choice(std::array{1, 2, 3, 4, 5}),
                                           random.choice(std::array{1, 2, 3}, std::array{1.0, 2.0, 3.0})};
  EXPECT_EQ(integers, (std::vector<std::int64_t>{307039, 2, 1028, 0, 1, 2}));
  std::array permutation{1, 2, 3, 4, 5};
  random.shuffle(permutation);
  EXPECT_EQ(permutation, (std::array{2, 4, 5, 3, 1}));

  Tally tally = sim.tally("samples");
  for (int iteration = 0; iteration < 10'000; ++iteration) {
    for (const double value : {random.exponential(1), random.normal(0, 1), random.lognormal(1, 2), random.gamma(0.5, 1),
                               random.weibull(2, 1), random.pareto(3, 1), static_cast<double>(random.poisson(12))}) {
      tally.add(value);
    }
  }
  const Summary summary = tally.summary();
  EXPECT_EQ((std::array{summary.mean, summary.sd, summary.p99}),
            (std::array{2.4104186068431876, 4.269207855136345, 17.0}));
}

TEST(Random, LognormalRecomputesSigmaWhenParametersChange) {
  Simulation sim;
  Random random = sim.random("");
  core::Generator generator;
  for (const auto [mean, sd] : {std::array{1.0, 2.0}, {1, 2}, {1, 3}, {4, 3}, {4, 0}}) {
    EXPECT_EQ(random.lognormal(mean, sd),
              core::Distribution(core::DistributionKind::kLognormal, mean, sd).draw_sample(generator));
  }
}

TEST(Random, ChoiceAndShuffleAcceptVectorsAndArrays) {
  Simulation sim;
  Random random = sim.random("items");
  const std::vector<std::string> items{"a", "b", "c", "d", "e", "f"};
  EXPECT_EQ(random.choice(items, std::array{0.0, 0.0, 0.0, 2.0, 0.0, 0.0}), "d");
  EXPECT_EQ(random.choice(std::array{7}), 7);
  auto shuffled_items = items;
  random.shuffle(shuffled_items);
  EXPECT_NE(shuffled_items, items);
  EXPECT_TRUE(std::ranges::is_permutation(shuffled_items, items));
}

TEST(Random, InvalidParameterThrowsWithoutAdvancingTheStream) {
  Simulation sim({.start_time = 3});
  Random random = sim.random("");
  EXPECT_EQ(capture_error_message([&] { random.normal(1, -2); }), "normal: sd must be 0 or more; got -2 (at time 3)");
  EXPECT_EQ(capture_error_message([&] { random.triangular(1, 5, 4); }),
            "triangular: max must be at least mode; got 4 (at time 3)");
  EXPECT_THROW(random.exponential(kNan), Error);
  EXPECT_THROW(random.integer(0, std::numeric_limits<std::int64_t>::max()), Error);
  EXPECT_THROW(random.choice(std::vector<int>{}), Error);
  EXPECT_THROW(random.choice(std::array{1, 2}, std::array{1.0}), Error);
  EXPECT_THROW(random.choice(std::array{1, 2}, std::array{0.0, 0.0}), Error);
  EXPECT_EQ(random.uniform(), core::Generator().next_unit());
}

TEST(Statistics, ResetStatsAppliesToTalliesAndLevels) {
  Simulation sim;
  Tally waits = sim.tally("wait");
  Level stock = sim.level("stock", 100);
  waits.add(50);
  sim.schedule(4, [&] { stock.set(8); });
  sim.schedule(10, [&] { sim.reset_stats(); });
  sim.schedule(15, [&] { sim.level("stock").add(-6); });
  sim.run({.until = 20});
  for (const double wait : {1, 2, 6}) sim.tally("wait").add(wait);

  EXPECT_EQ(waits.count(), 3);
  EXPECT_EQ(waits.summary().mean, 3);
  EXPECT_EQ(waits.quantile(0.5), 2);
  EXPECT_EQ(waits.histogram(2).counts, (std::vector<double>{2, 1}));
  EXPECT_EQ(stock.summary().mean, 5);
  EXPECT_EQ(stock.summary().max, 8);
}

TEST(Statistics, ReportListsObjectsInOrderOfCreationAfterTheWarmup) {
  Simulation sim;
  const Resource teller(sim, {.name = "teller"});
  const Resource unnamed_resource(sim);
  EXPECT_THROW(Resource(sim, {.name = "teller"}), Error);
  Tally sales = sim.tally("sales");
  sim.tally("refunds");
  sim.level("stock", 7);
  teller.use(15, nullptr);
  sim.every(5, [&] { sales.add(sim.now()); });
  sim.reset_stats_at(10);
  EXPECT_THROW(sim.reset_stats_at(-1), Error);
  sim.run({.until = 20});

  const Report report = sim.report();
  EXPECT_EQ(report.resources.get("teller").utilization, 0.5);
  EXPECT_EQ(report.resources[1].first, "resource 2");
  EXPECT_EQ(unnamed_resource.name(), "resource 2");
  EXPECT_EQ(report.tallies[0].second.mean, 17.5);
  EXPECT_EQ(report.levels.get("stock").mean, 7);
  EXPECT_THROW(static_cast<void>(report.tallies.get("missing")), Error);
}

TEST(Statistics, WarnsOfAnOverloadedResource) {
  Simulation sim;
  const Resource teller(sim, {.name = "teller"});
  sim.every(1, [&] { teller.use(2, nullptr); });
  sim.run({.until = 2000});
  ASSERT_EQ(sim.warnings().size(), 1U);
  EXPECT_EQ(sim.warnings()[0].code, SimulationWarning::Code::overloaded);
  EXPECT_EQ(sim.warnings()[0].resources, std::vector<std::string>{"teller"});
  EXPECT_TRUE(sim.deadlock().empty());
}

TEST(Statistics, InvalidValueThrowsAndLeavesStateUnchanged) {
  Simulation sim;
  Tally waits = sim.tally("wait");
  Level stock = sim.level("stock", 1);
  EXPECT_THROW(waits.add(kNan), Error);
  EXPECT_THROW(static_cast<void>(waits.quantile(95)), Error);
  EXPECT_THROW(static_cast<void>(waits.histogram(1)), Error);
  EXPECT_THROW(stock.add(kNan), Error);
  EXPECT_THROW(sim.level("other", kNan), Error);
  EXPECT_EQ(waits.count(), 0);
  EXPECT_EQ(stock.value(), 1);
}

TEST(Statistics, ExpiredHandleThrows) {
  std::optional<Simulation> sim(std::in_place);
  Tally waits = sim->tally("wait");
  Level stock = sim->level("stock");
  Random random = sim->random("");
  waits.add(1);
  sim->reset();
  EXPECT_EQ(sim->tally("wait").count(), 0);
  EXPECT_THROW(waits.add(1), Error);
  EXPECT_THROW(stock.set(1), Error);
  sim.reset();
  EXPECT_THROW(random.uniform(), Error);
}

}  // namespace
}  // namespace tickless::test
