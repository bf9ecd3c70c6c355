#include <gtest/gtest.h>

#include <array>
#include <cstddef>
#include <utility>

#include "spy_event.hpp"

#ifdef __GLIBC__
#include <malloc.h>

// Defined only by the runtime of a sanitizer, which replaces glibc's allocator.
extern "C" [[gnu::weak]] std::size_t __sanitizer_get_current_allocated_bytes();
#endif

namespace tickless::test {
namespace {

/// A callable that counts its heap allocations.
template <std::size_t Bytes>
struct SizedCallable {
  static void* operator new(std::size_t size) {
    ++allocation_count;
    return ::operator new(size);
  }
  static void operator delete(void* block) { ::operator delete(block); }
  void operator()() const {}

  static inline int allocation_count = 0;
  std::array<char, Bytes> bytes{};
};

struct Server {
  void serve(std::pair<double, double> /*customer*/) {}
};

static_assert(detail::Callback::kIsInline<decltype(detail::bind_member(&Server::serve, std::declval<Server*>(),
                                                                       std::pair<double, double>()))>);

TEST(Allocation, OnlyCallablesOverFortyBytesAreHeapAllocated) {
  Simulation sim;
  sim.schedule(1, SizedCallable<40>());
  sim.schedule(1, SizedCallable<41>());
  EXPECT_EQ(SizedCallable<40>::allocation_count, 0);
  EXPECT_EQ(SizedCallable<41>::allocation_count, 1);
}

#ifdef __GLIBC__
std::size_t get_allocated_bytes() {
  if (__sanitizer_get_current_allocated_bytes != nullptr) return __sanitizer_get_current_allocated_bytes();
  return mallinfo2().uordblks + mallinfo2().hblkhd;
}

TEST(Allocation, HeapUsageIsBoundedOverAMillionScheduleCancelPairs) {
  const std::size_t initial_bytes = get_allocated_bytes();
  ASSERT_GT(initial_bytes, 0U);
  Simulation sim;
  for (int i = 0; i < 10; ++i) sim.schedule(i, do_nothing);
  for (int i = 0; i < 1'000'000; ++i) sim.cancel(sim.schedule_at(1e9, do_nothing));
  EXPECT_EQ(sim.size(), 10U);
  EXPECT_LT(get_allocated_bytes(), initial_bytes + 100'000);
}

TEST(Allocation, HeapUsageIsBoundedInASteadyStateOfProcesses) {
  Simulation sim;
  const Resource server(sim);
  const Store<int> store(sim);
  const auto run_visit = [&]() -> Task<> {
    const auto results = co_await sim.all(server.acquire(), store.put(1));
    co_await store.get();
  };
  sim.every(1, [&] { sim.process(run_visit); });
  sim.run({.until = 10});
  const std::size_t initial_bytes = get_allocated_bytes();
  sim.run({.until = 10'000});
  EXPECT_LT(get_allocated_bytes(), initial_bytes + 10'000);
  EXPECT_EQ(server.stats().served, 10'000);
}
#endif

}  // namespace
}  // namespace tickless::test
