#include "features.hpp"

int main(int argc, char** argv) {
  bench::Workloads workloads = bench::make_event_workloads();
  workloads.merge(bench::make_wait_workloads());
  workloads.merge(bench::make_statistics_workloads());
  return bench::run_benchmark({argv, argv + argc}, workloads);
}
