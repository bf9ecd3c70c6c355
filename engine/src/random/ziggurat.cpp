#include "tickless/random/ziggurat.hpp"

#include "tickless/containers/assert.hpp"
#include "tickless/random/portable_math.hpp"

namespace tickless::core {
namespace {

// std::sqrt is not constexpr. Newton's iteration from an upper bound decreases monotonically to the root.
consteval double compute_square_root(double x) {
  double root = x + 1;
  while ((root + x / root) / 2 < root) {
    root = (root + x / root) / 2;
  }
  return root;
}

// The unnormalized density at x is exp(-get_exponent(x)), and get_width() is its inverse. kTailStart is the unique
// value for which 256 layers end exactly at the mode. The base layer is the rectangle up to kTailStart plus the tail.
struct ExponentialCurve {
  static constexpr double kTailStart = 7.69711747013104972;
  static constexpr double kLayerArea = (kTailStart + 1) * portable::exp(-kTailStart);
  static constexpr double get_exponent(double x) { return x; }
  static consteval double get_width(double height) { return -portable::log(height); }
};

struct NormalCurve {
  static constexpr double kTailStart = 3.6541528853610088;
  static constexpr double kLayerArea = 4.928673233974658e-3;
  static constexpr double get_exponent(double x) { return 0.5 * x * x; }
  static consteval double get_width(double height) { return compute_square_root(-2 * portable::log(height)); }
};

template <typename Curve>
consteval ziggurat::Widths compute_layer_widths() {
  double height = portable::exp(-Curve::get_exponent(Curve::kTailStart));
  ziggurat::Widths widths{Curve::kLayerArea / height, Curve::kTailStart};
  for (std::size_t layer = 2; layer < ziggurat::kLayerCount; ++layer) {
    height += Curve::kLayerArea / widths[layer - 1];
    widths[layer] = Curve::get_width(height);
  }
  return widths;
}

// Relative to the density at the layer's lower edge, the upper edge is at e^layer_log_ratio and the density at `x` is
// e^x_log_ratio, so no table of heights is needed. For t in [0, 1], t <= e^t - 1 <= t + t^2, and these bounds decide
// almost every case without calling exp.
template <typename Curve>
bool is_under_curve(Generator& generator, const ziggurat::Widths& widths, std::size_t layer, double x) {
  const double layer_log_ratio = Curve::get_exponent(widths[layer]) - Curve::get_exponent(widths[layer + 1]);
  const double x_log_ratio = Curve::get_exponent(widths[layer]) - Curve::get_exponent(x);
  const double u = generator.next_unit();
  if (u * layer_log_ratio >= x_log_ratio) {
    return false;
  }
  return u * layer_log_ratio * (1 + layer_log_ratio) < x_log_ratio ||
         u * (portable::exp(layer_log_ratio) - 1) < portable::exp(x_log_ratio) - 1;
}

}  // namespace

namespace ziggurat {

constinit const Widths kExponential = compute_layer_widths<ExponentialCurve>();
constinit const Widths kNormal = compute_layer_widths<NormalCurve>();

// Out of line even under link-time optimisation, so that callers' loops remain small.
[[gnu::noinline]] double sample_exponential_slow_path(Generator& generator, std::size_t layer, double x) {
  if (layer == 0) {
    return ExponentialCurve::kTailStart + sample_standard_exponential(generator);  // The tail is memoryless.
  }
  return is_under_curve<ExponentialCurve>(generator, kExponential, layer, x) ? x
                                                                             : sample_standard_exponential(generator);
}

[[gnu::noinline]] double sample_normal_slow_path(Generator& generator, std::size_t layer, double x) {
  if (layer == 0) {
    return std::copysign(NormalCurve::kTailStart + sample_normal_excess(generator, NormalCurve::kTailStart), x);
  }
  return is_under_curve<NormalCurve>(generator, kNormal, layer, x) ? x : sample_standard_normal(generator);
}

}  // namespace ziggurat

double sample_normal_excess(Generator& generator, double min) {
  TICKLESS_ASSERT(min >= 0);
  // Robert's rejection sampler with an exponential proposal. The optimal rate is min + rate_offset; this form of
  // rate_offset has no cancellation and does not overflow to NaN.
  const double rate_offset = 2 / (min + std::sqrt(min * min + 4));
  while (true) {
    const double excess = sample_standard_exponential(generator) / (min + rate_offset);
    if ((excess - rate_offset) * (excess - rate_offset) <= 2 * sample_standard_exponential(generator)) {
      return excess;
    }
  }
}

}  // namespace tickless::core
