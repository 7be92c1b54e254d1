#include "io/delimited/rows.hpp"

#include <fmt/format.h>

#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "io/formula_guard.hpp"
#include "io/limits.hpp"
#include "io/scanner.hpp"

namespace nodekin::io {
namespace {

std::string_view first_line(std::string_view text) { return take_line(text); }

}  // namespace

bool Dialect::is_comment(std::string_view line) const {
  if (line.empty() || !is_comment_mark(line[0])) return false;
  if (!marked_names) return true;
  const std::size_t word = line.find_first_not_of(line[0]);
  if (word == std::string_view::npos || line[word] == ' ') return true;
  if (separator == blanks || separator == none) return is_blank(line[word]);
  return line.find(separator) == std::string_view::npos;
}

bool Rows::next(TextRow& row) {
  while (!rest_.empty()) {
    check_stop(input_->context);
    const std::string_view start = rest_;
    skip_padding();
    if (!rest_.empty() && is_comment_mark(rest_[0]) && dialect_.is_comment(first_line(rest_))) {
      ++comments_;
      take_line(rest_);
      continue;
    }
    split(row);
    row.text = start.substr(0, start.size() - rest_.size());
    take_line(rest_);
    while (!row.cells.empty() && row.cells.back().empty()) row.cells.pop_back();
    if (!row.cells.empty()) return true;
  }
  return false;
}

void Rows::split(TextRow& row) {
  row.cells.clear();
  row.unescaped.clear();
  const std::string_view start = rest_;
  bool may_be_dictionary = true;
  while (!rest_.empty() && !is_line_end(rest_[0])) {
    const char first = rest_[0];
    if (dialect_.separator == Dialect::blanks && row.size() >= 2 && first == '#') return;
    bool taken = first == '"' && take_quoted(row);
    if (first == '{' && row.size() >= 2 && may_be_dictionary) {
      taken = take_dictionary(row);
      may_be_dictionary = false;
    }
    if (!taken) take_plain(row);
    if (dialect_.is_csv()) row.cells.back() = without_formula_guard(row.cells.back());
    if (start.size() - rest_.size() > limits::line) {
      input_->fail(start, fmt::format("this row is longer than the limit of {}",
                                      size_in_words(limits::line)));
    }
    if (!rest_.empty() && !is_line_end(rest_[0])) rest_.remove_prefix(dialect_.doubled ? 2 : 1);
    skip_padding();
  }
}

void Rows::skip_padding() {
  while (rest_.starts_with(' ') || (rest_.starts_with('\t') && dialect_.separator != '\t')) {
    rest_.remove_prefix(1);
  }
}

inline bool Rows::cell_ends(std::size_t place) const {
  if (place == rest_.size()) return true;
  const char letter = rest_[place];
  if (letter == dialect_.separator) {
    return !dialect_.doubled || (place + 1 < rest_.size() && rest_[place + 1] == letter);
  }
  return letter < ' ' &&
         (is_line_end(letter) || (letter == '\t' && dialect_.separator == Dialect::blanks));
}

// Declines a cell that only starts with a quotation, such as: "Weird Al" Yankovic.
bool Rows::take_quoted(TextRow& row) {
  std::size_t close = rest_.find('"', 1);
  bool escapes = false;
  for (; close < rest_.size() - 1 && rest_[close + 1] == '"'; close = rest_.find('"', close + 2)) {
    escapes = true;
  }
  if (close == std::string_view::npos) {
    input_->fail(rest_, "a quote is never closed; quote the whole cell and double any quote in it");
  }
  std::size_t end = close + 1;
  while (!cell_ends(end) && is_blank(rest_[end])) ++end;
  if (!cell_ends(end)) return false;

  std::string_view cell = rest_.substr(1, close - 1);
  if (escapes) {
    std::string& text = row.unescaped.emplace_front();
    for (std::size_t place = 0; place < cell.size(); place += cell[place] == '"' ? 2 : 1) {
      text += cell[place];
    }
    cell = text;
  }
  row.cells.push_back(cell);
  rest_.remove_prefix(end);
  return true;
}

// NetworkX ends a row with a Python dictionary, whose separators it does not quote.
bool Rows::take_dictionary(TextRow& row) {
  const std::string_view line = first_line(rest_);
  if (!trimmed(line).ends_with('}')) return false;
  row.cells.push_back(trimmed(line));
  rest_.remove_prefix(line.size());
  return true;
}

void Rows::take_plain(TextRow& row) {
  std::size_t end = 0;
  while (!cell_ends(end) && end <= limits::line) ++end;
  row.cells.push_back(trimmed(rest_.substr(0, end)));
  rest_.remove_prefix(end);
}

}  // namespace nodekin::io
