#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tickless/network.hpp"

namespace tickless {

namespace core {
class ResumableRun;
}

struct PausableRunOptions {
  std::uint64_t seed = 0;
  std::uint64_t replication = 0;
  std::optional<double> warmup{};  ///< The default is the spec's.
};

/// How a fork differs from its parent. With none of these, it has the same future.
struct ForkOptions {
  /// Takes every later draw from new streams, which the seed, this number and the current time determine.
  std::optional<std::uint64_t> replication{};
  /// A network of the same structure, whose capacities, values and routes apply from the current time.
  std::optional<CompiledNetwork> network{};
  bool reset_stats = false;
};

/// A run of a network that can be paused, saved and forked. Any number of threads may call fork() and save_snapshot()
/// on one run concurrently.
class PausableRun {
 public:
  /// Starts a run at time 0, and executes no event. Throws Error for an invalid warm-up.
  explicit PausableRun(const CompiledNetwork& network, const PausableRunOptions& options = {});
  /// Continues a saved run of `network`, which must be the network that the run had when it was saved. Throws Error
  /// with the code `invalid_snapshot` or `limit_exceeded` for bytes that are not a valid snapshot of such a network.
  PausableRun(const CompiledNetwork& network, std::span<const std::uint8_t> snapshot);
  PausableRun(const PausableRun&) = delete;
  PausableRun(PausableRun&& other) noexcept;
  PausableRun& operator=(const PausableRun&) = delete;
  PausableRun& operator=(PausableRun&& other) noexcept;
  ~PausableRun();

  [[nodiscard]] double now() const;

  /// Executes the events up to and including the time `until`. The default is the spec's; with neither, the run ends
  /// when no event remains. Throws the errors of simulate(), after which the run can only be read.
  SimulationReport::Reason run_until(std::optional<double> until = {});

  /// Returns the report that simulate() would return for a run that ends at the current time. Changes no result.
  [[nodiscard]] SimulationReport get_report();

  /// Returns an independent run that continues from the current time. Throws Error if `options.network` has another
  /// structure. O(state).
  [[nodiscard]] PausableRun fork(const ForkOptions& options = {}) const;

  /// Returns the whole state, in a format that every platform and every later release opens. JavaScript and the command
  /// require `model_json`, the network as a model file without references to logs.
  [[nodiscard]] std::vector<std::uint8_t> save_snapshot(std::string_view model_json = {}) const;

 private:
  explicit PausableRun(std::unique_ptr<core::ResumableRun> run);

  std::unique_ptr<core::ResumableRun> run_;
  std::optional<SimulationReport::Reason> reason_;
};

/// Returns the model in a snapshot as JSON, or an empty string if it has none. Throws as PausableRun's constructor
/// does.
[[nodiscard]] std::string read_snapshot_model(std::span<const std::uint8_t> snapshot);

}  // namespace tickless
