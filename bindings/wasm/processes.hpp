#pragma once

#include <cstdint>

#include "tickless/kernel/kernel.hpp"

namespace tickless::wasm {

/// Executes a dispatched event of a process, and the process events that follow it. Returns a HostAction.
extern "C" std::int32_t execute_process_event(core::Kernel* kernel, core::EventKind kind, core::Index target_index);

}  // namespace tickless::wasm
