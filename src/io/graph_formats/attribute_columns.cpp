#include "io/graph_formats/attribute_columns.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <optional>

#include "core/memory.hpp"
#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "io/naming.hpp"
#include "io/scanner.hpp"

namespace nodekin::io {
namespace {

// NaN for a missing value. Codes such as 007, and integers that a double would round, are text.
std::optional<double> attribute_number(std::string_view cell) {
  cell = trimmed(cell);
  if (cell.empty() || is_word(cell, "nan")) return std::numeric_limits<double>::quiet_NaN();
  const auto number = to_number(cell);
  if (!number || (cell.size() > 1 && cell[0] == '0' && is_digit(cell[1]))) return std::nullopt;
  const bool rounded = std::abs(*number) >= 0x1p53 && cell.find_first_of(".eE") == cell.npos;
  return rounded ? std::nullopt : number;
}

std::optional<Buffer<double>> as_numbers(std::span<const std::string_view> cells) {
  Buffer<double> numbers;
  numbers.reserve(cells.size());
  for (const std::string_view cell : cells) {
    const auto number = attribute_number(cell);
    if (!number) return std::nullopt;
    numbers.push_back(*number);
  }
  return numbers;
}

// Bad bytes in an attribute are escaped: they must not keep the graph from opening.
Names as_texts(std::span<const std::string_view> cells) {
  Names texts;
  for (const std::string_view cell : cells) {
    if (is_utf8(cell)) {
      texts.push_back(cell);
    } else {
      texts.push_back(printable(cell));
    }
  }
  return texts;
}

}  // namespace

CellType declared_type(std::string_view name) {
  constexpr std::array numeric{"int",    "integer", "long", "short",      "byte",      "float",
                               "double", "real",    "",     "bigdecimal", "biginteger"};
  const auto matches = [&](const char* type) { return is_word(name, type); };
  return std::ranges::any_of(numeric, matches) ? CellType::inferred : CellType::text;
}

std::vector<std::string_view> AttributeColumns::Column::dense(Node count) const {
  std::vector<std::string_view> values(count, default_cell);
  for (std::size_t cell = 0; cell < nodes.size(); ++cell) values[nodes[cell]] = cells[cell];
  return values;
}

void AttributeColumns::require_bytes(double bytes) const {
  require_memory(input_->context, bytes, printable(input_->name) + ": the table of nodes");
}

AttributeColumns::Column& AttributeColumns::column(std::string_view name, std::string_view cell,
                                                   CellType type) {
  const Node index = is_utf8(name) ? names_.intern(name) : names_.intern(printable(name));
  if (index == columns_.size()) {
    columns_.emplace_back();
    bytes_ += 2 * sizeof(Column);
  }
  // DOT's defaults can repeat a few bytes of text for every node.
  bytes_ += cell.size() + 12;
  if (bytes_ > checked_bytes_ + (std::size_t{1} << 20U)) {
    checked_bytes_ = bytes_;
    check_stop(input_->context);
    require_bytes(3 * static_cast<double>(bytes_));
  }
  columns_[index].is_text |= type == CellType::text && !cell.empty();
  return columns_[index];
}

void AttributeColumns::set(Node node, std::string_view name, std::string_view cell, CellType type) {
  Column& found = column(name, cell, type);
  found.nodes.push_back(node);
  found.cells.push_back(cell);
}

void AttributeColumns::set_default(std::string_view name, std::string_view cell, CellType type) {
  column(name, cell, type).default_cell = cell;
}

Names AttributeColumns::text(std::string_view lower, Node nodes) const {
  std::vector<std::string_view> merged;
  for (std::size_t index = 0; index < columns_.size(); ++index) {
    if (!is_word(names_.names()[index], lower)) continue;
    const std::vector<std::string_view> values = columns_[index].dense(nodes);
    merged.resize(nodes);
    for (Node node = 0; node < nodes; ++node) {
      if (merged[node].empty()) merged[node] = values[node];
    }
  }
  double bytes = 0;
  for (const std::string_view cell : merged) bytes += static_cast<double>(cell.size());
  require_bytes(bytes);
  Names texts;
  for (const std::string_view cell : merged) texts.push_back(cell);
  return texts;
}

void AttributeColumns::finish(Parsed& parsed) const {
  const auto nodes = static_cast<Node>(parsed.ids.size());
  if (nodes == 0) return;
  // If every node had an attribute of its own, the dense table would be quadratic in the file.
  const std::size_t max_columns = std::max<std::size_t>(100, input_->text.size() / nodes);
  std::vector<std::size_t> kept;
  std::size_t left_out = 0;
  auto bytes = static_cast<double>(2 * bytes_);
  for (std::size_t index = 0; index < columns_.size(); ++index) {
    const Column& source = columns_[index];
    if (source.cells.bytes.empty() && source.default_cell.empty()) continue;
    if (kept.size() == max_columns) {
      ++left_out;
      continue;
    }
    kept.push_back(index);
    bytes += static_cast<double>(8 + source.default_cell.size()) * nodes;
  }
  require_bytes(bytes);
  if (left_out != 0) parsed.remarks.push_back(counted(left_out, "node attribute") + " left out");

  for (const std::size_t index : kept) {
    check_stop(input_->context);
    const std::vector<std::string_view> cells = columns_[index].dense(nodes);
    Attribute& attribute = parsed.attributes.emplace_back();
    attribute.name = names_.names()[index];
    if (auto numbers = columns_[index].is_text ? std::nullopt : as_numbers(cells)) {
      attribute.values = std::move(*numbers);
    } else {
      attribute.values = as_texts(cells);
    }
  }
}

}  // namespace nodekin::io
