#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <limits>
#include <map>
#include <memory>
#include <ostream>
#include <random>
#include <utility>

#include "reference_model.hpp"
#include "spy_event.hpp"

namespace tickless::test {
namespace {

using Limits = std::numeric_limits<double>;

/// A delay distribution: `compute_delay` maps two uniform samples and the index of the draw to a delay.
struct DelayPattern {
  const char* name;
  double (*compute_delay)(double u, double v, std::size_t index);

  friend std::ostream& operator<<(std::ostream& output_stream, const DelayPattern& pattern) {
    return output_stream << pattern.name;
  }
};

double compute_exponential_quantile(double u) { return -std::log1p(-u); }

template <std::size_t N>
double select_value(const std::array<double, N>& values, double u) {
  return values.at(static_cast<std::size_t>(u * N));
}

const std::array kPatterns{
    DelayPattern{"exponential", [](double u, double, std::size_t) { return compute_exponential_quantile(u); }},
    DelayPattern{"uniform", [](double u, double, std::size_t) { return 2 * u; }},
    DelayPattern{"integers", [](double u, double, std::size_t) { return std::floor(10 * u); }},
    DelayPattern{"equal", [](double, double, std::size_t) { return 1.0; }},
    DelayPattern{"clusters", [](double u, double v, std::size_t) { return v < 0.1 ? u + 1000 : u; }},
    DelayPattern{"heavy_tailed", [](double u, double, std::size_t) { return std::pow(1 - u, -1 / 1.1); }},
    DelayPattern{"outliers", [](double u, double v, std::size_t) { return v < 1e-3 ? u * 1e12 : u; }},
    DelayPattern{"scales", [](double u, double, std::size_t) { return std::pow(10, 18 * u - 9); }},
    DelayPattern{"all_scales", [](double u, double, std::size_t) { return std::exp2(2000 * u - 1070); }},
    DelayPattern{"magnitudes", [](double u, double, std::size_t) { return std::pow(10, 600 * u - 300); }},
    DelayPattern{"bursts", [](double, double, std::size_t i) { return 1 + double(i / 2000 % 7) / 8; }},
    DelayPattern{"shifting", [](double u, double, std::size_t i) { return u * std::pow(1e4, i / 5000 % 3); }},
    DelayPattern{"immediate", [](double u, double v, std::size_t) { return v < 0.5 ? 0 : u; }},
    DelayPattern{"nearly_equal", [](double u, double, std::size_t) { return 1 + 1e-14 * u; }},
    DelayPattern{"subnormal", [](double u, double, std::size_t) { return u * 1e-320; }},
    DelayPattern{"decreasing", [](double, double, std::size_t i) { return 1e9 / double(i + 1); }},
    DelayPattern{"extreme",
                 [](double u, double v, std::size_t) {
                   return v * select_value(std::array{0.0, Limits::min(), 1.0, 1e300, Limits::max()}, u);
                 }},
};

class SeededInput {
 public:
  SeededInput(const DelayPattern& pattern, std::size_t seed) : pattern_(pattern), generator_(seed) {}

  std::size_t next_index(std::size_t limit) { return generator_() % limit; }

  double generate_delay() {
    const double u = generate_uniform();
    return pattern_.compute_delay(u, generate_uniform(), delay_count_++);
  }

 private:
  double generate_uniform() { return static_cast<double>(generator_() >> 11) * 0x1p-53; }

  DelayPattern pattern_;
  std::mt19937_64 generator_;
  std::size_t delay_count_ = 0;
};

class Differential : public testing::TestWithParam<DelayPattern> {};

TEST_P(Differential, SimulationMatchesReferenceAtEachQueueSize) {
  for (const std::size_t queue_size : {5, 40, 600, 20'000}) {
    SCOPED_TRACE(queue_size);
    SeededInput input(GetParam(), queue_size);
    ReferenceModel reference_model(input);
    for (const bool is_before_reset : {true, false}) {
      for (std::size_t i = 0; i < queue_size; ++i) {
        reference_model.schedule();
        // peek() sorts the bottom of the ladder, so later events must be inserted into or before a sorted range.
        if (is_before_reset && i % 3 == 0) reference_model.peek();
      }
      for (int step = 0; step < 8000; ++step) {
        if (reference_model.size() < queue_size) reference_model.schedule();
        reference_model.apply_random_operation();
      }
      is_before_reset ? reference_model.reset() : reference_model.drain();
    }
  }
}

TEST_P(Differential, SimulationMatchesReferenceWhenMostEventsAreCancelled) {
  SeededInput input(GetParam(), 1);
  ReferenceModel reference_model(input);
  for (int round = 0; round < 4; ++round) {
    for (int i = 0; i < 2000; ++i) reference_model.schedule();
    for (int i = 0; i < 100; ++i) reference_model.apply_random_operation();
    for (int i = 0; i < 10'000; ++i) reference_model.cancel();
  }
  reference_model.drain();
  EXPECT_EQ(reference_model.size(), 0U);
}

// Bursts reach states that a uniform mix of operations does not, such as a large, partly dispatched tie group.
TEST_P(Differential, SimulationMatchesReferenceUnderBurstsOfOneOperation) {
  for (std::size_t seed = 0; seed < 8; ++seed) {
    SCOPED_TRACE(seed);
    SeededInput input(GetParam(), seed);
    ReferenceModel reference_model(input, seed % 2 == 0);
    for (int burst = 0; burst < 60; ++burst) {
      const std::size_t kind = input.next_index(decltype(reference_model)::kOperationKindCount);
      for (std::size_t remaining_count = std::size_t{1} << input.next_index(12); remaining_count > 0; --remaining_count)
        reference_model.apply_operation(kind);
    }
    reference_model.drain();
  }
}

TEST_P(Differential, EventManagerMatchesReferenceWithNonMonotonicTimes) {
  SeededInput input(GetParam(), 2);
  EventManager manager;
  // std::multimap inserts after the elements with an equal key, which is FIFO order.
  std::multimap<std::pair<double, int>, Event*> reference_queue;
  for (int step = 0; step < 30'000 || !reference_queue.empty(); ++step) {
    const std::size_t operation = step < 30'000 ? input.next_index(8) : 7;
    const double time = (input.next_index(4) == 0 ? -1 : 1) * input.generate_delay();
    const int priority = static_cast<int>(input.next_index(3));
    if (operation < 5 || reference_queue.empty()) {
      auto event = std::make_unique<SpyEvent>(time, priority);
      reference_queue.emplace(std::pair{time, priority}, event.get());
      manager.add(std::move(event));
    } else if (operation == 5) {
      const auto cancelled_entry =
          std::prev(reference_queue.upper_bound(std::max({time, priority}, reference_queue.begin()->first)));
      reference_queue.extract(cancelled_entry).mapped()->cancel();
    } else {
      ASSERT_EQ(manager.peek(), reference_queue.begin()->second);
      ASSERT_EQ(manager.pop().get(), reference_queue.extract(reference_queue.begin()).mapped());
    }
    ASSERT_EQ(manager.size(), reference_queue.size());
  }
}

INSTANTIATE_TEST_SUITE_P(Delays, Differential, testing::ValuesIn(kPatterns), testing::PrintToStringParamName());

}  // namespace
}  // namespace tickless::test
