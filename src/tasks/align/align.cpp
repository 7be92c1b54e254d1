#include "tasks/align/align.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <numeric>
#include <utility>

#include "core/memory.hpp"
#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "nodekin/builder.hpp"
#include "query/checks.hpp"
#include "tasks/align/confidence.hpp"
#include "tasks/align/decoys.hpp"
#include "tasks/align/rounding.hpp"

namespace nodekin::align {
namespace {

constexpr std::size_t listed_alike = 24;
// One more shows whether the list ends in a tie.
constexpr std::size_t searched = listed_alike + 1;

void check_same_kind(const Graph& graph, const Graph& other) {
  const auto compare = [&](bool (Graph::*has)() const, const char* trait,
                           const std::string& remedy) {
    if ((graph.*has)() == (other.*has)()) return;
    throw Error(fmt::format("only the {} graph {}; read both with {}",
                            (graph.*has)() ? "first" : "second", trait, remedy));
  };
  compare(&Graph::two_mode, "is two-mode", option("two-mode") + " or " + option("one-mode"));
  compare(&Graph::directed, "is directed", option("directed") + " or " + option("undirected"));
  compare(&Graph::weighted, "has weights", option("unweighted"));
}

void check_one_to_one(const Graph& graph, std::span<const Pair> known, Node Pair::* end,
                      Node Pair::* other_end) {
  std::vector<Node> partners(graph.nodes(), nobody);
  for (const Pair& pair : known) {
    check_node(graph, pair.*end);
    const Node earlier = std::exchange(partners[pair.*end], pair.*other_end);
    if (earlier == nobody || earlier == pair.*other_end) continue;
    throw Error(fmt::format("{} gives the {} {} two partners; keep one", option("known"),
                            end == &Pair::source ? "source" : "target",
                            in_quotes(graph.names()[pair.*end])));
  }
}

// One graph that holds both, the nodes of `other` last.
Graph disjoint_union(const Graph& graph, const Graph& other) {
  Adjacency rows;
  auto nodes = std::make_shared<NodeSet>();
  for (const Graph* part : {&graph, &other}) {
    const Adjacency& own = part->out();
    const Node first = rows.nodes();
    for (Node node = 0; node < own.nodes(); ++node) {
      for (const Node target : own.neighbours(node)) rows.targets.push_back(first + target);
      rows.offsets.push_back(rows.targets.size());
      nodes->names.push_back(part->names()[node]);
    }
    rows.weights.insert(rows.weights.end(), own.weights.begin(), own.weights.end());
    std::ranges::copy(part->node_set().sides, std::back_inserter(nodes->sides));
  }
  return {std::move(rows), graph.directed(), std::move(nodes), std::make_shared<BuildReport>()};
}

// The prior of the r-th nearest node is proportional to 1/r, so the measure's scale does not
// matter. Tied nodes share their ranks, and a tie that the end of the list cuts is left out,
// because node order chose its members.
std::vector<Candidates> priors_by_rank(const Ranking& nearest) {
  double total = 0;
  const auto share = [](std::size_t rank) { return 1 / static_cast<double>(rank + 1); };
  for (std::size_t rank = 0; rank < listed_alike; ++rank) total += share(rank);
  std::vector<Candidates> priors(nearest.graph.nodes());
  for (std::size_t index = 0; index < nearest.sources.size(); ++index) {
    const Offset first = nearest.offsets[index];
    const std::size_t count = nearest.offsets[index + 1] - first;
    for (std::size_t begin = 0, end = 0; begin < count; begin = end) {
      double tied = 0;
      while (end < count && nearest.values[first + end] == nearest.values[first + begin]) {
        tied += share(end++);
      }
      for (std::size_t rank = begin; rank < end && end <= listed_alike; ++rank) {
        priors[nearest.sources[index]].push_back(
            {nearest.targets[first + rank], tied / total / static_cast<double>(end - begin)});
      }
    }
  }
  return priors;
}

// Signatures that depend on landmarks are made in the union of the graphs, which share them there.
Ranking nearest_across(const Graph& graph, const Graph& other, const Measure& measure,
                       const Context& context) {
  // The search's notes of ties are of no concern here.
  Context quiet = context;
  quiet.on_note = nullptr;
  if (measure.info().comparable) {
    return Prepared(graph, measure, context)
        .match(Prepared(other, measure, quiet), {.count = searched}, quiet);
  }
  std::vector<Node> ours(graph.nodes());
  std::vector<Node> theirs(other.nodes());
  std::iota(ours.begin(), ours.end(), 0);
  std::iota(theirs.begin(), theirs.end(), graph.nodes());
  Ranking nearest = Prepared(disjoint_union(graph, other), measure, context)
                        .similar({.count = searched, .sources = ours, .candidates = theirs}, quiet);
  for (Node& target : nearest.targets) target -= graph.nodes();
  nearest.graph = graph;
  nearest.target_graph = other;
  return nearest;
}

void note_summary(const Problem& problem, const Recurrence& recurrence,
                  std::span<const double> probabilities, const Context& context) {
  const auto confident =
      std::ranges::count_if(probabilities, [](double one) { return one >= least_confident; });
  const auto percent = [](std::uint64_t part, std::uint64_t whole) {
    return 100 * part / std::max<std::uint64_t>(whole, 1);
  };
  const std::uint64_t ends = problem.ours.lanes() == 1 ? 2 : 1;
  note(context,
       {Code::approximate,
        fmt::format("a heuristic search matched {}, {}% of them with a confidence of {} "
                    "or more; {}% of the first graph's {} between them recur",
                    counted(probabilities.size(), "node"), percent(confident, probabilities.size()),
                    least_confident, percent(recurrence.shared, recurrence.ours),
                    counted(recurrence.ours / ends, "edge"))});
  for (const auto& [which, nodes] :
       {std::pair("first", problem.ours.nodes()), std::pair("second", problem.theirs.nodes())}) {
    if (nodes == probabilities.size()) continue;
    note(context, fmt::format("the {} graph has {} left over", which,
                              counted(nodes - probabilities.size(), "node")));
  }
}

}  // namespace

Table align_graphs(const Graph& graph, const Graph& other, const Measure& measure,
                   std::span<const Pair> known, const Context& context) {
  check_same_kind(graph, other);
  check_one_to_one(graph, known, &Pair::source, &Pair::target);
  check_one_to_one(other, known, &Pair::target, &Pair::source);
  for (const Pair pair : known) {
    if (!graph.two_mode() ||
        graph.node_set().sides[pair.source] == other.node_set().sides[pair.target])
      continue;
    throw Error(fmt::format("{} pairs {} with {}, which is on the other side", option("known"),
                            in_quotes(graph.names()[pair.source]),
                            in_quotes(other.names()[pair.target])));
  }
  for (const Graph* one : {&graph, &other}) {
    if (one->edges() == 0)
      throw Error(
          fmt::format("the {} graph has no edges to align by", one == &graph ? "first" : "second"));
    check_signs(*one, measure);
  }
  const auto edges = static_cast<double>(graph.edges() + other.edges());
  require_memory(
      context,
      (60 * edges) + (2000.0 * graph.nodes()) + (12.0 * thread_count(context) * other.nodes()),
      "aligning");

  Problem problem{Links(graph, context),
                  Links(other, context),
                  {},
                  std::vector(graph.nodes(), nobody),
                  context.seed};
  {
    const Ranking nearest = nearest_across(graph, other, measure, context);
    if (nearest.targets.empty() && known.empty()) {
      throw Error(fmt::format(
          "{} compares no node of one graph with a node of the other; use profile, or give {}",
          measure.label, option("known")));
    }
    problem.alike = priors_by_rank(nearest);
  }
  for (const Pair pair : known) problem.known[pair.source] = pair.target;
  const Colouring our_colours = refine_colours(graph, known, &Pair::source, context);
  const Colouring their_colours = refine_colours(other, known, &Pair::target, context);
  // Beliefs see only a few steps, and would settle on a patchwork of a near-symmetric graph's
  // images.
  for (const Pair pair : pairs_of_copies(graph, other, our_colours, their_colours,
                                         {known.begin(), known.end()}, context)) {
    problem.known[pair.source] = pair.target;
  }
  EdgeModel model(problem.ours, problem.theirs);
  Beliefs beliefs = propagate_beliefs(problem, model, context);
  const std::vector<Node> partners = round_to_matching(
      problem, model, beliefs.likeliest, graph.node_set().sides, other.node_set().sides, context);

  NodeColumn sources{graph};
  NodeColumn targets{other};
  for (Node node = 0; node < graph.nodes(); ++node) {
    if (partners[node] == nobody) continue;
    sources.nodes.push_back(node);
    targets.nodes.push_back(partners[node]);
  }
  Buffer<double> probabilities =
      confidences(our_colours, their_colours, problem, beliefs, partners, context);
  beliefs = {};  // The search for decoys needs the memory.
  const Recurrence recurrence = count_recurrence(problem, partners);
  discount_by_decoys(our_colours, their_colours, problem, partners, recurrence, probabilities,
                     context);
  note_summary(problem, recurrence, probabilities, context);
  return {{{"source", std::move(sources)},
           {"target", std::move(targets)},
           {"confidence", std::move(probabilities)}}};
}

}  // namespace nodekin::align
