// Without a header, a matrix, an adjacency list or a table with an index would pass for edges with
// extra columns. Where the first rows look like one of those, the user is asked.
#include "io/delimited/other_shapes.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/delimited/cells.hpp"
#include "io/scanner.hpp"

namespace nodekin::io {
namespace {

// pandas writes its index even without a header. A path or ring may also list each node in turn,
// but then the next column follows the first, or the third is one constant weight.
void refuse_row_numbers(const Input& input, const Sniffed& sniffed) {
  constexpr std::size_t least_rows = 10;
  const auto sample = sniffed.sample();
  const TextRow& first = sample[0];
  const bool as_written = first.text.starts_with('"') ||
                          (first[0] == "0" && sniffed.dialect.separator != Dialect::blanks);
  if (sniffed.width() < 3 || sample.size() < least_rows || !as_written || !sniffed.counts_rows())
    return;
  const bool alike = std::ranges::all_of(sample, [](const TextRow& row) {
    return (to_count(row[1]) && to_count(row[2])) || (!is_numeric(row[1]) && !is_numeric(row[2]));
  });
  const bool constant =
      std::ranges::all_of(sample, [&](const TextRow& row) { return row[2] == first[2]; });
  const bool path =
      std::ranges::equal(sample.first(sample.size() - 1), sample.subspan(1),
                         [](const TextRow& row, const TextRow& next) { return row[1] == next[0]; });
  if (!alike || constant || path) return;
  input.fail(
      fmt::format("the first column counts the rows. If it is an index, use --columns 2,3{}; if it "
                  "holds nodes, --from edgelist",
                  sniffed.width() > 3 ? ",4" : ""));
}

// Whether these are the rows of a square matrix with a zero diagonal, from column `first` on.
bool is_hollow_square(const Sniffed& sniffed, std::span<const TextRow> rows, std::size_t first) {
  const std::size_t size = sniffed.width() - first;
  return (sniffed.whole ? rows.size() == size : rows.size() <= size) &&
         std::ranges::all_of(rows,
                             [&](const TextRow& row) { return to_number(row[first++]) == 0; });
}

void refuse_matrices(const Input& input, const Sniffed& sniffed) {
  const auto sample = sniffed.sample();
  const std::size_t width = sniffed.width();
  if (width > 4 &&
      (is_hollow_square(sniffed, sample, 1) ||
       (counts_from_zero(sample[0].cells) && is_hollow_square(sniffed, sample.subspan(1), 0)))) {
    input.fail(
        "this looks like a matrix with labels on one side only; save it with both or neither, or "
        "use --from edgelist");
  }
  const auto all_ids = [](const TextRow& row) {
    return std::ranges::all_of(row.cells, [](auto cell) { return to_count(cell).has_value(); });
  };
  if (sniffed.whole && sample.size() == 2 && width > 5 && std::ranges::all_of(sample, all_ids)) {
    input.fail("this looks like an edge a column; save it transposed, or use --from edgelist");
  }
  const bool square = sniffed.whole && sample.size() == width && sniffed.is_numeric_column(0);
  if ((square && (width > 4 || (width == 3 && is_hollow_square(sniffed, sample, 0)))) ||
      (width > 20 && sniffed.is_numeric_column(0))) {
    input.fail("this could be a matrix or an edge list; use --from matrix or --from edgelist");
  }
}

}  // namespace

void refuse_other_shapes(const Input& input, const Sniffed& sniffed) {
  const auto sample = sniffed.sample();
  if (sample.empty()) return;
  const TextRow& first = sample[0];
  if (first[1] == "->" || first[1] == "--") {
    input.fail(first.text, "an arrow stands between the ends; use --columns 1,3");
  }
  if (input.extension() == "sif" && sniffed.width() >= 3) {
    input.fail(first.text,
               "in a SIF file a relation stands between the ends; use --columns 1,3 if each row "
               "has one target");
  }
  if (first[0].starts_with('(') && first[0].find(')') == std::string_view::npos) {
    input.fail(first.text,
               "the row has tuples; remove the brackets, or quote a name that has them");
  }
  const auto uneven = std::ranges::find_if(sample, [&](const TextRow& row) {
    return sniffed.width() > 3 && row.size() != sniffed.width() &&
           sniffed.dialect.separator == Dialect::blanks;
  });
  if (uneven != sample.end()) {
    input.fail(uneven->text,
               "the rows differ in length. For neighbours by row use --from adjlist or --from "
               "metis; for edges, quote names that have spaces, or use --columns");
  }
  refuse_matrices(input, sniffed);
  refuse_row_numbers(input, sniffed);
}

}  // namespace nodekin::io
