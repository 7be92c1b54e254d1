// What every query checks before it starts.
#pragma once

#include <cstddef>
#include <string>

#include "nodekin/query.hpp"

namespace nodekin {

/// The advice that goes with the refusal of a costly measure, or with a warning of its time.
std::string measures_that_scale();

/// Throws Error unless the graph has this node.
void check_node(const Graph& graph, Node node);

/// Throws Error if the measure reads weights but not signs, and the graph has a negative one.
void check_signs(const Graph& graph, const Measure& measure);

/// Notes that the measure will take so long, if that is long.
void warn_of_time(const Measure& measure, double seconds, const Context& context);

/// Notes how long the whole rows of so many sources will take, if that is long.
void warn_if_long(const Prepared& prepared, std::size_t sources, const Context& context);

/// Throws Error if the measure is 0 for every pair on one side of a two-mode graph, or for every
/// pair across its sides. The message offers the `remedy`, by default `--one-mode`.
void check_reach(const Measure& measure, bool same_side, const std::string& remedy = {});
/// The same if the graph is two-mode.
void check_crosses_sides(const Graph& graph, const Measure& measure);
void check_joins_a_side(const Graph& graph, const Measure& measure);

/// Throws UsageError, with the reason, unless the measure can match nodes of two graphs.
void check_comparable(const Measure& measure);

/// Throws UsageError unless the measure compares roles.
void check_role_measure(const Measure& measure);

/// Throws UsageError if the measure has no signatures at all. Only preparing shows their length.
void check_has_signatures(const Measure& measure);

}  // namespace nodekin
