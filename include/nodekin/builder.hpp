// From a raw edge list to a simple graph. Every reader handles loops, repeats and direction here.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "nodekin/context.hpp"
#include "nodekin/graph.hpp"

namespace nodekin {

enum class Direction : std::uint8_t { unstated, directed, undirected };
enum class Duplicates : std::uint8_t { automatic, sum, max, first, last, count };
enum class Negative : std::uint8_t { keep, skip, abs };
/// What a format with typed cells says of its ids, so that a result can have the same type.
enum class IdType : std::uint8_t { unstated, number, text };

/// An edge list (COO) in the order of the input. A graph that mixes arcs and edges is directed,
/// with two records for each edge.
struct Records {
  Buffer<Node> sources;
  Buffer<Node> targets;
  Buffer<double> weights;  ///< Finite, or empty when the input has none.
  /// Empty when the input has none. If any is NaN, repeats still count as separate events, but the
  /// times are not kept for a temporal split.
  Buffer<double> times;
  Direction direction = Direction::unstated;
  /// Treat the graph as undirected if every arc has a reverse of the same weight, as in a symmetric
  /// matrix.
  bool undirected_if_mirrored = false;
  std::array<std::string, 2> headings;  ///< Of the sources and the targets, if a table had any.
  std::array<IdType, 2> id_types{};     ///< Likewise.
};

struct BuildOptions {
  /// Overrides what the records state. `directed` turns each undirected record into two arcs.
  Direction direction = Direction::unstated;
  bool unweighted = false;
  Duplicates duplicates = Duplicates::automatic;
  Negative negative = Negative::keep;  ///< Applied before repeats are merged.
  std::optional<double> min_weight;    ///< Applied after repeats are merged.
};

/// What building dropped and merged, and what queries and evaluations still need of the input.
struct BuildReport {
  std::uint64_t records = 0;
  std::uint64_t self_loops = 0;
  std::uint64_t duplicates = 0;  ///< Records merged into an earlier one.
  std::uint64_t zero_weights = 0;
  /// Negative records that were kept. A measure that reads weights refuses the graph.
  std::uint64_t negative_weights = 0;
  std::string negative_example;  ///< One of them, described for a message.
  /// The pairs that `min_weight` or `Negative::skip` dropped, which `predict` does not propose. No
  /// rows if there are none.
  Adjacency too_light;
  /// The unmerged records, if they have times. A temporal split builds its training graph from the
  /// older ones, with `options`.
  Records events;
  BuildOptions options;
  /// As in `Records`. A file of pairs or nodes is matched to the graph by them.
  std::array<std::string, 2> headings;
  std::array<IdType, 2> id_types{};  ///< As in `Records`.
  /// One line: how the graph was read, and what was dropped or merged.
  Diagnostic summary{Code::graph_summary};
};

/// `nodes` is in node order, and every record's ends are below its size.
Graph build_graph(NodeSet nodes, Records records, const BuildOptions& options = {},
                  const Context& context = {});

}  // namespace nodekin
