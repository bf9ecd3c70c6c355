// Runs seeded random programs of coroutine and callback operations, and checks conservation laws after every event.
#include <gtest/gtest.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <stdexcept>
#include <utility>
#include <vector>

#include "tickless/tickless.hpp"

namespace tickless::test {
namespace {

/// A store item that may carry an allocation. The use count of `token` counts the live items.
struct Item {
  Item(std::shared_ptr<int> item_token, Allocation item_allocation)
      : token(std::move(item_token)), allocation(std::move(item_allocation)) {}

  std::shared_ptr<int> token;
  Allocation allocation;
};

class RandomProgram {
 public:
  RandomProgram(std::uint64_t seed, std::shared_ptr<int> token) : token_(std::move(token)), sim_({.seed = seed}) {
    for (int index = 0; index < 6; ++index) processes_.push_back(sim_.process(run_operations(2)));
  }
  // The frames refer to the members, so they must be destroyed first.
  ~RandomProgram() { sim_.reset(); }

  /// Runs up to `max_event_count` events, and returns the fingerprint.
  std::uint64_t run(int max_event_count) {
    for (int count = 0; count < max_event_count; ++count) {
      try {
        if (!sim_.step()) break;
      } catch (const std::domain_error&) {
        continue;  // A process with no joiner has failed.
      }
      const ResourceStats stats = resource_.stats();
      EXPECT_EQ(stats.arrived, stats.served + stats.reneged + stats.withdrawn + stats.waiting + resource_.in_use());
    }
    return sim_.fingerprint();
  }

  /// Ends every process and callback, after which no unit, request or item may remain.
  void expect_clean_shutdown() {
    is_stopping_ = true;
    for (Wait& request : requests_) request.cancel();
    for (std::size_t index = 0; index < processes_.size(); ++index) processes_[index].interrupt();
    run(1'000'000);
    for (const Process<Allocation>& process : processes_) EXPECT_TRUE(process.done());
    processes_.clear();
    EXPECT_EQ(token_.use_count(), 2 + static_cast<std::int64_t>(store_.size()));
    while (store_.try_get()) continue;
    EXPECT_EQ(resource_.in_use() + static_cast<double>(resource_.waiting()), 0);
    EXPECT_EQ(store_.waiting_to_put() + store_.waiting_to_get() + container_.waiting_to_get(), 0U);
    EXPECT_EQ(container_.level(), 2);
  }

 private:
  int draw_integer(int count) { return static_cast<int>(random_.integer(0, count - 1)); }
  RequestOptions draw_options() {
    return {.priority = draw_integer(3), .patience = draw_integer(2) == 0 ? kUnlimited : draw_integer(4)};
  }
  Process<Allocation> draw_process() { return random_.choice(processes_); }

  Task<Allocation> run_operations(int depth) {
    Allocation allocation;
    for (int count = 0; count < 12 && !is_stopping_; ++count) {
      try {
        co_await run_operation(allocation, depth);
      } catch (const Interrupt&) {
        continue;
      } catch (const Error& error) {
        EXPECT_EQ(error.code(), Error::Code::invalid_wait);  // A self-join, or a result that was already moved.
      }
    }
    co_return allocation;
  }

  Task<> run_operation(Allocation& allocation, int depth) {
    const double delay = draw_integer(4);
    const RequestOptions options = draw_options();
    const auto filter = [this, delay](const Item& /*item*/) {
      if (!is_stopping_ && draw_integer(20) == 0) throw std::domain_error("filter error");
      return sim_.now() > 4 * delay;
    };
    const int kind = draw_integer(14);
    if (kind == 0) co_await resource_.use(delay, options);
    if (kind == 1) allocation = co_await resource_.acquire(options);
    if (kind == 2) co_await sim_.race(store_.put(Item(token_, std::exchange(allocation, {}))), sim_.timeout(delay));
    if (kind == 3) co_await sim_.race(store_.get_if(filter), signal_.wait(), sim_.timeout(delay));
    if (kind == 4)
      co_await sim_.race(sim_.all(resource_.acquire(options), store_.get()), draw_process(), sim_.timeout(9));
    if (kind == 5) co_await sim_.race(sim_.all(draw_process(), resource_.use(delay)), sim_.timeout(delay));
    if (kind == 6) {
      const auto result = co_await sim_.race(sim_.all(container_.get(1), sim_.timeout(delay)), signal_.wait());
      if (result.index() == 0) container_.put(1, nullptr);
    }
    if (kind == 7) draw_process().interrupt();
    if (kind == 8) signal_.emit(depth);
    if (kind == 9) resource_.set_capacity(delay);
    if (kind == 10 && depth > 0) {
      processes_.push_back(sim_.process(run_operations(depth - 1)));
      if (delay > 1) allocation = co_await processes_.back();
    }
    if (kind == 11) {
      const auto release = [](const std::optional<Claim>& claim) { claim.value_or(Claim()).release(); };
      requests_.push_back(resource_.acquire(release, options, [token = token_] {}));
      requests_.push_back(store_.put(Item(token_, std::exchange(allocation, {})), [token = token_] {}));
    }
    if (kind == 12 && !requests_.empty()) random_.choice(requests_).cancel();
    if (kind == 13 && delay == 0) throw std::domain_error("process error");
  }

  std::shared_ptr<int> token_;
  Simulation sim_;
  Random random_ = sim_.random("operations");
  Resource resource_{sim_, {.capacity = 2, .preemptive = true}};
  Store<Item> store_{sim_, 2};
  Container container_{sim_, {.level = 2}};
  Signal<int> signal_{sim_};
  std::vector<Process<Allocation>> processes_;
  std::vector<Wait> requests_;
  bool is_stopping_ = false;
};

TEST(RandomCoroutineProgram, ConservesUnitsAndItemsAndIsReproducible) {
  for (std::uint64_t seed = 0; seed < 120 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    const auto token = std::make_shared<int>();
    const int event_count = static_cast<int>(5 + (seed % 80));
    const std::uint64_t fingerprint = RandomProgram(seed, token).run(event_count);
    EXPECT_EQ(token.use_count(), 1);
    RandomProgram program(seed, token);
    EXPECT_EQ(program.run(event_count), fingerprint);
    program.expect_clean_shutdown();
  }
}

}  // namespace
}  // namespace tickless::test
