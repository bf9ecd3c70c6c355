// Tests of EventQueue behavior that is not observable through the native API.
#include "tickless/event/event_queue.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <random>
#include <vector>

namespace tickless::core {
namespace {

/// Returns a partly dispatched queue with large tie groups at times 0 to 3, over `priority_count` priorities.
EventQueue create_queue_with_ties(std::uint32_t priority_count) {
  EventQueue queue;
  std::minstd_rand random(priority_count);
  for (int i = 0; i < 8000; ++i) {
    const EventKind kind = priority_count > 1 && random() % 2 == 0 ? EventKind::shift : EventKind::user;
    const EventId event_id = queue.push(random() % 4, {kind, 0}, static_cast<std::int32_t>(random() % priority_count));
    if (i % 5 == 0) queue.cancel(event_id);
  }
  for (int i = 0; i < 100; ++i) queue.pop(queue.front()->slot);
  return queue;
}

std::vector<Slot> drain_queue(EventQueue& queue) {
  std::vector<Slot> slots;
  for (; const QueueEntry* queue_entry = queue.front(); queue.pop(queue_entry->slot))
    slots.push_back(queue.get_slot(queue_entry->slot));
  return slots;
}

TEST(EventQueue, CountsAndOrdersAPartlyDispatchedTieGroup) {
  for (const std::uint32_t priority_count : {1, 3, 1000}) {
    EventQueue queue = create_queue_with_ties(priority_count);
    const std::vector<double> times{-1, 0, 0, 0.5, 1, 3, 4};
    const std::vector<std::uint32_t> counts = queue.count_before(times);
    const std::vector<Slot> slots = drain_queue(queue);
    EXPECT_EQ(slots.size(), 6300U);
    EXPECT_TRUE(std::is_sorted(slots.begin(), slots.end(), [](auto& a, auto& b) { return a.precedes(b); }));
    for (std::size_t i = 0; i < times.size(); ++i) {
      EXPECT_EQ(counts[i], std::count_if(slots.begin(), slots.end(), [&](auto& slot) { return slot.time < times[i]; }));
    }
  }
}

TEST(EventQueue, OrdersByPriorityWhenMoveSetsTheFirstNonzeroPriority) {
  EventQueue queue;
  EventId last_id = 0;
  for (int i = 0; i < 1000; ++i) last_id = queue.push(1, {}, 0);
  queue.move(last_id, 1, -1);
  EXPECT_EQ(queue.front()->slot, get_slot_index(last_id));
}

TEST(EventQueue, TrimDoesNotModifyFreeSlotsOnceGenerationsAreExhausted) {
  EventQueue queue;
  for (int i = 0; i < 1000; ++i) queue.push(i, {}, 0);
  // Simulates 2^27 reuses of one slot, which a long run reaches in seconds.
  const_cast<Slot&>(queue.get_slot(0)).generation = 1U << 27;
  drain_queue(queue);
  queue.trim();
  const std::uint32_t idle_generation = queue.get_slot(500).generation;
  for (int i = 0; i < 10; ++i) {
    const EventId event_id = queue.push(i, {}, 0);
    EXPECT_EQ(drain_queue(queue).size(), 1U);
    queue.trim();
    EXPECT_EQ(queue.find(event_id), nullptr);
  }
  EXPECT_EQ(queue.get_slot(500).generation, idle_generation);

  const EventId pending_id = queue.push(1, {}, 0);
  queue.clear();
  EXPECT_EQ(queue.find(pending_id), nullptr);
}

TEST(EventQueue, CopyIsIndependentOfTheOriginal) {
  EventQueue queue = create_queue_with_ties(3);
  EventQueue copy = queue;
  const std::vector<Slot> original_slots = drain_queue(queue);
  queue.clear();
  const std::vector<Slot> copied_slots = drain_queue(copy);
  EXPECT_TRUE(std::equal(original_slots.begin(), original_slots.end(), copied_slots.begin(), copied_slots.end(),
                         [](auto& a, auto& b) { return a.sequence == b.sequence; }));
}

}  // namespace
}  // namespace tickless::core
