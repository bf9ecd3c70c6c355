#pragma once

#include "tickless/flow/network_state.hpp"

namespace tickless::core {

/// Returns whether a station is blocked by a cycle of stations in which no pending service, shift or timeout can free
/// capacity.
[[nodiscard]] bool is_blocked_by_deadlock(const NetworkState& state, const Resources& resources, Index station_index);

/// Returns the stations where customers wait permanently for units that other such customers hold, as indices within
/// `network`. It modifies nothing. O(customers + stations²).
[[nodiscard]] TrivialVector<Index> find_hold_and_wait_stations(const NetworkState& state, Resources& resources,
                                                               Scheduler& scheduler, const NetworkInstance& network);

/// Returns the stations on cycles of blocking, without those that a cycle only blocks. If there is none, it returns
/// find_hold_and_wait_stations().
[[nodiscard]] TrivialVector<Index> find_deadlocked_stations(const NetworkState& state, Resources& resources,
                                                            Scheduler& scheduler, const NetworkInstance& network);

}  // namespace tickless::core
