// Reading graphs, and the files that name their nodes. The path `-` is standard input, and a folder
// or a pattern stands for its files: see `input_files` in codec.hpp.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "nodekin/builder.hpp"

namespace nodekin {

enum class Naming : std::uint8_t { automatic, id, label };

/// What becomes of an edge list's row whose end is written as a missing value, such as `NULL`.
enum class MissingNode : std::uint8_t { automatic, skip, keep };

struct ReadOptions {
  std::string format;    ///< One of `graph_formats()`; empty to tell from the content.
  std::string encoding;  ///< An iconv name; empty for UTF-8.
  std::string member;    ///< Which graph of an archive or project that holds several.
  std::optional<bool> two_mode;
  /// Source, target and perhaps weight: names or 1-based numbers.
  std::vector<std::string> columns;
  std::string time_column;
  bool skip_missing_weights = false;
  Naming naming = Naming::automatic;
  BuildOptions build;

  // Delimited text.
  std::string
      separator;  ///< One character, `::`, or tab, space, comma or semicolon; empty to guess.
  std::optional<bool> header;
  std::optional<std::uint64_t>
      skip_rows;  ///< Lines above the table; by default, titles are guessed.

  /// The period to keep, with both ends included: numbers, or dates such as 2024-01-31.
  std::string since;
  std::string until;
  bool skip_missing_times = false;
  MissingNode missing_node = MissingNode::automatic;
};

std::vector<std::string> graph_formats();

/// `build_report().summary` of the result says how it was read.
Graph read_graph(const std::string& path, const ReadOptions& options = {},
                 const Context& context = {});

/// Where a name is looked up in a two-mode graph.
struct Scope {
  std::uint8_t side = 0;  ///< 0 for left and 1 for right.
  /// If not, a file's heading overrules `side`, and so does the name itself where the two sides
  /// share none.
  bool stated = false;
};

struct LookupOptions {
  std::string encoding;
  /// Leave out unknown names, with a note, instead of listing them in one error.
  bool skip_unknown = false;
  Scope source;             ///< For single nodes, and for the first of a pair.
  Scope target{.side = 1};  ///< For the second of a pair.
  /// Whether a name that no node has may be the value of a text attribute, such as a symbol.
  bool by_attribute = false;
};

std::vector<Node> find_nodes(const Graph& graph, std::span<const std::string> names,
                             const LookupOptions& options = {}, const Context& context = {});
/// A file of one node a row.
std::vector<Node> read_nodes(const std::string& path, const Graph& graph,
                             const LookupOptions& options = {}, const Context& context = {});
/// A file of two nodes a row, in the file's order.
std::vector<Pair> read_pairs(const std::string& path, const Graph& graph,
                             const LookupOptions& options = {}, const Context& context = {});

/// The same, without the rows that a label, a weight or a third column marks 0 or false.
std::vector<Pair> read_links(const std::string& path, const Graph& graph,
                             const LookupOptions& options = {}, const Context& context = {});

struct ScoredPairs {
  std::vector<Pair> pairs;  ///< In the file's order.
  Buffer<double> values;    ///< NaN for an empty cell.
  std::string heading;      ///< Of the values' column; empty without a header.
};

/// A file of two nodes and a number a row. Among several further columns, `divergence` is taken
/// before `score`.
ScoredPairs read_scored_pairs(const std::string& path, const Graph& graph,
                              const LookupOptions& options = {}, const Context& context = {});

struct NodeLabel {
  Node node;
  std::string label;
};

/// A file of a node and its label a row, in the file's order. Rows without a label are left out.
std::vector<NodeLabel> read_labels(const std::string& path, const Graph& graph,
                                   const LookupOptions& options = {}, const Context& context = {});

struct TextTable {
  std::vector<std::string> header;             ///< In lower case.
  std::vector<std::vector<std::string>> rows;  ///< Each as long as the header.
};

/// Any small delimited file that has a header.
TextTable read_table(const std::string& path, const std::string& encoding = {},
                     const Context& context = {});

}  // namespace nodekin
