// One metric over several graphs: the table of networks × measures, and its rank tests.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/wording.hpp"
#include "eval/baselines.hpp"
#include "eval/significance.hpp"
#include "eval/statistics.hpp"
#include "nodekin/error.hpp"
#include "nodekin/evaluate.hpp"

namespace nodekin {
namespace {

constexpr double empty_cell = std::numeric_limits<double>::quiet_NaN();

// Appends the name if it is new.
std::size_t place_among(std::vector<std::string>& names, const std::string& name) {
  const std::size_t place = std::ranges::find(names, name) - names.begin();
  if (place == names.size()) names.push_back(name);
  return place;
}

struct MeansByGraph {
  MeansByGraph(const Table& summary, std::string_view metric) {
    const auto& graph_of = cells_of<std::vector<std::string>>(summary, "graph");
    const auto& measure_of = cells_of<std::vector<std::string>>(summary, "measure");
    const auto& metric_of = cells_of<std::vector<std::string>>(summary, "metric");
    const auto& mean_in = cells_of<Buffer<double>>(summary, "mean");
    std::vector<std::string> metrics;
    for (std::size_t row = 0; row < summary.rows(); ++row) {
      place_among(metrics, metric_of[row]);
      // Chance is last everywhere, and would make any test of all the measures significant.
      if (metric_of[row] != metric || measure_of[row] == chance_baseline().label) continue;
      const std::size_t graph = place_among(graphs, graph_of[row]);
      const std::size_t measure = place_among(measures, measure_of[row]);
      columns.resize(measures.size());
      for (std::vector<double>& column : columns) column.resize(graphs.size(), empty_cell);
      if (!std::isnan(columns[measure][graph])) {
        throw Error(fmt::format("{} is evaluated twice on {}; give each graph its own name",
                                printable(measure_of[row]), in_quotes(graph_of[row])));
      }
      columns[measure][graph] = mean_in[row];
    }
    if (graphs.empty()) {
      throw UsageError(fmt::format("there is no metric {} among {}", in_quotes(metric),
                                   fmt::join(metrics, ", ")));
    }
    for (std::size_t measure = 0; measure < measures.size(); ++measure) {
      const auto is_empty = [](double mean) { return std::isnan(mean); };
      if (std::ranges::none_of(columns[measure], is_empty)) complete.push_back(measure);
    }
  }

  // For each graph, the complete measures' means, negated so that the best has rank 1.
  [[nodiscard]] std::vector<std::vector<double>> blocks() const {
    std::vector<std::vector<double>> all(graphs.size());
    for (std::size_t graph = 0; graph < graphs.size(); ++graph) {
      for (const std::size_t measure : complete) all[graph].push_back(-columns[measure][graph]);
    }
    return all;
  }

  std::vector<std::string> graphs;
  std::vector<std::string> measures;
  std::vector<std::vector<double>> columns;  // For each measure, its mean on each graph.
  std::vector<std::size_t> complete;         // The measures that have one on every graph.
};

}  // namespace

Table network_table(const Table& summary, std::string_view metric) {
  MeansByGraph means(summary, metric);
  std::vector<double> rank_sums(means.complete.size());
  for (const std::vector<double>& block : means.blocks()) {
    std::ranges::transform(mean_ranks(block), rank_sums, rank_sums.begin(), std::plus());
  }
  std::vector<std::string> rows = means.graphs;
  rows.insert(rows.end(), {"mean", "mean rank"});
  Table table{{{"graph", rows}}};
  for (std::size_t measure = 0; measure < means.measures.size(); ++measure) {
    const std::vector<double>& column = means.columns[measure];
    const std::size_t place = std::ranges::find(means.complete, measure) - means.complete.begin();
    Buffer<double> cells(column.begin(), column.end());
    cells.push_back(mean_of(column));
    cells.push_back(place == rank_sums.size()
                        ? empty_cell
                        : rank_sums[place] / static_cast<double>(column.size()));
    table.columns.push_back({means.measures[measure], std::move(cells)});
  }
  return table;
}

Table rank_tests(const Table& summary, std::string_view metric) {
  const MeansByGraph means(summary, metric);
  if (means.graphs.size() < 2 || means.complete.size() < 2) {
    throw UsageError(fmt::format("the tests need two graphs, and two measures that have {} on each",
                                 printable(metric)));
  }
  const TestResult overall = friedman_test(means.blocks());
  std::vector<std::string> tests{"friedman"};
  std::vector<std::string> measures{""};
  std::vector<std::string> rivals{""};
  Buffer<double> differences{empty_cell};
  Buffer<double> statistics{overall.statistic};
  Buffer<double> p_values{overall.p_value};
  for (const std::size_t ours : means.complete) {
    for (const std::size_t theirs : means.complete) {
      if (theirs <= ours) continue;
      std::vector<double> gaps(means.graphs.size());
      std::ranges::transform(means.columns[ours], means.columns[theirs], gaps.begin(),
                             std::minus());
      const TestResult result = wilcoxon_test(gaps);
      tests.emplace_back("wilcoxon");
      measures.push_back(means.measures[ours]);
      rivals.push_back(means.measures[theirs]);
      differences.push_back(mean_of(gaps));
      statistics.push_back(result.statistic);
      p_values.push_back(result.p_value);
    }
  }
  Buffer<double> adjusted{empty_cell};
  std::ranges::copy(holm_adjusted(std::span(p_values).subspan(1)), std::back_inserter(adjusted));
  return {{{"test", tests},
           {"measure", measures},
           {"rival", rivals},
           {"difference", differences},
           {"statistic", statistics},
           {"p", p_values},
           {"p_holm", adjusted}}};
}

}  // namespace nodekin
