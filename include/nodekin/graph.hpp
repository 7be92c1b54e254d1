// The immutable graph: simple, directed or not, with a weight on each edge.
#pragma once

#include <compare>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "nodekin/buffer.hpp"
#include "nodekin/context.hpp"
#include "nodekin/names.hpp"

namespace nodekin {

/// An index into the entries of a CSR matrix.
using Offset = std::uint64_t;

struct Pair {
  Node source;
  Node target;
  auto operator<=>(const Pair&) const = default;
};

/// An adjacency matrix in compressed sparse row (CSR) form. Each row is sorted by target, and has
/// no loops or repeats.
struct Adjacency {
  Buffer<Offset> offsets = {0};
  Buffer<Node> targets;
  Buffer<double> weights;  ///< Parallel to `targets`, or empty when every weight is 1.

  [[nodiscard]] Node nodes() const { return static_cast<Node>(offsets.size() - 1); }
  [[nodiscard]] Node degree(Node node) const {
    return static_cast<Node>(offsets[node + 1] - offsets[node]);
  }
  [[nodiscard]] std::span<const Node> neighbours(Node node) const {
    return {targets.data() + offsets[node], degree(node)};
  }
  [[nodiscard]] double weight(Offset entry) const { return weights.empty() ? 1 : weights[entry]; }
  /// The sum of a row's weights, in time linear in its degree.
  [[nodiscard]] double strength(Node node) const;
  [[nodiscard]] bool contains(Node source, Node target) const;
};

/// A column of the table of nodes, with a value for each node in node order.
struct Attribute {
  std::string name;
  /// Finite numbers, or UTF-8 text. A missing value is NaN, or the empty string.
  std::variant<Buffer<double>, Names> values;
};

/// What is known of the nodes apart from their edges.
struct NodeSet {
  Names names;    ///< Unique, as results print them.
  Names aliases;  ///< The ids if `names` are labels, or the reverse; may be empty.
  std::vector<std::uint8_t> sides;    ///< 0 for left and 1 for right; empty unless two-mode.
  std::vector<Attribute> attributes;  ///< Their names are unique.
};

struct BuildReport;

/// A handle: copies are cheap, share their data, and may be used from any thread.
class Graph {
 public:
  /// `out` must be valid, and symmetric unless `directed`. `build_graph` takes raw edges instead.
  Graph(Adjacency out, bool directed, std::shared_ptr<const NodeSet> nodes,
        std::shared_ptr<const BuildReport> report);

  /// The same nodes and direction with other edges, and the same report unless one is given.
  [[nodiscard]] Graph with_edges(Adjacency out,
                                 std::shared_ptr<const BuildReport> report = nullptr) const;

  [[nodiscard]] Node nodes() const { return out().nodes(); }
  /// Arcs if directed; otherwise each edge counts once.
  [[nodiscard]] Offset edges() const { return out().targets.size() / (directed() ? 1 : 2); }
  [[nodiscard]] bool directed() const;
  [[nodiscard]] bool weighted() const { return !out().weights.empty(); }
  [[nodiscard]] bool two_mode() const { return !node_set().sides.empty(); }
  [[nodiscard]] const NodeSet& node_set() const;
  [[nodiscard]] const Names& names() const { return node_set().names; }
  /// What `build_graph` dropped and merged.
  [[nodiscard]] const BuildReport& build_report() const;

  /// Successors. On an undirected graph the three views are one object.
  [[nodiscard]] const Adjacency& out() const;
  /// Predecessors, built on first use.
  [[nodiscard]] const Adjacency& in(const Context& context) const;
  /// W + Wᵀ, unweighted if the graph is, built on first use.
  [[nodiscard]] const Adjacency& undirected(const Context& context) const;

 private:
  struct Data;
  std::shared_ptr<Data> data_;
};

}  // namespace nodekin
