#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "tickless/kernel/network_run.hpp"
#include "tickless/snapshot/run_description.hpp"

namespace tickless::core {

/// A NetworkRun that can be saved and forked. It has no visit log. Call set_end_time() before advance().
class ResumableRun : public NetworkRun {
 public:
  /// Starts a run at time 0. `run_settings.warmup` must be finite, and 0 or more.
  ResumableRun(const std::shared_ptr<const CompiledNetwork>& model, const RunSettings& run_settings)
      : NetworkRun(model, {.seed = run_settings.seed, .replication = run_settings.stream_replication, .until = 0}),
        settings(run_settings) {
    if (settings.warmup > 0) get_kernel().set_warmup_time(settings.warmup);
  }

  /// The run must not have run out of memory during its construction.
  [[nodiscard]] const std::shared_ptr<const CompiledNetwork>& get_model() const {
    return get_kernel().networks.instances[0].model;
  }

  RunSettings settings;
};

/// A new run, or the reason why there is none.
struct RunResult {
  std::unique_ptr<ResumableRun> run;
  SnapshotError error;
};

struct ForkOptions {
  /// Replaces every random stream with one that this number and the current time determine.
  std::optional<std::uint64_t> replication{};
  /// Replaces the model with one of the same structure.
  std::shared_ptr<const CompiledNetwork> model{};
  bool should_reset_stats = false;
};

/// Returns the logical state of `run`, which must not have failed. O(state).
[[nodiscard]] RunDescription describe_run(const ResumableRun& run);

/// Returns the run of `model` that `description` describes, or an error if the two are inconsistent. O(n log n).
[[nodiscard]] RunResult rebuild_run(const std::shared_ptr<const CompiledNetwork>& model, RunDescription description);

/// Returns an independent continuation of `run`, which must not have failed. It shares the model. O(state).
[[nodiscard]] RunResult fork_run(const ResumableRun& run, const ForkOptions& options);

/// Returns whether the memory suffices to copy or describe `run`.
[[nodiscard]] bool can_copy_run(const ResumableRun& run);

/// Returns the error for a lack of memory.
[[nodiscard]] SnapshotError create_memory_error();

}  // namespace tickless::core
