// The Cannistraci–Hebb index CH2 on paths of length two: resource allocation that rewards a common
// neighbour z for its i_z links to the other common neighbours.
//
//     score(x, y) = Σ_z (1 + i_z) / (k_z − i_z − 1)
//
// Those links all lie among the source's neighbours. So they are listed once for a source, as bits,
// and each target with several common neighbours counts them there, 64 at a time. A two-mode graph
// has no such links, so its score is a plain sum over the common neighbours.
#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include "core/parallel.hpp"
#include "kernels/overlap/hub_search.hpp"
#include "measures/explaining.hpp"
#include "measures/overlap/family.hpp"
#include "measures/reach.hpp"

namespace nodekin::measures {
namespace {

double term_without_links(double degree) { return 1 / (degree - 1); }

// The subgraph induced by one source's neighbours, each named by its position in the source's row.
// A neighbour's links are found when first needed, so that one pair costs little even at a hub.
class LocalCommunity {
 public:
  explicit LocalCommunity(const Wedges& wedges) : rows_(wedges.source_rows), intersector_(wedges) {}

  /// The score of a pair whose common neighbours are at these positions.
  double score(Node source, std::span<const Node> positions) {
    if (positions.size() == 1) {
      return term_without_links(rows_.degree(rows_.neighbours(source)[positions[0]]));
    }
    double sum = 0;
    each_term(source, positions, [&](Node /*inside*/, double term) { sum += term; });
    return sum;
  }

  /// Calls `take(i_z, term)` for each of those common neighbours.
  template <class Take>
  void each_term(Node source, std::span<const Node> positions, const Take& take) {
    const std::span<const Node> neighbours = rows_.neighbours(source);
    if (source != source_) start(source);
    for (const Node position : positions) common_[position / 64] |= bit_of(position);
    for (const Node position : positions) {
      Node inside = 0;
      for (const Links& some : links(position)) {
        inside += std::popcount(some.bits & common_[some.word]);
      }
      take(inside, (1.0 + inside) / (rows_.degree(neighbours[position]) - inside - 1));
    }
    for (const Node position : positions) common_[position / 64] = 0;
  }

 private:
  // A neighbour's links to 64 consecutive positions, of which it has at least one.
  struct Links {
    std::uint64_t bits;
    Node word;
  };
  struct Range {
    Offset begin;
    Node size;
    bool known = false;
  };

  static std::uint64_t bit_of(Node position) { return std::uint64_t{1} << (position % 64); }

  void start(Node source) {
    source_ = source;
    links_.clear();
    ranges_.assign(rows_.degree(source), {});
    common_.assign((rows_.degree(source) / 64) + 1, 0);
  }

  std::span<const Links> links(Node position) {
    Range& range = ranges_[position];
    if (!range.known) {
      const auto common = intersector_.common({source_, rows_.neighbours(source_)[position]});
      range = {links_.size(), 0, true};
      for (const auto found : common) {
        if (range.size == 0 || links_.back().word != found.in_source / 64) {
          links_.push_back({0, found.in_source / 64});
          ++range.size;
        }
        links_.back().bits |= bit_of(found.in_source);
      }
    }
    return {links_.data() + range.begin, range.size};
  }

  const Adjacency& rows_;
  overlap::Intersector intersector_;
  Node source_ = rows_.nodes();
  std::vector<Links> links_;
  std::vector<Range> ranges_;
  std::vector<std::uint64_t> common_;  // A bit for each position.
};

class Ch2Worker final : public overlap::HubWorker {
 public:
  Ch2Worker(const Wedges& wedges, const Context& context)
      : HubWorker(wedges, context), community_(wedges) {}

  void rows(std::span<const Node> sources, const RowSink& sink) override {
    for (const Node source : sources) {
      const auto [targets, values] = sort_wedges(source);
      Offset begin = 0;
      for (std::size_t index = 0; index < targets.size(); ++index) {
        check_stop(context());
        const Offset end = ends_[targets[index]];
        const std::span positions(positions_.data() + begin, end - begin);
        values[index] = targets[index] == source ? 0 : community_.score(source, positions);
        begin = end;
      }
      sink(source, {false, values, targets});
    }
  }

  void pairs(std::span<const Pair> pairs, std::span<double> values) override {
    intersector().score_each(pairs, values, [&](Pair pair, auto common) {
      check_stop(context());
      positions_.clear();
      for (const auto found : common) positions_.push_back(found.in_source);
      return pair.source == pair.target ? 0 : community_.score(pair.source, positions_);
    });
  }

 private:
  // A counting sort of the source's wedges by target: fills `positions_` with each target's common
  // neighbours, one target after another.
  overlap::SparseRow sort_wedges(Node source) {
    const Adjacency& rows = wedges().posting_lists;
    const std::span<const Node> neighbours = wedges().source_rows.neighbours(source);
    positions_.resize(wedges().count(source));
    accumulator().begin(positions_.size());
    for (const Node neighbour : neighbours) {
      accumulator().add(rows.neighbours(neighbour), [](std::size_t) { return 1.0; });
    }
    const overlap::SparseRow counts = accumulator().take();
    ends_.resize(rows.nodes());
    Offset start = 0;
    for (std::size_t index = 0; index < counts.targets.size(); ++index) {
      ends_[counts.targets[index]] = start;
      start += static_cast<Offset>(counts.values[index]);
    }
    for (Node position = 0; position < neighbours.size(); ++position) {
      for (const Node target : rows.neighbours(neighbours[position]))
        positions_[ends_[target]++] = position;
    }
    return counts;
  }

  // A further common neighbour lowers no term, so a node's hubs together bound its leaves' scores.
  unsigned bound(Node source, const overlap::Children& children, double threshold,
                 overlap::Bounds& bounds) override {
    check_stop(context());
    unsigned high = 0;
    for (unsigned child = 0; child < bounds.size(); ++child) {
      positions_.clear();
      for (const overlap::Cursor& cursor : children.cursors) {
        if (cursor.branch.reaches(child)) positions_.push_back(cursor.position);
      }
      bounds[child] = community_.score(source, positions_);
      high |= static_cast<unsigned>(bounds[child] >= threshold) << child;
    }
    return high;
  }

  LocalCommunity community_;
  Buffer<Node> positions_;
  Buffer<Offset> ends_;
};

void explain_ch2(const Graph& graph, const Settings& /*settings*/, const Scorer& /*scorer*/,
                 Pair pair, Explanation& explanation, const Context& context) {
  const auto share = [&](const Wedges& wedges, Pair, std::span<CommonNeighbour> neighbours,
                         Explanation&, const Context&) {
    std::vector<Node> positions;
    for (overlap::Intersector intersector(wedges); const auto found : intersector.common(pair)) {
      positions.push_back(found.in_source);
    }
    auto neighbour = neighbours.begin();
    LocalCommunity(wedges).each_term(pair.source, positions, [&](Node inside, double term) {
      if (inside != 0) {
        explanation.step({.step = "inner links",
                          .item = name_of(graph, neighbour->node),
                          .value = static_cast<double>(inside)});
      }
      (neighbour++)->part = term;
    });
  };
  explain_common_neighbours(graph, Wedges::undirected(graph.undirected(context)), pair,
                            Reads::never, share, explanation, context);
}

}  // namespace

Definition ch2() {
  return {
      .info = {.name = "ch2",
               .title = "Cannistraci–Hebb (CH2-L2)",
               .formula = "Σ (1 + i_z)/(1 + e_z); z has i_z links to other common neighbours, and "
                          "e_z = k_z − i_z − 2",
               .source = "Muscoloni, Abdelhamid and Cannistraci (2018)"},
      .estimate = [](const Graph& graph, const Settings&,
                     const Context& context) { return estimate_wedges(graph, 2e-8, context); },
      .prepare = [](const Graph& graph, const Settings&,
                    const Context& context) -> std::unique_ptr<Scorer> {
        const Wedges all = Wedges::undirected(graph.undirected(context));
        if (graph.two_mode()) return overlap::overlap_scorer(all, term_without_links);
        return std::make_unique<overlap::HubScorer>(
            all, [](const Wedges& wedges, const Context& query) {
              return std::make_unique<Ch2Worker>(wedges, query);
            });
      },
      .explain = explain_ch2,
      .reach = even_walks};
}

}  // namespace nodekin::measures
