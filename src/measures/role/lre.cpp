// Local relative entropy: a node's signature is the sorted degrees of itself and its neighbours, as
// a distribution. Two are compared by the Jeffreys divergence over the positions that both have.
#include "measures/explaining.hpp"
#include "measures/role/positions.hpp"
#include "measures/role/role.hpp"

namespace nodekin::measures {
namespace {

void write_degrees(const Adjacency& rows, Node node, std::span<double> list) {
  std::ranges::transform(rows.neighbours(node), list.begin(),
                         [&](Node other) { return rows.degree(other); });
  list.back() = rows.degree(node);
}

std::unique_ptr<Scorer> prepare_lre(const Graph& graph, const Settings& /*settings*/,
                                    const Context& context) {
  const Adjacency& rows = graph.undirected(context);
  const auto length = [&](Node node) { return rows.degree(node) == 0 ? 0 : rows.degree(node) + 1; };
  const auto fill = [&](Node node, std::span<double> list) {
    write_degrees(rows, node, list);
    return 0.0;
  };
  return role::role_scorer(
      {role::Comparison::prefix, graph.nodes(), length, rounding_noise, fill, context});
}

void explain_lre(const Graph& graph, const Settings& /*settings*/, const Scorer& scorer, Pair pair,
                 Explanation& explanation, const Context& context) {
  const Adjacency& rows = graph.undirected(context);
  const auto list_of = [&](Node node) {
    std::vector<double> list(rows.degree(node) + 1);
    write_degrees(rows, node, list);
    return list;
  };
  add_degrees(rows, rows, pair, explanation);
  add_lists("degree list", list_of(pair.source), list_of(pair.target), explanation);
  explain_positions(graph, scorer, pair, {}, explanation);
}

}  // namespace

Definition lre() {
  return {{.name = "lre",
           .title = "Local relative entropy",
           .formula = "J of the sorted degrees of a node and its neighbours",
           .source = "Zhang and others, as used by Liu and others (2022)",
           .family = Family::role,
           .comparable = true},
          list_estimate,
          prepare_lre,
          explain_lre};
}

}  // namespace nodekin::measures
