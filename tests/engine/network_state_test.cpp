// The properties of a network's run state on which snapshots and forks depend.
#include <gtest/gtest.h>

#include <memory>
#include <vector>

#include "network_generator.hpp"
#include "tickless/flow/network_builder.hpp"
#include "tickless/kernel/kernel.hpp"

namespace tickless::core {
namespace {

void run_until(Kernel& kernel, double until) {
  kernel.begin_run(until, Kernel::kUnlimitedCount);
  while (kernel.dispatch_next().get_stop_reason() == StopReason::refilled) continue;
}

std::unique_ptr<Kernel> create_kernel(const tickless::CompiledNetwork& network) {
  auto kernel = std::make_unique<Kernel>();
  EXPECT_EQ(add_network(kernel->networks, kernel->resources, kernel->scheduler, network.model(), {}), Status::ok);
  return kernel;
}

TEST(NetworkState, ACopyContinuesLikeTheOriginalAfterTheOriginalIsDestroyed) {
  for (unsigned seed = 0; seed < 100; ++seed) {
    SCOPED_TRACE(seed);
    auto original_kernel = create_kernel(tickless::CompiledNetwork(generate_network(seed)));
    run_until(*original_kernel, 40);
    Kernel copied_kernel = *original_kernel;
    run_until(*original_kernel, 120);
    const std::uint64_t expected = original_kernel->scheduler.get_fingerprint();
    original_kernel.reset();
    run_until(copied_kernel, 120);
    ASSERT_EQ(copied_kernel.scheduler.get_fingerprint(), expected);
  }
}

TEST(NetworkState, RunsShareAValueListMovedIntoTheModel) {
  NetworkSpec spec{.sources = {{.name = "door", .times = {1, 2, 3}}}};
  const double* times = spec.sources[0].times.data();
  const tickless::CompiledNetwork network(std::move(spec));
  const Kernel copied_kernel = *create_kernel(network);
  EXPECT_EQ(copied_kernel.networks.sources[0].model->times.data(), times);
}

TEST(DrawBuffer, DiscardRewindsTheStreamToTheLastConsumedDraw) {
  CompiledValue duration;
  duration.distribution = Distribution(DistributionKind::kGamma, 0.5, 2);
  duration.stream = 0;
  for (const int draw_count : {1, 31, 32, 33, 70}) {
    std::vector<StreamState> streams(1);
    Generator unbuffered_generator = streams[0].generator;
    DrawBuffer buffer;
    for (int index = 0; index < draw_count; ++index) {
      if (buffer.empty()) buffer.refill(duration, streams);
      ASSERT_EQ(buffer.pop(), duration.distribution.draw_sample(unbuffered_generator));
    }
    buffer.discard(duration, streams);
    EXPECT_TRUE(buffer.empty());
    EXPECT_EQ(streams[0].generator, unbuffered_generator);
  }
}

}  // namespace
}  // namespace tickless::core
