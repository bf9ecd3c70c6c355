#include "network_output.hpp"

#include <emscripten/bind.h>

#include <array>
#include <string>

#include "tickless/flow/deadlock.hpp"
#include "tickless/model/stream_name.hpp"

namespace tickless::wasm {

using emscripten::val;

[[gnu::noinline]] void append_item(const val& list, const val& item) { list.call<void>("push", item); }

[[gnu::noinline]] val create_list(std::initializer_list<val> items) {
  val list = val::array();
  for (const val& item : items) append_item(list, item);
  return list;
}

[[gnu::noinline]] val append_arguments(val list, std::span<const core::MessageArgument> arguments) {
  for (const core::MessageArgument& argument : arguments) {
    append_item(list, argument.is_text() ? val(std::string(argument.text)) : val(argument.number));
  }
  return list;
}

[[gnu::noinline]] NumberArray copy_numbers(std::span<const double> numbers) { return copy_to_js(numbers); }

EngineMessage to_js(const core::Message& message) {
  if (message.empty()) return EngineMessage(val::undefined());
  const core::MessageArgument format(message.format);
  return EngineMessage(append_arguments(append_arguments(val::array(), {&format, 1}), message.arguments));
}

ErrorRecord to_error_record(const core::NetworkError& error) {
  constexpr std::array kCodeNames{
      "", "INVALID_ARGUMENT", "LIMIT_EXCEEDED", "OUT_OF_MEMORY", "SEQUENCE_EXHAUSTED", "ENDLESS_MODEL"};
  if (error.code == core::NetworkErrorCode::none) return ErrorRecord(val::undefined());
  return ErrorRecord(create_list({val(kCodeNames[static_cast<std::size_t>(error.code)]), to_js(error.message)}));
}

NumberArray take_rows(core::TrivialVector<double>& rows) {
  NumberArray numbers = copy_numbers(rows);
  rows.clear();
  return numbers;
}

// One array holds the values, the deadlocked stations, and the index and denominator of each ratio, followed by the
// first two counts and the shape hash. Each further JavaScript value would cost as much as a short run's statistics.
ReportRecord read_report(core::Kernel& kernel, core::Index network_index, std::span<const double> offered_loads,
                         bool should_encode_sketches) {
  const core::NetworkInstance& network = kernel.networks.instances[network_index];
  core::FlatReport report =
      core::write_network_report(kernel.networks, kernel.resources, network, kernel.scheduler.now(), offered_loads,
                                 {.should_list_summaries = should_encode_sketches});
  core::TrivialVector<double>& numbers = report.values;
  const core::Index value_count = numbers.size();
  const auto deadlocked_stations =
      core::find_deadlocked_stations(kernel.networks, kernel.resources, kernel.scheduler, network);
  for (const double station_index : deadlocked_stations) numbers.push_back(station_index);
  for (const auto [value_index, customer_count] : report.ratios) {
    numbers.push_back(value_index);
    numbers.push_back(customer_count);
  }
  for (const double number : {value_count, deadlocked_stations.size(), report.shape_hash}) numbers.push_back(number);
  ReportRecord record(create_list({copy_numbers(numbers)}));
  for (const auto& [value_index, tally] : report.summaries) {
    append_item(record, create_list({val(static_cast<double>(value_index)), copy_to_js(tally.encode_sketch_bytes())}));
  }
  return record;
}

ReportKeyRecord list_report_keys(core::Kernel& kernel, core::Index network_index) {
  const core::NetworkInstance& network = kernel.networks.instances[network_index];
  const std::vector<double> loads(network.model->get_pool_count());
  const core::FlatReport report = core::write_network_report(kernel.networks, kernel.resources, network,
                                                             kernel.scheduler.now(), loads, {.should_list_keys = true});
  std::string names;
  core::TrivialVector<double> numbers;
  for (const auto& [name, depth, kind] : report.keys) {
    names += names.empty() ? '[' : ',';
    name.is_text() ? core::append_json_string(names, name.text) : names.push_back('0');
    for (const double number : {static_cast<double>(depth), static_cast<double>(kind), name.number})
      numbers.push_back(number);
  }
  names += ']';
  return ReportKeyRecord(create_list({val(names), copy_numbers(numbers)}));
}

EMSCRIPTEN_BINDINGS(network_output) {
  emscripten::register_type<EngineMessage>("(string | number)[] | undefined");
  emscripten::register_type<ErrorRecord>("[code: string, message: (string | number)[] | undefined] | undefined");
  emscripten::register_type<ReportRecord>(
      "[numbers: Float64Array, ...sketches: [valueIndex: number, sketch: Uint8Array][]]");
  emscripten::register_type<ReportKeyRecord>("[namesAsJson: string, depthsKindsAndNumbers: Float64Array]");
}

}  // namespace tickless::wasm
