#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "tickless/containers/object_pool.hpp"

namespace tickless::core {

enum class TokenKind : std::uint8_t { end, number, text, name, symbol, unterminated_text };

struct Token {
  TokenKind kind = TokenKind::end;
  Index column = 1;  ///< In characters, from 1.
  double number = 0;
  std::string text;  ///< The contents of a text, the dotted segments of a path, or else the token's characters.
};

/// Splits an expression into tokens. Any character that starts no other token is a symbol, for the parser to reject.
class ExpressionLexer {
 public:
  ExpressionLexer(std::string_view input, bool are_paths_allowed)
      : input_(input), are_paths_allowed_(are_paths_allowed) {}

  /// Replaces `token` with the next one.
  void read_token(Token& token);

 private:
  [[nodiscard]] char peek_character(std::size_t offset = 0) const {
    return position_ + offset < input_.size() ? input_[position_ + offset] : '\0';
  }
  void read_word(std::string& text);
  bool read_quoted_text(std::string& text);
  bool read_path_segment(std::string& path);

  std::string_view input_;
  bool are_paths_allowed_;
  std::size_t position_ = 0;
  std::size_t counted_position_ = 0;  // `column_` is the column of this byte.
  Index column_ = 1;
};

/// Parses an optionally signed decimal number that fills `text`, correctly rounded and regardless of the locale.
[[nodiscard]] std::optional<double> parse_number(std::string_view text);

}  // namespace tickless::core
