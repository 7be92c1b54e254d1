// Average commute time, inverted: the effective conductance between two nodes if each edge is a
// unit resistor, 1/(L⁺_xx + L⁺_yy − 2·L⁺_xy) for the Laplacian L.
//
// Grounding one node of each component makes L invertible, and that inverse gives the same
// resistances as the pseudoinverse L⁺. It costs one Cholesky inverse, n³ operations.
// Source: Fouss and others (2007).
#include <algorithm>
#include <limits>
#include <utility>
#include <vector>

#include "core/parallel.hpp"
#include "kernels/dense/backend.hpp"
#include "kernels/dense/matrix_scorer.hpp"
#include "kernels/walk/components.hpp"
#include "measures/explaining.hpp"
#include "measures/spectral/dense.hpp"
#include "measures/walk/walk.hpp"

namespace nodekin::measures {
namespace {

std::unique_ptr<Scorer> prepare(const Graph& graph, const Settings& /*settings*/,
                                const Context& context) {
  const TwoWayArcs edges = plain_edges(graph, context);
  const Adjacency& rows = *edges.out.rows;
  const Components components = strong_components(rows, context);
  dense::Matrix matrix(graph.nodes(), context);
  for (Node node = 0; node < graph.nodes(); ++node) {
    matrix[node][node] = rows.degree(node);
    for (const Node neighbour : rows.neighbours(node)) matrix[node][neighbour] = -1;
  }
  // A single resistor to ground carries none of the current between two nodes, so it changes no
  // score. Putting it at a hub keeps the inverse small, so the subtraction below loses few digits.
  for (Node component = 0; component < components.count(); ++component) {
    const Node hub = std::ranges::max(components.members(component), {},
                                      [&](Node node) { return rows.degree(node); });
    matrix[hub][hub] += rows.degree(hub) + 1;
  }
  dense::backend().invert(matrix, context);
  parallel_each(matrix.context_for(context), graph.nodes(), 64, [&](Node source) {
    for (Node target = 0; target < source; ++target) {
      double& entry = matrix[source][target];
      entry = components.labels[source] == components.labels[target]
                  ? 1 / ((matrix[source][source] - entry) + (matrix[target][target] - entry))
                  : std::numeric_limits<double>::quiet_NaN();
    }
  });
  return dense::make_matrix_scorer(std::move(matrix), true, &edges, context);
}

// With one volt across the pair, the score is the current, and a part is what reaches the target
// from one neighbour z: z's voltage, (R_xy + R_yz − R_xz) / 2R_xy.
void explain(const Graph& graph, const Settings& /*settings*/, const Scorer& scorer, Pair pair,
             Explanation& explanation, const Context& context) {
  const Adjacency& rows = graph.undirected(context);
  const std::span<const Node> neighbours = rows.neighbours(pair.target);
  const std::vector<double> from_source = values_from(scorer, pair.source, neighbours, context);
  const std::vector<double> from_target = values_from(scorer, pair.target, neighbours, context);
  const double resistance = 1 / value_of(scorer, pair, context);
  add_degrees(rows, rows, pair, explanation);
  explanation.step({.step = "resistance", .item = "between the two", .value = resistance});
  for (std::size_t place = 0; place < neighbours.size(); ++place) {
    const double to_source = neighbours[place] == pair.source ? 0 : 1 / from_source[place];
    const double to_target = 1 / from_target[place];
    const double current = (resistance + to_target - to_source) / (2 * resistance);
    // A dead end carries no current, so what is computed for it is rounding error.
    if (current < 1e-12) continue;
    explanation.part(name_of(graph, neighbours[place]), current, to_source, to_target);
  }
}

}  // namespace

Definition act() {
  return {{.name = "act",
           .title = "Average commute time",
           .formula = "1/(L⁺_xx + L⁺_yy − 2·L⁺_xy)",
           .source = "Fouss and others (2007)",
           .cost = Cost::dense},
          [](const Graph& graph, const Settings&, const Context&) {
            return estimate_dense(graph, 1, product_seconds);
          },
          prepare,
          explain};
}

}  // namespace nodekin::measures
