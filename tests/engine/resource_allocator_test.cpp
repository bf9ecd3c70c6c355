#include "tickless/resource/resource_allocator.hpp"

#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <limits>
#include <random>
#include <vector>

namespace tickless::core {
namespace {

using Times = std::vector<double>;

// A listener with one resource, which records the end time of each request.
class ResourceFixture {
 public:
  explicit ResourceFixture(const ResourceOptions& options) { resources.add(options, 0); }

  void on_started(RequestId /*id*/, bool is_first_start) { ++(is_first_start ? start_count : resume_count); }
  void on_evicted(RequestId /*id*/, RequestId /*evictor*/) {}
  void on_capacity_changed(ResourceId /*resource_id*/) {}
  static bool can_grant(ResourceId /*resource_id*/) { return true; }

  ResourceAllocator<ResourceFixture> create_allocator() { return {resources, scheduler, *this}; }
  [[nodiscard]] ResourceStats get_stats() const { return resources[0].get_stats(scheduler.now()); }

  RequestId submit_at(double time, RequestParameters request) {
    run(time);
    request.owner = static_cast<std::uint32_t>(end_times.size());
    end_times.push_back(-1);
    EXPECT_EQ(resources.ensure_request_capacity(0), Status::ok);
    const RequestId request_id = resources.get_request_pool().allocate();
    create_allocator().submit_request(0, request_id, request);
    return request_id;
  }

  void run(double until = kUnlimited) {
    while (until != kUnlimited || !resources.has_only_idle_events(scheduler)) {
      const QueueEntry* queue_entry = scheduler.get_queue().front();
      if (queue_entry == nullptr || queue_entry->time > until) return scheduler.advance_to(until);
      execute_event(scheduler.dispatch_event(*queue_entry));
    }
  }

  Resources resources;
  Scheduler scheduler;
  Times end_times;
  int start_count = 0;
  int resume_count = 0;
  bool is_blocked_after_service = false;

 private:
  void execute_event(EventTag tag) {
    if (tag.get_kind() == EventKind::shift) return create_allocator().change_shift(tag.get_target());
    if (tag.get_kind() == EventKind::eviction) return create_allocator().evict_excess(tag.get_target());
    create_allocator().mark_timer_expired(tag.get_target());
    if (tag.get_kind() == EventKind::timeout)
      return create_allocator().cancel_request(tag.get_target(), CancelReason::reneged);
    end_times[resources.get_request(tag.get_target()).owner] = scheduler.now();
    if (is_blocked_after_service) return create_allocator().block(tag.get_target());
    create_allocator().release_units(tag.get_target());
  }
};

Times compute_end_times(Discipline discipline) {
  ResourceFixture fixture({.discipline = discipline});
  fixture.submit_at(0, {.duration = 10});
  fixture.submit_at(1, {.priority = 1, .duration = 1});
  fixture.submit_at(2, {.duration = 3});
  fixture.submit_at(3, {.duration = 2});
  fixture.submit_at(4, {.duration = 4});
  fixture.run();
  return fixture.end_times;
}

TEST(ResourceAllocator, OrdersTheQueueByDisciplineWithinAPriority) {
  EXPECT_EQ(compute_end_times(Discipline::fifo), (Times{10, 20, 13, 15, 19}));
  EXPECT_EQ(compute_end_times(Discipline::lifo), (Times{10, 20, 19, 16, 14}));
  EXPECT_EQ(compute_end_times(Discipline::shortest), (Times{10, 20, 15, 12, 19}));
}

TEST(ResourceAllocator, EvictsTheLatestArrivalUnderLifo) {
  ResourceFixture fixture({.capacity = 2, .preemptive = true, .discipline = Discipline::lifo});
  fixture.submit_at(0, {.duration = 10});
  fixture.submit_at(1, {.duration = 10});
  fixture.submit_at(2, {.priority = -1, .duration = 3});
  fixture.run();
  EXPECT_EQ(fixture.end_times, (Times{10, 14, 5}));
  EXPECT_EQ(fixture.start_count, 3);
  EXPECT_EQ(fixture.resume_count, 1);
}

TEST(ResourceAllocator, PredictsWhetherARequestCanStartByEviction) {
  ResourceFixture fixture({.capacity = 3, .preemptive = true});
  fixture.submit_at(0, {.priority = 0, .duration = 10});
  fixture.submit_at(0, {.priority = 5, .duration = 10});
  EXPECT_TRUE(fixture.resources.can_start_now(0, {.priority = 9}));
  EXPECT_TRUE(fixture.resources.can_start_now(0, {.priority = 4, .amount = 2}));
  EXPECT_FALSE(fixture.resources.can_start_now(0, {.priority = 5, .amount = 2}));
  EXPECT_FALSE(fixture.resources.can_start_now(0, {.priority = 0, .amount = 3}));
  fixture.submit_at(1, {.priority = 2, .duration = 10, .amount = 3});
  EXPECT_FALSE(fixture.resources.can_start_now(0, {.priority = 2}));
  EXPECT_TRUE(fixture.resources.can_start_now(0, {.priority = 1}));
}

TEST(ResourceAllocator, RetainsTheUnitsOfABlockedRequestAndCountsThemSeparately) {
  ResourceFixture fixture({.preemptive = true});
  fixture.is_blocked_after_service = true;
  const RequestId blocked_request_id = fixture.submit_at(0, {.duration = 2});
  fixture.submit_at(3, {.priority = -1, .duration = 1});
  fixture.run(7);
  fixture.is_blocked_after_service = false;
  fixture.create_allocator().release_units(blocked_request_id);
  fixture.run(10);
  EXPECT_EQ(fixture.end_times, (Times{2, 8}));
  EXPECT_EQ(fixture.get_stats().preempted, 0);
  EXPECT_DOUBLE_EQ(fixture.get_stats().utilization, 0.3);
  EXPECT_DOUBLE_EQ(fixture.get_stats().blocked, 0.5);
}

TEST(ResourceAllocator, StartsEveryRequestOnASharedResourceAndCapsUtilization) {
  ResourceFixture fixture({.capacity = 2, .shared = true});
  const std::array requests{fixture.submit_at(0, {}), fixture.submit_at(2, {}), fixture.submit_at(2, {})};
  fixture.run(5);
  for (const RequestId request_id : requests) fixture.create_allocator().release_units(request_id);
  fixture.run(10);
  EXPECT_EQ(fixture.start_count, 3);
  EXPECT_DOUBLE_EQ(fixture.get_stats().utilization, 0.4);
}

TEST(ResourceAllocator, AnUnlimitedResourceHasNoUtilization) {
  ResourceFixture fixture({.capacity = kUnlimited});
  for (int i = 0; i < 3; ++i) fixture.submit_at(0, {.duration = 2});
  fixture.run();
  EXPECT_EQ(fixture.end_times, (Times{2, 2, 2}));
  EXPECT_TRUE(std::isnan(fixture.get_stats().utilization));
  EXPECT_EQ(fixture.get_stats().mean_in_use, 3);
}

TEST(ResourceAllocator, TreatsAShiftAsActiveIfItsEvictionCanAdmitARequest) {
  constexpr std::array<StepSchedule::Step, 2> kSteps{{{0, 1}, {5, 0}}};
  for (const bool is_preemptive : {false, true}) {
    ResourceFixture fixture({.capacity = 0, .preemptive = is_preemptive});
    fixture.create_allocator().set_schedule(0, StepSchedule(kSteps, 10));
    fixture.submit_at(0, {});
    fixture.submit_at(1, {.duration = 1});
    EXPECT_EQ(fixture.resources.has_only_idle_events(fixture.scheduler), !is_preemptive);
  }
}

TEST(ResourceAllocator, PredictsEvictionsAmongManyHoldersAsALinearScanDoes) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the test must be reproducible.
  ResourceFixture fixture({.capacity = 1000, .preemptive = true});
  std::vector<RequestId> holders;
  for (int step = 0; step < 5000; ++step) {
    const auto draw_priority = [&]() -> double {
      return static_cast<std::int32_t>(step < 2500 ? random() % 9 - 4 : random());
    };
    if (holders.size() == 200) {
      std::swap(holders[random() % holders.size()], holders.back());
      fixture.create_allocator().release_units(holders.back());
      holders.pop_back();
    }
    holders.push_back(fixture.submit_at(0, {.priority = draw_priority(), .amount = 1.0 + (step % 3)}));
    const double priority = draw_priority();
    double available_units = 1000;
    for (const RequestId request_id : holders) {
      const ResourceRequest& holder = fixture.resources.get_request(request_id);
      if (holder.priority <= priority) available_units -= holder.amount;
    }
    ASSERT_TRUE(fixture.resources.can_start_now(0, {.priority = priority, .amount = available_units}));
    ASSERT_FALSE(fixture.resources.can_start_now(0, {.priority = priority, .amount = available_units + 1}));
  }
  EXPECT_FALSE(fixture.resources[0].holder_amounts.empty());
}

TEST(StepSchedule, ValidationReturnsTheViolatedRuleAndItsStep) {
  using enum ScheduleError;
  const auto validate_steps = [](const std::vector<StepSchedule::Step>& steps, std::optional<double> repeat = {},
                                 ScheduleValueKind kind = ScheduleValueKind::capacity) {
    const auto [error, step_index] = validate_schedule(steps, repeat, kind);
    return std::pair(error, step_index);
  };
  EXPECT_EQ(validate_steps({{-1, 0}, {2, kUnlimited}}), std::pair(none, 0U));
  EXPECT_EQ(validate_steps({}), std::pair(empty, 0U));
  EXPECT_EQ(validate_steps({{0, 1}}, 0), std::pair(invalid_repeat, 0U));
  EXPECT_EQ(validate_steps({{0, 1}, {0, 1}}), std::pair(invalid_time, 1U));
  EXPECT_EQ(validate_steps({{0, 1}, {5, 1}}, 5), std::pair(time_outside_cycle, 1U));
  EXPECT_EQ(validate_steps({{0, 1}, {5, 0.5}}), std::pair(invalid_value, 1U));
  EXPECT_EQ(validate_steps({{0, std::numeric_limits<double>::quiet_NaN()}}), std::pair(invalid_value, 0U));
  EXPECT_EQ(validate_steps({{0, 0.5}, {1, kUnlimited}}, {}, ScheduleValueKind::rate), std::pair(invalid_value, 1U));
}

TEST(StepSchedule, CountsFromItsOriginAndWrapsAround) {
  constexpr std::array<StepSchedule::Step, 2> kSteps{{{2, 7}, {6, 3}}};
  StepSchedule single_schedule(kSteps, 0, 100);
  EXPECT_EQ(single_schedule.seek_to_time(101), 0);
  EXPECT_EQ(single_schedule.seek_to_time(106), 3);
  EXPECT_EQ(single_schedule.get_next_time(), kUnlimited);

  StepSchedule repeating_schedule(kSteps, 10, 100);
  EXPECT_EQ(repeating_schedule.seek_to_time(131), 3);
  EXPECT_EQ(repeating_schedule.get_next_time(), 132);
  EXPECT_EQ(repeating_schedule.advance(), 7);
  EXPECT_EQ(repeating_schedule.advance(), 3);
  EXPECT_EQ(repeating_schedule.get_next_time(), 142);
}

}  // namespace
}  // namespace tickless::core
