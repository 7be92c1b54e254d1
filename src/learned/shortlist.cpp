#include "learned/shortlist.hpp"

#include <algorithm>

#include "core/parallel.hpp"
#include "measures/with_defaults.hpp"
#include "nodekin/query.hpp"

namespace nodekin::learned {
namespace {

// Each criterion picks so many nodes or pairs for each result, and at least for this many results.
constexpr std::uint64_t picks_per_result = 10;
constexpr std::uint64_t least_results = 100;
// A shortlist is made only if there are this many times more sources than one criterion picks.
constexpr std::uint64_t least_saving = 40;

}  // namespace

bool keep_promising(const FeatureSet& set, Buffer<Node>& sources, std::uint64_t count,
                    const Context& context) {
  if (sources.size() / least_saving / picks_per_result < std::max(count, least_results))
    return false;
  const std::uint64_t picks = picks_per_result * std::max(count, least_results);
  std::vector<bool> kept(set.graph.nodes());
  for (const Promise& promise : set.promises) {
    std::vector<SparseEntry> nodes;
    for (const Node source : sources) nodes.push_back({promise(source), source});
    keep_largest(nodes, picks);
    for (const SparseEntry node : nodes) kept[node.index] = true;
  }
  // The best pairs by `ra` have ends with few edges, which are quick to search, so it picks more.
  static const std::array overlaps{std::pair(measures::ra(), 8U), std::pair(measures::cn(), 1U)};
  const Context quiet = silent(context);
  Selection best{.overall = true};
  if (sources.size() < set.graph.nodes()) best.sources.emplace(sources.begin(), sources.end());
  for (const auto& [overlap, times] : overlaps) {
    best.count = times * picks;
    const Prepared prepared(set.graph, with_defaults(overlap), quiet);
    // On two modes, a node with a near twin is likely to lack what the twin has.
    const Ranking pairs =
        set.graph.two_mode() ? prepared.similar(best, quiet) : prepared.predict(best, quiet);
    for (const Node node : pairs.sources) kept[node] = true;
    for (const Node node : pairs.targets) kept[node] = true;
  }
  std::erase_if(sources, [&](Node source) { return !kept[source]; });
  return true;
}

}  // namespace nodekin::learned
