#include "tickless/detail/message_format.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <numeric>
#include <span>
#include <vector>

namespace tickless::detail {
namespace {

using Arguments = std::span<const core::MessageArgument>;

// Returns the shortest text that reads back as `value`, in JavaScript's choice of notation.
std::string format_number(double value) {
  if (std::isnan(value)) return "NaN";
  if (std::isinf(value)) return value > 0 ? "Infinity" : "-Infinity";
  const bool is_fixed = value == 0 || (std::fabs(value) >= 1e-6 && std::fabs(value) < 1e21);
  std::array<char, 40> buffer{};
  const auto format = is_fixed ? std::chars_format::fixed : std::chars_format::scientific;
  return {buffer.data(), std::to_chars(buffer.data(), buffer.data() + buffer.size(), value, format).ptr};
}

std::string format_count(double value) {
  std::string text = format_number(value);
  if (text.find_first_not_of("0123456789") != std::string::npos) return text;
  for (std::size_t end_index = text.size(); end_index > 3; end_index -= 3) text.insert(end_index - 3, ",");
  return text;
}

std::string format_argument(const core::MessageArgument& argument) {
  return argument.is_text() ? '"' + std::string(argument.text) + '"' : format_number(argument.number);
}

std::string format_list(Arguments names, const std::string& conjunction) {
  constexpr std::size_t kMaxListLength = 20;
  std::vector<std::string> items;
  for (const auto& name : names.first(std::min(names.size(), kMaxListLength))) items.push_back(format_argument(name));
  if (names.size() > kMaxListLength) items.push_back(std::to_string(names.size() - kMaxListLength) + " more");
  std::string text = items.empty() ? "none" : items[0];
  for (std::size_t index = 1; index < items.size(); ++index) {
    text += (index + 1 < items.size() ? ", " : ' ' + conjunction + ' ') + items[index];
  }
  return text;
}

// Returns the Levenshtein distance, ignoring the case of ASCII letters.
std::size_t compute_edit_distance(std::string_view left_text, std::string_view right_text) {
  const auto to_lower = [](char letter) { return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter; };
  std::vector<std::size_t> distances(right_text.size() + 1);
  std::iota(distances.begin(), distances.end(), 0);
  for (const char letter : left_text) {
    std::size_t diagonal = distances[0]++;
    for (std::size_t column = 1; column < distances.size(); ++column) {
      const std::size_t substitution = diagonal + (to_lower(letter) == to_lower(right_text[column - 1]) ? 0 : 1);
      diagonal = distances[column];
      distances[column] = std::min({substitution, distances[column] + 1, distances[column - 1] + 1});
    }
  }
  return distances.back();
}

std::string format_suggestion(std::string_view name, Arguments candidates) {
  std::size_t min_distance = std::min<std::size_t>(3, (name.size() + 1) / 2) + 1;
  const core::MessageArgument* nearest_candidate = nullptr;
  for (const core::MessageArgument& candidate : candidates) {
    const std::size_t distance = compute_edit_distance(name, candidate.text);
    if (distance >= min_distance) continue;
    min_distance = distance;
    nearest_candidate = &candidate;
  }
  return nearest_candidate ? "did you mean " + format_argument(*nearest_candidate) + '?'
                           : "expected " + format_list(candidates, "or");
}

}  // namespace

std::string format_message(const core::Message& message) {
  std::string text;
  std::string_view format = message.format;
  Arguments arguments = message.arguments;
  for (std::size_t start_index = format.find('{'); start_index != std::string_view::npos;
       start_index = format.find('{')) {
    const std::string_view placeholder = format.substr(start_index, format.find('}') + 1 - start_index);
    text += format.substr(0, start_index);
    format.remove_prefix(start_index + placeholder.size());
    if (placeholder == "{list}") {
      text += format_list(arguments, "and");
      continue;
    }
    const core::MessageArgument argument = arguments.front();
    arguments = arguments.subspan(1);
    if (placeholder == "{suggestion}") text += format_suggestion(argument.text, arguments);
    if (placeholder == "{count}") text += format_count(argument.number);
    if (placeholder == "{key}") text += argument.text;
    if (placeholder == "{}") text += format_argument(argument);
  }
  return text += format;
}

std::string format_path(const core::ModelPath& path) {
  std::string text;
  for (const core::MessageArgument& key : path.keys()) {
    const bool is_plain = !key.text.empty() && key.text.find_first_of(".[]\"") == std::string_view::npos;
    text += is_plain ? (text.empty() ? "" : ".") + std::string(key.text) : '[' + format_argument(key) + ']';
  }
  return text;
}

}  // namespace tickless::detail
