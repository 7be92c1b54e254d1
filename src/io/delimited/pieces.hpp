// Cutting a body of rows into pieces that threads can parse apart.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "io/delimited/sniffer.hpp"

namespace nodekin::io {

struct Piece {
  std::string_view text;      ///< Whole rows.
  std::size_t first_row = 0;  ///< The sum of `most_rows` over the pieces before.
  std::size_t most_rows = 0;
};

/// The pieces do not depend on the number of threads.
std::vector<Piece> cut_into_pieces(const Input& input, const Sniffed& sniffed);

}  // namespace nodekin::io
