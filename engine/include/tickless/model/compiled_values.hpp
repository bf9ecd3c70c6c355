#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tickless/model/expression.hpp"
#include "tickless/model/route_spec.hpp"
#include "tickless/random/distribution.hpp"

// The compiled forms of values and routes. Their indices refer to the lists of a CompiledNetwork.
namespace tickless::core {

/// The destination that removes a customer from the network.
inline constexpr Index kExit = kInvalidIndex;

/// A sequence may contain rounding residue, such as 1e-17 for 0. This tolerance bounds the residue, relative to the
/// sequence's mean.
inline constexpr double kSequenceTolerance = 1e-9;

/// The data of a sequence or of a weighted choice.
struct CompiledList {
  std::vector<double> values;
  TrivialVector<Index> row_sources;          ///< If not empty, a customer's row selects the value.
  TrivialVector<double> cumulative_weights;  ///< Of a choice.
};

struct SelectionCase {
  double key;
  Index target;  ///< A value or a route.
};

/// An expression, and the cases that its result selects.
struct CompiledSelection {
  Index expression = kInvalidIndex;
  Index first_case = 0;  ///< The cases are sorted by key.
  Index end_case = 0;
  Index default_target = kInvalidIndex;
  bool is_text = false;  ///< The type of the expression.
};

/// The use of a value, which determines its valid range.
enum class ValueRole : std::uint8_t {
  service,  ///< A duration whose exhausted sequence rejects the customer.
  duration,
  priority,
  probability,
  attribute,
};

struct CompiledValue {
  ValueSpec::Form form = ValueSpec::Form::distribution;
  ValueRole role = ValueRole::duration;
  Distribution distribution;
  double mean = 0;  ///< NaN if it is unknown.
  Index list = kInvalidIndex;
  Index stream = kInvalidIndex;  ///< kInvalidIndex for a constant.
  Index end_stream = 0;          ///< The streams of its cases follow `stream`, up to this index.
  CompiledSelection selection;   ///< Form::expression uses only its `expression`.
  Index path = 0;                ///< In `paths`, if its evaluation can fail.

  [[nodiscard]] bool is_distribution() const { return form == ValueSpec::Form::distribution; }
  [[nodiscard]] bool is_constant() const { return is_distribution() && stream == kInvalidIndex; }
};

/// One destination of a route. Under RouteRule::probability it is also a column of Walker's alias table.
struct RouteBranch {
  /// Positive, and uniform under the rules without probabilities. NaN if an expression selects the branch.
  double probability;
  double alias_threshold;
  Index destination;
  Index alias;
};

struct CompiledRoute {
  RouteRule rule = RouteRule::fixed;
  /// A fork lists its join last. A selection lists the destinations of all of its cases, for analysis.
  TrivialVector<RouteBranch> branches{};
  std::string stream_name{};  ///< Also identifies the route in a snapshot. Empty for a fixed route.
  Index join_count = 0;
  Index stream = kInvalidIndex;  ///< For the draws of a selection's expression.
  CompiledSelection selection{};
  Index path = 0;
};

/// Selects a value or a route by a customer's source. Resolve it with CompiledNetwork::select_by_source().
struct Selector {
  Index shared_index = kInvalidIndex;  ///< The index for all sources, if there is no table.
  Index table_offset = kInvalidIndex;  ///< The start of one index for each source, in `selector_tables`.

  [[nodiscard]] bool is_by_source() const { return table_offset != kInvalidIndex; }
  [[nodiscard]] bool has_value() const { return shared_index != kInvalidIndex || is_by_source(); }
};

}  // namespace tickless::core
