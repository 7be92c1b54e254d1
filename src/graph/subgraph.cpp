#include "graph/subgraph.hpp"

#include <memory>
#include <utility>
#include <variant>

namespace nodekin {
namespace {

// A column with a value for each node, or with none at all.
template <class Values>
void keep_rows(Values& values, std::span<const Node> kept) {
  if (values.empty()) return;
  Values some;
  for (const Node node : kept) some.push_back(values[node]);
  values = std::move(some);
}

void append_event(Records& records, Pair pair, const Records& events, std::size_t event) {
  records.sources.push_back(pair.source);
  records.targets.push_back(pair.target);
  records.times.push_back(events.times[event]);
  if (!events.weights.empty()) records.weights.push_back(events.weights[event]);
}

}  // namespace

Renumbering::Renumbering(std::vector<Node> kept, Node nodes)
    : kept_(std::move(kept)), numbers_(nodes, dropped) {
  for (Node number = 0; number < kept_.size(); ++number) numbers_[kept_[number]] = number;
}

std::vector<Pair> Renumbering::to_old(std::vector<Pair> pairs) const {
  for (Pair& pair : pairs) pair = {kept_[pair.source], kept_[pair.target]};
  return pairs;
}

Adjacency Renumbering::restricted(const Adjacency& rows) const {
  Adjacency some;
  if (rows.nodes() == 0) return some;
  some.offsets.reserve(kept_.size() + 1);
  some.targets.resize(rows.targets.size());
  some.weights.resize(rows.weights.size());
  const bool weighted = !rows.weights.empty();
  Offset count = 0;
  for (const Node node : kept_) {
    for (Offset entry = rows.offsets[node]; entry < rows.offsets[node + 1]; ++entry) {
      const Node target = numbers_[rows.targets[entry]];
      if (target == dropped) continue;
      if (weighted) some.weights[count] = rows.weights[entry];
      some.targets[count++] = target;
    }
    some.offsets.push_back(count);
  }
  some.targets.resize(count);
  if (weighted) some.weights.resize(count);
  return some;
}

Graph Renumbering::restricted(const Graph& graph) const {
  if (kept_.size() == graph.nodes()) return graph;
  auto nodes = std::make_shared<NodeSet>(graph.node_set());
  keep_rows(nodes->names, kept_);
  keep_rows(nodes->aliases, kept_);
  keep_rows(nodes->sides, kept_);
  for (Attribute& attribute : nodes->attributes) {
    std::visit([&](auto& values) { keep_rows(values, kept_); }, attribute.values);
  }
  auto report = std::make_shared<BuildReport>(graph.build_report());
  report->too_light = restricted(report->too_light);
  const Records& events = graph.build_report().events;
  report->events = {.direction = events.direction};
  for (std::size_t event = 0; event < events.times.size(); ++event) {
    const Pair pair{events.sources[event], events.targets[event]};
    if (keeps(pair)) append_event(report->events, to_new(pair), events, event);
  }
  return {restricted(graph.out()), graph.directed(), std::move(nodes), std::move(report)};
}

Records events_on_edges(const Graph& source, const Graph& graph) {
  const Records& events = source.build_report().events;
  const bool signs_count = source.build_report().options.negative != Negative::skip;
  Records found{.direction = events.direction};
  for (std::size_t event = 0; event < events.times.size(); ++event) {
    const Pair pair{events.sources[event], events.targets[event]};
    const double weight = events.weights.empty() ? 1 : events.weights[event];
    const bool counts = weight > 0 || (weight < 0 && signs_count);
    if (counts && graph.out().contains(pair.source, pair.target)) {
      append_event(found, pair, events, event);
    }
  }
  return found;
}

}  // namespace nodekin
