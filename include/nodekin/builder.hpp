// From raw records to a graph: the one place that settles loops, repeats and direction.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "nodekin/context.hpp"
#include "nodekin/graph.hpp"

namespace nodekin {

enum class Direction : std::uint8_t { unstated, directed, undirected };
enum class Duplicates : std::uint8_t { automatic, sum, max, first, last, count };
enum class Negative : std::uint8_t { keep, skip, abs };

/// Edges as they were given, in their order. A graph that mixes arcs and edges is directed, with
/// two records for each edge.
struct Records {
  Buffer<Node> sources;
  Buffer<Node> targets;
  Buffer<double> weights;  ///< Finite, or empty when the input has none.
  Buffer<double> times;    ///< Or empty. With any NaN they are counted as events, but not kept.
  Direction direction = Direction::unstated;
  /// Directed only if some record lacks a mirror of the same weight, as a matrix is.
  bool undirected_if_mirrored = false;
};

struct BuildOptions {
  Direction direction = Direction::unstated;  ///< Overrides what the records state.
  bool unweighted = false;
  Duplicates duplicates = Duplicates::automatic;
  Negative negative = Negative::keep;  ///< Applied before repeats are merged.
  std::optional<double> min_weight;    ///< Applied after repeats are merged.
};

/// What building changed, and what it set aside for queries and evaluations.
struct BuildReport {
  std::uint64_t records = 0;
  std::uint64_t self_loops = 0;
  std::uint64_t duplicates = 0;  ///< Records merged into an earlier one.
  std::uint64_t zero_weights = 0;
  /// Negative records that were kept. A measure that reads weights refuses the graph.
  std::uint64_t negative_weights = 0;
  std::string negative_example;  ///< One of them, in words.
  /// The pairs that `min_weight` dropped, which `predict` does not propose. No rows if none.
  Adjacency too_light;
  /// The records before merging if they carry times, and the options that rebuild part of them.
  Records events;
  BuildOptions options;
  /// One line: how the graph was read, and what was dropped or merged.
  Diagnostic summary{Code::graph_summary};
};

/// `nodes` is in node order, and every record's ends are below its size.
Graph build_graph(NodeSet nodes, Records records, const BuildOptions& options = {},
                  const Context& context = {});

}  // namespace nodekin
