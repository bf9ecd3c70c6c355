#include "tickless/model/message.hpp"

#include <cmath>

namespace tickless::core {

[[gnu::noinline]] MessageArgument::MessageArgument(const char* text) : text(text) {}

[[gnu::noinline]] MessageArgument::MessageArgument(const std::string& text) : text(text) {}

[[gnu::noinline]] Message::Message(const char* format, std::initializer_list<MessageArgument> arguments)
    : format(format) {
  for (const MessageArgument& argument : arguments) this->arguments.push_back(argument);
}

[[gnu::noinline]] ModelPath::ModelPath(std::initializer_list<MessageArgument> keys) {
  for (const MessageArgument& key : keys) keys_.push_back(key);
}

[[gnu::noinline]] ModelPath ModelPath::operator/(MessageArgument key) const {
  ModelPath path{};
  path.keys_.reserve(keys_.size() + 1);
  for (const MessageArgument& parent_key : keys_) path.keys_.push_back(parent_key);
  path.keys_.push_back(key);
  return path;
}

void ProblemReporter::report(const ModelPath& path, const Message& cause, std::uint32_t column) {
  if (++problem_count_ <= kMaxProblemCount) on_problem(path, cause, column);
}

[[gnu::noinline]] void ProblemReporter::report(const ModelPath& path, const char* format,
                                               std::initializer_list<MessageArgument> arguments) {
  report(path, Message(format, arguments));
}

double round_to_digits(double value, int digit_count) {
  if (!(value > 1e-280 && value < 1e280)) return value;
  double min_significand = 1;
  for (int digit = 1; digit < digit_count; ++digit) min_significand *= 10;
  // Powers of ten up to 1e22 are exact, and their reciprocals are not.
  double multiplier = 1;
  double divisor = 1;
  while (value * multiplier < min_significand) multiplier *= 10;
  while (value / divisor >= 10 * min_significand) divisor *= 10;
  return std::floor(value * multiplier / divisor + 0.5) * divisor / multiplier;
}

}  // namespace tickless::core
