// Bindings for random streams. Each distribution has its own plain export, which contains only that distribution's
// validation and returns NaN for an invalid parameter.
#include <emscripten/bind.h>
#include <emscripten/emscripten.h>

#include <cmath>
#include <string>

#include "tickless/kernel/kernel.hpp"

namespace tickless::wasm {
namespace {

using core::Index;
using core::Kernel;

// JavaScript writes the weights here before each call to draw_weighted().
core::TrivialVector<double> weight_buffer;

}  // namespace

extern "C" {

EMSCRIPTEN_KEEPALIVE double draw_uniform(Kernel* kernel, Index stream_index, double min, double max) {
  return kernel->streams[stream_index].draw<core::DistributionKind::kUniform>(min, max);
}

EMSCRIPTEN_KEEPALIVE double draw_int(Kernel* kernel, Index stream_index, double min, double max) {
  return kernel->streams[stream_index].draw<core::DistributionKind::kInt>(min, max);
}

EMSCRIPTEN_KEEPALIVE double draw_exponential(Kernel* kernel, Index stream_index, double mean) {
  return kernel->streams[stream_index].draw<core::DistributionKind::kExponential>(mean);
}

EMSCRIPTEN_KEEPALIVE double draw_normal(Kernel* kernel, Index stream_index, double mean, double sd) {
  return kernel->streams[stream_index].draw<core::DistributionKind::kNormal>(mean, sd);
}

EMSCRIPTEN_KEEPALIVE double draw_truncated_normal(Kernel* kernel, Index stream_index, double mean, double sd,
                                                  double min) {
  return kernel->streams[stream_index].draw<core::DistributionKind::kTruncatedNormal>(mean, sd, min);
}

EMSCRIPTEN_KEEPALIVE double draw_lognormal(Kernel* kernel, Index stream_index, double mean, double sd) {
  return kernel->streams[stream_index].draw<core::DistributionKind::kLognormal>(mean, sd);
}

EMSCRIPTEN_KEEPALIVE double draw_triangular(Kernel* kernel, Index stream_index, double min, double mode, double max) {
  return kernel->streams[stream_index].draw<core::DistributionKind::kTriangular>(min, mode, max);
}

EMSCRIPTEN_KEEPALIVE double draw_gamma(Kernel* kernel, Index stream_index, double shape, double scale) {
  return kernel->streams[stream_index].draw<core::DistributionKind::kGamma>(shape, scale);
}

EMSCRIPTEN_KEEPALIVE double draw_weibull(Kernel* kernel, Index stream_index, double shape, double scale) {
  return kernel->streams[stream_index].draw<core::DistributionKind::kWeibull>(shape, scale);
}

EMSCRIPTEN_KEEPALIVE double draw_pareto(Kernel* kernel, Index stream_index, double shape, double min) {
  return kernel->streams[stream_index].draw<core::DistributionKind::kPareto>(shape, min);
}

EMSCRIPTEN_KEEPALIVE double draw_poisson(Kernel* kernel, Index stream_index, double mean) {
  return kernel->streams[stream_index].draw<core::DistributionKind::kPoisson>(mean);
}

EMSCRIPTEN_KEEPALIVE double draw_bernoulli(Kernel* kernel, Index stream_index, double p) {
  return kernel->streams[stream_index].draw<core::DistributionKind::kBernoulli>(p);
}

EMSCRIPTEN_KEEPALIVE void reseed_streams(Kernel* kernel, double replication) {
  kernel->reseed(static_cast<std::uint64_t>(replication));
}

/// Resizes the weight buffer to `count` elements and returns its address, or null if out of memory.
EMSCRIPTEN_KEEPALIVE double* resize_weight_buffer(std::uint32_t count) {
  if (count > weight_buffer.capacity() && !core::can_allocate_with_reserve(count * sizeof(double))) return nullptr;
  weight_buffer.resize(count);
  return weight_buffer.data();
}

/// Returns an index sampled in proportion to the weight buffer's values, or -1 if they are invalid.
EMSCRIPTEN_KEEPALIVE std::int32_t draw_weighted(Kernel* kernel, Index stream_index) {
  const double total = core::compute_total_weight(weight_buffer);
  if (std::isnan(total)) return -1;
  return static_cast<std::int32_t>(
      core::sample_weighted_index(kernel->streams[stream_index].get_generator(), weight_buffer, total));
}
}

namespace {

/// Adds the stream `name` and returns its index, or the negated Status on failure.
std::int32_t add_stream(Kernel& kernel, const std::string& name) {
  const core::Status status = core::check_can_append(kernel.streams, core::kMaxStreamCount);
  if (status != core::Status::ok) return -static_cast<std::int32_t>(status);
  kernel.streams.push_back(kernel.create_stream(name));
  return static_cast<std::int32_t>(kernel.streams.size() - 1);
}

/// The index of the first invalid parameter and the constraint that it violates. `constraint` is empty if all are
/// valid.
struct ParameterError {
  std::size_t index = 0;
  std::string constraint;
};

ParameterError find_parameter_error(Index kind, double a, double b, double c) {
  const auto [status, index] =
      core::Distribution(static_cast<core::DistributionKind>(kind), a, b, c).validate_parameters();
  return {index, std::string(core::describe_parameter_status(status))};
}

}  // namespace

EMSCRIPTEN_BINDINGS(random) {
  using core::DistributionKind;
  emscripten::enum_<DistributionKind>("DistributionKind")
      .value("constant", DistributionKind::kConstant)
      .value("uniform", DistributionKind::kUniform)
      .value("int", DistributionKind::kInt)
      .value("exponential", DistributionKind::kExponential)
      .value("normal", DistributionKind::kNormal)
      .value("truncatedNormal", DistributionKind::kTruncatedNormal)
      .value("lognormal", DistributionKind::kLognormal)
      .value("triangular", DistributionKind::kTriangular)
      .value("gamma", DistributionKind::kGamma)
      .value("weibull", DistributionKind::kWeibull)
      .value("pareto", DistributionKind::kPareto)
      .value("poisson", DistributionKind::kPoisson)
      .value("bernoulli", DistributionKind::kBernoulli)
      .value("empirical", DistributionKind::kEmpirical);
  emscripten::value_object<ParameterError>("ParameterError")
      .field("index", &ParameterError::index)
      .field("constraint", &ParameterError::constraint);
  emscripten::function("addStream", &add_stream);
  emscripten::function("findParameterError", &find_parameter_error);
}

}  // namespace tickless::wasm
