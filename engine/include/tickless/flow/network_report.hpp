#pragma once

#include <span>
#include <vector>

#include "tickless/flow/network_state.hpp"
#include "tickless/model/diagnosis.hpp"

// A network's report as a flat list of numbers. Its paths are those of the JSON report, and NaN stands for null.
namespace tickless::core {

/// One key of the report, in document order. The n-th key that is a `number` belongs to the n-th value.
struct ReportKey {
  enum class Kind : std::uint8_t { number, object, list };

  MessageArgument name;  ///< A number for the index of an interval, and for a group whose value is a number.
  std::uint8_t depth;    ///< 0 at the top level.
  Kind kind;
};

/// A summary, whose values start with its `count` at `value_index`.
struct ReportSummary {
  Index value_index;
  Tally tally;
};

/// A service level, which is the value at `value_index`, and its denominator.
struct ReportRatio {
  Index value_index;
  double customer_count;
};

struct FlatReport {
  TrivialVector<double> values;
  /// Two reports of one model have the same keys if this is the same.
  std::uint32_t shape_hash = 0;
  TrivialVector<ReportKey> keys;  ///< They refer to the names in the network.
  std::vector<ReportSummary> summaries;
  TrivialVector<ReportRatio> ratios;
};

struct ReportOptions {
  bool should_list_keys = false;
  bool should_list_summaries = false;
  /// Includes one empty interval and one empty group, named "*", for the validation of paths.
  bool is_template = false;
};

/// Returns the input of diagnose_network(). `warmup` is that of a complete run, or 0.
[[nodiscard]] RunObservations observe_network(const NetworkState& state, const Resources& resources,
                                              const NetworkInstance& network, double now, double warmup);

/// Returns the report at the time `now`. `offered_loads` is by pool. It changes no result of the run.
[[nodiscard]] FlatReport write_network_report(const NetworkState& state, const Resources& resources,
                                              const NetworkInstance& network, double now,
                                              std::span<const double> offered_loads, ReportOptions options);

/// Returns the dotted path of each value of `keys`. `format_number` formats the keys that are numbers.
[[nodiscard]] std::vector<std::string> list_report_paths(std::span<const ReportKey> keys,
                                                         std::string (*format_number)(double));

}  // namespace tickless::core
