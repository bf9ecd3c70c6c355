#pragma once

#include <concepts>
#include <cstddef>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>

#include "tickless/containers/trivial_vector.hpp"

// The engine reports a template and its arguments, and the host formats them: number formatting and edit distances
// would otherwise add tens of kilobytes to the Wasm module.
namespace tickless::core {

/// A number, or a view of text that must outlive it.
struct MessageArgument {
  // NOLINTBEGIN(google-explicit-constructor)
  MessageArgument(double number = 0) : number(number) {}
  MessageArgument(std::integral auto number) : number(static_cast<double>(number)) {}
  MessageArgument(const char* text);
  MessageArgument(const std::string& text);
  // NOLINTEND(google-explicit-constructor)

  [[nodiscard]] bool is_text() const { return text.data() != nullptr; }

  double number = 0;
  std::string_view text;
};

/// A template whose placeholders consume `arguments` in order:
///
///     {}            a number, or quoted text
///     {key}         unquoted text
///     {count}       an integer with thousands separators
///     {list}        all remaining arguments, quoted and joined with "and"
///     {suggestion}  an unknown name, followed by all valid names
struct Message {
  Message() = default;
  explicit Message(const char* format, std::initializer_list<MessageArgument> arguments = {});

  [[nodiscard]] bool empty() const { return format == nullptr; }

  const char* format = nullptr;
  TrivialVector<MessageArgument> arguments;
};

/// The keys and list indices from the root of a model to one of its values.
class ModelPath {
 public:
  ModelPath(std::initializer_list<MessageArgument> keys);

  /// Returns this path followed by `key`.
  [[nodiscard]] ModelPath operator/(MessageArgument key) const;
  [[nodiscard]] std::span<const MessageArgument> keys() const { return keys_; }

 private:
  TrivialVector<MessageArgument> keys_;
};

/// Receives the problems of a model. The arguments of on_problem() are valid only during the call.
class ProblemReporter {
 public:
  static constexpr std::size_t kMaxProblemCount = 20;

  /// Calls on_problem(), unless kMaxProblemCount problems have been reported. `cause` continues the sentence that the
  /// path starts. `column` is the position inside an expression, from 1, or 0 for any other problem.
  void report(const ModelPath& path, const Message& cause, std::uint32_t column = 0);
  void report(const ModelPath& path, const char* format, std::initializer_list<MessageArgument> arguments = {});

  [[nodiscard]] std::size_t get_problem_count() const { return problem_count_; }

 protected:
  ~ProblemReporter() = default;

 private:
  virtual void on_problem(const ModelPath& path, const Message& cause, std::uint32_t column) = 0;

  std::size_t problem_count_ = 0;
};

/// Rounds a non-negative `value` to `digit_count` significant decimal digits. Infinity and NaN are unchanged.
[[nodiscard]] double round_to_digits(double value, int digit_count);

}  // namespace tickless::core
