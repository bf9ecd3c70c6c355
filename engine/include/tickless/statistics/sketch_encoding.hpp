#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "tickless/statistics/quantile_sketch.hpp"

// The byte format in which sketches cross threads, and are stored in shards and checkpoints. It is a sequence of
// records, so the concatenation of two encodings is the encoding of their merge. Integers are unsigned LEB128.
//
//   0, n, then n little-endian doubles     up to 256 values
//   1, n                                   n zeros
//   2 + shift, page index + 2047, then (count, key[, offset sum]) for each bucket, then 0
//
// The offset sum is stored only if the shift exceeds SketchPage::kOffsetShift; otherwise the key determines it.
namespace tickless::core {

using Bytes = std::vector<std::uint8_t>;

/// Appends the encoding of up to QuantileSketch::kMaxBlockSize finite `values`.
void encode_values(std::span<const double> values, Bytes& output);

/// Appends the encoding of `sketch`. O(buckets).
void encode_sketch(const QuantileSketch& sketch, Bytes& output);

/// Adds the values in `input` to `sketch`. Returns false, with some of them added, if `input` is malformed. O(bytes).
[[nodiscard]] bool decode_sketch(std::span<const std::uint8_t> input, QuantileSketch& sketch);

/// Replaces `bytes` with the canonical encoding of its values, whose size does not grow with their number. Returns
/// false, with no effect, if `bytes` is malformed.
bool compact_sketch(Bytes& bytes);

}  // namespace tickless::core
