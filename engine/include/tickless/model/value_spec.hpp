#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "tickless/random/parameters.hpp"

// The values of a network: durations, priorities, probabilities and attributes. Each struct has the name and the
// parameters of the JSON "type".
namespace tickless {

struct Exponential {
  double mean;
};

struct Uniform {
  double min;
  double max;
};

/// The integers from `min` to `max`, inclusive. Its JSON type is "int".
struct UniformInt {
  double min;
  double max;
};

struct Triangular {
  double min;
  double mode;
  double max;
};

/// A draw below `min` is drawn again.
struct Normal {
  double mean;
  double sd;
  double min = 0;
};

/// `mean` and `sd` describe the values, not their logarithms.
struct Lognormal {
  double mean;
  double sd;
};

struct Gamma {
  double shape;
  double scale;
};

struct Weibull {
  double shape;
  double scale;
};

struct Pareto {
  double shape;
  double min;
};

struct Poisson {
  double mean;
};

struct Bernoulli {
  double p;
};

/// Each draw is one of `values`, with equal probability.
struct Empirical {
  std::vector<double> values;
};

/// `values` in order. If `rows_of` names sources, the n-th listed arrival of each receives the n-th value instead.
struct Sequence {
  std::vector<double> values;
  std::vector<std::string> rows_of{};
};

/// A number or a text, selected at random in proportion to `weights`. Exactly one of `numbers` and `texts` has items.
struct Choice {
  std::vector<double> numbers{};
  std::vector<std::string> texts{};
  std::vector<double> weights{};  ///< Empty for equal weights.
};

template <class Value>
struct Case {
  std::string key;  ///< A text, or a number in decimal notation.
  Value value;
};

/// Selects the case whose key equals the result of `expression`.
template <class Value>
struct Switch {
  std::string expression;
  std::vector<Case<Value>> cases;
  std::optional<Value> default_value{};
};

/// The stored form of a Switch, which a recursive `Value` can contain.
template <class Value>
struct Selection {
  void assign_switch(Switch<Value>&& spec) {
    expression = std::move(spec.expression);
    for (auto& [key, value] : spec.cases) {
      keys.push_back(std::move(key));
      values.push_back(std::move(value));
    }
    if (spec.default_value) values.push_back(std::move(*spec.default_value));
  }

  std::string expression;
  bool is_by_source = false;  ///< The keys are sources, and `expression` is unused.
  std::vector<std::string> keys;
  std::vector<Value> values;  ///< One for each key, followed by the default if there is one.
};

/// Converts implicitly from a number, from the text of an expression and from each struct above.
struct ValueSpec {
  using Kind = core::DistributionKind;
  enum class Form : std::uint8_t { distribution, sequence, choice, expression, selection };

  // NOLINTBEGIN(google-explicit-constructor)
  ValueSpec() = default;
  template <class Number>
    requires std::integral<Number> || std::floating_point<Number>
  ValueSpec(Number constant) : parameters{static_cast<double>(constant)} {}
  ValueSpec(Exponential spec) : kind(Kind::kExponential), parameters{spec.mean} {}
  ValueSpec(Uniform spec) : kind(Kind::kUniform), parameters{spec.min, spec.max} {}
  ValueSpec(UniformInt spec) : kind(Kind::kInt), parameters{spec.min, spec.max} {}
  ValueSpec(Triangular spec) : kind(Kind::kTriangular), parameters{spec.min, spec.mode, spec.max} {}
  ValueSpec(Normal spec) : kind(Kind::kTruncatedNormal), parameters{spec.mean, spec.sd, spec.min} {}
  ValueSpec(Lognormal spec) : kind(Kind::kLognormal), parameters{spec.mean, spec.sd} {}
  ValueSpec(Gamma spec) : kind(Kind::kGamma), parameters{spec.shape, spec.scale} {}
  ValueSpec(Weibull spec) : kind(Kind::kWeibull), parameters{spec.shape, spec.scale} {}
  ValueSpec(Pareto spec) : kind(Kind::kPareto), parameters{spec.shape, spec.min} {}
  ValueSpec(Poisson spec) : kind(Kind::kPoisson), parameters{spec.mean} {}
  ValueSpec(Bernoulli spec) : kind(Kind::kBernoulli), parameters{spec.p} {}
  ValueSpec(Empirical spec) : kind(Kind::kEmpirical), values(std::move(spec.values)) {}
  ValueSpec(Sequence spec);
  ValueSpec(Choice spec);
  ValueSpec(const char* expression);
  ValueSpec(std::string expression);
  template <std::same_as<Switch<ValueSpec>> Spec>  // A template, because Switch requires this type to be complete.
  ValueSpec(Spec spec) : form(Form::selection) {
    selection.assign_switch(std::move(spec));
  }
  // NOLINTEND(google-explicit-constructor)

  [[nodiscard]] bool is_sequence() const { return form == Form::sequence; }

  Form form = Form::distribution;
  Kind kind = Kind::kConstant;  ///< Kind::kEmpirical for a sequence and a choice.
  std::array<double, 3> parameters{};
  std::vector<double> values;
  std::vector<std::string> texts;  ///< If not empty, `values` are indices into it.
  std::vector<double> weights;
  std::vector<std::string> rows_of;
  Selection<ValueSpec> selection;  ///< Form::expression uses only its `expression`.
};

namespace core {

/// The JSON names of a kind of distribution. The unused parameter names are null.
struct DistributionNames {
  DistributionKind kind;
  const char* type;
  std::array<const char*, 3> parameters;
};

inline constexpr std::array<DistributionNames, 11> kDistributionNames{{
    {DistributionKind::kExponential, "exponential", {"mean"}},
    {DistributionKind::kUniform, "uniform", {"min", "max"}},
    {DistributionKind::kInt, "int", {"min", "max"}},
    {DistributionKind::kTriangular, "triangular", {"min", "mode", "max"}},
    {DistributionKind::kTruncatedNormal, "normal", {"mean", "sd", "min"}},
    {DistributionKind::kLognormal, "lognormal", {"mean", "sd"}},
    {DistributionKind::kGamma, "gamma", {"shape", "scale"}},
    {DistributionKind::kWeibull, "weibull", {"shape", "scale"}},
    {DistributionKind::kPareto, "pareto", {"shape", "min"}},
    {DistributionKind::kPoisson, "poisson", {"mean"}},
    {DistributionKind::kBernoulli, "bernoulli", {"p"}},
}};

}  // namespace core
}  // namespace tickless
