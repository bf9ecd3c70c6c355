#include "tickless/flow/draw_buffer.hpp"

namespace tickless::core {

void DrawBuffer::refill(const CompiledValue& duration, std::span<StreamState> streams) {
  TICKLESS_ASSERT(empty() && duration.is_distribution());
  position_ = 0;
  if (duration.stream == kInvalidIndex) return values_.fill(duration.mean);
  Generator& generator = streams[duration.stream].generator;
  generator_before_refill_ = generator;
  duration.distribution.fill_samples(generator, values_);
}

void DrawBuffer::discard(const CompiledValue& duration, std::span<StreamState> streams) {
  if (!empty() && duration.stream != kInvalidIndex) {
    Generator& generator = streams[duration.stream].generator;
    generator = generator_before_refill_;
    duration.distribution.fill_samples(generator, std::span(values_).first(position_));
  }
  position_ = kCapacity;
}

}  // namespace tickless::core
