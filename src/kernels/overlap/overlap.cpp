// Pairs and rows are computed straight from the graph; a dense graph also gets a bit matrix. A
// search over many sources first builds a `SearchPlan`.
#include "kernels/overlap/overlap.hpp"

#include <algorithm>
#include <atomic>
#include <functional>
#include <numeric>
#include <utility>
#include <vector>

#include "core/lazy.hpp"
#include "core/parallel.hpp"
#include "kernels/overlap/candidate_mask.hpp"
#include "kernels/overlap/formula.hpp"
#include "kernels/overlap/intersector.hpp"
#include "kernels/overlap/plan.hpp"
#include "kernels/overlap/top_k.hpp"

namespace nodekin::overlap {
namespace {

// Null unless the graph is dense.
const BitMatrix* bits_of(const Wedges& wedges, const Lazy<BitMatrix>& bits,
                         const Context& context) {
  if (!BitMatrix::suits(wedges)) return nullptr;
  return &bits.get([&] { return BitMatrix(wedges.posting_lists, context); });
}

class OverlapWorker final : public Worker {
 public:
  OverlapWorker(const Formula& formula, const std::atomic<const SearchPlan*>& plan,
                const Lazy<BitMatrix>& bits, const Context& context)
      : formula_(formula), wedges_(formula.wedges), plan_(plan), bits_(bits), context_(context) {}

  // Counts from the bit matrix are passed on as a dense array, zeros included. A ratio's row stays
  // sparse, because each of its entries needs a division.
  void rows(std::span<const Node> sources, const RowSink& sink) override {
    // With fewer sources, building the bit matrix would cost more than it saves.
    const bool by_bits = sources.size() >= BitMatrix::max_sparsity && formula_.is_count() &&
                         allows(context_, Strategy::bit_counts);
    const BitMatrix* bits = by_bits ? bits_of(wedges_, bits_, context_) : nullptr;
    if (bits != nullptr) count_work(context_, Strategy::bit_counts, sources.size());
    for (const Node source : sources) {
      check_stop(context_);
      const std::span<const Node> neighbours = wedges_.source_rows.neighbours(source);
      if (bits != nullptr && !formula_.ratio) {
        sink(source, {true, counter_.count_all(*bits, neighbours, formula_.largest_term)});
        continue;
      }
      const SparseRow sums = bits != nullptr
                                 ? counter_.count(*bits, neighbours, formula_.largest_term)
                                 : accumulate(source);
      formula_.score_each(source, sums);
      sink(source, {false, sums.values, sums.targets});
    }
  }

  void pairs(std::span<const Pair> pairs, std::span<double> values) override {
    if (!intersector_) intersector_.emplace(wedges_);
    intersector_->score_each(pairs, values, [&](Pair pair, auto common) {
      if (formula_.is_count()) return formula_.score(common.size() * formula_.largest_term, pair);
      const std::span<const Node> neighbours = wedges_.source_rows.neighbours(pair.source);
      // Ranking the row costs more than one sort, so wait for the source's second such pair.
      if (common.size() > 8 && 16 * common.size() > neighbours.size() &&
          allows(context_, Strategy::ranked_row) &&
          std::exchange(last_source_, pair.source) == pair.source) {
        return sum_by_rank(pair.source, common);
      }
      neighbours_.clear();
      for (const auto found : common) neighbours_.push_back(neighbours[found.in_source]);
      if (neighbours_.size() > 2) sort_neighbours();
      double sum = 0;
      for (const Node neighbour : neighbours_) sum += formula_.term(neighbour);
      return sum;
    });
  }

  void search(std::span<const Node> sources, Collector& collector) override {
    const SearchPlan* plan = plan_.load(std::memory_order_acquire);
    if (plan == nullptr) {
      scan(sources, collector);
      return;
    }
    if (!search_) search_.emplace(formula_, *plan, *this, context_);
    search_->run(sources, collector);
  }

 private:
  // Sorts `neighbours_` by falling degree, the order in which their terms are added.
  void sort_neighbours() {
    std::ranges::sort(neighbours_, std::greater(),
                      [&](Node neighbour) { return wedges_.neighbour_rows.degree(neighbour); });
  }

  // Puts each term at its neighbour's rank in the source's row. The zeros between change no bit.
  double sum_by_rank(Node source, std::span<const Intersector::Common> common) {
    count_work(context_, Strategy::ranked_row, 1);
    const std::span<const Node> row = wedges_.source_rows.neighbours(source);
    if (std::exchange(ranked_source_, source) != source) {
      neighbours_.assign(row.begin(), row.end());
      sort_neighbours();
      ranked_.resize(row.size());
      for (Node rank = 0; const Node neighbour : neighbours_) {
        const auto position = std::ranges::lower_bound(row, neighbour) - row.begin();
        ranked_[position] = {rank++, formula_.term(neighbour)};
      }
    }
    terms_.assign(row.size(), 0);
    for (const auto found : common) {
      const auto [rank, term] = ranked_[found.in_source];
      terms_[rank] = term;
    }
    return std::accumulate(terms_.begin(), terms_.end(), 0.0);
  }

  SparseRow accumulate(Node source) {
    if (!accumulator_) accumulator_.emplace(wedges_.nodes(), context_);
    const std::span<const Node> neighbours = wedges_.source_rows.neighbours(source);
    for (const Node neighbour : neighbours)
      __builtin_prefetch(wedges_.posting_lists.neighbours(neighbour).data());
    neighbours_.assign(neighbours.begin(), neighbours.end());
    if (!formula_.is_count()) sort_neighbours();
    accumulator_->begin(wedges_.count(source));
    for (const Node neighbour : neighbours_) {
      accumulator_->add(wedges_.posting_lists.neighbours(neighbour),
                        [term = formula_.term(neighbour)](std::size_t) { return term; });
    }
    return accumulator_->take();
  }

  const Formula& formula_;
  const Wedges& wedges_;
  const std::atomic<const SearchPlan*>& plan_;
  const Lazy<BitMatrix>& bits_;
  const Context& context_;
  BitCounter counter_;
  std::optional<SparseAccumulator> accumulator_;
  std::optional<Intersector> intersector_;
  std::optional<TopKSearch> search_;
  std::vector<Node> neighbours_;
  std::optional<Node> last_source_;
  std::optional<Node> ranked_source_;
  std::vector<std::pair<Node, double>> ranked_;  // The rank and term of each entry of its row.
  std::vector<double> terms_;
};

class OverlapScorer final : public Scorer {
 public:
  explicit OverlapScorer(Formula formula) : formula_(std::move(formula)) {}

  [[nodiscard]] std::unique_ptr<Worker> worker(const Context& context) const override {
    return std::make_unique<OverlapWorker>(formula_, ready_, bits_, context);
  }
  [[nodiscard]] bool symmetric() const override { return formula_.wedges.symmetric(); }
  [[nodiscard]] std::size_t batch_size() const override { return 256; }
  [[nodiscard]] std::unique_ptr<Scorer> among(std::span<const std::uint8_t> candidates,
                                              const Context& /*context*/) const override {
    return masked_scorer(
        *this, formula_.wedges, candidates, Unreached::skipped, [this](const Wedges& masked) {
          return std::make_unique<OverlapScorer>(Formula{masked, formula_.terms, formula_.ratio,
                                                         formula_.degrees, formula_.largest_term});
        });
  }

  void plan_search(std::span<Node> sources, const Context& context) const override {
    if (!allows(context, Strategy::planned_search) || !worth_planning(sources)) return;
    const SearchPlan& plan = plan_.get([&] {
      return SearchPlan(formula_.wedges, bits_of(formula_.wedges, bits_, context), context);
    });
    ready_.store(&plan, std::memory_order_release);
    plan.order_sources(sources);
  }

 private:
  [[nodiscard]] bool worth_planning(std::span<const Node> sources) const {
    const Wedges& wedges = formula_.wedges;
    if (sources.size() > wedges.nodes() / 4) return true;
    Offset work = 0;
    for (const Node source : sources) work += wedges.count(source);
    return work > 4 * wedges.posting_lists.targets.size();
  }

  Formula formula_;
  Lazy<BitMatrix> bits_;
  Lazy<SearchPlan> plan_;
  mutable std::atomic<const SearchPlan*> ready_ = nullptr;
};

std::unique_ptr<Scorer> make_scorer(const Wedges& wedges, Term term, std::optional<Ratio> ratio) {
  Buffer<Node> degrees(wedges.nodes());
  Buffer<double> terms(std::max<std::size_t>(largest_degree(wedges.neighbour_rows), 3) + 1, 0);
  // A neighbour of degree 1 leads only back to the source, so its term never counts.
  const auto add_term = [&](Node degree) {
    if (terms[degree] == 0) terms[degree] = term(std::max<Node>(degree, 2));
  };
  add_term(2);
  add_term(terms.size() - 1);
  double largest = terms.back();
  for (Node node = 0; node < wedges.nodes(); ++node) {
    degrees[node] = wedges.target_rows.degree(node);
    const Node degree = wedges.neighbour_rows.degree(node);
    add_term(degree);
    if (degree >= 2) largest = std::max(largest, terms[degree]);
  }
  return std::make_unique<OverlapScorer>(
      Formula{wedges, std::move(terms), ratio, std::move(degrees), largest});
}

}  // namespace

std::unique_ptr<Scorer> overlap_scorer(const Wedges& wedges, Term term) {
  return make_scorer(wedges, term, std::nullopt);
}

std::unique_ptr<Scorer> overlap_scorer(const Wedges& wedges, Ratio ratio) {
  return make_scorer(wedges, [](double) { return 1.0; }, ratio);
}

}  // namespace nodekin::overlap
