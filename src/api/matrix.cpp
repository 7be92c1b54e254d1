// `matrix`: every score. A file is computed and written a block of rows at a time, so that memory
// stays small.
#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <iterator>
#include <utility>

#include "api/annotate.hpp"
#include "api/options.hpp"
#include "api/sides.hpp"
#include "core/memory.hpp"
#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "io/naming.hpp"
#include "nodekin/execute.hpp"

namespace nodekin::api {
namespace {

constexpr double most_cells = 1e10;
constexpr double cells_a_block = 1U << 22U;

ScoreMatrix shape_of(const Task& task) {
  return {nodes_or_all(task.request, "nodes", task.graph()),
          nodes_or_all(task.request, "among", task.graph())};
}

bool has_every_column(const Task& task, const ScoreMatrix& shape) {
  return shape.columns.size() == task.graph().nodes() && std::ranges::is_sorted(shape.columns);
}

Table row_names(const Task& task, std::span<const Node> rows) {
  return {{{"source", NodeColumn{task.graph(), {rows.begin(), rows.end()}}}}};
}

// Unlimited for a pipe or a device.
double free_space(const std::string& path) {
  namespace fs = std::filesystem;
  std::error_code error;
  const fs::path target = fs::weakly_canonical(fs::absolute(path, error), error);
  if (path.empty() || fs::is_other(path, error)) return std::numeric_limits<double>::infinity();
  return static_cast<double>(fs::space(target.parent_path(), error).available);
}

void refuse_too_large(const ScoreMatrix& shape, const Destination& destination) {
  const double cells =
      static_cast<double>(shape.rows.size()) * static_cast<double>(shape.columns.size());
  // In text a cell is at least a digit and a separator.
  const double bytes = cells * (destination.wants_npy() ? sizeof(double) : 2);
  const double space = free_space(destination.path());
  if (cells <= most_cells && bytes <= space) return;
  throw Error(fmt::format(
      "a matrix of {} and {} takes at least {}, {}; choose rows with {}, or list the best pairs "
      "with {}",
      counted(shape.rows.size(), "row"), counted(shape.columns.size(), "column"),
      size_in_words(bytes),
      cells > most_cells ? "and passes the limit of 10 billion cells"
                         : fmt::format("but the disk has {} free", size_in_words(space)),
      option("nodes"), command("similar")));
}

using TakeBlock = std::function<void(std::span<const Node> rows, std::span<const double> values)>;

// Calls `take` with each block's chosen columns, and once even if there are no rows.
void for_each_block(const Task& task, const ScoreMatrix& shape, bool with_progress,
                    const TakeBlock& take) {
  const Context& context = task.context;
  const Prepared prepared = task.prepare().at(0);
  const Node width = task.graph().nodes();
  const double cells = std::min(cells_a_block, memory_budget(context) / 64);
  // The threads share a block by rows. A table for people takes its widths from the first block,
  // so the size does not follow their number.
  const auto height = static_cast<std::size_t>(std::max(1.0, cells / std::max<Node>(width, 1)));
  const bool reports = context.on_progress && with_progress;
  Buffer<double> chosen;
  for (std::size_t begin = 0; begin == 0 || begin < shape.rows.size(); begin += height) {
    const auto rows =
        std::span(shape.rows).subspan(begin, std::min(height, shape.rows.size() - begin));
    if (reports && !rows.empty()) {
      context.on_progress("matrix",
                          static_cast<double>(begin) / static_cast<double>(shape.rows.size()));
    }
    const Buffer<double> scores = prepared.matrix(rows, silent(context));
    const bool limited = !has_every_column(task, shape);
    chosen.clear();
    for (std::size_t row = 0; limited && row < rows.size(); ++row) {
      for (const Node target : shape.columns) chosen.push_back(scores[(row * width) + target]);
    }
    timed(task.timings.write, [&] { take(rows, limited ? chosen : scores); });
  }
  if (reports) context.on_progress("matrix", 1);
}

Result run_matrix(const Task& task) {
  ScoreMatrix matrix = shape_of(task);
  if (has_every_column(task, matrix)) {
    matrix.values = task.prepare().at(0).matrix(matrix.rows, task.context);
    return {.table = row_names(task, matrix.rows), .matrix = std::move(matrix)};
  }
  const std::size_t cells = matrix.rows.size() * matrix.columns.size();
  require_memory(task.context, 8 * static_cast<double>(cells), "the matrix");
  matrix.values.reserve(cells);
  for_each_block(task, matrix, true, [&](auto /*rows*/, std::span<const double> values) {
    matrix.values.insert(matrix.values.end(), values.begin(), values.end());
  });
  return {.table = row_names(task, matrix.rows), .matrix = std::move(matrix)};
}

void stream_array(const Task& task, const ScoreMatrix& shape, Destination& destination) {
  NpyWriter writer(destination.output(), shape.rows.size(), shape.columns.size(),
                   silent(task.context));
  for_each_block(task, shape, true,
                 [&](auto /*rows*/, std::span<const double> values) { writer.write(values); });
  writer.finish();
  const auto order = [](const std::vector<Node>& nodes) {
    return std::ranges::is_sorted(nodes) ? "node order" : "the order given";
  };
  note(task.context,
       fmt::format("rows are in {} and columns in {}; a .tsv or .csv matrix names them",
                   order(shape.rows), order(shape.columns)));
}

void stream_labelled(const Task& task, const ScoreMatrix& shape, Destination& destination) {
  Names headings;
  for (const Node one : shape.columns) headings.push_back(task.graph().names()[one]);
  if (const auto shared = io::first_unfit(headings, task.context)) {
    throw Error(fmt::format(
        "each side has a node {}, so two columns would have that name; use {} "
        "or {}, or write an .npy array",
        in_quotes(*shared), option("target-side", "left"), option("target-side", "right")));
  }
  const auto is_heading = [&](const std::string& name) {
    return std::ranges::any_of(shape.columns,
                               [&](Node one) { return task.graph().names()[one] == name; });
  };
  TableWriter writer(destination.output(), destination.table_format(), silent(task.context));
  const std::size_t width = shape.columns.size();
  const auto write = [&](std::span<const Node> rows, std::span<const double> values) {
    Table table = row_names(task, rows);
    annotate(task.request, table);
    // Column names are keys in JSON, so the first ones must differ from every node's.
    for (Column& column : table.columns) {
      while (is_heading(column.name)) column.name += '_';
    }
    for (std::size_t place = 0; place < width; ++place) {
      Buffer<double> cells(rows.size());
      for (std::size_t row = 0; row < rows.size(); ++row)
        cells[row] = values[(row * width) + place];
      table.columns.push_back({std::string(headings[place]), std::move(cells)});
    }
    writer.write(table);
  };
  for_each_block(task, shape, !destination.output().is_terminal(), write);
  writer.finish();
}

}  // namespace

CommandDefinition matrix_command() {
  CommandDefinition definition{{.name = "matrix",
                                .summary = "Give every pair's score, as a matrix",
                                .example = "matrix routes.csv -m redd -o scores.npy",
                                .options = {measure_option("See " + command("measures"), true)},
                                .arguments = {"measure"},
                                .gives = Gives::matrix}};
  std::ranges::move(node_options(), std::back_inserter(definition.options));
  definition.options.push_back(target_side_option());
  definition.complete = [](Request& request, const Graph& graph, const Context&) {
    gather_nodes(request, graph);
  };
  definition.targets = Targets::by_measure;
  definition.run = run_matrix;
  definition.stream = [](const Task& task, Destination& destination) {
    const ScoreMatrix shape = shape_of(task);
    refuse_too_large(shape, destination);
    (destination.wants_npy() ? stream_array : stream_labelled)(task, shape, destination);
  };
  return definition;
}

}  // namespace nodekin::api
