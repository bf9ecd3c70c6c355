// Measures how often the 95% intervals of estimate_steady_state() contain the true values, and prints the table of
// docs/steady-state.md. Usage: steady_state_coverage [SEED_COUNT [RELATIVE_PRECISION [CASE_INDEX]]]
#include <cmath>
#include <cstdio>
#include <ctime>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "tickless/steady_state.hpp"

namespace {

using namespace tickless;

struct CoverageCase {
  std::string name;
  NetworkSpec spec;
  /// For M/M/1, whose time in system is exponential. Otherwise one very long run provides the true values.
  std::optional<double> mean_time{};
  double reference_end_time = 0;
};

NetworkSpec create_queue_spec(NumberOrSchedule rate, const ValueSpec& service, double server_count = 1) {
  return {.sources = {{.name = "door", .rate = std::move(rate), .to = "desk"}},
          .stations = {{.name = "desk", .service = service, .servers = server_count}}};
}

std::vector<CoverageCase> list_cases() {
  std::vector<CoverageCase> cases;
  for (const auto& [percent, backlog] : {std::pair{50, 0}, {50, 200}, {80, 200}, {90, 0}, {95, 0}}) {
    const double load = percent / 100.0;
    cases.push_back(
        {"M/M/1, load " + std::to_string(percent) + '%', create_queue_spec(load, Exponential{1}), 1 / (1 - load)});
    if (backlog == 0) continue;
    cases.back().name += ", initial backlog of " + std::to_string(backlog);
    cases.back().spec.sources.push_back({.name = "backlog", .times = {0}, .batch = backlog, .to = "desk"});
  }
  cases.push_back(
      {"Lognormal service, sd 2, load 60%", create_queue_spec(0.6, Lognormal{.mean = 1, .sd = 2}), {}, 1e8});
  const ScheduleSpec daily_rates{{{0, 0.1}, {480, 0.5}, {600, 0.9}, {720, 0.5}, {1080, 0.2}}, 1440};
  cases.push_back({"Daily cycle, peak load 112%", create_queue_spec(daily_rates, Exponential{5}, 4), {}, 1440 * 5e4});
  return cases;
}

void measure_coverage(const CoverageCase& coverage_case, unsigned seed_count, double relative_precision) {
  const CompiledNetwork network(coverage_case.spec);
  double true_mean = coverage_case.mean_time.value_or(0);
  double true_p99 = true_mean * std::log(100);
  if (!coverage_case.mean_time) {
    const SimulationReport report = simulate(network, {.seed = seed_count, .until = coverage_case.reference_end_time});
    true_mean = report.system.time.mean;
    true_p99 = report.system.time.p99;
  }
  const std::clock_t start_time = std::clock();
  double mean_count = 0;
  double p99_count = 0;
  double warmup_sum = 0;
  double until_sum = 0;
  for (unsigned seed = 0; seed < seed_count; ++seed) {
    const SteadyStateResult result = estimate_steady_state(network, {.metrics = {"system.time.mean", "system.time.p99"},
                                                                     .relative_precision = relative_precision,
                                                                     .seed = seed,
                                                                     .threads = 1});
    const auto is_covered = [&](const char* path, double true_value) {
      const Estimate& estimate = result.scenarios[0].metrics.at(path);
      return estimate.low <= true_value && true_value <= estimate.high;
    };
    mean_count += is_covered("system.time.mean", true_mean) ? 1 : 0;
    p99_count += is_covered("system.time.p99", true_p99) ? 1 : 0;
    warmup_sum += result.warmup;
    until_sum += result.until;
  }
  const double milliseconds = 1000.0 * static_cast<double>(std::clock() - start_time) / CLOCKS_PER_SEC;
  std::printf("| %s | %.1f%% | %.1f%% | %.0f | %.0f | %.0f ms |\n", coverage_case.name.c_str(),
              100 * mean_count / seed_count, 100 * p99_count / seed_count, warmup_sum / seed_count,
              until_sum / seed_count, milliseconds / seed_count);
  std::fflush(stdout);
}

}  // namespace

int main(int argument_count, char** arguments) {
  const auto seed_count = static_cast<unsigned>(argument_count > 1 ? std::stoul(arguments[1]) : 1000);
  const double relative_precision = argument_count > 2 ? std::stod(arguments[2]) : 0.3;
  std::vector<CoverageCase> cases = list_cases();
  if (argument_count > 3) cases = {cases.at(std::stoul(arguments[3]))};
  for (const CoverageCase& coverage_case : cases) measure_coverage(coverage_case, seed_count, relative_precision);
}
