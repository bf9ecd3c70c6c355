#pragma once

#include <string>

#include "tickless/model/message.hpp"

namespace tickless::core {

/// Returns the name of the random stream at `path`: the path as JSON.stringify writes it. Seeded results depend on it.
[[nodiscard]] std::string format_stream_name(const ModelPath& path);

/// Appends `text` as JSON.stringify() writes it.
void append_json_string(std::string& json, std::string_view text);

/// Returns the keys of `path`, joined by dots.
[[nodiscard]] std::string format_dotted_path(const ModelPath& path);

}  // namespace tickless::core
