// Which measure can be trusted on this graph: four tasks, and the table that sums them up.
//
// Every task draws its random numbers from the context's seed, and gives the same values at any
// thread count. A pair with no score ranks below every other.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "nodekin/context.hpp"
#include "nodekin/graph.hpp"
#include "nodekin/measure.hpp"
#include "nodekin/read.hpp"
#include "nodekin/table.hpp"

namespace nodekin {

struct Metric {
  std::string name;
  double value;
};

/// One measure in one run, as plain data. A metric that the run cannot estimate is absent.
struct RunResult {
  std::string protocol;  ///< The options, seed and version: the same in every run.
  std::vector<Metric> metrics;
  /// For links, the precision at a recall of 1%, 2%, ... 100%, where it can be estimated.
  std::vector<double> curve;
};

/// One measure on one graph.
struct EvaluationResult {
  std::string measure;
  std::vector<RunResult> runs;
  std::string graph;  ///< For the caller to fill in.
};

/// The columns `graph measure metric mean sd runs protocol`. `sd` is the sample standard deviation,
/// empty for one run. A metric that any run lacks is left out.
Table summarize(std::span<const EvaluationResult> results);
/// The columns `graph measure metric run value`, with the runs counted from 1.
Table run_values(std::span<const EvaluationResult> results);
/// The columns `graph measure recall precision`, with the mean precision over the runs.
Table precision_recall(std::span<const EvaluationResult> results);

/// From the summary of several graphs, one metric's means: a row for each graph and a column for
/// each measure but `chance`. The rows `mean` and `mean rank` follow, where rank 1 is the best.
/// Those two and `rank_tests` cover only the measures that have the metric on every graph.
Table network_table(const Table& summary, std::string_view metric);
/// The columns `test measure rival difference statistic p p_holm`: Friedman's test of all the
/// measures, then Wilcoxon's signed-rank test of each two, with Holm's correction.
Table rank_tests(const Table& summary, std::string_view metric);

/// What to evaluate when no measure is named: for links, and for the other tasks.
std::vector<Measure> default_for_links(const Graph& graph);
std::vector<Measure> role_measures();

/// `ms`: the share of nodes that are the most similar node of their own most similar node. Random
/// points on a line get 2/3.
std::vector<EvaluationResult> evaluate_mutual(const Graph& graph, std::span<const Measure> measures,
                                              const Context& context = {});

/// Which edges are held out, and which non-edges they are ranked against.
struct LinkProtocol {
  unsigned runs = 30;
  double holdout = 0.1;
  bool keep_connected = false;
  /// Hold out the edges that appear last, in one run.
  bool temporal = false;
  /// Hold out these pairs, in one run. They need not be edges of the graph.
  std::optional<std::vector<Pair>> test;
  /// How many non-edges to draw. 0 means all of them, unless that would take a measure too long.
  std::uint64_t samples = 0;
  /// Also judge the pairs with an end that has neither a training edge nor attributes.
  bool all_nodes = false;
  /// Also judge the nodes that have attributes but no training edge. That flatters a predictor that
  /// notices the lack of edges, so it suits only one that reads the attributes.
  bool cold_start = false;
  /// Judge a `ScoreList` even if it seems to have been made with knowledge of the held-out edges.
  bool trust_scores = false;
  unsigned top = 100;  ///< The N of `precision@N`.
  unsigned k = 20;     ///< The k of `ndcg@k`, `recall@k` and `ogb_hits@k`.
  /// At most how many nodes' lists to judge. 0 means all, unless that would take a measure too
  /// long.
  std::uint64_t sources = 0;
  /// The non-links that came with `test`, for `ogb_hits@k` and `listed_auc`.
  std::vector<Pair> test_negatives;
  /// How many more test pairs name a node that the graph lacks. They count as left out.
  std::uint64_t unknown_test_pairs = 0;

  [[nodiscard]] bool is_random() const { return !temporal && !test; }
  [[nodiscard]] unsigned splits() const { return is_random() ? runs : 1; }
};

/// Scores that another program made from the training graph of each run, counted from 0. Larger
/// is likelier, unless they are headed `distance`, `divergence` or `rank`.
struct ScoreList {
  std::string label;
  std::function<ScoredPairs(unsigned run)> scores;
};

/// The caller's own measure. It is called once a run, on the calling thread, and returns a value
/// for each pair: larger for a likelier link, NaN for none. Their order does not tell which pairs
/// are held out.
struct ScoreFunction {
  std::string label;
  std::function<std::vector<double>(const Graph& training, std::span<const Pair> pairs)> score;
};

using Predictor = std::variant<Measure, ScoreList, ScoreFunction>;

/// Adds `pa` if it is absent, `reverse_arc` on a directed graph, `recent_activity` on one with
/// times, and `chance`.
std::vector<Predictor> with_baselines(const Graph& graph, std::vector<Predictor> predictors);

/// Ranks held-out edges against non-edges, with every predictor on the same splits and pairs.
std::vector<EvaluationResult> evaluate_links(const Graph& graph,
                                             std::span<const Predictor> predictors,
                                             const LinkProtocol& protocol = {},
                                             const Context& context = {});

/// Exactly `runs[run]` of each predictor's result in `evaluate_links`, so that runs may be made
/// anywhere and put together.
std::vector<RunResult> evaluate_link_run(const Graph& graph, std::span<const Predictor> predictors,
                                         const LinkProtocol& protocol, unsigned run,
                                         const Context& context = {});

struct LinkSplit {
  Graph training;               ///< Has every node, and the times of its own edges.
  std::vector<Pair> positives;  ///< The held-out edges that are judged.
  std::vector<Pair> negatives;  ///< Empty unless the protocol samples or lists them.
};

/// What `evaluate_links` uses in one run.
LinkSplit link_split(const Graph& graph, const LinkProtocol& protocol, unsigned run,
                     const Context& context = {});

/// The records behind the edges of a graph with times: `source target time`, and `weight` if given.
Table event_table(const Graph& graph);

/// A measure for `evaluate_labels` and `evaluate_noise` to beat: the smaller degree over the
/// larger.
Measure degree_baseline();

/// `precision@10`: the share of a labelled node's ten nearest labelled nodes that carry its label,
/// with ties counted by their expectation. Throws Error if a node has two labels.
std::vector<EvaluationResult> evaluate_labels(const Graph& graph, std::span<const Measure> measures,
                                              std::span<const NodeLabel> labels,
                                              const Context& context = {});

struct NoiseProtocol {
  unsigned runs = 10;
  double drop = 0.05;   ///< The share of the edges that the copy lacks.
  double jitter = 0.1;  ///< The copy's weights are multiplied by exp(jitter · a standard normal).
};

/// `overlap@10`: the share of a node's ten nearest that stay so in a noisy copy of the graph. For a
/// comparable measure also `hits@1` and `hits@10`: how often a node finds itself in the copy.
std::vector<EvaluationResult> evaluate_noise(const Graph& graph, std::span<const Measure> measures,
                                             const NoiseProtocol& protocol = {},
                                             const Context& context = {});

}  // namespace nodekin
