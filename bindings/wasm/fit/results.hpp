#pragma once

#include <emscripten/val.h>

#include "tickless/fitting/discovery.hpp"

// Converts the results of the fit module to plain JavaScript values, whose types bindings/ts/fit/types.ts declares.
namespace tickless::wasm {

emscripten::val convert_to_js(const SampleAnalysis& analysis);
emscripten::val convert_to_js(const ArrivalFit& fit);
emscripten::val convert_to_js(const DiscoveredModel& model);
emscripten::val convert_to_js(const MetricComparison& comparison);

}  // namespace tickless::wasm
