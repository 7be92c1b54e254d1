// Structural perturbation: Σ (λ + vᵀΔv)·v·vᵀ over the eigenpairs of A − Δ, averaged over draws.
//
// Δ is a random tenth of the edges. First-order perturbation theory adds them back to the
// eigenvalues and keeps the eigenvectors, and what that predicts beyond those edges is the score.
// Each draw costs an eigendecomposition, about 5n³ operations. Source: Lü and others (2015).
#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "core/memory.hpp"
#include "core/parallel.hpp"
#include "core/random.hpp"
#include "core/wording.hpp"
#include "graph/split.hpp"
#include "kernels/dense/matrix_scorer.hpp"
#include "kernels/dense/spectrum.hpp"
#include "measures/explaining.hpp"
#include "measures/reach.hpp"
#include "measures/spectral/dense.hpp"
#include "measures/walk/walk.hpp"

namespace nodekin::measures {
namespace {

using dense::Eigenpairs;
using dense::Matrix;
using dense::Triangles;

// Keeps these draws apart from an evaluation's splits, which have the same seed.
constexpr std::uint64_t random_task = 0x73706d;
// The eigenvectors, and three more while a large eigenspace is diagonalised.
constexpr double matrices_per_draw = 4;

std::vector<Pair> draw_edges(std::vector<Pair> edges, Random random) {
  random.shuffle(edges);
  edges.resize((edges.size() + 9) / 10);
  return edges;
}

// Degenerate perturbation theory: within the eigenspace of a repeated eigenvalue, change to the
// basis that diagonalises Δ, and add Δ's eigenvalues there.
void perturb_space(Eigenpairs& pairs, std::size_t first, std::size_t size,
                   std::span<const Pair> aside, const Context& context) {
  const std::size_t nodes = pairs.values.size();
  const dense::View basis = pairs.vectors.view().from(first, 0);
  const auto restricted_perturbation = [&] {
    Buffer<double> images(size * nodes, 0);
    parallel_each(serial(context), size, 16, [&](std::size_t row) {
      const double* vector = pairs.vectors[first + row];
      for (double* image = &images[row * nodes]; const auto [one, other] : aside) {
        image[one] += vector[other];
        image[other] += vector[one];
      }
    });
    Matrix within(size, context);
    dense::backend().add_product(
        {size, size, nodes, {images.data(), nodes}, basis.transposed(), 1, Triangles::lower},
        within[0], within.stride(), context);
    return within;
  };
  const Eigenpairs rotation = dense::backend().eigenpairs(restricted_perturbation(), context);
  Buffer<double> vectors(size * nodes, 0);
  dense::backend().add_product({size, nodes, size, rotation.vectors.view(), basis}, vectors.data(),
                               nodes, context);
  for (std::size_t row = 0; row < size; ++row) {
    pairs.values[first + row] += rotation.values[row];
    std::copy_n(&vectors[row * nodes], nodes, pairs.vectors[first + row]);
  }
}

// vᵀΔv.
double shift_of(const double* vector, std::span<const Pair> aside) {
  double half = 0;
  for (const auto [one, other] : aside) half += vector[one] * vector[other];
  return 2 * half;
}

void perturb(Eigenpairs& pairs, std::span<const Pair> aside, const Context& context) {
  const std::vector<double> values = pairs.values;
  if (values.empty()) return;
  const double same = 1e-9 * values.back();
  for (std::size_t first = 0, end = 1; first < values.size(); first = end++) {
    while (end < values.size() && values[end] - values[end - 1] <= same) ++end;
    check_stop(context);
    if (end == first + 1) {
      pairs.values[first] += shift_of(pairs.vectors[first], aside);
    } else {
      perturb_space(pairs, first, end - first, aside, context);
    }
  }
}

// An eigendecomposition is mostly serial, so several draws run at once, in up to half the memory.
std::size_t draws_at_once(const Graph& graph, const Context& context) {
  const double draw_bytes = std::max(1.0, estimate_dense(graph, matrices_per_draw, 0).bytes);
  const double fitting = memory_budget(context) / 2 / draw_bytes;
  return static_cast<std::size_t>(std::clamp<double>(fitting, 1, thread_count(context)));
}

std::unique_ptr<Scorer> prepare(const Graph& graph, const Settings& settings,
                                const Context& context) {
  const Arcs edges = plain_edges(graph, context).out;
  const std::vector<Pair> listed = edge_list(*edges.rows, false, context);
  const auto draws = static_cast<std::size_t>(settings.get<std::int64_t>("draws"));
  Matrix scores(graph.nodes(), context);
  const auto add_batch = [&](Chunk batch) {
    const std::size_t count = batch.end - batch.begin;
    const Context inner = count == 1 ? context : serial(context);
    std::vector<std::optional<Eigenpairs>> spectra(count);
    parallel_each(context, count, 1, [&](std::size_t index) {
      const auto aside = draw_edges(listed, Random(context.seed, random_task, batch.begin + index));
      Matrix rest(edges, inner);
      for (const auto [one, other] : aside) rest[one][other] = rest[other][one] = 0;
      spectra[index] = dense::backend().eigenpairs(std::move(rest), inner);
      perturb(*spectra[index], aside, inner);
    });
    // They are added in order, so the size of a batch changes no bit.
    for (const auto& pairs : spectra) dense::add_outer_products(*pairs, scores, context);
  };
  Context in_turn = context;
  in_turn.threads = 1;
  parallel_for(in_turn, draws, draws_at_once(graph, context), add_batch, "perturbing");
  dense::mirror_lower(scores, context);
  scores.scale(1 / static_cast<double>(draws));
  dense::drop_noise(scores);
  return dense::make_matrix_scorer(std::move(scores), true, nullptr, context);
}

// Every edge shapes the eigenvectors, so no neighbour has a term of its own.
void explain(const Graph& graph, const Settings& settings, const Scorer& scorer, Pair pair,
             Explanation& explanation, const Context& context) {
  const Adjacency& rows = graph.undirected(context);
  add_degrees(rows, rows, pair, explanation);
  explanation.part("mean of " + counted(settings.get<std::int64_t>("draws"), "perturbation"),
                   value_of(scorer, pair, context));
}

}  // namespace

Definition spm() {
  return {
      .info = {.name = "spm",
               .title = "Structural perturbation",
               .formula = "Σ (λ + vᵀΔv)·vvᵀ over the eigenpairs of A − Δ, averaged over random Δ",
               .source = "Lü and others (2015)",
               .parameters = {{"draws", "how many perturbations to average", std::int64_t{10}, 1}},
               .cost = Cost::dense,
               .lists_every_pair = true},
      .estimate =
          [](const Graph& graph, const Settings& settings, const Context&) {
            const auto draws = static_cast<double>(settings.get<std::int64_t>("draws"));
            return estimate_dense(graph, 1 + matrices_per_draw,
                                  draws * (eigenpair_seconds + product_seconds));
          },
      .prepare = prepare,
      .explain = explain,
      .reach = odd_walks};
}

}  // namespace nodekin::measures
