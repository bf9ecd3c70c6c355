#pragma once

#include <emscripten/val.h>

#include "tickless/statistics/tally.hpp"
#include "tickless/statistics/time_weighted_statistic.hpp"

// Any embind function may return a core::Summary, a core::LevelSummary, Bins or Bytes.
namespace tickless::wasm {

EMSCRIPTEN_DECLARE_VAL_TYPE(Bins);
EMSCRIPTEN_DECLARE_VAL_TYPE(Bytes);
EMSCRIPTEN_DECLARE_VAL_TYPE(OptionalBytes);

/// Returns the histogram of `tally` as an array of { from, to, count }.
Bins get_histogram_bins(const core::Tally& tally, unsigned max_bin_count);

/// Returns core::Tally::encode_sketch_bytes() as a Uint8Array.
Bytes encode_sketch(const core::Tally& tally);

}  // namespace tickless::wasm
