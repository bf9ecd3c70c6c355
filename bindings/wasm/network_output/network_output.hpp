#pragma once

#include <emscripten/val.h>

#include <initializer_list>
#include <span>

#include "../marshalling.hpp"
#include "tickless/flow/network_report.hpp"
#include "tickless/kernel/kernel.hpp"

// The conversions of a network's output that the `engine` and `network` modules share.
namespace tickless::wasm {

/// A core::Message as [format, ...arguments], or undefined if it is empty.
EMSCRIPTEN_DECLARE_VAL_TYPE(EngineMessage);
EMSCRIPTEN_DECLARE_VAL_TYPE(ErrorRecord);
EMSCRIPTEN_DECLARE_VAL_TYPE(ReportRecord);
EMSCRIPTEN_DECLARE_VAL_TYPE(ReportKeyRecord);

/// Appends `item` to the JavaScript array `list`.
void append_item(const emscripten::val& list, const emscripten::val& item);
emscripten::val create_list(std::initializer_list<emscripten::val> items);
emscripten::val append_arguments(emscripten::val list, std::span<const core::MessageArgument> arguments);
NumberArray copy_numbers(std::span<const double> numbers);

EngineMessage to_js(const core::Message& message);
ErrorRecord to_error_record(const core::NetworkError& error);

/// Returns `rows`, and clears them.
NumberArray take_rows(core::TrivialVector<double>& rows);

ReportRecord read_report(core::Kernel& kernel, core::Index network_index, std::span<const double> offered_loads,
                         bool should_encode_sketches);
ReportKeyRecord list_report_keys(core::Kernel& kernel, core::Index network_index);

}  // namespace tickless::wasm
