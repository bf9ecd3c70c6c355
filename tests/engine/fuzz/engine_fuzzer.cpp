// A libFuzzer target: its input is a sequence of engine operations, checked against the reference model.

#include <fuzzer/FuzzedDataProvider.h>

#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <random>

#include "../reference_model.hpp"

namespace {

/// Decodes values from the fuzzer's input. During a burst, a few bytes parameterize a generator for thousands of
/// operations; otherwise no input would be long enough to reach the lower rungs of the ladder queue.
class FuzzInput {
 public:
  FuzzInput(const std::uint8_t* data, std::size_t size) : provider_(data, size) {}

  [[nodiscard]] bool is_exhausted() { return provider_.remaining_bytes() == 0; }

  std::size_t next_index(std::size_t limit) {
    return is_in_burst_ ? generator_() % limit : provider_.ConsumeIntegralInRange<std::size_t>(0, limit - 1);
  }

  double generate_delay() {
    if (!is_in_burst_) return consume_double();
    const auto exponent = static_cast<int>(next_index(exponent_count_));
    return base_ + std::ldexp(step_ * static_cast<double>(next_index(distinct_value_count_)), exponent);
  }

  template <class Operation>
  void run_burst(Operation operation) {
    const std::size_t operation_count = 16 * next_index(128);
    base_ = consume_double();
    step_ = consume_double();
    distinct_value_count_ = std::size_t{1} << next_index(24);
    exponent_count_ = 1 + next_index(256);
    is_in_burst_ = true;
    for (std::size_t i = 0; i < operation_count; ++i) operation();
    is_in_burst_ = false;
  }

 private:
  double consume_double() {
    if (provider_.ConsumeBool()) return provider_.ConsumeIntegral<std::uint8_t>() / 8.0;
    return std::bit_cast<double>(provider_.ConsumeIntegral<std::uint64_t>());
  }

  FuzzedDataProvider provider_;
  std::minstd_rand generator_{1};  // NOLINT(bugprone-random-generator-seed): each input must be reproducible.
  bool is_in_burst_ = false;
  double base_ = 0;
  double step_ = 0;
  std::size_t distinct_value_count_ = 1;
  std::size_t exponent_count_ = 1;
};

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  FuzzInput input(data, size);
  tickless::test::ReferenceModel reference_model(input, input.next_index(2) == 0);
  while (!input.is_exhausted()) {
    switch (input.next_index(32)) {
      case 0:
        reference_model.reset();
        break;
      case 1:
        reference_model.drain();
        break;
      case 2:
      case 3:
      case 4:
      case 5:
        input.run_burst([&, kind = input.next_index(decltype(reference_model)::kOperationKindCount)] {
          reference_model.apply_operation(kind);
        });
        break;
      default:
        reference_model.apply_random_operation();
    }
  }
  reference_model.drain();
  return 0;
}
