// The features of a graph with times: how active each end has been of late, and walks along recent
// edges.
//
// A record's age is the share of all records that came after it, so neither the unit of time nor a
// quiet spell matters.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/parallel.hpp"
#include "graph/subgraph.hpp"
#include "learned/families.hpp"
#include "nodekin/builder.hpp"

namespace nodekin::learned {
namespace {

constexpr std::size_t most_active_nodes = 2000;

// A record, with its entries in the undirected view: in its source's row, and in its target's.
struct Event {
  Pair pair;
  std::array<Offset, 2> entries;
  float age;
  bool first;  // Of its edge or arc.
};

// Oldest first.
std::vector<Event> events_of(const FeatureSet& set, const Context& context) {
  const Records records = events_on_edges(set.graph, set.graph);
  std::vector<std::size_t> order(records.times.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t record) { return records.times[record]; });
  const auto entry_of = [&](Node node, Node other) {
    const std::span<const Node> row = set.rows.neighbours(node);
    return set.rows.offsets[node] + (std::ranges::lower_bound(row, other) - row.begin());
  };
  std::vector<Event> events(order.size());
  parallel_each(context, events.size(), 1U << 16U, [&](std::size_t place) {
    const Pair pair{records.sources[order[place]], records.targets[order[place]]};
    events[place] = {pair,
                     {entry_of(pair.source, pair.target), entry_of(pair.target, pair.source)}};
  });
  for (std::size_t place = events.size(), later = 0; place-- > 0;) {
    if (place + 1 < events.size() &&
        records.times[order[place]] < records.times[order[place + 1]]) {
      later = events.size() - 1 - place;
    }
    events[place].age = static_cast<float>(later) / static_cast<float>(events.size());
  }
  std::vector<bool> seen(set.rows.targets.size());
  for (Event& event : events) {
    event.first = !seen[event.entries[0]];
    seen[event.entries[0]] = true;
    if (!set.graph.directed()) seen[event.entries[1]] = true;
  }
  return events;
}

// Which end of a record counts: its source, its target, or both.
using Ends = std::array<bool, 2>;

std::vector<float> activity_of(std::span<const Event> events, Node nodes, Ends ends,
                               double half_life, bool only_new) {
  std::vector<float> activity(nodes);
  for (const Event& event : events) {
    if (only_new && !event.first) continue;
    const auto weight = static_cast<float>(std::exp2(-event.age / half_life));
    if (ends[0]) activity[event.pair.source] += weight;
    if (ends[1]) activity[event.pair.target] += weight;
  }
  return activity;
}

// What is left of each entry's latest record, never quite 0.
std::vector<float> recency_of(std::span<const Event> events, Offset entries, Ends ends,
                              double half_life) {
  std::vector<float> recency(entries);
  for (const Event& event : events) {
    const auto weight = static_cast<float>(std::exp2(-std::min(event.age / half_life, 30.0)));
    for (const int end : {0, 1}) {
      if (ends.at(end)) recency[event.entries.at(end)] = weight;
    }
  }
  return recency;
}

void add_activity(FeatureSet& set, std::span<const Event> events) {
  const Node nodes = set.graph.nodes();
  const auto add = [&](const char* name, Ends ends, double half_life, bool only_new) {
    set.add_node_feature(Group::time, fmt::format("{} in the last {:g}%", name, 100 * half_life),
                         [activity = activity_of(events, nodes, ends, half_life, only_new)](
                             Node node) { return std::log(0.1 + activity[node]); });
  };
  for (const double half_life : {0.002, 0.01, 0.05, 0.2})
    add("records", {true, true}, half_life, false);
  for (const double half_life : {0.01, 0.05}) {
    if (set.graph.directed()) {
      add("new arcs out", {true, false}, half_life, true);
      add("new arcs in", {false, true}, half_life, true);
    } else {
      add("new links", {true, true}, half_life, true);
    }
  }
  std::vector<float> oldest(nodes, -1);
  std::vector<float> latest(nodes, 1);
  for (const Event& event : events) {
    for (const Node node : {event.pair.source, event.pair.target}) {
      oldest[node] = std::max(oldest[node], event.age);
      latest[node] = event.age;
    }
  }
  for (const auto& [name, ages] :
       {std::pair{"age", &oldest}, {"time since its last record", &latest}}) {
    set.add_node_feature(Group::time, name, [of_node = *ages](Node node) {
      return std::log(0.001 + std::max(of_node[node], 0.0F));
    });
  }
}

// The nodes that gained the most links of late are candidates of every source on the other side.
void retrieve_active_nodes(FeatureSet& set, std::span<const Event> events) {
  const std::vector<float>& activity =
      set.keep(activity_of(events, set.graph.nodes(), {!set.graph.directed(), true}, 0.02, true));
  const std::vector<std::uint8_t>& sides = set.graph.node_set().sides;
  std::array<std::vector<Node>, 2> active;
  for (Node node = 0; node < set.graph.nodes(); ++node) {
    active.at(sides.empty() ? 0 : 1 - sides[node]).push_back(node);
  }
  for (std::vector<Node>& nodes : active) {
    std::ranges::stable_sort(nodes, std::greater(), [&](Node node) { return activity[node]; });
    nodes.resize(std::min(nodes.size(), most_active_nodes));
  }
  set.promises.emplace_back(
      [linking = activity_of(events, set.graph.nodes(), {true, !set.graph.directed()}, 0.02, true)](
          Node node) { return linking[node]; });
  set.add_retriever([&sides, active](Node source, Describer&, Pool& pool) {
    pool.take_first(active.at(sides.empty() ? 0 : sides[source]), 5 * pool.wanted());
  });
  set.add(
      {{Group::time, "product of the recent activities", Scale::logarithmic, "recent activity"}},
      [&activity](const Batch& batch, Describer&) {
        std::ranges::transform(batch.targets, batch[0], [&](Node target) {
          return activity[batch.source] * activity[target];
        });
      });
}

}  // namespace

void add_time(FeatureSet& set, Steps steps, const Context& context) {
  const std::vector<Event> events = events_of(set, context);
  add_activity(set, events);
  retrieve_active_nodes(set, events);
  const std::vector<float> discounts = degree_discounts(set.rows, 0.25);
  const auto recent = [&](Ends ends, double half_life) {
    return set.add_weighting(
        [recency = recency_of(events, set.rows.targets.size(), ends, half_life),
         by_degrees = product_of_ends(set.rows, discounts, discounts)](Node node, Offset entry) {
          return recency[entry] * by_degrees(node, entry);
        });
  };
  const auto add = [&](const std::string& name, walk::Channel channel, int length) {
    set.add_walks({Group::time, name}, {channel, length, 1});
  };
  const std::uint32_t any = steps.normalised;
  for (const double half_life : {0.01, 0.05}) {
    const std::string last = fmt::format(" of the last {:g}%", 100 * half_life);
    const std::uint32_t fresh = recent({true, true}, half_life);
    for (int length = set.graph.two_mode() ? 3 : 2; length <= 3; ++length) {
      add(fmt::format("walks of {} steps between edges{}", length, last), {fresh, any, fresh},
          length);
      const std::string from_one_end =
          fmt::format("walks of {} steps from an edge{}", length, last);
      add(from_one_end, {fresh, any, any}, length);
      add(from_one_end, {any, any, fresh}, length);
      set.pair_up();
    }
    if (half_life > 0.01)
      retrieve_by_three_steps(set, {fresh, any, any}, pattern_of(set, set.graph.out()));
    if (half_life > 0.01 && !set.graph.two_mode()) retrieve_by_two_steps(set, {fresh, any, any});
  }
  if (set.graph.directed()) {
    const std::uint32_t received = recent({false, true}, 0.01);
    add("reverse arc of the last 1%", {received, any, any}, 1);
  }
}

}  // namespace nodekin::learned
