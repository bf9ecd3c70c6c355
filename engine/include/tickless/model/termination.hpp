#pragma once

#include <span>

#include "tickless/model/compiled_network.hpp"

namespace tickless::core {

/// Returns whether `source` creates customers indefinitely.
[[nodiscard]] bool is_endless(const CompiledSource& source);

/// Reports each source and loop that would create events forever without advancing the clock.
void validate_clock_progress(const CompiledNetwork& network, ProblemReporter& reporter);

/// Sets `endless_cause` and `closed_loop`.
void analyze_termination(CompiledNetwork& network);

/// Returns a message whose {list} placeholder contains the names of `station_indices`.
[[nodiscard]] Message create_station_list_message(const char* format, const CompiledNetwork& network,
                                                  std::span<const Index> station_indices);

}  // namespace tickless::core
