// The features of the nodes' attributes: how alike the two ends are, and how like each is to the
// other's neighbours. The second also serves where unlike nodes link, as users do to films.
#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "core/parallel.hpp"
#include "learned/families.hpp"

namespace nodekin::learned {
namespace {

// The sum of the vectors of each node's neighbours, cut to its largest terms and scaled to
// length 1.
Adjacency neighbours_terms(const Adjacency& rows, const Adjacency& terms, const Context& context) {
  const std::size_t most = std::clamp<std::size_t>(16'000'000 / rows.nodes(), 16, 256);
  const Node vocabulary = terms.targets.empty() ? 0 : std::ranges::max(terms.targets) + 1;
  std::vector<PositiveSums> sums(thread_count(context), PositiveSums(vocabulary));
  Adjacency around = truncated_rows(
      rows.nodes(), most,
      [&](Node node, unsigned worker, std::vector<SparseEntry>& entries) {
        for (const Node other : rows.neighbours(node)) {
          for (Offset entry = terms.offsets[other]; entry < terms.offsets[other + 1]; ++entry) {
            sums[worker].add(terms.targets[entry], static_cast<float>(terms.weights[entry]));
          }
        }
        sums[worker].drain(entries);
      },
      context);
  normalise_rows(around);
  return around;
}

// The Euclidean distance between the ends' ranks, which for two coordinates is a distance on a map.
void add_distance(FeatureSet& set, const AttributeVectors& vectors) {
  set.add({{Group::attributes, "difference in " + vectors.name}},
          [&columns = vectors.ranks](const Batch& batch, Describer&) {
            std::ranges::transform(batch.targets, batch[0], [&](Node target) {
              float sum = 0;
              for (const std::vector<float>& ranks : columns) {
                sum +=
                    (ranks[batch.source] - ranks[target]) * (ranks[batch.source] - ranks[target]);
              }
              return std::sqrt(sum);
            });
          });
  if (vectors.ranks.size() != 1) return;
  set.add_node_feature(Group::attributes, "rank of " + vectors.name,
                       [&ranks = vectors.ranks[0]](Node node) { return ranks[node]; });
}

}  // namespace

void add_attributes(FeatureSet& set, const Context& context) {
  for (const AttributeVectors& vectors : set.plan.attributes) {
    const Adjacency& own = vectors.terms;
    const Adjacency& around = set.keep(neighbours_terms(set.rows, own, context));
    const auto feature = [&](const char* how) {
      return Feature{Group::attributes, vectors.name + how};
    };
    set.add_product(feature(" of the two ends"), own, own);
    set.add_product(feature(" of their neighbours"), around, around);
    set.add_product(feature(" against the other's neighbours"), own, around);
    set.add_product(feature(" against the other's neighbours"), around, own);
    set.pair_up();
    if (!vectors.ranks.empty()) add_distance(set, vectors);
    if (vectors.postings.nodes() == 0) continue;
    retrieve_by_product(set, own, vectors.postings);
    retrieve_by_product(set, around, vectors.postings);
  }
}

}  // namespace nodekin::learned
