#include "tickless/optimization/problem_compiler.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>
#include <set>
#include <utility>

#include "tickless/analysis/metric_table.hpp"
#include "tickless/model/expression_parser.hpp"
#include "tickless/optimization/formula_syntax.hpp"
#include "tickless/optimization/search_space.hpp"

namespace tickless::core::optimization {
namespace {

using WildcardKeys = std::vector<std::string>;

// One occurrence of a path in a formula, and the names that it matches, in their order.
struct PathUse {
  Index column = 0;
  bool is_summed = false;
  std::vector<std::pair<WildcardKeys, const std::string*>> matches{};

  [[nodiscard]] bool is_expanded() const { return !is_summed && !matches.empty() && !matches[0].first.empty(); }
};

class ProblemCompiler final : NameResolver {
 public:
  // If `metric_paths` is null, every unknown name is accepted, and the formulas that contain one are left out.
  ProblemCompiler(const ProblemSpec& spec, const std::vector<std::string>* metric_paths, ProblemReporter& reporter)
      : spec_(spec), metric_paths_(metric_paths), reporter_(reporter) {}

  std::optional<Problem> compile_all() {
    const double budget = spec_.max_replications;
    if (!(budget >= kMinReplicationBudget && budget <= kMaxReplicationBudget && budget == std::floor(budget))) {
      reporter_.report({"maxReplications"}, "must be an integer from {count} to {count}; got {}",
                       {kMinReplicationBudget, kMaxReplicationBudget, budget});
    }
    if (spec_.ranges.empty() || spec_.ranges.size() > kMaxVariableCount) {
      reporter_.report({"search"}, "must have 1 to {count} paths; got {count}",
                       {kMaxVariableCount, spec_.ranges.size()});
    }
    for (const ProblemSpec::Range& range : spec_.ranges) append_variable(range);
    if (reporter_.get_problem_count() > 0) return std::nullopt;
    compile_objective();
    for (Index index = 0; index < spec_.constraints.size() && reporter_.get_problem_count() == 0; ++index) {
      compile_constraint(index);
    }
    const auto column_count = static_cast<double>(problem_.metrics.size() + problem_.constraints.size());
    if (column_count * budget > kMaxStoredValueCount) {
      reporter_.report({"maxReplications"}, "must be at most {count} with {count} metrics and constraints; got {count}",
                       {std::floor(kMaxStoredValueCount / column_count), column_count, budget});
    }
    return reporter_.get_problem_count() > 0 ? std::nullopt : std::optional(std::move(problem_));
  }

 private:
  void append_variable(const ProblemSpec::Range& range) {
    const ModelPath path{"search", range.path};
    // The tolerance includes `max` in a range such as 0.1 to 0.3 by 0.1.
    const double value_count = range.values.empty() ? std::floor((range.max - range.min) / range.step + 1e-9) + 1
                                                    : static_cast<double>(range.values.size());
    if (!operand_indices_.emplace(range.path, problem_.variables.size()).second) {
      reporter_.report(path, "is searched twice");
    } else if (!(range.step > 0 && std::isfinite(range.step))) {
      reporter_.report(path, "must have a finite step above 0; got {}", {range.step});
    } else if (!(range.min <= range.max && std::isfinite(range.max - range.min))) {
      reporter_.report(path, "is an empty or infinite range, from {} to {}; min must be at most max",
                       {range.min, range.max});
    } else if (value_count > kMaxValueCount) {
      reporter_.report(path, "has {} values; the limit is {count}, so use a larger step",
                       {value_count, kMaxValueCount});
    } else {
      problem_.variables.push_back(
          {range.path, static_cast<int>(value_count), range.min, range.step, range.values, range.baseline_value});
    }
  }

  std::optional<Symbol> find_symbol(const std::string& name, Index column) override {
    const auto& summed_columns = syntax_.summed_columns;
    PathUse use{column, is_objective_ || std::count(summed_columns.begin(), summed_columns.end(), column) > 0};
    const auto append_match = [&](const std::string& path) {
      if (auto keys = match_path(name, path)) use.matches.emplace_back(std::move(*keys), &path);
    };
    for (const ProblemSpec::Range& range : spec_.ranges) append_match(range.path);
    if (use.matches.empty()) {
      has_metric_ = true;
      has_other_metric_ |= !name.ends_with(".serviceLevel");
      if (metric_paths_ != nullptr) std::for_each(metric_paths_->begin(), metric_paths_->end(), append_match);
      unknown_name_ = name;
      if (metric_paths_ != nullptr && use.matches.empty()) return std::nullopt;
    }
    uses_.push_back(std::move(use));
    return Symbol{Opcode::operand, static_cast<Index>(uses_.size() - 1)};
  }

  // A candidate has a `*` in each segment where the unknown name has one.
  void append_candidates(bool /*is_pool*/, TrivialVector<MessageArgument>& candidates) const override {
    if (metric_paths_ == nullptr) return;
    candidate_names_.clear();
    std::vector<std::string> paths = *metric_paths_;
    for (const ProblemSpec::Range& range : spec_.ranges) paths.push_back(range.path);
    for (std::string& path : paths) {
      for (std::size_t offset = 0, name_offset = 0; offset < path.size() && name_offset < unknown_name_.size();) {
        if (unknown_name_[name_offset] == '*') path.replace(offset, path.find('.', offset) - offset, "*");
        offset = std::min(path.find('.', offset), path.size()) + 1;
        name_offset = std::min(unknown_name_.find('.', name_offset), unknown_name_.size()) + 1;
      }
      const auto [entry, is_new] = candidate_names_.insert(path);
      if (is_new) candidates.push_back(*entry);
    }
  }

  // Returns the index of `path` among the operands, and registers it as a metric on the first call.
  Index intern_operand(const std::string& path) {
    const std::size_t variable_count = problem_.variables.size();
    const auto [entry, is_new] = operand_indices_.emplace(path, variable_count + problem_.metrics.size());
    if (!is_new) return static_cast<Index>(entry->second);
    const MetricTraits traits = metric_table_[metric_table_.intern_path(path)];
    problem_.metrics.emplace_back();
    const auto intern_related_metric = [&](MetricId metric_id) {
      if (metric_id == kInvalidIndex) return kInvalidIndex;
      return intern_operand(std::string(metric_table_[metric_id].path)) - static_cast<Index>(variable_count);
    };
    const Metric metric{path,
                        traits.absent_value,
                        traits.probability,
                        intern_related_metric(traits.count_id),
                        intern_related_metric(traits.mean_id),
                        intern_related_metric(traits.weight_id)};
    problem_.metrics[entry->second - variable_count] = metric;
    return static_cast<Index>(entry->second);
  }

  std::optional<Index> parse_formula(const std::string& text, const ModelPath& path) {
    const auto expression = parse_expression(text, ExpressionScope::formula, *this, *program_, path, reporter_);
    return expression ? std::optional(expression->position) : std::nullopt;
  }

  // Returns the formula at `position`, in which each expanded path is its match with `keys`.
  OperandFunction bind_formula(Index position, const WildcardKeys& keys) {
    std::vector<std::vector<Index>> bindings(uses_.size());
    for (std::size_t index = 0; index < uses_.size(); ++index) {
      for (const auto& [match_keys, path] : uses_[index].matches) {
        if (!uses_[index].is_expanded() || match_keys == keys) bindings[index].push_back(intern_operand(*path));
      }
    }
    return [program = program_, position, bindings](std::span<const double> operands) {
      std::vector<double> values(bindings.size());
      for (std::size_t index = 0; index < values.size(); ++index) {
        for (const Index operand_index : bindings[index]) values[index] += operands[operand_index];
      }
      return evaluate_formula(*program, position, values);
    };
  }

  void start_formula(const std::string& text, bool is_objective) {
    syntax_ = analyze_formula(std::string_view(text).substr(0, 4 * kMaxExpressionLength + 1));
    is_objective_ = is_objective;
    has_metric_ = false;
    has_other_metric_ = false;
    uses_.clear();
  }

  void compile_objective() {
    const ModelPath path{spec_.is_maximized ? "maximize" : "minimize"};
    start_formula(spec_.objective, true);
    if (syntax_.relation)
      return reporter_.report(path, "is a comparison, which belongs in constraints; got {}", {spec_.objective});
    if (const std::optional<Index> position = parse_formula(syntax_.left, path))
      problem_.objective = bind_formula(*position, {});
    problem_.objective_sign = spec_.is_maximized ? -1 : 1;
  }

  void compile_constraint(Index source_index) {
    const std::string& text = spec_.constraints[source_index];
    const ModelPath path{"constraints", source_index};
    start_formula(text, false);
    const std::optional<Index> left = parse_formula(syntax_.left, path);
    const std::size_t left_use_count = uses_.size();
    // Any other condition, such as `a != b`, is the constraint that its value is at least 1.
    const std::optional<Index> right = left ? parse_formula(syntax_.relation ? syntax_.right : "1", path) : left;
    if (!right) return;
    if (!syntax_.has_comparison || (has_metric_ && syntax_.relation.value_or(Relation::equal) == Relation::equal)) {
      return reporter_.report(path, "must be one comparison with <=, >=, < or >{key}; got {}",
                              {has_metric_ ? ", because its value is estimated" : "", text});
    }
    if (has_metric_ && metric_paths_ == nullptr) return;

    std::vector<Constraint>& constraints = has_metric_ ? problem_.constraints : problem_.exact_constraints;
    const std::vector<WildcardKeys> key_lists = list_common_keys();
    if (key_lists.empty()) return reporter_.report(path, "has paths whose * match no common key; got {}", {text});
    const std::size_t count = problem_.constraints.size() + problem_.exact_constraints.size() + key_lists.size();
    if (count > kMaxConstraintCount) {
      return reporter_.report(path, "raises the number of constraints to {count}; the limit is {count}",
                              {count, kMaxConstraintCount});
    }
    for (const WildcardKeys& keys : key_lists) {
      Constraint constraint{text,
                            bind_formula(*left, keys),
                            syntax_.relation.value_or(Relation::at_least),
                            bind_formula(*right, keys),
                            kUndefined,
                            !keys.empty(),
                            !has_other_metric_,
                            source_index};
      if (uses_.size() == left_use_count) constraint.threshold = evaluate_formula(*program_, *right, {});
      for (auto use = uses_.rbegin(); use != uses_.rend(); ++use) {
        if (use->is_expanded()) constraint.text = substitute_keys(constraint.text, use->column, keys);
      }
      constraints.push_back(std::move(constraint));
    }
  }

  // Returns the keys that every expanded path matches, or one empty list if no path is expanded.
  [[nodiscard]] std::vector<WildcardKeys> list_common_keys() const {
    std::optional<std::vector<WildcardKeys>> common_keys;
    for (const PathUse& use : uses_) {
      if (!use.is_expanded()) continue;
      std::vector<WildcardKeys> key_lists;
      for (const auto& [keys, path] : use.matches) {
        if (!common_keys || std::count(common_keys->begin(), common_keys->end(), keys) > 0) key_lists.push_back(keys);
      }
      common_keys = std::move(key_lists);
    }
    return common_keys.value_or(std::vector<WildcardKeys>(1));
  }

  const ProblemSpec& spec_;
  const std::vector<std::string>* metric_paths_;
  ProblemReporter& reporter_;
  Problem problem_;
  std::shared_ptr<ExpressionProgram> program_ = std::make_shared<ExpressionProgram>();
  MetricTable metric_table_;
  std::map<std::string, std::size_t> operand_indices_;
  // The state of the current formula.
  FormulaSyntax syntax_;
  std::vector<PathUse> uses_;
  bool is_objective_ = false;
  bool has_metric_ = false;
  bool has_other_metric_ = false;  // Other than a service level.
  std::string unknown_name_;
  // Owns the text that append_candidates() refers to.
  mutable std::set<std::string> candidate_names_;
};

}  // namespace

std::vector<Plan> list_pilot_plans(const ProblemSpec& spec, std::vector<Variable>& variables,
                                   ProblemReporter& reporter) {
  const std::optional<Problem> problem = ProblemCompiler(spec, nullptr, reporter).compile_all();
  if (!problem) return {};
  variables = problem->variables;
  std::vector<Plan> plans = list_initial_plans(*problem, 4);
  if (plans.empty()) reporter.report({"constraints"}, "on the searched paths exclude every plan that was tried");
  return plans;
}

std::optional<Problem> compile_problem(const ProblemSpec& spec, std::vector<std::string> metric_paths,
                                       ProblemReporter& reporter) {
  std::erase_if(metric_paths, [](const std::string& path) { return path.ends_with(kWeightSuffix); });
  return ProblemCompiler(spec, &metric_paths, reporter).compile_all();
}

}  // namespace tickless::core::optimization
