#pragma once

#include "tickless/model/compiler.hpp"

namespace tickless::core {

/// Calls compile_network(), and then checks each path in the model's metrics against the report of an empty run.
[[nodiscard]] std::shared_ptr<const CompiledNetwork> compile_and_check_network(NetworkSpec&& spec,
                                                                               UnreadLists unread_lists,
                                                                               ProblemReporter& reporter);

}  // namespace tickless::core
