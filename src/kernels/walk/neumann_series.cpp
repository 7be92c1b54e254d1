#include "kernels/walk/neumann_series.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>
#include <vector>

#include "kernels/strategies.hpp"
#include "kernels/walk/relaxation.hpp"
#include "kernels/walk/series_solver.hpp"
#include "kernels/walk/twins.hpp"

namespace nodekin::walk {
namespace {

// A score is taken from relaxation if it is at least this many times the bound on its error.
constexpr double trust_margin = 1024;

struct SeriesScorer final : Scorer {
  SeriesScorer(NeumannSeries series, const Context& context)
      : system(std::move(series), context),
        twins(system.series.arcs, context),
        relaxed(RelaxationSystem::make(system, context)) {}

  [[nodiscard]] std::unique_ptr<Worker> worker(const Context& context) const override;
  [[nodiscard]] bool symmetric() const override { return system.symmetric(); }
  // Several blocks, so that the survivors of screening can share one.
  [[nodiscard]] std::size_t batch_size() const override { return 4 * wide_lanes; }

  SeriesSystem system;
  Twins twins;
  std::optional<RelaxationSystem> relaxed;
};

class SeriesWorker final : public Worker {
 public:
  SeriesWorker(const SeriesScorer& scorer, const Context& context)
      : scorer_(scorer), context_(context), solver_(scorer.system, context) {
    if (scorer.relaxed) relaxation_.emplace(scorer.system.series, *scorer.relaxed, context);
  }

  void rows(std::span<const Node> sources, const RowSink& sink) override {
    values_.resize(nodes());
    solve_each(sources, [&](std::size_t lane) {
      read_row(lane);
      sink(block_[lane], {true, values_, {}});
    });
  }

  void pairs(std::span<const Pair> pairs, std::span<double> values) override {
    std::vector<Node> sources;
    for (const Pair pair : pairs) {
      if (sources.empty() || sources.back() != pair.source) sources.push_back(pair.source);
    }
    std::size_t next = 0;
    solve_each(sources, [&](std::size_t lane) {
      for (; next < pairs.size() && pairs[next].source == block_[lane]; ++next) {
        values[next] = value(lane, pairs[next].target);
      }
    });
  }

  void search(std::span<const Node> sources, Collector& collector) override {
    if (!relaxation_) {
      scan(sources, collector);
      return;
    }
    survivors_.clear();
    for (std::size_t first = 0; first < sources.size(); first += wide_lanes) {
      start_at(sources, first);
      if (!collector.overall() || !screen(collector)) finish(collector);
    }
    for (std::size_t first = 0; first < survivors_.size(); first += wide_lanes) {
      start_at(survivors_, first);
      finish(collector);
    }
  }

 private:
  [[nodiscard]] Node nodes() const { return scorer_.system.series.arcs.nodes(); }

  void start_at(std::span<const Node> sources, std::size_t first) {
    block_ = sources.subspan(first, std::min(wide_lanes, sources.size() - first));
    has_small_ = {};
    solved_ = {};
    if (relaxation_) relaxation_->start(block_);
  }

  template <class Use>
  void solve_each(std::span<const Node> sources, const Use& use) {
    for (std::size_t first = 0; first < sources.size(); first += wide_lanes) {
      start_at(sources, first);
      if (relaxation_) relaxation_->run();
      for (std::size_t lane = 0; lane < block_.size(); ++lane) use(lane);
    }
  }

  [[nodiscard]] Node representative(std::size_t lane, Node target) const {
    return target == block_[lane] ? target : scorer_.twins.representative(block_[lane], target);
  }

  [[nodiscard]] double least_trusted(std::size_t lane) const {
    return trust_margin * relaxation_->error(lane);
  }

  [[nodiscard]] std::optional<double> trusted_value(std::size_t lane, Node target) const {
    if (!relaxation_) return std::nullopt;
    const double score = relaxation_->score(lane, representative(lane, target));
    return score > least_trusted(lane) ? std::optional(score) : std::nullopt;
  }

  // Whether any score that is not trusted may be above 0. If every node that was reached is
  // trusted, then each has long since passed the walk on, and no other node can be reached.
  bool has_small(std::size_t lane) {
    if (!has_small_[lane]) {
      has_small_[lane] = !relaxation_ || relaxation_->reaches_below(lane, least_trusted(lane));
    }
    return *has_small_[lane];
  }

  // Solves the series for the half of the block that has the lane, and returns its lane there.
  std::size_t series_lane(std::size_t lane) {
    if (const std::size_t first = lane - (lane % double_lanes); solved_ != first) {
      solver_.solve(block_.subspan(first, std::min(double_lanes, block_.size() - first)));
      solved_ = first;
    }
    return lane % double_lanes;
  }

  double small_value(std::size_t lane, Node target) {
    if (!has_small(lane)) return 0;
    return solver_.score(series_lane(lane), {block_[lane], representative(lane, target)});
  }

  double value(std::size_t lane, Node target) {
    const std::optional<double> trusted = trusted_value(lane, target);
    return trusted ? *trusted : small_value(lane, target);
  }

  // The `value` of every node, in loops without an unpredictable branch.
  void read_row(std::size_t lane) {
    std::ranges::fill(values_, 0);
    if (has_small(lane)) {
      const std::size_t own = series_lane(lane);
      for (Node node = 0; node < nodes(); ++node)
        values_[node] = solver_.score(own, {block_[lane], node});
    }
    if (relaxation_) relaxation_->write_above(lane, least_trusted(lane), values_);
    for (Node node = 0; node < nodes(); ++node) values_[node] = values_[representative(lane, node)];
  }

  void offer_best(std::size_t lane, Collector& collector) {
    collector.begin(block_[lane]);
    const auto least = [&] { return std::max(collector.threshold(), least_trusted(lane)); };
    relaxation_->visit_above(lane, least, [&](Node target) {
      if (const auto trusted = trusted_value(lane, target)) collector.offer(target, *trusted);
      return true;
    });
    if (collector.threshold() <= 2 * least_trusted(lane) && has_small(lane)) {
      collector.count_work(nodes());
      for (Node target = 0; target < nodes(); ++target) {
        if (!trusted_value(lane, target) && collector.admits(target)) {
          collector.offer(target, small_value(lane, target));
        }
      }
    }
    collector.end();
  }

  void finish(Collector& collector) {
    relaxation_->run();
    relaxation_->find_peaks();
    for (std::size_t lane = 0; lane < block_.size(); ++lane) offer_best(lane, collector);
  }

  // Most sources have no pair among the best overall, and a few sweeps prove it. The rest join
  // `survivors_`, to start again together. Returns false if they are so many that the block should
  // go on instead.
  bool screen(Collector& collector) {
    if (!allows(context_, Strategy::screening)) return false;
    relaxation_->run(collector.threshold() / 8);
    relaxation_->find_peaks();
    const std::size_t before = survivors_.size();
    for (std::size_t lane = 0; lane < block_.size(); ++lane) {
      collector.begin(block_[lane]);
      const bool loses = relaxation_->visit_above(
          lane, [&] { return collector.threshold(); },
          [&](Node target) { return !collector.admits(target); });
      collector.end();
      if (!loses) survivors_.push_back(block_[lane]);
    }
    const std::size_t added = survivors_.size() - before;
    if (2 * added > block_.size()) {
      survivors_.resize(before);
      return false;
    }
    count_work(context_, Strategy::screening, block_.size() - added);
    return true;
  }

  const SeriesScorer& scorer_;
  const Context& context_;
  std::optional<Relaxation> relaxation_;
  SeriesSolver solver_;
  std::span<const Node> block_;  // The source of each lane.
  std::array<std::optional<bool>, wide_lanes> has_small_;
  std::optional<std::size_t> solved_;  // The first of the lanes that `solver_` holds.
  std::vector<Node> survivors_;
  Buffer<double> values_;
};

std::unique_ptr<Worker> SeriesScorer::worker(const Context& context) const {
  return std::make_unique<SeriesWorker>(*this, context);
}

}  // namespace

std::unique_ptr<Scorer> make_series_scorer(NeumannSeries series, const Context& context) {
  return std::make_unique<SeriesScorer>(std::move(series), context);
}

const NeumannSeries& series_of(const Scorer& scorer) {
  return dynamic_cast<const SeriesScorer&>(scorer).system.series;
}

}  // namespace nodekin::walk
