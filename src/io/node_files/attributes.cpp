// A file of nodes' attributes: delimited text with a header, and a row for each node.
#include "nodekin/attributes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "io/delimited/cells.hpp"
#include "io/delimited/headings.hpp"
#include "io/naming.hpp"
#include "io/node_files/id_column.hpp"
#include "io/node_files/node_file.hpp"
#include "io/node_files/node_table.hpp"
#include "io/scanner.hpp"

namespace nodekin {
namespace io {
namespace {

// None unless every filled cell is a number. Codes such as 007, and integers that a double would
// round, are text.
std::optional<Buffer<double>> numbers_in(const Names& cells, DecimalMark mark) {
  Buffer<double> numbers(cells.size(), std::numeric_limits<double>::quiet_NaN());
  bool any = false;
  for (std::size_t row = 0; row < cells.size(); ++row) {
    const std::string_view cell = cells[row];
    if (is_missing(cell) && lower_case(cell).find("inf") == std::string::npos) continue;
    const auto number = to_number(cell, mark);
    if (!number || cell[0] == '+' || (cell.size() > 1 && cell[0] == '0' && is_digit(cell[1])) ||
        (std::abs(*number) >= 0x1p53 && cell.find_first_of("eE") == std::string_view::npos)) {
      return std::nullopt;
    }
    numbers[row] = *number;
    any = true;
  }
  return any ? std::optional(std::move(numbers)) : std::nullopt;
}

// The like of 1,234 or 1.234 has two readings. The table's other numbers choose between them.
// Failing that, a point is a decimal point, and a column with commas stays the text that it is.
void infer_numbers(NodeTable& table, std::size_t id_column) {
  using Reading = std::optional<Buffer<double>>;
  std::vector<std::pair<Reading, Reading>> readings(table.columns.size());
  bool points = false;
  bool commas = false;
  for (std::size_t place = 0; place < readings.size(); ++place) {
    if (place == id_column) continue;
    const Names& cells = std::get<Names>(table.columns[place].values);
    auto& [by_point, by_comma] = readings[place];
    by_point = numbers_in(cells, DecimalMark::point);
    by_comma = numbers_in(cells, DecimalMark::comma);
    points = points || (by_point && !by_comma);
    commas = commas || (by_comma && !by_point);
  }
  for (std::size_t place = 0; place < readings.size(); ++place) {
    auto& values = table.columns[place].values;
    auto& [by_point, by_comma] = readings[place];
    const bool doubtful = by_point && by_comma && points == commas;
    if (doubtful && std::ranges::count(std::get<Names>(values).bytes, ',') != 0) continue;
    Reading& chosen = by_point && !(by_comma && commas && !points) ? by_point : by_comma;
    if (chosen) values = std::move(*chosen);
  }
}

// What a spreadsheet, a database's client or Markdown puts below a table.
bool is_footer(const TextRow& row) {
  const bool counts_rows = row[0].starts_with('(') && row[0].ends_with("rows)");
  return is_total(row[0]) || (row.size() == 1 && (counts_rows || row[0] == "```"));
}

// Also gives where each row is in the file.
NodeTable read_cells(const NodeFile& file, const NodeResolver& resolver,
                     std::vector<std::string_view>& places) {
  const Input& input = file.input;
  const std::vector<std::string_view>& header = file.sniffed.header;
  std::vector<Names> cells(header.size());
  // If the header is in a comment, the first row is data.
  const auto repeats_header = [&](const TextRow& row) {
    return file.sniffed.data > file.sniffed.titles && row.cells == file.first_row().cells;
  };
  Rows rows = file.rows();
  TextRow row;
  for (TextRow next; rows.next(next) || row.size() != 0; row = std::exchange(next, {})) {
    if (places.size() % 4096 == 0) check_stop(input.context);
    const bool is_last = next.size() == 0;
    if (row.size() == 0 || repeats_header(row) ||
        (is_last && is_footer(row) && !resolver.peek(row[0]))) {
      continue;
    }
    if (row.size() > header.size()) {
      input.fail(row.text, "the row has too many cells; quote any that holds the separator");
    }
    for (std::size_t column = 0; column < header.size(); ++column) {
      require_utf8(row[column], row.text, input);
      cells[column].push_back(row[column]);
    }
    places.push_back(row.text);
  }
  NodeTable table{input.name};
  for (std::size_t column = 0; column < header.size(); ++column) {
    require_utf8(header[column], file.first_row().text, input);
    table.columns.push_back({std::string(header[column]), std::move(cells[column])});
  }
  return table;
}

}  // namespace
}  // namespace io

Graph read_attributes(const std::string& path, const Graph& graph, const AttributeOptions& options,
                      const Context& context) {
  io::NodeResolver resolver(graph, context);
  io::NodeFile file(path, options.encoding, context, resolver.has_marked_names());
  if (file.sniffed.header.empty()) file.sniffed.set_header(true, file.input);
  std::vector<std::string_view> places;
  io::NodeTable table = io::read_cells(file, resolver, places);
  table.place = [&](std::size_t row) { return file.input.where(places[row]); };
  const std::size_t id_column = io::find_id_column(table, resolver);
  const std::string_view heading = table.columns[id_column].name;
  if (resolver.peek(heading) && io::Headings({&heading, 1}).known() == 0) {
    file.input.fail(file.first_row().text,
                    fmt::format("{} is a node, but the first row must name the columns; add a "
                                "header such as node,symbol",
                                in_quotes(heading)));
  }
  io::infer_numbers(table, id_column);
  return io::join_node_table(table, id_column, resolver, options, context).graph;
}

}  // namespace nodekin
