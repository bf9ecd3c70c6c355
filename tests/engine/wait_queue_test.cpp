#include "tickless/resource/wait_queue.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <random>
#include <vector>

namespace tickless::core {
namespace {

Index create_node(ObjectPool<WaitQueueNode>& pool, double priority, double key, double sequence_number) {
  EXPECT_EQ(pool.ensure_capacity(), Status::ok);
  const Index id = pool.allocate();
  pool[id] = {.key = key, .sequence_number = sequence_number, .priority = priority};
  return id;
}

TEST(WaitQueue, MatchesASortedListUnderRandomInsertionsAndRemovals) {
  for (const unsigned priority_count : {1U, 2U, 3U, 1000U}) {
    std::mt19937 random(priority_count);
    ObjectPool<WaitQueueNode> pool;
    WaitQueue<ByKey> queue;
    std::vector<Index> expected;
    const auto precedes = [&](Index left_index, Index right_index) {
      return ByKey::precedes(pool[left_index], pool[right_index]);
    };
    for (int step = 0; step < 20'000; ++step) {
      // The queue alternately grows and drains, so that its tree is emptied and rebuilt.
      const unsigned insertions_in_ten = step % 1000 < 450 ? 7 : 3;
      if (expected.empty() || random() % 10 < insertions_in_ten) {
        const double key = random() % (step < 10'000 ? 4 : 40) == 0 ? -step : 0;
        const Index id = create_node(pool, static_cast<std::int32_t>(random() % priority_count), key, step);
        queue.insert(pool, id);
        expected.insert(std::upper_bound(expected.begin(), expected.end(), id, precedes), id);
      } else {
        const auto position = expected.begin() + (random() % 2 == 0 ? 0 : random() % expected.size());
        queue.remove(pool, *position);
        pool.free(*position);
        expected.erase(position);
      }
      std::vector<Index> order;
      for (Index id = queue.front(); id != kInvalidIndex; id = pool[id].next) order.push_back(id);
      ASSERT_EQ(order, expected);
      ASSERT_EQ(queue.size(), expected.size());
      ASSERT_EQ(queue.back(), expected.empty() ? kInvalidIndex : expected.back());
    }
  }
}

struct CountingComparator {
  static inline std::uint64_t comparison_count = 0;
  static bool precedes(const WaitQueueNode& left_node, const WaitQueueNode& right_node) {
    ++comparison_count;
    return ByKey::precedes(left_node, right_node);
  }
};

// Returns the comparisons per record to insert `size` records and remove them in a scattered order.
double count_comparisons(Index size, Index priority_count) {
  ObjectPool<WaitQueueNode> pool;
  WaitQueue<CountingComparator> queue;
  CountingComparator::comparison_count = 0;
  for (Index i = 0; i < size; ++i) {
    queue.insert(pool, create_node(pool, static_cast<std::int32_t>(i % priority_count), 0, i));
  }
  for (Index i = 0; i < size; ++i) queue.remove(pool, (i * 4099) % size);
  EXPECT_TRUE(queue.empty());
  return static_cast<double>(CountingComparator::comparison_count) / size;
}

TEST(WaitQueue, UsesConstantComparisonsForTwoPrioritiesAndLogarithmicForMore) {
  EXPECT_LE(count_comparisons(1U << 20U, 1), 1);
  EXPECT_LE(count_comparisons(1U << 16U, 2), 3);
  EXPECT_LE(count_comparisons(1U << 16U, 3), 4 * 16);
  EXPECT_LE(count_comparisons(1U << 16U, 1000), 4 * 16);
}

}  // namespace
}  // namespace tickless::core
