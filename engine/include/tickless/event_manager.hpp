#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <vector>

#include "tickless/event.hpp"
#include "tickless/event/event_queue.hpp"

namespace tickless {

/// A queue with no clock that owns its events, ordered by time, then priority, then insertion.
///
/// Every method is thread-safe, and may be called from an override or an event's destructor. add, peek
/// and pop are O(1) amortized on typical workloads, and O(log n) amortized at worst.
class EventManager : private detail::EventOwner {
 public:
  EventManager() = default;
  /// Moving is O(n), and leaves `other` empty and usable.
  EventManager(EventManager&& other) noexcept;
  EventManager& operator=(EventManager&& other) noexcept;
  EventManager(const EventManager&) = delete;
  EventManager& operator=(const EventManager&) = delete;
  virtual ~EventManager();

  /// Takes ownership of `event`. Throws Error if it is null, its time is not finite, or the queue is full.
  virtual void add(std::unique_ptr<Event> event);

  /// Returns a non-owning pointer to the first event, or null. If another thread might remove it, hold lock() for as
  /// long as the pointer is in use.
  [[nodiscard]] virtual Event* peek() const;

  /// Removes and returns the first event, or returns null.
  virtual std::unique_ptr<Event> pop();

  /// Destroys every event, and any that their destructors add.
  virtual void reset();

  [[nodiscard]] virtual std::size_t size() const;
  [[nodiscard]] bool empty() const { return size() == 0; }

  /// Locks the manager's recursive mutex until the result is destroyed.
  [[nodiscard]] std::unique_lock<std::recursive_mutex> lock() const { return std::unique_lock(mutex_); }

 private:
  void discard_event(EventId event_id) final;
  void swap_events(EventManager& other) noexcept;

  mutable std::recursive_mutex mutex_;
  // Finding the first event sorts the earliest events, which has no observable effect.
  mutable core::EventQueue queue_;
  std::vector<std::unique_ptr<Event>> events_by_slot_;
};

}  // namespace tickless
