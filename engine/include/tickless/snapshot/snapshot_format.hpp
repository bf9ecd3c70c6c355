#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "tickless/snapshot/resumable_run.hpp"

// The stored form of a run. Fixed-size numbers are little-endian.
//
//   8 bytes   kSnapshotMagic
//   4 bytes   the format's version
//   4 bytes   the length of the model
//   ...       the model as UTF-8 JSON, which the engine does not interpret
//   ...       the RunDescription, as snapshot_fields.hpp lists it
//   4 bytes   the CRC-32 of all preceding bytes
namespace tickless::core {

/// A non-ASCII byte and both kinds of line ending reveal a transfer as text.
inline constexpr std::array<std::uint8_t, 8> kSnapshotMagic{0x89, 'T', 'K', 'S', '\r', '\n', 0x1a, '\n'};
inline constexpr std::uint32_t kSnapshotVersion = 1;
inline constexpr std::size_t kMaxSnapshotByteCount = 500'000'000;

struct SnapshotBytes {
  TrivialVector<std::uint8_t> bytes;
  SnapshotError error;
};

/// The sections of a snapshot whose header and checksum are valid. They refer to its bytes.
struct SnapshotSections {
  std::span<const std::uint8_t> model_json;
  std::span<const std::uint8_t> state;
  SnapshotError error;
};

/// Encodes `run`, which must not have failed. Equal states result in equal bytes on every platform. O(bytes).
[[nodiscard]] SnapshotBytes save_snapshot(const ResumableRun& run, std::span<const std::uint8_t> model_json);

/// Accepts any bytes. O(bytes).
[[nodiscard]] SnapshotSections open_snapshot(std::span<const std::uint8_t> bytes);

/// Restores a run of `model` from SnapshotSections::state. Accepts any bytes.
[[nodiscard]] RunResult restore_snapshot(const std::shared_ptr<const CompiledNetwork>& model,
                                         std::span<const std::uint8_t> state);

}  // namespace tickless::core
