// Checking a graph that was put together from stored arrays.
#pragma once

#include "nodekin/graph.hpp"

namespace nodekin {

/// Whether the graph has every property that the rest of the library relies on. It is safe on any
/// arrays, and takes time linear in their size.
bool is_sound(const Graph& graph, const Context& context = {});

}  // namespace nodekin
