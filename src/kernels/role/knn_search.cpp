#include "kernels/role/knn_search.hpp"

#include <array>
#include <utility>

#include "core/parallel.hpp"
#include "kernels/role/hellinger.hpp"
#include "kernels/strategies.hpp"

namespace nodekin::role {
namespace {

constexpr std::size_t sources_ahead = 24;

// How many nodes at the start have the first one's signature.
std::size_t equal_run(const Signatures& signatures, std::span<const Node> nodes) {
  std::size_t run = 1;
  while (run < nodes.size() && same_signature(signatures, nodes[0], nodes[run])) ++run;
  return run;
}

}  // namespace

// The search for consecutive sources that have the same signature.
class KnnSearch::SourceRun : public Visitor {
 public:
  explicit SourceRun(const KnnSearch& owner) : owner_(&owner) {}

  // Begins the first source, and returns its query for the index.
  Query start(std::span<const Node> sources, Collector& collector) {
    sources_ = sources;
    collector_ = &collector;
    signature_ = owner_->sources_[sources[0]];
    found_.clear();
    covered_ = -1;
    collector.begin(sources[0]);
    update_radius();
    return {signature_, this};
  }

  // Ends the first source, and answers the others from the groups that it found. Their filters
  // differ, so one may, rarely, need a wider search of its own.
  void finish() {
    covered_ = farthest_wanted();
    collector_->end();
    for (const Node source : sources_.subspan(1)) {
      collector_->begin(source);
      std::erase_if(found_, [&](const Found& found) { return found.divergence > covered_; });
      for (const Found& found : found_) offer(found);
      if (farthest_wanted() > covered_) {
        update_radius();
        owner_->searcher_->find(std::array{Query{signature_, this}});
        covered_ = farthest_wanted();
      }
      collector_->end();
    }
  }

  void prefetch(std::span<const Node> representatives) const override {
    for (const Node representative : representatives) {
      owner_->targets_.prefetch(representative);
      __builtin_prefetch(&owner_->next_[representative]);
    }
  }

  void visit(std::span<const Node> representatives) override {
    check_stop(owner_->context_);
    collector_->count_work(representatives.size());
    std::array<double, visit_size> found;
    divergences(owner_->targets_, signature_, representatives, found.data());
    for (std::size_t index = 0; index < representatives.size(); ++index) {
      if (!(found[index] > covered_ && found[index] <= farthest_wanted())) continue;
      offer({found[index], representatives[index]});
      if (sources_.size() > 1) found_.push_back({found[index], representatives[index]});
    }
    update_radius();
  }

 private:
  struct Found {
    double divergence;
    Node representative;
  };

  [[nodiscard]] double farthest_wanted() const { return -collector_->threshold(); }
  void update_radius() {
    set_squared_radius(squared_radius_for(owner_->targets_, farthest_wanted()),
                       collector_->threshold() > collector_->filter().floor);
  }

  // A group's members come in node order, so once one loses the rest would too.
  void offer(const Found& found) {
    for (Node node = found.representative;
         node != no_node && collector_->offer(node, -found.divergence);) {
      node = owner_->next_[node];
    }
  }

  const KnnSearch* owner_;
  std::span<const Node> sources_;
  Collector* collector_ = nullptr;
  Signature signature_{};
  double covered_ = -1;  // Every group within this divergence is in `found_`.
  std::vector<Found> found_;
};

KnnSearch::KnnSearch(const Signatures& sources, const Signatures& targets, const Groups& groups,
                     const Index* index, const Context& context)
    : sources_(sources),
      targets_(targets),
      next_(groups.next),
      context_(context),
      searcher_(index != nullptr ? index->searcher(context) : nullptr),
      runs_(searcher_ ? searcher_->batch_size() : 1, SourceRun(*this)) {}

KnnSearch::~KnnSearch() = default;

void KnnSearch::search(std::span<const Node> sources, Collector& collector) {
  // Consecutive sources in the index's order are each other's likeliest results, so this prefetches
  // targets too.
  const Node* prefetched = sources.data();
  const auto prefetch_sources = [&] {
    for (; prefetched < sources.data() + std::min(sources.size(), sources_ahead); ++prefetched) {
      sources_.prefetch(*prefetched);
      if (*prefetched < next_.size()) __builtin_prefetch(&next_[*prefetched]);
    }
  };
  // Each query of a batch needs its own collector. An overall ranking has only one, so it searches
  // one query at a time.
  const std::size_t slots = collector.overall() || !allows(context_, Strategy::tree_batches)
                                ? 1
                                : std::min(runs_.size(), sources.size() + 1);
  // A collector may hold a flag for each node, so copying it for each batch would be quadratic.
  if (std::exchange(copied_, &collector) != &collector) spare_collectors_.clear();
  if (spare_collectors_.size() < slots - 1) spare_collectors_.resize(slots - 1, collector);
  while (!sources.empty()) {
    queries_.clear();
    for (std::size_t run = 0; !sources.empty() && queries_.size() < slots;
         sources = sources.subspan(run)) {
      prefetch_sources();
      run = allows(context_, Strategy::shared_search) ? equal_run(sources_, sources) : 1;
      const std::size_t slot = queries_.size();
      Collector& own = slot == 0 ? collector : spare_collectors_[slot - 1];
      if (searcher_ && sources_.has(sources[0])) {
        count_work(context_, Strategy::shared_search, run - 1);
        queries_.push_back(runs_[slot].start(sources.first(run), own));
        continue;
      }
      for (const Node source : sources.first(run)) {
        own.begin(source);
        own.end();
      }
    }
    if (!queries_.empty()) searcher_->find(queries_);
    for (std::size_t slot = 0; slot < queries_.size(); ++slot) runs_[slot].finish();
  }
}

}  // namespace nodekin::role
