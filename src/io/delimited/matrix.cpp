// Adjacency matrices: a row of column labels, then a label and its cells on each row; or bare
// numbers.
//
// A cell that is 0 or empty is no edge. A matrix whose rows and columns name different things is
// two-mode.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "core/wording.hpp"
#include "io/delimited/headings.hpp"
#include "io/delimited/numbers.hpp"
#include "io/delimited/parsers.hpp"
#include "io/interner.hpp"
#include "io/question.hpp"
#include "io/scanner.hpp"

namespace nodekin::io {
namespace {

using Cells = std::span<const std::string_view>;

bool is_number_or_missing(std::string_view cell) { return is_missing(cell) || is_numeric(cell); }

bool is_entry(std::string_view cell) {
  return is_number_or_missing(cell) || says_yes(cell) || says_no(cell);
}

// Whether the cells from column `first` on are a square with the same nodes down it as across it.
// The evidence is a zero diagonal, or symmetry.
bool is_square_of_links(const Sniffed& sniffed, std::size_t first) {
  const auto rows = sniffed.sample();
  const std::size_t width = sniffed.header.size() - first;
  if (width < 3 || rows.size() < 3 || sniffed.data == sniffed.titles ||
      (sniffed.whole ? rows.size() != width : rows.size() > width) ||
      (width <= 4 && !Headings(sniffed.header).ends().empty())) {
    return false;
  }
  bool hollow = true;
  bool symmetric = true;
  for (std::size_t index = 0; index < rows.size(); ++index) {
    const TextRow& row = rows[index];
    if (row.size() > first + width || !std::ranges::all_of(row.cells, is_entry)) return false;
    hollow = hollow && (says_no(row[first + index]) || is_missing(row[first + index]));
    for (std::size_t other = 0; other < index; ++other)
      symmetric = symmetric && row[first + other] == rows[other][first + index];
  }
  // Three numbered edges with their weights are either by chance.
  return width == 3 && first == 1 ? hollow && symmetric : hollow || symmetric;
}

// As pandas and R write a matrix without its row names.
bool lacks_row_labels(const Sniffed& sniffed) {
  return !sniffed.header.empty() && !sniffed.header[0].empty() && is_square_of_links(sniffed, 0);
}

// As they write one that has names for its columns only.
bool has_row_numbers_for_labels(const Sniffed& sniffed) {
  return !sniffed.header.empty() && sniffed.header[0].empty() && sniffed.counts_rows() &&
         std::ranges::none_of(sniffed.header, is_numeric) && is_square_of_links(sniffed, 1);
}

// The labels of the columns, or none for a bare matrix. R leaves out the corner cell.
Cells column_labels(const Sniffed& sniffed) {
  if (sniffed.header_is_known && sniffed.header.empty()) return {};
  const TextRow& first = sniffed.top[sniffed.titles];
  const auto below = std::span(sniffed.top).subspan(sniffed.titles + 1);
  const bool longer =
      std::ranges::any_of(below, [&](auto& row) { return row.size() > first.size(); });
  if ((!first[0].empty() && longer) || lacks_row_labels(sniffed)) return first.cells;
  return is_numeric(first[0]) && !sniffed.header_is_known ? Cells() : Cells(first.cells).subspan(1);
}

bool is_bare_matrix(const Sniffed& sniffed) {
  const auto rows = sniffed.sample();
  const std::size_t width = sniffed.width();
  if (!sniffed.header.empty() || width < 4 ||
      (sniffed.whole ? rows.size() != width : rows.size() > width)) {
    return false;
  }
  bool hollow = true;
  bool binary = true;
  for (std::size_t index = 0; index < rows.size(); ++index) {
    if (rows[index].size() != width) return false;
    hollow = hollow && to_number(rows[index][index]) == 0;
    binary = binary && std::ranges::all_of(rows[index].cells, [](std::string_view cell) {
               return to_number(cell) == 0 || to_number(cell) == 1;
             });
  }
  return hollow || binary;
}

// Whether a table with numbers for labels can hardly list edges: ids head its columns, as in a
// pivot table, or its rows are numbered and its cells are only 0 and 1.
bool may_be_numbered_matrix(const TextRow& top, Cells labels, std::span<const TextRow> below) {
  if (labels.size() < 3 || below.size() < 3 || is_numeric(top[0])) return false;
  const auto is_id = [](std::string_view cell) { return to_count(cell).has_value(); };
  const auto is_binary = [](const TextRow& row) {
    return std::ranges::all_of(Cells(row.cells).subspan(1),
                               [](std::string_view cell) { return cell == "0" || cell == "1"; });
  };
  const bool numbered =
      std::ranges::all_of(below, [&](const TextRow& row) { return is_id(row[0]); });
  if (!std::ranges::all_of(labels, is_id))
    return numbered && Headings(top.cells).ends().empty() && std::ranges::all_of(below, is_binary);
  // pandas heads an edge list's unnamed columns 0, 1, 2.
  if (top[0].empty()) return numbered && !counts_from_zero(labels);
  return numbered || Headings(Cells(top.cells).first(1)).known() == 1;
}

struct Grid {
  Interner rows;
  Interner columns;
  Parsed parsed;  // Sources are rows, and targets are columns.
};

void add_label(const Input& input, const TextRow& row, Interner& labels, std::string_view label) {
  const Node next = labels.size();
  if (label.empty()) input.fail(row.text, "a row or column of the matrix has no label");
  if (labels.intern(label) != next) {
    input.fail(row.text, fmt::format("the matrix has the label {} twice; for an edge list use {}",
                                     in_quotes(label), option("from", "edgelist")));
  }
}

// `first` is 1 if rows start with a label. Only a visible separator can leave a cell empty.
void check_length(const Input& input, const TextRow& row, char separator, std::size_t first,
                  std::size_t width) {
  if (row.size() == first + width) return;
  const auto cells = static_cast<std::size_t>(std::ranges::count(row.text, separator)) + 1;
  if (row.size() < first + width && separator != Dialect::blanks && cells >= first + width) return;
  input.fail(row.text, fmt::format("the row has {} but the matrix has {}",
                                   counted(row.size() - first, "value"), counted(width, "column")));
}

void add_row(const Input& input, const TextRow& row, std::size_t first, DecimalMark mark,
             Grid& grid) {
  const Node source = grid.rows.size();
  // A row without a label is named as its column is.
  const std::string label =
      first != 0 ? std::string(row[0])
                 : (source < grid.columns.size() ? std::string(grid.columns.names()[source])
                                                 : std::to_string(source + 1));
  add_label(input, row, grid.rows, label);
  for (Node target = 0; target < grid.columns.size(); ++target) {
    const std::string_view cell = row[first + target];
    if (cell.empty() || cell == "0") continue;
    // Even under --unweighted a cell's value decides whether there is an edge.
    auto weight = read_number(input, row.text, cell, mark);
    if (!weight && (says_yes(cell) || says_no(cell))) weight = says_yes(cell) ? 1 : 0;
    if (!weight && !input.options.skip_missing_weights) {
      if (label == grid.columns.names()[target] && is_missing(cell)) continue;
      input.fail(row.text,
                 fmt::format("the cell {} is not a finite number; {} leaves such cells out",
                             in_quotes(cell), option("missing-weight", "skip")));
    }
    if (weight != 0) grid.parsed.add(source, target, weight);
  }
}

Grid read_grid(const Input& input, const Sniffed& sniffed, Cells labels, std::size_t first,
               DecimalMark mark) {
  Grid grid;
  const TextRow& top = sniffed.top[sniffed.titles];
  const std::size_t width = labels.empty() ? top.size() : labels.size();
  const bool totals = !labels.empty() && is_total(labels.back());
  if (totals) grid.parsed.remarks.emplace_back("a column of totals skipped");
  for (std::size_t column = 0; column < width - (totals ? 1 : 0); ++column) {
    add_label(input, top, grid.columns,
              labels.empty() ? std::to_string(column + 1) : std::string(labels[column]));
  }
  Rows rows(input, sniffed.body, sniffed.dialect);
  for (TextRow row; rows.next(row);) {
    if (is_total(row[0]) && !grid.columns.find(row[0])) {
      grid.parsed.remarks.emplace_back("a row of totals skipped");
      if (rows.next(row)) input.fail(row.text, "the matrix goes on below its row of totals");
      break;
    }
    check_length(input, row, sniffed.dialect.separator, first, width);
    add_row(input, row, first, mark, grid);
  }
  if (first == 0 && !labels.empty() && grid.rows.size() != grid.columns.size()) {
    input.fail(fmt::format("the matrix has {} but {} with values; save it with its rows' labels",
                           counted(grid.columns.size(), "column"),
                           counted(grid.rows.size(), "row")));
  }
  return grid;
}

// Numbers that label both rows and columns prove little, unless they are all the same ones.
bool is_one_mode(const Input& input, const Grid& grid) {
  Node shared = 0;
  for (Node row = 0; row < grid.rows.size(); ++row) {
    const std::string_view label = grid.rows.names()[row];
    // R's read.csv puts an X before a heading that starts with a digit.
    const std::string_view column = row < grid.columns.size() ? grid.columns.names()[row] : "";
    if (grid.columns.find(label)) {
      if (!to_count(label)) return true;
      ++shared;
    } else if (heading_key(column) == heading_key(label) || column == fmt::format("X{}", label)) {
      input.fail(
          fmt::format("the row {} and the column {} are spelled differently; make them alike, "
                      "or give {}",
                      in_quotes(label), in_quotes(column), option("two-mode")));
    }
  }
  return shared == grid.rows.size() && shared == grid.columns.size();
}

// Users and items may have the same numbers. A filled diagonal then holds ratings, and not loops.
void ask_about_square_ratings(const Input& input, const Sniffed& sniffed, const Grid& grid) {
  const std::array<std::string_view, 2> kinds{sniffed.top[sniffed.titles][0], "item"};
  if (input.options.two_mode || Headings(kinds).two_mode_ends().empty()) return;
  const Records& records = grid.parsed.records;
  for (std::size_t record = 0; record < records.sources.size(); ++record) {
    const std::string_view row = grid.rows.names()[records.sources[record]];
    if (!to_count(row) || row != grid.columns.names()[records.targets[record]]) continue;
    ask(input, sniffed, "the rows and columns have the same numbers, but may name different things",
        {option("two-mode"), option("one-mode")});
  }
}

}  // namespace

bool sniff_matrix(const Input& input) {
  if (!input.options.columns.empty() || !input.options.time_column.empty()) return false;
  const Sniffed sniffed = sniff(input);
  const Cells labels = column_labels(sniffed);
  if (labels.empty()) return is_bare_matrix(sniffed);
  if (lacks_row_labels(sniffed) || has_row_numbers_for_labels(sniffed)) return true;
  const TextRow& first = sniffed.top[sniffed.titles];
  const auto below = std::span(sniffed.top).subspan(sniffed.titles + 1);
  const auto holds_numbers = [](const TextRow& row) {
    return std::ranges::all_of(Cells(row.cells).subspan(1), is_number_or_missing);
  };
  // An empty corner and the same names along both sides make a matrix, whatever its cells hold.
  const auto is_column = [&](const TextRow& row) {
    return std::ranges::count(labels, row[0]) != 0;
  };
  if (first[0].empty() && below.size() >= 3 && !is_numeric(below[0][0]) &&
      below[0][0] == labels[0] && std::ranges::all_of(below.first(3), is_column))
    return true;
  if (labels.size() < 2 || (first[0].empty() ? std::ranges::none_of(below, holds_numbers)
                                             : below.empty() || !holds_numbers(below[0])))
    return false;

  std::set<std::string_view> columns(labels.begin(), labels.end());
  std::set<std::string_view> rows;
  for (const TextRow& row : below) rows.insert(row[0]);
  if (rows.size() != below.size()) return false;
  std::erase_if(rows, is_total);
  std::erase_if(columns, is_total);
  if (sniffed.whole ? rows == columns : std::ranges::includes(columns, rows)) return true;
  if (std::ranges::all_of(below, holds_numbers) && may_be_numbered_matrix(first, labels, below)) {
    ask(input, sniffed,
        fmt::format("this could be a matrix. If it lists edges, choose the ends with {}",
                    option("columns")),
        {option("from", "matrix")});
  }
  // An empty corner also tops the row numbers that pandas and R put beside an edge list.
  if (first[0].empty()) {
    return Headings(labels).named_ends().empty() &&
           std::ranges::none_of(rows, [](std::string_view label) { return !!to_count(label); });
  }
  if (std::ranges::any_of(first.cells, is_numeric) || std::ranges::any_of(rows, is_numeric) ||
      !std::ranges::all_of(below, holds_numbers) || !Headings(first.cells).ends().empty()) {
    return false;
  }
  // A cross table lacks the row of a top predator and the column of a plant.
  if (std::ranges::any_of(rows, [&](std::string_view label) { return columns.contains(label); })) {
    return true;
  }
  if (labels.size() >= 4 && below.size() >= 2) {
    ask(input, sniffed,
        fmt::format("this could be a matrix whose rows and columns name different things. If it "
                    "lists edges, choose the ends with {}; if nodes, give it to {}",
                    option("columns"), option("attributes")),
        {option("from", "matrix")});
  }
  return false;
}

Parsed parse_matrix(const Input& input) {
  Sniffed sniffed = sniff(input);
  const Cells labels = column_labels(sniffed);
  const std::size_t first = labels.empty() || lacks_row_labels(sniffed) ? 0 : 1;
  sniffed.set_header(!labels.empty(), input);
  Grid grid = with_decimal_mark(input, sniffed, first, ~std::size_t{0}, [&](DecimalMark mark) {
    return read_grid(input, sniffed, labels, first, mark);
  });
  Parsed& parsed = grid.parsed;
  Records& records = parsed.records;
  if (std::ranges::all_of(records.weights, [](double weight) { return weight == 1; })) {
    records.weights = Buffer<double>();
  }
  const bool rows_are_columns = input.options.two_mode != true &&
                                grid.rows.size() == grid.columns.size() &&
                                has_row_numbers_for_labels(sniffed);
  if (rows_are_columns) {
    parsed.remarks.push_back(
        fmt::format("the numbered rows are named as the columns are (see {})", option("two-mode")));
  }
  if (input.options.two_mode ? *input.options.two_mode
                             : !rows_are_columns && !is_one_mode(input, grid)) {
    const Node left = grid.rows.size();
    parsed.ids = std::move(grid.rows).take_names();
    for (Node column = 0; column < grid.columns.size(); ++column) {
      parsed.ids.push_back(grid.columns.names()[column]);
    }
    parsed.set_sides(left);
    for (Node& target : records.targets) target += left;
    records.direction = Direction::undirected;
  } else {
    ask_about_square_ratings(input, sniffed, grid);
    std::vector<Node> nodes(grid.rows.size());
    for (Node row = 0; row < grid.rows.size(); ++row) {
      nodes[row] = rows_are_columns ? row : grid.columns.intern(grid.rows.names()[row]);
    }
    for (Node& source : records.sources) source = nodes[source];
    parsed.ids = std::move(grid.columns).take_names();
    records.direction = Direction::directed;
    records.undirected_if_mirrored = true;
  }
  return std::move(parsed);
}

}  // namespace nodekin::io
