#include <algorithm>

#include "tickless/model/reachability.hpp"
#include "tickless/model/validation.hpp"

namespace tickless::core {
namespace {

constexpr const char* kMissingEntryFormat = "has no entry for the source {}, whose customers can arrive here";

// Returns the duration or route index that `selector` has for the source.
Index check_selector(const CompiledNetwork& network, const CompiledStation& station, Selector selector, const char* key,
                     Index source_index, ProblemReporter& reporter) {
  const Index index = network.select_by_source(selector, source_index);
  if (index == kInvalidIndex && selector.is_by_source()) {
    reporter.report({"stations", station.name, key, "bySource"}, kMissingEntryFormat,
                    {network.sources[source_index].name});
  }
  return index;
}

void check_duration_selector(const CompiledNetwork& network, const CompiledStation& station, Selector selector,
                             const char* key, Index source_index, ProblemReporter& reporter) {
  const Index duration_index = check_selector(network, station, selector, key, source_index, reporter);
  if (duration_index == kInvalidIndex || network.values[duration_index].list == kInvalidIndex) return;
  const TrivialVector<Index>& row_sources = network.lists[network.values[duration_index].list].row_sources;
  if (row_sources.empty() || std::ranges::find(row_sources, source_index) != row_sources.end()) return;
  reporter.report({"stations", station.name, key},
                  R"(follows the rows of {}, but customers of {} also arrive here; add their value under "bySource")",
                  {network.sources[row_sources[0]].name, network.sources[source_index].name});
}

}  // namespace

void validate_source_coverage(const CompiledNetwork& network, ProblemReporter& reporter) {
  for (Index source_index = 0; source_index < network.get_source_count(); ++source_index) {
    const CompiledSource& source = network.sources[source_index];
    if (source.route == kInvalidIndex) {
      reporter.report({"sources", source.name, "to", "bySource"}, kMissingEntryFormat, {source.name});
    }
    if (!network.is_source_dependent && network.lists.empty()) continue;
    for (const Index station_index : find_reachable_stations(network, {source_index, 1}, ConditionalBranches::ignore)) {
      const CompiledStation& station = network.stations[station_index];
      check_selector(network, station, station.route, "to", source_index, reporter);
      check_duration_selector(network, station, station.service, "service", source_index, reporter);
      check_duration_selector(network, station, station.patience, "patience", source_index, reporter);
      check_duration_selector(network, station, station.timeout, "timeout", source_index, reporter);
      check_duration_selector(network, station, station.priority, "priority", source_index, reporter);
      check_duration_selector(network, station, station.balk, "balk", source_index, reporter);
      check_selector(network, station, station.reject_route, "onReject", source_index, reporter);
      check_selector(network, station, station.renege_route, "onRenege", source_index, reporter);
    }
  }
}

}  // namespace tickless::core
