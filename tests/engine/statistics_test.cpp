#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <vector>

#include "tickless/random/samplers.hpp"
#include "tickless/statistics/tally.hpp"
#include "tickless/statistics/time_weighted_statistic.hpp"

namespace tickless::core {
namespace {

constexpr double kMaxDouble = std::numeric_limits<double>::max();

Tally create_tally(std::span<const double> values) {
  Tally tally;
  for (const double value : values) tally.add(value);
  return tally;
}

// Returns series with edge-case distributions, at lengths around the block size.
std::vector<std::vector<double>> generate_edge_case_series() {
  Generator generator;
  const std::vector<std::function<double()>> samplers{
      [&] { return sample_exponential(generator, 10); },
      [&] { return sample_bernoulli(generator, 0.6) != 0 ? 0 : sample_exponential(generator, 1e-3); },
      [&] { return sample_normal(generator, 0, 5); },
      [&] { return -sample_pareto(generator, 0.5, 1); },
      [&] { return std::floor(sample_normal(generator, 0, 20)); },
      [&] { return 1e15 + sample_poisson(generator, 3); },
      [&] { return sample_uniform(generator, 1000, 1010); },
      [&] { return sample_normal(generator, -1024, 1e-6); },
      [&] { return sample_normal(generator, 0, 1e-200); },
      [&] { return sample_normal(generator, 0, 1) * std::pow(10, sample_uniform(generator, -300, 300)); },
  };
  std::vector<std::vector<double>> series;
  for (const auto& sample : samplers) {
    for (const std::size_t size : {2U, 7U, 256U, 257U, 513U, 5000U}) {
      std::generate_n(std::back_inserter(series.emplace_back()), size, sample);
    }
  }
  return series;
}

void expect_matches_values(const Tally& tally, std::vector<double> values) {
  std::sort(values.begin(), values.end());
  const auto count = static_cast<double>(values.size());
  const double unit = floor_to_power_of_two(std::max(-values.front(), values.back()));
  const double median = values[values.size() / 2] / unit;
  double offset = 0;
  for (const double value : values) offset += (value / unit - median) / count;
  double square_sum = 0;
  for (const double value : values) square_sum += std::pow(value / unit - median - offset, 2);
  const double sd = std::sqrt(square_sum / (count - 1)) * unit;

  const Summary summary = tally.compute_summary();
  EXPECT_EQ(summary.count, count);
  EXPECT_EQ(summary.min, values.front());
  EXPECT_EQ(summary.max, values.back());
  EXPECT_NEAR(summary.mean, (median + offset) * unit, 1e-14 * unit);
  EXPECT_NEAR(summary.sd, sd, 1e-9 * sd);
  EXPECT_EQ(summary.p95, tally.quantile(0.95));
  for (std::size_t percent = 1; percent <= 100; percent += 9) {
    const double expected = values[(percent * values.size() + 99) / 100 - 1];
    const double max_error = std::min(std::fabs(expected) / 128, (values.back() - values.front()) / 63);
    const double tolerance = values.size() <= Tally::kBlockSize ? 0 : max_error;
    EXPECT_NEAR(tally.quantile(static_cast<double>(percent) / 100), expected, tolerance) << percent;
  }
}

Bytes compact_bytes(Bytes bytes) {
  EXPECT_TRUE(compact_sketch(bytes));
  return bytes;
}

TEST(Tally, MatchesASortedListOnEdgeCaseSeries) {
  for (const auto& values : generate_edge_case_series()) expect_matches_values(create_tally(values), values);
}

TEST(Tally, MergeEqualsAddingEveryValue) {
  for (auto values : generate_edge_case_series()) {
    const std::span<const double> span = values;
    Tally tally;
    tally.merge(create_tally(span.first(span.size() / 3)));
    tally.merge(Tally());
    tally.merge(create_tally(span.subspan(span.size() / 3)));
    expect_matches_values(tally, values);

    tally.merge(tally);
    const std::vector<double> copy = values;
    values.insert(values.end(), copy.begin(), copy.end());
    expect_matches_values(tally, values);
  }
}

TEST(Tally, HistogramCountsAreExact) {
  for (const auto& values : generate_edge_case_series()) {
    const Histogram histogram = create_tally(values).histogram(30);
    ASSERT_LE(histogram.counts.size(), 30U);
    std::vector<double> expected(histogram.counts.size());
    for (const double value : values) {
      std::size_t bin = 0;
      while (value >= histogram.start + static_cast<double>(bin + 1) * histogram.width) ++bin;
      ++expected.at(bin);
    }
    EXPECT_EQ(histogram.counts, expected) << values[0] << ' ' << values.size();
  }
}

TEST(Tally, PassesNistNumAcc4) {
  Tally tally;
  tally.add(10000000.2);
  for (int pair = 0; pair < 500; ++pair) {
    tally.add(10000000.1);
    tally.add(10000000.3);
  }
  EXPECT_EQ(tally.compute_summary().mean, 10000000.2);
  EXPECT_NEAR(tally.compute_summary().sd, 0.1, 1e-9);
}

TEST(Tally, IsExactOnSmallIntegersAndOnAConstant) {
  Tally integers;
  Tally constant;
  for (int index = 0; index < 1000; ++index) {
    integers.add(index % 100 - 9);
    constant.add(0.1);
  }
  EXPECT_EQ(integers.compute_summary().mean, 40.5);
  EXPECT_EQ(integers.compute_summary().p95, 85);
  EXPECT_EQ(integers.quantile(0.07), -3);
  EXPECT_EQ(constant.compute_summary().mean, 0.1);
  EXPECT_EQ(constant.compute_summary().sd, 0);
  EXPECT_EQ(constant.compute_summary().p50, 0.1);
}

TEST(Tally, ReturnsAnAtomExactlyAmongOtherValues) {
  for (const double point_mass : {10.0, 4.2, 601.0, -0.3}) {
    Tally tally;
    for (int index = 0; index < 1000; ++index)
      tally.add(index % 50 == 0 ? point_mass * (0.51 + index / 1000.0) : point_mass);
    EXPECT_EQ(tally.compute_summary().p50, point_mass);
    EXPECT_EQ(tally.compute_summary().p95, point_mass);
  }
}

TEST(Tally, HandlesTheExtremesOfTheDoubleRange) {
  Tally tally;
  for (int index = 0; index < 300; ++index) {
    for (const double value : {kMaxDouble, -kMaxDouble, -0.0, 5e-324}) tally.add(value);
  }
  EXPECT_NEAR(tally.compute_summary().mean, 0, kMaxDouble * 1e-15);
  EXPECT_NEAR(tally.compute_summary().sd / kMaxDouble, std::sqrt(600.0 / 1199), 1e-12);
  EXPECT_EQ(tally.quantile(0.2), -kMaxDouble);
  EXPECT_EQ(tally.compute_summary().p50, 0);
  EXPECT_EQ(tally.quantile(0.6), 5e-324);
  EXPECT_EQ(tally.compute_summary().p90, kMaxDouble);
  EXPECT_EQ(tally.histogram(2).counts, (std::vector<double>{300, 0, 600, 300}));
}

TEST(Tally, RejectsNonFiniteValuesAndReturnsNanForUndefinedStatistics) {
  Tally tally;
  EXPECT_FALSE(tally.add(std::numeric_limits<double>::quiet_NaN()));
  EXPECT_FALSE(tally.add(-std::numeric_limits<double>::infinity()));
  EXPECT_EQ(tally.count(), 0U);
  EXPECT_TRUE(std::isnan(tally.compute_summary().mean) && std::isnan(tally.compute_summary().p50));
  EXPECT_TRUE(tally.histogram(10).counts.empty());
  EXPECT_TRUE(tally.add(3));
  EXPECT_EQ(tally.compute_summary().p99, 3);
  EXPECT_TRUE(std::isnan(tally.compute_summary().sd));
  tally.reset();
  EXPECT_EQ(tally.count(), 0U);
}

TEST(SketchEncoding, CanonicalFormIsIndependentOfOrderAndPartition) {
  Generator generator;
  for (auto values : generate_edge_case_series()) {
    const Bytes expected = compact_bytes(create_tally(values).encode_sketch_bytes());
    std::sort(values.rbegin(), values.rend());
    Bytes merged_bytes;
    for (std::span<const double> remaining_values = values; !remaining_values.empty();) {
      const std::size_t size = std::min<std::size_t>(1 + sample_uniform_index(generator, 900), remaining_values.size());
      const Bytes partial_bytes = create_tally(remaining_values.last(size)).encode_sketch_bytes();
      remaining_values = remaining_values.first(remaining_values.size() - size);
      merged_bytes.insert(merged_bytes.end(), partial_bytes.begin(), partial_bytes.end());
      if (size % 2 == 0) merged_bytes = compact_bytes(merged_bytes);
    }
    EXPECT_EQ(compact_bytes(merged_bytes), expected) << values[0] << ' ' << values.size();
  }
}

TEST(SketchEncoding, BucketsBoundTheirValues) {
  for (auto values : generate_edge_case_series()) {
    QuantileSketch sketch;
    ASSERT_TRUE(decode_sketch(create_tally(values).encode_sketch_bytes(), sketch));
    std::sort(values.begin(), values.end());
    std::size_t rank = 0;
    for (const SketchBucket& bucket : sketch.list_buckets()) {
      ASSERT_LE(bucket.low, values.at(rank));
      rank += bucket.count;
      ASSERT_GE(bucket.high + std::fabs(bucket.high) * 0x1p-27, values.at(rank - 1));
    }
    EXPECT_EQ(rank, values.size());
  }
}

TEST(SketchEncoding, MutatedInputIsRejectedOrHasAStableCanonicalForm) {
  Generator generator;
  std::vector<double> values(300);
  for (double& value : values)
    value = std::round(sample_normal(generator, 0, 4)) + (generator.next() % 9 == 0 ? 1e-3 : 0);
  const Bytes original_bytes = create_tally(values).encode_sketch_bytes();
  int rejected_count = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    Bytes bytes = original_bytes;
    if (trial % 4 == 0) bytes.resize(1 + sample_uniform_index(generator, bytes.size()));
    bytes[sample_uniform_index(generator, bytes.size())] = static_cast<std::uint8_t>(generator.next());
    if (compact_sketch(bytes)) {
      ASSERT_EQ(compact_bytes(bytes), bytes);
    } else {
      ++rejected_count;
    }
  }
  EXPECT_GT(rejected_count, 200);
}

TEST(TimeWeightedStatistic, WeightsEachValueByItsDuration) {
  TimeWeightedStatistic level(10, 4);
  EXPECT_TRUE(std::isnan(level.compute_summary(10).mean));
  level.set(12, -1);
  level.set(15, 9);
  EXPECT_EQ(level.compute_area(20), 8 - 3 + 45);
  EXPECT_EQ(level.compute_summary(20).mean, 5);
  EXPECT_EQ(level.compute_summary(20).min, -1);
  EXPECT_EQ(level.compute_summary(20).max, 9);
}

TEST(TimeWeightedStatistic, ResetRetainsTheCurrentValue) {
  TimeWeightedStatistic busy_level;
  busy_level.set(8, 1);
  busy_level.reset(10);
  busy_level.set(14, 0);
  busy_level.set(17, 1);
  EXPECT_EQ(busy_level.compute_summary(20).mean, 0.7);
}

}  // namespace
}  // namespace tickless::core
