#include "value_decoder.hpp"

#include <limits>
#include <unordered_map>

#include "../marshalling.hpp"
#include "tickless/containers/memory.hpp"

namespace tickless::wasm {
namespace {

using emscripten::val;

constexpr double kBytesPerNumber = 24;
constexpr double kBytesPerText = 200;
// In addition to its two numbers: a StepSchedule row, a ScheduleIntegral segment and a copy of the step.
constexpr double kBytesPerStep = 80;

// Unlike val::isArray(), this recognizes the arrays of other realms.
[[gnu::noinline]] bool is_array(const val& value) { return val::global("Array").call<val>("isArray", value).isTrue(); }

bool can_allocate(double byte_count) {
  return byte_count < 0x1p30 && core::can_allocate_with_reserve(static_cast<std::size_t>(byte_count));
}

}  // namespace

bool ValueDecoder::has_memory(double extra_byte_count) const {
  return has_memory_ && can_allocate(total_byte_count_ + extra_byte_count);
}

// Every key is a literal, and converting one to a JavaScript string costs more than reading the property.
[[gnu::noinline]] val ValueDecoder::get_property(const val& object, const char* key) {
  static std::unordered_map<const char*, val> converted_keys;
  return object[converted_keys.try_emplace(key, key).first->second];
}

[[gnu::noinline]] val ValueDecoder::get_item(const val& list, std::size_t index) { return list[index]; }
val ValueDecoder::get_entries(const val& record) { return val::global("Object").call<val>("entries", record); }

std::uint8_t ValueDecoder::find_option(const val& object, const char* key, std::initializer_list<const char*> names) {
  const val value = get_property(object, key);
  for (std::uint8_t index = 0; index < names.size() && !value.isUndefined(); ++index) {
    if (value.strictlyEquals(val(names.begin()[index]))) return index;
  }
  return 0;
}

std::size_t ValueDecoder::reserve_items(const val& list, double bytes_per_item) {
  const auto length = get_property(list, "length").as<double>();
  total_byte_count_ += length * bytes_per_item;
  if (total_byte_count_ - checked_byte_count_ > 1e6) {
    has_memory_ = has_memory_ && can_allocate(total_byte_count_ - checked_byte_count_);
    checked_byte_count_ = total_byte_count_;
  }
  return has_memory_ ? static_cast<std::size_t>(length) : 0;
}

void ValueDecoder::decode_value(const val& value, double& number) { number = value.as<double>(); }
void ValueDecoder::decode_value(const val& value, std::int64_t& number) {
  number = static_cast<std::int64_t>(value.as<double>());
}
void ValueDecoder::decode_value(const val& value, bool& flag) { flag = value.isTrue(); }
void ValueDecoder::decode_value(const val& value, std::string& text) { text = value.as<std::string>(); }

// A log column that has not been read becomes a single NaN: see core::UnreadLists.
void ValueDecoder::decode_value(const val& list, std::vector<double>& numbers) {
  if (!is_array(list)) {
    numbers = {std::numeric_limits<double>::quiet_NaN()};
  } else if (reserve_items(list, kBytesPerNumber) > 0) {
    numbers = copy_from_js<double>(NumberArray(list));
  }
}

void ValueDecoder::decode_value(const val& list, std::vector<std::string>& names) {
  names = std::vector<std::string>(reserve_items(list, kBytesPerText));
  for (std::size_t index = 0; index < names.size(); ++index) decode_value(get_item(list, index), names[index]);
}

// The texts of a log's column repeat, so each is stored once.
void ValueDecoder::decode_items(const val& list, ValueSpec& spec) {
  if (!is_array(list) || !get_item(list, 0).isString()) return decode_value(list, spec.values);
  const bool is_choice = spec.form == ValueSpec::Form::choice;
  decode_value(is_choice ? list : val::global("Array").call<val>("from", val::global("Set").new_(list)), spec.texts);
  std::unordered_map<std::string_view, double> indices;
  for (const std::string& text : spec.texts) indices.emplace(text, &text - spec.texts.data());
  spec.values = std::vector<double>(reserve_items(list, kBytesPerNumber));
  std::string text;
  for (std::size_t index = 0; index < spec.values.size(); ++index) {
    decode_value(get_item(list, index), text);
    spec.values[index] = indices.find(text)->second;
  }
}

// Returns whether `value` is a `switch` or a `bySource`.
template <class Value>
bool ValueDecoder::decode_selection(const val& value, Selection<Value>& selection) {
  const val expression = get_property(value, "switch");
  const val record = get_property(value, expression.isString() ? "cases" : "bySource");
  if (record.isUndefined()) return false;
  selection.is_by_source = !expression.isString();
  if (expression.isString()) decode_value(expression, selection.expression);
  decode_record(record, selection.values, [&](std::string key, const val& item, Value& result) {
    selection.keys.push_back(std::move(key));
    decode_value(item, result);
  });
  if (const val item = get_property(value, "default"); !item.isUndefined())
    decode_value(item, selection.values.emplace_back());
  return true;
}

void ValueDecoder::decode_value(const val& value, ValueSpec& spec) {
  using Form = ValueSpec::Form;
  if (value.isNumber()) return decode_value(value, spec.parameters[0]);
  if (value.isString()) {
    spec.form = Form::expression;
    reserve_items(value, kBytesPerNumber);
    return decode_value(value, spec.selection.expression);
  }
  std::string type;
  decode_property(value, "type", type);
  if (type.empty()) {
    spec.form = Form::selection;
    decode_selection(value, spec.selection);
    return;
  }
  for (const auto& [kind, type_name, parameter_names] : core::kDistributionNames) {
    if (type != type_name) continue;
    const bool is_plain_normal = kind == ValueSpec::Kind::kTruncatedNormal && get_property(value, "min").isUndefined();
    spec.kind = is_plain_normal ? ValueSpec::Kind::kNormal : kind;
    for (std::size_t index = 0; index < parameter_names.size() && parameter_names[index] != nullptr; ++index) {
      decode_property(value, parameter_names[index], spec.parameters[index]);
    }
    return;
  }
  spec.kind = ValueSpec::Kind::kEmpirical;
  spec.form = type == "sequence" ? Form::sequence : (type == "choice" ? Form::choice : Form::distribution);
  decode_items(get_property(value, spec.form == Form::choice ? "items" : "values"), spec);
  decode_property(value, "weights", spec.weights);
  decode_property(value, "rowsOf", spec.rows_of);
}

// A station may have the name of a keyword, so the type of a property tells a rule from a probability.
void ValueDecoder::decode_value(const val& value, RouteSpec& route) {
  if (value.isString()) return decode_value(value, route.destinations.emplace_back());
  if (const val condition = get_property(value, "if"); condition.isString()) {
    route.rule = RouteRule::condition;
    route.selection.values = std::vector<RouteSpec>(2);
    decode_value(condition, route.selection.expression);
    decode_property(value, "then", route.selection.values[0]);
    const val else_route = get_property(value, "else");
    return decode_value(else_route.isUndefined() ? val("exit") : else_route, route.selection.values[1]);
  }
  route.rule = RouteRule::selection;
  if (decode_selection(value, route.selection)) return;
  for (const auto& [rule, key] : {std::pair(RouteRule::round_robin, "roundRobin"),
                                  {RouteRule::shortest_queue, "shortestQueue"},
                                  {RouteRule::fork, "fork"}}) {
    const val names = get_property(value, key);
    if (!is_array(names)) continue;
    route.rule = rule;
    decode_value(names, route.destinations);
    decode_property(value, "join", route.join);
    return decode_property(value, "joinCount", route.join_count);
  }
  const val object_class = val::global("Object");
  route.rule = RouteRule::probability;
  decode_value(object_class.call<val>("keys", value), route.destinations);
  decode_value(object_class.call<val>("values", value), route.probabilities);
}

void ValueDecoder::decode_value(const val& value, NumberOrSchedule& level) {
  level.is_schedule = !value.isNumber() && !value.isString();
  if (!level.is_schedule) {
    level.constant = value.isNumber() ? value.as<double>() : std::numeric_limits<double>::infinity();
    return;
  }
  const val steps = get_property(value, "steps");
  if (reserve_items(steps, kBytesPerStep) == 0) return;
  std::vector<double> numbers;
  decode_value(steps.call<val>("flat"), numbers);
  level.schedule.steps = std::vector<core::StepSchedule::Step>(numbers.size() / 2);
  for (std::size_t index = 0; index < numbers.size() / 2; ++index)
    level.schedule.steps[index] = {numbers[2 * index], numbers[2 * index + 1]};
  decode_property(value, "repeat", level.schedule.repeat);
}

}  // namespace tickless::wasm
