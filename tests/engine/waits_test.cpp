// Tests of the callback forms of resource, store and container requests.
#include <gtest/gtest.h>

#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "spy_event.hpp"
#include "tickless/tickless.hpp"

namespace tickless {
namespace {

using Times = std::vector<double>;

struct Job {
  double arrival_time;
  double duration;
  RequestOptions options = {};
};

// Returns the end time of each job, or -1 if it reneged.
Times run_jobs(Simulation& sim, const Resource& resource, const std::vector<Job>& jobs) {
  Times end_times(jobs.size());
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    sim.schedule_at(jobs[i].arrival_time, [&, i] {
      const auto on_complete = [&, i](bool is_served) { end_times[i] = is_served ? sim.now() : -1; };
      resource.use(jobs[i].duration, on_complete, jobs[i].options);
    });
  }
  sim.run();
  return end_times;
}

TEST(Resource, SmallRequestDoesNotOvertakeALargeOne) {
  Simulation sim;
  const Resource resource(sim, {.capacity = 10});
  EXPECT_EQ(run_jobs(sim, resource, {{0, 10, {.amount = 7}}, {1, 10, {.amount = 7}}, {2, 10}}), (Times{10, 20, 20}));
}

TEST(Resource, RequestIsServedWhenItsTimeoutCoincidesWithARelease) {
  Simulation sim;
  const Resource resource(sim);
  EXPECT_EQ(run_jobs(sim, resource, {{0, 10}, {1, 1, {.patience = 4}}, {1, 1, {.patience = 9}}}), (Times{10, -1, 11}));
  EXPECT_EQ(resource.stats().reneged, 1);
  EXPECT_EQ(resource.stats().reneged_wait.mean, 4);
  EXPECT_EQ(resource.stats().wait.max, 9);
}

TEST(Resource, CapacityDecreaseEvictsOnlyWhenPreemptive) {
  for (const bool is_preemptive : {false, true}) {
    Simulation sim;
    const Resource resource(sim, {.preemptive = is_preemptive});
    resource.set_shifts({.steps = {{0, 3}, {4, 1}}, .repeat = 100});
    EXPECT_EQ(run_jobs(sim, resource, {{0, 6}, {1, 6}, {2, 6}}), is_preemptive ? (Times{6, 9, 13}) : (Times{6, 7, 8}));
    EXPECT_LT(sim.now(), 100);
  }
}

TEST(Resource, ClaimIsHeldUntilReleasedOrEvicted) {
  Simulation sim;
  const Resource resource(sim, {.preemptive = true});
  std::vector<Claim> claims;
  Times log;
  const auto store_claim = [&](const std::optional<Claim>& claim) {
    claims.push_back(claim.value());
    log.push_back(sim.now());
  };
  resource.acquire(store_claim, {}, [&] { log.push_back(-sim.now()); });
  resource.acquire(store_claim);
  EXPECT_TRUE(log.empty());
  EXPECT_EQ(run_jobs(sim, resource, {{3, 2, {.priority = -1}}}), Times{5});
  EXPECT_EQ(log, (Times{0, -3, 5}));
  claims[0].release();
  EXPECT_TRUE(claims[1].held());
  claims[1].release();
  EXPECT_EQ(resource.in_use(), 0);
}

TEST(Resource, ClaimEvictedBeforeItsCallbackRunsIsDeliveredAsNotHeld) {
  Simulation sim;
  const Resource resource(sim, {.preemptive = true});
  std::string log;
  Wait request = resource.acquire([&](const std::optional<Claim>& claim) { log += claim->held() ? "held " : "lost "; },
                                  {}, [&] { log += "evicted"; });
  resource.use(1, nullptr, {.priority = -1});
  EXPECT_FALSE(request.cancel());
  sim.run();
  EXPECT_EQ(log, "lost evicted");
}

TEST(Resource, AcquireCallbackReceivesNoClaimAfterItsTimeout) {
  Simulation sim;
  const Resource resource(sim, {.capacity = 0});
  Times log;
  resource.acquire([&](const std::optional<Claim>& claim) { log.push_back(claim ? -1 : sim.now()); }, {.patience = 4});
  sim.run();
  EXPECT_EQ(log, Times{4});
}

TEST(Resource, ReleaseDestroysTheEvictionCallback) {
  Simulation sim;
  const Resource resource(sim);
  const auto captured_value = std::make_shared<int>();
  resource.acquire([](const std::optional<Claim>& claim) { claim->release(); }, {}, [captured_value] {});
  sim.run();
  EXPECT_EQ(captured_value.use_count(), 1);
}

TEST(Resource, CancelledRequestReleasesItsUnitsAndTimers) {
  Simulation sim;
  const Resource resource(sim);
  Wait active_request = resource.use(10, [](bool) { FAIL(); });
  Wait queued_request = resource.acquire([](const auto&) { FAIL(); }, {.patience = 50});
  EXPECT_TRUE(queued_request.cancel());
  EXPECT_TRUE(active_request.cancel());
  resource.use(1, nullptr);
  EXPECT_FALSE(active_request.cancel());
  EXPECT_EQ(sim.run().now, 1);
}

TEST(Resource, StatisticsRestartAtResetStats) {
  Simulation sim;
  const Resource resource(sim);
  sim.schedule(10, [&] { sim.reset_stats(); });
  sim.schedule(20, [&] { EXPECT_DOUBLE_EQ(resource.stats().utilization, 0.7); });
  EXPECT_EQ(run_jobs(sim, resource, {{8, 6}, {17, 8}}), (Times{14, 25}));
}

TEST(Resource, ThrowsOnInvalidArgumentsAndAfterReset) {
  Simulation sim;
  EXPECT_THROW(Resource(sim, {.capacity = 1.5}), Error);
  const Resource resource(sim);
  EXPECT_THROW(resource.use(-1, nullptr), Error);
  EXPECT_THROW(resource.use(1, {}, {.amount = 2}), Error);
  EXPECT_THROW(resource.set_shifts({.steps = {{5, 1}, {3, 2}}}), Error);
  EXPECT_EQ(resource.stats().arrived, 0);

  const auto captured_value = std::make_shared<int>();
  resource.use(1, [&](bool) {
    sim.reset();
    EXPECT_THROW(resource.use(1, nullptr), Error);
  });
  Wait pending_request = resource.use(1, [captured_value](bool) { FAIL(); });
  sim.run();
  EXPECT_EQ(captured_value.use_count(), 1);
  EXPECT_FALSE(pending_request.cancel());
}

TEST(Container, LimitErrorStatesTheLimit) {
  Simulation sim;
  const std::string message = test::capture_error_message([&] {
    for (;;) const Container container(sim);
  });
  EXPECT_EQ(message, "the limit is 100000 containers (at time 0)");
}

TEST(Store, OrdersItemsByPriorityAndBlocksPutsWhenFull) {
  Simulation sim;
  const Store<std::unique_ptr<int>> store(sim, 2);
  EXPECT_TRUE(store.try_put(std::make_unique<int>(1)));
  EXPECT_TRUE(store.try_put(std::make_unique<int>(2), Priority{-1}));
  auto rejected_item = std::make_unique<int>(9);
  EXPECT_FALSE(store.try_put(std::move(rejected_item)));
  EXPECT_NE(rejected_item, nullptr);  // NOLINT(bugprone-use-after-move): a rejected item is not moved from
  EXPECT_TRUE(store.put(std::make_unique<int>(9), nullptr).cancel());
  std::vector<int> log;
  store.put(std::make_unique<int>(3), [&] { log.push_back(0); });
  for (int i = 0; i < 4; ++i) store.get([&](std::unique_ptr<int> item) { log.push_back(*item); });
  sim.run();
  EXPECT_EQ(log, (std::vector{2, 0, 1, 3}));
  EXPECT_EQ(store.size(), 0);
}

TEST(Store, UnmatchedFilterDoesNotBlockLaterGets) {
  Simulation sim;
  const Store<std::string> store(sim);
  std::string log;
  store.get([&](const std::string& item) { log += "long:" + item; },
            [](const std::string& item) { return item.size() > 1; });
  store.get([&](const std::string& item) { log += "any:" + item + " "; });
  for (const char* item : {"a", "b", "cc"}) store.put(item, nullptr);
  sim.run();
  EXPECT_EQ(log, "any:a long:cc");
  EXPECT_EQ(store.try_get(), "b");
  EXPECT_EQ(store.try_get(), std::nullopt);
}

TEST(Store, FilterExceptionPropagatesOutOfRunAndLeavesTheItem) {
  Simulation sim;
  const Store<int> store(sim);
  store.get([](int) { FAIL(); }, [](int) -> bool { throw std::domain_error("filter"); });
  store.put(7, nullptr);
  EXPECT_THROW(sim.run(), std::domain_error);
  EXPECT_THROW(static_cast<void>(store.try_get([](int) -> bool { throw std::domain_error("filter"); })),
               std::domain_error);
  EXPECT_EQ(store.items(), std::vector{7});
}

TEST(Store, CancellingARequestFromAFilterThrows) {
  Simulation sim;
  const Store<int> store(sim);
  Wait wait;
  int received_item = 0;
  wait = store.get([&](int item) { received_item = item; },
                   [&](int) {
                     EXPECT_THROW(wait.cancel(), Error);
                     return true;
                   });
  store.put(7, nullptr);
  sim.run();
  EXPECT_EQ(received_item, 7);
}

TEST(Container, DestructorOfAWithdrawnCallbackMayResetTheSimulation) {
  Simulation sim;
  const Container container(sim);
  Wait wait = container.get(1, [guard = std::shared_ptr<void>(nullptr, [&](void*) { sim.reset(); })] {});
  EXPECT_TRUE(wait.cancel());
  try {
    container.put(1, nullptr);
    FAIL();
  } catch (const Error& error) {
    EXPECT_EQ(error.code(), Error::Code::stale_object);
  }
}

TEST(Container, ToleratesRoundingError) {
  Simulation sim;
  const Container container(sim, {.capacity = 1, .level = 0.3});
  for (int i = 0; i < 3; ++i) EXPECT_TRUE(container.try_get(0.1));
  EXPECT_EQ(container.level(), 0);
  EXPECT_FALSE(container.try_get(1e-30));
  EXPECT_THROW(container.put(2, nullptr), Error);
  EXPECT_THROW(container.get(-1, nullptr), Error);
}

TEST(Container, QueueAdvancesWhenItsHeadIsCancelled) {
  Simulation sim;
  const Container container(sim, {.level = 3});
  Times log;
  Wait large_request = container.get(5, [] { FAIL(); });
  container.get(1, [&] { log.push_back(sim.now()); });
  container.get(4, [&] { log.push_back(sim.now()); });
  sim.schedule(4, [&] { large_request.cancel(); });
  sim.schedule(6, [&] { container.put(2, nullptr); });
  sim.run();
  EXPECT_EQ(log, (Times{4, 6}));
  EXPECT_DOUBLE_EQ(container.stats().mean, 16.0 / 6);
}

TEST(OmittedCallback, RequestOutsideAProcessIsSubmittedImmediately) {
  struct Order {
    std::string name;
  };
  Simulation sim;
  const Resource resource(sim);
  const Store<Order> store(sim, 1);
  const Container container(sim, {.capacity = 5});
  static_cast<void>(resource.use(3));
  static_cast<void>(store.put(Order{"first"}));
  static_cast<void>(container.put(4));
  EXPECT_EQ(resource.in_use(), 1);
  EXPECT_EQ(store.size(), 1U);
  EXPECT_EQ(container.level(), 4);

  Wait queued_use = resource.use(100);
  EXPECT_TRUE(queued_use.cancel());
  EXPECT_TRUE(store.put({"cancelled"}).cancel());
  EXPECT_TRUE(container.get(5).cancel());
  sim.schedule(1, [&] {
    static_cast<void>(resource.use(2, {.priority = 1}));
    static_cast<void>(container.get(3));
  });
  EXPECT_EQ(sim.run().now, 5);
  EXPECT_EQ(container.level(), 1);
  EXPECT_EQ(store.items().at(0).name, "first");
}

TEST(OmittedCallback, AwaitingARequestFromOutsideAProcessThrowsAndDoesNotRepeatIt) {
  Simulation sim;
  const Container container(sim);
  sim.process([](TransferWait wait) -> Task<> { co_await wait; }, container.put(1));
  EXPECT_THROW(sim.run(), Error);
  EXPECT_EQ(container.level(), 1);
}

}  // namespace
}  // namespace tickless
