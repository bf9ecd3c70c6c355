#pragma once

#include <array>
#include <cstdint>

#include "tickless/model/compiled_network.hpp"
#include "tickless/random/generator.hpp"

namespace tickless::core {

/// The run state of one of CompiledNetwork::stream_names.
struct StreamState {
  Generator generator;
  Index sequence_position = 0;
};

/// Prefetched draws of one distribution, which keep its sampler out of the event loop.
///
/// It is only a cache. discard() returns the stream to the state that it would have without prefetching, so a snapshot
/// or a fork need not store the draws, and may then reseed the stream or change the distribution.
class DrawBuffer {
 public:
  [[nodiscard]] bool empty() const { return position_ == kCapacity; }

  [[gnu::always_inline]] double pop() {
    TICKLESS_ASSERT(!empty());
    return values_[position_++];
  }

  /// Prefetches the next draws of `duration`, which must be a distribution.
  void refill(const CompiledValue& duration, std::span<StreamState> streams);

  void clear() { position_ = kCapacity; }

  /// Empties the buffer, and rewinds the stream of `duration` to just after the last value that pop() returned.
  void discard(const CompiledValue& duration, std::span<StreamState> streams);

 private:
  static constexpr std::uint32_t kCapacity = 32;

  std::uint32_t position_ = kCapacity;
  std::array<double, kCapacity> values_{};
  Generator generator_before_refill_{std::array<std::uint64_t, 4>{1}};
};

}  // namespace tickless::core
