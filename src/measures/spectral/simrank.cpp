// SimRank: two nodes are alike if their predecessors are.
//
// The scores are the fixed point of S → c·P S Pᵀ with its diagonal reset to 1. A round takes two
// sparse products, a block of columns at a time. The map contracts by c, so the change that it
// makes bounds the error. On an undirected graph its spectrum is real, and overshooting each round
// by the right amount (second-order Richardson iteration) takes a third as many rounds.
// A round costs O(n·m). Source: Jeh and Widom (2002).
#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "core/parallel.hpp"
#include "kernels/dense/matrix_scorer.hpp"
#include "kernels/walk/block_updates.hpp"
#include "kernels/walk/neumann_series.hpp"
#include "measures/explaining.hpp"
#include "measures/reach.hpp"
#include "measures/spectral/dense.hpp"

namespace nodekin::measures {
namespace {

constexpr std::size_t lanes = walk::double_lanes;

class Iteration {
 public:
  Iteration(const TwoWayArcs& arcs, double decay, const Context& context)
      : context_(arcs.nodes() < dense::Matrix::least_for_threads ? serial(context) : context),
        nodes_(arcs.nodes()),
        decay_(decay),
        overshoot_(arcs.symmetric() ? 2 / (1 + std::sqrt(1 - (decay * decay))) : 1),
        shares_(arcs.in.size()),
        average_{arcs.in.rows, shares_},
        scratch_(thread_count(context_)),
        changes_((nodes_ + lanes - 1) / lanes),
        largest_(changes_.size()) {
    for (Node node = 0; node < nodes_; ++node) {
      std::fill(shares_.data() + arcs.in.begin(node), shares_.data() + arcs.in.end(node),
                1.0 / std::max<Node>(arcs.in.rows->degree(node), 1));
    }
    for (Blocks* blocks : {&current_, &previous_, &halfway_}) {
      blocks->resize(changes_.size());
      parallel_each(context_, blocks->size(), 1,
                    [&](std::size_t block) { (*blocks)[block].assign(nodes_ * lanes, 0); });
    }
    for (Node node = 0; node < nodes_; ++node)
      at(current_, node, node) = at(previous_, node, node) = 1;
  }

  dense::Matrix run() {
    // The error's bound from the number of rounds alone, in case rounding stops the change falling.
    double left = decay_;
    while (true) {
      each_product(current_,
                   [&](std::size_t block, double* product) { store_transposed(block, product); });
      each_product(halfway_, [&](std::size_t block, double* product) { update(block, product); });
      double change = 0;
      double least = 1;
      for (Node node = 0; node < nodes_; ++node) {
        change = std::max(change, changes_[node / lanes][node % lanes]);
        const double largest = largest_[node / lanes][node % lanes];
        if (largest > 0) least = std::min(least, largest);
      }
      if (std::min(change, left) <= 5e-10 * least * (1 - decay_)) break;
      current_.swap(previous_);
      left *= decay_;
    }
    previous_.clear();
    halfway_.clear();
    dense::Matrix scores(nodes_, context_);
    parallel_each(context_, nodes_, 64, [&](Node row) {
      for (Node column = 0; column < row; ++column) {
        scores[row][column] = std::max(at(current_, column, row), 0.0);
      }
    });
    return scores;
  }

 private:
  using Blocks = std::vector<Buffer<double>>;

  static double& at(Blocks& blocks, std::size_t row, std::size_t column) {
    return blocks[column / lanes][(row * lanes) + (column % lanes)];
  }

  [[nodiscard]] std::size_t width(std::size_t block) const {
    return std::min(lanes, nodes_ - (block * lanes));
  }

  template <class Take>
  void each_product(const Blocks& blocks, const Take& take) {
    parallel_for(context_, blocks.size(), 1, [&](Chunk chunk) {
      Buffer<double>& product = scratch_[chunk.worker];
      product.resize(nodes_ * lanes);
      walk::spmm(average_, blocks[chunk.begin].data(), product.data(), context_);
      take(chunk.begin, product.data());
    });
  }

  // Stores a block of columns as rows.
  void store_transposed(std::size_t block, const double* product) {
    for (std::size_t other = 0; other < halfway_.size(); ++other, product += lanes * lanes) {
      double* tile = &halfway_[other][block * lanes * lanes];
      for (std::size_t row = 0; row < width(block); ++row) {
        for (std::size_t lane = 0; lane < width(other); ++lane) {
          tile[(row * lanes) + lane] = product[(lane * lanes) + row];
        }
      }
    }
  }

  // Puts the next round's scores where the previous round's were.
  void update(std::size_t block, double* product) {
    // Zeros on the diagonal keep it out of both maxima.
    const auto set_diagonal = [&](double* values, double value) {
      for (std::size_t lane = 0; lane < width(block); ++lane) {
        values[(((block * lanes) + lane) * lanes) + lane] = value;
      }
    };
    double* current = current_[block].data();
    double* next = previous_[block].data();
    set_diagonal(product, 0);
    set_diagonal(current, 0);
    const auto [change, largest] = walk::relax(nodes_, decay_, overshoot_, product, current, next);
    changes_[block] = change;
    largest_[block] = largest;
    set_diagonal(current, 1);
    set_diagonal(next, 1);
  }

  Context context_;
  Node nodes_;
  double decay_;
  double overshoot_;
  Buffer<double> shares_;
  Arcs average_;
  Blocks scratch_;
  std::vector<walk::PerLane> changes_;
  std::vector<walk::PerLane> largest_;
  Blocks current_;
  Blocks previous_;
  Blocks halfway_;
};

// The definition, summed by the target's predecessor.
void explain(const Graph& graph, const Settings& settings, const Scorer& scorer, Pair pair,
             Explanation& explanation, const Context& context) {
  const Adjacency& in = graph.in(context);
  const std::span<const Node> own = in.neighbours(pair.source);
  const double share =
      settings.get<double>("decay") / in.degree(pair.source) / in.degree(pair.target);
  add_degrees(in, in, pair, explanation);
  for (const Node other : in.neighbours(pair.target)) {
    check_stop(context);
    const std::vector<double> scores = values_from(scorer, other, own, context);
    double sum = 0;
    for (std::size_t place = 0; place < own.size(); ++place) {
      sum += own[place] == other ? 1 : scores[place];
    }
    if (sum > 0) explanation.part(name_of(graph, other), share * sum);
  }
}

}  // namespace

Definition simrank() {
  return {
      .info = {.name = "simrank",
               .title = "SimRank",
               .formula = "decay × the mean SimRank of a predecessor of x and one of y; 1 if x = y",
               .source = "Jeh and Widom (2002)",
               .parameters = {{"decay", "what similarity keeps over a step", 0.8, 0, 1}},
               .direction = Reads::always,
               .cost = Cost::dense},
      .estimate =
          [](const Graph& graph, const Settings& settings, const Context&) {
            Estimate estimate = estimate_dense(graph, 3, 0);
            const double nodes = graph.nodes();
            const double pass = static_cast<double>(graph.out().targets.size()) + (10 * nodes);
            estimate.prepare_seconds =
                3e-10 * pass * nodes *
                walk::series_passes(settings.get<double>("decay"), !graph.directed());
            return estimate;
          },
      .prepare =
          [](const Graph& graph, const Settings& settings, const Context& context) {
            const TwoWayArcs arcs{{&graph.out(), {}}, {&graph.in(context), {}}};
            return dense::make_matrix_scorer(
                Iteration(arcs, settings.get<double>("decay"), context).run(), true, &arcs,
                context);
          },
      .explain = explain,
      .reach = even_walks};
}

}  // namespace nodekin::measures
