// Top-k search for the overlap measures whose terms differ from pair to pair, such as the weighted
// ones, so that sources cannot share their sums.
//
// It computes whole rows, unless one neighbour, the *hub*, accounts for nearly all of a source's
// wedges. In that case the targets of the other neighbours are scored pair by pair. The targets
// that only the hub reaches are sorted by the key that their score depends on, once for all of the
// hub's sources, and are read from the best key outwards until the threshold stops them. A star
// with n leaves then takes O(n log n) time instead of O(n²).
#pragma once

#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "kernels/overlap/accumulator.hpp"
#include "kernels/overlap/intersector.hpp"
#include "kernels/scorer.hpp"

namespace nodekin::overlap {

class DominantHubWorker : public Worker {
 public:
  DominantHubWorker(const Wedges& wedges, const Context& context)
      : wedges_(wedges), context_(context) {}

  void search(std::span<const Node> sources, Collector& collector) final;

 protected:
  /// Everything that the score needs to know about a target that only the hub reaches.
  using Key = std::pair<double, double>;
  /// A source's edge to its hub.
  struct HubEdge {
    Node source;
    Node hub;
    double weight;
  };

  [[nodiscard]] virtual Key key(Node target, double weight) const = 0;
  [[nodiscard]] virtual double hub_only_score(const HubEdge& hub_edge, Key key) const = 0;
  /// An upper bound on the score of this key, and of every key beyond it as seen from the peak.
  [[nodiscard]] virtual double score_bound(const HubEdge& hub_edge, Key key) const {
    return hub_only_score(hub_edge, key);
  }
  /// The value of `Key::first` at which `score_bound` is highest.
  [[nodiscard]] virtual double peak(const HubEdge& /*hub_edge*/) const {
    return std::numeric_limits<double>::infinity();
  }

  [[nodiscard]] const Wedges& wedges() const { return wedges_; }
  [[nodiscard]] const Context& context() const { return context_; }
  SparseAccumulator& accumulator() {
    return accumulator_ ? *accumulator_ : accumulator_.emplace(wedges_.nodes(), context_);
  }
  Intersector& intersector() {
    return intersector_ ? *intersector_ : intersector_.emplace(wedges_);
  }

 private:
  /// Targets with one key, in node order.
  struct Run {
    Key key;
    std::span<const Node> targets;
  };

  void sort_hub(Node hub);
  void offer_others(const HubEdge& hub_edge, Collector& collector);
  void offer_hub_only(const HubEdge& hub_edge, Collector& collector) const;

  const Wedges& wedges_;
  const Context& context_;
  std::optional<SparseAccumulator> accumulator_;
  std::optional<Intersector> intersector_;
  std::optional<Node> sorted_hub_;
  std::optional<Node> last_hub_;
  std::vector<Node> sorted_targets_;
  std::vector<Run> runs_;
  std::vector<Pair> others_;
  std::vector<double> values_;
};

class DominantHubScorer final : public Scorer {
 public:
  using MakeWorker = std::function<std::unique_ptr<Worker>(const Wedges&, const Context&)>;

  DominantHubScorer(const Wedges& wedges, MakeWorker make)
      : wedges_(wedges), make_(std::move(make)) {}

  [[nodiscard]] std::unique_ptr<Worker> worker(const Context& context) const override {
    return make_(wedges_, context);
  }
  [[nodiscard]] bool symmetric() const override { return wedges_.symmetric(); }
  [[nodiscard]] std::unique_ptr<Scorer> among(std::span<const std::uint8_t> candidates,
                                              const Context& context) const override;
  /// Sorts the sources by their hub, so that each hub's targets are sorted once.
  void plan_search(std::span<Node> sources, const Context& context) const override;

 private:
  Wedges wedges_;
  MakeWorker make_;
};

}  // namespace nodekin::overlap
