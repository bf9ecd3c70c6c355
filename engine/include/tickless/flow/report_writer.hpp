#pragma once

#include <initializer_list>
#include <string>

#include "tickless/flow/network_report.hpp"

namespace tickless::core {

/// Builds a FlatReport, and collects the operands of the model's metrics as their paths pass.
class ReportWriter {
 public:
  struct Field {
    const char* name;
    double value;
  };

  ReportWriter(const CompiledNetwork& model, ReportOptions options);

  void begin_section(MessageArgument name, ReportKey::Kind kind = ReportKey::Kind::object);
  void end_section();
  void write_number(MessageArgument name, double value);
  void write_fields(std::initializer_list<Field> fields);
  void write_summary(const char* name, const Tally& tally);
  void write_service_level(double within_target_count, double customer_count);
  /// Evaluates the model's metrics in order. Call it last.
  void write_metrics(double now);

  FlatReport report;

 private:
  void append_to_path(MessageArgument name);
  void set_operand(double value);

  const CompiledNetwork& model_;
  ReportOptions options_;
  TrivialVector<Index> path_lengths_;  // One for each open section.
  std::string path_;                   // Only if the model has metrics.
  TrivialVector<double> operand_values_;
};

}  // namespace tickless::core
