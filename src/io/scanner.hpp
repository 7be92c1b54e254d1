// Lines, words and numbers, as views of the text. A view's address says where it is, so nothing
// counts lines until an error needs one.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "nodekin/context.hpp"

namespace nodekin::io {

constexpr bool is_blank(char letter) { return letter == ' ' || letter == '\t'; }
constexpr bool is_line_end(char letter) { return letter == '\n' || letter == '\r'; }
constexpr bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

/// Whether `text` is `lower` in any ASCII letter case.
constexpr bool is_word(std::string_view text, std::string_view lower) {
  return std::ranges::equal(text, lower, [](char letter, char wanted) {
    return (letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter) == wanted;
  });
}

/// Without spaces and tabs at either end.
constexpr std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

/// Removes and returns the next run of characters other than spaces and tabs. Empty at the end.
constexpr std::string_view take_word(std::string_view& line) {
  while (!line.empty() && is_blank(line.front())) line.remove_prefix(1);
  std::size_t length = 0;
  while (length < line.size() && !is_blank(line[length])) ++length;
  const std::string_view word = line.substr(0, length);
  line.remove_prefix(length);
  return word;
}

/// Removes the next line and its end (LF, CRLF or CR), and returns the line.
constexpr std::string_view take_line(std::string_view& text) {
  std::size_t length = 0;
  while (length < text.size() && !is_line_end(text[length])) ++length;
  const std::string_view line = text.substr(0, length);
  text.remove_prefix(length);
  if (text.starts_with('\r')) text.remove_prefix(1);
  if (text.starts_with('\n')) text.remove_prefix(1);
  return line;
}

/// The whole of `text` as a finite decimal number, with an optional sign and exponent.
std::optional<double> to_number(std::string_view text);
/// The whole of `text` as digits that fit 64 bits.
std::optional<std::uint64_t> to_count(std::string_view text);

/// Walks the lines of a text, and heeds the stop flag.
class Lines {
 public:
  Lines(std::string_view text, const Context& context) : rest_(text), context_(&context) {}

  /// The next line, even if empty.
  std::optional<std::string_view> next();
  /// The next line, trimmed, that is not empty and starts with none of `comment_marks`.
  std::optional<std::string_view> next_content(std::string_view comment_marks = {});
  [[nodiscard]] std::string_view rest() const { return rest_; }

 private:
  std::string_view rest_;
  const Context* context_;
};

}  // namespace nodekin::io
