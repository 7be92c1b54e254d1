// The rules that turn records into a simple graph, in the order that they apply:
//
// 1. Drop loops, weights of 0, and negative weights if the options say so.
// 2. Decide whether the graph is directed.
// 3. Merge repeated edges.
// 4. Drop the edges below the minimum weight.
#include "graph/builder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>
#include <mutex>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include "core/parallel.hpp"
#include "core/random.hpp"
#include "core/wording.hpp"
#include "graph/adjacency.hpp"
#include "graph/assemble.hpp"
#include "graph/build_summary.hpp"

namespace nodekin {
namespace {

constexpr std::size_t records_per_chunk = std::size_t{1} << 18U;

struct RecordCounts {
  std::uint64_t loops = 0;
  std::uint64_t zeros = 0;
  std::uint64_t negatives = 0;
  std::uint64_t kept = 0;
  std::uint64_t ascending = 0;  // Kept records with source < target.
  // The example for messages. It is the first in node order, whatever the order of the records.
  std::tuple<Node, Node, double> first_negative{~Node{0}, 0, 0};

  void add(const RecordCounts& other) {
    loops += other.loops;
    zeros += other.zeros;
    negatives += other.negatives;
    kept += other.kept;
    ascending += other.ascending;
    first_negative = std::min(first_negative, other.first_negative);
  }

  // Counts a weight that is 0 or negative, and says whether its record is kept.
  bool keeps(Node source, Node target, double& weight, Negative negative) {
    if (!std::isfinite(weight)) throw Error("an edge's weight is not a finite number");
    if (weight == 0) {
      ++zeros;
      return false;
    }
    ++negatives;
    first_negative = std::min(first_negative, {source, target, weight});
    if (negative == Negative::abs) weight = -weight;
    return negative != Negative::skip;
  }
};

// Validates and counts the records. One that is to be dropped is turned into a loop, since later
// steps skip loops and nothing then has to move.
RecordCounts filter_records(Records& records, Node nodes, Negative negative,
                            const Context& context) {
  RecordCounts total;
  std::mutex adding;
  parallel_for(context, records.sources.size(), records_per_chunk, [&](Chunk chunk) {
    RecordCounts counts;
    const Node* sources = records.sources.data();
    Node* targets = records.targets.data();
    // This loop has no branches, so that the compiler can vectorise it.
    std::uint32_t outside = 0;
    std::uint32_t loops = 0;
    std::uint32_t ascending = 0;
    for (std::size_t index = chunk.begin; index < chunk.end; ++index) {
      outside |= static_cast<std::uint32_t>(sources[index] >= nodes) |
                 static_cast<std::uint32_t>(targets[index] >= nodes);
      loops += static_cast<std::uint32_t>(sources[index] == targets[index]);
      ascending += static_cast<std::uint32_t>(sources[index] < targets[index]);
    }
    if (outside != 0) throw Error("an edge's end is not one of the nodes");
    counts.loops = loops;
    counts.ascending = ascending;
    counts.kept = chunk.end - chunk.begin - loops;
    double* weights = records.weights.empty() ? nullptr : records.weights.data();
    for (std::size_t index = chunk.begin; weights != nullptr && index < chunk.end; ++index) {
      if ((weights[index] > 0 && std::isfinite(weights[index])) ||
          sources[index] == targets[index] ||
          counts.keeps(sources[index], targets[index], weights[index], negative)) {
        continue;
      }
      --counts.kept;
      counts.ascending -= sources[index] < targets[index] ? 1 : 0;
      targets[index] = sources[index];
    }
    const std::scoped_lock lock(adding);
    total.add(counts);
  });
  return total;
}

// Whether every record u→v is matched by a record v→u of the same weight and time. This compares
// two multisets by an additive hash (Clarke and others, 2003): records with u < v add their hash
// and the others subtract it. It takes O(m) time and no memory, and a false match has probability
// 2⁻⁶⁴.
bool written_both_ways(const Records& records, const RecordCounts& counts, const Context& context) {
  if (counts.kept == 0 || 2 * counts.ascending != counts.kept) return false;
  std::atomic<std::uint64_t> balance = 0;
  parallel_for(context, records.sources.size(), records_per_chunk, [&](Chunk chunk) {
    std::uint64_t sum = 0;
    for (std::size_t index = chunk.begin; index < chunk.end; ++index) {
      const auto [low, high] = std::minmax(records.sources[index], records.targets[index]);
      if (low == high) continue;
      std::uint64_t hash = mix_bits((std::uint64_t{low} << 32U) | high);
      for (const Buffer<double>* values : {&records.weights, &records.times}) {
        if (!values->empty())
          hash = mix_bits(hash + std::bit_cast<std::uint64_t>((*values)[index]));
      }
      sum += low == records.sources[index] ? hash : -hash;
    }
    balance += sum;
  });
  return balance == 0;
}

// The rule as `assemble` takes it, where `automatic` means no weights.
Duplicates merging_rule(const Records& records, const BuildOptions& options) {
  const Duplicates asked = options.duplicates;
  if (!records.weights.empty()) return asked == Duplicates::automatic ? Duplicates::sum : asked;
  const bool events =
      asked == Duplicates::automatic && !records.times.empty() && !options.unweighted;
  return events || asked == Duplicates::sum || asked == Duplicates::count ? Duplicates::count
                                                                          : Duplicates::automatic;
}

// Removes the entries below `minimum` from `rows`, and returns them without their weights.
Adjacency remove_below(Adjacency& rows, double minimum, const Context& context) {
  Adjacency removed;
  Offset entry = 0;
  Offset kept = 0;
  parallel_each(serial(context), rows.nodes(), 4096, [&](Node node) {
    for (; entry < rows.offsets[node + 1]; ++entry) {
      if (rows.weight(entry) < minimum) {
        removed.targets.push_back(rows.targets[entry]);
        continue;
      }
      if (!rows.weights.empty()) rows.weights[kept] = rows.weights[entry];
      rows.targets[kept++] = rows.targets[entry];
    }
    rows.offsets[node + 1] = kept;
    removed.offsets.push_back(removed.targets.size());
  });
  rows.targets.resize(kept);
  if (!rows.weights.empty()) rows.weights.resize(kept);
  return removed.targets.empty() ? Adjacency{} : std::move(removed);
}

// The negative records, without their weights.
Records negative_records(const Records& records) {
  Records negative;
  for (std::size_t index = 0; index < records.weights.size(); ++index) {
    if (records.weights[index] >= 0) continue;
    negative.sources.push_back(records.sources[index]);
    negative.targets.push_back(records.targets[index]);
  }
  return negative;
}

// Adds the pairs of `records` to those that were `dropped`, which may have no rows yet.
void add_dropped(Node nodes, Records records, bool symmetric, Adjacency& dropped,
                 const Context& context) {
  if (records.sources.empty()) return;
  Adjacency more =
      assemble(nodes, std::move(records), symmetric, Duplicates::automatic, context).rows;
  dropped = dropped.nodes() == 0 ? std::move(more) : unite(dropped, more, context);
}

// Makes undirected events directed. Unless they are `mirrored` already, each gains its reverse.
void direct_events(Records& events, bool mirrored) {
  events.direction = Direction::directed;
  if (mirrored) return;
  const Records copy = events;
  const auto append = [](auto& to, const auto& more) {
    to.insert(to.end(), more.begin(), more.end());
  };
  append(events.sources, copy.targets);
  append(events.targets, copy.sources);
  append(events.weights, copy.weights);
  append(events.times, copy.times);
}

void check_shape(const Records& records) {
  const std::size_t count = records.sources.size();
  const auto fits = [&](const Buffer<double>& values) {
    return values.empty() || values.size() == count;
  };
  if (records.targets.size() != count || !fits(records.weights) || !fits(records.times)) {
    throw UsageError("the edges' sources, targets, weights and times differ in length");
  }
  if (count > most_records) {
    throw Error(fmt::format("there are more than {}", counted(most_records, "edge")));
  }
}

}  // namespace

Graph build_graph(NodeSet nodes, Records records, const BuildOptions& options,
                  const Context& context, std::string_view preface,
                  std::span<const std::string> remarks, bool directed_if_reciprocal) {
  check_shape(records);
  if (options.unweighted) records.weights = Buffer<double>();
  const auto report = std::make_shared<BuildReport>();
  report->records = records.sources.size();
  report->headings = records.headings;
  report->id_types = records.id_types;
  const auto unknown = [](double time) { return std::isnan(time); };
  if (!records.times.empty() && std::ranges::none_of(records.times, unknown)) {
    report->events = records;
  }

  const auto node_count = static_cast<Node>(nodes.names.size());
  Records skipped = options.negative == Negative::skip ? negative_records(records) : Records();
  const RecordCounts counts = filter_records(records, node_count, options.negative, context);
  report->self_loops = counts.loops;
  if (counts.negatives != 0 && options.negative == Negative::keep) {
    const auto [source, target, weight] = counts.first_negative;
    report->negative_weights = counts.negatives;
    report->negative_example = fmt::format("{} to {} has weight {}", in_quotes(nodes.names[source]),
                                           in_quotes(nodes.names[target]), weight);
  }

  const bool overridden = options.direction != Direction::unstated;
  const Direction stated = overridden ? options.direction : records.direction;
  // An edge that the input declares undirected has no first end, so it is an arc each way.
  const bool arcs_both_ways =
      stated == Direction::directed && records.direction == Direction::undirected;
  const bool firmly_directed = stated == Direction::directed && !arcs_both_ways &&
                               (overridden || !records.undirected_if_mirrored);
  BuildFacts facts{.assumed_undirected = stated == Direction::unstated && nodes.sides.empty(),
                   .both_ways = !firmly_directed && written_both_ways(records, counts, context),
                   .rule = merging_rule(records, options),
                   .negatives = counts.negatives};
  facts.symmetric = stated != Direction::directed || facts.both_ways || arcs_both_ways;
  if (facts.rule == Duplicates::count) records.weights = Buffer<double>();
  // Assembling the undirected graph shows at no extra cost whether some pair comes both ways.
  std::optional<Assembly> one_way;
  if (directed_if_reciprocal && stated == Direction::unstated && !facts.both_ways) {
    one_way = assemble_unless_reciprocal(node_count, records, facts.rule, context);
    if (!one_way) facts.symmetric = facts.assumed_undirected = false;
  }
  const bool directed = !facts.symmetric || arcs_both_ways;
  if (arcs_both_ways) direct_events(report->events, facts.both_ways);
  report->options = options;
  report->options.direction = directed ? Direction::directed : Direction::undirected;

  // A list written both ways is already symmetric. It is symmetrised again only under `first` and
  // `last`, which could otherwise give u→v and v→u different weights.
  const bool ordered = facts.rule == Duplicates::first || facts.rule == Duplicates::last;
  const bool symmetrise = facts.symmetric && (!facts.both_ways || ordered);
  Assembly assembly =
      one_way ? std::move(*one_way)
              : assemble(node_count, std::move(records), symmetrise, facts.rule, context);
  const unsigned entries_per_edge = facts.symmetric ? 2 : 1;
  const std::uint64_t distinct =
      (assembly.rows.targets.size() + assembly.cancelled) / entries_per_edge;
  report->duplicates = (counts.kept / (facts.both_ways ? 2 : 1)) - distinct;
  report->zero_weights = counts.zeros + (assembly.cancelled / entries_per_edge);
  facts.mirrored_pairs = assembly.mirrored / 2;
  if (options.min_weight) {
    report->too_light = remove_below(assembly.rows, *options.min_weight, context);
    facts.below_minimum = report->too_light.targets.size() / entries_per_edge;
  }
  add_dropped(node_count, std::move(skipped), facts.symmetric, report->too_light, context);

  Graph graph(std::move(assembly.rows), directed, std::make_shared<NodeSet>(std::move(nodes)),
              report);
  report->summary.markup = std::string(preface) + build_summary(graph, facts, remarks);
  return graph;
}

Graph build_graph(NodeSet nodes, Records records, const BuildOptions& options,
                  const Context& context) {
  return build_graph(std::move(nodes), std::move(records), options, context, {}, {}, false);
}

}  // namespace nodekin
