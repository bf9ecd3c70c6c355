#include "tickless/kernel/model_check.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "tickless/flow/network_report.hpp"
#include "tickless/kernel/kernel.hpp"

namespace tickless::core {
namespace {

// Returns the index of an interval, or the value of a group, in `path`. It is empty for any other path.
std::string get_segment_key(const std::string& path) {
  if (!path.starts_with("intervals.") && !path.starts_with("groups.")) return {};
  const std::size_t start = path.find('.') + 1;
  const std::size_t end = path[0] == 'i' ? path.find_first_not_of("0123456789", start)
                                         : std::min(path.find(".system.", start), path.find(".stations.", start));
  return path.substr(start, end - start);
}

std::string replace_segment_key(std::string path, const std::string& old_key, const std::string& new_key) {
  const bool has_key = path.starts_with("intervals." + old_key + '.') || path.starts_with("groups." + old_key + '.');
  return has_key ? path.replace(path.find('.') + 1, old_key.size(), new_key) : path;
}

void check_metric_paths(const std::shared_ptr<const CompiledNetwork>& model, ProblemReporter& reporter) {
  const auto kernel = std::make_unique<Kernel>();
  if (kernel->add_network(model, {.should_start = false}) != Status::ok)
    return reporter.report({"metrics"}, "cannot be checked: out of memory");
  const std::vector<double> loads(model->get_pool_count());
  const FlatReport report = write_network_report(kernel->networks, kernel->resources, kernel->networks.instances[0], 0,
                                                 loads, {.should_list_keys = true, .is_template = true});
  std::vector<std::string> paths = list_report_paths(report.keys, [](double /*number*/) { return std::string(); });
  paths.insert(paths.begin(), "now");
  std::map<std::string_view, std::size_t> positions;
  for (std::size_t position = 0; position < paths.size(); ++position) positions.emplace(paths[position], position);

  for (const auto& [path, metric_index, column] : model->metric_operands) {
    // The metrics are last, and each may read only those before it.
    const std::size_t visible_count = paths.size() - model->metrics.size() + metric_index;
    const std::string key = get_segment_key(path);
    const auto position = positions.find(replace_segment_key(path, key, "*"));
    if (position != positions.end() && position->second < visible_count && path.find(".*.") == std::string::npos)
      continue;
    std::vector<std::string> candidates;
    for (std::size_t index = 0;
         index < visible_count && reporter.get_problem_count() < ProblemReporter::kMaxProblemCount; ++index) {
      candidates.push_back(replace_segment_key(paths[index], "*", key.empty() || key == "*" ? "0" : key));
    }
    Message cause("has an unknown path {} at column {}; {suggestion}", {path, column, path});
    for (const std::string& candidate : candidates) cause.arguments.push_back(candidate);
    reporter.report({"metrics", model->metrics[metric_index].name}, cause, column);
  }
}

}  // namespace

std::shared_ptr<const CompiledNetwork> compile_and_check_network(NetworkSpec&& spec, UnreadLists unread_lists,
                                                                 ProblemReporter& reporter) {
  std::shared_ptr<const CompiledNetwork> model = compile_network(std::move(spec), unread_lists, reporter);
  if (model && !model->metric_operands.empty()) check_metric_paths(model, reporter);
  return reporter.get_problem_count() == 0 ? model : nullptr;
}

}  // namespace tickless::core
