#include "tickless/fit.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <string>
#include <vector>

namespace tickless::fit_test {

/// tests/api/fit/native-parity.test.js computes the same numbers in JavaScript.
const std::vector<double> kJavaScriptResults{
#include "../api/fit/fixtures/native-parity.inc"
};

double get_duration(int index) { return (index * 37 % 101 + 1) * (index * 53 % 89 + 1) / 1024.0; }

/// Returns the log of one worker who serves two activities in the order of arrival.
std::vector<LogEntry> create_log() {
  std::vector<LogEntry> log;
  double arrival = 0;
  double end = 0;
  for (int index = 0; index < 120; ++index) {
    arrival += 1.5 * get_duration(7 * index + 3);
    const double start = std::max(arrival, end);
    end = start + get_duration(index);
    log.push_back(
        {.activity = index % 3 == 0 ? "a" : "b", .arrival = arrival, .start = start, .end = end, .resource = "w"});
  }
  return log;
}

TEST(Fit, ProducesTheSameBitsAsJavaScript) {
  std::vector<double> values;
  std::vector<bool> censored;
  for (int index = 0; index < 30; ++index) {
    values.push_back(get_duration(index));
    censored.push_back(index % 5 == 0);
  }
  std::vector<double> results;
  for (const DistributionFit& fit : fit_distributions(values, censored))
    results.insert(results.end(), {fit.aic, fit.ks});
  for (const MetricValidation& row : validate_model(discover_model(create_log()), 3))
    results.insert(results.end(), {row.observed, row.mean});
  EXPECT_EQ(results, kJavaScriptResults);
}

TEST(Fit, ConvertsAFixedIntervalToASource) {
  const SourceSpec source = to_source_spec(fit_arrivals(std::vector{9.0, 3.0, 6.0, 12.0}).process);
  EXPECT_EQ(source.interarrival->parameters[0], 3);
}

TEST(Fit, RejectsInvalidInput) {
  EXPECT_THROW((void)fit_distributions(std::vector{1.0, -1.0}), Error);
  EXPECT_THROW((void)fit_distributions(std::vector{1.0}, {true}), Error);
  EXPECT_THROW((void)fit_arrivals(std::vector{1.0, 1.0}), Error);
  EXPECT_THROW((void)discover_model({}), Error);
  try {
    (void)discover_model(std::vector<LogEntry>{{.start = 5, .end = 4}});
    ADD_FAILURE();
  } catch (const Error& error) {
    EXPECT_STREQ(error.what(), "log[0].end must be from its start to 1e100; got 4");
  }
}

}  // namespace tickless::fit_test
