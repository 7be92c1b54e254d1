#include "nodekin/overview.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>

#include "core/parallel.hpp"

namespace nodekin {
namespace {

using Texts = std::vector<std::string>;

struct MeasureRow {
  std::string graph;
  std::string measure;
  double first_mean;
  std::map<std::string, std::string> cells;
};

template <class Cells>
const Cells& cells_of(const Table& table, std::string_view name) {
  return std::get<Cells>(std::ranges::find(table.columns, name, &Column::name)->cells);
}

// Average precision on a large graph is far below 0.001.
std::string rounded(double mean, double deviation) {
  const int decimals =
      mean > 0 ? std::max(3, 1 - static_cast<int>(std::floor(std::log10(mean)))) : 3;
  return std::isnan(deviation) ? fmt::format("{:.{}f}", mean, decimals)
                               : fmt::format("{0:.{2}f} ±{1:.{2}f}", mean, deviation, decimals);
}

}  // namespace

Table overview(const Table& summary, const Context& context) {
  const auto& graphs = cells_of<Texts>(summary, "graph");
  const auto& measures = cells_of<Texts>(summary, "measure");
  const auto& metrics = cells_of<Texts>(summary, "metric");
  const auto& means = cells_of<Buffer<double>>(summary, "mean");
  const auto& deviations = cells_of<Buffer<double>>(summary, "sd");
  std::vector<MeasureRow> rows;
  Texts headings;
  for (std::size_t index = 0; index < summary.rows(); ++index) {
    if (rows.empty() || rows.back().graph != graphs[index] ||
        rows.back().measure != measures[index]) {
      rows.push_back({graphs[index], measures[index], means[index]});
    }
    rows.back().cells[metrics[index]] = rounded(means[index], deviations[index]);
    if (std::ranges::count(headings, metrics[index]) == 0) headings.push_back(metrics[index]);
  }
  for (auto first = rows.begin(); first != rows.end();) {
    const auto last = std::find_if(
        first, rows.end(), [&](const MeasureRow& row) { return row.graph != first->graph; });
    std::ranges::stable_sort(first, last, std::greater(), &MeasureRow::first_mean);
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
  note(context, fmt::format("best first{}; {} gives every digit and the protocol",
                            spread ? ", as the mean ± the standard deviation of the runs" : "",
                            option("format", "tsv")));
  return table;
}

}  // namespace nodekin
