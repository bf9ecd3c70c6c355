#include <gtest/gtest.h>

#include <atomic>
#include <memory>
#include <thread>
#include <utility>
#include <vector>

#include "spy_event.hpp"

namespace tickless::test {
namespace {

constexpr int kThreadCount = 4;
constexpr int kEventsPerThread = 3000;

/// Runs `work(index)` on kThreadCount concurrent threads, and joins them.
template <class Work>
void run_concurrently(Work thread_function) {
  std::vector<std::thread> threads;
  threads.reserve(kThreadCount);
  for (int index = 0; index < kThreadCount; ++index) threads.emplace_back(thread_function, index);
  for (auto& thread : threads) thread.join();
}

TEST(EventManagerThreads, PreservesPerThreadOrderOfSimultaneousEvents) {
  EventManager manager;
  std::vector<int> in_order_counts(kThreadCount);
  run_concurrently([&](int thread_index) {
    for (int i = 0; i < kEventsPerThread; ++i) {
      auto event = std::make_unique<SpyEvent>(5);
      event->on_execute = [&in_order_counts, thread_index, i] {
        in_order_counts[thread_index] += in_order_counts[thread_index] == i ? 1 : 0;
      };
      manager.add(std::move(event));
    }
  });
  while (const auto event = manager.pop()) event->execute();
  EXPECT_EQ(in_order_counts, std::vector<int>(kThreadCount, kEventsPerThread));
}

TEST(EventManagerThreads, DestroysEachEventOnceUnderConcurrentOperations) {
  std::atomic<int> destroyed_count = 0;
  EventManager manager;
  run_concurrently([&](int thread_index) {
    for (int i = 0; i < kEventsPerThread; ++i) {
      auto event = std::make_unique<SpyEvent>((i * 37) % 101, thread_index);
      event->on_destroy = [&] { destroyed_count += manager.size() <= kThreadCount * kEventsPerThread ? 1 : 0; };
      manager.add(std::move(event));
      if (i % 3 == 0) manager.pop();
      if (i % 1000 == 999) manager.reset();
      if (i % 7 == 0) {
        const auto guard = manager.lock();
        if (Event* next_event = manager.peek()) next_event->cancel();
      }
    }
  });
  manager.reset();
  EXPECT_EQ(destroyed_count, kThreadCount * kEventsPerThread);
}

TEST(EventManagerThreads, AcceptsEventsFromOtherThreadsDuringARun) {
  EventManager manager;
  int executed_count = 0;
  run_concurrently([&](int thread_index) {
    if (thread_index == 0) {
      Simulation sim({.manager = &manager});
      while (executed_count < (kThreadCount - 1) * kEventsPerThread) {
        sim.run();
        std::this_thread::yield();
      }
      return;
    }
    for (int i = 0; i < kEventsPerThread; ++i) {
      auto event = std::make_unique<SpyEvent>(1, i % 5);
      event->on_execute = [&] { ++executed_count; };
      manager.add(std::move(event));
    }
  });
  EXPECT_EQ(executed_count, (kThreadCount - 1) * kEventsPerThread);
  EXPECT_TRUE(manager.empty());
}

TEST(EventManagerThreads, ConcurrentOppositeMoveAssignmentsDoNotDeadlock) {
  std::vector<EventManager> managers(2);
  run_concurrently([&](int thread_index) {
    for (int i = 0; i < 300; ++i) {
      managers[thread_index % 2].add(std::make_unique<SpyEvent>(i));
      managers[1 - thread_index % 2] = std::move(managers[thread_index % 2]);
    }
  });
  EXPECT_TRUE(managers[0].empty() || managers[1].empty());
}

TEST(SimulationThreads, ConcurrentSimulationsAreIndependent) {
  std::vector<double> end_times(kThreadCount);
  run_concurrently([&](int thread_index) {
    Simulation sim;
    sim.every(thread_index + 1, do_nothing);
    end_times[thread_index] = sim.run({.max_events = kEventsPerThread}).now;
  });
  EXPECT_EQ(end_times,
            (std::vector<double>{kEventsPerThread, 2 * kEventsPerThread, 3 * kEventsPerThread, 4 * kEventsPerThread}));
}

}  // namespace
}  // namespace tickless::test
