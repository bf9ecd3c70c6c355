#include "results.hpp"

#include <array>
#include <initializer_list>
#include <string>
#include <utility>
#include <vector>

#include "tickless/model/value_spec.hpp"

namespace tickless::wasm {
namespace {

using emscripten::val;

/// Returns an object with the `members` that are not undefined.
val create_object(std::initializer_list<std::pair<const char*, val>> members) {
  val object = val::object();
  for (const auto& [key, value] : members) {
    if (!value.isUndefined()) object.set(key, value);
  }
  return object;
}

template <class Item, class Converter>
val create_array(const std::vector<Item>& items, Converter convert) {
  val array = val::array();
  for (const Item& item : items) array.call<void>("push", convert(item));
  return array;
}

/// Returns an object with a member for each of `items`, whose key is its `name`.
template <class Item, class Converter>
val create_record(const std::vector<Item>& items, std::string Item::* name, Converter convert) {
  val object = val::object();
  for (const Item& item : items) object.set(item.*name, convert(item));
  return object;
}

val convert_numbers(const std::vector<double>& numbers) {
  return create_array(numbers, [](double number) { return val(number); });
}

/// Returns undefined for the default value, which a model omits.
val omit_default(double value, double default_value) { return value == default_value ? val::undefined() : val(value); }

template <class Number>
val convert_optional(const std::optional<Number>& number) {
  return number ? val(static_cast<double>(*number)) : val::undefined();
}

val convert_distribution(const FittedDistribution& distribution) {
  if (distribution.kind == core::DistributionKind::kEmpirical) {
    return create_object({{"type", val("empirical")}, {"values", convert_numbers(distribution.values)}});
  }
  for (const core::DistributionNames& names : core::kDistributionNames) {
    if (names.kind != distribution.kind) continue;
    val object = create_object({{"type", val(names.type)}});
    for (std::size_t index = 0; index < 3 && names.parameters[index] != nullptr; ++index) {
      object.set(names.parameters[index], distribution.parameters[index]);
    }
    return object;
  }
  return val(distribution.parameters[0]);
}

val convert_schedule(const FittedSchedule& schedule) {
  if (schedule.steps.size() == 1) return val(schedule.steps[0].value);
  const auto convert_step = [](const FittedSchedule::Step& step) { return convert_numbers({step.time, step.value}); };
  return create_object(
      {{"steps", create_array(schedule.steps, convert_step)}, {"repeat", omit_default(schedule.repeat, 0)}});
}

val convert_route(const DiscoveredRoute& route) {
  if (route.size() == 1) return val(route[0].destination);
  return create_record(route, &DiscoveredBranch::destination,
                       [](const DiscoveredBranch& branch) { return val(branch.probability); });
}

template <class Value>
val convert_by_source(const std::vector<SourceValue<Value>>& items, val (*convert)(const Value&)) {
  if (items.empty()) return val::undefined();
  if (items.size() == 1) return convert(items[0].value);
  const auto convert_item = [&](const SourceValue<Value>& item) { return convert(item.value); };
  return create_object({{"bySource", create_record(items, &SourceValue<Value>::source, convert_item)}});
}

val convert_warnings(const std::vector<FitWarning>& warnings) {
  return create_array(warnings, [](const FitWarning& warning) {
    return create_object({{"code", val(warning.code)}, {"message", val(warning.message)}});
  });
}

/// Returns the keys of a source that determine its arrivals.
val convert_arrival_process(const ArrivalProcess& process) {
  const auto convert_state = [](const FittedRateState& state) {
    return create_object({{"rate", val(state.rate)},
                          {"duration", val(state.duration)},
                          {"next", state.next.empty() ? val::undefined() : convert_numbers(state.next)}});
  };
  val source = val::object();
  if (process.rate) source.set("rate", convert_schedule(*process.rate));
  if (!process.states.empty())
    source.set("rate", create_object({{"states", create_array(process.states, convert_state)}}));
  if (process.interarrival) source.set("interarrival", convert_distribution(*process.interarrival));
  if (process.batch > 1) source.set("batch", static_cast<double>(process.batch));
  return source;
}

val convert_source(const DiscoveredSource& source) {
  val object = convert_arrival_process(source.arrivals.process);
  if (source.limit) object.set("limit", convert_optional(source.limit));
  if (source.priority != 0) object.set("priority", source.priority);
  object.set("to", convert_route(source.to));
  return object;
}

val convert_station(const DiscoveredStation& station) {
  const auto create_request = [](const std::vector<std::string>& names) {
    val request = val::object();
    for (const std::string& name : names) request.set(name, 1);
    return request;
  };
  const auto create_alternative = [&](const std::string& name) {
    return create_object({{"resources", create_request({name})}});
  };
  const bool has_pool = !station.resources.empty() || !station.alternatives.empty();
  const val default_servers = has_pool ? val::undefined() : val("unlimited");
  return create_object({
      {"servers", station.servers ? convert_schedule(*station.servers) : default_servers},
      {"resources", station.resources.empty() ? val::undefined() : create_request(station.resources)},
      {"alternatives",
       station.alternatives.empty() ? val::undefined() : create_array(station.alternatives, create_alternative)},
      {"queueCapacity", convert_optional(station.queue_capacity)},
      {"service", convert_by_source(station.service, convert_distribution)},
      {"patience", convert_by_source(station.patience, convert_distribution)},
      {"to", convert_by_source(station.to, convert_route)},
      {"onRenege", convert_by_source(station.on_renege, convert_route)},
      {"onReject", convert_by_source(station.on_reject, convert_route)},
  });
}

val convert_metric(const ObservedMetric& metric) {
  const auto convert_term = [](const ObservedMetric::WaitTerm& term) {
    return create_object({{"station", val(term.station)}, {"weight", val(term.weight)}});
  };
  return create_object({{"station", val(metric.station)},
                        {"key", val(metric.key)},
                        {"value", val(metric.value)},
                        {"negligibleDifference", val(metric.negligible_difference)},
                        {"offset", val(metric.offset)},
                        {"waitTerms", create_array(metric.wait_terms, convert_term)}});
}

}  // namespace

val convert_to_js(const SampleAnalysis& analysis) {
  const auto convert_fit = [](const DistributionFit& fit) {
    return create_object({{"distribution", convert_distribution(fit.distribution)},
                          {"logLikelihood", val(fit.log_likelihood)},
                          {"aic", val(fit.aic)},
                          {"ks", val(fit.ks)},
                          {"isAcceptable", val(fit.is_acceptable)}});
  };
  const auto convert_curves = [](const DistributionFit& fit) {
    return create_object(
        {{"densities", convert_numbers(fit.densities)}, {"quantiles", convert_numbers(fit.quantiles)}});
  };
  const auto convert_bin = [](const HistogramBin& bin) {
    return create_object({{"from", val(bin.from)}, {"to", val(bin.to)}, {"density", val(bin.density)}});
  };
  const val plot = create_object({{"histogram", create_array(analysis.histogram, convert_bin)},
                                  {"densityPoints", convert_numbers(analysis.density_points)},
                                  {"quantiles", convert_numbers(analysis.quantiles)},
                                  {"curves", create_array(analysis.fits, convert_curves)}});
  return create_object({{"fits", create_array(analysis.fits, convert_fit)},
                        {"recommendation", convert_distribution(analysis.recommendation)},
                        {"warnings", convert_warnings(analysis.warnings)},
                        {"plot", plot}});
}

val convert_to_js(const ArrivalFit& fit) {
  const auto convert_bin = [](const RateProfileBin& bin) {
    return create_object({{"from", val(bin.from)},
                          {"to", val(bin.to)},
                          {"observed", val(bin.observed_rate)},
                          {"fitted", val(bin.fitted_rate)}});
  };
  return create_object({{"source", convert_arrival_process(fit.process)},
                        {"startTime", val(fit.start_time)},
                        {"meanRate", val(fit.mean_rate)},
                        {"dispersion", val(fit.dispersion)},
                        {"profile", create_array(fit.profile, convert_bin)},
                        {"warnings", convert_warnings(fit.warnings)}});
}

val convert_to_js(const DiscoveredModel& model) {
  const auto convert_resource = [](const DiscoveredResource& resource) {
    return create_object({{"capacity", convert_schedule(resource.capacity)}});
  };
  const auto convert_arrivals = [](const DiscoveredSource& source) { return convert_to_js(source.arrivals); };
  const val network = create_object({
      {"until", convert_optional(model.until)},
      {"warmup", omit_default(model.warmup, 0)},
      {"resources", model.resources.empty()
                        ? val::undefined()
                        : create_record(model.resources, &DiscoveredResource::name, convert_resource)},
      {"sources", create_record(model.sources, &DiscoveredSource::name, convert_source)},
      {"stations", create_record(model.stations, &DiscoveredStation::name, convert_station)},
  });
  return create_object({{"model", network},
                        {"startTime", val(model.start_time)},
                        {"arrivals", create_record(model.sources, &DiscoveredSource::name, convert_arrivals)},
                        {"metrics", create_array(model.observed_metrics, convert_metric)},
                        {"warnings", convert_warnings(model.warnings)}});
}

val convert_to_js(const MetricComparison& comparison) {
  constexpr std::array<const char*, 3> kVerdictNames{"reproduced", "inconclusive", "failed"};
  return create_object({{"mean", val(comparison.mean)},
                        {"low", val(comparison.low)},
                        {"high", val(comparison.high)},
                        {"verdict", val(kVerdictNames[static_cast<std::size_t>(comparison.verdict)])}});
}

}  // namespace tickless::wasm
