#include "tickless/flow/report_writer.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace tickless::core {

ReportWriter::ReportWriter(const CompiledNetwork& model, ReportOptions options) : model_(model), options_(options) {
  report.values.reserve(128);
  operand_values_.resize(static_cast<Index>(model.metric_operands.size()));
  std::ranges::fill(operand_values_, std::numeric_limits<double>::quiet_NaN());
}

void ReportWriter::begin_section(MessageArgument name, ReportKey::Kind kind) {
  if (options_.should_list_keys) report.keys.push_back({name, static_cast<std::uint8_t>(path_lengths_.size()), kind});
  path_lengths_.push_back(static_cast<Index>(path_.size()));
  if (!operand_values_.empty()) append_to_path(name);
}

void ReportWriter::end_section() {
  path_.erase(path_lengths_.back());
  path_lengths_.pop_back();
}

void ReportWriter::write_number(MessageArgument name, double value) {
  report.values.push_back(std::isfinite(value) ? value : std::numeric_limits<double>::quiet_NaN());
  if (!options_.should_list_keys && operand_values_.empty()) return;
  begin_section(name, ReportKey::Kind::number);
  set_operand(report.values.back());
  end_section();
}

void ReportWriter::write_fields(std::initializer_list<Field> fields) {
  for (const auto [name, value] : fields) write_number(name, value);
}

void ReportWriter::write_summary(const char* name, const Tally& tally) {
  if (options_.should_list_summaries && tally.count() > 0) report.summaries.push_back({report.values.size(), tally});
  const auto [count, mean, sd, min, max, p50, p90, p95, p99] = tally.compute_summary();
  begin_section(name);
  write_fields({{"count", count},
                {"mean", mean},
                {"sd", sd},
                {"min", min},
                {"max", max},
                {"p50", p50},
                {"p90", p90},
                {"p95", p95},
                {"p99", p99}});
  for (const ReportEntry& quantile : model_.quantiles)
    write_number(quantile.name, tally.quantile(quantile.probability));
  end_section();
}

void ReportWriter::write_service_level(double within_target_count, double customer_count) {
  report.ratios.push_back({report.values.size(), customer_count});
  write_number("serviceLevel", divide_or_nan(within_target_count, customer_count));
}

void ReportWriter::write_metrics(double now) {
  if (model_.metrics.empty()) return;
  path_ = "now";
  set_operand(now);
  path_.clear();
  begin_section("metrics");
  for (const ReportEntry& metric : model_.metrics)
    write_number(metric.name, evaluate_formula(model_.program, metric.expression, operand_values_));
  end_section();
}

// A path cannot name a group whose value is a fraction.
void ReportWriter::append_to_path(MessageArgument name) {
  if (!path_.empty()) path_ += '.';
  if (name.is_text()) {
    path_ += name.text;
  } else if (std::fabs(name.number) < 0x1p31 && name.number == std::floor(name.number)) {
    path_ += std::to_string(static_cast<int>(name.number));
  }
}

void ReportWriter::set_operand(double value) {
  const TrivialVector<Index>& indices = model_.sorted_metric_operands;
  const Index* index = std::ranges::partition_point(
      indices, [&](Index operand) { return model_.metric_operands[operand].path < path_; });
  if (index != indices.end() && model_.metric_operands[*index].path == path_) operand_values_[*index] = value;
}

std::vector<std::string> list_report_paths(std::span<const ReportKey> keys, std::string (*format_number)(double)) {
  std::vector<std::string> paths;
  std::vector<std::string> prefixes(1);
  for (const auto& [name, depth, kind] : keys) {
    prefixes.resize(depth + 1U);
    std::string path = prefixes.back() + (name.is_text() ? std::string(name.text) : format_number(name.number));
    kind == ReportKey::Kind::number ? paths.push_back(std::move(path)) : prefixes.push_back(path + '.');
  }
  return paths;
}

}  // namespace tickless::core
