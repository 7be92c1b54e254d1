// Collects the nodes' attributes, which a file gives cell by cell and in any order, into columns.
//
// Cells are kept as sparse text until the end, when it is known which columns hold only numbers.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "io/interner.hpp"
#include "io/parsed.hpp"

namespace nodekin::io {

/// `text` if the file declares a cell to be text. Otherwise it is a number if it looks like one.
enum class CellType : std::uint8_t { inferred, text };

/// The cell type for a type name of GraphML, GEXF, XGMML or CX, such as "double" or "string".
CellType declared_type(std::string_view name);

class AttributeColumns {
 public:
  explicit AttributeColumns(const Input& input) : input_(&input) {}

  /// A later cell for the same node replaces an earlier one. An empty cell is a missing value.
  void set(Node node, std::string_view name, std::string_view cell, CellType type);
  /// The value for the nodes that have no cell.
  void set_default(std::string_view name, std::string_view cell, CellType type);

  /// Each node's first value among the columns called `lower` in any letter case, as written.
  /// Empty if there is no such column.
  [[nodiscard]] Names text(std::string_view lower, Node nodes) const;
  /// Stores the columns that have a value in `parsed`, whose ids must be set.
  void finish(Parsed& parsed) const;

 private:
  struct Column {
    std::vector<Node> nodes;
    Names cells;  ///< Parallel to `nodes`.
    std::string default_cell;
    bool is_text = false;

    [[nodiscard]] std::vector<std::string_view> dense(Node count) const;
  };

  Column& column(std::string_view name, std::string_view cell, CellType type);
  void require_bytes(double bytes) const;

  const Input* input_;
  Interner names_;
  std::vector<Column> columns_;  ///< Parallel to `names_`.
  std::size_t bytes_ = 0;
  std::size_t checked_bytes_ = 0;
};

}  // namespace nodekin::io
