#include "tickless/snapshot/snapshot_format.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "state_reader.hpp"
#include "state_writer.hpp"

namespace tickless::core {
namespace {

static_assert(std::endian::native == std::endian::little, "Numbers are copied without a byte order conversion");

constexpr std::size_t kWordSize = sizeof(std::uint32_t);
constexpr std::size_t kHeaderSize = kSnapshotMagic.size() + 2 * kWordSize;

std::uint32_t read_word(const std::uint8_t* bytes) {
  std::uint32_t word = 0;
  std::memcpy(&word, bytes, kWordSize);
  return word;
}

// The CRC-32 of zlib and PNG. Table k holds the remainder of a byte that k zero bytes follow.
std::uint32_t compute_checksum(std::span<const std::uint8_t> bytes) {
  static const auto kTables = [] {
    std::array<std::array<std::uint32_t, 256>, kWordSize> tables{};
    for (std::uint32_t byte = 0; byte < 256; ++byte) {
      std::uint32_t remainder = byte;
      for (auto& table : tables) {
        for (int bit = 0; bit < 8; ++bit) remainder = (remainder >> 1U) ^ ((remainder & 1U) * 0xedb88320U);
        table[byte] = remainder;
      }
    }
    return tables;
  }();
  std::uint32_t checksum = ~0U;
  for (; bytes.size() >= kWordSize; bytes = bytes.subspan(kWordSize)) {
    checksum ^= read_word(bytes.data());
    checksum = kTables[3][checksum & 0xffU] ^ kTables[2][(checksum >> 8U) & 0xffU] ^
               kTables[1][(checksum >> 16U) & 0xffU] ^ kTables[0][checksum >> 24U];
  }
  for (const std::uint8_t byte : bytes) checksum = kTables[0][(checksum ^ byte) & 0xffU] ^ (checksum >> 8U);
  return ~checksum;
}

SnapshotSections reject_snapshot(std::string message) {
  return {{}, {}, {SnapshotError::Code::invalid_snapshot, std::move(message)}};
}

}  // namespace

SnapshotBytes save_snapshot(const ResumableRun& run, std::span<const std::uint8_t> model_json) {
  if (!can_copy_run(run)) return {{}, create_memory_error()};
  StateWriter writer;
  const std::array header_words{kSnapshotVersion, static_cast<std::uint32_t>(model_json.size())};
  writer.write_bytes(kSnapshotMagic.data(), kSnapshotMagic.size());
  writer.write_bytes(header_words.data(), sizeof(header_words));
  writer.write_bytes(model_json.data(), model_json.size());
  RunDescription description = describe_run(run);
  writer.write_field(description);
  const std::uint32_t checksum = compute_checksum(writer.output.bytes);
  writer.write_bytes(&checksum, kWordSize);
  return std::move(writer.output);
}

SnapshotSections open_snapshot(std::span<const std::uint8_t> bytes) {
  if (bytes.size() > kMaxSnapshotByteCount)
    return {{}, {}, {SnapshotError::Code::limit_exceeded, "the snapshot exceeds the limit of 500 MB"}};
  if (bytes.size() < kSnapshotMagic.size() || !std::ranges::equal(bytes.first(kSnapshotMagic.size()), kSnapshotMagic))
    return reject_snapshot("the bytes are not a tickless snapshot");
  const std::span<const std::uint8_t> content = bytes.first(bytes.size() - kWordSize);
  if (content.size() < kHeaderSize || read_word(&bytes[content.size()]) != compute_checksum(content))
    return reject_snapshot("the snapshot is truncated or corrupt: its checksum does not match");
  if (const std::uint32_t version = read_word(&bytes[kSnapshotMagic.size()]); version != kSnapshotVersion) {
    return reject_snapshot("the snapshot has format version " + std::to_string(version) +
                           ", and this release of tickless reads version " + std::to_string(kSnapshotVersion));
  }
  const std::span<const std::uint8_t> body = content.subspan(kHeaderSize);
  const std::size_t model_size = read_word(&bytes[kHeaderSize - kWordSize]);
  if (model_size > body.size()) return reject_snapshot("the model in the snapshot is incomplete");
  return {body.first(model_size), body.subspan(model_size), {}};
}

RunResult restore_snapshot(const std::shared_ptr<const CompiledNetwork>& model, std::span<const std::uint8_t> state) {
  StateReader reader(state);
  RunDescription description;
  reader.read_all(description);
  if (reader.error.has_failed()) return {nullptr, std::move(reader.error)};
  return rebuild_run(model, std::move(description));
}

}  // namespace tickless::core
