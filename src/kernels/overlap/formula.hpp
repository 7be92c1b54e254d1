// An unweighted overlap measure on one graph: the table of terms, or the ratio, that its rows,
// pairs and top-k search share.
#pragma once

#include <algorithm>
#include <optional>
#include <ranges>

#include "kernels/overlap/overlap.hpp"

namespace nodekin::overlap {

/// A bound times this factor is safe against the rounding in a sum of up to 2³² terms.
inline constexpr double rounding_slack = 1 + 1e-6;

/// The terms of a pair are added in order of falling degree. Equal degrees have equal terms, so the
/// sum is symmetric, and pairs whose common neighbours have the same degrees tie exactly.
struct Formula {
  Wedges wedges;
  Buffer<double> terms;        ///< By degree; set for 2 and each degree that occurs.
  std::optional<Ratio> ratio;  ///< If present, every term is 1.
  Buffer<Node> degrees;        ///< Of the targets.
  double largest_term;         ///< Of any common neighbour.

  [[nodiscard]] double term(Node neighbour) const {
    return terms[wedges.neighbour_rows.degree(neighbour)];
  }
  /// Whether all terms are equal, so that a sum is a count times one term.
  [[nodiscard]] bool is_count() const { return terms[2] == terms.back(); }

  [[nodiscard]] double score(double sum, Node source_degree, Node target_degree) const {
    return ratio ? ratio->one(sum, source_degree, target_degree) : sum;
  }
  [[nodiscard]] double score(double sum, Pair pair) const {
    return ratio ? ratio->one(sum, wedges.source_rows.degree(pair.source), degrees[pair.target])
                 : sum;
  }
  /// Replaces each of a source's sums by its score.
  void score_each(Node source, SparseRow sums) const {
    if (ratio) ratio->each(sums, wedges.source_rows.degree(source), degrees.data());
  }
  /// Scores the sums and offers them, last first. Later targets were first reached in shorter
  /// posting lists and tend to score higher, so this order raises the threshold sooner.
  void offer(Node source, SparseRow sums, Collector& collector) const {
    score_each(source, sums);
    for (std::size_t index = sums.targets.size(); index-- > 0;) {
      collector.offer(sums.targets[index], sums.values[index]);
    }
  }

  /// The fewest common neighbours that might reach the threshold; above `degree` if none can.
  [[nodiscard]] Node min_common(Node degree, double threshold) const {
    const auto falls_short = [&](Node common) {
      return score(common * largest_term, degree, common) * rounding_slack < threshold;
    };
    if (degree == 0 || !falls_short(1)) return 1;
    if (falls_short(degree)) return degree + 1;
    return *std::ranges::partition_point(std::views::iota(Node{1}, degree + 1), falls_short);
  }
};

}  // namespace nodekin::overlap
