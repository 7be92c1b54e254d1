#include "kernels/walk/walk_sum.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <optional>
#include <utility>

#include "core/lazy.hpp"
#include "core/parallel.hpp"
#include "kernels/strategies.hpp"
#include "kernels/walk/hub_search.hpp"
#include "kernels/walk/spmm.hpp"
#include "kernels/walk/top_k.hpp"

namespace nodekin::walk {
namespace {

// A walk that starts from all nodes at once bounds every sum of any single source.
void refuse_overflow(const WalkSum& sum, const Context& context) {
  const Node nodes = sum.arcs.nodes();
  Buffer<double> from(nodes, 0);
  Buffer<double> to(nodes);
  for (std::size_t length = sum.steps(); length > 0; --length) {
    for (Node node = 0; node < nodes; ++node) {
      from[node] += std::max(1.0, sum.starting(node, length).high);
    }
    parallel_each(context, nodes, 1U << 14U, [&](Node node) {
      const DoubleDouble arriving{sum.arcs.in.dot(node, from)};
      to[node] = sum.passing_through(node, arriving).high;
      if (std::isfinite(to[node]) && std::isfinite(sum.ending_at(node, arriving).high)) return;
      throw Error("the sums over walks overflow; rescale the weights, or leave out weighted=true");
    });
    from.swap(to);
  }
}

// What the scorers for different candidates share.
struct PreparedSum {
  PreparedSum(WalkSum walks, const Context& context)
      : sum(std::move(walks)), growth(sum.arcs, context), units(sum) {}

  WalkSum sum;
  WalkGrowth growth;
  BoundUnits units;
};

class WalkScorer final : public Scorer {
 public:
  explicit WalkScorer(std::shared_ptr<const PreparedSum> prepared,
                      std::span<const std::uint8_t> candidates = {})
      : prepared_(std::move(prepared)), candidates_(candidates) {}

  [[nodiscard]] const WalkSum& sum() const { return prepared_->sum; }

  [[nodiscard]] std::unique_ptr<Worker> worker(const Context& context) const override;
  [[nodiscard]] bool symmetric() const override {
    return sum().arcs.symmetric() && !sum().cover && sum().source_scales.empty() &&
           sum().target_scales.empty();
  }
  // With hubs, several blocks, so that the sources which their search declines can share one.
  [[nodiscard]] std::size_t batch_size() const override {
    return (planned_ == nullptr ? 1 : 4) * float_lanes;
  }
  [[nodiscard]] std::unique_ptr<Scorer> among(std::span<const std::uint8_t> candidates,
                                              const Context& /*context*/) const override {
    return std::make_unique<WalkScorer>(prepared_, candidates);
  }
  void plan_search(std::span<Node> sources, const Context& context) const override {
    if (planned_ != nullptr || !allows(context, Strategy::hub_rows)) return;
    const std::vector<Node> hubs = hubs_worth_rows(sum(), sources.size());
    if (hubs.empty()) return;
    planned_ = &hub_rows_.get([&] { return HubRows(sum(), hubs, candidates_, context); });
  }

 private:
  std::shared_ptr<const PreparedSum> prepared_;
  std::span<const std::uint8_t> candidates_;
  Lazy<HubRows> hub_rows_;
  mutable std::atomic<const HubRows*> planned_ = nullptr;  // Null until the rows are made.
};

class WalkWorker final : public Worker {
 public:
  WalkWorker(const PreparedSum& prepared, const HubRows* hub_rows, const Context& context)
      : sum_(prepared.sum),
        growth_(prepared.growth),
        hub_rows_(allows(context, Strategy::hub_rows) ? hub_rows : nullptr),
        context_(context),
        walker_(sum_, context),
        search_(sum_, prepared.units, walker_, context) {}

  void rows(std::span<const Node> sources, const RowSink& sink) override {
    for (std::size_t first = 0; first < sources.size(); first += double_double_lanes) {
      const auto batch =
          sources.subspan(first, std::min(double_double_lanes, sources.size() - first));
      const auto frontiers = std::span(frontiers_).first(batch.size());
      walker_.finish(batch, frontiers, walker_.advance_while_sparse(batch, frontiers), sink);
    }
  }

  void pairs(std::span<const Pair> pairs, std::span<double> values) override {
    if (!allows(context_, Strategy::two_ended_pairs) ||
        (allows(context_, Strategy::pairs_by_rows) && rows_are_cheaper(pairs))) {
      count_work(context_, Strategy::pairs_by_rows, pairs.size());
      Worker::pairs(pairs, values);
      return;
    }
    count_work(context_, Strategy::two_ended_pairs, pairs.size());
    for (std::size_t next = 0; next < pairs.size();) {
      const Node source = pairs[next].source;
      std::size_t end = next;
      while (end < pairs.size() && pairs[end].source == source) ++end;
      const std::size_t taken = advance_towards(source, end - next);
      walker_.hold(frontiers_[0]);
      for (; next < end; ++next) values[next] = walker_.score_pair(pairs[next], taken);
      walker_.release();
    }
  }

  void search(std::span<const Node> sources, Collector& collector) override {
    if (hub_rows_ != nullptr) {
      if (!hub_search_) hub_search_.emplace(sum_, *hub_rows_, walker_, context_);
      declined_.clear();
      for (const Node source : sources) {
        if (!hub_search_->try_search(source, collector)) declined_.push_back(source);
      }
      sources = declined_;
    }
    for (std::size_t first = 0; first < sources.size(); first += float_lanes) {
      const auto batch = sources.subspan(first, std::min(float_lanes, sources.size() - first));
      const auto frontiers = std::span(frontiers_).first(batch.size());
      const std::size_t taken = walker_.advance_while_sparse(batch, frontiers);
      if (taken + 1 == sum_.steps() && search_.pays(frontiers, collector)) {
        search_.finish(batch, frontiers, collector);
      } else {
        walker_.finish(batch, frontiers, taken,
                       [&](Node source, const Row& row) { offer_row(source, row, collector); });
      }
    }
  }

 private:
  // Compares costs in arcs of a sparse step. One arc of a block step costs about the same, and
  // serves every lane.
  [[nodiscard]] bool rows_are_cheaper(std::span<const Pair> pairs) const {
    double sources = 0;
    for (std::size_t index = 0; index < pairs.size(); ++index) {
      sources += index == 0 || pairs[index].source != pairs[index - 1].source ? 1 : 0;
    }
    const auto pass = static_cast<double>(sum_.arcs.out.size() + sum_.arcs.nodes());
    double by_blocks = 0;
    double shared = 0;
    for (std::size_t step = 1; step < sum_.steps(); ++step) {
      by_blocks += std::min(growth_.volume(step), pass / double_double_lanes);
      shared += growth_.volume(step);
    }
    const auto count = static_cast<double>(pairs.size());
    const double from_both_ends = count * growth_.volume((sum_.steps() + 1) / 2);
    const double from_source = (sources * shared) + (count * growth_.volume(1));
    return (sources * by_blocks) + (std::ceil(sources / double_double_lanes) * pass) <
           std::min(from_both_ends, from_source);
  }

  // Walks from the source to the halfway point, and further while a step saves the targets more
  // than it costs. Returns the number of steps taken.
  std::size_t advance_towards(Node source, std::size_t targets) {
    constexpr double lookups_per_addition = 4;
    Frontier& frontier = frontiers_[0];
    walker_.start(source, frontier);
    std::size_t taken = 0;
    for (; taken + 1 < sum_.steps(); ++taken) {
      if (taken >= sum_.steps() / 2) {
        const auto ahead = static_cast<double>(volume(frontier, sum_.arcs.out));
        const double each = std::min(ahead, growth_.volume(sum_.steps() - taken));
        if (lookups_per_addition * ahead > static_cast<double>(targets) * each) break;
      }
      walker_.advance(source, taken, frontier);
    }
    return taken;
  }

  const WalkSum& sum_;
  const WalkGrowth& growth_;
  const HubRows* hub_rows_;
  const Context& context_;
  Walker walker_;
  TopKSearch search_;
  std::optional<HubSearch> hub_search_;
  std::vector<Node> declined_;
  std::array<Frontier, float_lanes> frontiers_;
};

std::unique_ptr<Worker> WalkScorer::worker(const Context& context) const {
  return std::make_unique<WalkWorker>(*prepared_, planned_, context);
}

}  // namespace

WalkGrowth::WalkGrowth(const TwoWayArcs& arcs, const Context& context)
    : arcs_(static_cast<double>(arcs.out.size())), nodes_(std::max<Node>(arcs.nodes(), 1)) {
  const Adjacency& out = *arcs.out.rows;
  // Walks of three steps are counted by their middle arc, from a sample if there are many.
  const Offset stride = 1 + (arcs.out.size() >> 16U);
  walks_[0] = arcs_;
  Offset entry = 0;
  parallel_each(serial(context), arcs.nodes(), 1U << 16U, [&](Node node) {
    const double arriving = arcs.in.rows->degree(node);
    walks_[1] += arriving * out.degree(node);
    for (; entry < arcs.out.end(node); entry += stride) {
      walks_[2] += arriving * out.degree(out.targets[entry]) * static_cast<double>(stride);
    }
  });
}

double WalkGrowth::volume(std::size_t step) const {
  const std::size_t counted = std::min(step, walks_.size());
  const double branching = std::sqrt(walks_[2] / std::max(arcs_, 1.0));
  return std::min(arcs_, walks_[counted - 1] / nodes_ * std::pow(branching, step - counted));
}

std::unique_ptr<Scorer> make_walk_scorer(WalkSum sum, const Context& context) {
  if (!sum.arcs.in.weights.empty() || sum.factors.empty()) refuse_overflow(sum, context);
  return std::make_unique<WalkScorer>(std::make_shared<PreparedSum>(std::move(sum), context));
}

const WalkSum& walk_sum_of(const Scorer& scorer) {
  return dynamic_cast<const WalkScorer&>(scorer).sum();
}

}  // namespace nodekin::walk
