#include "tickless/model/compiler.hpp"

#include "tickless/model/offered_load.hpp"
#include "tickless/model/reachability.hpp"
#include "tickless/model/section_compilers.hpp"
#include "tickless/model/termination.hpp"

namespace tickless::core {
namespace {

void compile_sections(NetworkSpec& spec, CompiledNetwork& network, ProblemReporter& reporter) {
  SymbolTable symbols(spec, network, reporter);
  if (reporter.get_problem_count() > 0) return;
  network.until = spec.until;
  network.warmup = spec.warmup;
  network.slot_count = static_cast<Index>(network.attributes.size());
  network.sources = std::vector<CompiledSource>(spec.sources.size());
  network.stations = std::vector<CompiledStation>(spec.stations.size());
  network.resources = std::vector<CompiledPool>(spec.resources.size());
  std::size_t value_count = spec.sources.size();
  for (const StationSpec& station : spec.stations)
    value_count += station.service.entries.size() + station.patience.entries.size();
  network.values.reserve(value_count);
  ValueCompiler compiler(network, symbols, reporter);
  compile_sources(spec, compiler);
  compile_report(spec, compiler);
  compile_pools(spec, compiler);
}

}  // namespace

std::shared_ptr<const CompiledNetwork> compile_network(NetworkSpec&& spec, UnreadLists unread_lists,
                                                       ProblemReporter& reporter) {
  validate_spec(spec, unread_lists, reporter);
  if (reporter.get_problem_count() > 0) return nullptr;
  const auto network = std::make_shared<CompiledNetwork>();
  compile_sections(spec, *network, reporter);
  if (reporter.get_problem_count() > 0) return nullptr;
  validate_source_coverage(*network, reporter);
  validate_clock_progress(*network, reporter);
  if (reporter.get_problem_count() > 0) return nullptr;
  if (unread_lists == UnreadLists::accept) return network;

  for (const SourceGroup group : group_sources(*network)) {
    for (const Index index : find_reachable_stations(*network, group)) network->stations[index].is_reachable = true;
  }
  analyze_termination(*network);
  network->default_traffic_inputs = compute_traffic_inputs(*network, {});
  network->default_offered_loads = solve_traffic_equations(*network, network->default_traffic_inputs);
  return network;
}

}  // namespace tickless::core
