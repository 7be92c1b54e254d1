// Files of two nodes a row: bare pairs, links among pairs that are marked, and scored pairs.
#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "io/delimited/column_names.hpp"
#include "io/delimited/numbers.hpp"
#include "io/naming.hpp"
#include "io/node_files/link_rows.hpp"
#include "io/node_files/node_file.hpp"
#include "io/node_files/pair_columns.hpp"
#include "io/scanner.hpp"

namespace nodekin {

using namespace io;

namespace {

Ends pair_columns(NodeFile& file, const NodeResolver& resolver, const Graph& graph) {
  file.settle_header(resolver, graph, 2, false);
  return find_pair_columns(file.input, file.sniffed, graph,
                           [&](std::string_view name) { return resolver.peek(name).has_value(); });
}

// Calls `visit(pair, row)` for each row whose nodes are both known.
template <class Visit>
void for_each_pair(const NodeFile& file, NodeResolver& resolver, const LookupOptions& options,
                   const Ends& ends, const Visit& visit) {
  auto cells = file.node_cells(resolver.graph(), options, {ends.source, ends.target});
  Rows rows = file.rows();
  for (TextRow row; rows.next(row);) {
    const auto source = file.find(resolver, row, cells[0]);
    if (source && cells[0].side_column && !cells[1].scope.stated) {
      cells[1].scope.side = 1 - resolver.graph().node_set().sides[*source];
    }
    const auto target = file.find(resolver, row, cells[1]);
    if (source && target) visit(Pair{*source, *target}, row);
  }
}

// Without a header, the first column after both ends.
std::size_t first_spare(const Ends& ends) { return std::max(ends.source, ends.target) + 1; }

std::vector<std::size_t> spare_columns(const NodeFile& file, const Ends& ends) {
  std::vector<std::size_t> spare = file.sniffed.columns();
  std::erase_if(spare, [&](auto column) { return column == ends.source || column == ends.target; });
  return spare;
}

// The column that tells links from non-links: by its name, or as the only one of yes and no.
std::optional<std::size_t> mark_column(const NodeFile& file, const Ends& ends) {
  if (file.sniffed.header.empty()) return first_spare(ends);
  const auto named = file.column_named("label class y link edge exists weight");
  if (named && named != ends.source && named != ends.target) return named;
  const std::vector<std::size_t> spare = spare_columns(file, ends);
  if (spare.size() != 1 || file.column_named("id index time timestamp") == spare[0])
    return std::nullopt;
  const bool marks = std::ranges::all_of(file.sniffed.sample(), [&](const TextRow& row) {
    return says_no(row[spare[0]]) || says_yes(row[spare[0]]);
  });
  return marks ? std::optional(spare[0]) : std::nullopt;
}

std::size_t value_column(const NodeFile& file, const Ends& ends) {
  if (file.sniffed.header.empty()) return first_spare(ends);
  if (const auto column = file.column_named("divergence score")) return *column;
  const std::vector<std::size_t> spare = spare_columns(file, ends);
  // `score` heads a role measure's columns NAME and NAME.divergence.
  if (spare.size() == 2 && file.sniffed.header[spare[1]].ends_with(".divergence")) return spare[1];
  if (spare.size() == 1) return spare[0];
  file.input.fail(fmt::format("it is not clear which column holds the scores; {}.\nHead it score",
                              list_columns(file.sniffed)));
}

}  // namespace

std::vector<Pair> read_pairs(const std::string& path, const Graph& graph,
                             const LookupOptions& options, const Context& context) {
  NodeResolver resolver(graph, context, options.by_attribute);
  NodeFile file(path, options.encoding, context, resolver.has_marked_names());
  std::vector<Pair> pairs;
  for_each_pair(file, resolver, options, pair_columns(file, resolver, graph),
                [&](Pair pair, const TextRow&) { pairs.push_back(pair); });
  resolver.finish(options, file.input.name);
  return pairs;
}

LinkRows io::read_link_rows(const std::string& path, const Graph& graph,
                            const LookupOptions& options, const Context& context) {
  NodeResolver resolver(graph, context, options.by_attribute);
  NodeFile file(path, options.encoding, context, resolver.has_marked_names());
  const Ends ends = pair_columns(file, resolver, graph);
  const auto column = mark_column(file, ends);
  // Classifiers' labels may be 1 and -1, but a weight of -1 belongs to an edge.
  const bool classes = column && column == file.column_named("label class y");
  const auto is_link = [&](const TextRow& row) {
    return !column || !(says_no(row[*column]) || (classes && to_number(row[*column]) == -1));
  };
  LinkRows found;
  for_each_pair(file, resolver, options, ends, [&](Pair pair, const TextRow& row) {
    (is_link(row) ? found.links : found.non_links).push_back(pair);
  });
  resolver.finish(options, file.input.name);
  Rows rows = file.rows();
  for (TextRow row; rows.next(row);) found.unknown += is_link(row) ? 1 : 0;
  found.unknown -= found.links.size();
  return found;
}

std::vector<Pair> read_links(const std::string& path, const Graph& graph,
                             const LookupOptions& options, const Context& context) {
  return read_link_rows(path, graph, options, context).links;
}

ScoredPairs read_scored_pairs(const std::string& path, const Graph& graph,
                              const LookupOptions& options, const Context& context) {
  NodeResolver resolver(graph, context, options.by_attribute);
  NodeFile file(path, options.encoding, context, resolver.has_marked_names());
  const Ends ends = pair_columns(file, resolver, graph);
  const std::size_t column = value_column(file, ends);
  if (column >= file.sniffed.width()) file.input.fail("each row needs two nodes and a score");
  const auto read = [&](DecimalMark mark) {
    ScoredPairs scored;
    for_each_pair(file, resolver, options, ends, [&](Pair pair, const TextRow& row) {
      const auto value = read_number(file.input, row.text, row[column], mark);
      if (!value &&
          (!is_missing(row[column]) || lower_case(row[column]).find("inf") != std::string::npos)) {
        file.input.fail(row.text, fmt::format("the score {} is not a finite number; leave the cell "
                                              "empty for no score",
                                              in_quotes(row[column])));
      }
      scored.pairs.push_back(pair);
      scored.values.push_back(value.value_or(std::numeric_limits<double>::quiet_NaN()));
    });
    return scored;
  };
  ScoredPairs scored = with_decimal_mark(file.input, file.sniffed, column, column, read);
  if (!file.sniffed.header.empty()) scored.heading = file.sniffed.header[column];
  resolver.finish(options, file.input.name);
  return scored;
}

}  // namespace nodekin
