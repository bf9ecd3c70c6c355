#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <ranges>
#include <span>
#include <utility>

#include "tickless/detail/name_registry.hpp"

namespace tickless {

/// One of a simulation's random streams, from Simulation::random. Copies refer to the same stream,
/// which a reset rewinds. It draws the same numbers as the JavaScript package, on every platform.
///
/// An invalid parameter throws Error and does not advance the stream. A draw takes constant expected time.
class Random {
 public:
  /// Returns the stream's index in the kernel.
  [[nodiscard]] core::Index get_index() const { return handle_.index(); }

  /// Returns a value in [`min`, `max`).
  double uniform(double min = 0, double max = 1) {
    return draw<core::DistributionKind::kUniform>("uniform", {"min", "max"}, min, max);
  }
  /// Returns an integer in [`min`, `max`]. Both bounds must be below 2^53 in magnitude.
  std::int64_t integer(std::int64_t min, std::int64_t max) {
    return static_cast<std::int64_t>(draw<core::DistributionKind::kInt>(
        "integer", {"min", "max"}, static_cast<double>(min), static_cast<double>(max)));
  }
  double exponential(double mean) { return draw<core::DistributionKind::kExponential>("exponential", {"mean"}, mean); }
  double normal(double mean, double sd) {
    return draw<core::DistributionKind::kNormal>("normal", {"mean", "sd"}, mean, sd);
  }
  /// Returns a normal variate truncated below at `min`.
  double normal(double mean, double sd, double min) {
    return draw<core::DistributionKind::kTruncatedNormal>("normal", {"mean", "sd", "min"}, mean, sd, min);
  }
  /// `mean` and `sd` are those of the variate, not of its logarithm.
  double lognormal(double mean, double sd) {
    return draw<core::DistributionKind::kLognormal>("lognormal", {"mean", "sd"}, mean, sd);
  }
  double triangular(double min, double mode, double max) {
    return draw<core::DistributionKind::kTriangular>("triangular", {"min", "mode", "max"}, min, mode, max);
  }
  double gamma(double shape, double scale) {
    return draw<core::DistributionKind::kGamma>("gamma", {"shape", "scale"}, shape, scale);
  }
  double weibull(double shape, double scale) {
    return draw<core::DistributionKind::kWeibull>("weibull", {"shape", "scale"}, shape, scale);
  }
  double pareto(double shape, double min) {
    return draw<core::DistributionKind::kPareto>("pareto", {"shape", "min"}, shape, min);
  }
  std::int64_t poisson(double mean) {
    return static_cast<std::int64_t>(draw<core::DistributionKind::kPoisson>("poisson", {"mean"}, mean));
  }
  bool bernoulli(double p) { return draw<core::DistributionKind::kBernoulli>("bernoulli", {"p"}, p) != 0; }

  /// Returns one of `items`, with equal probabilities or, in O(n), in proportion to `weights`.
  template <std::ranges::random_access_range Items>
  std::ranges::range_value_t<Items> choice(const Items& items, std::span<const double> weights = {}) {
    return std::ranges::begin(items)[choose_index(std::ranges::size(items), weights)];
  }

  /// Permutes `items` uniformly at random. O(n).
  template <std::ranges::random_access_range Items>
  void shuffle(Items&& items) {
    const auto first = std::ranges::begin(items);
    for (std::ptrdiff_t last_index = std::ranges::ssize(items) - 1; last_index > 0; --last_index) {
      std::ranges::iter_swap(first + last_index, first + integer(0, last_index));
    }
  }

 private:
  friend class Simulation;

  using ParameterNames = std::array<const char*, 3>;

  explicit Random(detail::RegistryHandle handle) : handle_(std::move(handle)) {}

  [[nodiscard]] core::Stream& get_stream() const { return handle_.get_kernel().streams[handle_.index()]; }

  template <core::DistributionKind kKind>
  double draw(const char* sampler, ParameterNames names, double a, double b = 0, double c = 0) {
    const double value = get_stream().draw<kKind>(a, b, c);
    if (std::isnan(value)) [[unlikely]] {
      throw_parameter_error(kKind, sampler, names, {a, b, c});
    }
    return value;
  }

  [[noreturn]] void throw_parameter_error(core::DistributionKind kind, const char* sampler, ParameterNames names,
                                          std::array<double, 3> arguments) const;
  std::ptrdiff_t choose_index(std::size_t count, std::span<const double> weights);

  detail::RegistryHandle handle_;
};

}  // namespace tickless
