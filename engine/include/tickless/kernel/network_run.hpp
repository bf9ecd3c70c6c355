#pragma once

#include <cstdint>
#include <memory>

#include "tickless/flow/network_report.hpp"
#include "tickless/kernel/kernel.hpp"
#include "tickless/model/compiled_network.hpp"

namespace tickless::core {

struct NetworkRunOptions {
  std::uint64_t seed = 0;
  std::uint64_t replication = 0;
  double until = Kernel::kInfiniteTime;  ///< May be infinite only if the model has no `endless_cause`.
  double warmup = 0;                     ///< Finite, and either 0 or less than `until`.
  bool is_visit_log_enabled = false;
};

/// The reason why NetworkRun::advance() returned. After the first two, the run can continue; after the next two, it
/// can with a later end time.
enum class NetworkRunStatus : std::uint8_t { progress, visit_log_full, empty, until, deadlock, failed };

/// One run of one network, in a kernel of its own. It is copyable, and a copy continues independently.
class NetworkRun {
 public:
  /// The number of events between two returns of NetworkRunStatus::progress.
  static constexpr std::uint64_t kSliceEventCount = 1'000'000;

  NetworkRun(const std::shared_ptr<const CompiledNetwork>& model, const NetworkRunOptions& options);

  /// Replaces NetworkRunOptions::until with a time that is not in the past. After an error, nothing has changed.
  [[nodiscard]] NetworkError set_end_time(double until);

  /// Executes events until the run ends or the host has something to collect. A deadlock ends the run. So do
  /// Kernel::kMaxSimultaneousEventCount events at one time or, with no end time, without a customer entering or exiting
  /// a network that may have a closed loop; those fail with NetworkErrorCode::endless_model.
  [[nodiscard]] NetworkRunStatus advance();

  /// Returns the cause of NetworkRunStatus::failed.
  [[nodiscard]] const NetworkError& error() const { return error_; }
  /// Its `networks.instances` contains the network, unless the construction ran out of memory.
  [[nodiscard]] Kernel& get_kernel() { return kernel_; }
  [[nodiscard]] const Kernel& get_kernel() const { return kernel_; }

 private:
  NetworkRunStatus run_to_checkpoint();
  NetworkRunStatus check_termination();
  NetworkRunStatus fail(NetworkErrorCode code, Message message = {});

  Kernel kernel_;
  double until_;
  std::uint64_t entry_exit_count_ = 0;  // At the end of the previous slice.
  std::uint64_t last_flow_event_count_ = 0;
  NetworkError error_;
};

}  // namespace tickless::core
