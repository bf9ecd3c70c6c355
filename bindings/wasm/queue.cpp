// Bindings of the event queue, for the `EventQueue` class and for queries of a simulation's queue.
#include <emscripten/bind.h>
#include <emscripten/emscripten.h>

#include <cmath>

#include "marshalling.hpp"
#include "tickless/containers/memory.hpp"
#include "tickless/event/event_queue.hpp"
#include "tickless/kernel/kernel.hpp"

namespace tickless::wasm {

using core::EventQueue;
using emscripten::val;

extern "C" {

EMSCRIPTEN_KEEPALIVE std::uintptr_t get_queue_address(core::Kernel* kernel) {
  return get_address(kernel->scheduler.get_queue());
}

/// Returns the new event's id, or the negated status.
EMSCRIPTEN_KEEPALIVE double add_queue_event(EventQueue* queue, double time, std::int32_t priority) {
  const core::Status status = std::isfinite(time) ? queue->ensure_capacity() : core::Status::invalid_time;
  return to_number({status == core::Status::ok ? queue->push(time + 0.0, {}, priority) : 0, status});
}

/// Writes the first event to the result buffer. Returns false if the queue is empty or memory is exhausted.
EMSCRIPTEN_KEEPALIVE bool read_front_event(EventQueue* queue, bool should_remove) {
  const core::QueueEntry* queue_entry = queue->front();
  if (queue_entry == nullptr) return false;
  write_result(queue->get_record(queue_entry->slot));
  if (should_remove) {
    queue->pop(queue_entry->slot);
    queue->trim();
  }
  return true;
}

/// Writes the event `id` to the result buffer. Returns false if it is not pending.
EMSCRIPTEN_KEEPALIVE bool find_queue_event(EventQueue* queue, double id) {
  if (queue->find(to_id(id)) == nullptr) return false;
  write_result(queue->get_record(core::get_slot_index(to_id(id))));
  return true;
}

/// Writes the event in `slot_index`, an index from listSlots, to the result buffer.
EMSCRIPTEN_KEEPALIVE void read_slot_event(EventQueue* queue, std::uint32_t slot_index) {
  write_result(queue->get_record(slot_index));
}

EMSCRIPTEN_KEEPALIVE bool cancel_queue_event(EventQueue* queue, double id) { return queue->cancel(to_id(id)); }

EMSCRIPTEN_KEEPALIVE std::uint32_t get_queue_size(EventQueue* queue) { return queue->size(); }

EMSCRIPTEN_KEEPALIVE std::uintptr_t get_result_buffer_address() { return get_address(result_buffer); }

EMSCRIPTEN_KEEPALIVE bool can_allocate_with_reserve(std::uint32_t bytes) {
  return core::can_allocate_with_reserve(bytes);
}
}

namespace {

val list_slots(EventQueue& queue, std::uint32_t offset, std::uint32_t max_count) {
  const auto slots = queue.list_slots(offset, max_count);
  return slots ? val(copy_to_js(*slots)) : val::undefined();
}

/// Returns the scheduling sequence number of the event `id`, or -1 if it is not pending.
double get_sequence_number(const EventQueue& queue, double id) {
  const core::Slot* slot = queue.find(to_id(id));
  return slot != nullptr ? to_number(slot->sequence) : -1;
}

NumberArray count_before(EventQueue& queue, const NumberArray& times) {
  return copy_to_js(queue.count_before(copy_from_js<double>(times)));
}

}  // namespace

EMSCRIPTEN_BINDINGS(queue) {
  emscripten::register_type<NumberArray>("ArrayLike<number>");
  emscripten::class_<EventQueue>("Queue")
      .constructor<>()
      .function("address", &get_address<EventQueue>)
      .function("clear", &EventQueue::clear)
      .function("listSlots", &list_slots)
      .function("getSequenceNumber", &get_sequence_number)
      .function("countBefore", &count_before);
}

}  // namespace tickless::wasm
