#pragma once

#include <string>

#include "tickless/model/message.hpp"

// The native counterpart of bindings/ts/messages.
namespace tickless::detail {

/// Substitutes the arguments of `message` for its placeholders.
[[nodiscard]] std::string format_message(const core::Message& message);

/// Returns a path such as `stations["St. Mary"].service.values[1]`.
[[nodiscard]] std::string format_path(const core::ModelPath& path);

}  // namespace tickless::detail
