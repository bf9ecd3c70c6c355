#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <string_view>

#include "tickless/containers/assert.hpp"

namespace tickless::core {

/// Advances `state` and returns the next output of Steele, Lea and Flood's splitmix64.
constexpr std::uint64_t splitmix64(std::uint64_t& state) {
  state += 0x9e3779b97f4a7c15U;
  std::uint64_t mixed_bits = state;
  mixed_bits = (mixed_bits ^ (mixed_bits >> 30U)) * 0xbf58476d1ce4e5b9U;
  mixed_bits = (mixed_bits ^ (mixed_bits >> 27U)) * 0x94d049bb133111ebU;
  return mixed_bits ^ (mixed_bits >> 31U);
}

/// Blackman and Vigna's xoshiro256++: 32 bytes of plain state and a period of 2^256 - 1. A copy
/// produces the same sequence as the original. Not cryptographically secure.
class Generator {
 public:
  /// Constructs the stream for seed 0, replication 0 and the empty name.
  Generator() : Generator(0, 0, {}) {}

  /// Constructs the stream that `seed`, `replication` and the UTF-8 `name` determine, identically on every platform.
  /// Changing any of them selects an unrelated stream. O(name.size()).
  Generator(std::uint64_t seed, std::uint64_t replication, std::string_view name);

  /// Constructs a generator with the raw xoshiro256++ `state`.
  explicit constexpr Generator(const std::array<std::uint64_t, 4>& state) : state_(state) {
    TICKLESS_ASSERT((state[0] | state[1] | state[2] | state[3]) != 0);
  }

  /// Advances the state and returns 64 random bits.
  constexpr std::uint64_t next() {
    auto [a, b, c, d] = state_;
    const std::uint64_t result = std::rotl(a + d, 23) + a;
    c ^= a;
    d ^= b;
    state_ = {a ^ d, b ^ c, c ^ (b << 17U), std::rotl(d, 45)};
    return result;
  }

  /// Returns a uniform sample from [0, 1), with a resolution of 2^-52.
  constexpr double next_unit() { return to_unit(next()); }

  /// Converts the high 52 bits of `bits` to a fraction in [0, 1).
  static constexpr double to_unit(std::uint64_t bits) {
    // Using the bits as the mantissa of a double in [1, 2) is cheaper than an integer-to-double conversion.
    return std::bit_cast<double>(std::bit_cast<std::uint64_t>(1.0) | (bits >> 12U)) - 1;
  }

  friend constexpr bool operator==(const Generator&, const Generator&) = default;

 private:
  friend struct SnapshotAccess;

  std::array<std::uint64_t, 4> state_{};
};

}  // namespace tickless::core
