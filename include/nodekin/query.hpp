// Asking a measure about a graph.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "nodekin/context.hpp"
#include "nodekin/graph.hpp"
#include "nodekin/measure.hpp"
#include "nodekin/table.hpp"

namespace nodekin {

/// Which results to list.
struct Selection {
  std::uint64_t count = 10;
  bool overall = false;                         ///< `count` in all, not for each source.
  std::optional<std::vector<Node>> sources;     ///< Every node, if absent.
  std::optional<std::vector<Node>> candidates;  ///< Every node, if absent.
  std::optional<double> min_score;
  std::optional<double> max_divergence;  ///< For role measures.
};

/// Results by source in node order and then by rank, or by rank alone if `overall`.
struct Ranking {
  Graph graph;
  Graph target_graph;  ///< The same graph, except after `match`.
  bool overall = false;
  /// The results of `sources[i]` are those from `offsets[i]` up to `offsets[i + 1]`.
  Buffer<Node> sources;
  Buffer<Offset> offsets = {0};
  Buffer<Node> targets;
  Buffer<double> values;                     ///< Divergences for a role measure; otherwise scores.
  std::optional<double> largest_divergence;  ///< Present for a role measure.
  /// For `auto`: the chance that each result is a link, or NaN if the graph is too small to tell.
  std::optional<Buffer<double>> probabilities;
};

/// The columns `source`, `target`, `rank`, `score`, and any `divergence` or `probability`.
Table to_table(Ranking ranking, const Context& context = {});

class Scorer;

/// A measure made ready for one graph. Copies share their data, and any thread may query them.
///
/// A pair with no score is never listed, and is NaN in an array. A node with itself has none.
class Prepared {
 public:
  /// Throws Error if the measure cannot be used on this graph, or cannot fit in memory.
  Prepared(Graph graph, Measure measure, const Context& context = {});

  /// The most similar nodes, adjacent or not. On a two-mode graph, those on the source's side.
  [[nodiscard]] Ranking similar(const Selection& selection, const Context& context = {}) const;
  /// The likeliest links that the graph lacks. On a two-mode graph, those across the sides.
  [[nodiscard]] Ranking predict(const Selection& selection, const Context& context = {}) const;
  /// For each node, the nodes of `other`'s graph in the same role; `selection.candidates` are nodes
  /// of that graph. Both must be prepared with the same measure, one that is `comparable`.
  [[nodiscard]] Ranking match(const Prepared& other, const Selection& selection,
                              const Context& context = {}) const;
  /// A score column named by the measure's label, and `LABEL.divergence` for a role measure.
  [[nodiscard]] std::vector<Column> score(std::span<const Pair> pairs,
                                          const Context& context = {}) const;
  /// The scores of `sources` against every node, row after row.
  [[nodiscard]] Buffer<double> matrix(std::span<const Node> sources,
                                      const Context& context = {}) const;

  /// Why the pair got its score, in the columns `step item source target value`. The values of the
  /// rows whose step is `part` add up to the score or, for a role measure, to the divergence.
  [[nodiscard]] Table explain(Pair pair, const Context& context = {}) const;
  /// The column `node`, then one for each entry of the signatures of `nodes`; NaN for a node that
  /// has none. Throws UsageError unless the measure has signatures of a fixed length.
  [[nodiscard]] Table embed(std::span<const Node> nodes, const Context& context = {}) const;

  [[nodiscard]] const Graph& graph() const { return graph_; }
  [[nodiscard]] const Measure& measure() const { return measure_; }
  /// For the library's own layers.
  [[nodiscard]] const Scorer& scorer() const { return *scorer_; }

 private:
  Graph graph_;
  Measure measure_;
  std::shared_ptr<const Scorer> scorer_;
};

/// The columns `source` and `target`, then each measure's, in the order of `pairs`.
Table score_table(std::span<const Prepared> measures, std::span<const Pair> pairs,
                  const Context& context = {});

}  // namespace nodekin
