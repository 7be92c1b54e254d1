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
#include "io/delimited/edge_cells.hpp"
#include "io/delimited/edge_rows.hpp"
#include "io/delimited/numbers.hpp"
#include "io/delimited/parsers.hpp"
#include "io/scanner.hpp"

namespace nodekin::io {
namespace {

// Throws the error of the earliest bad row, whichever thread meets one first.
std::vector<PieceTally> read_pieces(EdgeTable& table, const std::vector<Piece>& pieces,
                                    Numbering& numbering) {
  const Context& context = table.input.context;
  std::vector<PieceTally> tallies(pieces.size());
  std::vector<std::exception_ptr> errors(pieces.size());
  std::vector batches(std::min<std::size_t>(thread_count(context), pieces.size()) + 1,
                      Numbering::Batch(numbering));
  const auto read = [&](Chunk chunk) {
    try {
      tallies[chunk.begin] = read_piece(table, pieces[chunk.begin], batches[chunk.worker]);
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
  return tallies;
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

Parsed read_edges(const Input& input, const Sniffed& sniffed, const Layout& layout,
                  DecimalMark mark, Buffer<Direction>& types) {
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
  const std::vector<PieceTally> tallies = read_pieces(table, pieces, numbering);
  std::vector<Stretch> filled;
  PieceTally total;
  for (const PieceTally& tally : tallies) {
    filled.push_back({pieces[filled.size()].first_row, tally.records});
    total.skipped += tally.skipped;
    total.comments += tally.comments;
    total.repeated_headers += tally.repeated_headers;
    total.weights_stated = total.weights_stated || tally.weights_stated;
  }
  const auto close = [&](auto&... arrays) { (close_gaps(arrays, filled, input.context), ...); };
  close(records.sources, records.targets, records.weights, records.times, table.types);
  if (layout.dictionary && !total.weights_stated) records.weights = Buffer<double>();

  Parsed parsed{.ids = numbering.finish(records, input.context), .skipped = total.skipped};
  parsed.remarks = layout.remarks;
  if (total.comments != 0) {
    parsed.remarks.push_back(counted(total.comments, "comment") + " among the rows skipped");
  }
  if (total.repeated_headers != 0) {
    parsed.remarks.push_back(counted(total.repeated_headers, "repeated header") + " skipped");
  }
  parsed.records = std::move(records);
  types = std::move(table.types);
  return parsed;
}

// Some lists open with their numbers of nodes and edges, which would pass for one more edge. In a
// short list the match may be chance.
void refuse_row_of_counts(const Input& input, const Sniffed& sniffed, const Parsed& parsed) {
  if (!sniffed.header.empty() || !input.options.format.empty()) return;
  const TextRow& first = sniffed.sample()[0];
  const std::uint64_t edges = parsed.records.sources.size() - 1;
  // The counts may themselves have been taken for two more nodes.
  const std::uint64_t extra_nodes = parsed.ids.size() - to_count(first[0]).value_or(0);
  if (first.size() == 2 && edges >= 20 && to_count(first[1]) == edges && extra_nodes <= 2) {
    input.fail(first.text,
               "this row seems to count the nodes and edges; remove it, or use --from edgelist if "
               "it is an edge");
  }
}

// A header of unknown words above text is not seen as one, unless the options name its columns.
bool options_name_columns(const ReadOptions& options, const Sniffed& sniffed) {
  const auto names_one = [&](const std::string& given) {
    return !given.empty() && !to_count(trimmed(given)) &&
           !Headings(sniffed.top[sniffed.titles].cells).find(heading_key(given)).empty();
  };
  return names_one(options.time_column) || std::ranges::any_of(options.columns, names_one);
}

}  // namespace

Parsed parse_edge_list(const Input& input) {
  Sniffed sniffed = sniff(input);
  if (sniffed.header.empty() && options_name_columns(input.options, sniffed)) {
    sniffed.set_header(true, input);
  }
  Layout layout = find_layout(input, sniffed);
  drop_footer(input, sniffed, layout);
  const std::size_t weight = layout.weight.value_or(0);
  Buffer<Direction> types;
  Parsed parsed = with_decimal_mark(input, sniffed, weight, weight, [&](DecimalMark mark) {
    return read_edges(input, sniffed, layout, mark, types);
  });
  if (parsed.ids.empty()) {
    input.fail(parsed.skipped == 0 ? "it has a header but no edges"
                                   : "no row has a weight; --unweighted ignores weights");
  }
  refuse_row_of_counts(input, sniffed, parsed);
  finish_edges(input, layout, types, parsed);
  return parsed;
}

}  // namespace nodekin::io
