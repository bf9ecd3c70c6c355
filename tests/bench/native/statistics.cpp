// The workloads of workloads/statistics.js in the C++ API.
#include <tickless/tickless.hpp>

#include "features.hpp"

namespace bench {
namespace {

struct SamplingWorkload : Model {
  using Model::Model;
  tickless::Random random = sim.random("bench");
};

template <class Sampler>
Workload make_sampling_workload(Sampler sampler) {
  return make_repeated_workload<SamplingWorkload>([sampler](SamplingWorkload& model, std::size_t) {
    return sampler(model.random, static_cast<double>(model.size));
  });
}

struct TallyWorkload : Model {
  using Model::Model;
  double run(std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) tally.add(delay());
    return tally.summary().mean;
  }
  tickless::Tally tally = sim.tally("wait");
};

struct LevelWorkload : Model {
  using Model::Model;
  double run(std::size_t count) {
    sim.run({.max_events = count});
    return level.summary().mean;
  }
  tickless::Level level = sim.level("stock", 1);
  tickless::EventId timer_id = sim.every(1, [this] { level.set(delay()); });
};

}  // namespace

Workloads make_statistics_workloads() {
  return {
      {"random/uniform", make_sampling_workload([](auto& random, double) { return random.uniform(0, 2); })},
      {"random/int", make_sampling_workload([](auto& random, double) { return random.integer(0, 2); })},
      {"random/exponential", make_sampling_workload([](auto& random, double) { return random.exponential(1); })},
      {"random/normal", make_sampling_workload([](auto& random, double) { return random.normal(1, 1); })},
      {"random/lognormal", make_sampling_workload([](auto& random, double) { return random.lognormal(1, 1); })},
      {"random/triangular", make_sampling_workload([](auto& random, double) { return random.triangular(0, 1, 2); })},
      {"random/gamma", make_sampling_workload([](auto& random, double) { return random.gamma(2, 0.5); })},
      {"random/weibull", make_sampling_workload([](auto& random, double) { return random.weibull(0.5, 0.5); })},
      {"random/pareto", make_sampling_workload([](auto& random, double) { return random.pareto(4, 0.75); })},
      {"random/bernoulli", make_sampling_workload([](auto& random, double) { return random.bernoulli(0.5) ? 2 : 0; })},
      {"random/poisson", make_sampling_workload([](auto& random, double mean) {
         return static_cast<double>(random.poisson(mean)) / mean;
       })},
      {"statistics/tally", workload<TallyWorkload>},
      {"statistics/level", workload<LevelWorkload>},
  };
}

}  // namespace bench
