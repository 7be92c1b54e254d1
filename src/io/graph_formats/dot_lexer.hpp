// The tokens of Graphviz's DOT language.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace nodekin::io {

struct DotToken {
  /// `word` is a keyword, a name or a number without quotes. `mark` is punctuation or an edge
  /// operator. `bad` is a string or a comment that does not end.
  enum class Kind : std::uint8_t { end, word, quoted, html, mark, bad };

  Kind kind = Kind::end;
  std::string_view source;  ///< As it stands in the input.

  /// Whether this is the mark or keyword `lower`. Keywords match in any letter case.
  [[nodiscard]] bool is(std::string_view lower) const;
  /// Whether this is an ID of the grammar: a string, or a word that is no keyword.
  [[nodiscard]] bool is_id() const;
  /// An ID's value, without its quotes and escapes.
  [[nodiscard]] std::string value() const;
};

/// Removes the next token from `text`, with the white space and comments before it.
DotToken take_dot_token(std::string_view& text);

}  // namespace nodekin::io
