// The metrics written from their definitions, and what the evaluation tests share.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "nodekin/evaluate.hpp"

namespace nodekin::test {

using Metrics = std::map<std::string, double>;

struct Rival {
  double value;
  std::uint64_t weight;
};

/// Lacks `degree_corrected_auc` if the weights are all 0.
Metrics naive_metrics(const std::vector<double>& positives, const std::vector<Rival>& negatives);
Metrics naive_standing(std::uint64_t above, std::uint64_t tied);

/// Every link metric, from the n × n values of a split's training graph.
Metrics naive_link_metrics(const LinkSplit& split, const std::vector<std::vector<double>>& values);

/// By node order, a pair with no score is not listed. By expectation, it ranks last.
enum class Ties : std::uint8_t { by_node_order, by_expectation };

/// `precision@N`, `ndcg@k` and `recall@k` over all sources, by sorting every candidate.
Metrics naive_list_metrics(const LinkSplit& split, const std::vector<std::vector<double>>& values,
                           const LinkProtocol& protocol, Ties ties);

/// The n × n values, as the measure's rows give them.
std::vector<std::vector<double>> value_matrix(const Graph& graph, const Measure& measure);

Metrics metrics_of(const RunResult& run_result);
/// The result may have further metrics.
void expect_close(const RunResult& run_result, const Metrics& expected);
double mean_metric(const EvaluationResult& result, const std::string& name);

std::vector<Pair> edges_of(const Graph& graph);

/// Node 0 is the centre.
Graph star_graph(Node leaves);

/// Nodes are on the right if their number is a multiple of 3.
Graph two_mode_graph(std::uint64_t seed, Node nodes, std::size_t edges, bool directed);

}  // namespace nodekin::test
