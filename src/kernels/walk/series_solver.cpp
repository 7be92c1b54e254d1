#include "kernels/walk/series_solver.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "core/parallel.hpp"
#include "kernels/strategies.hpp"
#include "kernels/walk/block_updates.hpp"

namespace nodekin::walk {
namespace {

// Smaller numbers are about to underflow, and not worth another pass.
constexpr double negligible = 1e-280;
// Past this many steps, reaching new nodes is no reason to go on.
constexpr std::size_t max_reach_steps = 64;
constexpr std::size_t series_rows_per_chunk = 1U << 14U;

bool any(const PerLane& lanes) {
  return std::ranges::any_of(lanes, [](double value) { return value != 0; });
}

PerLane quotients(const PerLane& above, const PerLane& below, const PerLane& active) {
  PerLane result{};
  for (std::size_t lane = 0; lane < double_lanes; ++lane) {
    if (active[lane] != 0) result[lane] = above[lane] / below[lane];
  }
  return result;
}

}  // namespace

SeriesSystem::SeriesSystem(NeumannSeries given, const Context& context)
    : series(std::move(given)), steps(series.arcs.in.size()) {
  const Arcs& in = series.arcs.in;
  if (symmetric()) take_roots();
  parallel_each(context, in.nodes(), series_rows_per_chunk, [&](Node node) {
    for (Offset entry = in.begin(node); entry < in.end(node); ++entry) {
      steps[entry] = step({in.target(entry), node}, in.weight(entry));
    }
  });
  if (!symmetric()) bound_tails(context);
}

void SeriesSystem::take_roots() {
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
void SeriesSystem::bound_tails(const Context& context) {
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

SeriesSolver::SeriesSolver(const SeriesSystem& system, const Context& context)
    : system_(system),
      context_(context),
      out_(system.series.arcs.out),
      steps_{system.series.arcs.in.rows, system.steps} {}

void SeriesSolver::solve(std::span<const Node> sources) {
  count_work(context_, Strategy::series, sources.size());
  take_first_step(sources);
  if (system_.symmetric()) {
    conjugate_gradients(sources);
  } else {
    add_terms();
  }
}

// Conjugate gradients square the values, so for them each lane is scaled to a largest value of 1.
void SeriesSolver::take_first_step(std::span<const Node> sources) {
  term_.assign(out_.nodes() * double_lanes, 0);
  sum_.assign(term_.size(), 0);
  image_.resize(term_.size());
  largest_ = {};
  for (std::size_t lane = 0; lane < sources.size(); ++lane) {
    const Node source = sources[lane];
    const auto step = [&](Offset entry) {
      return system_.step({source, out_.target(entry)}, out_.weight(entry));
    };
    for (Offset entry = out_.begin(source); entry < out_.end(source); ++entry) {
      largest_[lane] = std::max(largest_[lane], step(entry));
    }
    if (largest_[lane] == 0) continue;
    for (Offset entry = out_.begin(source); entry < out_.end(source); ++entry) {
      term_[(out_.target(entry) * double_lanes) + lane] =
          step(entry) / (system_.symmetric() ? largest_[lane] : 1);
    }
  }
}

void SeriesSolver::add_terms() {
  PerLane active;
  active.fill(1);
  for (std::size_t length = 1;; ++length) {
    const auto [tail, fresh] = add_term(system_.tails, active, term_.data(), sum_.data());
    for (std::size_t lane = 0; lane < double_lanes; ++lane) {
      const bool reaching = length < max_reach_steps && fresh[lane] > negligible;
      if (tail[lane] <= series_accuracy * largest_[lane] && !reaching) active[lane] = 0;
    }
    if (!any(active)) return;
    spmm(steps_, term_.data(), image_.data(), context_);
    term_.swap(image_);
  }
}

// `term_` is the residual. A lane that has converged takes steps of length 0.
void SeriesSolver::conjugate_gradients(std::span<const Node> sources) {
  PerLane squares{};
  PerLane enough{};
  for (std::size_t lane = 0; lane < sources.size(); ++lane) {
    const Node source = sources[lane];
    const double root = system_.roots[source];
    double best = 0;
    for (const Node target : out_.rows->neighbours(source)) {
      const double value = term_[(target * double_lanes) + lane];
      squares[lane] += value * value;
      best = std::max(best, value * system_.unsymmetrise(root, system_.roots[target]));
    }
    const double magnified = std::max(system_.unsymmetrise(root, system_.min_root),
                                      system_.unsymmetrise(root, system_.largest_root));
    enough[lane] = std::pow(series_accuracy * best * (1 - system_.series.radius) / magnified, 2);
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
      const bool goes_on =
          squares[lane] != 0 && next[lane] > negligible && (next[lane] > enough[lane] || reaching);
      squares[lane] = goes_on ? next[lane] : 0;
    }
  }
}

double series_passes(double radius, bool symmetric) {
  const double rate = symmetric ? radius / (1 + std::sqrt(1 - (radius * radius))) : radius;
  return std::log(series_accuracy * (1 - radius)) / std::log(rate);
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

}  // namespace nodekin::walk
