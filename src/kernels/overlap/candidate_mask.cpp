#include "kernels/overlap/candidate_mask.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "core/parallel.hpp"
#include "kernels/strategies.hpp"

namespace nodekin::overlap {
namespace {

constexpr std::size_t rows_per_chunk = 4096;

using Remake = std::function<std::unique_ptr<Scorer>(const Wedges&)>;

// It serves one query, which calls `plan_search` before it makes workers, so it needs no lock.
class MaskedScorer final : public Scorer {
 public:
  MaskedScorer(const Scorer& unmasked, const Wedges& wedges,
               std::span<const std::uint8_t> candidates, Unreached unreached, Remake remake)
      : unmasked_(unmasked),
        wedges_(wedges),
        candidates_(candidates.begin(), candidates.end()),
        unreached_(unreached),
        remake_(std::move(remake)) {}

  [[nodiscard]] std::unique_ptr<Worker> worker(const Context& context) const override {
    return chosen().worker(context);
  }
  [[nodiscard]] bool symmetric() const override { return unmasked_.symmetric(); }
  [[nodiscard]] std::size_t batch_size() const override { return unmasked_.batch_size(); }

  void plan_search(std::span<Node> sources, const Context& context) const override {
    if (!masked_ && allows(context, Strategy::candidate_mask) &&
        wedges_saved(sources, context) > wedges_.posting_lists.targets.size()) {
      apply_mask(context);
    }
    chosen().plan_search(sources, context);
  }

 private:
  [[nodiscard]] const Scorer& chosen() const { return masked_ ? *masked_ : unmasked_; }

  [[nodiscard]] Offset wedges_saved(std::span<const Node> sources, const Context& context) const {
    if (unreached_ == Unreached::listed) return sources.size() * std::ranges::count(candidates_, 0);
    Buffer<Node> uses(wedges_.nodes(), 0);
    parallel_each(serial(context), sources.size(), rows_per_chunk, [&](std::size_t index) {
      for (const Node neighbour : wedges_.source_rows.neighbours(sources[index])) ++uses[neighbour];
    });
    Offset wedges = 0;
    parallel_each(serial(context), wedges_.nodes(), rows_per_chunk, [&](Node neighbour) {
      if (uses[neighbour] == 0) return;
      const auto others = std::ranges::count(wedges_.posting_lists.neighbours(neighbour), 0,
                                             [&](Node target) { return candidates_[target]; });
      wedges += Offset{uses[neighbour]} * others;
    });
    return wedges;
  }

  void apply_mask(const Context& context) const {
    const Adjacency& all = wedges_.posting_lists;
    parallel_each(serial(context), all.nodes(), rows_per_chunk, [&](Node neighbour) {
      for (Offset entry = all.offsets[neighbour]; entry < all.offsets[neighbour + 1]; ++entry) {
        if (candidates_[all.targets[entry]] == 0) continue;
        lists_.targets.push_back(all.targets[entry]);
        if (!all.weights.empty()) lists_.weights.push_back(all.weights[entry]);
      }
      lists_.offsets.push_back(lists_.targets.size());
    });
    count_work(context, Strategy::candidate_mask, all.targets.size() - lists_.targets.size());
    masked_ = remake_({wedges_.source_rows, wedges_.source_columns, wedges_.target_rows, lists_,
                       wedges_.neighbour_rows, candidates_});
  }

  const Scorer& unmasked_;
  Wedges wedges_;
  std::vector<std::uint8_t> candidates_;
  Unreached unreached_;
  Remake remake_;
  mutable Adjacency lists_;
  mutable std::unique_ptr<Scorer> masked_;
};

}  // namespace

std::unique_ptr<Scorer> masked_scorer(const Scorer& unmasked, const Wedges& wedges,
                                      std::span<const std::uint8_t> candidates, Unreached unreached,
                                      Remake remake) {
  return std::make_unique<MaskedScorer>(unmasked, wedges, candidates, unreached, std::move(remake));
}

}  // namespace nodekin::overlap
