// Tests of the life cycle of coroutine processes: start, joins, exceptions, interrupts and destruction.
#include <gtest/gtest.h>

#include <any>
#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "spy_event.hpp"

namespace tickless::test {
namespace {

using Times = std::vector<double>;

/// Returns an object whose destructor calls `action`.
std::shared_ptr<void> create_scope_guard(std::function<void()> action) {
  return {nullptr, [action = std::move(action)](void*) { action(); }};
}

Task<int> return_after(Simulation& sim, double delay, int value) {
  co_await sim.timeout(delay);
  co_return value;
}

Task<> throw_after_delay(Simulation& sim, double delay) {
  co_await sim.timeout(delay);
  throw std::domain_error("process error");
}

TEST(Process, StartsInAnEventAndWaitsForTheClock) {
  Simulation sim({.start_time = 1});
  Times times;
  const Process<> process = sim.process([&]() -> Task<> {
    times.push_back(sim.now());
    co_await sim.timeout(3);
    times.push_back(sim.now());
    co_await sim.until(10);
    times.push_back(sim.now());
    co_await sim.timeout(kUnlimited);
  });
  EXPECT_TRUE(times.empty());
  EXPECT_EQ(sim.run(), (RunResult{Reason::empty, 3, 10}));
  EXPECT_EQ(times, (Times{1, 4, 10}));
  EXPECT_FALSE(process.done());
}

TEST(Process, JoinReturnsTheResultBeforeAndAfterTheProcessEnds) {
  Simulation sim;
  const Process<int> child = sim.process(return_after(sim, 2, 7));
  const Process<int> parent = sim.process([&]() -> Task<int> {
    const int first = co_await child;
    const int second = co_await child;
    co_return first + second + co_await return_after(sim, 1, 100);
  });
  EXPECT_EQ(sim.run().now, 3);
  EXPECT_EQ(parent.value(), 114);
}

TEST(Process, MoveOnlyResultIsMovedToTheFirstJoiner) {
  Simulation sim;
  const auto child =
      sim.process([]() -> Task<std::vector<std::unique_ptr<int>>> { co_return std::vector<std::unique_ptr<int>>(3); });
  const auto join_child = [&]() -> Task<std::size_t> { co_return (co_await child).size(); };
  const auto first = sim.process(join_child);
  sim.process(join_child);
  EXPECT_THROW(sim.run(), Error);
  EXPECT_EQ(first.value(), 3U);
}

TEST(Process, UncaughtExceptionPropagatesToJoinersOrElseFromRun) {
  Simulation sim;
  const Process<> child = sim.process(throw_after_delay(sim, 1));
  Times catch_times;
  sim.process([&]() -> Task<> {
    for (int attempt = 0; attempt < 3; ++attempt) {
      try {
        if (attempt < 2) co_await child;
        co_await throw_after_delay(sim, 1);
      } catch (const std::domain_error&) {
        catch_times.push_back(sim.now());
      }
    }
  });
  sim.process(throw_after_delay(sim, 5));
  const auto remaining_process = sim.process(return_after(sim, 6, 1));
  EXPECT_THROW(sim.run(), std::domain_error);
  EXPECT_EQ(catch_times, (Times{1, 1, 2}));
  EXPECT_EQ(sim.run().now, 6);
  EXPECT_EQ(remaining_process.value(), 1);
}

TEST(Process, InterruptsAreDeliveredInOrderAndWithdrawTheWait) {
  Simulation sim;
  std::vector<int> causes;
  const Process<> waiting_process = sim.process([&]() -> Task<> {
    while (causes.size() < 3) {
      try {
        co_await return_after(sim, 100, 0);
      } catch (const Interrupt& interrupt) {
        causes.push_back(std::any_cast<int>(interrupt.cause));
      }
    }
  });
  EXPECT_TRUE(waiting_process.interrupt(1));
  sim.schedule(3, [&] { waiting_process.interrupt(2) && waiting_process.interrupt(3); });
  EXPECT_EQ(sim.run().now, 3);
  EXPECT_EQ(causes, (std::vector{1, 2, 3}));
  EXPECT_FALSE(waiting_process.interrupt());
}

TEST(Process, OwnsItsFunctionAndArguments) {
  struct Clock {
    Task<double> read(Simulation& sim, std::unique_ptr<double> delay) const {
      co_await sim.timeout(*delay);
      co_return sim.now() + offset;
    }
    double offset = 10;
  };
  Simulation sim;
  const Clock clock;
  const auto member = sim.process(&Clock::read, &clock, std::ref(sim), std::make_unique<double>(2));
  const auto lambda = sim.process(
      [&sim, prefix = std::string(40, 'a')](const std::string& suffix) -> Task<std::string> {
        co_await sim.timeout(1);
        co_return prefix + suffix;
      },
      std::string(40, 'b'));
  sim.run();
  EXPECT_EQ(member.value(), 12);
  EXPECT_EQ(lambda.value(), std::string(40, 'a') + std::string(40, 'b'));
}

TEST(Process, RejectsATaskThatCouldReferToATemporary) {
  Simulation sim;
  EXPECT_THROW(sim.process([&]() -> Task<> { co_await sim.timeout(1); }()), Error);
  EXPECT_THROW(sim.process([count = 0](auto step) mutable -> Task<int> { co_return count += step; }(1)), Error);
  EXPECT_THROW(sim.process([](const std::string& name) -> Task<char> { co_return name[0]; }("Ada")), Error);
  EXPECT_EQ(sim.size(), 0U);
  sim.process([](Simulation& own_sim) -> Task<> { co_await own_sim.timeout(1); }(sim));
  EXPECT_EQ(sim.run().now, 1);
}

TEST(Process, InvalidWaitThrowsInTheProcessAndHasNoEffect) {
  Simulation sim({.start_time = 1.7e15});
  Simulation other_sim;
  const Resource resource(sim);
  const Process<int> foreign_process = other_sim.process(return_after(other_sim, 1, 0));
  EXPECT_THROW(static_cast<void>(sim.timeout(1)), Error);
  EXPECT_THROW(static_cast<void>(resource.acquire()), Error);
  Process<> process;
  EXPECT_THROW(process.interrupt(), Error);
  process = sim.process([&]() -> Task<> {
    EXPECT_THROW(co_await sim.timeout(-1), Error);
    EXPECT_THROW(co_await sim.until(0), Error);
    EXPECT_THROW(co_await resource.use(0.1), Error);
    EXPECT_THROW(co_await other_sim.timeout(1), Error);
    EXPECT_THROW(co_await foreign_process, Error);
    EXPECT_THROW(co_await sim.all(resource.acquire(), process), Error);
    EXPECT_THROW(co_await sim.race(std::vector<TimerWait>()), Error);
    co_await sim.timeout(1);
  });
  EXPECT_EQ(sim.run().events, 2U);
  EXPECT_TRUE(process.done());
  EXPECT_EQ(resource.stats().arrived, 0);
}

TEST(Process, EndlessLoopOfImmediateWaitsEndsWithAnError) {
  Simulation sim;
  sim.process([&]() -> Task<> {
    while (true) co_await sim.all();
  });
  const std::string expected_text = std::to_string(core::WaitMachine::kMaxImmediateWaitCount) + " waits in one event";
  EXPECT_NE(capture_error_message([&] { sim.run(); }).find(expected_text), std::string::npos);
}

// GCC 12 displaces the header of this coroutine's frame, because it declares no variable.
Task<int> await_in_conditions(Simulation& sim, Resource resource) {
  if (!co_await resource.use(1)) co_return 0;
  switch (co_await return_after(sim, 1, 7)) {
    case 7:
      co_return 1;
    default:
      co_return 0;
  }
}

TEST(Process, CoAwaitIsValidInsideAConditionExpression) {
  Simulation sim;
  const Resource resource(sim);
  const Process<int> completed_process = sim.process(await_in_conditions(sim, resource));
  sim.process(await_in_conditions(sim, resource));
  sim.run({.until = 2});
  EXPECT_EQ(completed_process.value(), 1);
}

Task<int> run_recursive_task(Simulation& sim, int depth) {
  if (depth > 0) co_return 1 + co_await run_recursive_task(sim, depth - 1);
  co_await sim.timeout(1);
  co_return 0;
}

TEST(Process, DeepSubtaskRecursionDoesNotOverflowTheStack) {
  Simulation sim;
  const Process<int> completed_process = sim.process(run_recursive_task(sim, 200'000));
  sim.run();
  EXPECT_EQ(completed_process.value(), 200'000);
  sim.process(run_recursive_task(sim, 200'000));
  sim.step();
}

TEST(Process, ResetAndDestructionUnwindFramesWhileHandlesAreValid) {
  std::string log;
  std::optional<Simulation> sim(std::in_place);
  const auto start_model = [&] {
    Level level = sim->level("in system", 1);
    const Store<int> store(*sim);
    const Resource resource(*sim);
    const auto run_inner_task = [&, store]() -> Task<> {
      const auto guard = create_scope_guard([&] { log += store.try_put(1) ? "inner " : ""; });
      co_await store.get_if([&](int) { return (log += "filter ").empty(); });
    };
    const Process<> process = sim->process([&, level, resource, run_inner_task]() mutable -> Task<> {
      const Allocation allocation = co_await resource.acquire();
      const auto guard = create_scope_guard([&] {
        level.add(-1);
        sim->process(throw_after_delay(*sim, 0));
        log += "outer ";
      });
      co_await run_inner_task();
    });
    sim->run();
    return process;
  };
  const Process<> process = start_model();
  sim->reset();
  EXPECT_EQ(log, "inner outer ");
  EXPECT_EQ(sim->size(), 0U);
  EXPECT_TRUE(process.done());
  EXPECT_FALSE(process.interrupt());
  start_model();
  Simulation& destroyed_sim = *sim;
  std::destroy_at(&destroyed_sim);
  EXPECT_EQ(log, "inner outer inner outer ");
  std::construct_at(&destroyed_sim);
}

TEST(Process, ResetInsideAProcessEndsTheRunAndItsNextWaitThrows) {
  Simulation sim;
  const auto reset_simulation = [&](bool should_wait_again) -> Task<int> {
    const Allocation allocation = co_await Resource(sim).acquire();
    sim.reset();
    if (should_wait_again) co_await sim.timeout(1);
    co_return allocation.held() ? 1 : 0;
  };
  const Process<int> process = sim.process(reset_simulation, false);
  sim.process(throw_after_delay(sim, 0));
  EXPECT_EQ(sim.run().reason, Reason::stopped);
  EXPECT_EQ(process.value(), 0);
  sim.process(reset_simulation, true);
  EXPECT_THROW(sim.run(), Error);
  EXPECT_EQ(sim.run().events, 0U);
}

}  // namespace
}  // namespace tickless::test
