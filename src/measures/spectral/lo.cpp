// Linear optimisation: ridge regression of each node's links on the others', αA(αAᵀA + I)⁻¹AᵀA.
//
// The score is A with each singular value σ scaled by ασ²/(1 + ασ²). A Cholesky inverse of
// αAᵀA + I gives that in n³ operations, but loses as many digits as ασ² has. So large weights go
// through an eigendecomposition, which costs about five times as much.
// Source: Pech and others (2019).
#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "kernels/dense/matrix_scorer.hpp"
#include "kernels/dense/spectrum.hpp"
#include "kernels/dense/vectors.hpp"
#include "measures/explaining.hpp"
#include "measures/reach.hpp"
#include "measures/spectral/dense.hpp"
#include "measures/walk/walk.hpp"

namespace nodekin::measures {
namespace {

using dense::Eigenpairs;
using dense::Matrix;

// The largest row sum of AᵀA is at least the largest σ².
bool well_conditioned(const TwoWayArcs& arcs, double alpha) {
  Buffer<double> strengths(arcs.nodes());
  for (Node node = 0; node < arcs.nodes(); ++node) strengths[node] = arcs.out.strength(node).high;
  for (Node node = 0; node < arcs.nodes(); ++node) {
    if (alpha * arcs.in.dot(node, strengths) > 1e4) return false;
  }
  return true;
}

// The coefficients of the combinations, α(αAᵀA + I)⁻¹AᵀA. The scores are A times these.
Matrix fit_by_inverse(const TwoWayArcs& arcs, double alpha, const Context& context) {
  Matrix gram = dense::sparse_product(arcs.in, Matrix(arcs.out, context), context);
  gram.scale(alpha);
  Matrix fit = gram;
  for (Node node = 0; node < arcs.nodes(); ++node) fit[node][node] += 1;
  dense::backend().invert(fit, context);
  fit.scale(-1);
  // The coefficients equal I minus the inverse. Where that subtraction would lose digits on the
  // diagonal, they are taken from the product of the inverse and αAᵀA instead.
  for (Node node = 0; node < arcs.nodes(); ++node) {
    double& own = fit[node][node];
    own = own > -0.5 ? 1 + own : -dense::dot(fit[node], gram[node], arcs.nodes());
  }
  return fit;
}

double damping(double value, double alpha) { return 1 + (1 / (alpha * value * value)); }

Matrix filter_spectrum(Matrix symmetric, double alpha, const Context& context) {
  Eigenpairs pairs = dense::backend().eigenpairs(std::move(symmetric), context);
  for (double& value : pairs.values) value /= damping(value, alpha);
  Matrix scores(pairs.values.size(), context);
  dense::add_outer_products(pairs, scores, context);
  dense::mirror_lower(scores, context);
  dense::drop_noise(scores);
  return scores;
}

// The eigenvalues of [0 A; Aᵀ 0] are ±σ. So an odd function of it holds that function of A at its
// upper right, and an even one that function of √(AᵀA) at its lower right.
Matrix doubled_matrix(const Arcs& arcs, const Context& context) {
  const std::size_t nodes = arcs.nodes();
  Matrix doubled(2 * nodes, context);
  for (Node node = 0; node < nodes; ++node) {
    for (Offset entry = arcs.begin(node); entry < arcs.end(node); ++entry) {
      const std::size_t other = nodes + arcs.target(entry);
      doubled[node][other] = doubled[other][node] = arcs.weight(entry);
    }
  }
  return doubled;
}

Matrix by_singular_values(const Arcs& arcs, double alpha, const Context& context) {
  const std::size_t nodes = arcs.nodes();
  const Matrix doubled = filter_spectrum(doubled_matrix(arcs, context), alpha, context);
  Matrix scores(nodes, context);
  for (Node node = 0; node < nodes; ++node) std::copy_n(doubled[node] + nodes, nodes, scores[node]);
  return scores;
}

Matrix all_scores(const TwoWayArcs& arcs, double alpha, const Context& context) {
  if (well_conditioned(arcs, alpha)) {
    return dense::sparse_product(arcs.out, fit_by_inverse(arcs, alpha, context), context);
  }
  if (arcs.symmetric()) return filter_spectrum(Matrix(arcs.out, context), alpha, context);
  return by_singular_values(arcs.out, alpha, context);
}

Estimate estimate(const Graph& graph, const Settings& settings, const Context& context) {
  const TwoWayArcs arcs = chosen_arcs(graph, settings, context);
  if (well_conditioned(arcs, settings.get<double>("alpha"))) {
    return estimate_dense(graph, 2, product_seconds);
  }
  const double side = arcs.symmetric() ? 1 : 2;
  return estimate_dense(graph, 3 * side * side,
                        std::pow(side, 3) * (eigenpair_seconds + product_seconds));
}

// Each node's coefficient in the combination that stands for `target`.
std::vector<double> fit_of(Node target, const TwoWayArcs& arcs, double alpha,
                           const Context& context) {
  std::vector<double> fit(arcs.nodes());
  if (well_conditioned(arcs, alpha)) {
    const Matrix all = fit_by_inverse(arcs, alpha, context);
    for (Node node = 0; node < arcs.nodes(); ++node) fit[node] = all[node][target];
    return fit;
  }
  const Eigenpairs pairs = dense::backend().eigenpairs(
      arcs.symmetric() ? Matrix(arcs.out, context) : doubled_matrix(arcs.out, context), context);
  for (std::size_t index = 0; index < pairs.values.size(); ++index) {
    const double* vector = pairs.vectors[index] + (pairs.values.size() - arcs.nodes());
    const double factor = vector[target] / damping(pairs.values[index], alpha);
    for (Node node = 0; node < arcs.nodes(); ++node) fit[node] += factor * vector[node];
  }
  return fit;
}

// A part is the source's arc to a neighbour, times that neighbour's coefficient for the target.
void explain(const Graph& graph, const Settings& settings, const Scorer& /*scorer*/, Pair pair,
             Explanation& explanation, const Context& context) {
  const TwoWayArcs arcs = chosen_arcs(graph, settings, context);
  const std::vector<double> fit = fit_of(pair.target, arcs, settings.get<double>("alpha"), context);
  add_degrees(*arcs.out.rows, *arcs.in.rows, pair, explanation);
  for (Offset entry = arcs.out.begin(pair.source); entry < arcs.out.end(pair.source); ++entry) {
    const Node neighbour = arcs.out.target(entry);
    const double weight = arcs.out.weight(entry);
    if (fit[neighbour] == 0) continue;
    explanation.part(name_of(graph, neighbour), weight * fit[neighbour], weight, fit[neighbour]);
  }
}

}  // namespace

Definition lo() {
  return {.info = with_walk_options(
              {.name = "lo",
               .title = "Linear optimisation",
               .formula = "αA(αAᵀA + I)⁻¹AᵀA",
               .source = "Pech and others (2019)",
               .parameters = {{"alpha", "how closely to fit the known links", 0.01}},
               .cost = Cost::dense,
               .lists_every_pair = true}),
          .estimate = estimate,
          .prepare =
              [](const Graph& graph, const Settings& settings, const Context& context) {
                const TwoWayArcs arcs = chosen_arcs(graph, settings, context);
                return dense::make_matrix_scorer(
                    all_scores(arcs, settings.get<double>("alpha"), context), arcs.symmetric(),
                    &arcs, context);
              },
          .explain = explain,
          .reach = odd_walks};
}

}  // namespace nodekin::measures
