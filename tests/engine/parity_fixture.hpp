#pragma once

#include <gtest/gtest.h>

#include <cmath>
#include <map>
#include <sstream>
#include <string>

#include "tickless/network.hpp"

namespace tickless {

/// Expects a run of `spec` to equal `fixture_text`, which tests/api/network/native-parity.test.js compares with the
/// JSON form of the model: a fingerprint, and then a path and a value for each metric.
inline void expect_fixture_report(const NetworkSpec& spec, const char* fixture_text) {
  const SimulationReport report = simulate(spec, {.seed = 7, .replication = 2});
  std::istringstream fixture(fixture_text);
  std::string text;
  ASSERT_TRUE(fixture >> text);
  EXPECT_EQ(report.fingerprint, std::stoull(text, nullptr, 16));
  std::map<std::string, double> expected;
  for (std::string path; fixture >> path >> text;) expected[path] = text == "null" ? -1 : std::stod(text);
  std::map<std::string, double> actual{{"now", report.now}, {"events", static_cast<double>(report.events)}};
  for (const auto& [path, value] : report.metrics) actual[path] = std::isnan(value) ? -1 : value;
  EXPECT_EQ(actual.size(), expected.size());
  for (const auto& [path, value] : expected) ASSERT_EQ(actual[path], value) << path;
  for (const auto& [path, tally] : report.tallies) EXPECT_EQ(tally.count(), expected.at(path + ".count"));
}

}  // namespace tickless
