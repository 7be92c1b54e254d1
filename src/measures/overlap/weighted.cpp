// The overlap measures that read weights. On a graph without any, each is an unweighted measure,
// and gets that faster search.
#include "kernels/overlap/weighted.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "graph/adjacency.hpp"
#include "measures/overlap/family.hpp"

namespace nodekin::measures {
namespace {

[[noreturn]] void refuse_large_weights() {
  throw Error("a node's weights add up to more than 4e307; scale them down, or use " +
              option("unweighted"));
}

// The nodes' strengths. Throws if the sum of two could overflow.
Buffer<double> safe_strengths(const Adjacency& rows, const Context& context) {
  Buffer<double> sums = strengths(rows, context);
  constexpr double most = std::numeric_limits<double>::max() / 4;
  if (std::ranges::any_of(sums, [](double sum) { return sum > most; })) refuse_large_weights();
  return sums;
}

// The Euclidean norm of each row, scaled by its largest weight so that no square overflows or
// underflows.
Buffer<double> norms(const Adjacency& rows, const Context& context) {
  Buffer<double> lengths = safe_strengths(rows, context);
  parallel_each(context, rows.nodes(), 4096, [&](Node node) {
    const std::span weights(rows.weights.data() + rows.offsets[node], rows.degree(node));
    if (weights.empty()) return;
    const auto [lowest, highest] = std::ranges::minmax(weights);
    const double largest = std::max(-lowest, highest);
    double squares = 0;
    for (const double weight : weights) squares += (weight / largest) * (weight / largest);
    // Opposite arcs may cancel in the undirected view. Any norm will do for a row of zeros.
    lengths[node] = largest == 0 ? 1 : largest * std::sqrt(squares);
    if (!std::isfinite(lengths[node])) refuse_large_weights();
  });
  return lengths;
}

// Σ (w_xz + w_yz) / divisor(s_z).
struct WeightSum : overlap::WeightPolicy {
  WeightSum(const Wedges& wedges, double (*divisor)(double strength), const Context& context)
      : overlap::WeightPolicy{.divisors = safe_strengths(wedges.neighbour_rows, context)} {
    for (double& value : divisors) value = divisor(value);
  }
  static constexpr auto combination = overlap::Combination::sum;
  [[nodiscard]] double term(double side, double other, Node neighbour) const {
    return (side + other) / divisors[neighbour];
  }
};

template <Buffer<double> (*totals)(const Adjacency&, const Context&)>
struct WithTotals : overlap::WeightPolicy {
  WithTotals(const Wedges& wedges, const Context& context)
      : overlap::WeightPolicy{totals(wedges.source_rows, context),
                              totals(wedges.target_rows, context)} {}
  static constexpr bool has_totals = true;
};

// Σ min / Σ max, where Σ max is the sum of the two strengths less Σ min.
struct WeightedJaccard : WithTotals<safe_strengths> {
  using WithTotals::WithTotals;
  static constexpr const char* total_name = "strength";
  static constexpr auto combination = overlap::Combination::jaccard;
  static double term(double side, double other, Node /*neighbour*/) {
    return std::min(side, other);
  }
  static double score(double sum, double total, double other) {
    return sum / (total + other - sum);
  }
};

struct WeightedCosine : WithTotals<norms> {
  using WithTotals::WithTotals;
  static constexpr const char* total_name = "norm of the weights";
  static constexpr auto combination = overlap::Combination::cosine;
  static constexpr bool reads_signs = true;
  static double side(double weight, double norm) { return weight / norm; }
  static double term(double side, double other, Node /*neighbour*/) { return side * other; }
  static double score(double sum, double /*norm*/, double /*other*/) {
    return std::clamp(sum, -1.0, 1.0);
  }
};

// Where the score is not the plain sum of the terms, each gets its proportion of the score.
template <class Policy>
void attribute_weighted(const Policy& policy, Pair pair, std::span<CommonNeighbour> neighbours,
                        Explanation& explanation) {
  double source_total = 0;
  double target_total = 0;
  if constexpr (Policy::has_totals) {
    source_total = policy.source_totals[pair.source];
    target_total = policy.target_totals[pair.target];
    explanation.step({"node", Policy::total_name, source_total, target_total});
  }
  double sum = 0;
  for (CommonNeighbour& neighbour : neighbours) {
    sum += neighbour.part =
        policy.term(Policy::side(neighbour.source_weight, source_total),
                    Policy::side(neighbour.target_weight, target_total), neighbour.node);
  }
  const double score = Policy::score(sum, source_total, target_total);
  if (score == sum) return;
  for (CommonNeighbour& neighbour : neighbours) neighbour.part = score * (neighbour.part / sum);
}

template <class Policy, class TermOrRatio, class... Arguments>
Definition weighted(MeasureInfo info, TermOrRatio without_weights, Arguments... arguments) {
  info.weights = Reads::always;
  const auto make = [=](const Wedges& wedges, const Context& context) -> std::unique_ptr<Scorer> {
    if (wedges.posting_lists.weights.empty())
      return overlap::overlap_scorer(wedges, without_weights);
    return overlap::weighted_scorer(wedges, Policy(wedges, arguments..., context));
  };
  const auto share = [=](const Wedges& wedges, Pair pair, std::span<CommonNeighbour> neighbours,
                         Explanation& explanation, const Context& context) {
    if (wedges.posting_lists.weights.empty()) {
      attribution(without_weights)(wedges, pair, neighbours, explanation, context);
    } else {
      attribute_weighted(Policy(wedges, arguments..., context), pair, neighbours, explanation);
    }
  };
  Definition definition = overlap_measure(std::move(info), make, share);
  definition.reads_signs = Policy::reads_signs;
  return definition;
}

template <double (*divisor)(double)>
Definition weight_sum(MeasureInfo info) {
  return weighted<WeightSum>(
      std::move(info), +[](double degree) { return 2 / divisor(degree); }, divisor);
}

double one(double /*strength*/) { return 1; }
double logarithm(double strength) { return std::log1p(strength); }
double itself(double strength) { return strength; }

}  // namespace

Definition wcn() {
  return weight_sum<one>(
      {"wcn", "Weighted common neighbours", "Σ (w_xz + w_yz)", "Lü and Zhou (2010)"});
}

Definition waa() {
  return weight_sum<logarithm>(
      {"waa", "Weighted Adamic–Adar", "Σ (w_xz + w_yz)/log(1 + s_z)", "Lü and Zhou (2010)"});
}

Definition wra() {
  return weight_sum<itself>(
      {"wra", "Weighted resource allocation", "Σ (w_xz + w_yz)/s_z", "Lü and Zhou (2010)"});
}

Definition wjaccard() {
  return weighted<WeightedJaccard>({"wjaccard", "Weighted Jaccard (Ružička)",
                                    "Σ min(w_xz, w_yz) / Σ max(w_xz, w_yz)", "Ružička (1958)"},
                                   jaccard_ratio());
}

Definition wcosine() {
  return weighted<WeightedCosine>(
      {"wcosine", "Weighted cosine", "Σ w_xz·w_yz / (‖w_x‖·‖w_y‖)", "Salton and McGill (1983)"},
      cosine_ratio());
}

}  // namespace nodekin::measures
