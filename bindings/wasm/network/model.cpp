// Compiles networks, and describes them to JavaScript.
#include "model.hpp"

#include <emscripten/bind.h>

#include <string>
#include <utility>

#include "../network_output/network_output.hpp"
#include "tickless/kernel/model_check.hpp"
#include "tickless/model/model_transfer.hpp"

namespace tickless::wasm {
namespace {

using core::CompiledNetwork;
using core::Index;
using emscripten::val;

EMSCRIPTEN_DECLARE_VAL_TYPE(ProblemList);
EMSCRIPTEN_DECLARE_VAL_TYPE(AttributeList);
EMSCRIPTEN_DECLARE_VAL_TYPE(TextList);

class ProblemListWriter final : public core::ProblemReporter {
 public:
  explicit ProblemListWriter(const ProblemList& problems) : problems_(problems) {}

 private:
  void on_problem(const core::ModelPath& path, const core::Message& cause, std::uint32_t column) override {
    append_item(problems_, create_list({append_arguments(val::array(), path.keys()), to_js(cause), val(column)}));
  }

  const ProblemList& problems_;
};

// Returns null if it appended a problem, or if memory is exhausted.
NetworkModel* compile_network(const val& model, bool are_unread_lists_allowed, bool has_injected_customers,
                              const ProblemList& problems) {
  std::optional<NetworkSpec> spec = decode_network_spec(model);
  if (!spec) return nullptr;
  spec->has_injected_customers = has_injected_customers;
  ProblemListWriter writer(problems);
  auto network = core::compile_and_check_network(std::move(*spec),
                                                 static_cast<core::UnreadLists>(are_unread_lists_allowed), writer);
  return network ? new NetworkModel{std::move(network)} : nullptr;
}

EngineMessage get_endless_cause(const NetworkModel& model) { return to_js(model.network->endless_cause); }

bool is_random(const NetworkModel& model) { return model.network->is_random; }

AttributeList list_attributes(const NetworkModel& model) {
  AttributeList list(val::array());
  for (const auto& [name, type] : model.network->attributes)
    append_item(list, create_list({val(name), val(type == core::ValueType::text)}));
  return list;
}

TextList list_texts(const NetworkModel& model) {
  TextList list(val::array());
  for (const std::string& text : model.network->texts) append_item(list, val(text));
  return list;
}

NumberArray pack_model(const NetworkModel& model) {
  const core::TrivialVector<std::byte> bytes = core::pack_network(*model.network);
  return copy_to_js(std::span(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()));
}

// `numbers` are from observeNetwork() of the engine module. Returns the offered loads.
NumberArray diagnose_model(const NetworkModel& model, const NumberArray& numbers, const WarningList& warnings) {
  const std::vector<double> values = copy_from_js<double>(numbers);
  core::RunObservations observations{{values[values.size() - 2], values.back()}, {}};
  for (const double load : std::span(values).first(values.size() - 2)) observations.estimated_loads.push_back(load);
  const core::NetworkDiagnosis diagnosis = core::diagnose_network(*model.network, observations);
  append_warnings(warnings, diagnosis.warnings);
  return copy_numbers(diagnosis.offered_loads);
}

}  // namespace

void append_warnings(const WarningList& list, std::span<const core::ModelWarning> warnings) {
  for (const auto& [code, pool_index, message] : warnings)
    append_item(list, create_list({val(code), val(pool_index), to_js(message)}));
}

EMSCRIPTEN_BINDINGS(network_model) {
  emscripten::register_type<NumberArray>("ArrayLike<number>");
  emscripten::register_type<ProblemList>("[path: (string | number)[], cause: (string | number)[], column: number][]");
  emscripten::register_type<WarningList>("[code: string, poolIndex: number, message: (string | number)[]][]");
  emscripten::register_type<AttributeList>("[name: string, isText: boolean][]");
  emscripten::register_type<TextList>("string[]");
  emscripten::class_<NetworkModel>("NetworkModel")
      .function("getEndlessCause", &get_endless_cause)
      .function("isRandom", &is_random)
      .function("listAttributes", &list_attributes)
      .function("listTexts", &list_texts)
      .function("pack", &pack_model)
      .function("diagnose", &diagnose_model);
  emscripten::function("compileNetwork", &compile_network, emscripten::return_value_policy::take_ownership());
}

}  // namespace tickless::wasm
