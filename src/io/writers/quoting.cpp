#include "io/writers/quoting.hpp"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <utility>

#include "core/wording.hpp"
#include "io/formula_guard.hpp"
#include "io/scanner.hpp"

namespace nodekin::io {
namespace {

std::string in_double_quotes(std::string_view text) {
  std::string cell = "\"";
  for (const char letter : text) cell.append(letter == '"' ? 2 : 1, letter);
  return cell + '"';
}

// A leading quote would be taken for the start of a quoted cell, and "# " for that of a comment.
std::string tsv_cell(std::string_view text) {
  const bool breaks = std::ranges::any_of(
      text, [](char letter) { return letter == '\t' || letter == '\n' || letter == '\r'; });
  const bool misleads = text.starts_with('"') || text.starts_with("# ") || text.starts_with("% ");
  return breaks || misleads ? in_double_quotes(text) : std::string(text);
}

// Spreadsheets also split at a semicolon or tab, after which a formula could start. Many readers
// trim spaces, and skip rows that start like comments.
std::string csv_cell(std::string_view text) {
  std::string cell(text);
  if (needs_formula_guard(text)) cell.insert(cell.begin(), formula_guard);
  const bool plain = cell.find_first_of(",;\t\"\r\n") == std::string::npos &&
                     cell.find_first_of(" #%") != 0 && !cell.ends_with(' ');
  return plain ? cell : in_double_quotes(cell);
}

// JSON allows DEL and the C1 controls, but a terminal obeys them. Escaping all but ASCII hides
// them.
std::string json_cell(std::string_view text) {
  const bool ascii_only = printable(text) != text;
  return nlohmann::json(text).dump(-1, ' ', ascii_only, nlohmann::json::error_handler_t::replace);
}

// CommonMark lets a backslash escape any punctuation. An underscore inside a word needs none.
std::string markdown_cell(std::string_view text) {
  const auto in_word = [&](std::size_t at) {
    return at < text.size() &&
           (is_digit(text[at]) || ((text[at] | 0x20) >= 'a' && (text[at] | 0x20) <= 'z'));
  };
  std::string cell;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool special = std::string_view("\\`*_[]<>|&~$").find(text[at]) != std::string_view::npos;
    if (special && !(text[at] == '_' && in_word(at - 1) && in_word(at + 1))) cell += '\\';
    cell += text[at];
  }
  return cell;
}

// A bracket or a star at the start of a row would be read as an argument of the line break before
// it.
std::string latex_cell(std::string_view text) {
  constexpr std::array<std::pair<char, std::string_view>, 8> commands{{{'\\', "\\textbackslash{}"},
                                                                       {'~', "\\textasciitilde{}"},
                                                                       {'^', "\\textasciicircum{}"},
                                                                       {'<', "\\textless{}"},
                                                                       {'>', "\\textgreater{}"},
                                                                       {'|', "\\textbar{}"},
                                                                       {'[', "{[}"},
                                                                       {'*', "{*}"}}};
  std::string cell;
  for (const char letter : text) {
    const auto* found = std::ranges::find(commands, letter, [](auto entry) { return entry.first; });
    if (std::string_view("#$%&_{}").find(letter) != std::string_view::npos) cell += '\\';
    cell += found == commands.end() ? std::string_view(&letter, 1) : found->second;
  }
  return cell;
}

}  // namespace

std::string quote_cell(std::string_view text, TableFormat format, bool terminal) {
  if (format == TableFormat::json) return json_cell(text);
  if (format == TableFormat::table) return printable(text);
  if (format == TableFormat::markdown) return markdown_cell(printable(text));
  if (format == TableFormat::latex) return latex_cell(printable(text));
  if (terminal) return quote_cell(printable(text), format, false);
  return format == TableFormat::csv ? csv_cell(text) : tsv_cell(text);
}

}  // namespace nodekin::io
