#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "tickless/model/compiled_network.hpp"

// Copies the members that a run reads from one Wasm module to another, so that the module that runs attached networks
// contains no compiler. The bytes are a memory image: they are valid only within one build, and are never stored.
namespace tickless::core {

[[nodiscard]] TrivialVector<std::byte> pack_network(const CompiledNetwork& network);
[[nodiscard]] std::shared_ptr<const CompiledNetwork> unpack_network(std::span<const std::byte> bytes);

}  // namespace tickless::core
