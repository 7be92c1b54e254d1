// The features that reconstruct the adjacency matrix M from its leading singular vectors.
//
// The strongest is ridge self-regression, as in `ease`, without its cubic cost. That multiplies
// each singular value σ by σ²/(σ² + λ). The leading ones get exactly that. For the rest, σ² is
// small beside λ, so together they give the three-step walks M·Mᵀ·M, less the leading ones' share
// of those, over a constant.
#include <algorithm>
#include <cmath>
#include <utility>

#include "kernels/dense/floats.hpp"
#include "kernels/dense/truncated_svd.hpp"
#include "learned/families.hpp"

namespace nodekin::learned {
namespace {

// M has (k_x + 2)^−e · (k_y + 2)^−e for each edge, so that hubs do not take all the factors.
constexpr double one_mode_exponent = 0.25;
constexpr double two_mode_exponent = 0.35;
constexpr double added_degree = 2;
// λ is this many times the mean squared length of a row or column, as in `ease`.
constexpr double ridge_scale = 10;
constexpr int subspace_iterations = 2;

// The nodes that index the rows of M, or its columns: those with an entry.
struct Axis {
  std::vector<Node> nodes;
  std::vector<Node> places;  // Of each node among them, or `Pool::absent`.
};

template <class Takes>
Axis axis_of(const Adjacency& arcs, const Takes& takes) {
  Axis axis{{}, std::vector<Node>(arcs.nodes(), Pool::absent)};
  for (Node node = 0; node < arcs.nodes(); ++node) {
    if (arcs.degree(node) == 0 || !takes(node)) continue;
    axis.places[node] = static_cast<Node>(axis.nodes.size());
    axis.nodes.push_back(node);
  }
  return axis;
}

void copy_rows(const Adjacency& arcs, const Axis& from, const Axis& to,
               std::span<const float> discounts, Adjacency& pattern, std::vector<double>& factors) {
  pattern.targets.reserve(arcs.targets.size());
  for (const Node node : from.nodes) {
    for (const Node other : arcs.neighbours(node)) pattern.targets.push_back(to.places[other]);
    pattern.offsets.push_back(pattern.targets.size());
    factors.push_back(discounts[node]);
  }
}

// Each feature weights the singular vectors in its own way.
enum Filter : std::uint8_t { ridge, all_factors, main_factors, filter_count };

class Reconstruction {
 public:
  // An undirected two-mode graph's matrix is its smaller side by its larger.
  Reconstruction(const FeatureSet& set, std::span<const float> leaving,
                 std::span<const float> arriving, const Context& context)
      : rank_(set.plan.design.rank), directed_(set.graph.directed()) {
    const std::vector<std::uint8_t>& sides = set.graph.node_set().sides;
    const bool by_sides = !sides.empty() && !directed_;
    const int smaller = 2 * std::ranges::count(sides, 1) < std::ssize(sides) ? 1 : 0;
    rows_ =
        axis_of(set.graph.out(), [&](Node node) { return !by_sides || sides[node] == smaller; });
    columns_ = axis_of(set.in, [&](Node node) { return !by_sides || sides[node] != smaller; });
    share_ = directed_ || by_sides ? 1 : 0.5F;
    dense::ScaledPattern matrix;
    copy_rows(set.graph.out(), rows_, columns_, leaving, matrix.rows, matrix.row_factors);
    copy_rows(set.in, columns_, rows_, arriving, matrix.columns, matrix.column_factors);
    std::vector<std::uint64_t> seeds;
    double squares = 0;
    for (const Node node : rows_.nodes) {
      seeds.push_back(set.plan.keys[node]);
      for (const Node other : set.graph.out().neighbours(node)) {
        squares += std::pow(leaving[node] * arriving[other], 2);
      }
    }
    svd_ = dense::truncated_svd(matrix, rank_, subspace_iterations, seeds, context);
    const auto lines = static_cast<double>(rows_.nodes.size() + columns_.nodes.size());
    set_filters(squares == 0 ? 1 : ridge_scale * 2 * squares / lines);
  }

  // `walks` has the entries of M·Mᵀ·M.
  void describe(const Batch& batch, const float* walks) const {
    constexpr std::size_t ahead = 6;
    for (std::size_t index = 0; index < batch.targets.size(); ++index) {
      if (index + ahead < batch.targets.size()) prefetch(batch.targets[index + ahead]);
      const Node target = batch.targets[index];
      const auto forward = entry(batch.source, target);
      const auto backward = directed_ ? Sums{} : entry(target, batch.source);
      for (std::size_t filter = 0; filter < filter_count; ++filter) {
        batch[filter][index] = share_ * (forward[filter] + backward[filter]);
      }
      batch[ridge][index] += walks[index] * remainder_;
    }
  }

  // How much of a node's own row, or column, the regression would use to predict it.
  [[nodiscard]] double leverage(Node node, bool as_target) const {
    const bool column = directed_ ? as_target : columns_.places[node] != Pool::absent;
    const Node place = (column ? columns_ : rows_).places[node];
    double sum = 1e-4;
    if (place == Pool::absent) return std::log(sum);
    const float* const vector = &(column ? svd_.right : svd_.left)[place * rank_];
    for (std::size_t factor = 0; factor < rank_ && svd_.squares[factor] > 0; ++factor) {
      const double square = svd_.squares[factor];
      sum += vector[factor] * vector[factor] * (column ? square : 1) / (square + lambda_);
    }
    return std::log(sum);
  }

 private:
  using Sums = std::array<float, filter_count>;

  void set_filters(double lambda) {
    lambda_ = lambda;
    const double last = svd_.squares.back();
    remainder_ = static_cast<float>(1 / (lambda + last));
    filters_.resize(filter_count * rank_);
    for (std::size_t factor = 0; factor < rank_ && svd_.squares[factor] > 0; ++factor) {
      const double square = svd_.squares[factor];
      const auto set = [&](Filter filter, double value) {
        filters_[(filter * rank_) + factor] = static_cast<float>(value);
      };
      set(ridge, (square / (square + lambda)) - (square * remainder_));
      set(all_factors, square / (square + (lambda / 10)));
      set(main_factors, 1 / (1 + std::pow(svd_.squares[rank_ / 4] / square, 4)));
    }
  }

  void prefetch(Node target) const {
    const auto fetch = [&](const Buffer<float>& vectors, Node place) {
      for (std::size_t line = 0; line < rank_ && place != Pool::absent;
           line += dense::float_block) {
        __builtin_prefetch(&vectors[(place * rank_) + line]);
      }
    };
    fetch(svd_.right, columns_.places[target]);
    if (!directed_) fetch(svd_.left, rows_.places[target]);
  }

  [[nodiscard]] Sums entry(Node row, Node column) const {
    Sums sums{};
    if (rows_.places[row] == Pool::absent || columns_.places[column] == Pool::absent) return sums;
    dense::weighted_dots(&svd_.left[rows_.places[row] * rank_],
                         &svd_.right[columns_.places[column] * rank_], filters_.data(), rank_,
                         sums);
    return sums;
  }

  std::size_t rank_;
  bool directed_;
  float share_ = 1;  // An undirected one-mode pair has the mean of its two entries.
  Axis rows_;
  Axis columns_;
  dense::TruncatedSvd svd_;
  double lambda_ = 1;
  float remainder_ = 0;
  std::vector<float> filters_;
};

}  // namespace

void add_low_rank(FeatureSet& set, const Context& context) {
  const Adjacency& out = set.graph.out();
  const double exponent = set.graph.two_mode() ? two_mode_exponent : one_mode_exponent;
  const std::vector<float> leaving = degree_discounts(out, exponent, added_degree);
  const std::vector<float> arriving = degree_discounts(set.in, exponent, added_degree);
  const std::uint32_t along = set.add_weighting(along_arcs(set.rows, out, leaving, arriving));
  const std::uint32_t against =
      set.graph.directed() ? set.add_weighting(along_arcs(set.rows, set.in, arriving, leaving))
                           : along;
  const Reconstruction& fit = set.keep(Reconstruction(set, leaving, arriving, context));
  set.add({{Group::collaborative, "ridge regression", Scale::logarithmic, "ridge regression"},
           {Group::collaborative, "reconstruction from all factors"},
           {Group::collaborative, "reconstruction from the main factors"}},
          [&fit, channel = set.channel_index({along, against, against})](const Batch& batch,
                                                                         Describer& scratch) {
            fit.describe(batch, scratch.walks.sums(channel, 3));
          });
  set.add_node_feature(
      Group::collaborative, "leverage", [&fit](Node node) { return fit.leverage(node, false); },
      [&fit](Node node) { return fit.leverage(node, true); });
}

}  // namespace nodekin::learned
