// Which columns of an edge list hold what.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/delimited/headings.hpp"
#include "io/delimited/sniffer.hpp"

namespace nodekin::io {

struct Layout {
  Ends ends;
  std::optional<std::size_t> weight;
  std::optional<std::size_t> time;
  std::optional<std::size_t> type;  ///< Gephi's column of Directed and Undirected.
  bool dictionary = false;          ///< The weight is inside NetworkX's `{'weight': 2}`.
  bool undirected_if_mirrored = false;
  std::optional<std::size_t> most_cells;  ///< A longer row is an error.
  std::vector<std::string> remarks;       ///< For the summary.
};

/// From the options, the header and the comments. Throws Error where that leaves a choice.
Layout find_layout(const Input& input, const Sniffed& sniffed);

/// Whether the ends could be the last two of three columns, as in `id,u,v` or `year,who,whom`.
bool starts_with_other_column(const Sniffed& sniffed, std::span<const std::size_t> columns);

/// "the columns are ...", for a message.
std::string list_columns(const Sniffed& sniffed);

}  // namespace nodekin::io
