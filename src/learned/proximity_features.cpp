// The features that give each node a short sparse vector: where its personalised PageRank lies, and
// which nodes are most like it.
#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "core/parallel.hpp"
#include "kernels/walk/local_push.hpp"
#include "learned/families.hpp"
#include "measures/with_defaults.hpp"
#include "nodekin/query.hpp"

namespace nodekin::learned {
namespace {

// A vote of so many similar nodes, each counting as this power of its similarity.
struct Jury {
  const char* name;
  std::size_t size;
  int power;
};
// The larger comes first.
constexpr std::array all_juries{Jury{"vote of many similar nodes", 48, 1},
                                Jury{"vote of the most similar nodes", 12, 3}};
// One voter of this similarity gets half of a vote.
constexpr double fair_similarity = 0.22;

Ranking similar_nodes(const FeatureSet& set, const char* direction, std::size_t count,
                      const Context& context) {
  static const Definition definition = measures::cosine();
  Measure cosine = with_defaults(definition);
  cosine.settings.values["direction"] = std::string(direction);
  Selection selection{.count = count, .sources = std::vector<Node>()};
  const std::vector<std::uint8_t>& sides = set.graph.node_set().sides;
  for (Node node = 0; node < set.graph.nodes(); ++node) {
    if (set.plan.design.similar_nodes.at(sides.empty() ? 0 : sides[node]))
      selection.sources->push_back(node);
  }
  Context quiet = silent(context);
  quiet.exhaustive = false;
  return Prepared(set.graph, cosine, quiet).similar(selection, quiet);
}

// A row sums to a little under 1, and to less where its similarities are all small.
Adjacency shares_of_the_vote(const Ranking& similar, const Jury& jury, const Context& context) {
  const auto make_row = [&](Node node, unsigned, std::vector<SparseEntry>& entries) {
    const std::size_t place =
        std::ranges::lower_bound(similar.sources, node) - similar.sources.begin();
    if (place == similar.sources.size() || similar.sources[place] != node) return;
    const Offset first = similar.offsets[place];
    for (Offset row = first; row < std::min(similar.offsets[place + 1], first + jury.size + 1);
         ++row) {
      double share = 1;
      for (int factor = 0; factor < jury.power; ++factor) share *= similar.values[row];
      entries.push_back({static_cast<float>(share), similar.targets[row]});
    }
  };
  Adjacency rows = truncated_rows(similar.graph.nodes(), jury.size, make_row, context);
  for (Node node = 0; node < rows.nodes(); ++node) {
    const double total = rows.strength(node) + std::pow(fair_similarity, jury.power);
    for (Offset entry = rows.offsets[node]; entry < rows.offsets[node + 1]; ++entry) {
      rows.weights[entry] /= total;
    }
  }
  return rows;
}

}  // namespace

void add_pagerank(FeatureSet& set, const Context& context) {
  const std::size_t entries = set.plan.design.pagerank_entries;
  // The more entries there is room for, the farther the walk may go.
  const auto room = static_cast<float>(entries);
  const walk::LocalPush push{
      .restart = std::min(0.25F, 6 / room), .tolerance = 0.5F / room, .most_entries = entries};
  const Adjacency& vectors = set.keep(walk::local_pagerank(set.rows, push, context));
  set.add_product({Group::proximity, "personalised PageRank", Scale::logarithmic, "local PageRank"},
                  vectors, vectors);
  // On a sparse graph, short walks reach too few nodes to fill a list.
  set.add_retriever([&vectors](Node source, Describer& scratch, Pool& pool) {
    copy_row(vectors, source, scratch.entries);
    pool.take_best(scratch.entries, 2 * pool.wanted());
  });
}

void add_similar_nodes(FeatureSet& set, const Context& context) {
  const auto juries = std::span(all_juries).subspan(set.plan.design.many_voters ? 0 : 1);
  const bool directed = set.graph.directed();
  const Ranking by_successors =
      similar_nodes(set, directed ? "out" : "any", juries[0].size + 1, context);
  const std::optional<Ranking> by_predecessors =
      directed ? std::optional(similar_nodes(set, "in", juries[0].size + 1, context))
               : std::nullopt;
  const Adjacency& out = pattern_of(set, set.graph.out());
  const Adjacency& in = directed ? pattern_of(set, set.in) : out;
  for (const Jury& jury : juries) {
    const Adjacency& like_source = set.keep(shares_of_the_vote(by_successors, jury, context));
    const Adjacency& like_target =
        directed ? set.keep(shares_of_the_vote(*by_predecessors, jury, context)) : like_source;
    set.add_product({Group::collaborative, jury.name}, like_source, in);
    set.add_product({Group::collaborative, jury.name}, out, like_target);
    set.pair_up();
    if (&jury == juries.data()) retrieve_by_product(set, out, like_target);
  }
}

}  // namespace nodekin::learned
