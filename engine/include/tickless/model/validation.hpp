#pragma once

#include <algorithm>
#include <cstddef>

#include "tickless/model/compiled_network.hpp"
#include "tickless/model/message.hpp"
#include "tickless/model/network_spec.hpp"

namespace tickless::core {

inline constexpr std::size_t kMaxSourceCount = 1000;
inline constexpr std::size_t kMaxStationCount = 1000;
inline constexpr std::size_t kMaxResourceCount = 1000;
inline constexpr std::size_t kMaxVariableCount = 1000;
inline constexpr std::size_t kMaxMetricCount = 1000;
inline constexpr std::size_t kMaxForkBranchCount = 1000;
/// The maximum nesting of the selections in a value or a route.
inline constexpr int kMaxSelectionDepth = 16;
inline constexpr std::size_t kMaxIntervalCount = 10'000;
inline constexpr std::size_t kMaxGroupCount = 1000;
/// Absorbs the rounding error in a number of intervals.
inline constexpr double kIntervalTolerance = 1e-9;
/// The maximum of a server count, a queue capacity and a batch size.
inline constexpr double kMaxModelCount = 1e9;

/// Returns the maximum number of intervals or of groups, which is lower in a model with many stations and resources.
constexpr Index get_max_segment_count(std::size_t max_count, std::size_t pool_count) {
  constexpr std::size_t kMaxCellCount = 200'000;
  return static_cast<Index>(std::min(max_count, kMaxCellCount / (pool_count + 1)));
}

/// Whether a list that contains a single NaN represents a log column that has not been read yet.
enum class UnreadLists : bool { reject, accept };

/// Reports each value that is out of range, and each name that is undefined or duplicated. O(n log n) in the spec's
/// size.
void validate_spec(const NetworkSpec& spec, UnreadLists unread_lists, ProblemReporter& reporter);

/// Reports each `bySource` and `rowsOf` that omits a source whose customers can reach it without a conditional route.
/// O(sources × branches).
void validate_source_coverage(const CompiledNetwork& network, ProblemReporter& reporter);

}  // namespace tickless::core
