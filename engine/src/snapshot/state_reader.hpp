#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstring>
#include <limits>

#include "tickless/snapshot/resumable_run.hpp"
#include "tickless/snapshot/snapshot_fields.hpp"

namespace tickless::core {

/// Reads the fields of snapshot_fields.hpp from any bytes. After an error the input is empty, and every number is 0.
class StateReader {
 public:
  explicit StateReader(std::span<const std::uint8_t> input) : input_(input) {}

  SnapshotError error;

  /// Reads a record that must end with the input.
  template <class Record>
  void read_all(Record& record) {
    read_field(record);
    if (!input_.empty()) reject_input("the snapshot has bytes after the end of its state");
  }

 private:
  // A few bytes can describe a large record, so the memory of the records is limited too.
  static constexpr std::uint64_t kMaxMemoryByteCount = 1'500'000'000;
  static constexpr std::uint64_t kMemoryCheckInterval = 1U << 20U;

  void set_error(SnapshotError new_error) {
    if (!error.has_failed()) error = std::move(new_error);
    input_ = {};
  }
  [[gnu::noinline]] void reject_input(const char* message) {
    set_error({SnapshotError::Code::invalid_snapshot, message});
  }

  // Accounts for an allocation. Those between two checks of the available memory fit in its reserve.
  bool reserve_memory(std::uint64_t byte_count) {
    const std::uint64_t previous_count = std::exchange(memory_byte_count_, memory_byte_count_ + byte_count + 16);
    const bool should_check = previous_count / kMemoryCheckInterval != memory_byte_count_ / kMemoryCheckInterval;
    if (memory_byte_count_ > kMaxMemoryByteCount ||
        (should_check && !can_allocate_with_reserve(static_cast<std::size_t>(byte_count)))) {
      set_error(create_memory_error());
    }
    return !error.has_failed();
  }

  std::span<const std::uint8_t> read_bytes(std::size_t byte_count) {
    if (byte_count > input_.size()) reject_input("the state in the snapshot is incomplete");
    byte_count = std::min(byte_count, input_.size());
    return std::exchange(input_, input_.subspan(byte_count)).first(byte_count);
  }

  std::uint64_t read_varint(std::uint64_t max_value) {
    std::uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
      const std::span<const std::uint8_t> bytes = read_bytes(1);
      if (bytes.empty()) return 0;
      value |= std::uint64_t{bytes[0] & 0x7fU} << shift;
      if (bytes[0] >= 0x80) continue;
      if (value <= max_value) return value;
      break;
    }
    reject_input("the snapshot has an integer that is out of range");
    return 0;
  }

  // Every item occupies at least one byte.
  std::size_t read_length() { return static_cast<std::size_t>(read_varint(input_.size())); }

  template <std::unsigned_integral Integer>
  void read_field(Integer& integer) {
    integer = static_cast<Integer>(read_varint(std::numeric_limits<Integer>::max()));
  }

  void read_field(double& number) {
    number = 0;
    if (const auto bytes = read_bytes(sizeof(number)); !bytes.empty())
      std::memcpy(&number, bytes.data(), sizeof(number));
  }

  void read_field(std::string& text) {
    const std::span<const std::uint8_t> bytes = read_bytes(read_length());
    if (reserve_memory(bytes.size())) text.assign(bytes.begin(), bytes.end());
  }

  template <class Item>
  void read_field(std::vector<Item>& items) {
    const std::size_t count = read_length();
    if (count == 0 || !reserve_memory(std::uint64_t{count} * sizeof(Item))) return;
    items.reserve(count);
    while (items.size() < count && !error.has_failed()) read_field(items.emplace_back());
  }

  template <class Value>
  void read_field(std::optional<Value>& value) {
    if (read_varint(1) == 1) read_field(value.emplace());
  }

  void read_field(Tally& tally) {
    const std::uint64_t value_count = read_varint(Tally::kBlockSize);
    if (value_count > 0) reserve_memory(2 * sizeof(double) * value_count);
    for (std::uint64_t index = 0; index < value_count; ++index) {
      double value = 0;
      read_field(value);
      if (!tally.add(value)) reject_input("the snapshot has an invalid statistic");
    }
    if (read_varint(1) == 0) return;
    const auto [moments, sketch] = SnapshotAccess::get_flushed_values(tally);
    read_field(moments);
    const std::span<const std::uint8_t> bytes = read_bytes(read_length());
    // One bucket can allocate a page, and the sketch has a limited number of pages.
    constexpr std::size_t kMaxSketchByteCount = std::size_t{80} << 20U;
    if (!can_allocate_with_reserve(std::min(bytes.size(), kMaxSketchByteCount / 1024) * 1024))
      return set_error(create_memory_error());
    const bool is_decoded = decode_sketch(bytes, sketch);
    auto sketch_count = static_cast<double>(sketch.get_zero_count());
    std::uint64_t byte_count = 0;
    sketch.visit_pages([&](int /*page_index*/, const SketchPage& page) {
      const std::uint32_t entry_count = page.get_entry_count();
      for (Index index = 0; index < entry_count; ++index)
        sketch_count += static_cast<double>(page.get_entry(index).totals.count);
      byte_count += sizeof(page) + (entry_count == 0 ? 0 : sizeof(SketchPage::Entry) * std::max(entry_count, 128U));
    });
    reserve_memory(byte_count);
    if (!is_decoded || sketch_count != moments.count() || !(sketch_count >= 1 && sketch_count < 0x1p44) ||
        !std::isfinite(moments.max() - moments.min()) || moments.min() > moments.max()) {
      reject_input("the snapshot has an invalid statistic");
    }
  }

  template <class Record>
    requires std::is_class_v<Record>
  void read_field(Record& record) {
    std::apply([&](auto&... fields) { (read_field(fields), ...); }, list_fields(record));
  }

  std::span<const std::uint8_t> input_;
  std::uint64_t memory_byte_count_ = 0;
};

}  // namespace tickless::core
