#pragma once

#include <memory>

#include "tickless/model/compiled_network.hpp"
#include "tickless/model/validation.hpp"

namespace tickless::core {

/// Validates, compiles and analyzes `spec`, whose lists it moves instead of copying. Returns null if it reported a
/// problem. UnreadLists::accept is for validation only: it skips the analysis, and the result must not be run.
[[nodiscard]] std::shared_ptr<const CompiledNetwork> compile_network(NetworkSpec&& spec, UnreadLists unread_lists,
                                                                     ProblemReporter& reporter);

}  // namespace tickless::core
