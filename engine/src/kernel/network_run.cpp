#include "tickless/kernel/network_run.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "tickless/flow/deadlock.hpp"
#include "tickless/model/termination.hpp"
#include "tickless/model/validation.hpp"

namespace tickless::core {
namespace {

// Returns the event count at which a run is next checked. It depends on nothing else, so a restored run checks at the
// same counts. The counts for deadlocks double up to the first slice, so that a short run stops soon after one forms.
std::uint64_t get_next_checkpoint(std::uint64_t event_count, bool can_hold_and_wait) {
  constexpr std::uint64_t kFirstDeadlockCheck = 1024;
  const std::uint64_t slice_end = (event_count / NetworkRun::kSliceEventCount + 1) * NetworkRun::kSliceEventCount;
  if (!can_hold_and_wait || event_count >= NetworkRun::kSliceEventCount) return slice_end;
  return std::min(slice_end, std::max(kFirstDeadlockCheck, std::bit_ceil(event_count + 1)));
}

}  // namespace

NetworkRun::NetworkRun(const std::shared_ptr<const CompiledNetwork>& model, const NetworkRunOptions& options)
    : kernel_({options.seed, options.replication}), until_(options.until) {
  TICKLESS_ASSERT(options.until < Kernel::kInfiniteTime || model->endless_cause.empty());
  TICKLESS_ASSERT(options.warmup == 0 || (options.warmup > 0 && options.warmup < options.until));
  if (options.warmup > 0) kernel_.set_warmup_time(options.warmup);
  if (kernel_.add_network(model, {.is_visit_log_enabled = options.is_visit_log_enabled, .is_standalone = true}) !=
      Status::ok) {
    error_.code = NetworkErrorCode::out_of_memory;
  } else {
    error_ = set_end_time(options.until);
  }
}

NetworkError NetworkRun::set_end_time(double until) {
  const CompiledNetwork& model = *kernel_.networks.instances[0].model;
  if (model.interval > 0 && model.period_length == 0 && until < Kernel::kInfiniteTime) {
    const double interval_count = std::ceil(until / model.interval - kIntervalTolerance);
    const Index max_count = get_max_segment_count(kMaxIntervalCount, model.get_pool_count());
    const char* format =
        R"(until results in {count} intervals, and the limit is {count}; set a longer report.interval, or a "period")";
    if (interval_count > max_count)
      return {NetworkErrorCode::limit_exceeded, Message(format, {interval_count, max_count})};
  }
  until_ = until;
  return {};
}

NetworkRunStatus NetworkRun::advance() {
  if (error_.code != NetworkErrorCode::none) return NetworkRunStatus::failed;
  NetworkInstance& network = kernel_.networks.instances[0];
  if (network.error.code != NetworkErrorCode::none) return fail(network.error.code, network.error.message);
  while (!network.is_deadlocked) {
    const NetworkRunStatus status = run_to_checkpoint();
    if (status == NetworkRunStatus::failed || status == NetworkRunStatus::visit_log_full) return status;
    if (!find_hold_and_wait_stations(kernel_.networks, kernel_.resources, kernel_.scheduler, network).empty()) {
      // With a later end time the run continues to its next checkpoint, as a run that had that end time would.
      network.is_deadlocked |= status == NetworkRunStatus::progress;
      return NetworkRunStatus::deadlock;
    }
    if (status != NetworkRunStatus::progress) return status;
    if (kernel_.scheduler.get_event_count() % kSliceEventCount == 0) return check_termination();
  }
  return NetworkRunStatus::deadlock;
}

NetworkRunStatus NetworkRun::run_to_checkpoint() {
  NetworkInstance& network = kernel_.networks.instances[0];
  const std::uint64_t event_count = kernel_.scheduler.get_event_count();
  const std::uint64_t checkpoint = get_next_checkpoint(event_count, network.model->can_hold_and_wait);
  kernel_.begin_run(until_, checkpoint - event_count);
  DispatchResult result(StopReason::refilled);
  while (!result.is_event() && result.get_stop_reason() == StopReason::refilled) result = kernel_.dispatch_next();

  kernel_.networks.has_pending_notification = false;
  if (network.error.code != NetworkErrorCode::none) return fail(network.error.code, network.error.message);
  if (network.is_deadlocked) return NetworkRunStatus::deadlock;
  if (result.is_event())
    return kernel_.scheduler.get_event_count() == checkpoint ? NetworkRunStatus::progress
                                                             : NetworkRunStatus::visit_log_full;
  if (result.get_stop_reason() == StopReason::empty) return NetworkRunStatus::empty;
  if (result.get_stop_reason() == StopReason::until) return NetworkRunStatus::until;
  return result.get_stop_reason() == StopReason::max_events ? NetworkRunStatus::progress
                                                            : fail(NetworkErrorCode::out_of_memory);
}

NetworkRunStatus NetworkRun::check_termination() {
  if (kernel_.is_stalled()) {
    const char* format =
        "The clock has not advanced for {count} events: an interarrival time or a service time is 0, or full stations "
        "redirect customers in a cycle";
    return fail(NetworkErrorCode::endless_model, Message(format, {Kernel::kMaxSimultaneousEventCount}));
  }
  const CompiledNetwork& model = *kernel_.networks.instances[0].model;
  // An interrupted setup restarts, so it may never complete.
  const bool has_setup = std::ranges::any_of(kernel_.resources.get_joint_tables().unit_tables, &UnitTable::has_setup);
  if (until_ < Kernel::kInfiniteTime || (model.closed_loop.empty() && model.is_traffic_static && !has_setup))
    return NetworkRunStatus::progress;
  std::uint64_t entry_exit_count = 0;
  for (const SourceState& source : kernel_.networks.sources) {
    entry_exit_count += 2 * source.counters.arrived - source.counters.count_present();
  }
  const std::uint64_t event_count = kernel_.scheduler.get_event_count();
  if (std::exchange(entry_exit_count_, entry_exit_count) != entry_exit_count) last_flow_event_count_ = event_count;
  if (event_count - last_flow_event_count_ < Kernel::kMaxSimultaneousEventCount) return NetworkRunStatus::progress;
  if (model.closed_loop.empty()) {
    return fail(
        NetworkErrorCode::endless_model,
        Message(R"(No customer has entered or left for 20 million events. Set "until", or check for routes that loop )"
                R"(and setups that are always interrupted)"));
  }
  const char* format = R"(No customer has left {list} for 20 million events. Set "until", or a route to "exit")";
  return fail(NetworkErrorCode::endless_model, create_station_list_message(format, model, model.closed_loop));
}

NetworkRunStatus NetworkRun::fail(NetworkErrorCode code, Message message) {
  error_ = {code, std::move(message)};
  return NetworkRunStatus::failed;
}

}  // namespace tickless::core
