// Edge lists: one edge a row, in any dialect.
//
// Pieces of the text are parsed in parallel, straight into the final arrays, each at the place that
// its count of lines reserves. Rows that hold no edge leave gaps, which are closed afterwards.

#include <fmt/format.h>

#include <algorithm>
#include <exception>

#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "graph/placing.hpp"
#include "io/delimited/edge_rows.hpp"
#include "io/delimited/numbers.hpp"
#include "io/delimited/odd_names.hpp"
#include "io/delimited/parsers.hpp"
#include "io/delimited/whole_list.hpp"
#include "io/scanner.hpp"

namespace nodekin::io {
namespace {

// Throws the error of the earliest bad row, whichever thread meets one first.
std::vector<PieceResult> read_pieces(EdgeTable& table, const std::vector<Piece>& pieces,
                                     Numbering& numbering) {
  const Context& context = table.input.context;
  std::vector<PieceResult> results(pieces.size());
  std::vector<std::exception_ptr> errors(pieces.size());
  std::vector batches(std::min<std::size_t>(thread_count(context), pieces.size()) + 1,
                      Numbering::Batch(numbering));
  const auto read = [&](Chunk chunk) {
    try {
      results[chunk.begin] = read_piece(table, pieces[chunk.begin], batches[chunk.worker]);
    } catch (...) {
      errors[chunk.begin] = std::current_exception();
      throw;
    }
  };
  try {
    parallel_for(context, pieces.size(), 1, read, "reading");
  } catch (...) {
    for (const std::exception_ptr& error : errors) {
      if (error) std::rethrow_exception(error);
    }
    throw;
  }
  return results;
}

// What a database shell prints below its result: (3 rows), or (3 rows affected).
bool is_row_count(std::string_view text) {
  text = trimmed(text);
  if (!text.starts_with('(') || !text.ends_with(')')) return false;
  text.remove_prefix(1);
  return to_count(take_word(text)) && take_word(text).starts_with("row");
}

// The last row may hold totals, or a note below an empty row. It is no edge if it lacks an end or
// is text below numbers; otherwise it may be one, so it stays and the user is shown it.
void drop_footer(const Input& input, Sniffed& sniffed, Layout& layout) {
  constexpr std::string_view padding = " \t\r\n,;";
  const std::size_t end = sniffed.body.find_last_not_of(padding);
  if (end == std::string_view::npos) return;
  const std::size_t start = sniffed.body.find_last_of("\r\n", end);
  if (start == std::string_view::npos) return;
  const std::string_view last = sniffed.body.substr(start + 1);
  TextRow row;
  if (std::ranges::count(last, '"') % 2 != 0 || !Rows(input, last, sniffed.dialect).next(row))
    return;

  const std::size_t above = sniffed.body.find_last_not_of(padding, start);
  if (above == std::string_view::npos) return;
  const std::string_view gap = sniffed.body.substr(above, start + 1 - above);
  const bool total = is_total(row[0]);
  const bool apart = std::ranges::count(gap, sniffed.body[start]) > 1 && !is_numeric(row[0]);
  const std::size_t column = total ? 0 : layout.ends.source;
  const bool no_edge = row[layout.ends.source].empty() || row[layout.ends.target].empty() ||
                       (sniffed.is_numeric_column(column) && !is_numeric(row[column]));
  if (((total || apart) && no_edge) || is_row_count(row.text)) {
    sniffed.body = sniffed.body.substr(0, start);
    layout.remarks.push_back(total ? "a row of totals skipped"
                                   : fmt::format("the footer {} skipped", in_quotes(row.text)));
  } else if (total || apart) {
    layout.remarks.push_back(fmt::format("the last row, {}, is an edge", in_quotes(row.text)));
  }
}

EdgeRows read_edges(const Input& input, const Sniffed& sniffed, const Layout& layout,
                    DecimalMark mark) {
  const std::vector<Piece> pieces = cut_into_pieces(input, sniffed);
  const std::size_t rows = pieces.empty() ? 0 : pieces.back().first_row + pieces.back().most_rows;
  input.require_size(sniffed.body, 0, rows);
  EdgeTable table{input, sniffed, layout, mark, {}};
  Records& records = table.records;
  records.sources.resize(rows);
  records.targets.resize(rows);
  if (layout.weight) records.weights.resize(rows);
  if (layout.time) records.times.resize(rows);
  if (layout.type) table.types.resize(rows);

  Numbering numbering(sniffed.body.size(), input.context);
  const std::vector<PieceResult> results = read_pieces(table, pieces, numbering);
  std::vector<Stretch> filled;
  RowCounts counts;
  bool weights_stated = false;
  for (const PieceResult& result : results) {
    filled.push_back({pieces[filled.size()].first_row, result.records});
    counts.add(result.counts);
    weights_stated = weights_stated || result.weights_stated;
  }
  const auto close = [&](auto&... arrays) { (close_gaps(arrays, filled, input.context), ...); };
  close(records.sources, records.targets, records.weights, records.times, table.types);
  if (layout.dictionary && !weights_stated) records.weights = Buffer<double>();
  Parsed parsed{.ids = numbering.finish(records, input.context)};
  parsed.records = std::move(records);
  if (!input.options.two_mode.value_or(layout.ends.two_mode))
    merge_notations(parsed, input.context);
  return {std::move(parsed), std::move(table.types), counts};
}

}  // namespace

Parsed parse_edge_list(const Input& input) {
  Sniffed sniffed = sniff(input);
  Layout layout = find_layout(input, sniffed);
  drop_footer(input, sniffed, layout);
  const auto read = [&](DecimalMark mark) { return read_edges(input, sniffed, layout, mark); };
  Parsed parsed = settle_edge_list(
      input, sniffed, layout,
      layout.weight ? with_decimal_mark(input, sniffed, *layout.weight, *layout.weight, read)
                    : read(DecimalMark::unknown));
  if (parsed.ids.empty()) {
    input.fail(parsed.skipped == 0
                   ? "it has a header but no edges"
                   : fmt::format("no row has a weight; {} ignores weights", option("unweighted")));
  }
  return parsed;
}

}  // namespace nodekin::io
