#pragma once

#include "tickless/model/compiled_network.hpp"

namespace tickless::core {

/// A range of sources whose customers every station treats identically, so that the first source represents the range.
struct SourceGroup {
  Index first;
  Index count;
};

/// Partitions the sources: one group for each if a station distinguishes them, and otherwise one for all.
[[nodiscard]] TrivialVector<SourceGroup> group_sources(const CompiledNetwork& network);

/// Whether a search follows the branches that an expression selects, which the customers may never take.
enum class ConditionalBranches : bool { ignore, follow };

/// Returns the stations that the customers of `group` can reach, nearest first. O(stations + branches).
[[nodiscard]] TrivialVector<Index> find_reachable_stations(
    const CompiledNetwork& network, SourceGroup group,
    ConditionalBranches conditional_branches = ConditionalBranches::follow);

using StationPredicate = bool (*)(const CompiledNetwork& network, const CompiledStation& station, Index source_index);

/// Returns the reachable stations from which the customers of `group` can reach neither the exit nor a station that
/// satisfies `is_target`, nearest first.
[[nodiscard]] TrivialVector<Index> find_closed_loop(const CompiledNetwork& network, SourceGroup group,
                                                    StationPredicate is_target);

/// Returns the mean service time at `station` for the customers of `source_index`, or NaN if it is unknown.
[[nodiscard]] double get_mean_service_time(const CompiledNetwork& network, const CompiledStation& station,
                                           Index source_index);

}  // namespace tickless::core
