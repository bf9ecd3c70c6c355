// tests/api/native/process-parity.test.js runs the JavaScript form of each model against the same fixture.
#include <gtest/gtest.h>

#include <any>
#include <array>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <sstream>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

#include "tickless/tickless.hpp"

namespace tickless::test {
namespace {

constexpr std::array kFixtureRows{
#include "../api/native/fixtures/process-parity.inc"
};

class ProcessParity : public testing::Test {
 protected:
  void record(double value) {
    tally.add(value);
    level.set(value);
  }

  /// Runs the model, and compares it with a row of the fixture.
  void expect_fixture_results(std::size_t row_index) {
    sim.reset_stats_at(20);
    const auto event_count = static_cast<double>(sim.run({.until = 2000}).events);
    const Report report = sim.report();
    const Summary summary = report.tallies.get("values");
    std::vector<double> values{event_count, static_cast<double>(summary.count), summary.mean, summary.p95,
                               report.levels.get("latest").mean};
    for (const auto& [name, stats] : report.resources) {
      values.insert(values.end(), {stats.utilization, stats.wait.mean, stats.served, stats.reneged, stats.withdrawn,
                                   stats.preempted});
    }
    std::istringstream fields(kFixtureRows.at(row_index));
    std::string model_name;
    std::uint64_t fingerprint = 0;
    fields >> model_name >> std::hex >> fingerprint;
    EXPECT_EQ(sim.fingerprint(), fingerprint);
    EXPECT_EQ(values, std::vector<double>(std::istream_iterator<double>(fields), {}));
    sim.reset();
  }

  Simulation sim{{.seed = 7, .replication = 2}};
  Random random = sim.random("model");
  Tally tally = sim.tally("values");
  Level level = sim.level("latest");
};

TEST_F(ProcessParity, TimersResourcesShiftsAndPreemptionMatchJavaScript) {
  const Resource doctors(sim, {.name = "doctors", .capacity = 0, .preemptive = true});
  doctors.set_shifts({.steps = {{0, 3}, {30, 1}}, .repeat = 50});
  const Resource reception(sim);
  const auto run_visit = [&]() -> Task<> {
    const bool is_registered = co_await reception.use(random.exponential(0.8), {.patience = 2});
    if (!is_registered) co_return;
    const auto priority = static_cast<std::int32_t>(random.integer(0, 2));
    const Allocation doctor = co_await doctors.acquire({.priority = priority, .patience = 6});
    if (!doctor) co_return;
    try {
      co_await sim.timeout(random.exponential(2));
      co_return;
    } catch (const Preemption& preemption) {
      record(preemption.since);
    }
    co_await doctors.use(1, {.priority = 1});
  };
  sim.process([&]() -> Task<> {
    co_await sim.until(3);
    while (true) {
      sim.process(run_visit);
      co_await sim.timeout(random.exponential(1));
    }
  });
  expect_fixture_results(0);
}

TEST_F(ProcessParity, StoresContainersRaceAndAllMatchJavaScript) {
  const Store<int> parts(sim, {.capacity = 4, .key = [](int part) { return part % 3; }});
  const Container fuel(sim, {.capacity = 10, .level = 5});
  const Resource machine(sim, {.name = "machine"});
  sim.every(1.5, [&] { record(fuel.try_put(1.1) ? fuel.level() : parts.try_get().value_or(-1)); });
  sim.process([&]() -> Task<> {
    for (int part = 0;; ++part) {
      co_await sim.race(parts.put(part, Priority{part % 2}), sim.timeout(1));
      co_await sim.timeout(random.exponential(0.7));
    }
  });
  const auto assemble_parts = [&](int key) -> Task<> {
    while (true) {
      const auto result =
          co_await sim.race(sim.all(machine.acquire(), parts.get_by_key(key), fuel.get(1.3)), sim.timeout(4));
      if (result.index() == 1) {
        record(co_await parts.get_if([](int part) { return part % 2 == 0; }));
        co_await sim.race(fuel.put(0.5), sim.timeout(1));
        continue;
      }
      record(std::get<1>(std::get<0>(result)));
      co_await sim.timeout(random.exponential(1));
    }
  };
  for (const int key : {0, 1, 2}) sim.process(assemble_parts, key);
  expect_fixture_results(1);
}

TEST_F(ProcessParity, SignalsJoinsFailuresAndInterruptsMatchJavaScript) {
  const Signal<double> reading(sim);
  const Signal<> tick(sim);
  const Resource crane(sim, {.name = "crane"});
  sim.every(1, [&] {
    reading.emit(random.uniform(0, 1));
    tick.emit();
  });
  const auto measure_reading = [&]() -> Task<double> {
    const double value = co_await reading.wait([](double emitted_value) { return emitted_value > 0.5; });
    if (value > 0.9) throw std::range_error("reading out of range");
    co_return value;
  };
  const auto measure_or_default = [&]() -> Task<double> {
    try {
      co_return co_await sim.process(measure_reading);
    } catch (const std::range_error&) {
      co_return -2;
    }
  };
  const auto acquire_crane = [&]() -> Task<Allocation> { co_return co_await crane.acquire(); };
  const Process<> controller = sim.process([&]() -> Task<> {
    while (true) {
      const Allocation allocation = co_await sim.process(acquire_crane);
      try {
        record(co_await measure_reading());
        record(std::get<0>(co_await sim.all(sim.process(measure_or_default), tick.wait())));
      } catch (const Interrupt& interrupt) {
        record(std::any_cast<double>(interrupt.cause));
      } catch (const std::range_error&) {
        record(-1);
      }
    }
  });
  sim.every(7.3, [&] { return crane.in_use() == 1 && controller.interrupt(sim.now()); });
  expect_fixture_results(2);
}

}  // namespace
}  // namespace tickless::test
