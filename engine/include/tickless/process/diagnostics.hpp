#pragma once

#include <cstdint>

#include "tickless/containers/trivial_vector.hpp"
#include "tickless/process/process_state.hpp"
#include "tickless/resource/resource.hpp"

namespace tickless::core {

struct ProcessDiagnostics {
  Status status = Status::ok;  ///< Status::out_of_memory if the analysis could not run.
  /// The processes on a cycle of waits for resources and joins, which no timer, timeout, eviction or shift can end.
  std::uint32_t deadlocked_process_count = 0;
  /// The resources on those cycles, without the ones that only wait for a deadlocked resource.
  TrivialVector<ResourceId> deadlocked_resources;
  /// The other host resources whose queue has grown by more than random variation explains, and is still growing.
  TrivialVector<ResourceId> overloaded_resources;
};

/// Returns whether the queue of a resource has grown by more than random variation explains, and is still growing.
[[nodiscard]] bool is_overloaded(ResourceId resource_id, const Resources& resources, double now);

/// Analyzes the current state without modifying it. A process that waits for a store, a container or a signal is
/// assumed to continue. While an event is pending, an intervention (Resources::record_intervention) may recur, and a
/// resource with no schedule may regain its greatest capacity.
/// O(processes + waits + resources).
[[nodiscard]] ProcessDiagnostics diagnose_processes(const ProcessState& state, const Resources& resources,
                                                    const Scheduler& scheduler);

}  // namespace tickless::core
