#include <gtest/gtest.h>

#include <cmath>
#include <string>
#include <vector>

#include "tickless/optimization/integer_program.hpp"
#include "tickless/optimization/optimizer.hpp"
#include "tickless/optimization/search_space.hpp"
#include "tickless/optimize.hpp"

namespace tickless::core::optimization::optimization_test {

class ProblemCounter final : public ProblemReporter {
  void on_problem(const ModelPath& /*path*/, const Message& /*cause*/, std::uint32_t /*column*/) override {}
};

TEST(Optimization, SelectsTheSamePlanOfANetworkOnAnyNumberOfThreads) {
  const auto create_model = [](const PlanParams& params) -> ExperimentModel {
    return tickless::NetworkSpec{
        .sources = {{.name = "door", .interarrival = Exponential{0.5}, .to = "desk"}},
        .stations = {{.name = "desk", .service = Exponential{1}, .servers = params.at("servers")}}};
  };
  OptimizationOptions options{.search = {{.path = "servers", .min = 1, .max = 5, .baseline_value = 5}},
                              .minimize = "servers",
                              .constraints = {"stations.desk.wait.p90 <= 0.9"},
                              .max_replications = 150,
                              .until = 30,
                              .threads = 1};
  const OptimizationResult result = optimize_model(create_model, options);
  EXPECT_EQ(result.params.at("servers"), 4);
  EXPECT_TRUE(result.feasible);
  EXPECT_EQ(result.baseline.value().difference.mean, 1);
  options.threads = 3;
  EXPECT_EQ(optimize_model(create_model, options).constraints[0].value.high, result.constraints[0].value.high);
  options.minimize = "server";
  EXPECT_THROW(static_cast<void>(optimize_model(create_model, options)), Error);
}

TEST(Optimization, IntegerProgramFindsTheCheapestCoverOfShifts) {
  // Shift i covers periods i to i + 2. Periods 1 and 5 share no shift, so no cover has fewer than 7 + 6 units.
  const std::vector<double> demands{2, 7, 4, 5, 3, 6, 1};
  IntegerProgram program{
      std::vector<IntegerProgram::Column>(5, {.cost = 1, .max = 20}), {}, [](const auto&) { return true; }};
  for (std::size_t period = 0; period < demands.size(); ++period) {
    program.rows.push_back({{}, demands[period]});
    for (std::size_t shift = 0; shift < 5; ++shift)
      program.rows.back().coefficients.push_back(period - shift < 3 ? 1 : 0);
  }
  Generator generator;
  int total = 0;
  for (const int offset : solve_integer_program(program, generator)) total += offset;
  EXPECT_EQ(total, 13);
}

// The samples are random, undefined or failed, so that the search takes its unusual paths.
TEST(Optimization, SearchKeepsItsBudgetAndExactConstraintsForArbitrarySamples) {
  Generator generator;
  for (std::uint64_t seed = 0; seed < 24; ++seed) {
    ProblemSpec spec{{}, "y + x.*", seed % 2 == 0, {"x.0 <= x.1"}, 50.0 + draw_index(generator, 200)};
    if (seed % 3 > 0) spec.constraints.emplace_back("z >= 0.5");
    for (int index = 2 + draw_index(generator, 8); index-- > 0;) {
      spec.ranges.push_back({"x." + std::to_string(index), 0, static_cast<double>(draw_index(generator, 6))});
    }
    ProblemCounter reporter;
    const Problem problem = compile_problem(spec, {"y", "z"}, reporter).value();
    Optimizer optimizer(problem, seed, static_cast<Index>(spec.max_replications));
    double replication_count = 0;
    while (!optimizer.get_requests().empty()) {
      const std::vector<SimulationRequest> requests = optimizer.get_requests();
      for (Index index = 0; index < requests.size(); ++index) {
        EXPECT_TRUE(requests[index].plan.empty() || problem.is_admissible(requests[index].plan));
        replication_count += requests[index].replication_count;
        Samples samples{std::vector<double>(requests[index].replication_count * problem.metrics.size()),
                        {},
                        generator.next_unit() < 0.05};
        for (double& value : samples.values) value = generator.next_unit() < 0.1 ? kUndefined : generator.next_unit();
        optimizer.record_samples(index, samples);
      }
    }
    EXPECT_LE(replication_count, spec.max_replications);
    EXPECT_TRUE(problem.is_admissible(optimizer.get_outcome().best.plan));
  }
}

TEST(Optimization, RandomTokenSequencesCompileOrReportAProblem) {
  const std::vector<std::string> tokens{"x.*", "x.0", "y", "m.*.*", "m[*]['é']", "sum", "(", ")", "<=", ">",
                                        "==",  "&&",  "?", ":",     "*",         "1",   "'", "é", " ",  "sum(x.*)"};
  Generator generator;
  int compiled_count = 0;
  for (int iteration = 0; iteration < 1500; ++iteration) {
    std::string text;
    for (int count = 1 + draw_index(generator, 5); count-- > 0;) {
      text += tokens[static_cast<std::size_t>(draw_index(generator, tokens.size()))];
    }
    ProblemCounter reporter;
    const auto problem = compile_problem({{{"x.0"}, {"x.1"}}, "y", false, {text + "<= y"}}, {"y", "m.a.é"}, reporter);
    EXPECT_EQ(problem.has_value(), reporter.get_problem_count() == 0) << text;
    if (!problem) continue;
    ++compiled_count;
    const std::vector<double> operands(2 + problem->metrics.size(), 1);
    EXPECT_FALSE(std::isnan(problem->constraints.at(0).compute_slack(operands))) << text;
  }
  EXPECT_GT(compiled_count, 50);
}

}  // namespace tickless::core::optimization::optimization_test
