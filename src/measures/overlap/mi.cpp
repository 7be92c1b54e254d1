// The mutual information index (Tan, Xia and Zhu, 2014):
//
//     score(x, y) = Σ_z I_z − I(x, y)
//
// I(x, y) is the self-information of a link given only the degrees of its ends, and I_z is the
// information that a common neighbour z gives about a link.
//
// A graph of m edges has at most 2√m distinct degrees, so I(x, y) is a table. The targets with no
// common neighbour then rank by degree, and a search reads only the first few of them.
#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <optional>
#include <utility>
#include <vector>

#include "core/parallel.hpp"
#include "graph/triangles.hpp"
#include "kernels/overlap/candidate_mask.hpp"
#include "kernels/overlap/intersector.hpp"
#include "kernels/sparse_vector.hpp"
#include "measures/overlap/family.hpp"

namespace nodekin::measures {
namespace {

constexpr double no_score = std::numeric_limits<double>::quiet_NaN();

// −log₂(1 − eˣ), without cancellation at either end.
double self_information(double log_unlinked) {
  const double log_linked = log_unlinked > -std::numbers::ln2 ? std::log(-std::expm1(log_unlinked))
                                                              : std::log1p(-std::exp(log_unlinked));
  return -log_linked / std::numbers::ln2;
}

// I(x, y) for every two degrees. The nodes of one degree form a degree class.
class SelfInformation {
 public:
  SelfInformation(const Adjacency& rows, const Context& context)
      : order_(overlap::by_rising_degree(rows)), degree_classes_(rows.nodes()) {
    std::vector<Node> degrees;
    for (Node index = 0; index < order_.size(); ++index) {
      const Node degree = rows.degree(order_[index]);
      if (degrees.empty() || degrees.back() != degree) {
        degrees.push_back(degree);
        starts_.push_back(index);
      }
      degree_classes_[order_[index]] = degrees.size() - 1;
    }
    starts_.push_back(order_.size());
    table_.resize(degrees.size() * degrees.size());
    const double edges = static_cast<double>(rows.targets.size()) / 2;
    parallel_each(context, degree_classes(), 16, [&](Node high) {
      // C(m − a, b) / C(m, b) is the product of 1 − a/(m − i) over i below b.
      long double log_unlinked = 0;
      Node factors = 0;
      for (Node low = 0; low <= high; ++low) {
        for (; factors < degrees[low]; ++factors) {
          log_unlinked += std::log1p(-std::min(1.0, degrees[high] / (edges - factors)));
        }
        table_[(std::size_t{low} * degree_classes()) + high] =
            table_[(std::size_t{high} * degree_classes()) + low] =
                factors == 0 ? no_score : self_information(static_cast<double>(log_unlinked));
      }
    });
  }

  [[nodiscard]] Node degree_classes() const { return starts_.size() - 1; }
  [[nodiscard]] Node degree_class(Node node) const { return degree_classes_[node]; }
  /// A row for each degree class, with its flagged nodes, or all of them if there are no flags.
  [[nodiscard]] Adjacency members(std::span<const std::uint8_t> flags) const {
    Adjacency rows;
    for (Node degree_class = 0; degree_class < degree_classes(); ++degree_class) {
      for (Node index = starts_[degree_class]; index < starts_[degree_class + 1]; ++index) {
        if (flags.empty() || flags[order_[index]] != 0) rows.targets.push_back(order_[index]);
      }
      rows.offsets.push_back(rows.targets.size());
    }
    return rows;
  }
  /// I(x, y) from this degree class to each.
  [[nodiscard]] const double* from(Node degree_class) const {
    return &table_[std::size_t{degree_class} * degree_classes()];
  }
  [[nodiscard]] double of(Pair pair) const {
    return from(degree_class(pair.source))[degree_class(pair.target)];
  }

  /// The mean of I(x, y) over all pairs of `nodes`, of which there are at least two.
  [[nodiscard]] double mean(std::span<const Node> nodes) const {
    std::vector<Node> sorted(nodes.size());
    std::ranges::transform(nodes, sorted.begin(), [&](Node node) { return degree_class(node); });
    std::ranges::sort(sorted);
    std::vector<std::pair<Node, double>> counts;
    for (const Node own : sorted) {
      if (counts.empty() || counts.back().first != own) counts.emplace_back(own, 0);
      ++counts.back().second;
    }
    double sum = 0;
    for (std::size_t index = 0; index < counts.size(); ++index) {
      const auto [own, count] = counts[index];
      double inner = from(own)[own] * (count - 1) / 2;
      for (const auto& [other, more] : std::span(counts).first(index)) {
        inner += from(own)[other] * more;
      }
      sum += count * inner;
    }
    return sum / (0.5 * nodes.size() * (nodes.size() - 1));
  }

 private:
  Buffer<Node> order_;
  Buffer<Node> degree_classes_;
  std::vector<Node> starts_;
  Buffer<double> table_;
};

// I_z for each node.
Buffer<double> neighbour_information(const Adjacency& rows, const SelfInformation& prior,
                                     const Context& context) {
  const Buffer<std::uint64_t> triangles = count_triangles(rows, context);
  Buffer<double> information(rows.nodes(), 0);
  parallel_each(context, rows.nodes(), 256, [&](Node node) {
    if (triangles[node] == 0) return;
    const double degree = rows.degree(node);
    information[node] = std::log2(2 * triangles[node] / (degree * (degree - 1))) +
                        prior.mean(rows.neighbours(node));
  });
  return information;
}

struct Model {
  Wedges wedges;
  SelfInformation prior;
  Buffer<double> information;

  Model(const Adjacency& rows, const Context& context)
      : wedges(Wedges::undirected(rows)),
        prior(rows, context),
        information(neighbour_information(rows, prior, context)) {}
};

class InformationWorker final : public Worker {
 public:
  InformationWorker(const Model& model, const Adjacency& lists, const Adjacency& members,
                    const Context& context)
      : model_(model),
        rows_(model.wedges.source_rows),
        lists_(lists),
        members_(members),
        context_(context),
        sums_(rows_.nodes()) {}

  void rows(std::span<const Node> sources, const RowSink& sink) override {
    row_.resize(rows_.nodes());
    for (const Node source : sources) {
      add_common(source);
      for (Node target = 0; target < rows_.nodes(); ++target)
        row_[target] = score({source, target});
      sink(source, {true, row_});
    }
  }

  void pairs(std::span<const Pair> pairs, std::span<double> values) override {
    if (!intersector_) intersector_.emplace(model_.wedges);
    intersector_->score_each(pairs, values, [&](Pair pair, auto common) {
      const std::span<const Node> neighbours = rows_.neighbours(pair.source);
      double sum = 0;
      for (const auto found : common) sum += model_.information[neighbours[found.in_source]];
      return sum;
    });
    for (std::size_t index = 0; index < pairs.size(); ++index) {
      values[index] -= model_.prior.of(pairs[index]);
    }
  }

  void search(std::span<const Node> sources, Collector& collector) override {
    const SelfInformation& prior = model_.prior;
    for (const Node source : sources) {
      add_common(source);
      collector.begin(source);
      collector.count_work(sums_.nodes().size());
      for (const Node target : sums_.nodes()) collector.offer(target, score({source, target}));
      for (Node degree_class = prior.degree_classes(); degree_class-- > 0;) {
        const double value = 0 - prior.from(prior.degree_class(source))[degree_class];
        if (std::isnan(value) || value < collector.threshold()) break;
        for (const Node target : members_.neighbours(degree_class)) {
          collector.count_work(1);
          if (!sums_.has(target) && !collector.offer(target, value)) break;
        }
      }
      collector.end();
    }
  }

 private:
  [[nodiscard]] double score(Pair pair) const {
    return sums_.values()[pair.target] - model_.prior.of(pair);
  }

  void add_common(Node source) {
    check_stop(context_);
    sums_.clear();
    for (const Node neighbour : rows_.neighbours(source)) {
      const double term = model_.information[neighbour];
      if (term == 0) continue;
      for (const Node target : lists_.neighbours(neighbour)) sums_.at(target) += term;
    }
  }

  const Model& model_;
  const Adjacency& rows_;
  const Adjacency& lists_;
  const Adjacency& members_;
  const Context& context_;
  std::optional<overlap::Intersector> intersector_;
  SparseVector sums_;
  Buffer<double> row_;
};

class InformationScorer final : public Scorer {
 public:
  InformationScorer(std::shared_ptr<const Model> model, const Wedges& wedges)
      : model_(std::move(model)),
        wedges_(wedges),
        members_(model_->prior.members(wedges.candidates)) {}

  [[nodiscard]] std::unique_ptr<Worker> worker(const Context& context) const override {
    return std::make_unique<InformationWorker>(*model_, wedges_.posting_lists, members_, context);
  }
  // The degree classes hold every node, so a mask saves work even on targets that no wedge reaches.
  [[nodiscard]] std::unique_ptr<Scorer> among(std::span<const std::uint8_t> candidates,
                                              const Context& /*context*/) const override {
    return overlap::masked_scorer(*this, wedges_, candidates, overlap::Unreached::listed,
                                  [this](const Wedges& masked) {
                                    return std::make_unique<InformationScorer>(model_, masked);
                                  });
  }
  [[nodiscard]] const Model& model() const { return *model_; }

 private:
  std::shared_ptr<const Model> model_;
  Wedges wedges_;
  Adjacency members_;
};

void explain_mi(const Graph& graph, const Settings& /*settings*/, const Scorer& scorer, Pair pair,
                Explanation& explanation, const Context& context) {
  const Model& model = dynamic_cast<const InformationScorer&>(scorer).model();
  const auto share = [&](const Wedges&, Pair, std::span<CommonNeighbour> neighbours, Explanation&,
                         const Context&) {
    for (CommonNeighbour& neighbour : neighbours)
      neighbour.part = model.information[neighbour.node];
  };
  explain_common_neighbours(graph, model.wedges, pair, Reads::never, share, explanation, context);
  explanation.part("prior, from the degrees", 0 - model.prior.of(pair));
}

}  // namespace

Definition mi() {
  return {{.name = "mi",
           .title = "Mutual information",
           .formula = "Σ I_z − I(x, y); I(x, y) = −log₂(1 − C(m − k_x, k_y)/C(m, k_y)), and I_z = "
                      "log₂(clustering of z) + the mean of I over pairs of z's neighbours",
           .source = "Tan, Xia and Zhu (2014)",
           .lists_every_pair = true},
          [](const Graph& graph, const Settings&, const Context& context) {
            Estimate estimate = estimate_wedges(graph, 4e-9, context);
            estimate.prepare_seconds = estimate.source_seconds * graph.nodes() / 4;
            estimate.source_seconds += 2e-9 * graph.nodes();
            return estimate;
          },
          [](const Graph& graph, const Settings&, const Context& context) {
            const auto model = std::make_shared<const Model>(graph.undirected(context), context);
            return std::make_unique<InformationScorer>(model, model->wedges);
          },
          explain_mi};
}

}  // namespace nodekin::measures
