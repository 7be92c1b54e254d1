// UCINET's data language (DL), after its reference manual. A file describes one or more matrices,
// cell by cell or as lists of ties. Row i and column j make the arc i → j.
//
// The graph is undirected if the matrix is symmetric, and two-mode if its rows and its columns are
// different things. Of several matrices one is read, since each is a relation of its own.
#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "io/graph_formats/common.hpp"
#include "io/graph_formats/dl_header.hpp"
#include "io/graph_formats/parsers.hpp"
#include "io/interner.hpp"

namespace nodekin::io {
namespace {

class DlReader {
 public:
  explicit DlReader(const Input& input)
      : input_(&input), header_(read_dl_header(input)), rest_(header_.data) {}

  Parsed read() && {
    header_.matrix_labels.resize(header_.matrices);
    chosen_ = choose_graph(*input_, header_.matrix_labels);
    if (header_.format == DlFormat::edge_list || header_.format == DlFormat::node_list) {
      read_lists();
    } else {
      read_matrices();
    }
    return finish();
  }

 private:
  [[nodiscard]] bool is_half() const {
    return header_.format == DlFormat::upper_half || header_.format == DlFormat::lower_half;
  }

  // UCINET writes a missing value as 1E+38.
  void add_tie(Pair ends, std::string_view cell) {
    if (cell.size() > 3 && to_number(cell).value_or(0) >= 1e37) {
      if (!input_->options.build.unweighted) parsed_.add(0, 0, input_->weight("", cell));
    } else {
      add_cell(*input_, parsed_, ends, cell);
    }
  }

  [[nodiscard]] Node index_of(std::string_view item, const DlAxis& axis) const {
    const std::uint64_t number = to_count(item).value_or(0);
    if (number - 1 < axis.size) return static_cast<Node>(number - 1);
    input_->fail(item, fmt::format("expected a number from 1 to {}, but found {}; names among the "
                                   "data need LABELS EMBEDDED in the header",
                                   axis.size, in_quotes(item)));
  }

  std::string_view take_value() {
    check_stop(input_->context);
    const auto item = take_dl_item(*input_, rest_);
    if (!item) input_->fail(rest_, "the data ends before the header's size; is it cut short?");
    return *item;
  }

  // Rows may wrap, so line ends mean nothing here.
  void read_matrices() {
    if (header_.rows.size != header_.columns.size && (is_half() || !header_.diagonal)) {
      input_->fail("a half matrix, or one without its diagonal, must be square");
    }
    for (std::uint64_t matrix = 0; matrix < header_.matrices; ++matrix) {
      if (std::string_view after = rest_; matrix > 0 && take_dl_item(*input_, after) == "!") {
        rest_ = after;
      }
      const auto take_label = [&](DlAxis& axis, Node index) {
        const std::string_view label = take_value();
        if (matrix != chosen_) return;
        axis.labels.resize(index);
        axis.labels.push_back(label);
      };
      const bool has_heading =
          header_.columns.embedded && header_.format != DlFormat::counted_node_list;
      for (Node column = 0; has_heading && column < header_.columns.size; ++column) {
        take_label(header_.columns, column);
      }
      for (Node row = 0; row < header_.rows.size; ++row) {
        if (header_.rows.embedded) take_label(header_.rows, row);
        read_row(row, matrix == chosen_);
        if (row % 64 == 0) input_->require_size(rest_, 0, parsed_.records.sources.size());
      }
    }
    if (const auto extra = take_dl_item(*input_, rest_); extra && *extra != "!") {
      input_->fail(*extra, "there is more data than the header's size; check N, NM and LABELS");
    }
  }

  void read_row(Node row, bool kept) {
    if (header_.format == DlFormat::counted_node_list) {
      std::string_view word = take_value();
      for (auto left = take_count(*input_, word, "the number of ties"); left > 0; --left) {
        const Node column = index_of(take_value(), header_.columns);
        if (kept) parsed_.add(row, column);
      }
      return;
    }
    const Node first = header_.format == DlFormat::upper_half ? row : 0;
    const Node end = header_.format == DlFormat::lower_half ? row + 1 : header_.columns.size;
    for (Node column = first; column < end; ++column) {
      if (column == row && !header_.diagonal) continue;
      const std::string_view cell = take_value();
      if (kept) add_tie({row, column}, cell);
    }
  }

  // A row or a column of a list: its number, or with embedded labels its label.
  Node find_in_list(std::string_view item, DlAxis& axis, Interner& labels) const {
    if (!axis.embedded) return index_of(item, axis);
    const Node index = labels.intern(item);
    if (index == axis.labels.size()) axis.labels.push_back(item);
    if (index >= axis.size) {
      input_->fail(item, fmt::format("{} is one label more than the header's {}", in_quotes(item),
                                     axis.size));
    }
    return index;
  }

  [[nodiscard]] Interner listed_labels(const DlAxis& axis) const {
    Interner labels;
    for (const std::string_view label : axis.labels) {
      const Node count = labels.size();
      if (labels.intern(label) != count && axis.embedded) {
        input_->fail(label, fmt::format("the label {} is listed twice", in_quotes(label)));
      }
    }
    return labels;
  }

  // A line is a row and a column with perhaps a value, or a row and its columns. A line "!" ends a
  // matrix.
  void read_lists() {
    const bool apart = header_.two_mode || header_.rows.size != header_.columns.size;
    if (!apart && (header_.rows.embedded || header_.columns.embedded)) {
      header_.rows.embedded = true;
      header_.columns.labels.clear();
    }
    Interner row_labels = listed_labels(header_.rows);
    Interner column_labels = listed_labels(header_.columns);
    std::uint64_t matrix = 0;
    std::uint64_t count = 0;
    for (Lines lines(rest_, input_->context); auto line = lines.next_content();) {
      if (count++ % 4096 == 0) input_->require_size(*line, 0, parsed_.records.sources.size());
      if (*line == "!") {
        ++matrix;
        continue;
      }
      const auto first = take_dl_item(*input_, *line);
      if (!first) continue;
      if (matrix >= header_.matrices) input_->fail(*first, "there are more matrices than NM says");
      const Node row = find_in_list(*first, header_.rows, row_labels);
      while (const auto item = take_dl_item(*input_, *line)) {
        const Node column = apart ? find_in_list(*item, header_.columns, column_labels)
                                  : find_in_list(*item, header_.rows, row_labels);
        const std::string_view value =
            header_.format == DlFormat::edge_list ? take_tie_value(*line) : "1";
        if (matrix == chosen_) add_tie({row, column}, value);
      }
    }
    if (matrix + 1 < header_.matrices) {
      input_->fail("there are fewer matrices than NM says; a line with only ! ends each");
    }
    if (header_.rows.embedded) drop_unnamed(header_.rows);
    if (apart && header_.columns.embedded) drop_unnamed(header_.columns);
    if (!apart && header_.rows.embedded) header_.columns = header_.rows;
    header_.sized_apart = apart;
  }

  std::string_view take_tie_value(std::string_view& line) const {
    const std::string_view value = take_dl_item(*input_, line).value_or("1");
    if (const auto extra = take_dl_item(*input_, line)) {
      input_->fail(*extra, "a tie is two nodes and a value; a label with a space needs quotes");
    }
    return value;
  }

  // With embedded labels, the header's size is only an upper bound.
  void drop_unnamed(DlAxis& axis) {
    if (axis.labels.size() >= axis.size) return;
    parsed_.remarks.push_back(counted(axis.size - axis.labels.size(), "node") +
                              " without a label or a tie left out");
    axis.size = axis.labels.size();
  }

  // UCINET writes N for any square matrix, so the labels must tell whether it has two modes.
  [[nodiscard]] bool has_two_modes() const {
    const auto& rows = header_.rows.labels;
    const auto& columns = header_.columns.labels;
    if (header_.two_mode || header_.rows.size != header_.columns.size) return true;
    if (rows.empty() || columns.empty()) return header_.sized_apart && !is_half();
    if (rows == columns) return false;
    const Interner known = listed_labels(header_.rows);
    const auto is_row = [&](std::string_view label) { return known.find(label).has_value(); };
    if (!is_half() && std::ranges::none_of(columns, is_row)) return true;
    input_->fail("the rows and the columns share labels, but not all and in the same order");
  }

  // A node's id is its number along its axis.
  void add_nodes(const DlAxis& axis) {
    if (!axis.labels.empty() && axis.labels.size() != axis.size) {
      input_->fail(axis.labels[0],
                   fmt::format("there are {} for {}; a label with a space needs quotes",
                               counted(axis.labels.size(), "label"), counted(axis.size, "node")));
    }
    const Names numbers = numbered_names(axis.size, input_->context);
    for (Node node = 0; node < axis.size; ++node) {
      parsed_.ids.push_back(numbers[node]);
      parsed_.labels.push_back(axis.labels.empty() ? numbers[node] : axis.labels[node]);
    }
  }

  Parsed finish() {
    Records& records = parsed_.records;
    const bool two_mode = has_two_modes();
    add_nodes(two_mode || !header_.rows.labels.empty() ? header_.rows : header_.columns);
    if (two_mode) {
      add_nodes(header_.columns);
      parsed_.set_sides(header_.rows.size);
      for (Node& target : records.targets) target += header_.rows.size;
    }
    records.direction = two_mode || is_half() ? Direction::undirected : Direction::directed;
    records.undirected_if_mirrored = true;
    return std::move(parsed_);
  }

  const Input* input_;
  DlHeader header_;
  std::string_view rest_;
  std::size_t chosen_ = 0;
  Parsed parsed_;
};

}  // namespace

Parsed parse_dl(const Input& input) { return DlReader(input).read(); }

}  // namespace nodekin::io
