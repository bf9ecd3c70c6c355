// The dispatch loop of Kernel. kernel_control.cpp has its infrequent operations.
#include "tickless/kernel/kernel.hpp"

#include <algorithm>

#include "tickless/flow/event_loop.hpp"

namespace tickless::core {
namespace {

// V8 switches to a function's optimized code only on the next call, so a long loop must return periodically.
constexpr std::uint64_t kMaxEventsPerCall = 1024;

}  // namespace

void Kernel::begin_run(double until, std::uint64_t max_events, double horizon) {
  const std::uint64_t event_count = scheduler.get_event_count();
  end_time_ = std::min(until, horizon);
  has_no_end_time_ = until == kInfiniteTime;
  max_event_count_ = event_count + std::min(max_events, kUnlimitedCount - event_count);
  is_stopped_ = false;
  update_pause_limits();
}

void Kernel::stop() {
  is_stopped_ = true;
  update_pause_limits();
}

void Kernel::set_observed(bool is_enabled) {
  scheduler.set_journal_enabled(is_enabled);
  update_pause_limits();
}

bool Kernel::is_stalled() {
  if (scheduler.now() != stall_time_) {
    stall_time_ = scheduler.now();
    stall_start_count_ = scheduler.get_event_count();
  }
  return scheduler.get_event_count() - stall_start_count_ >= kMaxSimultaneousEventCount;
}

void Kernel::update_pause_limits() {
  pause_time_ = std::min({end_time_, warmup_time_, networks.get_next_interval_time()});
  pause_event_count_ = is_stopped_ || scheduler.is_journal_enabled() ? 0 : max_event_count_;
}

StopReason Kernel::get_pause_reason() const {
  if (is_stopped_) return StopReason::stopped;
  return scheduler.get_event_count() >= max_event_count_ ? StopReason::max_events : StopReason::observed;
}

StopReason Kernel::finish_run(const QueueEntry* front) {
  if (front == nullptr && scheduler.size() > 0) return StopReason::out_of_memory;
  if (front == nullptr) release_unused_memory();
  if (front == nullptr ? is_open_ended() : has_only_idle_events()) return StopReason::empty;
  scheduler.advance_to(end_time_);
  return StopReason::until;
}

DispatchResult Kernel::execute_internal_event(EventTag tag) {
  const EventOwner owner = get_owner(tag.get_kind());
  if (owner == EventOwner::network) return execute_network_events(tag);
  if (owner == EventOwner::process) {
    return {tag.get_kind() == EventKind::late_wake ? EventKind::wake : tag.get_kind(), tag.get_target()};
  }
  return execute_resource_event(tag);
}

[[gnu::noinline]] DispatchResult Kernel::execute_network_events(EventTag tag) {
  const std::uint64_t max_event_count = std::min(pause_event_count_, scheduler.get_event_count() + kMaxEventsPerCall);
  run_network_events(networks, resources, scheduler, tag, pause_time_, max_event_count);
  return get_network_result();
}

// The host receives every network notification as an arrival, whichever event caused it.
DispatchResult Kernel::get_network_result() const {
  return networks.has_pending_notification ? DispatchResult(EventKind::arrival, 0)
                                           : DispatchResult(StopReason::handled);
}

[[gnu::noinline]] DispatchResult Kernel::next_slow_path() {
  EventQueue& queue = scheduler.get_queue();
  if (queue.is_large() && queue.get_sorted_entries().empty() && queue.front() != nullptr) {
    return DispatchResult(StopReason::refilled);
  }
  while (scheduler.get_event_count() < pause_event_count_) {
    const DispatchResult result = dispatch_single_event();
    if (result.get_encoded_word() != DispatchResult(StopReason::handled).get_encoded_word()) return result;
  }
  return DispatchResult(get_pause_reason());
}

}  // namespace tickless::core
