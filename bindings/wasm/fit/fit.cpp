// The fit module: distributions, arrival processes and model discovery. Only tickless/fit and the command load it.
// bindings/ts/fit validates every argument.
#include <emscripten/bind.h>

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "../marshalling.hpp"
#include "results.hpp"

namespace tickless::wasm {
namespace {

using emscripten::val;
namespace fitting = core::fitting;

/// `day_length` is 0 if it is unknown.
DayLength to_day_length(double day_length) { return day_length > 0 ? DayLength(day_length) : std::nullopt; }

val analyze_sample(const NumberArray& values, const NumberArray& censored) {
  return convert_to_js(fitting::analyze_sample(copy_from_js<double>(values), copy_from_js<std::uint8_t>(censored)));
}

val fit_arrivals(const NumberArray& times, double day_length) {
  return convert_to_js(fitting::fit_arrivals(copy_from_js<double>(times), to_day_length(day_length)));
}

template <class Number, class Field>
void copy_column(const val& column, Field fitting::LogRow::* field, std::vector<fitting::LogRow>& rows) {
  const std::vector<Number> numbers = copy_from_js<Number>(NumberArray(column));
  for (std::size_t index = 0; index < rows.size(); ++index) rows[index].*field = static_cast<Field>(numbers[index]);
}

/// `columns` is an EventColumns of bindings/ts/fit/event-log.ts.
val discover_model(const val& columns, double day_length) {
  using Row = fitting::LogRow;
  fitting::EventLog log{std::vector<Row>(columns["ends"]["length"].as<std::size_t>()),
                        emscripten::vecFromJSArray<std::string>(columns["activityNames"]),
                        emscripten::vecFromJSArray<std::string>(columns["classNames"])};
  copy_column<double>(columns["arrivals"], &Row::arrival, log.rows);
  copy_column<double>(columns["starts"], &Row::start, log.rows);
  copy_column<double>(columns["ends"], &Row::end, log.rows);
  copy_column<std::uint32_t>(columns["cases"], &Row::case_index, log.rows);
  copy_column<std::uint32_t>(columns["resources"], &Row::resource_index, log.rows);
  copy_column<std::uint32_t>(columns["activities"], &Row::activity_index, log.rows);
  copy_column<std::uint32_t>(columns["classes"], &Row::class_index, log.rows);
  copy_column<std::uint32_t>(columns["outcomes"], &Row::outcome, log.rows);
  return convert_to_js(fitting::discover_model(std::move(log), to_day_length(day_length)));
}

val compare_metric(double observed, const NumberArray& simulated_values, double negligible_difference) {
  return convert_to_js(
      fitting::compare_metric(observed, copy_from_js<double>(simulated_values), negligible_difference));
}

}  // namespace

EMSCRIPTEN_BINDINGS(fit) {
  emscripten::register_type<NumberArray>("ArrayLike<number>");
  emscripten::function("analyzeSample", &analyze_sample);
  emscripten::function("fitArrivals", &fit_arrivals);
  emscripten::function("discoverModel", &discover_model);
  emscripten::function("compareMetric", &compare_metric);
}

}  // namespace tickless::wasm
