// Rows and pairs need only the signatures. The groups, the index and the largest divergence are
// computed when a query first needs them, and cached. The first few searches scan whole rows
// instead, until that has cost about as much as building the index would.
#include "kernels/role/role_scorer.hpp"

#include <algorithm>
#include <atomic>
#include <numeric>
#include <utility>

#include "core/lazy.hpp"
#include "core/parallel.hpp"
#include "kernels/role/farthest_pair.hpp"
#include "kernels/role/groups.hpp"
#include "kernels/role/knn_search.hpp"
#include "kernels/strategies.hpp"

namespace nodekin::role {
namespace {

// Below this many sources, putting them in the index's order costs more than it saves.
constexpr std::size_t few_sources = 256;
// Indexing a signature takes about as long as comparing this many pairs.
constexpr double pairs_to_index = 12;

// Some nodes of a graph, with what is worked out from their signatures when it is first needed.
class NodeSubset {
 public:
  NodeSubset(std::shared_ptr<const Signatures> signatures, std::span<const std::uint8_t> members)
      : signatures_(std::move(signatures)), members_(members.begin(), members.end()) {}

  [[nodiscard]] const Signatures& signatures() const { return *signatures_; }
  [[nodiscard]] std::shared_ptr<NodeSubset> only(std::span<const std::uint8_t> members) const {
    return std::make_shared<NodeSubset>(signatures_, members);
  }
  [[nodiscard]] const Groups& groups(const Context& context) const {
    return groups_.get([&] { return group_equal(*signatures_, members_, context); });
  }
  /// Null if no member has a signature.
  [[nodiscard]] const Index* index(const Context& context) const {
    return index_
        .get([&] {
          const Buffer<Node>& representatives = groups(context).representatives;
          return representatives.empty() ? nullptr
                                         : make_index(*signatures_, representatives, context);
        })
        .get();
  }

  /// Whether all scans so far, and one of this many more pairs, would cost less than the index.
  [[nodiscard]] bool can_scan(double pairs, const Context& context) const {
    return allows(context, Strategy::scan_first) &&
           scanned_ + pairs <=
               pairs_to_index * static_cast<double>(groups(context).representatives.size());
  }
  /// Counts pairs that a search has to cover, whether it scans them or not.
  void charge(double pairs) const { scanned_ += pairs; }

 private:
  std::shared_ptr<const Signatures> signatures_;
  std::vector<std::uint8_t> members_;  // A flag for each node; empty for all.
  Lazy<Groups> groups_;
  Lazy<std::unique_ptr<Index>> index_;
  mutable std::atomic<double> scanned_ = 0;
};

// The cost of scanning the rows of some sources, in pairs. A long signature counts as several.
double pairs_of(std::span<const Node> sources, const Signatures& own, const Signatures& targets) {
  double rows = 0;
  for (const Node source : sources) rows += own.fixed() ? 1 : 1 + (own[source].length / 64.0);
  return rows * targets.nodes();
}

class RoleWorker : public Worker {
 public:
  RoleWorker(const NodeSubset& sources, const NodeSubset& targets, const Context& context)
      : sources_(sources.signatures()), targets_(targets), context_(context) {}

  void rows(std::span<const Node> sources, const RowSink& sink) override {
    nodes_.resize(targets_.signatures().nodes());
    std::iota(nodes_.begin(), nodes_.end(), 0);
    row_.resize(nodes_.size());
    for (const Node source : sources) {
      write_values(source, row_.data());
      sink(source, {true, row_, {}});
    }
  }

  void pairs(std::span<const Pair> pairs, std::span<double> values) override {
    for (std::size_t first = 0; first < pairs.size(); first += nodes_.size()) {
      nodes_.clear();
      for (const Pair pair : pairs.subspan(first)) {
        if (pair.source != pairs[first].source) break;
        nodes_.push_back(pair.target);
      }
      write_values(pairs[first].source, &values[first]);
    }
  }

  void search(std::span<const Node> sources, Collector& collector) override {
    if (!knn_) {
      const double pairs = pairs_of(sources, sources_, targets_.signatures());
      const bool scans = targets_.can_scan(pairs, context_);
      targets_.charge(pairs);
      if (scans) {
        count_work(context_, Strategy::scan_first, sources.size());
        scan(sources, collector);
        return;
      }
      knn_.emplace(sources_, targets_.signatures(), targets_.groups(context_),
                   targets_.index(context_), context_);
    }
    knn_->search(sources, collector);
  }

 private:
  // The values from `source` to `nodes_`, in parts short enough to be interrupted.
  void write_values(Node source, double* values) {
    const Signature query = sources_[source];
    const std::size_t part = ((std::size_t{1} << 26U) / (query.length + 1)) + 1;
    for (std::size_t first = 0; first < nodes_.size(); first += part) {
      check_stop(context_);
      divergences(targets_.signatures(), query,
                  std::span(nodes_).subspan(first, std::min(part, nodes_.size() - first)),
                  values + first);
    }
    std::transform(values, values + nodes_.size(), values, std::negate());
  }

  const Signatures& sources_;
  const NodeSubset& targets_;
  const Context& context_;
  Buffer<Node> nodes_;
  Buffer<double> row_;
  std::optional<KnnSearch> knn_;
};

class RoleScorer : public Scorer {
 public:
  RoleScorer(std::shared_ptr<const NodeSubset> sources, std::shared_ptr<const NodeSubset> targets)
      : sources_(std::move(sources)), targets_(std::move(targets)) {}

  [[nodiscard]] const Signatures& signatures() const { return sources_->signatures(); }

  [[nodiscard]] std::unique_ptr<Worker> worker(const Context& context) const override {
    return std::make_unique<RoleWorker>(*sources_, *targets_, context);
  }
  [[nodiscard]] std::size_t batch_size() const override { return 128; }

  [[nodiscard]] std::unique_ptr<Scorer> among(std::span<const std::uint8_t> candidates,
                                              const Context& /*context*/) const override {
    return std::make_unique<RoleScorer>(sources_, targets_->only(candidates));
  }
  [[nodiscard]] std::unique_ptr<Scorer> against(const Scorer& other) const override {
    return std::make_unique<RoleScorer>(sources_, dynamic_cast<const RoleScorer&>(other).targets_);
  }

  void plan_search(std::span<Node> sources, const Context& context) const override {
    const double pairs = pairs_of(sources.first(std::min(sources.size(), few_sources)),
                                  signatures(), targets_->signatures());
    if (targets_->can_scan(pairs, context)) return;
    targets_->charge(pairs);
    if (targets_->index(context) == nullptr) return;
    const Index* index = sources.size() < few_sources ? nullptr : sources_->index(context);
    if (index == nullptr) return;
    const Buffer<Node>& next = sources_->groups(context).next;
    std::vector<std::uint8_t> wanted(signatures().nodes());
    for (const Node source : sources) wanted[source] = 1;
    auto position =
        std::ranges::remove_if(sources, [&](Node node) { return signatures().has(node); }).begin();
    const std::span<const Node> order = index->order();
    for (std::size_t rank = 0; rank < order.size(); ++rank) {
      if (rank + 32 < order.size()) __builtin_prefetch(&next[order[rank + 32]]);
      for (Node node = order[rank]; node != no_node; node = next[node]) {
        if (wanted[node] != 0) *position++ = node;
      }
    }
  }

  [[nodiscard]] std::optional<double> largest_divergence(const Context& context) const override {
    const auto find = [&] {
      return farthest_pair(signatures(), sources_->groups(context).representatives,
                           targets_->signatures(), targets_->groups(context).representatives,
                           context);
    };
    return (context.exhaustive ? largest_of_all_pairs_ : largest_).get(find);
  }

 private:
  std::shared_ptr<const NodeSubset> sources_;
  std::shared_ptr<const NodeSubset> targets_;
  Lazy<double> largest_;
  Lazy<double> largest_of_all_pairs_;
};

}  // namespace

std::unique_ptr<Scorer> role_scorer(Signatures signatures) {
  const auto everyone = std::make_shared<const NodeSubset>(
      std::make_shared<const Signatures>(std::move(signatures)), std::span<const std::uint8_t>());
  return std::make_unique<RoleScorer>(everyone, everyone);
}

const Signatures& signatures_of(const Scorer& scorer) {
  return dynamic_cast<const RoleScorer&>(scorer).signatures();
}

}  // namespace nodekin::role
