#pragma once

#include <cstdint>
#include <memory>

#include "tickless/event/scheduler.hpp"
#include "tickless/flow/network_state.hpp"

namespace tickless::core {

struct NetworkInstanceOptions {
  std::uint64_t seed = 0;
  std::uint64_t replication = 0;
  bool is_visit_log_enabled = false;
  /// The network is alone in its kernel. The host is then notified as soon as a blocking deadlock forms.
  bool is_standalone = false;
  /// False creates only the state that a report reads, for a model that must not be run.
  bool should_start = true;
};

/// Appends an instance of `model` to `state.instances`, with the current time as its time 0, adds its pools
/// to `resources` with consecutive ids, and schedules its first events. It copies no list of the model. On failure
/// nothing has changed.
[[nodiscard]] Status add_network(NetworkState& state, Resources& resources, Scheduler& scheduler,
                                 const std::shared_ptr<const CompiledNetwork>& model,
                                 const NetworkInstanceOptions& options);

/// Returns the replication number that keys the streams of a run which forks into `replication` at `time`.
[[nodiscard]] std::uint64_t get_fork_replication(std::uint64_t replication, double time);

/// Restarts the random streams of a network from `seed` and `replication`. The positions in sequences and
/// cycles are unchanged. During a run, call NetworkState::clear_draw_buffers() too.
void seed_network(NetworkState& state, Index network_index, std::uint64_t seed, std::uint64_t replication);

}  // namespace tickless::core
