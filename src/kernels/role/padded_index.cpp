// The index for padded signatures, which depend on the length of the list that they are compared
// with.
//
// The nodes of one length form a class, with a tree of its own. To search a longer class, the query
// is padded and that tree is used. To search a shorter class, its members must be padded to the
// query's length. They are scanned until that would cost more than a tree, and then a tree is
// built for the remaining queries of this length. Queries come in order of length, so few such
// trees exist at once. The variance bound rules out most classes whose length is far from the
// query's.
#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <map>
#include <mutex>
#include <utility>

#include "core/lazy.hpp"
#include "core/parallel.hpp"
#include "kernels/role/groups.hpp"
#include "kernels/role/hellinger.hpp"
#include "kernels/role/index.hpp"
#include "kernels/role/variance_bound.hpp"
#include "kernels/strategies.hpp"

namespace nodekin::role {
namespace {

// Building a tree costs about as much as scanning its members this many times.
constexpr std::size_t scans_per_tree = 3;
// A query must be this many times a list's length for a bound to cost less than their divergence.
constexpr std::size_t min_length_ratio = 12;

constexpr std::size_t max_blocks = 16;

// A query is embedded anew for each longer class, and many blocks pay only if the class has many
// members.
std::size_t blocks_for(std::size_t members) {
  return std::clamp<std::size_t>(std::size_t{2} * std::bit_width(members / 4), 4, max_blocks);
}

struct LengthClass {
  std::uint32_t length;
  bool has_filler;  // Without one there is no padding, and no variance bound.
  HellingerEmbedder embedder;
  std::unique_ptr<WideTree> tree;
  std::span<const Node> nodes;  // In the tree's order.

  // The members' least bound, for each length below half of theirs.
  std::vector<double> variance_bound;
};

// What the queries of one length share.
struct LengthState {
  struct Shorter {
    std::atomic<std::size_t> wanted = 0;  // By this many queries so far.
    Lazy<WideTree> tree;
  };
  struct Longer {
    double bound;  // The variance bound, for a query that has a filler.
    const LengthClass* members;
  };

  LengthState(const Signatures& signatures, std::span<const LengthClass> classes, std::uint32_t own)
      : length(own),
        embedder(signatures, own, max_blocks),
        shorter(std::ranges::lower_bound(classes, own, {}, &LengthClass::length) -
                classes.begin()) {
    for (const LengthClass& members : classes.subspan(shorter.size())) {
      longer.push_back(
          {own < members.variance_bound.size() ? members.variance_bound[own] : 0, &members});
    }
    std::ranges::sort(longer, {}, [](const Longer& one) {
      return std::pair(std::max(one.bound, 0.0), one.members);
    });
  }

  std::uint32_t length;
  HellingerEmbedder embedder;
  std::vector<Shorter> shorter;  // For each class below this length.
  std::vector<Longer> longer;    // The other classes, by rising bound.
};

void build_class(LengthClass& members, std::span<const Node> nodes, const Signatures& signatures,
                 const Context& context) {
  members.tree = std::make_unique<WideTree>(members.embedder.tree(signatures, nodes, context));
  members.nodes = members.tree->nodes();

  members.variance_bound.assign(members.length / 2, infinity);
  VarianceBound variance_bound;
  for (const Node node : members.nodes) {
    variance_bound.assign(signatures[node]);
    for (std::size_t shorter = 0; shorter < members.variance_bound.size(); ++shorter) {
      members.variance_bound[shorter] =
          std::min(members.variance_bound[shorter], variance_bound.against_any(shorter));
    }
  }
}

class PaddedIndex : public Index {
 public:
  PaddedIndex(const Signatures& signatures, std::span<const Node> nodes, const Context& context)
      : signatures_(signatures) {
    const std::vector<Buffer<Node>> shapes = sort_by_shape(signatures, nodes, false);
    for (const Buffer<Node>& members : shapes) {
      const Signature shape = signatures[members[0]];
      classes_.push_back({shape.length, shape.filler > 0,
                          HellingerEmbedder(signatures, shape.length, blocks_for(members.size()))});
    }
    parallel_each(context, classes_.size(), 1, [&](std::size_t index) {
      build_class(classes_[index], shapes[index], signatures, serial(context));
    });
    order_.reserve(nodes.size());
    for (const LengthClass& members : classes_)
      order_.insert(order_.end(), members.nodes.begin(), members.nodes.end());
  }

  [[nodiscard]] std::unique_ptr<Searcher> searcher(const Context& context) const override;
  [[nodiscard]] std::span<const Node> order() const override { return order_; }

  [[nodiscard]] const Signatures& signatures() const { return signatures_; }
  [[nodiscard]] std::span<const LengthClass> classes() const { return classes_; }

  // The state for a length exists for as long as some searcher has queries of that length.
  [[nodiscard]] std::shared_ptr<LengthState> length_state(std::uint32_t length) const {
    const std::scoped_lock lock(states_mutex_);
    std::shared_ptr<LengthState> length_state = states_[length].lock();
    if (!length_state)
      states_[length] = length_state = std::make_shared<LengthState>(signatures_, classes_, length);
    return length_state;
  }

 private:
  const Signatures& signatures_;
  std::vector<LengthClass> classes_;  // By length.
  Buffer<Node> order_;
  mutable std::mutex states_mutex_;
  mutable std::map<std::uint32_t, std::weak_ptr<LengthState>> states_;
};

// Queries of one length search each class together, so that the data that nearby queries share is
// still in cache. What one query reads of all the classes would not fit.
class PaddedSearcher : public Searcher {
 public:
  PaddedSearcher(const PaddedIndex& index, const Context& context)
      : index_(index), context_(context) {}

  [[nodiscard]] std::size_t batch_size() const override { return WideTree::max_batch; }

  void find(std::span<const Query> queries) override {
    while (!queries.empty()) {
      const std::uint32_t length = queries[0].signature.length;
      if (!state_ || state_->length != length) state_ = index_.length_state(length);
      std::size_t count = 0;
      for (; count < queries.size() && queries[count].signature.length == length; ++count) {
        if (count == probes_.size()) probes_.emplace_back();
        Probe& probe = probes_[count];
        probe.query = queries[count];
        probe.past_shorter = false;
        HellingerEmbedder::sum_tails(probe.query.signature, probe.tails);
        probe.variance_bound.assign(probe.query.signature);
        state_->embedder.write(probe.query.signature, probe.tails, probe.embedding.data());
      }
      search_classes(std::span(probes_).first(count));
      queries = queries.subspan(count);
    }
  }

 private:
  struct Probe {
    Query query;
    std::vector<double> tails;
    VarianceBound variance_bound;
    bool past_shorter = false;  // Whether the bound rules out every class that is still shorter.
    Embedding embedding{};      // At its own length.
    Embedding padded{};         // At the length of a longer class.
  };

  // Searches a longer and a shorter class in turn, outwards from the queries' length, so that the
  // radius shrinks early.
  void search_classes(std::span<Probe> probes) {
    std::size_t longer = 0;
    std::size_t shorter = state_->shorter.size();
    while (longer < state_->longer.size() || shorter > 0) {
      if (longer < state_->longer.size()) {
        longer = search_longer(state_->longer[longer], probes) ? longer + 1 : state_->longer.size();
      }
      if (shorter != 0) search_shorter(--shorter, probes);
    }
    queue_.flush();
  }

  // Returns false if the variance bound rules out this class for every query. It then also rules
  // out the classes after it.
  bool search_longer(const LengthState::Longer& longer, std::span<Probe> probes) {
    embedded_.clear();
    for (Probe& probe : probes) {
      const auto& [signature, visitor] = probe.query;
      if (signature.filler > 0 && longer.bound > visitor->squared_radius() &&
          allows(context_, Strategy::class_bound)) {
        count_work(context_, Strategy::class_bound, 1);
        continue;
      }
      longer.members->embedder.write(signature, probe.tails, probe.padded.data());
      embedded_.push_back({&probe.padded, visitor});
    }
    longer.members->tree->search(embedded_, queue_, context_);
    return !embedded_.empty();
  }

  void search_shorter(std::size_t index, std::span<Probe> probes) {
    const LengthClass& members = index_.classes()[index];
    wanting_.clear();
    for (Probe& probe : probes) {
      probe.past_shorter =
          probe.past_shorter ||
          (allows(context_, Strategy::class_bound) &&
           probe.variance_bound.rules_out(members.length, probe.query.visitor->squared_radius()));
      if (members.has_filler && probe.past_shorter) {
        count_work(context_, Strategy::class_bound, 1);
      } else {
        wanting_.push_back(&probe);
      }
    }
    if (wanting_.empty()) return;
    LengthState::Shorter& shared = state_->shorter[index];
    const std::size_t size = members.nodes.size();
    if ((shared.wanted += wanting_.size()) * size <= scans_per_tree * (size + 8) ||
        !allows(context_, Strategy::padded_trees)) {
      for (const Probe* probe : wanting_)
        scan(members, probe->variance_bound, *probe->query.visitor);
      return;
    }
    embedded_.clear();
    for (const Probe* probe : wanting_)
      embedded_.push_back({&probe->embedding, probe->query.visitor});
    const auto build = [&] {
      count_work(context_, Strategy::padded_trees, size);
      return state_->embedder.tree(index_.signatures(), members.nodes, context_);
    };
    shared.tree.get(build).search(embedded_, queue_, context_);
  }

  void scan(const LengthClass& members, const VarianceBound& variance_bound, Visitor& visitor) {
    check_stop(context_);
    const bool far_shorter = allows(context_, Strategy::list_bound) &&
                             state_->length > min_length_ratio * members.length;
    for (const Node node : members.nodes) {
      if (far_shorter &&
          variance_bound.rules_out(index_.signatures()[node], visitor.squared_radius())) {
        count_work(context_, Strategy::list_bound, 1);
      } else {
        queue_.add(visitor, node);
      }
    }
  }

  const PaddedIndex& index_;
  const Context& context_;
  std::shared_ptr<LengthState> state_;
  std::vector<Probe> probes_;
  std::vector<const Probe*> wanting_;
  std::vector<TreeQuery> embedded_;
  VisitQueue queue_;
};

std::unique_ptr<Searcher> PaddedIndex::searcher(const Context& context) const {
  return std::make_unique<PaddedSearcher>(*this, context);
}

}  // namespace

std::unique_ptr<Index> make_padded_index(const Signatures& signatures, std::span<const Node> nodes,
                                         const Context& context) {
  return std::make_unique<PaddedIndex>(signatures, nodes, context);
}

}  // namespace nodekin::role
