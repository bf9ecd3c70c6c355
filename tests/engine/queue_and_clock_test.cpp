// Tests for ordering and clock defects that are common in simulation libraries.

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>
#include <string>
#include <vector>

#include "spy_event.hpp"

namespace tickless::test {
namespace {

TEST(QueueAndClock, NoOpEventDoesNotReorderSimultaneousEvents) {
  for (int noop_index = 0; noop_index <= 3; ++noop_index) {
    std::string log;
    Simulation sim;
    for (int i = 0; i <= 3; ++i) {
      if (i == noop_index) sim.schedule(5, do_nothing);
      if (i < 3) sim.schedule(5, create_log_handler(log, "ABC"[i]));
    }
    sim.run();
    EXPECT_EQ(log, "ABC");
  }
}

TEST(QueueAndClock, SimultaneousEventsRunInFifoOrder) {
  for (const int count : {3, 12, 100'000}) {
    Simulation sim;
    int in_order_count = 0;
    for (int i = 0; i < count; ++i) {
      if (i == count / 2) sim.schedule(5, do_nothing);
      sim.schedule(5, [&in_order_count, i] { in_order_count += in_order_count == i ? 1 : 0; });
    }
    sim.run();
    EXPECT_EQ(in_order_count, count);
  }
}

TEST(QueueAndClock, TimeTakesPrecedenceOverPriority) {
  std::string log;
  Simulation sim;
  sim.schedule(5, create_log_handler(log, 'A'), Priority{1});
  sim.schedule(5, create_log_handler(log, 'B'), Priority{-1});
  sim.schedule(5, create_log_handler(log, 'C'));
  sim.schedule(4, create_log_handler(log, 'D'), Priority{9});
  sim.run();
  EXPECT_EQ(log, "DBCA");
}

TEST(QueueAndClock, UntilIsInclusiveAndSetsTheFinalTime) {
  Simulation sim;
  for (const double time : {10, 10, 10, 12}) sim.schedule_at(time, do_nothing);
  EXPECT_EQ(sim.run({.until = 10}), (RunResult{Reason::until, 3, 10}));
  EXPECT_EQ(sim.run(), (RunResult{Reason::empty, 1, 12}));
  EXPECT_EQ(sim.run({.until = 20}), (RunResult{Reason::until, 0, 20}));
}

TEST(QueueAndClock, PeriodSixUntil1000Dispatches166Ticks) {
  Simulation sim;
  sim.every(6, do_nothing);
  EXPECT_EQ(sim.run({.until = 1000}), (RunResult{Reason::until, 166, 1000}));
  EXPECT_EQ(sim.size(), 1U);
}

TEST(QueueAndClock, DecimalPeriodAccumulatesNoRoundingError) {
  Simulation sim;
  sim.every(0.1, do_nothing);
  EXPECT_EQ(sim.run({.until = 0.3}).events, 3U);
  EXPECT_EQ(sim.run({.max_events = 7}).now, 1);
}

TEST(QueueAndClock, InvalidTimeArgumentThrowsAndLeavesStateUnchanged) {
  Simulation sim({.start_time = 12});
  const EventId event_id = sim.schedule(1, do_nothing);
  for (const double invalid_value : {-2.0, -1e-30, -1e-300, std::nan(""), std::numeric_limits<double>::infinity()}) {
    EXPECT_TRUE(capture_error_message([&] { sim.schedule(invalid_value, do_nothing); }).ends_with("(at time 12)"));
    EXPECT_THROW(sim.schedule_at(invalid_value, do_nothing), Error);
    EXPECT_THROW(sim.every(invalid_value, do_nothing), Error);
    EXPECT_THROW(sim.reschedule(event_id, {.delay = invalid_value}), Error);
    EXPECT_THROW(sim.reschedule(event_id, {.time = invalid_value}), Error);
  }
  EXPECT_THROW(sim.every(0, do_nothing), Error);
  EXPECT_THROW(sim.reschedule(event_id, {.delay = 1, .time = 20}), Error);
  EXPECT_THROW(sim.run({.until = 11}), Error);
  EXPECT_THROW(sim.run({.until = std::nan("")}), Error);
  EXPECT_THROW(Simulation({.start_time = std::nan("")}), Error);
  EXPECT_EQ(sim.now(), 12);
  EXPECT_EQ(sim.run(), (RunResult{Reason::empty, 1, 13}));
}

TEST(QueueAndClock, DelayTooSmallToAdvanceTheClockThrows) {
  Simulation sim({.start_time = 1.7e15});
  EXPECT_THROW(sim.schedule(0.1, do_nothing), Error);
  EXPECT_EQ(sim.size(), 0U);
}

TEST(QueueAndClock, ErrorMessageContainsTheValueAndTheSimulationTime) {
  Simulation sim({.start_time = 12});
  EXPECT_EQ(capture_error_message([&] { sim.schedule(-2.5, do_nothing); }),
            "delay must be finite, and either 0 or large enough to advance the clock; got -2.5 (at time 12)");
}

TEST(QueueAndClock, EventCancelledByASimultaneousEventDoesNotRun) {
  std::string log;
  Simulation sim;
  EventId second_id{};
  sim.schedule(5, [&] { EXPECT_TRUE(sim.cancel(second_id)); });
  second_id = sim.schedule(5, create_log_handler(log, 'B'));
  EXPECT_EQ(sim.run().events, 1U);
  EXPECT_FALSE(sim.cancel(second_id));
  EXPECT_EQ(log, "");
}

TEST(QueueAndClock, CancelledEventDoesNotAdvanceTheClock) {
  Simulation sim;
  const EventId event_id = sim.schedule(7, do_nothing);
  EXPECT_FALSE(sim.cancel(EventId{}));
  sim.cancel(event_id);
  EXPECT_EQ(sim.run(), (RunResult{Reason::empty, 0, 0}));
}

TEST(QueueAndClock, PendingListsEventsInDispatchOrder) {
  Simulation sim;
  for (const double time : {5, 15, 8, 25, 20, 10}) sim.schedule_at(time, do_nothing);
  std::vector<double> times;
  for (const PendingEvent& event : sim.pending()) times.push_back(event.time);
  EXPECT_EQ(times, (std::vector<double>{5, 8, 10, 15, 20, 25}));
}

TEST(QueueAndClock, EachRunConsumesOneThrowingEventAndRethrowsItsException) {
  Simulation sim;
  int run_count = 0;
  for (int time = 0; time < 1000; ++time) {
    sim.schedule(time, [] { throw std::domain_error("handler error"); });
    sim.schedule(time, [&] { ++run_count; });
  }
  for (int time = 0; time < 1000; ++time) ASSERT_THROW(sim.run(), std::domain_error);
  sim.run();
  EXPECT_EQ(run_count, 1000);
}

TEST(QueueAndClock, RemainingEventsRunOnceWhenHandlersThrow) {
  Simulation sim;
  std::vector<int> run_counts(100'000);
  for (int& count : run_counts) {
    sim.schedule(1, [] { throw 7; });
    sim.schedule(1, [&count] { ++count; });
  }
  int caught_count = 0;
  while (sim.size() > 0) {
    try {
      sim.run();
    } catch (int) {
      ++caught_count;
    }
  }
  EXPECT_EQ(caught_count, 100'000);
  EXPECT_EQ(std::ranges::count(run_counts, 1), 100'000);
}

}  // namespace
}  // namespace tickless::test
