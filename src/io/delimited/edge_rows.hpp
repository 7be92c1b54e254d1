// Turning one piece of an edge list into records.
#pragma once

#include <cstdint>

#include "io/delimited/edge_cells.hpp"
#include "io/delimited/pieces.hpp"
#include "io/numbering.hpp"

namespace nodekin::io {

/// What all pieces share. Each fills the arrays from its `first_row` on.
struct EdgeTable {
  const Input& input;
  const Sniffed& sniffed;
  const Layout& layout;
  DecimalMark mark;
  Records records;          ///< The ends are codes of a `Numbering`.
  Buffer<Direction> types;  ///< Each record's, if there is a column for it.
};

struct PieceResult {
  std::size_t records = 0;
  RowCounts counts;
  bool weights_stated = false;  ///< Whether some row's dictionary has a weight.
};

PieceResult read_piece(EdgeTable& table, const Piece& piece, Numbering::Batch& batch);

}  // namespace nodekin::io
