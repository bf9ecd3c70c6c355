#include "tickless/model/stream_name.hpp"

namespace tickless::core {
namespace {

void append_index(std::string& text, const MessageArgument& key) {
  text += std::to_string(static_cast<int>(key.number));
}

}  // namespace

void append_json_string(std::string& json, std::string_view text) {
  constexpr std::string_view kEscapedCharacters = "\"\\\b\f\n\r\t";
  constexpr std::string_view kEscapeLetters = "\"\\bfnrt";
  constexpr std::string_view kHexDigits = "0123456789abcdef";
  json += '"';
  for (const char character : text) {
    const auto byte = static_cast<unsigned char>(character);
    if (const std::size_t position = kEscapedCharacters.find(character); position != std::string_view::npos) {
      json += '\\';
      json += kEscapeLetters[position];
    } else if (byte < 0x20) {
      json += "\\u00";
      json += kHexDigits[byte >> 4U];
      json += kHexDigits[byte & 15U];
    } else {
      json += character;
    }
  }
  json += '"';
}

std::string format_stream_name(const ModelPath& path) {
  std::string json;
  const std::span<const MessageArgument> keys = path.keys();
  for (std::size_t index = 0; index < keys.size(); ++index) {
    const MessageArgument& key = keys[index];
    if ((index == 2 && key.text == "interarrival") || (index == 3 && key.text == "bySource")) continue;
    json += json.empty() ? '[' : ',';
    key.is_text() ? append_json_string(json, key.text) : append_index(json, key);
  }
  json += ']';
  return json;
}

std::string format_dotted_path(const ModelPath& path) {
  std::string text;
  for (const MessageArgument& key : path.keys()) {
    if (!text.empty()) text += '.';
    key.is_text() ? static_cast<void>(text += key.text) : append_index(text, key);
  }
  return text;
}

}  // namespace tickless::core
