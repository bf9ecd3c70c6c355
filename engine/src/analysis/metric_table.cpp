#include "tickless/analysis/metric_table.hpp"

#include <algorithm>
#include <initializer_list>

namespace tickless::core {
namespace {

// Returns 0.95 for "p95" and 0.999 for "p99_9", or NaN if `field` does not name a percentile.
double parse_percentile(std::string_view field) {
  if (!field.starts_with('p')) return kUndefined;
  double digits = 0;
  double divisor = 100;
  bool is_fraction = false;
  for (const char character : field.substr(1)) {
    if (character == '_' && !is_fraction) {
      is_fraction = true;
    } else if (character >= '0' && character <= '9') {
      digits = 10 * digits + (character - '0');
      if (is_fraction) divisor *= 10;
    } else {
      return kUndefined;
    }
  }
  return digits > 0 && digits < divisor ? digits / divisor : kUndefined;
}

bool is_one_of(std::string_view field, std::initializer_list<const char*> names) {
  return std::any_of(names.begin(), names.end(), [&](const char* name) { return field == name; });
}

// Returns `path` without the prefix "networks.N." of an additional attached network.
std::string_view remove_network_prefix(std::string_view path) {
  constexpr std::string_view kPrefix = "networks.";
  return path.starts_with(kPrefix) ? path.substr(path.find('.', kPrefix.size()) + 1) : path;
}

bool is_zero_when_absent(std::string_view path, std::string_view field) {
  if (path.starts_with("tallies.")) return field == "count";
  if (path.starts_with("levels.")) return is_one_of(field, {"mean", "min", "max"});
  const bool is_resource = path.starts_with("resources.");
  if (!is_resource && !path.starts_with("groups.") && !path.starts_with("intervals.")) return false;
  return (is_resource && field == "utilization") ||
         is_one_of(field, {"count", "meanInUse", "meanQueue", "maxQueue", "waiting", "arrived", "served", "reneged",
                           "withdrawn", "preempted", "completed", "rejected", "inSystem", "inSystemAtStart", "cost",
                           "overtime"});
}

}  // namespace

MetricId MetricTable::find_or_insert(std::string_view path) {
  const auto [entry, is_new] = ids_.try_emplace(std::string(path), traits_.size());
  if (is_new) traits_.push_back({.path = entry->first});
  return entry->second;
}

MetricId MetricTable::intern_path(std::string_view path) {
  const MetricId metric_id = find_or_insert(path);
  const std::size_t separator = path.rfind('.');
  const std::string_view local_path = remove_network_prefix(path);
  // The user names a derived metric, so its name says nothing about its kind.
  if (separator == std::string_view::npos || local_path.starts_with("metrics.")) return metric_id;

  const std::string_view field = path.substr(separator + 1);
  const double probability = parse_percentile(field);
  const bool is_deviation = field == "sd";
  const bool is_ratio = field == "serviceLevel";
  const bool is_weight = field.ends_with(kWeightSuffix);
  const auto find_related = [&](bool is_needed, const char* suffix) {
    return is_needed ? find_or_insert(std::string(path.substr(0, separator)) + suffix) : kInvalidIndex;
  };
  const bool is_zero = is_weight || is_zero_when_absent(local_path, field);
  const bool is_in_optional_object = is_zero_when_absent(local_path, "count");
  const bool is_statistic = probability > 0 || is_ratio || is_one_of(field, {"mean", "sd", "min", "max"});
  const MetricTraits traits{
      .path = traits_[metric_id].path,
      .absent_value = is_zero ? 0 : kUndefined,
      .probability = probability,
      .summary_id = find_related(probability > 0 || is_deviation, ""),
      .count_id = find_related(is_deviation, ".count"),
      .mean_id = find_related(is_deviation, ".mean"),
      .weight_id = is_ratio ? intern_path(std::string(path).append(kWeightSuffix)) : kInvalidIndex,
      .is_optional = is_zero || (is_in_optional_object && is_statistic),
      .is_weight = is_weight};
  traits_[metric_id] = traits;
  return metric_id;
}

}  // namespace tickless::core
