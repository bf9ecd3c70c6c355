#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <iterator>
#include <vector>

#include "network_generator.hpp"
#include "snapshot_model.hpp"
#include "tickless/pausable_run.hpp"
#include "tickless/simulation.hpp"

namespace tickless::snapshot_test {

std::vector<std::uint8_t> read_fixture() {
  std::ifstream file(std::filesystem::path(TICKLESS_TESTS_DIRECTORY) / "api/snapshot/version-1.snapshot",
                     std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

template <class Action>
std::optional<Error::Code> catch_error_code(Action action) {
  try {
    action();
  } catch (const Error& error) {
    return error.code();
  }
  return std::nullopt;
}

TEST(Snapshot, TheStoredFixtureContinuesToTheFingerprintsOfTheWasmModule) {
  NetworkSpec spec = create_workshop_spec();
  PausableRun run(CompiledNetwork(spec), read_fixture());
  spec.resources[0].capacity = 4;
  PausableRun fork = run.fork({.replication = 3, .network = CompiledNetwork(spec)});
  run.run_until(200);
  fork.run_until(200);
  EXPECT_EQ(run.get_report().fingerprint, 0xdd2b6756ff76a915U);
  EXPECT_EQ(fork.get_report().fingerprint, 0x2e9dbe9103936e52U);
}

TEST(Snapshot, ANativeRunSavesTheSameBytesAsTheWasmModule) {
  const std::vector<std::uint8_t> fixture = read_fixture();
  PausableRun run(CompiledNetwork(create_workshop_spec()), PausableRunOptions{.seed = 7});
  run.run_until(122);
  EXPECT_EQ(run.save_snapshot(read_snapshot_model(fixture)), fixture);
}

TEST(Snapshot, ARunThatIsRestoredAtEveryCutEqualsTheUnbrokenRun) {
  for (unsigned seed = 0; seed < 16; ++seed) {
    SCOPED_TRACE(seed);
    const CompiledNetwork network(seed == 0 ? create_workshop_spec() : generate_network(seed));
    PausableRun run(network, PausableRunOptions{.seed = seed, .warmup = 0});
    for (const double time : {0.0, 3.0, 17.5, 40.0, 60.0}) {
      run = PausableRun(network, run.save_snapshot());
      run.run_until(time);
    }
    ASSERT_EQ(run.get_report().fingerprint, simulate(network, {.seed = seed, .until = 60, .warmup = 0}).fingerprint);
  }
}

TEST(Snapshot, CorruptBytesAnotherNetworkAndAChangeOfStructureThrow) {
  NetworkSpec spec = create_workshop_spec();
  const CompiledNetwork network(spec);
  std::vector<std::uint8_t> bytes = read_fixture();
  const PausableRun run(network, bytes);
  spec.variables.push_back({"started", 0});
  const CompiledNetwork other_network(spec);
  EXPECT_EQ(catch_error_code([&] { PausableRun(other_network, bytes); }), Error::Code::invalid_snapshot);
  EXPECT_EQ(catch_error_code([&] { static_cast<void>(run.fork({.network = other_network})); }),
            Error::Code::invalid_argument);
  bytes.pop_back();
  EXPECT_EQ(catch_error_code([&] { PausableRun(network, bytes); }), Error::Code::invalid_snapshot);
}

TEST(Snapshot, ReseedingASimulationEqualsForkingItsNetwork) {
  const CompiledNetwork network(create_workshop_spec());
  Simulation sim;
  attach(sim, network);
  sim.run({.until = 30});
  sim.reseed(5);
  sim.run({.until = 60});
  PausableRun run(network);
  run.run_until(30);
  run = run.fork({.replication = 5});
  run.run_until(60);
  EXPECT_EQ(sim.fingerprint(), run.get_report().fingerprint);
}

}  // namespace tickless::snapshot_test
