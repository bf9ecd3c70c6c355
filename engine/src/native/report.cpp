#include "tickless/report.hpp"

#include <algorithm>
#include <cstddef>

#include "tickless/process/diagnostics.hpp"
#include "tickless/simulation.hpp"

namespace tickless {
namespace {

std::string format_deadlock_message(const std::vector<std::string>& resources) {
  constexpr std::size_t kMaxListedCount = 10;
  std::string cycle = resources.empty() ? "wait for each other" : "hold and wait for ";
  for (std::size_t index = 0; index < std::min(resources.size(), kMaxListedCount); ++index) {
    cycle += (index == 0 ? "\"" : ", \"") + resources[index] + '"';
  }
  if (resources.size() > kMaxListedCount) cycle += ", …";
  return "deadlock: processes " + cycle + " in a cycle, and the statistics omit their unfinished waits";
}

}  // namespace

ResourceStats detail::get_resource_stats(const core::Resource& resource, double now) {
  return {resource.get_stats(now), resource.wait.compute_summary(), resource.reneged_wait.compute_summary()};
}

Report Simulation::report() const {
  Report report;
  for (const auto& [id, name] : resources_.get_table()->names) {
    report.resources.emplace_back(name, detail::get_resource_stats(kernel_.resources[id], now()));
  }
  for (const auto& [index, name] : tallies_.get_table()->names) {
    report.tallies.emplace_back(name, kernel_.metrics.tallies[index].compute_summary());
  }
  for (const auto& [index, name] : levels_.get_table()->names) {
    report.levels.emplace_back(name, kernel_.metrics.levels[index].compute_summary(now()));
  }
  if (!runtime_) return report;
  for (const auto& [index, name] : runtime_->store_names.names) {
    report.stores.emplace_back(name, kernel_.buffers.stores[index].get_level().compute_summary(now()));
  }
  for (const auto& [index, name] : runtime_->container_names.names) {
    report.containers.emplace_back(name, kernel_.buffers.containers[index].get_level().compute_summary(now()));
  }
  return report;
}

std::vector<SimulationWarning> Simulation::warnings() const {
  const core::ProcessDiagnostics diagnostics =
      core::diagnose_processes(kernel_.processes, kernel_.resources, kernel_.scheduler);
  if (diagnostics.status != core::Status::ok) detail::throw_capacity_error(diagnostics.status, now());
  const auto& names = resources_.get_table()->names;
  std::vector<SimulationWarning> warnings;
  if (diagnostics.deadlocked_process_count > 0) {
    std::vector<std::string> resources;
    for (const core::ResourceId resource_id : diagnostics.deadlocked_resources)
      resources.emplace_back(names.at(resource_id));
    warnings.push_back({SimulationWarning::Code::deadlock, format_deadlock_message(resources), resources});
  }
  for (const core::ResourceId resource_id : diagnostics.overloaded_resources) {
    const std::string name(names.at(resource_id));
    const std::string cause = "the resource \"" + name + "\" is overloaded: its queue keeps growing";
    warnings.push_back(
        {SimulationWarning::Code::overloaded, cause + ", so its waits depend on the length of the run", {name}});
  }
  return warnings;
}

std::vector<std::string> Simulation::deadlock() const {
  for (SimulationWarning& warning : warnings()) {
    if (warning.code == SimulationWarning::Code::deadlock) return std::move(warning.resources);
  }
  return {};
}

}  // namespace tickless
