// The columns that say more of a result's nodes: the attributes of `--show`, and their sides.
#pragma once

#include <optional>
#include <span>

#include "api/command.hpp"

namespace nodekin::api {

Option show_option();
/// Sets `--show` to the attributes' exact names. Throws Error for one that no graph has.
void settle_shown(Request& request, const Graph& graph);

/// Adds the shown attributes after the columns of nodes, and `side` at the end if they mix sides.
void annotate(const Request& resolved, Table& table);
/// The same for the column `item` of an explanation, in which only some rows name a node.
void annotate_items(const Request& resolved, const Graph& graph,
                    std::span<const std::optional<Node>> items, Table& table);

}  // namespace nodekin::api
