#pragma once

#include <emscripten/val.h>

#include <memory>
#include <optional>

#include "tickless/model/diagnosis.hpp"

namespace tickless::wasm {

/// JavaScript's reference to a compiled network. Runs retain the network after the reference is deleted.
struct NetworkModel {
  std::shared_ptr<const core::CompiledNetwork> network;
};

EMSCRIPTEN_DECLARE_VAL_TYPE(WarningList);

/// Appends each warning to `list` as [code, pool index, message].
void append_warnings(const WarningList& list, std::span<const core::ModelWarning> warnings);

/// Converts a JavaScript model that has passed the schema. Returns nothing if there is not enough memory to compile it.
std::optional<NetworkSpec> decode_network_spec(const emscripten::val& model);

}  // namespace tickless::wasm
