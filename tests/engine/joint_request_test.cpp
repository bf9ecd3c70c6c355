// Atomic requests, failures and Poisson arrivals in the native API.
#include <gtest/gtest.h>

#include <array>
#include <vector>

#include "tickless/tickless.hpp"

namespace tickless::joint_request_test {
namespace {

TEST(JointRequest, AWaitingRequestHoldsNothingAndDelaysNoOtherRequest) {
  Simulation sim;
  const Resource nurse(sim);
  const Resource doctor(sim, {.capacity = 2});
  std::vector<double> values;
  nurse.use(70, nullptr);
  sim.process([&]() -> Task<> {
    const auto allocations = co_await sim.acquire_all(nurse, ResourceAmount(doctor, 2));
    values.insert(values.end(), {allocations.at(1).since(), doctor.in_use()});
  });
  sim.process([&]() -> Task<> {
    const std::array<ResourceAmount, 2> staff{nurse, doctor};
    EXPECT_TRUE((co_await sim.acquire_all(staff, {.patience = 2})).empty());
    const auto selection = co_await sim.acquire_any(staff);
    co_await sim.timeout(5);
    values.insert(values.end(), {sim.now(), static_cast<double>(selection.index)});
    EXPECT_THROW(static_cast<void>(sim.acquire_all(nurse, nurse)), Error);
  });
  sim.run();
  EXPECT_EQ(values, (std::vector<double>{7, 1, 70, 2}));
  EXPECT_EQ(nurse.in_use() + doctor.in_use(), 0);
}

TEST(Failures, ARepairWaitsForItsCrewAndTheWorkThenResumes) {
  Simulation sim;
  const Resource mechanic(sim);
  const Resource machine(sim, {.failures = Failures{.uptime = 4, .repair = 2, .resources = {mechanic}}});
  mechanic.use(5, nullptr);
  machine.use(6, nullptr);
  EXPECT_EQ(sim.run().now, 9);
  EXPECT_EQ(machine.stats().down, 3.0 / 9);
  EXPECT_THROW(machine.set_capacity(100'001), Error);
  EXPECT_THROW(Resource(sim, {.failures = Failures{.uptime = "now", .repair = 1}}), Error);
  EXPECT_THROW(Resource(sim, {.failures = Failures{.uptime = 0, .repair = 1}}), Error);
}

TEST(Arrivals, FollowTheirRateUntilTheyAreCancelled) {
  Simulation sim;
  const Store<int> inbox(sim, {.name = "inbox"});
  const Arrivals arrivals =
      sim.schedule_arrivals({.rate = ScheduleSpec{{{0, 4}, {5, 0}}, 10}}, [&] { EXPECT_TRUE(inbox.try_put(0)); });
  sim.schedule(1000, [&] { arrivals.cancel(); });
  EXPECT_EQ(sim.run().now, 1000);
  EXPECT_NEAR(sim.report().stores.get("inbox").max, 2000, 150);
  EXPECT_THROW(sim.schedule_arrivals({.rate = -1}, [] {}), Error);
}

}  // namespace
}  // namespace tickless::joint_request_test
