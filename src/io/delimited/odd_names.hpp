// Cells of a list that would pass for a node of their own, but name none, or name another.
#pragma once

#include <string_view>

#include "io/delimited/sniffer.hpp"
#include "io/parsed.hpp"

namespace nodekin::io {

/// Whether `--missing-node skip` is given, and the cell is empty or marks a missing value.
bool skips_node(const Input& input, std::string_view cell);

/// Such a mark would become a hub that joins unrelated nodes. Asks about one that is hardly a name,
/// as `NULL` is, or `NA` among integers, and remarks on any other.
void ask_about_missing_nodes(const Input& input, const Sniffed& sniffed, Parsed& parsed);

/// pandas writes 7 as 7.0 in a column that has had a gap, and R writes 100000 as 1e+05. If all ids
/// are integers and some are written both ways, this gives each its plain name.
void merge_notations(Parsed& parsed, const Context& context);

}  // namespace nodekin::io
