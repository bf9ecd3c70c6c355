#pragma once

#include <cstdint>

namespace tickless {

/// Identifies one scheduled event. An expired id never matches a later event, even after a reset, and `EventId{}`
/// matches none.
enum class EventId : std::uint64_t {};

namespace detail {

/// A queue from which an event can remove itself.
class EventOwner {
 public:
  virtual void discard_event(EventId event_id) = 0;

 protected:
  ~EventOwner() = default;
};

}  // namespace detail

/// The abstract base class of events. Pass an instance of a subclass to a Simulation or an EventManager.
class Event {
 public:
  /// Among simultaneous events, the lowest priority runs first.
  explicit Event(double time = 0, std::int32_t priority = 0) noexcept : time_(time), priority_(priority) {}
  Event(const Event&) = delete;
  Event& operator=(const Event&) = delete;
  virtual ~Event() = default;

  virtual void execute() = 0;

  /// A simulation updates the time and the priority when it schedules or reschedules the event.
  [[nodiscard]] double time() const noexcept { return time_; }
  [[nodiscard]] std::int32_t priority() const noexcept { return priority_; }

  /// Prevents the event from running. **If it is in a queue, it is destroyed before this returns.** Otherwise it is
  /// marked as cancelled, and a queue that receives it later discards it.
  void cancel() {
    is_cancelled_ = true;
    if (owner_ != nullptr) owner_->discard_event(id_);
  }

  [[nodiscard]] bool cancelled() const noexcept { return is_cancelled_; }

 private:
  friend class EventManager;
  friend class Simulation;

  double time_;
  std::int32_t priority_;
  bool is_cancelled_ = false;
  // The id expires when the event leaves the queue, so a later discard_event() has no effect.
  detail::EventOwner* owner_ = nullptr;
  EventId id_{};
};

}  // namespace tickless
