#include "io/delimited/edge_rows.hpp"

#include <fmt/format.h>

#include <functional>

#include "core/wording.hpp"
#include "io/delimited/odd_names.hpp"
#include "io/delimited/plain_row.hpp"

namespace nodekin::io {
namespace {

// The text after 'weight': in a Python or JSON dictionary, without a wrapper such as np.float64().
std::optional<std::string_view> weight_in_dictionary(std::string_view dictionary) {
  const std::size_t key = std::min(dictionary.find("'weight':"), dictionary.find("\"weight\":"));
  if (key == std::string_view::npos) return std::nullopt;
  std::string_view value = dictionary.substr(dictionary.find(':', key) + 1);
  value = trimmed(value.substr(0, value.find_first_of(",})")));
  value.remove_prefix(value.find('(') + 1);
  return value.size() >= 2 && value[0] == '\'' ? value.substr(1, value.size() - 2) : value;
}

class PieceReader {
 public:
  PieceReader(EdgeTable& table, const Piece& piece, Numbering::Batch& batch)
      : table_(&table), batch_(&batch), first_(piece.first_row), rest_(piece.text) {}

  PieceResult read() {
    const Layout& layout = table_->layout;
    const Dialect& dialect = table_->sniffed.dialect;
    const bool plain =
        layout.ends.source == 0 && layout.ends.target == 1 && layout.weight.value_or(2) == 2 &&
        !layout.time && !layout.type && !layout.dictionary && !dialect.doubled &&
        table_->input.options.missing_node != MissingNode::skip &&
        table_->mark != DecimalMark::comma && table_->sniffed.width() == (layout.weight ? 3 : 2) &&
        std::string_view(" \t,;|").find(dialect.separator) != std::string_view::npos;
    std::forward_list<std::string> unescaped;  // Names must outlive the batch.
    for (TextRow row; !rest_.empty();) {
      if (plain) read_plain_rows();
      Rows rows(table_->input, rest_, dialect);
      if (rows.next(row)) {
        // Lists of numbers, SNAP's among them, have the odd row with a space for its tab.
        if (row.size() == 1 && dialect.separator == '\t' &&
            row.text.find_first_not_of("0123456789. ") == std::string_view::npos) {
          Rows(table_->input, row.text, {}).next(row);
        }
        read_row(row);
      }
      unescaped.splice_after(unescaped.before_begin(), row.unescaped);
      result_.counts.comments += rows.comments();
      rest_ = rows.rest();
    }
    batch_->flush();
    return result_;
  }

 private:
  void read_plain_rows() {
    const Sniffed& sniffed = table_->sniffed;
    Records& records = table_->records;
    const bool weighted = table_->layout.weight.has_value();
    const char* end = rest_.data() + rest_.size();
    const PlainRowReader reader(sniffed.dialect.separator, weighted, end);
    const std::string_view heading = sniffed.header.empty() ? "" : sniffed.header[0];
    const auto enter = [batch = batch_](const PlainName& name, Node& code) {
      if (!batch->add_number(name.number, code)) batch->add(name.text, code);
    };
    std::size_t index = first_ + result_.records;
    const char* place = rest_.data();
    PlainRow row;
    while (const char* next = reader.read(place, row)) {
      if (row.source.number == PlainName::no_number && row.source.text == heading) break;
      enter(row.source, records.sources[index]);
      enter(row.target, records.targets[index]);
      if (weighted) records.weights[index] = row.weight;
      ++index;
      place = next;
    }
    result_.records = index - first_;
    rest_ = {place, end};
  }

  void read_row(const TextRow& row) {
    const Layout& layout = table_->layout;
    const std::string_view source = row[layout.ends.source];
    const std::string_view target = row[layout.ends.target];
    if (row.cells == table_->sniffed.header && !is_numeric(source)) {
      ++result_.counts.repeated_headers;
      return;
    }
    if (skips_node(table_->input, source) || skips_node(table_->input, target)) {
      ++result_.counts.endless;
      return;
    }
    if (source.empty() || target.empty() || row.size() > layout.most_cells.value_or(row.size())) {
      refuse(row);
    }
    Records& records = table_->records;
    const std::size_t index = first_ + result_.records;
    if (layout.time) {
      records.times[index] = read_time(table_->input, row.text, row[*layout.time]);
      if (!result_.counts.keeps(table_->input, layout, records.times[index])) return;
    }
    if (layout.weight) {
      const auto weight = weight_of(row, *layout.weight);
      if (!weight) {
        ++result_.counts.unweighted;
        return;
      }
      records.weights[index] = *weight;
    }
    if (layout.link_mark) result_.counts.see_mark(row[*layout.link_mark]);
    if (layout.type)
      table_->types[index] = read_direction(table_->input, row.text, row[*layout.type]);
    batch_->add(source, records.sources[index]);
    batch_->add(target, records.targets[index]);
    ++result_.records;
  }

  [[noreturn]] void refuse(const TextRow& row) const {
    const Layout& layout = table_->layout;
    const bool headed = !table_->sniffed.header.empty();
    const std::string other =
        headed ? "" : "; for neighbours by row use " + option("from", "adjlist");
    if (row[layout.ends.source].empty() || row[layout.ends.target].empty()) {
      table_->input.fail(
          row.text,
          fmt::format("an edge needs two ends, but the row is {}; {} leaves such rows out{}",
                      in_quotes(row.text), option("missing-node", "skip"), other));
    }
    table_->input.fail(
        row.text,
        fmt::format("the row has {} but {} {}; quote any name that holds the separator, "
                    "or choose with {}{}",
                    counted(row.size(), "cell"), headed ? "the header has" : "others have",
                    table_->sniffed.width(), option("columns"), other));
  }

  std::optional<double> weight_of(const TextRow& row, std::size_t column) {
    std::string_view cell = row[column];
    if (table_->layout.dictionary && cell.starts_with('{')) {
      const auto value = weight_in_dictionary(cell);
      if (!value) return 1;
      cell = *value;
    }
    result_.weights_stated = true;
    if (const auto number = to_number(cell, table_->mark)) return number;
    if (!table_->input.options.skip_missing_weights && !to_number(cell) && to_time(cell)) {
      table_->input.fail(
          row.text, fmt::format("the weight {} is a date; use {} or {}", in_quotes(cell),
                                option("time", std::to_string(column + 1)), option("unweighted")));
    }
    return read_weight(table_->input, row.text, cell, table_->mark);
  }

  EdgeTable* table_;
  Numbering::Batch* batch_;
  std::size_t first_;
  std::string_view rest_;
  PieceResult result_;
};

}  // namespace

PieceResult read_piece(EdgeTable& table, const Piece& piece, Numbering::Batch& batch) {
  return PieceReader(table, piece, batch).read();
}

}  // namespace nodekin::io
