#pragma once

#include <cstdint>

#include "tickless/containers/object_pool.hpp"
#include "tickless/event/event_tag.hpp"

namespace tickless::core {

/// What the WaitMachine requires from its host. The operand is WaitMachine::get_operand().
enum class HostActionKind : std::uint8_t {
  /// Nothing: the host may run the model's code.
  idle,

  // The subject is a process, which is now running. The host resumes it, and then calls try_sleep(), submit_wait() or
  // finish_process(). The nodes of its previous wait are freed, and remain readable until the next add_…() call.
  resume,     ///< Start it, or resume it with the result of its wait.
  interrupt,  ///< Throw its oldest undelivered interrupt in it.
  fail,       ///< Throw in it the error of the wait `operand`: a filter's, a predicate's or a joined process's.
  stalled,    ///< It has completed WaitMachine::kMaxImmediateWaitCount waits with no event: end it with an error.

  // The subject is a wait. The host calls provide_verdict(), and must not modify the simulation before then.
  test_item,     ///< Call the get's filter with the item whose store entry is `operand`.
  offer_signal,  ///< Call the predicate, if any, with the emitted value, and retain the value if it is accepted.

  // Notifications. The host updates its own tables, runs none of the model's code, and calls advance().
  evicted,         ///< The allocation `subject` was evicted by the process `operand`, or by a capacity decrease if that
                   ///< is kInvalidIndex. Its owner has been interrupted: append that interrupt's value.
  released,        ///< The allocation `subject` was released because its owner finished, or its wait was withdrawn.
  item_discarded,  ///< The put of the store entry `subject` was withdrawn: destroy the item.
};

/// A HostActionKind and its subject, packed in one word for the Wasm boundary. The word is 0 for `idle`.
class HostAction {
 public:
  HostAction() = default;
  HostAction(HostActionKind kind, Index subject_index)
      : word_(static_cast<std::uint32_t>(kind) << kSlotBits | subject_index) {}

  [[nodiscard]] bool is_idle() const { return word_ == 0; }
  [[nodiscard]] HostActionKind get_kind() const { return static_cast<HostActionKind>(word_ >> kSlotBits); }
  [[nodiscard]] Index get_subject() const { return word_ & kSlotMask; }
  [[nodiscard]] std::int32_t get_encoded_word() const { return static_cast<std::int32_t>(word_); }

 private:
  std::uint32_t word_ = 0;
};

/// The outcome of a filter or a predicate.
enum class Verdict : std::uint8_t {
  rejected,
  accepted,
  error,  ///< It threw. The wait's process receives HostActionKind::fail.
  none,
};

}  // namespace tickless::core
