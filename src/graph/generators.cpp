// Seeded random graphs, in O(n + m) time.
//
// The small world is that of Newman and Watts (1999). It skips from one shortcut to the next by a
// geometric draw instead of trying each pair (Batagelj and Brandes, 2005).
//
// The power-law graph is that of Holme and Kim (2002): preferential attachment with triad
// formation. Picking a random end of a random edge picks a node in proportion to its degree.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "core/memory.hpp"
#include "core/parallel.hpp"
#include "core/random.hpp"
#include "nodekin/generate.hpp"

namespace nodekin {
namespace {

constexpr std::size_t generator_grain = 1U << 16U;

// Keys of the random streams.
enum Stream : std::uint8_t { shortcut_stream, growth_stream, id_stream, row_stream, weight_stream };

void require(bool holds, const std::string& rule) {
  if (!holds) throw UsageError(rule);
}

bool is_probability(double value) { return value >= 0 && value <= 1; }

void add_edge(Records& records, Node source, Node target) {
  records.sources.push_back(source);
  records.targets.push_back(target);
}

Records reserve_records(double edges, double bytes_an_edge, const Context& context) {
  require_memory(context, edges * bytes_an_edge, "this graph", "ask for fewer nodes or edges");
  Records records;
  records.direction = Direction::undirected;
  records.sources.reserve(static_cast<std::size_t>(edges));
  records.targets.reserve(static_cast<std::size_t>(edges));
  return records;
}

class HolmeKim {
 public:
  HolmeKim(const PowerLaw& model, Records& records, std::uint64_t seed)
      : model_(model),
        records_(records),
        random_(seed, growth_stream),
        newer_(model.nodes),
        linked_(model.nodes) {}

  /// The first `edges_per_node` nodes bring no edges, and the next one links to all of them.
  void add(Node node) {
    const std::size_t earlier_edges = records_.sources.size();
    Node anchor = 0;
    for (Node edge = 0; edge < model_.edges_per_node; ++edge) {
      std::optional<Node> target;
      if (earlier_edges == 0) {
        target = edge;
      } else if (edge > 0 && random_.real() < model_.triad) {
        target = unlinked_neighbour(anchor);
      }
      if (!target) target = anchor = by_degree(earlier_edges);
      linked_[*target] = true;
      __builtin_prefetch(&newer_[*target]);
      add_edge(records_, node, *target);
    }
    const auto targets = std::span(records_.targets).subspan(earlier_edges);
    for (const Node target : targets) {
      __builtin_prefetch(newer_[target].data() + newer_[target].size(), 1);
    }
    for (const Node target : targets) {
      newer_[target].push_back(node);
      linked_[target] = false;
    }
  }

 private:
  // The preferential attachment step, over the first `edges` edges.
  Node by_degree(std::size_t edges) {
    while (true) {
      const std::uint64_t end = random_.below(2 * edges);
      const Node node = (end % 2 == 0 ? records_.sources : records_.targets)[end / 2];
      if (!linked_[node]) return node;
    }
  }

  // The triad formation step: a neighbour of `anchor` that the new node is not yet linked to. It
  // gives up after some draws, since there may be none.
  std::optional<Node> unlinked_neighbour(Node anchor) {
    const std::size_t brought = anchor < model_.edges_per_node ? 0 : model_.edges_per_node;
    const std::vector<Node>& newer = newer_[anchor];
    for (int attempt = 0; attempt < 32; ++attempt) {
      const std::size_t index = random_.below(brought + newer.size());
      const Node node = index < brought ? records_.targets[(anchor - brought) * brought + index]
                                        : newer[index - brought];
      if (!linked_[node]) return node;
    }
    return std::nullopt;
  }

  PowerLaw model_;
  Records& records_;
  Random random_;
  /// Each node's neighbours that were added after it. Its older ones are the targets of its
  /// records.
  Buffer<std::vector<Node>> newer_;
  /// Whether each node is linked to the one that is being added.
  std::vector<bool> linked_;
};

// Shuffles the ids and the records (Fisher–Yates). The order of growth would give a benchmark
// better cache locality than real data has.
void shuffle(Generated& graph, const Context& context) {
  Buffer<Node> names(graph.nodes);
  std::iota(names.begin(), names.end(), 0);
  Random(context.seed, id_stream).shuffle(names);
  Buffer<Node>& sources = graph.records.sources;
  Buffer<Node>& targets = graph.records.targets;
  Random random(context.seed, row_stream);
  // A copy of the generator runs `lead` rows ahead, to tell which rows to prefetch.
  constexpr std::size_t lead = 16;
  Random early = random;
  for (std::size_t draw = 0; draw < 2 * lead; ++draw) early.bits();
  parallel_each(serial(context), sources.size(), generator_grain, [&](std::size_t row) {
    if (row + lead < sources.size()) {
      early.bits();
      const std::size_t coming = early.below(row + lead + 1);
      for (const Buffer<Node>* ends : {&sources, &targets}) {
        __builtin_prefetch(&(*ends)[coming], 1);
        __builtin_prefetch(&names[(*ends)[row + lead]]);
      }
    }
    sources[row] = names[sources[row]];
    targets[row] = names[targets[row]];
    if (random.below(2) == 0) std::swap(sources[row], targets[row]);
    const std::size_t other = random.below(row + 1);
    std::swap(sources[row], sources[other]);
    std::swap(targets[row], targets[other]);
  });
}

// Unlike `serial`, this keeps the progress reports.
Context single_threaded(Context context) {
  context.threads = 1;
  return context;
}

}  // namespace

Generated generate(const SmallWorld& model, const Context& context) {
  require(model.neighbours >= 1, "the ring needs at least 1 neighbour a side");
  require(model.nodes > 2.0 * model.neighbours,
          option("nodes") + " must be more than twice " + option("neighbours"));
  require(is_probability(model.shortcut), "the probability of a shortcut must be from 0 to 1");

  // Both orders of a pair are tried, and either makes the edge.
  const double log_of_miss = 2 * std::log1p(-model.shortcut);
  const double nodes = model.nodes;
  const double expected = nodes * (model.neighbours - std::expm1(log_of_miss) * nodes / 2);
  Records records = reserve_records(expected * 1.01, 20, context);
  const auto link = [&](Node source) {
    for (std::uint64_t step = 1; step <= model.neighbours; ++step) {
      add_edge(records, source, static_cast<Node>((source + step) % model.nodes));
    }
    if (model.shortcut == 0) return;
    Random random(context.seed, shortcut_stream, source);
    const double end = std::min(nodes, nodes + source - model.neighbours);
    double target = static_cast<double>(source) + model.neighbours;
    while (true) {
      target += 1 + std::floor(std::log1p(-random.real()) / log_of_miss);
      if (target >= end) break;
      add_edge(records, source, static_cast<Node>(target));
    }
  };
  parallel_each(single_threaded(context), model.nodes, 64, link, "generating");

  const std::size_t edges = records.sources.size();
  std::vector<Node> degrees(model.nodes);
  parallel_each(serial(context), edges, generator_grain, [&](std::size_t edge) {
    ++degrees[records.sources[edge]];
    ++degrees[records.targets[edge]];
  });
  records.weights.resize(edges);
  parallel_each(context, edges, generator_grain, [&](std::size_t edge) {
    records.weights[edge] = 2.0 * degrees[records.sources[edge]] * degrees[records.targets[edge]];
  });
  return {model.nodes, std::move(records)};
}

Generated generate(const PowerLaw& model, const Context& context) {
  const Node first = model.edges_per_node;
  require(first >= 1, "each node needs at least 1 edge");
  require(model.nodes > first, option("nodes") + " must be more than " + option("edges") +
                                   ", the edges that each node brings");
  require(is_probability(model.triad), "the probability of a triad must be from 0 to 1");
  // A normal draw is within ±9, so with this limit no weight overflows or underflows.
  require(model.spread >= 0 && model.spread <= 50, "the spread of weights must be from 0 to 50");

  const double edges = static_cast<double>(model.nodes - first) * first;
  Generated graph{model.nodes, reserve_records(edges, 24 + 60.0 / first, context)};
  {
    HolmeKim grown(model, graph.records, context.seed);
    parallel_each(
        single_threaded(context), model.nodes - first, generator_grain / first,
        [&](Node index) { grown.add(first + index); }, "generating");
  }
  shuffle(graph, context);
  if (model.spread == 0) return graph;

  Buffer<double>& drawn = graph.records.weights;
  drawn.resize(graph.records.sources.size());
  parallel_each(context, drawn.size(), generator_grain, [&](std::size_t edge) {
    drawn[edge] = std::exp(model.spread * Random(context.seed, weight_stream, edge).normal());
  });
  return graph;
}

Graph to_graph(Generated generated, const Context& context) {
  NodeSet nodes;
  parallel_each(serial(context), generated.nodes, generator_grain,
                [&](Node node) { nodes.names.push_back(std::to_string(node)); });
  return build_graph(std::move(nodes), std::move(generated.records), {}, context);
}

Table to_table(Generated generated) {
  Records& records = generated.records;
  Table table;
  table.columns.push_back({"source", std::move(records.sources)});
  table.columns.push_back({"target", std::move(records.targets)});
  if (!records.weights.empty()) table.columns.push_back({"weight", std::move(records.weights)});
  return table;
}

}  // namespace nodekin
