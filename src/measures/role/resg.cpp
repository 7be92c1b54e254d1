// RESG, reconstructed from its paper's prose. A node's strength vector is its share of the degree
// and strength of its closed neighbourhood, and its signature is the sorted distances from that
// vector to its neighbours' vectors.
//
// Two shares can agree to twelve digits and their difference still count, so they are kept as
// double-double numbers.
#include <array>
#include <cmath>

#include "core/double_double.hpp"
#include "core/parallel.hpp"
#include "kernels/walk/arcs.hpp"
#include "measures/explaining.hpp"
#include "measures/role/positions.hpp"
#include "measures/role/role.hpp"

namespace nodekin::measures {
namespace {

constexpr std::size_t vectors_per_chunk = 2048;
constexpr double min_distance = 1e-12;

// Degree and strength for each of `Sides` directions. An undirected graph's two are equal, and are
// kept once.
template <std::size_t Sides>
using Vector = std::array<DoubleDouble, 2 * Sides>;

template <std::size_t Sides>
double length_of(const Vector<Sides>& vector, double scale) {
  double sum = 0;
  for (const DoubleDouble entry : vector) sum += entry.rounded() * entry.rounded();
  const double length = scale * std::sqrt(sum * 2 / Sides);
  return length < min_distance ? 0 : length;
}

// The paper's strength vectors, u.
template <std::size_t Sides>
Buffer<Vector<Sides>> shares_of(const Graph& graph, const Context& context) {
  const std::array sides{&graph.out(), &graph.in(context)};
  Buffer<Vector<Sides>> own(graph.nodes());
  parallel_each(context, graph.nodes(), vectors_per_chunk, [&](Node node) {
    for (std::size_t side = 0; side < Sides; ++side) {
      const Adjacency& rows = *sides.at(side);
      own[node][side] += rows.degree(node);
      own[node][Sides + side] = Arcs{&rows, rows.weights}.strength(node);
    }
  });
  const Adjacency& rows = graph.undirected(context);
  Buffer<Vector<Sides>> shares(graph.nodes());
  parallel_each(context, graph.nodes(), vectors_per_chunk, [&](Node node) {
    Vector<Sides> total = own[node];
    each_neighbour(rows, node, own, [&](const Vector<Sides>& other, Offset) {
      for (std::size_t entry = 0; entry < total.size(); ++entry) total[entry] += other[entry];
    });
    for (std::size_t entry = 0; entry < total.size(); ++entry) {
      check_finite(total[entry].rounded());
      if (total[entry].high != 0) shares[node][entry] = own[node][entry] / total[entry];
    }
  });
  return shares;
}

// Writes the distances to the node's neighbours, and returns its filler.
template <std::size_t Sides>
double write_list(const Adjacency& rows, const Buffer<Vector<Sides>>& shares, Node node,
                  std::span<double> list) {
  Vector<Sides> total{};
  auto position = list.begin();
  each_neighbour(rows, node, shares, [&](const Vector<Sides>& other, Offset) {
    Vector<Sides> difference;
    for (std::size_t entry = 0; entry < total.size(); ++entry) {
      total[entry] += difference[entry] = shares[node][entry] - other[entry];
    }
    *position++ = length_of<Sides>(difference, 1);
  });
  return length_of<Sides>(total, 1 / static_cast<double>(list.size()));
}

template <std::size_t Sides>
role::Signatures resg_signatures(const Graph& graph, const Context& context) {
  const Adjacency& rows = graph.undirected(context);
  const Buffer<Vector<Sides>> shares = shares_of<Sides>(graph, context);
  const auto fill = [&](Node node, std::span<double> list) {
    return write_list<Sides>(rows, shares, node, list);
  };
  return {role::Comparison::padded, graph.nodes(), [&](Node node) { return rows.degree(node); },
          rounding_noise,           fill,          context};
}

std::unique_ptr<Scorer> prepare_resg(const Graph& graph, const Settings& /*settings*/,
                                     const Context& context) {
  return role::role_scorer(graph.directed() ? resg_signatures<2>(graph, context)
                                            : resg_signatures<1>(graph, context));
}

template <std::size_t Sides>
void add_steps(const Graph& graph, Pair pair, Explanation& explanation, const Context& context) {
  const Adjacency& rows = graph.undirected(context);
  const Buffer<Vector<Sides>> shares = shares_of<Sides>(graph, context);
  add_degrees(rows, rows, pair, explanation);
  constexpr std::array names{"out-degree", "in-degree", "out-strength", "in-strength"};
  for (std::size_t index = 0; index < names.size(); ++index) {
    const std::size_t entry = index * Sides / 2;
    explanation.step({"strength vector", names.at(index), shares[pair.source][entry].rounded(),
                      shares[pair.target][entry].rounded()});
  }
  const Node length = std::max(rows.degree(pair.source), rows.degree(pair.target));
  const auto padded = [&](Node node) {
    std::vector<double> list(rows.degree(node));
    const double filler = write_list<Sides>(rows, shares, node, list);
    list.resize(length, filler);
    return std::pair(std::move(list), filler);
  };
  const auto copies = [&](Node node) { return static_cast<double>(length - rows.degree(node)); };
  auto [source_list, source_filler] = padded(pair.source);
  auto [target_list, target_filler] = padded(pair.target);
  explanation.step({"padding", "filler", source_filler, target_filler});
  explanation.step({"padding", "copies", copies(pair.source), copies(pair.target)});
  add_lists("list", std::move(source_list), std::move(target_list), explanation);
}

void explain_resg(const Graph& graph, const Settings& /*settings*/, const Scorer& scorer, Pair pair,
                  Explanation& explanation, const Context& context) {
  (graph.directed() ? add_steps<2> : add_steps<1>)(graph, pair, explanation, context);
  explain_positions(graph, scorer, pair, {}, explanation);
}

}  // namespace

Definition resg() {
  return {{.name = "resg",
           .title = "Relative entropy of strength vectors (a reconstruction)",
           .formula = "J of the sorted distances from a node's strength vector to its neighbours'",
           .source = "Relative Entropy-Based Similarity for Patterns in Graph Data (2022)",
           .family = Family::role,
           .weights = Reads::always,
           .direction = Reads::always,
           .comparable = true},
          list_estimate,
          prepare_resg,
          explain_resg};
}

}  // namespace nodekin::measures
