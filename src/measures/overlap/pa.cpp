// Preferential attachment: the product of the two degrees.
#include "kernels/product_scorer.hpp"
#include "measures/definition.hpp"
#include "measures/explaining.hpp"

namespace nodekin::measures {
namespace {

Buffer<Node> degrees_of(const Adjacency& rows) {
  Buffer<Node> degrees(rows.nodes());
  for (Node node = 0; node < rows.nodes(); ++node) degrees[node] = rows.degree(node);
  return degrees;
}

void explain_pa(const Graph& graph, const Settings& /*settings*/, const Scorer& scorer, Pair pair,
                Explanation& explanation, const Context& context) {
  add_degrees(graph.out(), graph.in(context), pair, explanation);
  explanation.part("product of the degrees", value_of(scorer, pair, context));
}

}  // namespace

Definition pa() {
  return {{.name = "pa",
           .title = "Preferential attachment",
           .formula = "k_x·k_y; if directed, x's out-degree times y's in-degree",
           .source = "Barabási and Albert (1999)",
           .direction = Reads::always},
          [](const Graph& graph, const Settings&, const Context&) {
            return Estimate{.bytes = 16.0 * graph.nodes(),
                            .source_seconds = 1e-9 * graph.nodes(),
                            .pair_seconds = 1e-8};
          },
          [](const Graph& graph, const Settings&, const Context& context) {
            return make_product_scorer(
                {degrees_of(graph.out()), degrees_of(graph.in(context)), !graph.directed()});
          },
          explain_pa,
          /*product_of_degrees=*/true};
}

}  // namespace nodekin::measures
