#include "tickless/model/expression_lexer.hpp"

#include <algorithm>
#include <cstdlib>

namespace tickless::core {
namespace {

bool is_digit(char character) { return character >= '0' && character <= '9'; }
bool is_quote(char character) { return character == '\'' || character == '"'; }
bool is_continuation_byte(char character) { return (static_cast<unsigned char>(character) & 0xC0U) == 0x80U; }

bool is_word_character(char character) {
  const auto lowercase = static_cast<unsigned char>(character) | 0x20U;
  return is_digit(character) || character == '_' || character == '$' || lowercase >= 0x80 ||
         (lowercase >= 'a' && lowercase <= 'z');
}

// Removes the unsigned number at the start of `text`, and returns its value.
std::optional<double> take_number(std::string_view& text) {
  constexpr long kMaxExponent = 1'000'000;
  // strtod receives no decimal point, because that depends on the locale.
  std::string digits;
  long exponent = 0;
  std::size_t position = 0;
  const auto get_character = [&](std::size_t index) { return index < text.size() ? text[index] : '\0'; };
  for (; is_digit(get_character(position)); ++position) digits += text[position];
  if (get_character(position) == '.') {
    for (++position; is_digit(get_character(position)); ++position, --exponent) digits += text[position];
  }
  if (digits.empty()) return std::nullopt;
  const char sign = get_character(position + 1);
  const std::size_t exponent_position = position + (sign == '+' || sign == '-' ? 2 : 1);
  if ((get_character(position) == 'e' || get_character(position) == 'E') &&
      is_digit(get_character(exponent_position))) {
    long magnitude = 0;
    for (position = exponent_position; is_digit(get_character(position)); ++position) {
      magnitude = std::min(10 * magnitude + (text[position] - '0'), kMaxExponent);
    }
    exponent += sign == '-' ? -magnitude : magnitude;
  }
  text.remove_prefix(position);
  return std::strtod((digits + 'e' + std::to_string(exponent)).c_str(), nullptr);
}

}  // namespace

std::optional<double> parse_number(std::string_view text) {
  const bool is_negative = text.starts_with('-');
  text.remove_prefix(is_negative ? 1 : 0);
  const std::optional<double> magnitude = take_number(text);
  if (!magnitude || !text.empty()) return std::nullopt;
  return is_negative ? -*magnitude : *magnitude;
}

void ExpressionLexer::read_token(Token& token) {
  position_ = std::min(input_.find_first_not_of(" \t\r\n", position_), input_.size());
  for (; counted_position_ < position_; ++counted_position_) {
    column_ += is_continuation_byte(input_[counted_position_]) ? 0 : 1;
  }
  token = {TokenKind::end, column_, 0, {}};
  if (position_ == input_.size()) return;
  std::string_view remainder = input_.substr(position_);
  if (const std::optional<double> number = take_number(remainder)) {
    token.kind = TokenKind::number;
    token.number = *number;
    token.text = input_.substr(position_, input_.size() - remainder.size() - position_);
    position_ += token.text.size();
  } else if (is_quote(peek_character())) {
    token.kind = read_quoted_text(token.text) ? TokenKind::text : TokenKind::unterminated_text;
  } else if (is_word_character(peek_character())) {
    token.kind = TokenKind::name;
    read_word(token.text);
    while (are_paths_allowed_ && read_path_segment(token.text)) {
    }
  } else {
    token.kind = TokenKind::symbol;
    token.text = remainder.substr(0, 1);
    for (const std::string_view symbol : {"<=", ">=", "==", "!=", "&&", "||", "===", "!==", "**"}) {
      if (remainder.starts_with(symbol)) token.text = symbol;
    }
    position_ += token.text.size();
  }
}

void ExpressionLexer::read_word(std::string& text) {
  while (is_word_character(peek_character())) text += input_[position_++];
}

// A backslash escapes the next character. Returns false if the closing quote is missing.
bool ExpressionLexer::read_quoted_text(std::string& text) {
  const char quote = input_[position_++];
  while (position_ < input_.size()) {
    const char character = input_[position_++];
    if (character == quote) return true;
    text += character == '\\' && position_ < input_.size() ? input_[position_++] : character;
  }
  return false;
}

// Appends `.word`, `.*`, `[3]` or `['text']` to `path`, if one of them is next.
bool ExpressionLexer::read_path_segment(std::string& path) {
  const std::size_t start_position = position_;
  const char opening = peek_character();
  const char first_character = peek_character(1);
  if (opening != '.' && opening != '[') return false;
  ++position_;
  std::string segment;
  bool is_valid = true;
  if (first_character == '*') {
    segment = input_[position_++];
  } else if (opening == '[' && is_quote(first_character)) {
    is_valid = read_quoted_text(segment);
  } else {
    read_word(segment);
    is_valid = !segment.empty();
  }
  if (!is_valid || (opening == '[' && peek_character() != ']')) {
    position_ = start_position;
    return false;
  }
  position_ += opening == '[' ? 1 : 0;
  path += '.' + segment;
  return true;
}

}  // namespace tickless::core
