// A data frame of edges, which goes through the stages of delimited text from the ends on.
#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <deque>
#include <numeric>
#include <tuple>

#include "core/parallel.hpp"
#include "io/delimited/odd_names.hpp"
#include "io/delimited/whole_list.hpp"
#include "io/frames/column_view.hpp"
#include "io/node_files/pair_columns.hpp"
#include "io/node_resolver.hpp"
#include "io/numbering.hpp"
#include "io/scanner.hpp"
#include "io/spellings.hpp"
#include "nodekin/columns.hpp"

namespace nodekin::io {
namespace {

// A frame's header and first rows, as the sniffer would have found them in a file.
Sniffed sniff_frame(const DataFrame& head) {
  if (head.columns.size() < 2) throw Error("a table needs two or more columns");
  Sniffed sniffed{.header = {head.header.begin(), head.header.end()}, .header_is_known = true};
  sniffed.top.resize(std::min(ColumnView(head.columns[0]).size(), sample_rows));
  for (const DataColumn& column : head.columns) {
    const ColumnView cells(column);
    for (std::size_t index = 0; index < sniffed.top.size(); ++index) {
      TextRow& row = sniffed.top[index];
      row.cells.push_back(
          row.unescaped.emplace_front(index < cells.size() ? cells.text(index) : ""));
    }
  }
  sniffed.whole = sniffed.top.size() < sample_rows;
  if (sniffed.top.empty()) sniffed.top.emplace_back().cells.assign(head.columns.size(), "0");
  return sniffed;
}

// A frame holds its own header as a row if it was loaded without one, or with a title as one.
void refuse_header_among_rows(const Input& input, const Sniffed& sniffed) {
  const TextRow* header = input.options.columns.empty() ? find_late_header(sniffed) : nullptr;
  if (header == nullptr) return;
  input.fail(
      fmt::format("row {}, counted from 0, looks like the header; load the table with that row as "
                  "its header or, if it is an edge, choose the ends with {}",
                  header - sniffed.sample().data(), option("columns")));
}

// Gives each name of a chunk its code. Returns false if one is missing.
template <class RowAt>
bool encode_names(const ColumnView& cells, Chunk chunk, const RowAt& row_at,
                  Numbering::Batch& batch, Node* codes) {
  std::deque<std::string> texts;  // A batch refers to its names until it is flushed.
  bool complete = true;
  for (std::size_t record = chunk.begin; record < chunk.end && complete; ++record) {
    const std::size_t row = row_at(record);
    if (cells.holds_integers() && batch.add_number(cells.integer(row), codes[record])) continue;
    const std::string_view name =
        cells.holds_strings() ? cells.string(row) : texts.emplace_back(cells.text(row));
    complete = !name.empty();
    if (complete) batch.add(name, codes[record]);
  }
  batch.flush();
  return complete;
}

// `row_at(record)` is the row of the frame that each of `count` records comes from.
template <class RowAt>
void take_ends(const Input& input, const Sniffed& sniffed, const Ends& ends,
               std::span<const DataColumn> columns, std::size_t count, const RowAt& row_at,
               Parsed& parsed) {
  const Context& context = input.context;
  Numbering numbering(16 * count, context);
  std::vector batches(thread_count(context), Numbering::Batch(numbering));
  for (const std::size_t column : {ends.source, ends.target}) {
    const ColumnView cells(columns[column]);
    Buffer<Node>& codes = column == ends.source ? parsed.records.sources : parsed.records.targets;
    codes.resize(count);
    std::atomic<bool> complete = true;
    parallel_for(context, count, frame_rows_per_chunk, [&](Chunk chunk) {
      if (!encode_names(cells, chunk, row_at, batches[chunk.worker], codes.data()))
        complete = false;
    });
    for (std::size_t record = 0; !complete; ++record) {
      if (!cells.text(row_at(record)).empty()) continue;
      input.fail(fmt::format("row {}, counted from 0, lacks a node in {}; {} leaves such rows out",
                             row_at(record), sniffed.column_name(column),
                             option("missing-node", "skip")));
    }
  }
  parsed.ids = numbering.finish(parsed.records, context);
}

ColumnRoles roles_in(const Layout& layout) {
  ColumnRoles roles{layout.ends.source, layout.ends.target, layout.weight, layout.time};
  for (const auto column : {layout.type, layout.link_mark}) {
    if (column) roles.others.push_back(*column);
  }
  roles.two_mode = layout.ends.two_mode;
  return roles;
}

// The length that the columns with a role share.
std::size_t count_frame_rows(const Layout& layout, std::span<const DataColumn> columns) {
  const std::size_t rows = columns.empty() ? 0 : ColumnView(columns[layout.ends.source]).size();
  for (const auto column : {std::optional(layout.ends.target), layout.weight, layout.time,
                            layout.type, layout.link_mark}) {
    if (column && ColumnView(columns[*column]).size() != rows) {
      throw Error("a table's columns must all have the same length");
    }
  }
  return rows;
}

// Marks the rows that `--missing-node skip` leaves out, and returns their number.
std::size_t mark_endless_rows(const Input& input, const Ends& ends,
                              std::span<const DataColumn> columns, std::vector<bool>& marks) {
  if (input.options.missing_node != MissingNode::skip) return 0;
  parallel_each(serial(input.context), marks.size(), frame_rows_per_chunk, [&](std::size_t row) {
    marks[row] = skips_node(input, ColumnView(columns[ends.source]).text(row)) ||
                 skips_node(input, ColumnView(columns[ends.target]).text(row));
  });
  return std::ranges::count(marks, true);
}

Parsed parse_frame(const Input& input, const Sniffed& sniffed, const Layout& layout,
                   std::span<const DataColumn> columns) {
  if (columns.size() != sniffed.width()) throw Error("the columns are not those of the header");
  const std::size_t rows = count_frame_rows(layout, columns);
  input.require_size({}, 0, rows);
  EdgeRows found;
  Records& records = found.parsed.records;
  RowCounts& counts = found.counts;
  std::vector<bool> left_out(rows);
  counts.endless = mark_endless_rows(input, layout.ends, columns, left_out);
  if (layout.time) {
    records.times = to_numbers(ColumnView(columns[*layout.time]), input.context,
                               [&](std::size_t row, std::string_view cell) {
                                 return left_out[row] ? 0 : read_time(input, {}, cell);
                               });
    for (std::size_t row = 0; row < rows; ++row) {
      if (!left_out[row] && !counts.keeps(input, layout, records.times[row])) left_out[row] = true;
    }
  }
  const auto is_left_out = [&](std::size_t row) -> bool { return left_out[row]; };
  if (layout.weight) {
    std::tie(records.weights, counts.unweighted) =
        to_weights(input, ColumnView(columns[*layout.weight]), is_left_out);
  }
  const std::size_t count = rows - counts.left_out();
  Buffer<Node> kept(count == rows ? 0 : rows);  // Each record's row, if some rows are skipped.
  if (!kept.empty()) {
    std::iota(kept.begin(), kept.end(), 0);
    drop_rows(
        rows,
        [&](std::size_t row) {
          return is_left_out(row) || (layout.weight && std::isnan(records.weights[row]));
        },
        kept, records.times, records.weights);
  }
  const auto row_at = [&](std::size_t record) { return count == rows ? record : kept[record]; };
  take_ends(input, sniffed, layout.ends, columns, count, row_at, found.parsed);
  for (const std::size_t end : {0, 1}) {
    const ColumnView cells(columns[end == 0 ? layout.ends.source : layout.ends.target]);
    records.id_types.at(end) = cells.holds_strings() ? IdType::text : IdType::number;
  }
  const auto for_each_cell = [&](std::optional<std::size_t> column, const auto& visit) {
    parallel_each(serial(input.context), column ? count : 0, frame_rows_per_chunk,
                  [&](std::size_t record) {
                    visit(trimmed(ColumnView(columns[*column]).text(row_at(record))));
                  });
  };
  for_each_cell(layout.type,
                [&](auto cell) { found.directions.push_back(read_direction(input, {}, cell)); });
  for_each_cell(layout.link_mark, [&](auto cell) { counts.see_mark(cell); });
  return settle_edge_list(input, sniffed, layout, std::move(found));
}

// Checks the question's offers by reading the frame's first rows with each.
[[noreturn]] void throw_for_frame(const Question& question, const Input& input,
                                  const Sniffed& sniffed) {
  std::vector<Names> texts(sniffed.width());
  std::vector<DataColumn> columns;
  for (Names& cells : texts) {
    for (const TextRow& row : sniffed.sample()) cells.push_back(row[columns.size()]);
    columns.push_back({Strings{cells.offsets, {cells.bytes.data(), cells.bytes.size()}}});
  }
  throw_with_offers(question, input.options, [&](const ReadOptions& offered) {
    const Input again{{}, input.name, offered, input.context};
    parse_frame(again, sniffed, find_layout(again, sniffed), columns);
  });
}

}  // namespace
}  // namespace nodekin::io

namespace nodekin {

struct FrameReader::State {
  DataFrame head;  // Only its name and header, which `sniffed` refers to.
  ReadOptions options;
  io::Sniffed sniffed;
  io::Layout layout;
};

FrameReader::FrameReader(const DataFrame& head, const ReadOptions& options,
                         const Context& context) {
  const auto state = std::make_shared<State>(State{head, options});
  state->sniffed = io::sniff_frame(state->head);
  state->head.columns.clear();
  // A frame is known to list edges, so it is not checked for the other shapes of text.
  state->options.format = "edgelist";
  const io::Input input{{}, head.name, state->options, context};
  io::refuse_header_among_rows(input, state->sniffed);
  try {
    state->layout = io::find_layout(input, state->sniffed);
  } catch (const io::Question& question) {
    io::throw_for_frame(question, input, state->sniffed);
  }
  state_ = state;
}

ColumnRoles FrameReader::roles() const { return io::roles_in(state_->layout); }

Graph FrameReader::read(std::span<const DataColumn> columns, const Context& context,
                        const std::function<void()>& release) const {
  const io::Input input{{}, state_->head.name, state_->options, context};
  try {
    io::Parsed parsed = io::parse_frame(input, state_->sniffed, state_->layout, columns);
    if (release) release();
    io::refuse_rounded_ids(parsed.ids, input);
    io::merge_spellings(parsed, context);
    return io::build_from_memory(input, std::move(parsed));
  } catch (const io::Question& question) {
    io::throw_for_frame(question, input, state_->sniffed);
  }
}

ColumnRoles choose_pair_columns(const DataFrame& head, const Graph& graph, const Context& context) {
  const ReadOptions options;
  std::optional<io::NodeResolver> resolver;  // Headings mostly make it needless.
  const io::Ends ends = io::find_pair_columns(
      {{}, head.name, options, context}, io::sniff_frame(head), graph, [&](std::string_view name) {
        if (!resolver) resolver.emplace(graph, context);
        return resolver->peek(name).has_value();
      });
  return {
      .source = ends.source, .target = ends.target, .two_mode = ends.two_mode && graph.two_mode()};
}

}  // namespace nodekin
