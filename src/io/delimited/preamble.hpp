// What the comments above an edge list state, in the styles of two collections of graphs.
#pragma once

#include <optional>
#include <string_view>

#include "io/delimited/layout.hpp"

namespace nodekin::io {

/// KONECT opens with "% sym|asym|bip KIND" and perhaps "% ROWS LEFT RIGHT". Its columns are fixed.
std::optional<Layout> konect_layout(const Sniffed& sniffed, const Context& context);

/// SNAP says "# Directed graph" of its undirected graphs too, and lists those both ways.
void read_snap_comment(std::string_view preamble, Layout& layout);

}  // namespace nodekin::io
