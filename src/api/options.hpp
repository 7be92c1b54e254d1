// The options that several commands share, and what their values mean.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "api/command.hpp"

namespace nodekin::api {

using Options = std::vector<Option>;
using Type = OptionType;

/// Appends `more` under a heading of the help.
void add_group(Options& options, const std::string& heading, Options more);

/// A whole number that fits 32 bits.
Option count_option(std::string name, std::string help, OptionValue default_value = {},
                    std::uint64_t lowest = 1);

/// `-m`, with one measure or with several.
Option measure_option(std::string help, bool required = false);
Option measures_option(std::string help, bool required = false);
/// If the request names no measure, sets this one and says so.
void default_to(Request& request, const Measure& measure, const Context& context);
/// The default of the commands that need signatures.
Measure default_role_measure();
/// The measures of `-m`; none if it was not given.
std::vector<Measure> measures_of(const Request& request);

Option skip_unknown_option();
/// `--node`, `--nodes` and `--skip-unknown`.
Options source_options();
/// The same and `--among`, whose nodes are those of the option `of_graph` if it is named.
Options node_options(const std::string& of_graph = {});
/// Moves the resolved `--node` to the front of `--nodes`, and drops repeats there and in `--among`.
/// If only one side is asked for and no sources are given, they are that side's nodes.
void gather_nodes(Request& request, const Graph& graph);
/// The value of `--nodes` or `--among`, or else every node of their side.
std::vector<Node> nodes_or_all(const Request& request, std::string_view option, const Graph& graph);

/// How to read a graph. `read_options` gives their meaning.
Options reading_options();
/// Reads a graph and the tables of its nodes as the request says, and notes its summary.
Graph read_with_attributes(const std::string& path, const Request& request, const Context& context);
LookupOptions lookup_options(const Request& request);

}  // namespace nodekin::api
