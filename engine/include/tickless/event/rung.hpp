#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "tickless/containers/assert.hpp"
#include "tickless/event/slot_table.hpp"

namespace tickless::core {

/// One level of the Ladder: it partitions a range of the dispatch order into buckets, the last of which receives all
/// later events. Positions are monotonic in the dispatch order, so rounding cannot reorder events.
struct Rung {
  enum class Axis : std::uint8_t {
    time,
    magnitude,  ///< A bucket for each power of two in the time since `start`.
    rank,       ///< Splits simultaneous events.
    arrival,    ///< The first bucket contains one time and rank, in sequence order, and is removed in batches.
  };

  // Adding this constant rounds a double to an integer in its low bits, which can be compared and clamped without a
  // branch. Wasm's conversion instruction compiles to several instructions and two branches.
  static constexpr double kRoundingConstant = 0x1.8p52;
  /// The position of the first bucket.
  static constexpr auto kFirstPosition = std::bit_cast<std::int64_t>(kRoundingConstant);
  static constexpr std::uint32_t kMagnitudeCount = 2048;

  double start = 0;
  double scale = 0;  ///< Buckets per unit of time or rank. At zero, the first bucket receives every event.
  std::int64_t first_position = 0;  ///< Positions below this belong to a lower rung.
  std::int64_t last_position = 0;   ///< The position of the last bucket.
  std::uint32_t first_bucket_index = 0;
  std::uint32_t next_bucket_index = 0;
  std::uint32_t last_bucket_index = 0;
  Axis axis = Axis::time;
  double tie_time = 0;
  std::uint64_t sequence = 0;  ///< Events of rank `start` with a lower sequence number have been removed.

  [[nodiscard]] std::int64_t get_linear_position(double value) const {
    return std::bit_cast<std::int64_t>((value - start) * scale + kRoundingConstant);
  }

  /// Adding zero converts -0 to 0, which clears the sign bit above the exponent.
  [[nodiscard]] std::int64_t get_magnitude_position(double time) const {
    return kFirstPosition + (std::bit_cast<std::int64_t>(time - start + 0.0) >> 52);
  }

  /// Returns the position of the event in `slot`. `time` equals `slot.time`; passing it avoids a cache miss.
  [[nodiscard, gnu::always_inline]] std::int64_t get_position(double time, const Slot& slot) const {
    if (axis == Axis::time) [[likely]] {
      return get_linear_position(time);
    }
    if (axis == Axis::magnitude) return get_magnitude_position(time);
    if (time != tie_time) return time < tie_time ? 0 : last_position;
    const auto rank = static_cast<double>(slot.get_rank());
    return rank == start && slot.sequence < sequence ? 0 : get_linear_position(rank);
  }

  /// Returns the index of the bucket for `position`.
  [[nodiscard]] std::uint32_t get_bucket_index(std::int64_t position) const {
    TICKLESS_ASSERT(position >= kFirstPosition);
    return first_bucket_index + static_cast<std::uint32_t>(std::min(position, last_position));
  }
};

}  // namespace tickless::core
