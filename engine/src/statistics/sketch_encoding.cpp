#include "tickless/statistics/sketch_encoding.hpp"

#include <array>
#include <bit>
#include <cmath>
#include <cstring>

#include "tickless/containers/assert.hpp"

namespace tickless::core {
namespace {

static_assert(std::endian::native == std::endian::little,
              "The encoding copies doubles without a byte order conversion");

constexpr std::uint64_t kValuesTag = 0;
constexpr std::uint64_t kZerosTag = 1;
constexpr std::uint64_t kPageTag = 2;
constexpr std::uint64_t kMaxEncodedCount = std::uint64_t{1} << 44U;
constexpr std::size_t kMaxVarintSize = 10;

std::uint8_t* write_varint(std::uint64_t value, std::uint8_t* output) {
  for (; value >= 0x80; value >>= 7U) *output++ = static_cast<std::uint8_t>(value | 0x80U);
  *output++ = static_cast<std::uint8_t>(value);
  return output;
}

// Appends `size` bytes of scratch space; end_record() removes what was not used.
std::uint8_t* begin_record(Bytes& output, std::size_t size) {
  output.resize(output.size() + size);
  return &output[output.size() - size];
}

void end_record(Bytes& output, const std::uint8_t* end) {
  output.resize(static_cast<std::size_t>(end - output.data()));
}

struct ByteReader {
  std::span<const std::uint8_t> input;
  bool is_valid = true;

  // Returns 0, and clears `is_valid`, if the input ends early or the integer exceeds `max`.
  [[gnu::always_inline]] std::uint64_t read_varint(std::uint64_t max) {
    std::uint64_t value = 0;
    for (unsigned shift = 0; shift < 64 && !input.empty(); shift += 7) {
      const std::uint8_t byte = input.front();
      input = input.subspan(1);
      value |= std::uint64_t{byte & 0x7fU} << shift;
      if (byte >= 0x80) continue;
      if (value <= max) return value;
      break;
    }
    is_valid = false;
    return 0;
  }
};

[[gnu::always_inline]] inline bool decode_values(ByteReader& reader, QuantileSketch& sketch) {
  std::array<double, QuantileSketch::kMaxBlockSize> buffer;  // NOLINT(*-member-init): written before it is read
  const std::span values = std::span(buffer).first(static_cast<std::size_t>(reader.read_varint(buffer.size())));
  if (values.empty() || reader.input.size() < values.size_bytes()) return false;
  std::memcpy(values.data(), reader.input.data(), values.size_bytes());
  reader.input = reader.input.subspan(values.size_bytes());
  for (double& value : values) {
    if (!std::isfinite(value)) return false;
    value += 0.0;  // Converts -0 to 0.
  }
  sketch.add(values);
  return true;
}

[[gnu::always_inline]] inline void decode_page(ByteReader& reader, unsigned shift, QuantileSketch& sketch) {
  const int page_index =
      static_cast<int>(reader.read_varint(2 * QuantileSketch::kExponentCount - 1)) - QuantileSketch::kExponentCount;
  SketchPage& page = sketch.get_page(page_index);
  while (const std::uint64_t count = reader.read_varint(kMaxEncodedCount)) {
    const std::uint64_t key = reader.read_varint((std::uint64_t{1} << (SketchPage::kFractionBits - shift)) - 1);
    const std::uint64_t offset_sum = shift > SketchPage::kOffsetShift
                                         ? reader.read_varint(count * (SketchPage::kOffsetRange - 1))
                                         : count * SketchPage::get_offset(key << shift);
    page.merge_entry({key, {count, offset_sum}}, shift);
  }
}

}  // namespace

void encode_values(std::span<const double> values, Bytes& output) {
  TICKLESS_ASSERT(values.size() <= QuantileSketch::kMaxBlockSize);
  if (values.empty()) return;
  std::uint8_t* cursor = begin_record(output, kMaxVarintSize + values.size_bytes());
  cursor = write_varint(values.size(), write_varint(kValuesTag, cursor));
  std::memcpy(cursor, values.data(), values.size_bytes());
  end_record(output, cursor + values.size_bytes());
}

void encode_sketch(const QuantileSketch& sketch, Bytes& output) {
  if (sketch.get_zero_count() > 0) {
    end_record(output,
               write_varint(sketch.get_zero_count(), write_varint(kZerosTag, begin_record(output, kMaxVarintSize))));
  }
  sketch.visit_pages([&](int page_index, const SketchPage& page) {
    if (page.get_entry_count() == 0) return;
    std::uint8_t* cursor = begin_record(output, kMaxVarintSize * (3 * page.get_entry_count() + 1));
    cursor = write_varint(kPageTag + page.get_shift(), cursor);
    cursor = write_varint(static_cast<unsigned>(page_index + QuantileSketch::kExponentCount), cursor);
    for (std::uint32_t index = 0; index < page.get_entry_count(); ++index) {
      const auto [key, totals] = page.get_entry(index);
      if (totals.count == 0) continue;
      cursor = write_varint(key, write_varint(totals.count, cursor));
      if (page.get_shift() > SketchPage::kOffsetShift) cursor = write_varint(totals.offset_sum, cursor);
    }
    end_record(output, write_varint(0, cursor));
  });
}

bool decode_sketch(std::span<const std::uint8_t> input, QuantileSketch& sketch) {
  ByteReader reader{input};
  while (reader.is_valid && !reader.input.empty()) {
    const std::uint64_t tag = reader.read_varint(kPageTag + SketchPage::kDenseShift);
    if (tag >= kPageTag) {
      decode_page(reader, static_cast<unsigned>(tag - kPageTag), sketch);
    } else if (tag == kZerosTag) {
      sketch.add_zeros(reader.read_varint(kMaxEncodedCount));
    } else if (!decode_values(reader, sketch)) {
      return false;
    }
  }
  return reader.is_valid;
}

bool compact_sketch(Bytes& bytes) {
  QuantileSketch sketch;
  if (!decode_sketch(bytes, sketch)) return false;
  sketch.normalize();
  bytes.clear();
  encode_sketch(sketch, bytes);
  return true;
}

}  // namespace tickless::core
