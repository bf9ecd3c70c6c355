#pragma once

#include <chrono>
#include <cstddef>
#include <cstdio>
#include <ctime>
#include <fstream>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace bench {

inline constexpr std::size_t kTableLength = std::size_t{1} << 20;
inline constexpr std::size_t kIndexMask = kTableLength - 1;

struct Job {
  std::vector<double> delays;
  std::size_t size = 0;
};

/// Runs the given number of operations, and returns a check value that the harness verifies.
using Run = std::function<double(std::size_t)>;
/// Performs the untimed setup.
using Workload = std::function<Run(const Job&)>;
using Workloads = std::map<std::string, Workload>;

/// Adapts a class that is constructible from a Job and has `run(count)`.
template <class Model>
Run workload(const Job& job) {
  return [model = std::make_shared<Model>(job)](std::size_t count) { return model->run(count); };
}

inline double get_nanoseconds(bool should_use_cpu_time) {
  if (should_use_cpu_time) {
    return 1e9 * static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
  }
  const auto elapsed = std::chrono::steady_clock::now().time_since_epoch();
  return std::chrono::duration<double, std::nano>(elapsed).count();
}

/// The native equivalent of harness/measure.js. Usage: PROGRAM WORKLOAD TABLE SIZE WARMUP COUNT wall|cpu
inline int run_benchmark(std::span<char*> command, const Workloads& workloads) {
  const std::vector<std::string> args(command.begin(), command.end());
  Job job{std::vector<double>(kTableLength), std::stoul(args.at(3))};
  std::ifstream delay_file(args.at(2), std::ios::binary);
  delay_file.exceptions(std::ios::failbit);
  delay_file.read(reinterpret_cast<char*>(job.delays.data()), kTableLength * sizeof(double));
  const std::size_t warmup = std::stoul(args.at(4));
  const std::size_t count = std::stoul(args.at(5));
  const bool should_use_cpu_time = args.at(6) == "cpu";

  const Run run = workloads.at(args.at(1))(job);
  run(warmup);
  run(warmup);
  const double start = get_nanoseconds(should_use_cpu_time);
  const double check_value = run(count);
  const double cost = (get_nanoseconds(should_use_cpu_time) - start) / static_cast<double>(count);
  std::printf("{\"checkValue\": %.17g, \"cost\": %g}\n", check_value, cost);
  return 0;
}

}  // namespace bench
