#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <vector>

#include "tickless/analysis/experiment_aggregator.hpp"
#include "tickless/random/samplers.hpp"
#include "tickless/statistics/tally.hpp"

namespace tickless::core {
namespace {

bool contains_value(const ConfidenceInterval& interval, double value) {
  return interval.low <= value && value <= interval.high;
}

ReplicationResult create_quantile_result(ExperimentAggregator& aggregator, const Tally& tally) {
  MetricTable& metrics = aggregator.get_metrics();
  return {.metric_ids = {metrics.intern_path("tallies.x.p95")},
          .values = {tally.quantile(0.95)},
          .sketches = {{metrics.intern_path("tallies.x"), tally.encode_sketch_bytes()}},
          .is_random = true};
}

// Returns the times in system of 40 consecutive customers of a stationary M/M/1 queue with service rate 1. Each is
// exponential with mean 1 / (1 - load), and they are strongly correlated.
Tally simulate_queue(Generator generator, double load) {
  Tally tally;
  double time = sample_exponential(generator, 1 / (1 - load));
  for (int customer = 0; customer < 40; ++customer) {
    tally.add(time);
    time = std::max(time - sample_exponential(generator, 1 / load), 0.0);
    time += sample_exponential(generator, 1);
  }
  return tally;
}

TEST(PooledQuantile, IntervalsAndDifferencesCoverTheTrueQuantileOfCorrelatedWaits) {
  constexpr int kTrialCount = 100;
  int interval_count = 0;
  int difference_count = 0;
  for (int seed = 0; seed < kTrialCount; ++seed) {
    ExperimentAggregator aggregator(2, 30, false);
    for (const ExperimentJob job : aggregator.take_jobs(60)) {
      const Tally tally =
          simulate_queue(Generator(seed, job.replication, "queue"), job.scenario_index == 0 ? 0.8 : 0.75);
      ASSERT_EQ(aggregator.record_result(job, create_quantile_result(aggregator, tally)), AggregatorStatus::ok);
    }
    const MetricId metric_id = aggregator.get_metrics().intern_path("tallies.x.p95");
    interval_count += contains_value(aggregator.get_interval(0, metric_id), 5 * std::log(20)) ? 1 : 0;
    difference_count += contains_value(aggregator.get_difference(1, metric_id), -std::log(20)) ? 1 : 0;
  }
  EXPECT_GE(interval_count, 90);
  EXPECT_GE(difference_count, 90);
}

TEST(ExperimentAggregator, ResultIsIndependentOfArrivalOrderAndDuplicates) {
  std::vector<Index> order(2000);
  std::iota(order.begin(), order.end(), 0);
  const auto aggregate_results = [&] {
    ExperimentAggregator aggregator(1, 2000, false);
    for (const Index replication : order) {
      const Tally tally = simulate_queue(Generator(0, replication, "queue"), 0.5);
      EXPECT_EQ(aggregator.record_result({0, replication}, create_quantile_result(aggregator, tally)),
                AggregatorStatus::ok);
    }
    const auto [mean, low, high, count] =
        aggregator.get_interval(0, aggregator.get_metrics().intern_path("tallies.x.p95"));
    return std::vector<double>{mean, low, high, static_cast<double>(count)};
  };
  const std::vector<double> expected = aggregate_results();
  std::reverse(order.begin(), order.end());
  order.insert(order.begin() + 10, order[3]);
  EXPECT_EQ(aggregate_results(), expected);
}

TEST(ExperimentAggregator, DoesNotIssueRecordedJobs) {
  ExperimentAggregator aggregator(1, 4, false);
  for (const Index replication : {0U, 2U})
    ASSERT_EQ(aggregator.record_result({0, replication}, {}), AggregatorStatus::ok);
  std::vector<Index> replications;
  for (const ExperimentJob job : aggregator.take_jobs(10)) replications.push_back(job.replication);
  EXPECT_EQ(replications, (std::vector<Index>{1, 3}));
}

// Returns how many of 200 intervals cover `expected_mean`, when each is replicated to a precision of 20%.
int count_covering_intervals(double expected_mean, const std::function<double(Generator&)>& sample) {
  const StoppingRule rule{.relative_error = 0.2, .min_count = 0, .max_count = 10'000};
  int count = 0;
  for (int seed = 0; seed < 200; ++seed) {
    Generator generator(seed, 0, "cost");
    RunningMean mean;
    ConfidenceInterval interval;
    while (interval.count < rule.max_count &&
           interval.count < rule.get_required_count(interval, mean.get_squared_skewness(), true)) {
      mean.add(sample(generator));
      interval = mean.get_skew_corrected_interval();
    }
    count += contains_value(interval, expected_mean) ? 1 : 0;
  }
  return count;
}

TEST(StoppingRule, CoversTheMeanOfARareCost) {
  for (const double probability : {0.05, 0.02, 0.001}) {
    const auto sample = [&](Generator& generator) { return 100 + 1000 * sample_bernoulli(generator, probability); };
    EXPECT_GE(count_covering_intervals(100 + 1000 * probability, sample), 180) << probability;
  }
}

TEST(StoppingRule, CoversTheMeanOfARareCostAddedToAVariableCost) {
  const auto sample = [](Generator& generator) {
    const double base_cost = sample_lognormal(generator, 100, 0.05);
    return base_cost + 1000 * sample_bernoulli(generator, 0.02);
  };
  EXPECT_GE(count_covering_intervals(120, sample), 180);
}

TEST(StoppingRule, CoversTheMeanOfALognormalCost) {
  for (const double sigma : {1.0, 2.0}) {
    const auto sample = [&](Generator& generator) { return sample_lognormal(generator, 100, sigma); };
    EXPECT_GE(count_covering_intervals(100, sample), 180) << sigma;
  }
}

TEST(MetricTable, ParsesPercentilesAndAbsentValuesFromPaths) {
  MetricTable metrics;
  const auto get_traits = [&](const char* path) {
    const MetricId metric_id = metrics.intern_path(path);
    return metrics[metric_id];
  };
  EXPECT_EQ(get_traits("system.time.p95").probability, 0.95);
  EXPECT_EQ(get_traits("tallies.a.b.p99_9").probability, 0.999);
  const MetricId summary_id = get_traits("tallies.a.b.p99_9").summary_id;
  EXPECT_EQ(metrics[summary_id].path, "tallies.a.b");
  for (const char* path : {"p95", "tallies.p95.mean", "resources.a.preempted", "a.p", "a.p100"}) {
    EXPECT_TRUE(std::isnan(get_traits(path).probability)) << path;
  }
  EXPECT_EQ(get_traits("resources.a.wait.count").absent_value, 0);
  EXPECT_TRUE(std::isnan(get_traits("resources.a.wait.mean").absent_value));
  EXPECT_TRUE(std::isnan(get_traits("stations.a.served").absent_value));
}

}  // namespace
}  // namespace tickless::core
