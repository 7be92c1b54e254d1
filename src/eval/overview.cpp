#include "nodekin/overview.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <map>

#include "core/parallel.hpp"
#include "eval/statistics.hpp"

namespace nodekin {
namespace {

using Texts = std::vector<std::string>;

struct MeasureRow {
  std::string graph;
  std::string measure;
  std::vector<double> means;  // Of each heading.
  std::map<std::string, std::string> cells;
};

// The metrics of links that would make the table too wide to read.
bool is_detail(std::string_view metric) {
  constexpr std::array details{"degree_corrected_auc", "precision", "mrr", "hits@10", "left_out"};
  return metric.ends_with("_standard_error") || std::ranges::count(details, metric) != 0;
}

bool is_list_metric(std::string_view metric) {
  return metric.starts_with("precision@") || metric.starts_with("ndcg@") ||
         metric.starts_with("recall@");
}

// Average precision on a large graph is far below 0.001.
std::string rounded(double mean, double deviation) {
  const int decimals =
      mean > 0 ? std::max(3, 1 - static_cast<int>(std::floor(std::log10(mean)))) : 3;
  return std::isnan(deviation) ? fmt::format("{:.{}f}", mean, decimals)
                               : fmt::format("{0:.{2}f} ±{1:.{2}f}", mean, deviation, decimals);
}

}  // namespace

std::string first_metric(const Table& summary) {
  const auto& metrics = cells_of<Texts>(summary, "metric");
  const auto found = std::ranges::find_if(metrics, is_list_metric);
  if (found != metrics.end()) return *found;
  return metrics.empty() ? "" : metrics[0];
}

Table rounded_networks(Table networks) {
  for (Column& column : std::span(networks.columns).subspan(1)) {
    const auto& means = std::get<Buffer<double>>(column.cells);
    Texts cells(means.size());
    for (std::size_t row = 0; row < means.size(); ++row) {
      if (std::isnan(means[row])) continue;
      const bool is_rank = row + 1 == means.size();
      cells[row] = is_rank ? fmt::format("{:.2f}", means[row]) : rounded(means[row], NAN);
    }
    column.cells = std::move(cells);
  }
  return networks;
}

Table overview(const Table& summary, const Context& context) {
  const auto& graphs = cells_of<Texts>(summary, "graph");
  const auto& measures = cells_of<Texts>(summary, "measure");
  const auto& metrics = cells_of<Texts>(summary, "metric");
  const auto& means = cells_of<Buffer<double>>(summary, "mean");
  const auto& deviations = cells_of<Buffer<double>>(summary, "sd");
  std::vector<MeasureRow> rows;
  const bool for_links = std::ranges::count(metrics, "auc") != 0;
  Texts headings;
  for (const std::string& metric : metrics) {
    const bool hidden = for_links && is_detail(metric);
    if (!hidden && std::ranges::count(headings, metric) == 0) headings.push_back(metric);
  }
  // The first predictor may lack the metrics of lists, which the ranking goes by.
  std::ranges::stable_partition(headings, is_list_metric);
  for (std::size_t index = 0; index < summary.rows(); ++index) {
    if (for_links && is_detail(metrics[index])) continue;
    if (rows.empty() || rows.back().graph != graphs[index] ||
        rows.back().measure != measures[index]) {
      rows.push_back({graphs[index], measures[index]});
    }
    rows.back().cells[metrics[index]] = rounded(means[index], deviations[index]);
    const auto column = std::ranges::find(headings, metrics[index]) - headings.begin();
    rows.back().means.resize(headings.size(), -1);
    rows.back().means[column] = means[index];
  }
  for (auto first = rows.begin(); first != rows.end();) {
    const auto last = std::find_if(
        first, rows.end(), [&](const MeasureRow& row) { return row.graph != first->graph; });
    std::ranges::stable_sort(first, last, std::greater(), &MeasureRow::means);
    first = last;
  }

  Table table;
  const auto add = [&](const std::string& heading, const auto& cell) {
    Texts cells(rows.size());
    std::ranges::transform(rows, cells.begin(), cell);
    table.columns.push_back({heading, std::move(cells)});
  };
  if (std::ranges::adjacent_find(graphs, std::not_equal_to()) != graphs.end()) {
    add("graph", &MeasureRow::graph);
  }
  add("measure", &MeasureRow::measure);
  for (const std::string& metric : headings) {
    add(metric, [&](MeasureRow& row) { return row.cells[metric]; });
  }
  const bool spread = std::ranges::any_of(deviations, [](double sd) { return !std::isnan(sd); });
  note(context, fmt::format("best first{}; {} gives every metric, every digit and the protocol",
                            spread ? ", as the mean ± the standard deviation of the runs" : "",
                            option("format", "tsv")));
  return table;
}

}  // namespace nodekin
