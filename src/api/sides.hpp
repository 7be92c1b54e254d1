// Which side of a two-mode graph a request's sources and targets are on.
//
// Once a request is resolved, `--side` and `--target-side` are left, right or both. So every part
// of a result has the same columns, whichever nodes it happens to hold.
#pragma once

#include <string_view>
#include <vector>

#include "api/command.hpp"

namespace nodekin::api {

/// `--side`, for every command that takes nodes.
Option side_option();
/// `--target-side`, for one whose targets may be on either side.
Option target_side_option();

/// Whether the option's nodes are targets, and not sources.
bool names_targets(const Option& row);
/// How to look up the option's nodes, given the sources that are already resolved.
LookupOptions sided_lookup(const Request& request, const Option& row, const Graph& graph);
/// Sets the two options from the resolved nodes, or else to the command's defaults. Refuses a
/// measure that is 0 for all pairs of those sides.
void settle_sides(Request& request, const Graph& graph, const Context& context);

/// The nodes of the side that a settled option names; all of them if the graph has one mode.
std::vector<Node> nodes_of_side(const Request& request, std::string_view name, const Graph& graph);
/// Whether the command has this option, and it is `both`.
bool asks_for_both(const Request& request, std::string_view name);

}  // namespace nodekin::api
