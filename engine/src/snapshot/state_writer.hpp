#pragma once

#include <bit>
#include <cmath>
#include <concepts>
#include <cstring>

#include "tickless/snapshot/snapshot_fields.hpp"
#include "tickless/snapshot/snapshot_format.hpp"

namespace tickless::core {

/// Appends the fields of snapshot_fields.hpp to `output.bytes`. After an error it appends nothing.
class StateWriter {
 public:
  SnapshotBytes output;

  void write_bytes(const void* data, std::size_t byte_count) {
    TrivialVector<std::uint8_t>& bytes = output.bytes;
    if (byte_count == 0 || (bytes.capacity() - bytes.size() < byte_count && !grow_capacity(byte_count))) return;
    bytes.resize(bytes.size() + static_cast<Index>(byte_count));
    std::memcpy(bytes.end() - byte_count, data, byte_count);
  }

  template <std::unsigned_integral Integer>
  void write_field(Integer integer) {
    write_varint(integer);
  }

  // Processors differ in the NaN that an invalid operation produces.
  void write_field(double number) {
    const std::uint64_t bits = std::isnan(number) ? 0x7ff8'0000'0000'0000 : std::bit_cast<std::uint64_t>(number);
    write_bytes(&bits, sizeof(bits));
  }

  void write_field(std::string& text) {
    write_varint(text.size());
    write_bytes(text.data(), text.size());
  }

  template <class Item>
  void write_field(std::vector<Item>& items) {
    write_varint(items.size());
    for (Item& item : items) write_field(item);
  }

  template <class Value>
  void write_field(std::optional<Value>& value) {
    write_field(value.has_value());
    if (value) write_field(*value);
  }

  void write_field(Tally& tally) {
    const std::span<const double> values = SnapshotAccess::get_buffered_values(tally);
    write_varint(values.size());
    write_bytes(values.data(), values.size_bytes());
    const auto [moments, sketch] = SnapshotAccess::get_flushed_values(tally);
    write_field(moments.count() > 0);
    if (moments.count() == 0) return;
    write_field(moments);
    Bytes sketch_bytes;
    sketch.normalize();
    encode_sketch(sketch, sketch_bytes);
    write_varint(sketch_bytes.size());
    write_bytes(sketch_bytes.data(), sketch_bytes.size());
  }

  template <class Record>
    requires std::is_class_v<Record>
  void write_field(Record& record) {
    std::apply([&](auto&... fields) { (write_field(fields), ...); }, list_fields(record));
  }

 private:
  void write_varint(std::uint64_t integer) {
    std::array<std::uint8_t, 10> encoding{};
    std::size_t length = 0;
    for (; integer >= 0x80; integer >>= 7U) encoding[length++] = static_cast<std::uint8_t>(integer | 0x80U);
    encoding[length++] = static_cast<std::uint8_t>(integer);
    write_bytes(encoding.data(), length);
  }

  [[gnu::noinline]] bool grow_capacity(std::size_t byte_count) {
    if (output.error.has_failed()) return false;
    const std::size_t size = output.bytes.size();
    const std::size_t capacity = std::min(kMaxSnapshotByteCount, size + std::max(size, byte_count + 4096));
    if (byte_count > kMaxSnapshotByteCount - size) {
      output.error = {SnapshotError::Code::limit_exceeded, "the snapshot would exceed the limit of 500 MB"};
    } else if (!can_allocate_with_reserve(capacity)) {
      output.error = create_memory_error();
    } else {
      output.bytes.reserve(static_cast<Index>(capacity));
    }
    return !output.error.has_failed();
  }
};

}  // namespace tickless::core
