#pragma once

// Applies each operation to both a Simulation and a sorted set, and compares the results.
// The property tests select operations with a seeded generator, and the fuzzer with its input bytes.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <optional>
#include <set>
#include <stdexcept>
#include <string>
#include <tuple>
#include <vector>

#include <tickless/tickless.hpp>

namespace tickless::test {

/// `Input` provides `next_index(limit)`, an integer in [0, limit), and `generate_delay()`, an arbitrary double.
template <class Input>
class ReferenceModel {
 public:
  /// The queue uses fast paths until the first nonzero priority; `has_priorities = false` keeps it on them.
  explicit ReferenceModel(Input& input, bool has_priorities = true) : input_(input), has_priorities_(has_priorities) {}

  [[nodiscard]] std::size_t size() const { return pending_entries_.size(); }

  /// Applies one random operation other than reset(). Throws std::logic_error on a mismatch.
  void apply_random_operation() {
    const std::size_t percentile = input_.next_index(100);
    if (percentile < 35) {
      schedule();
    } else if (percentile < 50) {
      cancel();
    } else if (percentile < 65) {
      reschedule();
    } else if (percentile < 75) {
      peek();
    } else if (percentile < 90) {
      step();
    } else if (percentile < 99) {
      run_until_random_time();
    } else {
      check_pending_page();
    }
    check_match(sim_.now() == now_ && sim_.size() == pending_entries_.size(), "clock or size");
  }

  void schedule() {
    const double delay = input_.generate_delay();
    const Priority priority = pick_priority();
    const auto handler = [this, index = created_entries_.size()] { handle_dispatch(index); };
    EventId event_id{};
    const auto try_schedule = [&](double value) {
      return try_with_delay(value, [&] { event_id = sim_.schedule(value, handler, priority); });
    };
    // A delay of 0 replaces one that is rejected as too small, so that the queue still reaches its target size.
    if (try_schedule(delay) || (is_too_small(delay) && try_schedule(0))) {
      created_entries_.push_back({now_ + delay, priority.value, next_sequence_++, created_entries_.size(), event_id});
      pending_entries_.insert(created_entries_.back());
    }
  }

  void cancel() {
    if (!created_entries_.empty()) cancel(select_random_entry());
  }

  /// Applies the operation `kind`, which is below kOperationKindCount. The last kind schedules and cancels one event,
  /// which leaves a stale queue entry and affects no other event.
  void apply_operation(std::size_t kind) {
    if (kind == 0) return apply_random_operation();
    if (kind == 1) return step();
    if (kind == 2) return cancel();
    if (kind == 3) return reschedule();
    schedule();
    if (kind == kOperationKindCount - 1 && !created_entries_.empty()) cancel(created_entries_.back());
  }
  static constexpr std::size_t kOperationKindCount = 7;

  void peek() {
    const auto next_event = sim_.peek();
    check_match(
        pending_entries_.empty() ? !next_event : next_event && is_same_event(*next_event, *pending_entries_.begin()),
        "peek");
  }

  void reset() {
    sim_.reset();
    pending_entries_.clear();
    now_ = 0;
  }

  void drain() {
    is_draining_ = true;
    check_match(sim_.run().reason == Reason::empty && pending_entries_.empty(), "drain");
    is_draining_ = false;
  }

 private:
  struct Entry {
    double time;
    std::int32_t priority;
    std::uint64_t sequence;
    std::size_t index;
    EventId id{};

    bool operator<(const Entry& other) const {
      return std::tie(time, priority, sequence) < std::tie(other.time, other.priority, other.sequence);
    }
  };

  static void check_match(bool condition, const char* description) {
    if (!condition) throw std::logic_error(std::string("Simulation differs from the reference model: ") + description);
  }

  static bool is_same_event(const PendingEvent& event, const Entry& entry) {
    return event.id == entry.id && event.time == entry.time && event.priority == entry.priority;
  }

  [[nodiscard]] bool is_too_small(double delay) const { return delay > 0 && now_ + delay == now_; }

  /// Calls `operation`, which must throw if `delay` is invalid, and may throw if it is too small to advance the clock.
  /// Returns whether it succeeded.
  template <class Operation>
  bool try_with_delay(double delay, Operation operation) {
    const bool is_valid = delay >= 0 && std::isfinite(now_ + delay);
    try {
      operation();
    } catch (const Error&) {
      check_match(!is_valid || is_too_small(delay), "a valid delay was rejected");
      return false;
    }
    check_match(is_valid, "an invalid delay was accepted");
    return true;
  }

  Priority pick_priority() {
    static constexpr std::int32_t kPriorities[] = {INT32_MIN, -1, 1, 2, INT32_MAX};
    return Priority{has_priorities_ && input_.next_index(4) == 0 ? kPriorities[input_.next_index(5)] : 0};
  }

  /// Returns the next entry to dispatch, a recently created entry, or an arbitrary one, which may have expired.
  Entry& select_random_entry() {
    const std::size_t kind = input_.next_index(4);
    if (kind == 0 && !pending_entries_.empty()) return created_entries_[pending_entries_.begin()->index];
    const std::size_t candidate_count =
        kind == 1 ? std::min<std::size_t>(created_entries_.size(), 50) : created_entries_.size();
    return created_entries_[created_entries_.size() - 1 - input_.next_index(candidate_count)];
  }

  void cancel(const Entry& entry) {
    check_match(sim_.cancel(entry.id) == (pending_entries_.erase(entry) == 1), "cancel");
  }

  void step() {
    const bool has_events = !pending_entries_.empty();
    check_match(sim_.step() == has_events, "step");
  }

  void handle_dispatch(std::size_t index) {
    check_match(!pending_entries_.empty() && pending_entries_.begin()->index == index, "dispatch order");
    now_ = pending_entries_.extract(pending_entries_.begin()).value().time;
    check_match(sim_.now() == now_, "event time");
    ++event_count_;
    if (is_draining_) return;
    if (input_.next_index(2) == 0) schedule();
    if (input_.next_index(10) == 0) cancel();
  }

  void reschedule() {
    if (created_entries_.empty()) return;
    Entry& entry = select_random_entry();
    if (!pending_entries_.contains(entry))
      return check_match(!sim_.reschedule(entry.id, {.delay = 0}), "reschedule with an expired id");
    RescheduleOptions options;
    if (input_.next_index(4) != 0) options.delay = input_.generate_delay();
    if (!options.delay || input_.next_index(2) == 0) options.priority = pick_priority().value;
    const auto apply_change = [&] { check_match(sim_.reschedule(entry.id, options), "reschedule"); };
    if (!try_with_delay(options.delay.value_or(0), apply_change)) return;
    pending_entries_.erase(entry);
    entry.time = options.delay ? now_ + *options.delay : entry.time;
    entry.priority = options.priority.value_or(entry.priority);
    entry.sequence = next_sequence_++;
    pending_entries_.insert(entry);
  }

  void check_pending_page() {
    const std::size_t offset = input_.next_index(2) * input_.next_index(size() + 1);
    const std::size_t limit = input_.next_index(60);
    const auto page = sim_.pending(offset, limit);
    check_match(page.size() == std::min(limit, size() - offset), "pending() page size");
    const auto first = std::next(pending_entries_.begin(), static_cast<std::ptrdiff_t>(offset));
    check_match(std::equal(page.begin(), page.end(), first, is_same_event), "pending() page contents");
  }

  void run_until_random_time() {
    constexpr std::uint64_t kMaxEventCount = 20;
    const auto offset = static_cast<std::ptrdiff_t>(input_.next_index(4));
    const double until =
        offset < std::ssize(pending_entries_) ? std::next(pending_entries_.begin(), offset)->time : now_;
    const std::uint64_t initial_count = event_count_;
    const RunResult result = sim_.run({.until = until, .max_events = kMaxEventCount});
    check_match(result.events == event_count_ - initial_count, "event count");
    if (result.reason == Reason::max_events) return check_match(result.events == kMaxEventCount, "max_events");
    check_match(result.reason == Reason::until && (pending_entries_.empty() || pending_entries_.begin()->time > until),
                "until");
    now_ = until;
  }

  Input& input_;
  bool has_priorities_;
  Simulation sim_;
  std::set<Entry> pending_entries_;
  std::vector<Entry> created_entries_;
  double now_ = 0;
  std::uint64_t next_sequence_ = 0;
  std::uint64_t event_count_ = 0;
  bool is_draining_ = false;
};

}  // namespace tickless::test
