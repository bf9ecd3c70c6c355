#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <set>
#include <vector>

#include "tickless/random/distribution.hpp"
#include "tickless/random/portable_math.hpp"

// The goodness-of-fit tests are in tests/api/random.
namespace tickless::core {
namespace {

constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
constexpr double kInfinity = std::numeric_limits<double>::infinity();

TEST(Generator, MatchesThePublishedXoshiro256PlusPlus) {
  Generator generator({1, 2, 3, 4});
  EXPECT_EQ(generator.next(), 41943041U);
  EXPECT_EQ(generator.next(), 58720359U);
  EXPECT_EQ(generator.next(), 3588806011781223U);
  EXPECT_EQ(generator.next(), 3591011842654386U);
}

TEST(Generator, MatchesThePublishedSplitmix64) {
  std::uint64_t state = 1477776061723855037U;
  EXPECT_EQ(splitmix64(state), 1985237415132408290U);
  EXPECT_EQ(splitmix64(state), 2979275885539914483U);
}

TEST(Generator, DistinctSeedsReplicationsAndNamesProduceDistinctStreams) {
  using namespace std::string_view_literals;
  std::set<std::uint64_t> draws;
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    for (std::uint64_t replication = 0; replication < 30; ++replication) {
      for (const auto name : {""sv, "\0"sv, "a"sv, "b"sv, "ab"sv, "ba"sv, "é"sv}) {
        Generator generator(seed, replication, name);
        EXPECT_EQ(generator, Generator(seed, replication, name));
        draws.insert({generator.next(), generator.next()});
      }
    }
  }
  EXPECT_EQ(draws.size(), 30U * 30 * 7 * 2);
}

TEST(PortableMath, MatchesTheStandardLibraryOverTheFullRange) {
  constexpr double kTolerance = 3 * std::numeric_limits<double>::epsilon();
  Generator generator;
  for (int i = 0; i < 100'000; ++i) {
    const double x = i % 2 == 0 ? sample_uniform(generator, -708, 709) : sample_uniform(generator, -1, 1);
    const double y = std::exp(x);
    ASSERT_NEAR(portable::exp(x), y, kTolerance * y) << x;
    ASSERT_NEAR(portable::log(y), std::log(y), kTolerance * std::fabs(std::log(y))) << y;
    ASSERT_NEAR(portable::log1p(y), std::log1p(y), kTolerance * std::log1p(y)) << y;
  }
  EXPECT_EQ(portable::exp(0), 1);
  EXPECT_EQ(portable::exp(-kInfinity), 0);
  EXPECT_EQ(portable::exp(kInfinity), std::numeric_limits<double>::max());
  EXPECT_EQ(portable::log(1), 0);
  EXPECT_EQ(portable::log(0), -kInfinity);
  EXPECT_DOUBLE_EQ(portable::log(1e-320), std::log(1e-320));
}

TEST(Ziggurat, TheTopLayerHasTheSameAreaAsTheBase) {
  const auto expect_equal_areas = [](const ziggurat::Widths& widths, auto density) {
    const double top_width = widths[ziggurat::kLayerCount - 1];
    EXPECT_NEAR(top_width * (1 - density(top_width)), widths[0] * density(widths[1]), 1e-13);
    EXPECT_TRUE(std::is_sorted(widths.rbegin(), widths.rend()));
  };
  expect_equal_areas(ziggurat::kExponential, [](double x) { return std::exp(-x); });
  expect_equal_areas(ziggurat::kNormal, [](double x) { return std::exp(-x * x / 2); });
}

TEST(Distribution, ValidationReturnsTheParameterIndexAndViolatedConstraint) {
  const auto expect_error = [](const Distribution& distribution, ParameterStatus status, std::size_t index) {
    EXPECT_EQ(distribution.validate_parameters().status, status) << describe_parameter_status(status);
    EXPECT_EQ(distribution.validate_parameters().index, index) << describe_parameter_status(status);
  };
  expect_error(Distribution(DistributionKind::kConstant, kNan), ParameterStatus::kNotFinite, 0);
  expect_error(Distribution(DistributionKind::kUniform, 0, kInfinity), ParameterStatus::kNotFinite, 1);
  expect_error(Distribution(DistributionKind::kUniform, -1e308, 1e308), ParameterStatus::kTooLarge, 0);
  expect_error(Distribution(DistributionKind::kUniform, 2, 1), ParameterStatus::kBelowMin, 1);
  expect_error(Distribution(DistributionKind::kInt, 1, 2.5), ParameterStatus::kNotInteger, 1);
  expect_error(Distribution(DistributionKind::kExponential, 0), ParameterStatus::kNotPositive, 0);
  expect_error(Distribution(DistributionKind::kNormal, 0, -1), ParameterStatus::kNegative, 1);
  expect_error(Distribution(DistributionKind::kTruncatedNormal, 1, 0, 2), ParameterStatus::kMinAboveMean, 2);
  expect_error(Distribution(DistributionKind::kLognormal, -1, 1), ParameterStatus::kNotPositive, 0);
  expect_error(Distribution(DistributionKind::kLognormal, kInfinity, kInfinity), ParameterStatus::kNotFinite, 0);
  expect_error(Distribution(DistributionKind::kTriangular, 1, 3, 2), ParameterStatus::kBelowMode, 2);
  expect_error(Distribution(DistributionKind::kGamma, 1, 0), ParameterStatus::kNotPositive, 1);
  expect_error(Distribution(DistributionKind::kPoisson, 1e16), ParameterStatus::kCountTooLarge, 0);
  expect_error(Distribution(DistributionKind::kBernoulli, 1.5), ParameterStatus::kNotProbability, 0);
  expect_error(Distribution(std::vector<double>{}), ParameterStatus::kEmpty, 0);
  expect_error(Distribution({1, 2, kNan}), ParameterStatus::kNotFinite, 2);
}

TEST(Distribution, ValidParametersProduceFiniteSamplesAtOrAboveTheLowerBound) {
  constexpr std::array kValues{-1e300, -3.0, 0.0, 5e-324, 1e-9, 1.0, 20.0, 1e15, 1e300};
  Generator generator;
  for (int kind = 0; kind < static_cast<int>(DistributionKind::kEmpirical); ++kind) {
    for (std::size_t i = 0; i < kValues.size() * kValues.size() * kValues.size(); ++i) {
      const Distribution distribution(static_cast<DistributionKind>(kind), kValues[i % 9], kValues[i / 9 % 9],
                                      kValues[i / 81]);
      for (int draw = 0; draw < 50 && distribution.validate_parameters().is_ok(); ++draw) {
        const double x = distribution.draw_sample(generator);
        ASSERT_TRUE(std::isfinite(x) && x >= distribution.get_lower_bound()) << kind << ' ' << i << ' ' << x;
      }
    }
  }
}

TEST(Distribution, ConstantDoesNotAdvanceTheGenerator) {
  Generator generator;
  EXPECT_EQ(Distribution(DistributionKind::kConstant, 4).draw_sample(generator), 4);
  EXPECT_EQ(generator, Generator());
}

TEST(Samplers, InvalidWeightsSumToNanAndZeroWeightsAreNeverSelected) {
  for (const auto& weights : std::vector<std::vector<double>>{{}, {0, 0}, {2, -1}, {1, kNan}, {1e308, 1e308}}) {
    EXPECT_TRUE(std::isnan(compute_total_weight(weights)));
  }
  const std::vector<double> weights{0, 1, 0, 3, 0};
  std::array<int, 5> selection_counts{};
  Generator generator;
  for (int i = 0; i < 40'000; ++i) {
    ++selection_counts.at(sample_weighted_index(generator, weights, compute_total_weight(weights)));
  }
  EXPECT_EQ(selection_counts[1] + selection_counts[3], 40'000);
  EXPECT_NEAR(selection_counts[1], 10'000, 350);
}

}  // namespace
}  // namespace tickless::core
