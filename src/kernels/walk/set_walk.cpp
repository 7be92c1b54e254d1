#include "kernels/walk/set_walk.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "core/parallel.hpp"
#include "kernels/sparse_vector.hpp"
#include "kernels/walk/neumann_series.hpp"

namespace nodekin::walk {
namespace {

// Where some walks are after each step.
class SparseWalk {
 public:
  SparseWalk(Node nodes, const Context& context) : context_(context), now_(nodes), next_(nodes) {}

  SparseVector& restart() {
    now_.clear();
    return now_;
  }
  SparseVector& now() { return now_; }

  void step(const Arcs& arcs) {
    next_.clear();
    for (const Node node : now_.nodes()) {
      check_stop(context_);
      const double mass = now_.values()[node];
      for (Offset entry = arcs.begin(node), end = arcs.end(node); entry < end; ++entry) {
        next_.at(arcs.target(entry)) += mass * arcs.weight(entry);
      }
    }
    std::swap(now_, next_);
  }
  template <class Factor>
  void scale(const Factor& factor) {
    for (const Node node : now_.nodes()) now_.at(node) *= factor(node);
  }

 private:
  const Context& context_;
  SparseVector now_;
  SparseVector next_;
};

class SumSetWorker final : public SetWorker {
 public:
  SumSetWorker(const WalkSum& sum, const Context& context)
      : sum_(sum), walk_(sum.arcs.nodes(), context) {}

  // By Horner's rule: the longest walks start first, and shorter ones join them at the members.
  Row combined(std::span<const Node> members) override {
    SparseVector& now = walk_.restart();
    for (std::size_t length = sum_.steps(); length >= 1; --length) {
      pass_through();
      for (const Node member : members) now.at(member) += sum_.starting(member, length).high;
      walk_.step(sum_.arcs.out);
    }
    walk_.scale([&](Node node) { return target_scale(node); });
    return now.row();
  }

  void supports(std::span<const Node> members, std::span<const Node> targets,
                std::span<double> values) override {
    std::ranges::fill(values, 0);
    for (std::size_t row = 0; row < targets.size(); ++row) {
      walk_.restart().at(targets[row]) = target_scale(targets[row]);
      for (std::size_t length = 1;; ++length) {
        for (std::size_t place = 0; place < members.size(); ++place) {
          values[(row * members.size()) + place] +=
              sum_.starting(members[place], length).high *
              sum_.arcs.out.dot(members[place], walk_.now().values());
        }
        if (length == sum_.steps()) break;
        walk_.step(sum_.arcs.in);
        pass_through();
      }
    }
  }

 private:
  [[nodiscard]] double target_scale(Node node) const { return sum_.ending_at(node, {1}).high; }
  void pass_through() {
    if (!sum_.factors.empty()) walk_.scale([&](Node node) { return sum_.factors[node].high; });
  }

  const WalkSum& sum_;
  SparseWalk walk_;
};

// With G = Σ M (D M)^(l−1), the series is F = D G. If M is symmetric so is G, and F(y, x) is
// D_y G(x, y).
class SeriesSetWorker final : public SetWorker {
 public:
  SeriesSetWorker(const NeumannSeries& series, const Context& context)
      : series_(series), context_(context), walk_(series.arcs.nodes(), context) {}

  Row combined(std::span<const Node> members) override {
    sums_.assign(series_.arcs.nodes(), 0);
    add_solution(members, false);
    if (series_.both_ways) add_solution(members, true);
    return {true, sums_, {}};
  }

  void supports(std::span<const Node> members, std::span<const Node> targets,
                std::span<double> values) override {
    constexpr std::size_t least_steps = 3;
    const Buffer<double>& damping = series_.damping;
    std::ranges::fill(values, 0);
    for (std::size_t row = 0; row < targets.size(); ++row) {
      const double returning = series_.both_ways ? damping[targets[row]] : 0;
      walk_.restart().at(targets[row]) = series_.scale;
      bool reached = false;
      for (std::size_t length = 1; length <= series_.arcs.nodes(); ++length) {
        for (std::size_t place = 0; place < members.size(); ++place) {
          const double walks = series_.arcs.out.dot(members[place], walk_.now().values());
          if (walks == 0) continue;
          values[(row * members.size()) + place] += (damping[members[place]] + returning) * walks;
          reached = true;
        }
        if (reached && length >= least_steps) break;
        walk_.step(series_.arcs.in);
        walk_.scale([&](Node node) { return damping[node]; });
      }
    }
  }

 private:
  struct Extremes {
    double change = 0;
    double value = 0;
  };
  static constexpr std::size_t grain = 1U << 14U;

  // Adds the members' rows of F or, if `backwards`, their columns. It iterates g ← Mᵀ(start + D g)
  // and, if M is symmetric, extrapolates by Chebyshev's semi-iteration (Golub and Varga, 1961).
  void add_solution(std::span<const Node> members, bool backwards) {
    const Node nodes = series_.arcs.nodes();
    const Buffer<double>& damping = series_.damping;
    const bool symmetric = series_.arcs.symmetric();
    const double radius = series_.radius;
    const double tolerance = std::max(1e-10 * (1 - radius), 1e-14);
    // Rounding may keep an extrapolated solution from settling, so theory also limits the passes.
    const double most_passes = symmetric ? 64 + (2 * series_passes(radius, true)) : INFINITY;
    const auto factor = [&](Node node) { return backwards ? damping[node] : 1; };
    Buffer<double> solution(nodes, 0);
    Buffer<double> other(nodes, 0);  // The solution before this one, and then the one after it.
    Buffer<double> leaving(nodes);
    std::vector<Extremes> extremes((nodes / grain) + 1);
    double omega = 1;
    for (std::size_t pass = 1; static_cast<double>(pass) < most_passes; ++pass) {
      parallel_each(context_, nodes, grain, [&](Node node) {
        leaving[node] = solution[node] == 0 ? 0 : damping[node] * solution[node];
      });
      for (const Node member : members) leaving[member] += backwards ? 1 : damping[member];
      parallel_for(context_, nodes, grain, [&](Chunk chunk) {
        Extremes found;
        for (auto node = static_cast<Node>(chunk.begin); node < chunk.end; ++node) {
          const double next = series_.arcs.in.dot(node, leaving);
          found.change = std::max(found.change, factor(node) * std::abs(next - solution[node]));
          found.value = std::max(found.value, factor(node) * next);
          other[node] = (omega * next) + ((1 - omega) * other[node]);
        }
        extremes[chunk.begin / grain] = found;
      });
      solution.swap(other);
      const double change = std::ranges::max(extremes, {}, &Extremes::change).change;
      if (change <= tolerance * std::ranges::max(extremes, {}, &Extremes::value).value) break;
      if (symmetric) omega = 1 / (1 - (radius * radius * (pass == 1 ? 0.5 : omega / 4)));
    }
    for (Node node = 0; node < nodes; ++node) {
      if (solution[node] > 0) sums_[node] += series_.scale * factor(node) * solution[node];
    }
  }

  const NeumannSeries& series_;
  const Context& context_;
  SparseWalk walk_;
  Buffer<double> sums_;
};

}  // namespace

std::unique_ptr<SetWorker> sum_set_worker(const Scorer& scorer, const Context& context) {
  const WalkSum& sum = walk_sum_of(scorer);
  return sum.cover ? nullptr : std::make_unique<SumSetWorker>(sum, context);
}

std::unique_ptr<SetWorker> series_set_worker(const Scorer& scorer, const Context& context) {
  return std::make_unique<SeriesSetWorker>(series_of(scorer), context);
}

}  // namespace nodekin::walk
