#include "kernels/walk/neumann_series.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

#include "core/parallel.hpp"
#include "kernels/walk/block_updates.hpp"
#include "kernels/walk/twins.hpp"

namespace nodekin::walk {
namespace {

// Half of the promised accuracy; the rest is left for rounding.
constexpr double accuracy = 5e-10;
// Smaller numbers are about to underflow, and not worth another pass.
constexpr double negligible = 1e-280;
// Past this many steps, reaching new nodes is no reason to go on.
constexpr std::size_t max_reach_steps = 64;
constexpr std::size_t series_rows_per_chunk = 1U << 14U;

bool any(const PerLane& lanes) {
  return std::ranges::any_of(lanes, [](double value) { return value != 0; });
}

struct SeriesScorer final : Scorer {
  SeriesScorer(NeumannSeries given, const Context& context)
      : series(std::move(given)), twins(series.arcs, context), steps(series.arcs.in.size()) {
    const Arcs& in = series.arcs.in;
    if (symmetric()) take_roots();
    parallel_each(context, in.nodes(), series_rows_per_chunk, [&](Node node) {
      for (Offset entry = in.begin(node); entry < in.end(node); ++entry) {
        steps[entry] = step({in.target(entry), node}, in.weight(entry));
      }
    });
    if (!symmetric()) bound_tails(context);
  }

  [[nodiscard]] std::unique_ptr<Worker> worker(const Context& context) const override;
  [[nodiscard]] bool symmetric() const override { return series.arcs.symmetric(); }
  [[nodiscard]] std::size_t batch_size() const override { return double_lanes; }

  // An entry of the iteration matrix. That is D M or, to keep a symmetric M symmetric, √D M √D.
  [[nodiscard]] double step(Pair arc, double weight) const {
    return weight *
           (symmetric() ? roots[arc.source] * roots[arc.target] : series.damping[arc.source]);
  }

  // The factor that converts an entry of the symmetrised series back to the score, given √D at the
  // two ends.
  [[nodiscard]] double unsymmetrise(double source_root, double target_root) const {
    const double ratio = source_root / target_root;
    return series.both_ways ? ratio + (1 / ratio) : ratio;
  }

  void take_roots() {
    roots.resize(series.damping.size());
    for (Node node = 0; node < roots.size(); ++node) {
      roots[node] = std::sqrt(series.damping[node]);
      if (series.arcs.out.rows->degree(node) == 0) continue;
      min_root = std::min(min_root, roots[node]);
      largest_root = std::max(largest_root, roots[node]);
    }
  }

  // Sets `tails`, which bound the error of a truncated series. With B = D M and h the sum of B^l·1
  // for l < t, (I − B)·h = 1 − B^t·1. So once the last term is at most ½ everywhere, the whole sum
  // is at most twice the sum so far.
  void bound_tails(const Context& context) {
    const Arcs& out = series.arcs.out;
    tails.assign(out.nodes(), 0);
    Buffer<double> term(out.nodes(), 1);
    Buffer<double> next(out.nodes());
    for (; std::ranges::any_of(term, [](double value) { return value > 0.5; }); term.swap(next)) {
      parallel_each(context, out.nodes(), series_rows_per_chunk, [&](Node node) {
        next[node] = series.damping[node] * out.dot(node, term);
        tails[node] += 2 * term[node];
        if (std::isfinite(tails[node] + next[node])) return;
        throw Error("the sum over walks overflows; use a smaller beta, or rescale the weights");
      });
    }
  }

  NeumannSeries series;
  Twins twins;
  Buffer<double> steps;  ///< The iteration matrix, one entry for each incoming arc.
  Buffer<double> tails;  ///< An upper bound on the sum over all walks from each node.
  Buffer<double> roots;  ///< √D.
  double min_root = std::numeric_limits<double>::infinity();
  double largest_root = 0;
};

class SeriesWorker final : public Worker {
 public:
  SeriesWorker(const SeriesScorer& scorer, const Context& context)
      : scorer_(scorer),
        context_(context),
        out_(scorer.series.arcs.out),
        steps_{scorer.series.arcs.in.rows, scorer.steps},
        size_(out_.nodes() * double_lanes),
        image_(size_),
        values_(out_.nodes()) {}

  void rows(std::span<const Node> sources, const RowSink& sink) override {
    for (std::size_t first = 0; first < sources.size(); first += double_lanes) {
      const auto batch = sources.subspan(first, std::min(double_lanes, sources.size() - first));
      take_first_step(batch);
      if (scorer_.symmetric()) {
        conjugate_gradients(batch);
      } else {
        add_terms();
      }
      for (std::size_t lane = 0; lane < batch.size(); ++lane) {
        read_row(batch[lane], lane);
        sink(batch[lane], {true, values_, {}});
      }
    }
  }

 private:
  // Conjugate gradients square the values, so for them each lane is scaled to a largest value of 1.
  void take_first_step(std::span<const Node> sources) {
    term_.assign(size_, 0);
    sum_.assign(size_, 0);
    largest_ = {};
    for (std::size_t lane = 0; lane < sources.size(); ++lane) {
      const Node source = sources[lane];
      const auto step = [&](Offset entry) {
        return scorer_.step({source, out_.target(entry)}, out_.weight(entry));
      };
      for (Offset entry = out_.begin(source); entry < out_.end(source); ++entry) {
        largest_[lane] = std::max(largest_[lane], step(entry));
      }
      if (largest_[lane] == 0) continue;
      for (Offset entry = out_.begin(source); entry < out_.end(source); ++entry) {
        term_[(out_.target(entry) * double_lanes) + lane] =
            step(entry) / (scorer_.symmetric() ? largest_[lane] : 1);
      }
    }
  }

  void add_terms() {
    PerLane active;
    active.fill(1);
    for (std::size_t length = 1;; ++length) {
      const auto [tail, fresh] = add_term(scorer_.tails, active, term_.data(), sum_.data());
      for (std::size_t lane = 0; lane < double_lanes; ++lane) {
        const bool reaching = length < max_reach_steps && fresh[lane] > negligible;
        if (tail[lane] <= accuracy * largest_[lane] && !reaching) active[lane] = 0;
      }
      if (!any(active)) return;
      spmm(steps_, term_.data(), image_.data(), context_);
      term_.swap(image_);
    }
  }

  // `term_` is the residual. A lane that has converged takes steps of length 0.
  void conjugate_gradients(std::span<const Node> sources) {
    PerLane squares{};
    PerLane enough{};
    for (std::size_t lane = 0; lane < sources.size(); ++lane) {
      const Node source = sources[lane];
      const double root = scorer_.roots[source];
      double best = 0;
      for (const Node target : out_.rows->neighbours(source)) {
        const double value = term_[(target * double_lanes) + lane];
        squares[lane] += value * value;
        best = std::max(best, value * scorer_.unsymmetrise(root, scorer_.roots[target]));
      }
      const double magnified = std::max(scorer_.unsymmetrise(root, scorer_.min_root),
                                        scorer_.unsymmetrise(root, scorer_.largest_root));
      enough[lane] = std::pow(accuracy * best * (1 - scorer_.series.radius) / magnified, 2);
    }
    direction_ = term_;
    for (std::size_t length = 1; any(squares); ++length) {
      const PerLane curvature = apply_system(steps_, direction_.data(), image_.data(), context_);
      const PerLane step = quotients(squares, curvature, squares);
      const PerLane next = shrink_residual(out_.nodes(), step, image_.data(), term_.data());
      const PerLane fresh = advance_direction(out_.nodes(), step, quotients(next, squares, squares),
                                              term_.data(), direction_.data(), sum_.data());
      for (std::size_t lane = 0; lane < double_lanes; ++lane) {
        const bool reaching = length < max_reach_steps && fresh[lane] > 0;
        const bool goes_on = squares[lane] != 0 && next[lane] > negligible &&
                             (next[lane] > enough[lane] || reaching);
        squares[lane] = goes_on ? next[lane] : 0;
      }
    }
  }

  static PerLane quotients(const PerLane& above, const PerLane& below, const PerLane& active) {
    PerLane result{};
    for (std::size_t lane = 0; lane < double_lanes; ++lane) {
      if (active[lane] != 0) result[lane] = above[lane] / below[lane];
    }
    return result;
  }

  void read_row(Node source, std::size_t lane) {
    const bool shared = scorer_.symmetric();
    const double scale = scorer_.series.scale * (shared ? largest_[lane] : 1);
    for (Node node = 0; node < out_.nodes(); ++node) {
      const Node target = node == source ? source : scorer_.twins.representative(source, node);
      const double sum = sum_[(target * double_lanes) + lane];
      values_[node] = sum > 0 ? scale * sum : 0;
      if (shared && sum > 0) {
        values_[node] *= scorer_.unsymmetrise(scorer_.roots[source], scorer_.roots[target]);
      }
    }
  }

  const SeriesScorer& scorer_;
  const Context& context_;
  Arcs out_;
  Arcs steps_;
  std::size_t size_;
  PerLane largest_{};  ///< The largest first step, a lower bound on the largest sum.
  Buffer<double> term_;
  Buffer<double> sum_;
  Buffer<double> direction_;
  Buffer<double> image_;
  Buffer<double> values_;
};

std::unique_ptr<Worker> SeriesScorer::worker(const Context& context) const {
  return std::make_unique<SeriesWorker>(*this, context);
}

}  // namespace

double series_passes(double radius, bool symmetric) {
  const double rate = symmetric ? radius / (1 + std::sqrt(1 - (radius * radius))) : radius;
  return std::log(accuracy * (1 - radius)) / std::log(rate);
}

// The depth of a breadth-first search from the node whose row holds the middle entry.
double reach_passes(const Arcs& arcs, const Context& context) {
  if (arcs.size() == 0) return 1;
  const Buffer<Offset>& offsets = arcs.rows->offsets;
  const auto start =
      static_cast<Node>(std::ranges::upper_bound(offsets, arcs.size() / 2) - offsets.begin() - 1);
  std::vector<bool> seen(arcs.nodes());
  std::vector<Node> level = {start};
  seen[start] = true;
  double depth = 0;
  for (; !level.empty() && depth < max_reach_steps; ++depth) {
    for (const Node node : std::exchange(level, {})) {
      check_stop(context);
      for (const Node target : arcs.rows->neighbours(node)) {
        if (!seen[target]) level.push_back(target);
        seen[target] = true;
      }
    }
  }
  return depth;
}

std::unique_ptr<Scorer> make_series_scorer(NeumannSeries series, const Context& context) {
  return std::make_unique<SeriesScorer>(std::move(series), context);
}

const NeumannSeries& series_of(const Scorer& scorer) {
  return dynamic_cast<const SeriesScorer&>(scorer).series;
}

}  // namespace nodekin::walk
