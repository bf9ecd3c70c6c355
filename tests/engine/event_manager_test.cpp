#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "spy_event.hpp"

namespace tickless::test {
namespace {

static_assert(std::is_abstract_v<Event>);
static_assert(!std::is_copy_constructible_v<EventManager>);
static_assert(std::is_move_constructible_v<EventManager> && std::is_move_assignable_v<EventManager>);

void execute_all_events(EventManager& manager) {
  while (const auto event = manager.pop()) event->execute();
}

TEST(EventManager, PeekAndPopReturnNullWhenEmpty) {
  EventManager manager;
  EXPECT_TRUE(manager.empty());
  EXPECT_EQ(manager.peek(), nullptr);
  EXPECT_EQ(manager.pop(), nullptr);
}

TEST(EventManager, PeekRetainsOwnershipAndPopTransfersIt) {
  std::string log;
  EventManager manager;
  manager.add(create_spy_event(log, 'A', 3, -2));
  const Event* peeked_event = manager.peek();
  EXPECT_EQ(peeked_event->time(), 3);
  EXPECT_EQ(peeked_event->priority(), -2);
  EXPECT_EQ(manager.size(), 1U);

  const auto popped_event = manager.pop();
  EXPECT_EQ(popped_event.get(), peeked_event);
  manager.reset();
  EXPECT_EQ(log, "");
}

TEST(EventManager, OrdersByTimeThenPriorityThenInsertionOrder) {
  std::string log;
  EventManager manager;
  manager.add(create_spy_event(log, 'A', 5, 1));
  manager.add(create_spy_event(log, 'B', 5, -1));
  manager.add(create_spy_event(log, 'C', 5));
  manager.add(create_spy_event(log, 'D', 4, 9));
  manager.add(create_spy_event(log, 'E', 5));
  execute_all_events(manager);
  EXPECT_EQ(log, "D~DB~BC~CE~EA~A");
}

TEST(EventManager, AcceptsATimeBeforeTheLastPoppedTime) {
  EventManager manager;
  manager.add(std::make_unique<SpyEvent>(100));
  manager.add(std::make_unique<SpyEvent>(200));
  const auto popped_event = manager.pop();
  manager.add(std::make_unique<SpyEvent>(-5));
  EXPECT_EQ(manager.peek()->time(), -5);
}

TEST(EventManager, RejectsNullEventsAndNonFiniteTimes) {
  EventManager manager;
  EXPECT_THROW(manager.add(nullptr), Error);
  EXPECT_THROW(manager.add(std::make_unique<SpyEvent>(std::nan(""))), Error);
  EXPECT_THROW(manager.add(std::make_unique<SpyEvent>(std::numeric_limits<double>::infinity())), Error);
  EXPECT_TRUE(manager.empty());
}

TEST(EventManager, DestroysItsEventsOnResetAndOnDestruction) {
  std::string log;
  {
    EventManager manager;
    manager.add(create_spy_event(log, 'A'));
    manager.reset();
    EXPECT_EQ(log, "~A");
    manager.add(create_spy_event(log, 'B'));
  }
  EXPECT_EQ(log, "~A~B");
}

TEST(EventManager, DestroysAnEventCancelledBeforeOrAfterAdd) {
  std::string log;
  EventManager manager;
  auto cancelled_event = create_spy_event(log, 'A', 1);
  cancelled_event->cancel();
  manager.add(std::move(cancelled_event));
  manager.add(create_spy_event(log, 'B', 2));
  manager.add(create_spy_event(log, 'C', 3));
  manager.peek()->cancel();
  EXPECT_EQ(manager.size(), 1U);
  execute_all_events(manager);
  EXPECT_EQ(log, "~A~BC~C");
}

TEST(EventManager, IsUnchangedWhenAPoppedEventIsCancelled) {
  EventManager manager;
  manager.add(std::make_unique<SpyEvent>(1));
  const auto popped_event = manager.pop();
  manager.add(std::make_unique<SpyEvent>(2));
  popped_event->cancel();
  EXPECT_TRUE(popped_event->cancelled());
  EXPECT_EQ(manager.size(), 1U);
}

TEST(EventManager, MoveTransfersEventsAndLeavesTheSourceEmpty) {
  std::string log;
  std::vector<EventManager> managers(2);
  managers[0].add(create_spy_event(log, 'A', 1));
  managers[0].add(create_spy_event(log, 'B', 2));
  managers[1].add(create_spy_event(log, 'C'));
  EventManager moved_manager(std::move(managers[0]));
  managers[1] = std::move(moved_manager);
  EXPECT_EQ(log, "~C");

  managers[1].peek()->cancel();
  EXPECT_EQ(managers[1].size(), 1U);
  EXPECT_TRUE(managers[0].empty());
  managers[0].add(create_spy_event(log, 'D'));
  execute_all_events(managers[0]);
  execute_all_events(managers[1]);
  EXPECT_EQ(log, "~C~AD~DB~B");
}

TEST(EventManager, IsReentrantFromAnEventDestructor) {
  EventManager manager;
  const auto add_reentrant_event = [&] {
    auto event = std::make_unique<SpyEvent>(1);
    event->on_destroy = [&] {
      for (int i = 0; i < 100; ++i) manager.add(std::make_unique<SpyEvent>(2));
      EXPECT_NE(manager.pop(), nullptr);
    };
    manager.add(std::move(event));
  };
  add_reentrant_event();
  manager.peek()->cancel();
  EXPECT_EQ(manager.size(), 99U);

  add_reentrant_event();
  manager.reset();
  EXPECT_TRUE(manager.empty());
  add_reentrant_event();
}

TEST(EventManager, AllowsADestructorToCancelAnotherEventDuringReset) {
  EventManager manager;
  std::vector<Event*> live_events(2);
  for (const int index : {0, 1}) {
    auto event = std::make_unique<SpyEvent>();
    live_events[index] = event.get();
    event->on_destroy = [&live_events, index] {
      EXPECT_NE(std::exchange(live_events[index], nullptr), nullptr);
      if (Event* other = live_events[1 - index]) other->cancel();
    };
    manager.add(std::move(event));
  }
  manager.reset();
  EXPECT_EQ(live_events, std::vector<Event*>(2));
}

/// A policy that requires several calls under one lock: at capacity, add() evicts the earliest event.
class BoundedEventManager : public EventManager {
 public:
  void add(std::unique_ptr<Event> event) override {
    const auto guard = lock();
    if (size() == 2) pop();
    EventManager::add(std::move(event));
  }
};

TEST(EventManager, AllowsASubclassToOverrideAdd) {
  std::string log;
  const std::unique_ptr<EventManager> manager = std::make_unique<BoundedEventManager>();
  for (const char name : {'A', 'B', 'C'}) manager->add(create_spy_event(log, name));
  execute_all_events(*manager);
  EXPECT_EQ(log, "~AB~BC~C");
}

TEST(EventManager, InterleavesItsEventsWithThoseOfTheSimulation) {
  std::string log;
  EventManager manager;
  Simulation sim({.manager = &manager});
  manager.add(create_spy_event(log, 'A', 1));
  manager.add(create_spy_event(log, 'C', 2));
  manager.add(create_spy_event(log, 'E', 9));
  sim.schedule(2, [&] {
    log += 'B';
    manager.add(create_spy_event(log, 'D', 3));
  });
  EXPECT_EQ(sim.run({.until = 5}).events, 4U);
  EXPECT_EQ(log, "A~ABC~CD~D");
  EXPECT_EQ(sim.size(), 0U);
  EXPECT_EQ(sim.run().now, 9);
}

TEST(EventManager, PendingEventExtendsARunPastIdleCapacityChanges) {
  std::string log;
  EventManager manager;
  Simulation sim({.manager = &manager});
  const Resource resource(sim);
  resource.set_shifts({.steps = {{0, 1}, {4, 2}}, .repeat = 10});
  manager.add(create_spy_event(log, 'A', 25));
  EXPECT_EQ(sim.run(), (RunResult{Reason::empty, 6, 25}));
  EXPECT_EQ(log, "A~A");
  EXPECT_EQ(resource.capacity(), 2);
  EXPECT_EQ(sim.event_count(), 6U);
}

TEST(EventManager, RunsItsEventsBeforeSimultaneousRequestTimeouts) {
  EventManager manager;
  Simulation sim({.manager = &manager});
  const Resource resource(sim, {.capacity = 0});
  resource.use(1, {}, {.patience = 5});
  auto capacity_event = std::make_unique<SpyEvent>(5);
  capacity_event->on_execute = [&] { resource.set_capacity(1); };
  manager.add(std::move(capacity_event));
  sim.run();
  EXPECT_EQ(resource.stats().served, 1);
}

TEST(EventManager, IsEmptyAfterSimulationResetEvenIfDestructorsAddEvents) {
  EventManager manager;
  Simulation sim({.manager = &manager});
  auto event = std::make_unique<SpyEvent>(1);
  event->on_destroy = [&] { manager.add(std::make_unique<SpyEvent>(2)); };
  sim.schedule(std::move(event));
  sim.reset();
  EXPECT_TRUE(manager.empty());
}

TEST(EventManager, RetainsAnEventWhoseTimePrecedesTheSimulationClock) {
  EventManager manager;
  Simulation sim({.start_time = 10, .manager = &manager});
  manager.add(std::make_unique<SpyEvent>(7));
  EXPECT_THROW(sim.run(), Error);
  EXPECT_EQ(manager.pop()->time(), 7);
  EXPECT_EQ(sim.run().reason, Reason::empty);
}

}  // namespace
}  // namespace tickless::test
