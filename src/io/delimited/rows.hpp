// Splitting delimited text into rows of cells.
//
// Quoting is CSV's in every dialect. Comments and rows without a filled cell are passed over.
#pragma once

#include <cstddef>
#include <cstdint>
#include <forward_list>
#include <string>
#include <string_view>
#include <vector>

#include "io/parsed.hpp"

namespace nodekin::io {

constexpr bool is_comment_mark(char letter) { return letter == '#' || letter == '%'; }

struct Dialect {
  static constexpr char blanks = ' ';  ///< Any run of spaces and tabs.
  static constexpr char none = '\n';   ///< Each line is one cell.

  char separator = blanks;
  bool doubled = false;  ///< The separator is written twice, as MovieLens writes `::`.
  /// Names may start with a comment mark, as hashtags do, so a comment needs a space after its own.
  bool marked_names = false;

  [[nodiscard]] bool is_csv() const { return separator == ',' || separator == ';'; }
  [[nodiscard]] bool is_comment(std::string_view line) const;
};

struct TextRow {
  std::string_view text;
  /// Up to the last that is filled. Without quotes, padding or CSV's formula guard.
  std::vector<std::string_view> cells;
  /// Owns the cells that had doubled quotes. All others are views of the input.
  std::forward_list<std::string> unescaped;

  [[nodiscard]] std::size_t size() const { return cells.size(); }
  /// Empty past the end.
  std::string_view operator[](std::size_t column) const {
    return column < cells.size() ? cells[column] : std::string_view();
  }
};

class Rows {
 public:
  /// `text` is part of the input, from the start of a row.
  Rows(const Input& input, std::string_view text, Dialect dialect)
      : input_(&input), rest_(text), dialect_(dialect) {}

  /// Reads the next row into `row`, or returns false.
  bool next(TextRow& row);
  [[nodiscard]] std::string_view rest() const { return rest_; }
  [[nodiscard]] std::uint64_t comments() const { return comments_; }

 private:
  void split(TextRow& row);
  void skip_padding();
  [[nodiscard]] bool cell_ends(std::size_t place) const;
  bool take_quoted(TextRow& row);
  bool take_dictionary(TextRow& row);
  void take_plain(TextRow& row);

  const Input* input_;
  std::string_view rest_;
  Dialect dialect_;
  std::uint64_t comments_ = 0;
};

}  // namespace nodekin::io
