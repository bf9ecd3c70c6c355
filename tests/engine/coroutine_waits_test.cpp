// Tests of the awaitable forms of resource, store, container and signal requests, and of race and all.
#include <gtest/gtest.h>

#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "spy_event.hpp"

namespace tickless::test {
namespace {

using Times = std::vector<double>;

Task<Allocation> acquire_and_return(Resource resource) { co_return co_await resource.acquire(); }

TEST(Allocation, DestructorReleasesOnReturnAndOnException) {
  Simulation sim;
  const Resource server(sim);
  Times grant_times;
  const auto run_visit = [&](bool should_throw, double timeout) -> Task<> {
    const Allocation allocation = co_await server.acquire({.patience = timeout});
    grant_times.push_back(allocation ? allocation.since() : -sim.now());
    if (allocation) co_await sim.timeout(10);
    if (should_throw) throw std::domain_error("process error");
  };
  sim.process(run_visit, false, kUnlimited);
  sim.process(run_visit, true, kUnlimited);
  sim.process(run_visit, false, 5);
  sim.process(run_visit, false, kUnlimited);
  EXPECT_THROW(sim.run(), std::domain_error);
  sim.run();
  EXPECT_EQ(grant_times, (Times{0, -5, 10, 20}));
  EXPECT_EQ(server.in_use(), 0);
}

TEST(Allocation, ReturnedAllocationStaysHeldByTheJoiner) {
  Simulation sim;
  const Resource server(sim);
  Times end_times;
  for (int index = 0; index < 3; ++index) {
    sim.process([&]() -> Task<> {
      const Allocation allocation = co_await sim.process(acquire_and_return(server));
      co_await sim.timeout(10);
      end_times.push_back(sim.now());
    });
  }
  sim.run();
  EXPECT_EQ(end_times, (Times{10, 20, 30}));
}

TEST(Allocation, EvictionThrowsPreemptionInTheOwner) {
  enum class Source { acquired, joined, joined_late, joined_in_tuple };
  for (const Source source : {Source::acquired, Source::joined, Source::joined_late, Source::joined_in_tuple}) {
    Simulation sim;
    const Resource server(sim, {.name = "server", .preemptive = true});
    const auto acquire_in_tuple = [&]() -> Task<std::tuple<Allocation>> {
      co_return co_await sim.all(server.acquire());
    };
    const auto evictor = sim.process([&]() -> Task<bool> {
      co_await sim.timeout(3);
      co_return co_await server.use(2, {.priority = -1});
    });
    const auto owner = sim.process([&]() -> Task<double> {
      Allocation allocation;
      if (source == Source::acquired) {
        allocation = co_await server.acquire();
      } else if (source == Source::joined_in_tuple) {
        allocation = std::get<0>(co_await sim.process(acquire_in_tuple));
      } else {
        const Process<Allocation> child = sim.process(acquire_and_return(server));
        if (source == Source::joined_late) co_await sim.timeout(1);
        allocation = co_await child;
      }
      try {
        co_await sim.timeout(10);
      } catch (const Preemption& preemption) {
        EXPECT_EQ(preemption.resource, "server");
        EXPECT_EQ(preemption.by, evictor.id());
        EXPECT_EQ(preemption.since, 0);
      }
      EXPECT_FALSE(allocation.held());
      co_return sim.now();
    });
    EXPECT_EQ(sim.run().now, 5);
    EXPECT_EQ(owner.value(), 3);
  }
}

TEST(Allocation, StaysHeldAfterItsProcessEndsUntilItIsDestroyed) {
  Simulation sim;
  const Resource server(sim);
  const Store<Allocation> store(sim);
  sim.process([&]() -> Task<> {
    Allocation allocation = co_await server.acquire();
    co_await store.put(std::move(allocation));
  });
  sim.run();
  EXPECT_EQ(server.in_use(), 1);
  EXPECT_TRUE(store.try_get()->held());
  EXPECT_EQ(server.in_use(), 0);
}

TEST(Allocation, HandToRedirectsThePreemption) {
  Simulation sim;
  const Resource server(sim, {.preemptive = true});
  const auto recipient = sim.process([&]() -> Task<> { EXPECT_THROW(co_await sim.timeout(10), Preemption); });
  sim.process([&]() -> Task<> {
    Allocation allocation = co_await server.acquire();
    allocation.hand_to(recipient);
    server.set_capacity(0);
    co_await sim.timeout(2);
  });
  EXPECT_EQ(sim.run().now, 2);
}

TEST(Allocation, OppositeAcquisitionOrdersAreReportedAsDeadlock) {
  Simulation sim;
  const auto acquire_both = [&](const Resource& first, const Resource& second) -> Task<> {
    const Allocation first_allocation = co_await first.acquire();
    co_await sim.timeout(1);
    const Allocation second_allocation = co_await second.acquire();
  };
  const Resource fork(sim, {.name = "fork"});
  const Resource knife(sim, {.name = "knife"});
  sim.process(acquire_both, fork, knife);
  sim.process(acquire_both, knife, fork);
  sim.every(1, do_nothing);
  sim.run({.until = 10});
  EXPECT_EQ(sim.deadlock(), (std::vector<std::string>{"fork", "knife"}));
  EXPECT_NE(sim.warnings().at(0).message.find(R"("fork", "knife")"), std::string::npos);
}

TEST(Race, WithdrawsUnfulfilledWaitsAndDestroysTheItemOfAWithdrawnPut) {
  Simulation sim;
  const Resource closed_resource(sim, {.capacity = 0});
  const Store<std::shared_ptr<int>> full_store(sim, 1);
  const auto item = std::make_shared<int>();
  const auto process = sim.process([&]() -> Task<std::size_t> {
    co_await full_store.put(nullptr);
    co_return (co_await sim.race(closed_resource.acquire(), full_store.put(item), sim.timeout(3), sim.timeout(9)))
        .index();
  });
  EXPECT_EQ(sim.run().now, 3);
  EXPECT_EQ(process.value(), 2U);
  EXPECT_EQ(closed_resource.stats().withdrawn, 1);
  EXPECT_EQ(item.use_count(), 1);
}

TEST(Race, VectorFormReturnsTheWinnersIndexAndValue) {
  Simulation sim;
  const std::vector<Store<int>> stores{Store<int>(sim), Store<int>(sim)};
  const auto process = sim.process([&]() -> Task<std::pair<std::size_t, int>> {
    std::vector<GetWait<int>> get_waits;
    get_waits.reserve(stores.size());
    for (const Store<int>& store : stores) get_waits.push_back(store.get());
    const auto [index, value] = co_await sim.race(std::move(get_waits));
    co_return {index, value};
  });
  sim.schedule(1, [&] { EXPECT_TRUE(stores[1].try_put(7) && stores[0].try_put(8)); });
  sim.run();
  EXPECT_EQ(process.value(), (std::pair<std::size_t, int>(1, 7)));
  EXPECT_EQ(stores[0].size(), 1U);
}

TEST(All, ReturnsResultsInOrderAndRollsBackWhenWithdrawn) {
  Simulation sim;
  const Resource server(sim);
  const Store<std::string> store(sim);
  const Container container(sim, {.level = 5});
  const auto process = sim.process([&]() -> Task<std::string> {
    co_await store.put("item");
    co_await sim.race(sim.all(server.acquire(), store.get(), container.get(2), sim.timeout(9)), sim.timeout(1));
    EXPECT_EQ(server.in_use() + container.level(), 5);
    const auto [allocation, item, transfer] = co_await sim.all(server.acquire(), store.get(), container.get(2));
    const std::vector<bool> results = co_await sim.all(std::vector(2, server.use(1, {.patience = 1})));
    co_return item + (results == std::vector{false, false} ? " reneged" : " served");
  });
  EXPECT_EQ(sim.run().now, 2);
  EXPECT_EQ(process.value(), "item reneged");
  EXPECT_EQ(container.level(), 3);
}

TEST(Store, GetReturnsTheItemMatchingAFilterOrKey) {
  using Order = std::pair<std::string, int>;
  Simulation sim;
  const Store<Order, std::string> orders(sim, {.key = &Order::first});
  const auto process = sim.process([&]() -> Task<int> {
    const Order keyed_order = co_await orders.get_by_key("b");
    const Order filtered_order = co_await orders.get_if([](const Order& order) { return order.second > 2; });
    EXPECT_THROW(co_await orders.get_if([&](const Order&) { return orders.try_get().has_value(); }), Error);
    co_return (10 * keyed_order.second) + filtered_order.second;
  });
  sim.run();
  EXPECT_EQ(orders.waiting_to_get(), 1U);
  for (const Order& order : {Order{"a", 1}, Order{"b", 2}, Order{"c", 3}}) EXPECT_TRUE(orders.try_put(order));
  sim.run();
  EXPECT_EQ(process.value(), 23);
  EXPECT_EQ(orders.try_get_by_key("b"), std::nullopt);
  EXPECT_EQ(orders.try_get_by_key("a"), Order("a", 1));
  EXPECT_THROW(static_cast<void>(Store<int>(sim).try_get_by_key(1)), Error);
}

TEST(Store, AlignsOverAlignedItems) {
  struct alignas(128) Aligned {};
  Simulation sim;
  const Store<Aligned> store(sim);
  for (int index = 0; index < 8; ++index) EXPECT_TRUE(store.try_put(Aligned()));
  EXPECT_FALSE(store.try_get([](const Aligned& item) { return reinterpret_cast<std::uintptr_t>(&item) % 128 != 0; }));
}

TEST(Signal, ResumesTheWaitersThatAcceptTheValue) {
  Simulation sim;
  const Signal<int> reading(sim);
  const Signal<> alarm(sim);
  reading.emit(99);
  const auto unfiltered_process = sim.process([&]() -> Task<int> { co_return co_await reading.wait(); });
  const auto filtered_process = sim.process([&]() -> Task<int> {
    const int value = co_await reading.wait([](int emitted_value) { return emitted_value > 5; });
    co_await alarm.wait();
    co_return value;
  });
  sim.schedule(1, [&] { reading.emit(3); });
  sim.schedule(2, [&] { reading.emit(8); });
  sim.schedule(3, [&] { alarm.emit(); });
  sim.run();
  EXPECT_EQ(unfiltered_process.value(), 3);
  EXPECT_EQ(filtered_process.value(), 8);
}

}  // namespace
}  // namespace tickless::test
