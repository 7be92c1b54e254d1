#include "tasks/align/colours.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <optional>
#include <unordered_map>
#include <utility>

#include "core/parallel.hpp"
#include "core/random.hpp"
#include "graph/ends.hpp"

namespace nodekin::align {
namespace {

// A long path needs a round for each step. Stopping early only leaves some classes too large.
constexpr unsigned most_refinements = 1024;
// Counting the colours costs more than refining them, so after the first rounds it is done seldom.
constexpr unsigned first_refinements = 8;
constexpr unsigned rounds_between_counts = 32;
static_assert(most_refinements % rounds_between_counts == 0);

// A path or a grid has no symmetry left after one choice, a ring after two, and a torus after
// three.
constexpr unsigned most_choices = 3;
constexpr std::uint64_t symmetry_stream = 0xd004;

using ColouredNode = std::pair<std::uint64_t, Node>;

std::vector<ColouredNode> by_colour(const Colouring& colouring) {
  std::vector<ColouredNode> nodes;
  nodes.reserve(colouring.colours.size());
  for (const std::uint64_t colour : colouring.colours) nodes.emplace_back(colour, nodes.size());
  std::ranges::sort(nodes);
  return nodes;
}

// None unless the colours are the same, equally often.
std::optional<std::vector<Pair>> unique_pairs(const Colouring& ours, const Colouring& theirs) {
  const std::vector<ColouredNode> sources = by_colour(ours);
  const std::vector<ColouredNode> targets = by_colour(theirs);
  if (!std::ranges::equal(sources, targets, {}, &ColouredNode::first, &ColouredNode::first)) {
    return std::nullopt;
  }
  std::vector<Pair> pairs;
  for (std::size_t index = 0; index < sources.size(); ++index) {
    const Pair pair{sources[index].second, targets[index].second};
    if (ours.class_sizes[pair.source] == 1) pairs.push_back(pair);
  }
  return pairs;
}

// One of the nodes that pass the test. There must be one.
template <class Test>
Node random_node(const Graph& graph, Random& random, const Test& test) {
  std::vector<Node> nodes;
  for (Node node = 0; node < graph.nodes(); ++node) {
    if (test(node)) nodes.push_back(node);
  }
  return nodes[random.below(nodes.size())];
}

}  // namespace

Colouring refine_colours(const Graph& graph, std::span<const Pair> known, Node Pair::* end,
                         const Context& context) {
  std::vector<std::uint64_t> colours(graph.nodes());
  for (Node node = 0; node < graph.nodes(); ++node) colours[node] = mix_bits(side_of(graph, node));
  for (const Pair& pair : known) colours[pair.*end] = mix_bits(std::uint64_t{pair.source} + 2);
  std::vector<std::uint64_t> next(colours.size());
  std::unordered_map<std::uint64_t, Node> sizes;
  bool stable = false;
  const std::array views{&graph.out(), &graph.in(context)};
  for (unsigned round = 0; round < most_refinements && !stable; ++round) {
    parallel_each(context, graph.nodes(), 4096, [&](Node node) {
      next[node] = colours[node];
      for (const Adjacency* rows : std::span(views).first(graph.directed() ? 2 : 1)) {
        next[node] = mix_bits(next[node] + 1);
        for (Offset entry = rows->offsets[node]; entry < rows->offsets[node + 1]; ++entry) {
          const auto weight = std::bit_cast<std::uint64_t>(rows->weight(entry));
          next[node] += mix_bits(colours[rows->targets[entry]] + mix_bits(weight));
        }
      }
    });
    colours.swap(next);
    if (round >= first_refinements && (round + 1) % rounds_between_counts != 0) continue;
    const std::size_t before = sizes.size();
    sizes.clear();
    for (const std::uint64_t colour : colours) ++sizes[colour];
    stable = sizes.size() == before || sizes.size() == colours.size();
  }
  std::vector<Node> counts(colours.size());
  std::ranges::transform(colours, counts.begin(), [&](auto colour) { return sizes[colour]; });
  return {std::move(colours), std::move(counts), stable};
}

std::vector<Pair> pairs_of_copies(const Graph& graph, const Graph& other, Colouring ours,
                                  Colouring theirs, std::vector<Pair> known,
                                  const Context& context) {
  std::optional<std::vector<Pair>> pairs = unique_pairs(ours, theirs);
  if (!pairs) return {};
  Random random(context.seed, symmetry_stream);
  for (unsigned choice = 0; choice < most_choices; ++choice) {
    if (!ours.stable || 2 * pairs->size() >= graph.nodes()) break;
    const Node source =
        random_node(graph, random, [&](Node node) { return ours.class_sizes[node] > 1; });
    const Node target = random_node(
        other, random, [&](Node node) { return theirs.colours[node] == ours.colours[source]; });
    known.push_back({source, target});
    ours = refine_colours(graph, known, &Pair::source, context);
    theirs = refine_colours(other, known, &Pair::target, context);
    auto more = unique_pairs(ours, theirs);
    // Nodes of one colour need not be images of each other.
    if (!more) break;
    pairs = std::move(more);
  }
  return std::move(*pairs);
}

}  // namespace nodekin::align
