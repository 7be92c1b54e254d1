// EASE (Steck, 2019): ridge regression of each column of A on the other columns.
//
//     P = (AᵀA + λI)⁻¹,   B = I − P/diag(P),   score = A·B = A − (A·P)/diag(P)
//
// Only the inverse is kept, and an entry of A·P is summed from it when asked for. On two modes A is
// left × right. If the left is the smaller side, Q = (AAᵀ + λI)⁻¹ is kept instead: A·P = Q·A, and
// P_jj = (1 − a_jᵀ·Q·a_j)/λ for column a_j, by the Woodbury identity. Preparing takes time cubic in
// the smaller side, and a row at most its source's degree times that side, plus a pass over the
// edges.
#include <algorithm>
#include <utility>
#include <vector>

#include "core/parallel.hpp"
#include "kernels/dense/backend.hpp"
#include "measures/explaining.hpp"
#include "measures/reach.hpp"
#include "measures/spectral/dense.hpp"

namespace nodekin::measures {
namespace {

bool follows_arcs(const Graph& graph, const Settings& settings) {
  return graph.directed() && !graph.two_mode() && settings.get<std::string>("direction") == "out";
}

// The nodes that index the inverse: those of the smaller side, or all.
std::vector<Node> inverted_nodes(const Graph& graph) {
  const auto& sides = graph.node_set().sides;
  const bool right = 2 * std::ranges::count(sides, 1) <= std::ssize(sides);
  std::vector<Node> nodes;
  for (Node node = 0; node < graph.nodes(); ++node) {
    if (sides.empty() || (sides[node] == 1) == right) nodes.push_back(node);
  }
  return nodes;
}

class EaseScorer final : public Scorer {
 public:
  EaseScorer(const Graph& graph, const Settings& settings, const Context& context)
      : sides_(graph.node_set().sides),
        directed_(follows_arcs(graph, settings)),
        out_(directed_ ? graph.out() : graph.undirected(context)),
        in_(directed_ ? graph.in(context) : out_),
        inverted_(inverted_nodes(graph)),
        places_(graph.nodes(), outside),
        inverse_(inverted_.size(), context),
        diagonal_(graph.nodes(), 1) {
    const auto entries =
        static_cast<double>(std::max<Offset>(graph.undirected(context).targets.size(), 1));
    const double lambda = settings.has("lambda") ? settings.get<double>("lambda")
                                                 : 10 * entries / std::max<Node>(graph.nodes(), 1);
    for (Node place = 0; place < inverted_.size(); ++place) places_[inverted_[place]] = place;
    parallel_each(inverse_.context_for(context), inverted_.size(), 64, [&](std::size_t place) {
      double* const row = inverse_[place];
      for (const Node middle : in_.neighbours(inverted_[place])) {
        for (const Node other : out_.neighbours(middle)) {
          if (places_[other] != outside) ++row[places_[other]];
        }
      }
      row[place] += lambda;
    });
    dense::backend().invert(inverse_, context);
    parallel_each(inverse_.context_for(context), graph.nodes(), 64, [&](Node node) {
      if (places_[node] != outside) {
        diagonal_[node] = inverse_[places_[node]][places_[node]];
      } else if (sides_[node] == 1) {
        double leverage = 0;
        for (const Node other : out_.neighbours(node)) {
          if (places_[other] != outside) leverage += product(node, other);
        }
        diagonal_[node] = (1 - leverage) / lambda;
      }
    });
  }

  [[nodiscard]] std::unique_ptr<Worker> worker(const Context& /*context*/) const override {
    return std::make_unique<Reader>(*this);
  }
  [[nodiscard]] bool symmetric() const override { return !directed_; }

  // Each neighbour of one end contributes its entry of the inverse with the other end.
  void explain(const Graph& graph, Pair pair, Explanation& explanation) const {
    add_degrees(out_, in_, pair, explanation);
    if (on_one_side(pair)) return;
    if (out_.contains(pair.source, pair.target)) explanation.part("the link itself", 1);
    const auto add_parts = [&](Node summed, Node other, double divisor) {
      for (const Node neighbour : out_.neighbours(summed)) {
        const double entry =
            places_[neighbour] == outside ? 0 : inverse_[places_[other]][places_[neighbour]];
        if (entry != 0) explanation.part(name_of(graph, neighbour), -entry / divisor);
      }
    };
    const auto [source, target] = pair;
    if (!sides_.empty()) {
      const bool turned = places_[target] == outside;
      add_parts(turned ? target : source, turned ? source : target, diagonal_[right_end(pair)]);
      return;
    }
    add_parts(source, target, (directed_ ? 1 : 2) * diagonal_[target]);
    if (!directed_) add_parts(target, source, 2 * diagonal_[source]);
  }

 private:
  static constexpr Node outside = ~Node{0};

  class Reader final : public Worker {
   public:
    explicit Reader(const EaseScorer& scorer) : scorer_(scorer) {}

    void rows(std::span<const Node> sources, const RowSink& sink) override {
      row_.resize(scorer_.out_.nodes());
      for (const Node source : sources) {
        scorer_.products(source, products_);
        const auto product = [&](Node summed, Node other) {
          return summed == source ? products_[scorer_.places_[other]]
                                  : scorer_.product(summed, other);
        };
        for (Node target = 0; target < row_.size(); ++target) {
          row_[target] = scorer_.unlinked_score({source, target}, product);
        }
        for (const Node target : scorer_.out_.neighbours(source)) row_[target] += 1;
        sink(source, {true, row_, {}});
      }
    }

    void pairs(std::span<const Pair> pairs, std::span<double> values) override {
      const auto product = [&](Node summed, Node other) { return scorer_.product(summed, other); };
      std::ranges::transform(pairs, values.begin(), [&](Pair pair) {
        const double link = scorer_.out_.contains(pair.source, pair.target) ? 1 : 0;
        return scorer_.unlinked_score(pair, product) + link;
      });
    }

   private:
    const EaseScorer& scorer_;
    Buffer<double> products_;
    Buffer<double> row_;
  };

  [[nodiscard]] bool on_one_side(Pair pair) const {
    return !sides_.empty() && sides_[pair.source] == sides_[pair.target];
  }
  [[nodiscard]] Node right_end(Pair pair) const {
    return sides_[pair.source] == 1 ? pair.source : pair.target;
  }

  // The sum of the inverse's entries between `other` and the neighbours of `summed`.
  [[nodiscard]] double product(Node summed, Node other) const {
    const double* const row = inverse_[places_[other]];
    double sum = 0;
    for (const Node neighbour : out_.neighbours(summed)) {
      if (places_[neighbour] != outside) sum += row[places_[neighbour]];
    }
    return sum;
  }

  // The same for every inverted node at once. The terms come in the same order, for the same bits.
  void products(Node summed, Buffer<double>& sums) const {
    sums.assign(inverted_.size(), 0);
    for (const Node neighbour : out_.neighbours(summed)) {
      if (places_[neighbour] == outside) continue;
      const double* const row = inverse_[places_[neighbour]];
      for (std::size_t place = 0; place < sums.size(); ++place) sums[place] += row[place];
    }
  }

  // The score less A's own entry.
  template <class Product>
  [[nodiscard]] double unlinked_score(Pair pair, const Product& product_of) const {
    const auto [source, target] = pair;
    if (on_one_side(pair)) return 0;
    if (!sides_.empty()) {
      const double sum =
          places_[target] == outside ? product_of(target, source) : product_of(source, target);
      return 0 - (sum / diagonal_[right_end(pair)]);
    }
    const double forward = product_of(source, target) / diagonal_[target];
    return 0 -
           (directed_ ? forward : (forward + (product_of(target, source) / diagonal_[source])) / 2);
  }

  std::span<const std::uint8_t> sides_;
  bool directed_;
  const Adjacency& out_;
  const Adjacency& in_;
  std::vector<Node> inverted_;
  Buffer<Node> places_;  // Of each node among `inverted_`, or `outside`.
  dense::Matrix inverse_;
  Buffer<double> diagonal_;  // Of P, for each node that is a column of A.
};

Estimate estimate_ease(const Graph& graph, const Settings& /*settings*/,
                       const Context& /*context*/) {
  const auto size = static_cast<double>(inverted_nodes(graph).size());
  const double degree = 2 * static_cast<double>(graph.edges()) / std::max<Node>(graph.nodes(), 1);
  return {.bytes = (size * size * sizeof(double)) + (32.0 * graph.nodes()),
          .prepare_seconds = product_seconds * size * size * size,
          .source_seconds = graph.nodes() * (5e-9 + (degree * 1e-9)),
          .pair_seconds = 5e-8 + (degree * 1e-8)};
}

}  // namespace

Definition ease() {
  return {.info = {.name = "ease",
                   .title = "Ridge self-regression (EASE)",
                   .formula = "A·(I − P/diag(P)), with P = (AᵀA + λI)⁻¹",
                   .source = "Steck (2019)",
                   .parameters = {{.name = "lambda",
                                   .meaning = "the ridge penalty; by default 10 × the mean degree",
                                   .lowest = 1e-3},
                                  {.name = "direction",
                                   .meaning = "follow the arcs from source to target, or any edge",
                                   .default_value = std::string("out"),
                                   .choices = {"out", "any"}}},
                   .direction = Reads::optional,
                   .cost = Cost::dense,
                   .lists_every_pair = true},
          .estimate = estimate_ease,
          .prepare =
              [](const Graph& graph, const Settings& settings, const Context& context) {
                return std::make_unique<EaseScorer>(graph, settings, context);
              },
          .explain =
              [](const Graph& graph, const Settings&, const Scorer& scorer, Pair pair,
                 Explanation& explanation, const Context&) {
                dynamic_cast<const EaseScorer&>(scorer).explain(graph, pair, explanation);
              },
          .reach = odd_walks};
}

}  // namespace nodekin::measures
