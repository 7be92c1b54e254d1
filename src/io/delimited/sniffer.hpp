// The first stages of reading delimited text, each overruled by its option:
//
//   separator   dialect.cpp   --separator
//   titles      sniffer.cpp   --skip-rows
//   header      sniffer.cpp   --header, --no-header
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/delimited/rows.hpp"

namespace nodekin::io {

struct Sniffed {
  Dialect dialect;
  std::string_view preamble;  ///< The comments above the first row.
  std::vector<TextRow> top;   ///< The first rows, titles and header included.
  bool whole = false;         ///< Whether `top` is the whole file.
  std::size_t titles = 0;     ///< How many rows stand above the header or the data.
  std::size_t data = 0;       ///< Where the data starts in `top`.
  /// A heading for each column, or none. A column of row numbers has an empty one.
  std::vector<std::string_view> header;
  bool header_is_known = false;  ///< Its presence or absence was stated, not guessed.
  std::string_view body;         ///< The text below the header.

  /// The first rows of the body.
  [[nodiscard]] std::span<const TextRow> sample() const { return std::span(top).subspan(data); }
  /// The header's length, or else that of the sample's longest row.
  [[nodiscard]] std::size_t width() const;
  /// Whether most of the sample's filled cells in this column are numbers or times.
  [[nodiscard]] bool is_numeric_column(std::size_t column) const;
  /// Whether the first column counts the sample's rows from 0 or 1, as pandas and R do.
  [[nodiscard]] bool counts_rows() const;
  /// The heading in quotes, or "column 3".
  [[nodiscard]] std::string column_name(std::size_t column) const;
  /// The columns in order, without one of row numbers or any that has neither heading nor data.
  [[nodiscard]] std::vector<std::size_t> columns() const;

  /// Overrules the sniffer: the first row below the titles is the header, or is data.
  void set_header(bool present, const Input& input);
};

/// Whether these are 0, 1 and so on, as pandas heads columns that have no name.
bool counts_from_zero(std::span<const std::string_view> cells);

/// Whether a cell of `row` is in some row below that is not its copy.
bool comes_again(const TextRow& row, std::span<const TextRow> below);

/// A header of known words among the first rows of the body, below titles that are as wide as the
/// table and so passed for a header or for edges. Null if there is none.
const TextRow* find_late_header(const Sniffed& sniffed);

/// Throws Error if the input has no rows. `marked_names` says that some are known to start with a
/// comment mark.
Sniffed sniff(const Input& input, bool marked_names = false);

}  // namespace nodekin::io
