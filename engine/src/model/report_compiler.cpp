// Compiles the keys that add to the report.
#include <algorithm>
#include <cmath>
#include <map>

#include "tickless/model/section_compilers.hpp"

namespace tickless::core {
namespace {

// Accepts every path. validate_metric_paths() checks them against a report.
class OperandCollector final : public NameResolver {
 public:
  explicit OperandCollector(CompiledNetwork& network) : network_(network) {}

  std::optional<Symbol> find_symbol(const std::string& name, Index column) override {
    const auto [position, is_new] = indices.try_emplace(name, static_cast<Index>(indices.size()));
    if (is_new) network_.metric_operands.push_back({name, static_cast<Index>(network_.metrics.size()), column});
    return Symbol{Opcode::operand, position->second};
  }

  std::map<std::string, Index> indices;

 private:
  CompiledNetwork& network_;
};

// Returns "p99_9" for 99.9, with at most nine decimals.
std::string format_quantile_name(double percentage) {
  constexpr std::int64_t kScale = 1'000'000'000;
  const auto scaled_percentage = static_cast<std::int64_t>(std::floor(percentage * kScale + 0.5));
  std::string decimals = std::to_string(kScale + scaled_percentage % kScale).substr(1);
  decimals.erase(decimals.find_last_not_of('0') + 1);
  return 'p' + std::to_string(scaled_percentage / kScale) + (decimals.empty() ? "" : '_' + decimals);
}

}  // namespace

void compile_report(const NetworkSpec& spec, ValueCompiler& compiler) {
  CompiledNetwork& network = compiler.network;
  const ReportSpec& report = spec.report;
  network.time_target = spec.time_target;
  network.interval = report.interval.value_or(0);
  if (report.period) network.period_length = static_cast<Index>(std::floor(*report.period / network.interval + 0.5));
  if (report.group_by)
    network.group_attribute = compiler.symbols.require_attribute(*report.group_by, {"report", "groupBy"});
  network.has_exit_steps |= spec.time_target || network.has_segments();
  for (const double percentage : report.quantiles) {
    const std::string name = format_quantile_name(percentage);
    const bool is_standard = name == "p50" || name == "p90" || name == "p95" || name == "p99";
    if (is_standard || std::ranges::count(network.quantiles, name, &ReportEntry::name) > 0) continue;
    network.quantiles.push_back({name, percentage / 100});
  }
  OperandCollector operands(network);
  for (const auto& [name, text] : spec.metrics) {
    const auto expression = parse_expression(text, ExpressionScope::formula, operands, network.program,
                                             {"metrics", name}, compiler.reporter);
    network.metrics.push_back({name, 0, expression ? expression->position : 0});
  }
  for (const auto& [path, index] : operands.indices) network.sorted_metric_operands.push_back(index);
}

}  // namespace tickless::core
