#pragma once

#include <cstdint>
#include <limits>

#include "tickless/random/distribution.hpp"
#include "tickless/random/generator.hpp"

namespace tickless::core {

/// The maximum number of named streams per simulation.
inline constexpr std::uint32_t kMaxStreamCount = 1'000'000;

/// A named random stream whose distribution parameters are passed with each draw.
class Stream {
 public:
  explicit Stream(const Generator& initial_state) : generator_(initial_state), initial_state_(initial_state) {}

  [[nodiscard]] Generator& get_generator() { return generator_; }

  /// Restores the generator's initial state.
  void rewind_generator() { generator_ = initial_state_; }

  /// Continues with a sequence that only `key` and the initial state determine.
  void reseed_generator(std::uint64_t key) { generator_ = Generator(Generator(initial_state_).next(), key, {}); }

  /// Returns the same sample as Distribution::draw_sample(). If a parameter is invalid, returns NaN and does not
  /// advance the generator.
  template <DistributionKind kKind>
  [[gnu::always_inline]] double draw(double a, double b = 0, double c = 0) {
    if (!check_parameters(kKind, a, b, c).is_ok()) [[unlikely]] {
      return std::numeric_limits<double>::quiet_NaN();
    }
    return core::draw(generator_, kKind, a, kKind == DistributionKind::kLognormal ? get_sigma(a, b) : b, c);
  }

 private:
  // Cached because the parameters rarely change, and computing sigma costs more than the sample.
  double get_sigma(double mean, double sd) {
    if (mean != cached_mean_ || sd != cached_sd_) {
      cached_mean_ = mean;
      cached_sd_ = sd;
      cached_sigma_ = compute_lognormal_sigma(mean, sd);
    }
    return cached_sigma_;
  }

  Generator generator_;
  Generator initial_state_;
  double cached_mean_ = 0;
  double cached_sd_ = 0;
  double cached_sigma_ = 0;
};

}  // namespace tickless::core
