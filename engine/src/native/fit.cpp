#include "tickless/fit.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <string_view>
#include <unordered_map>
#include <utility>

namespace tickless {
namespace {

constexpr double kMissingTime = std::numeric_limits<double>::quiet_NaN();

/// Throws unless `value`, which is `list[index].member`, is from `min` to the maximum magnitude.
void check_list_number(double value, double min, const char* list, std::size_t index, const char* member,
                       const char* min_text) {
  if (value >= min && value <= core::fitting::kMaxFitValue) return;
  detail::throw_invalid_argument(
      std::string(list) + "[" + std::to_string(index) + "]" + member + " must be from " + min_text + " to 1e100", value,
      {});
}

void check_day_length(DayLength day_length) {
  if (!day_length || (*day_length > 0 && std::isfinite(*day_length))) return;
  detail::throw_invalid_argument("day_length must be positive and finite", *day_length, {});
}

/// Numbers texts in the order of their first occurrence.
class TextIndexer {
 public:
  /// An empty text receives a new index every time if `is_empty_unique`.
  std::uint32_t get_index(std::string_view text, bool is_empty_unique = false) {
    if (is_empty_unique && text.empty()) return count_++;
    const auto [position, is_new] = indices_.try_emplace(text, count_);
    count_ += is_new ? 1 : 0;
    return position->second;
  }

  /// Returns the texts by index. Throws if there are more than `max_count`.
  [[nodiscard]] std::vector<std::string> list_texts(std::size_t max_count, const char* description) const {
    if (count_ > max_count)
      detail::throw_capacity_error(core::Status::limit, {static_cast<std::uint32_t>(max_count), description}, {});
    std::vector<std::string> texts(count_);
    for (const auto& [text, index] : indices_) texts[index] = text;
    return texts;
  }

 private:
  std::unordered_map<std::string_view, std::uint32_t> indices_;
  std::uint32_t count_ = 0;
};

void check_log_entry(const LogEntry& entry, std::size_t index) {
  double min_time = -core::fitting::kMaxFitValue;
  const char* min_text = "-1e100";
  const auto check_time = [&](double time, const char* member, const char* description) {
    check_list_number(time, min_time, "log", index, member, min_text);
    min_time = time;
    min_text = description;
  };
  if (entry.arrival) check_time(*entry.arrival, ".arrival", "its arrival");
  if (entry.outcome == StepOutcome::served) check_time(entry.start, ".start", "its start");
  check_time(entry.end, ".end", "its end");
}

}  // namespace

SampleAnalysis analyze_sample(std::span<const double> values, const std::vector<bool>& censored) {
  for (std::size_t index = 0; index < values.size(); ++index)
    check_list_number(values[index], 0, "values", index, "", "0");
  if (!censored.empty() && censored.size() != values.size()) {
    detail::throw_invalid_argument("censored.size() must be 0 or values.size()", static_cast<double>(censored.size()),
                                   {});
  }
  if (static_cast<std::size_t>(std::count(censored.begin(), censored.end(), true)) == values.size()) {
    detail::throw_invalid_argument("the number of uncensored values must be at least 1", 0, {});
  }
  return core::fitting::analyze_sample(values, std::vector<std::uint8_t>(censored.begin(), censored.end()));
}

std::vector<DistributionFit> fit_distributions(std::span<const double> values, const std::vector<bool>& censored) {
  return analyze_sample(values, censored).fits;
}

ArrivalFit fit_arrivals(std::span<const double> times, DayLength day_length) {
  check_day_length(day_length);
  for (std::size_t index = 0; index < times.size(); ++index)
    check_list_number(times[index], -core::fitting::kMaxFitValue, "times", index, "", "-1e100");
  if (std::all_of(times.begin(), times.end(), [&](double time) { return time == times[0]; })) {
    detail::throw_invalid_argument("the number of different times must be at least 2", times.empty() ? 0 : 1, {});
  }
  return core::fitting::fit_arrivals({times.begin(), times.end()}, day_length);
}

DiscoveredModel discover_model(std::span<const LogEntry> log, DayLength day_length) {
  namespace fitting = core::fitting;
  check_day_length(day_length);
  if (std::none_of(log.begin(), log.end(),
                   [](const LogEntry& entry) { return entry.outcome == StepOutcome::served; })) {
    detail::throw_invalid_argument("the number of served entries in log must be at least 1", 0, {});
  }
  TextIndexer cases;
  TextIndexer resources;
  TextIndexer activities;
  TextIndexer classes;
  fitting::EventLog event_log;
  for (const LogEntry& entry : log) {
    check_log_entry(entry, event_log.rows.size());
    event_log.rows.push_back({entry.arrival.value_or(kMissingTime), entry.start, entry.end,
                              cases.get_index(entry.case_id, true),
                              entry.resource.empty() ? fitting::kNoResource : resources.get_index(entry.resource),
                              static_cast<std::uint16_t>(activities.get_index(entry.activity)),
                              static_cast<std::uint8_t>(classes.get_index(entry.class_name)), entry.outcome});
  }
  event_log.activity_names = activities.list_texts(fitting::kMaxActivityCount, "activities");
  event_log.class_names = classes.list_texts(fitting::kMaxClassCount, "classes");
  return fitting::discover_model(std::move(event_log), day_length);
}

}  // namespace tickless
