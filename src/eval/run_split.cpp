#include "eval/run_split.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <optional>
#include <utility>

#include "core/memory.hpp"
#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "eval/protocol.hpp"
#include "graph/ends.hpp"
#include "graph/non_edges.hpp"
#include "query/checks.hpp"

namespace nodekin {
namespace {

// On a tiny graph a random split may leave nothing to judge. It is then drawn again, up to this
// often.
constexpr unsigned most_draws = 50;

void check_across(const Graph& graph, Pair pair) {
  const auto& sides = graph.node_set().sides;
  if (sides.empty() || sides[pair.source] != sides[pair.target]) return;
  throw Error(fmt::format(
      "{} and {} are on the same side of a two-mode graph, where links go across; remove that "
      "pair, or use {}",
      in_quotes(graph.names()[pair.source]), in_quotes(graph.names()[pair.target]),
      option("one-mode")));
}

// Empty if the value is missing.
std::string attribute_text(const Attribute& attribute, Node node) {
  const auto* numbers = std::get_if<Buffer<double>>(&attribute.values);
  if (numbers == nullptr) return std::string(std::get<Names>(attribute.values)[node]);
  return std::isnan((*numbers)[node]) ? "" : fmt::to_string((*numbers)[node]);
}

// One that is the same throughout each side, as NetworkX's `bipartite` is, predicts nothing.
std::vector<const Attribute*> varying_attributes(const Graph& graph) {
  std::vector<const Attribute*> varying;
  for (const Attribute& attribute : graph.node_set().attributes) {
    std::array<std::optional<std::string>, 2> firsts;
    for (Node node = 0; node < graph.nodes(); ++node) {
      std::optional<std::string>& first = firsts.at(side_of(graph, node));
      if (!first) first = attribute_text(attribute, node);
      if (first == attribute_text(attribute, node)) continue;
      varying.push_back(&attribute);
      break;
    }
  }
  return varying;
}

// Nor does a value that only repeats the node's id or label.
bool is_described(const NodeSet& nodes, std::span<const Attribute* const> attributes, Node node) {
  return std::ranges::any_of(attributes, [&](const Attribute* attribute) {
    const std::string text = attribute_text(*attribute, node);
    return !text.empty() && text != nodes.names[node] &&
           (nodes.aliases.empty() || text != nodes.aliases[node]);
  });
}

bool has_edge(const Graph& graph, Node node, const Context& context) {
  return graph.out().degree(node) != 0 || graph.in(context).degree(node) != 0;
}

Split hide_edges(const Graph& graph, const LinkProtocol& protocol, const Random& random,
                 const Context& context) {
  const Offset count = wanted_positives(graph, protocol);
  if (protocol.temporal) return temporal_split(graph, count, context);
  Split split = protocol.test
                    ? listed_split(graph, *protocol.test, context)
                    : random_split(graph, count, protocol.keep_connected, random, context);
  if (!graph.build_report().events.times.empty()) {
    auto report = std::make_shared<BuildReport>(split.training.build_report());
    report->events = events_on_edges(graph, split.training);
    split.training = split.training.with_edges(split.training.out(), std::move(report));
  }
  return split;
}

RunSplit reduce_to_judged(Split split, const LinkProtocol& protocol, unsigned run,
                          const Context& context) {
  const Graph training = split.training;
  const Offset held_out = split.positive_count() + protocol.unknown_test_pairs;
  const std::vector<const Attribute*> attributes = varying_attributes(training);
  std::vector<Node> kept;
  for (Node node = 0; node < training.nodes(); ++node) {
    if (protocol.all_nodes || has_edge(training, node, context) ||
        (protocol.cold_start && is_described(training.node_set(), attributes, node))) {
      kept.push_back(node);
    }
  }
  Renumbering nodes(std::move(kept), training.nodes());
  std::vector<Pair> negatives;
  for (const Pair pair : protocol.test_negatives) {
    if (pair.source != pair.target && nodes.keeps(pair) &&
        !split.whole.out().contains(pair.source, pair.target)) {
      negatives.push_back(nodes.to_new(canonical(training, pair)));
    }
  }
  std::ranges::sort(negatives);
  if (nodes.kept().size() != training.nodes()) {
    split.training = nodes.restricted(training);
    split.held_out = nodes.restricted(split.held_out);
    split.whole = split.training.with_edges(nodes.restricted(split.whole.out()));
  }
  return {run, training, std::move(nodes), std::move(split), held_out, std::move(negatives)};
}

void note_test_pairs(const Graph& graph, const LinkProtocol& protocol, const RunSplit& split,
                     const Context& context) {
  note(context, fmt::format("the test pairs include {} of the graph, removed before scoring",
                            counted(graph.edges() - split.training.edges(), "edge")));
  const Offset repeats = protocol.test->size() + protocol.unknown_test_pairs - split.held_out;
  if (repeats != 0) {
    note(context, fmt::format("left out {} among the test pairs",
                              counted(repeats, "loop or repeat", "loops or repeats")));
  }
  if (protocol.test_negatives.empty()) return;
  note(context,
       fmt::format("ogb_hits@{} and listed_auc rank against {} of the {} marked as no link; the "
                   "other metrics use every non-edge",
                   protocol.k, fmt::group_digits(split.test_negatives.size()),
                   counted(protocol.test_negatives.size(), "test pair")));
}

void note_unlinked_ends(const LinkProtocol& protocol, const RunSplit& split,
                        const Context& context) {
  const std::string_view when = protocol.splits() > 1 ? "in the first run, " : "";
  const Offset left_out = split.held_out - split.judged.positive_count();
  if (left_out != 0) {
    note(context,
         {Code::split,
          fmt::format("{}left out {} of the {} ({:.3g}%) for an end with no training edge, which "
                      "no measure could have predicted{}",
                      when, fmt::group_digits(left_out), counted(split.held_out, "held-out edge"),
                      100 * split.left_out(),
                      left_out == protocol.unknown_test_pairs
                          ? ""
                          : "; " + option("all-nodes") + " judges them, as most papers do")});
  }
  const Graph& training = split.judged.training;
  const auto unlinked = std::ranges::count_if(draw_positives(split, 0, context), [&](Pair pair) {
    return !has_edge(training, pair.source, context) || !has_edge(training, pair.target, context);
  });
  if (unlinked == 0) return;
  note(context, {Code::split,
                 fmt::format("{}an end of {} has {}no training edge, which favours a measure that "
                             "expects links for such nodes",
                             when, counted(unlinked, "judged edge"),
                             protocol.all_nodes ? "" : "attributes but ")});
}

}  // namespace

void check_protocol(const Graph& graph, const LinkProtocol& protocol) {
  for (const auto& [name, count] :
       {std::pair{"runs", protocol.runs}, {"top", protocol.top}, {"k", protocol.k}}) {
    if (count == 0) throw UsageError(option(name) + " must be at least 1");
  }
  if (std::isnan(protocol.holdout) || protocol.holdout <= 0 || protocol.holdout >= 1) {
    throw UsageError(option("holdout") +
                     " is a share of the edges, above 0 and below 1, such as 0.1");
  }
  const std::array kinds{protocol.keep_connected, protocol.temporal, protocol.test.has_value()};
  if (std::ranges::count(kinds, true) > 1) {
    throw UsageError(fmt::format("{}, {} and {} each choose the split; give one",
                                 option("keep-connected"), option("temporal"), option("test")));
  }
  const auto check_pair = [&](Pair pair) {
    check_node(graph, std::max(pair.source, pair.target));
    check_across(graph, pair);
  };
  if (protocol.test) std::ranges::for_each(*protocol.test, check_pair);
  std::ranges::for_each(protocol.test_negatives, check_pair);
  for (Node node = 0; graph.two_mode() && node < graph.nodes(); ++node) {
    for (const Node target : graph.out().neighbours(node)) check_across(graph, {node, target});
  }
  if (graph.edges() == 0) throw Error("the graph has no edges to learn from");
}

Offset wanted_positives(const Graph& graph, const LinkProtocol& protocol) {
  return protocol.test ? protocol.test->size() : share_of_edges(graph, protocol.holdout);
}

RunSplit split_of_run(const Graph& graph, const LinkProtocol& protocol, unsigned run,
                      const Context& context) {
  if (run >= protocol.splits()) {
    throw UsageError(fmt::format("there is no run {} among {}, which count from 0", run,
                                 counted(protocol.splits(), "run")));
  }
  Random random = stream(Stream::split, run, context);
  for (unsigned draw = 0; draw < (protocol.is_random() ? most_draws : 1); ++draw) {
    Split hidden = hide_edges(graph, protocol, random, context);
    if (hidden.positive_count() == 0) {
      throw Error(protocol.keep_connected
                      ? "every edge is a bridge, so none can be held out; drop " +
                            option("keep-connected")
                      : "there is no pair to hold out; a test pair needs two different nodes");
    }
    if (count_non_edges(hidden.whole) == 0) {
      throw Error("every possible pair is an edge, so there is no non-edge to rank them against");
    }
    RunSplit split = reduce_to_judged(std::move(hidden), protocol, run, context);
    if (split.judged.positive_count() != 0 && count_non_edges(split.judged.whole) != 0)
      return split;
    random = Random(random.bits());
  }
  throw Error(
      fmt::format("the nodes that keep a training edge have no held-out edge or no non-edge "
                  "among them, so there is nothing to predict; {} judges the others too",
                  option("all-nodes")));
}

std::vector<Pair> draw_positives(const RunSplit& split, std::uint64_t count,
                                 const Context& context) {
  std::vector<Pair> pairs = edge_list(split.judged.held_out, split.training.directed(), context);
  if (count == 0 || count >= pairs.size()) return pairs;
  stream(Stream::positives, split.run, context).shuffle(pairs);
  pairs.resize(count);
  std::ranges::sort(pairs);
  return pairs;
}

std::vector<Pair> draw_negatives(const RunSplit& split, std::uint64_t count,
                                 const Context& context) {
  const NonEdges non_edges(split.judged.whole);
  const std::uint64_t listed = count == 0 ? non_edges.size() : count;
  require_memory(context, bytes_per_listed_pair * static_cast<double>(listed),
                 "listing " + counted(listed, "non-edge"), "draw fewer with " + option("samples"));
  return count == 0
             ? non_edges.all(context)
             : non_edges.sample(count, stream(Stream::negatives, split.run, context), context);
}

void note_split(const Graph& graph, const LinkProtocol& protocol, const RunSplit& split,
                const Context& context) {
  if (!context.on_note) return;
  std::string how = fmt::format("at random{}, in each of {}",
                                protocol.keep_connected ? " but never a bridge" : "",
                                counted(protocol.runs, "run"));
  if (protocol.temporal) how = "the latest to appear";
  if (protocol.test) how = "the test pairs";
  note(context,
       {Code::split, fmt::format("holding out {} ({}) to rank against {}, and learning from {}; "
                                 "ties count half in the AUC",
                                 counted(split.held_out, "edge"), how,
                                 counted(count_non_edges(split.judged.whole), "non-edge"),
                                 counted(split.training.edges(), "edge"))});
  const Offset wanted = wanted_positives(graph, protocol);
  if (protocol.test) note_test_pairs(graph, protocol, split, context);
  if (protocol.keep_connected && split.held_out < wanted) {
    note(context, {Code::split,
                   fmt::format("only {} of the {} asked for can go without disconnecting the graph",
                               split.held_out, counted(wanted, "edge"))});
  }
  if (protocol.is_random() && !graph.build_report().events.times.empty()) {
    note(context, "the split is random, although the edges have times; " + option("temporal") +
                      " hides the latest");
  }
  note_unlinked_ends(protocol, split, context);
}

}  // namespace nodekin
