#pragma once

#include <cstdint>

#include "tickless/event/event_tag.hpp"

namespace tickless::core {

/// The reason why Kernel::dispatch_next() returned no event.
enum class StopReason : std::int8_t {
  empty = -1,
  until = -2,
  max_events = -3,
  stopped = -4,
  out_of_memory = -5,
  observed = -6,  ///< The journal is enabled, so the host must dispatch events singly, with dispatch_single_event().
  handled = -7,   ///< The engine executed one of its own events, which requires no host action.
  refilled = -8,  ///< A large queue has loaded its next events: the host may prefetch their handlers, and continues.
};

/// Either an event that the host must execute or a StopReason, packed in one word for the Wasm boundary.
class DispatchResult {
 public:
  DispatchResult(EventKind kind, std::uint32_t subject)
      : word_(static_cast<std::int32_t>(EventTag(kind, subject).get_packed_bits())) {}
  explicit DispatchResult(StopReason reason) : word_(static_cast<std::int32_t>(reason)) {}

  [[nodiscard]] bool is_event() const { return word_ >= 0; }
  [[nodiscard]] StopReason get_stop_reason() const { return static_cast<StopReason>(word_); }
  [[nodiscard]] EventKind get_kind() const { return static_cast<EventKind>(word_ >> kSlotBits); }
  /// The slot index of a user event, or the target of any other.
  [[nodiscard]] std::uint32_t get_subject() const { return word_ & kSlotMask; }
  [[nodiscard]] std::int32_t get_encoded_word() const { return word_; }

 private:
  std::int32_t word_;
};

}  // namespace tickless::core
