// Which column of a table of nodes holds their ids.
#pragma once

#include "io/node_files/node_table.hpp"

namespace nodekin::io {

/// Throws Error if no column names any node, or if several could hold the ids.
std::size_t find_id_column(const NodeTable& table, const NodeResolver& resolver);

}  // namespace nodekin::io
