// The optimizer's state machine, for tickless/experiment.
#include "tickless/optimization/optimizer.hpp"

#include <emscripten/bind.h>

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "../marshalling.hpp"

namespace tickless::wasm {
namespace {

using core::Index;
using emscripten::val;
using namespace core::optimization;

template <class List, class Converter>
val map_to_js(const List& list, const Converter& convert) {
  val array = val::array();
  for (const auto& item : list) array.call<void>("push", convert(item));
  return array;
}

val convert_argument(const core::MessageArgument& argument) {
  return argument.is_text() ? val(std::string(argument.text)) : val(argument.number);
}

val convert_interval(const core::ConfidenceInterval& interval) {
  return copy_to_js(std::array{interval.mean, interval.low, interval.high, static_cast<double>(interval.count)});
}

/// Each member function that returns a val has its type in bindings/ts/experiment/optimize/engine.ts.
class OptimizerBinding final : core::ProblemReporter {
 public:
  /// Replaces the spec, and returns the pilot plans.
  val set_spec(const val& spec) {
    spec_ = {{},
             spec["objective"].as<std::string>(),
             spec["isMaximized"].as<bool>(),
             emscripten::vecFromJSArray<std::string>(spec["constraints"]),
             spec["maxReplications"].as<double>()};
    for (const val& range : emscripten::vecFromJSArray<val>(spec["ranges"])) {
      spec_.ranges.push_back({range["path"].as<std::string>(), range["min"].as<double>(), range["max"].as<double>(),
                              range["step"].as<double>(), copy_from_js<double>(NumberArray(range["values"])),
                              range["baselineValue"].as<double>()});
    }
    return map_to_js(list_pilot_plans(spec_, variables_, *this),
                     [this](const Plan& plan) { return convert_plan(plan); });
  }

  /// Starts the search, and returns the paths of the metrics that it requires.
  val start_search(const val& metric_paths, double seed) {
    std::optional<Problem> problem =
        compile_problem(spec_, emscripten::vecFromJSArray<std::string>(metric_paths), *this);
    if (!problem) return val::array();
    optimizer_ =
        std::make_unique<Optimizer>(std::move(*problem), static_cast<std::uint64_t>(static_cast<std::int64_t>(seed)),
                                    static_cast<Index>(spec_.max_replications));
    return map_to_js(get_problem().metrics, [](const Metric& metric) { return metric.path; });
  }

  val get_problems() const { return problems_; }

  val get_requests() const {
    return map_to_js(optimizer_->get_requests(), [this](const SimulationRequest& request) {
      val object = val::object();
      object.set("plan", convert_plan(request.plan));
      object.set("firstReplication", request.first_replication);
      object.set("replicationCount", request.replication_count);
      return object;
    });
  }

  void record_samples(Index request_index, const NumberArray& values, const val& sketches, bool has_failed) {
    Samples samples{copy_from_js<double>(values), {}, has_failed};
    for (const val& sketch : emscripten::vecFromJSArray<val>(sketches)) {
      samples.sketches.push_back(sketch.isUndefined() ? core::Bytes()
                                                      : copy_from_js<std::uint8_t>(NumberArray(sketch)));
    }
    optimizer_->record_samples(request_index, std::move(samples));
  }

  int get_phase() const { return static_cast<int>(optimizer_->get_context().phase); }
  val get_incumbent() const { return convert_summary(optimizer_->get_context().incumbent); }

  val get_history() const {
    return map_to_js(optimizer_->get_context().history,
                     [this](const auto& summary) { return convert_summary(summary); });
  }

  /// Returns the selected plan, the unmodified model, and then the runners-up.
  val get_estimates() const {
    const OptimizationOutcome& outcome = optimizer_->get_outcome();
    std::vector<PlanEstimate> estimates{outcome.best, outcome.baseline};
    estimates.insert(estimates.end(), outcome.runners_up.begin(), outcome.runners_up.end());
    return map_to_js(estimates, [this](const PlanEstimate& estimate) { return convert_estimate(estimate); });
  }

 private:
  void on_problem(const core::ModelPath& path, const core::Message& cause, std::uint32_t /*column*/) override {
    const val message = map_to_js(cause.arguments, convert_argument);
    message.call<void>("unshift", std::string(cause.format));
    val problem = val::object();
    problem.set("path", map_to_js(path.keys(), convert_argument));
    problem.set("cause", message);
    problems_.call<void>("push", problem);
  }

  [[nodiscard]] const Problem& get_problem() const { return optimizer_->get_context().problem; }

  // Returns the value of each range, and the index of each variable that has a list of values.
  [[nodiscard]] val convert_plan(const Plan& plan) const {
    std::vector<double> numbers(plan.begin(), plan.end());
    for (std::size_t index = 0; index < plan.size(); ++index) {
      if (variables_[index].values.empty()) numbers[index] = variables_[index].get_value(plan[index]);
    }
    return copy_to_js(numbers);
  }

  [[nodiscard]] val convert_summary(const PlanSummary& summary) const {
    val object = val::object();
    object.set("plan", convert_plan(summary.plan));
    object.set("objective", summary.objective);
    object.set("isFeasible", summary.is_feasible);
    if (summary.constraint_index != core::kInvalidIndex) {
      object.set("constraint", get_problem().constraints[summary.constraint_index].text);
      object.set("constraintValue", summary.constraint_value);
    }
    return object;
  }

  [[nodiscard]] val convert_estimate(const PlanEstimate& estimate) const {
    val object = val::object();
    object.set("plan", convert_plan(estimate.plan));
    object.set("objective", convert_interval(estimate.objective));
    object.set("difference", convert_interval(estimate.difference));
    object.set("isFeasible", estimate.is_feasible);
    object.set("constraints", map_to_js(estimate.constraints, [](const ConstraintEstimate& constraint) {
                 val item = val::object();
                 item.set("text", constraint.text);
                 item.set("sourceIndex", constraint.source_index);
                 item.set("value", convert_interval(constraint.value));
                 item.set("bound", constraint.bound);
                 item.set("shortfall", constraint.shortfall);
                 item.set("isSatisfied", constraint.is_satisfied);
                 return item;
               }));
    return object;
  }

  ProblemSpec spec_;
  std::vector<Variable> variables_;
  std::unique_ptr<Optimizer> optimizer_;
  val problems_ = val::array();
};

}  // namespace

EMSCRIPTEN_BINDINGS(optimizer) {
  emscripten::class_<OptimizerBinding>("Optimizer")
      .constructor<>()
      .function("setSpec", &OptimizerBinding::set_spec)
      .function("startSearch", &OptimizerBinding::start_search)
      .function("getProblems", &OptimizerBinding::get_problems)
      .function("getRequests", &OptimizerBinding::get_requests)
      .function("recordSamples", &OptimizerBinding::record_samples)
      .function("getPhase", &OptimizerBinding::get_phase)
      .function("getIncumbent", &OptimizerBinding::get_incumbent)
      .function("getHistory", &OptimizerBinding::get_history)
      .function("getEstimates", &OptimizerBinding::get_estimates);
}

}  // namespace tickless::wasm
