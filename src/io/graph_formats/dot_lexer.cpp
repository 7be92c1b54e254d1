#include "io/graph_formats/dot_lexer.hpp"

#include <algorithm>
#include <array>

#include "io/scanner.hpp"

namespace nodekin::io {
namespace {

constexpr std::size_t unterminated = std::string_view::npos;

bool is_dot_letter(char letter) {
  const auto code = static_cast<unsigned char>(letter);
  return code >= 0x80 || letter == '_' || ((code | 0x20U) >= 'a' && (code | 0x20U) <= 'z');
}

// Stops at a comment that does not end.
void skip_dot_space(std::string_view& text) {
  while (!text.empty()) {
    if (static_cast<unsigned char>(text[0]) <= ' ') {
      text.remove_prefix(1);
    } else if (text[0] == '#' || text.starts_with("//")) {
      take_line(text);
    } else if (text.starts_with("/*") && text.find("*/", 2) != unterminated) {
      text.remove_prefix(text.find("*/", 2) + 2);
    } else {
      return;
    }
  }
}

std::size_t quoted_length(std::string_view text) {
  for (std::size_t at = 1; at < text.size(); ++at) {
    if (text[at] == '"') return at + 1;
    if (text[at] == '\\') ++at;
  }
  return unterminated;
}

std::size_t html_length(std::string_view text) {
  std::size_t depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '<') ++depth;
    if (text[at] == '>' && --depth == 0) return at + 1;
  }
  return unterminated;
}

// Graphviz splits 2nd into 2 and nd, with a warning. Here it is one word, as its writer meant, and
// so is 1e-05. Returns 0 if `text` starts with no word.
std::size_t word_length(std::string_view text) {
  const std::size_t start = text[0] == '-' ? 1 : 0;
  const bool numeric = start < text.size() && (is_digit(text[start]) || text[start] == '.');
  if (!numeric && !is_dot_letter(text[0])) return 0;
  std::size_t end = start + 1;
  for (; end < text.size(); ++end) {
    const char letter = text[end];
    const bool exponent_sign = (letter == '-' || letter == '+') && (text[end - 1] | 0x20) == 'e' &&
                               end + 1 < text.size() && is_digit(text[end + 1]);
    if (!is_dot_letter(letter) && !is_digit(letter) &&
        !(numeric && (letter == '.' || exponent_sign))) {
      break;
    }
  }
  return end;
}

}  // namespace

bool DotToken::is(std::string_view lower) const {
  return (kind == Kind::word || kind == Kind::mark) && is_word(source, lower);
}

bool DotToken::is_id() const {
  constexpr std::array keywords{"node", "edge", "graph", "digraph", "subgraph", "strict"};
  if (kind != Kind::word) return kind == Kind::quoted || kind == Kind::html;
  return std::ranges::none_of(keywords, [&](const char* word) { return is_word(source, word); });
}

// The only escapes are \" and a backslash before a line break. Any other backslash stays.
std::string DotToken::value() const {
  if (kind == Kind::word) return std::string(source);
  std::string_view rest = source.substr(1, source.size() - 2);
  std::string text;
  for (std::size_t at = 0; kind == Kind::quoted && (at = rest.find('\\')) != rest.npos;) {
    text += rest.substr(0, at);
    rest.remove_prefix(at + 1);
    if (is_line_end(rest[0])) {
      take_line(rest);
      continue;
    }
    if (rest[0] != '"') text += '\\';
    text += rest[0];
    rest.remove_prefix(1);
  }
  return text += rest;
}

DotToken take_dot_token(std::string_view& text) {
  skip_dot_space(text);
  if (text.empty()) return {DotToken::Kind::end, text};
  auto kind = DotToken::Kind::mark;
  std::size_t length = 1;
  if (text[0] == '"') {
    kind = DotToken::Kind::quoted;
    length = quoted_length(text);
  } else if (text[0] == '<') {
    kind = DotToken::Kind::html;
    length = html_length(text);
  } else if (text.starts_with("/*")) {
    length = unterminated;
  } else if (text.starts_with("->") || text.starts_with("--")) {
    length = 2;
  } else if (const std::size_t word = word_length(text); word != 0) {
    kind = DotToken::Kind::word;
    length = word;
  }
  const DotToken token{length == unterminated ? DotToken::Kind::bad : kind, text.substr(0, length)};
  text.remove_prefix(token.source.size());
  return token;
}

}  // namespace nodekin::io
