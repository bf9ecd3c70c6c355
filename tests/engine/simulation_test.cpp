#include <gtest/gtest.h>

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "spy_event.hpp"

namespace tickless::test {
namespace {

struct MemberCallTarget {
  void open() { log += "open "; }
  void serve(const std::string& customer) { log += customer + " "; }
  void consume(std::unique_ptr<int> order) { log += std::to_string(*order) + " "; }
  void inspect() const { ++inspect_count; }

  std::string log;
  mutable int inspect_count = 0;
};

TEST(Simulation, DelayIsRelativeToTheCurrentTime) {
  Simulation sim({.start_time = 100});
  std::vector<double> times;
  const auto record_time = [&] { times.push_back(sim.now()); };
  sim.schedule(5, [&] { sim.schedule(2, record_time); });
  sim.schedule_at(112, record_time);
  EXPECT_EQ(sim.run().events, 3U);
  EXPECT_EQ(times, (std::vector<double>{107, 112}));
}

TEST(Simulation, CallsAMemberFunctionWithOrWithoutACopyOfItsData) {
  Simulation sim;
  MemberCallTarget target;
  std::string customer = "Ada";
  sim.schedule(2, &MemberCallTarget::serve, &target, customer);
  customer = "Bo";
  sim.schedule_at(2, &MemberCallTarget::serve, &target, customer, Priority{-1});
  sim.schedule(1, &MemberCallTarget::open, &target);
  sim.schedule(3, &MemberCallTarget::consume, &target, std::make_unique<int>(7));
  sim.schedule_at(1, &MemberCallTarget::inspect, &std::as_const(target), Priority{4});
  sim.run();
  EXPECT_EQ(target.log, "open Bo Ada 7 ");
  EXPECT_EQ(target.inspect_count, 1);
}

TEST(Simulation, AcceptsLargeMoveOnlyAndOverAlignedCallables) {
  struct alignas(64) Aligned {
    int* total;
    void operator()() const { *total += reinterpret_cast<std::uintptr_t>(this) % 64 == 0 ? 100 : 0; }
  };
  Simulation sim;
  int total = 0;
  sim.schedule(1, [&total, large_array = std::array<int, 100>{1}] { total += large_array[0]; });
  sim.schedule(1, [&total, move_only = std::make_unique<int>(10)]() mutable { total += *move_only; });
  sim.schedule(1, Aligned{&total});
  sim.schedule(1, std::function<int()>([&] { return total += 1000; }));
  sim.run();
  EXPECT_EQ(total, 1111);
}

TEST(Simulation, RunningHandlerStaysValidWhenTheQueueGrows) {
  Simulation sim;
  std::string observed_text;
  sim.schedule(1, [&sim, &observed_text, text = std::make_unique<std::string>("intact")] {
    for (int i = 0; i < 5000; ++i) sim.schedule(1, do_nothing);
    observed_text = *text;
  });
  sim.run();
  EXPECT_EQ(observed_text, "intact");
}

TEST(Simulation, SchedulesAnEventByDelayAbsoluteTimeOrStoredTime) {
  std::string log;
  Simulation sim({.start_time = 10});
  sim.schedule(create_spy_event(log, 'A', 15));
  sim.schedule_at(12, create_spy_event(log, 'C'));
  auto event = create_spy_event(log, 'B', 0, -1);
  const Event& event_ref = *event;
  const EventId event_id = sim.schedule(5, std::move(event));
  EXPECT_EQ(event_ref.time(), 15);
  EXPECT_EQ(sim.pending()[1].priority, -1);
  sim.reschedule(event_id, {.time = 16, .priority = 3});
  EXPECT_EQ(std::pair(event_ref.time(), event_ref.priority()), std::pair(16.0, 3));
  sim.run();
  EXPECT_EQ(log, "C~CA~AB~B");
}

TEST(Simulation, DestroysAnEventAfterItRunsWhenItIsCancelledAndOnReset) {
  std::string log;
  {
    Simulation sim;
    sim.schedule(1, create_spy_event(log, 'A'));
    const EventId id_b = sim.schedule(2, create_spy_event(log, 'B'));
    auto owned_event = create_spy_event(log, 'C');
    Event& event_c = *owned_event;
    sim.schedule(3, std::move(owned_event));
    sim.schedule(4, create_spy_event(log, 'D'));
    sim.step();
    sim.cancel(id_b);
    event_c.cancel();
    EXPECT_EQ(log, "A~A~B~C");
    EXPECT_EQ(sim.size(), 1U);
    sim.reset();
    EXPECT_EQ(log, "A~A~B~C~D");
    sim.schedule(1, create_spy_event(log, 'E'));
  }
  EXPECT_EQ(log, "A~A~B~C~D~E");
}

TEST(Simulation, DoesNotRunAnEventCancelledBeforeScheduling) {
  std::string log;
  Simulation sim;
  auto event = create_spy_event(log, 'A');
  event->cancel();
  EXPECT_FALSE(sim.cancel(sim.schedule(1, std::move(event))));
  EXPECT_EQ(sim.run().now, 0);
  EXPECT_EQ(log, "~A");
}

TEST(Simulation, AllowsARunningEventToCancelItself) {
  Simulation sim;
  auto event = std::make_unique<SpyEvent>();
  event->on_execute = [&sim, self = event.get()] {
    sim.schedule(1, do_nothing);
    self->cancel();
    EXPECT_TRUE(self->cancelled());
  };
  sim.schedule(1, std::move(event));
  EXPECT_EQ(sim.run().events, 2U);
}

TEST(Simulation, IsReentrantFromAnEventDestructor) {
  Simulation sim;
  const auto schedule_reentrant_event = [&] {
    auto event = std::make_unique<SpyEvent>();
    event->on_destroy = [&sim, sibling = sim.schedule(5, do_nothing)] {
      sim.cancel(sibling);
      for (int i = 0; i < 100; ++i) sim.schedule(1, [shared_state = std::make_shared<int>()] {});
    };
    return sim.schedule(1, std::move(event));
  };
  sim.cancel(schedule_reentrant_event());
  EXPECT_EQ(sim.run().events, 100U);
  schedule_reentrant_event();
  EXPECT_EQ(sim.run().events, 101U);
  schedule_reentrant_event();
  sim.reset();
  EXPECT_EQ(sim.size(), 0U);
  schedule_reentrant_event();
}

TEST(Simulation, RejectsNullHandlers) {
  Simulation sim;
  EXPECT_THROW(sim.schedule(1, std::unique_ptr<Event>()), Error);
  EXPECT_THROW(sim.schedule(1, std::function<void()>()), Error);
  EXPECT_THROW(sim.schedule(1, static_cast<void (*)()>(nullptr)), Error);
  EXPECT_THROW(sim.schedule(1, &MemberCallTarget::open, static_cast<MemberCallTarget*>(nullptr)), Error);
  EXPECT_EQ(sim.size(), 0U);
}

TEST(Simulation, SchedulesNoEventWhenTheHandlerCopyThrows) {
  struct Uncopyable {
    Uncopyable() = default;
    Uncopyable(const Uncopyable& /*other*/) { throw std::runtime_error("copy failed"); }
    void operator()() const {}
  };
  Simulation sim;
  const Uncopyable handler;
  EXPECT_THROW(sim.schedule(1, handler), std::runtime_error);
  EXPECT_EQ(sim.run().events, 0U);
}

TEST(Simulation, StopsAfterTheCurrentHandlerAndResumesOnTheNextRun) {
  Simulation sim;
  sim.schedule(1, [&] { sim.stop(); });
  sim.schedule(1, do_nothing);
  sim.stop();
  EXPECT_EQ(sim.run({.until = 9}), (RunResult{Reason::stopped, 1, 1}));
  EXPECT_EQ(sim.run(), (RunResult{Reason::empty, 1, 1}));
}

TEST(Simulation, ResetInAHandlerEndsTheRunAndRewindsTheClock) {
  std::string log;
  Simulation sim({.start_time = 4});
  const EventId expired_id = sim.schedule(2, create_log_handler(log, 'A'));
  sim.schedule(1, [&, captured_value = std::make_unique<char>('B')] {
    sim.reset();
    sim.schedule(3, create_log_handler(log, 'C'));
    sim.schedule(3, create_log_handler(log, 'D'));
    log += *captured_value;
  });
  EXPECT_EQ(sim.run({.until = 9}), (RunResult{Reason::stopped, 1, 4}));
  EXPECT_FALSE(sim.cancel(expired_id));
  EXPECT_EQ(sim.run().now, 7);
  EXPECT_EQ(log, "BCD");
}

TEST(Simulation, RunAndStepThrowInsideAHandler) {
  Simulation sim;
  sim.schedule(1, [&] {
    EXPECT_THROW(sim.run(), Error);
    EXPECT_THROW(sim.step(), Error);
  });
  sim.schedule(2, do_nothing);
  EXPECT_EQ(sim.run().events, 2U);
}

TEST(Simulation, PeriodicHandlerRetainsStateAndCanCancelItself) {
  Simulation sim;
  EventId event_id{};
  event_id = sim.every(2, [&, tick_count = std::make_unique<int>()] {
    EXPECT_EQ(sim.peek()->time, sim.now() + 2);
    if (*tick_count == 2) sim.cancel(event_id);
    ++*tick_count;
  });
  EXPECT_EQ(sim.run({.max_events = 99}), (RunResult{Reason::empty, 3, 6}));
  sim.schedule(1, do_nothing);
  EXPECT_EQ(sim.run({.max_events = 99}).events, 1U);
}

TEST(Simulation, FingerprintIsEqualForSegmentedAndUninterruptedRuns) {
  Simulation uninterrupted_sim;
  Simulation segmented_sim;
  for (Simulation* sim : {&uninterrupted_sim, &segmented_sim}) {
    sim->every(0.7, [sim] { sim->schedule(1.5, do_nothing, Priority{-1}); });
  }
  uninterrupted_sim.run({.until = 100});
  segmented_sim.step();
  segmented_sim.run({.until = 2.1});
  segmented_sim.run({.max_events = 7});
  EXPECT_NE(segmented_sim.fingerprint(), uninterrupted_sim.fingerprint());
  segmented_sim.run({.until = 100});
  EXPECT_EQ(segmented_sim.fingerprint(), uninterrupted_sim.fingerprint());
}

}  // namespace
}  // namespace tickless::test
