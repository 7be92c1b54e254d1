#include "eval/reference.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "graph/split.hpp"
#include "kernels/scorer.hpp"
#include "nodekin/query.hpp"
#include "support/graphs.hpp"

namespace nodekin::test {
namespace {

bool beats(double first, double second) {
  return first > second || (std::isnan(second) && !std::isnan(first));
}

struct ClassCounts {
  double above = 0;
  double tied = 0;

  void add(double other, double value, double weight = 1) {
    if (!beats(value, other)) (beats(other, value) ? above : tied) += weight;
  }
};

// Which pairs are negatives, and the degrees that weigh them.
class Truth {
 public:
  explicit Truth(const LinkSplit& split)
      : sides_(split.training.node_set().sides),
        edges_(dense_weights(split.training)),
        out_(edges_.size()),
        in_(edges_.size()) {
    for (const auto [source, target] : split.positives) {
      edges_[source][target] = 1;
      if (!split.training.directed()) edges_[target][source] = 1;
    }
    for (Node source = 0; source < edges_.size(); ++source) {
      for (Node target = 0; target < edges_.size(); ++target) {
        if (edges_[source][target] == 0) continue;
        ++out_[source];
        ++in_[target];
      }
    }
  }

  [[nodiscard]] bool negative(Node source, Node target) const {
    return source != target && edges_[source][target] == 0 &&
           (sides_.empty() || sides_[source] != sides_[target]);
  }
  [[nodiscard]] std::uint64_t weight(Node source, Node target) const {
    return out_[source] * in_[target];
  }

 private:
  std::vector<std::uint8_t> sides_;
  std::vector<std::vector<double>> edges_;
  std::vector<std::uint64_t> out_;
  std::vector<std::uint64_t> in_;
};

struct Candidate {
  double value;
  bool positive;
};

// The chance of a hit at each of the first `length` ranks. The candidates come in node order.
std::vector<double> hits_by_rank(std::vector<Candidate> candidates, std::size_t length, Ties ties) {
  std::ranges::stable_sort(candidates, beats, &Candidate::value);
  std::vector<double> chances(length);
  for (std::size_t rank = 0; rank < std::min(length, candidates.size()); ++rank) {
    const auto [value, positive] = candidates[rank];
    const auto tie = std::ranges::equal_range(candidates, value, beats, &Candidate::value);
    chances[rank] = ties == Ties::by_node_order
                        ? static_cast<double>(positive && !std::isnan(value))
                        : static_cast<double>(std::ranges::count_if(tie, &Candidate::positive)) /
                              static_cast<double>(tie.size());
  }
  return chances;
}

}  // namespace

Metrics naive_list_metrics(const LinkSplit& split, const std::vector<std::vector<double>>& values,
                           const LinkProtocol& protocol, Ties ties) {
  const Graph& graph = split.training;
  const Truth truth(split);
  std::set<Pair> positives(split.positives.begin(), split.positives.end());
  for (const auto [source, target] : split.positives) {
    if (!graph.directed()) positives.insert({target, source});
  }
  std::vector<Candidate> all;
  double sources = 0;
  double gains = 0;
  double recalls = 0;
  const auto leaves_right = [&](Pair pair) {
    return graph.two_mode() && graph.node_set().sides[pair.source] == 1;
  };
  const bool right_sends =
      graph.directed() && (std::ranges::any_of(edges_of(graph), leaves_right) ||
                           std::ranges::any_of(split.positives, leaves_right));
  for (Node source = 0; source < graph.nodes(); ++source) {
    if (leaves_right({source, source}) && !right_sends) continue;
    std::vector<Candidate> own;
    for (Node target = 0; target < graph.nodes(); ++target) {
      const bool positive = positives.contains({source, target});
      if (!positive && !truth.negative(source, target)) continue;
      own.push_back({values[source][target], positive});
      if (graph.directed() || graph.two_mode() || source < target) all.push_back(own.back());
    }
    const auto wanted = static_cast<std::size_t>(std::ranges::count_if(own, &Candidate::positive));
    if (wanted == 0) continue;
    const std::vector<double> chances = hits_by_rank(own, protocol.k, ties);
    double gain = 0;
    double ideal = 0;
    for (std::size_t rank = 1; rank <= protocol.k; ++rank) {
      gain += chances[rank - 1] / std::log2(rank + 1);
      ideal += rank <= wanted ? 1 / std::log2(rank + 1) : 0;
    }
    ++sources;
    gains += gain / ideal;
    recalls += std::reduce(chances.begin(), chances.end()) / static_cast<double>(wanted);
  }
  const std::vector<double> head =
      hits_by_rank(all, std::min<std::size_t>(protocol.top, split.positives.size()), ties);
  return {{"precision@" + std::to_string(protocol.top),
           std::reduce(head.begin(), head.end()) / static_cast<double>(head.size())},
          {"ndcg@" + std::to_string(protocol.k), gains / sources},
          {"recall@" + std::to_string(protocol.k), recalls / sources}};
}

Metrics naive_metrics(const std::vector<double>& positives, const std::vector<Rival>& negatives) {
  const auto count = static_cast<double>(positives.size());
  double total_weight = 0;
  for (const Rival rival : negatives) total_weight += static_cast<double>(rival.weight);
  Metrics metrics;
  for (const double value : positives) {
    ClassCounts friends;
    ClassCounts rivals;
    ClassCounts weighted;
    for (const double other : positives) friends.add(other, value);
    for (const auto [other, weight] : negatives) {
      rivals.add(other, value);
      weighted.add(other, value, static_cast<double>(weight));
    }
    const auto share_beaten = [](ClassCounts counts, double all) {
      return 1 - ((counts.above + (counts.tied / 2)) / all);
    };
    metrics["auc"] += share_beaten(rivals, static_cast<double>(negatives.size())) / count;
    if (total_weight > 0) {
      metrics["degree_corrected_auc"] += share_beaten(weighted, total_weight) / count;
    }
    const double above = friends.above + rivals.above;
    const double tied = friends.tied + rivals.tied;
    metrics["average_precision"] += (friends.above + friends.tied) / (above + tied) / count;
    metrics["precision"] += std::clamp((count - above) / tied, 0.0, 1.0) / count;
  }
  return metrics;
}

Metrics naive_standing(std::uint64_t above, std::uint64_t tied) {
  double reciprocals = 0;
  double found = 0;
  for (std::uint64_t rank = above + 1; rank <= above + tied + 1; ++rank) {
    reciprocals += 1 / static_cast<double>(rank);
    found += rank <= 10 ? 1 : 0;
  }
  const auto orders = static_cast<double>(tied + 1);
  return {{"mrr", reciprocals / orders}, {"hits@10", found / orders}};
}

Metrics naive_link_metrics(const LinkSplit& split, const std::vector<std::vector<double>>& values) {
  const Truth truth(split);
  const bool directed = split.training.directed();
  std::vector<Rival> negatives;
  for (Node source = 0; source < values.size(); ++source) {
    for (Node target = directed ? 0 : source; target < values.size(); ++target) {
      if (!truth.negative(source, target)) continue;
      negatives.push_back({values[source][target], truth.weight(source, target)});
    }
  }
  std::vector<double> positives;
  std::vector<Pair> questions = split.positives;
  for (const auto [source, target] : split.positives) {
    positives.push_back(values[source][target]);
    if (!directed) questions.push_back({target, source});
  }
  Metrics metrics = naive_metrics(positives, negatives);
  for (const auto [source, answer] : questions) {
    ClassCounts rivals;
    for (Node target = 0; target < values.size(); ++target) {
      if (truth.negative(source, target))
        rivals.add(values[source][target], values[source][answer]);
    }
    for (const auto& [name, value] : naive_standing(static_cast<std::uint64_t>(rivals.above),
                                                    static_cast<std::uint64_t>(rivals.tied))) {
      metrics[name] += value / static_cast<double>(questions.size());
    }
  }
  return metrics;
}

std::vector<std::vector<double>> value_matrix(const Graph& graph, const Measure& measure) {
  const Context context;
  const Prepared prepared(graph, measure);
  std::vector<Node> sources(graph.nodes());
  std::iota(sources.begin(), sources.end(), 0);
  std::vector values(graph.nodes(), std::vector<double>(graph.nodes()));
  prepared.scorer().worker(context)->rows(sources, [&](Node source, const Row& row) {
    for (std::size_t index = 0; index < row.values.size(); ++index) {
      values[source][row.target(index)] = row.values[index];
    }
  });
  return values;
}

Metrics metrics_of(const RunResult& run_result) {
  Metrics metrics;
  for (const auto& [name, value] : run_result.metrics) metrics[name] = value;
  return metrics;
}

void expect_close(const RunResult& run_result, const Metrics& expected) {
  const Metrics found = metrics_of(run_result);
  for (const auto& [name, value] : expected) EXPECT_NEAR(found.at(name), value, 1e-12) << name;
}

double mean_metric(const EvaluationResult& result, const std::string& name) {
  double sum = 0;
  for (const RunResult& run_result : result.runs) sum += metrics_of(run_result).at(name);
  return sum / static_cast<double>(result.runs.size());
}

std::vector<Pair> edges_of(const Graph& graph) {
  return edge_list(graph.out(), graph.directed(), {});
}

Graph star_graph(Node leaves) {
  std::vector<Edge> edges(leaves);
  for (Node leaf = 0; leaf < leaves; ++leaf) edges[leaf] = {0, leaf + 1};
  return make_graph(leaves + 1, edges);
}

Graph two_mode_graph(std::uint64_t seed, Node nodes, std::size_t edges, bool directed) {
  const Graph drawn = random_graph(seed, nodes, 2 * edges, directed, Weights::unit);
  auto node_set = std::make_shared<NodeSet>(drawn.node_set());
  for (Node node = 0; node < nodes; ++node) node_set->sides.push_back(node % 3 == 0 ? 1 : 0);
  std::vector<Edge> across;
  for (const auto [source, target] : edges_of(drawn)) {
    if (node_set->sides[source] != node_set->sides[target]) across.push_back({source, target});
  }
  return {make_graph(nodes, across, directed).out(), directed, node_set,
          std::make_shared<BuildReport>()};
}

}  // namespace nodekin::test
