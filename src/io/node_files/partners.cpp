#include "io/node_files/partners.hpp"

#include <algorithm>

#include "io/node_files/node_file.hpp"
#include "io/node_files/pair_columns.hpp"

namespace nodekin::io {

std::vector<Pair> read_partners(const std::string& path, const Graph& graph, const Graph& other,
                                const LookupOptions& options, const Context& context) {
  NodeResolver ours(graph, context);
  NodeResolver theirs(other, context);
  NodeFile file(path, options.encoding, context,
                ours.has_marked_names() || theirs.has_marked_names());
  const auto is_node = [&](std::string_view name) { return ours.peek(name) || theirs.peek(name); };
  file.settle_header(ours, graph, 1, std::ranges::none_of(file.first_row().cells, is_node));
  const Ends ends = find_pair_columns(file.input, file.sniffed, graph, is_node);
  const NodeCells sources = file.node_cells(graph, options, {ends.source}).at(0);
  std::vector<Pair> pairs;
  Rows rows = file.rows();
  for (TextRow row; rows.next(row);) {
    const auto source = file.find(ours, row, sources);
    const Scope scope =
        source && graph.two_mode() ? Scope{graph.node_set().sides[*source], true} : Scope();
    const auto target = file.find(theirs, row, {ends.target, scope});
    if (source && target) pairs.push_back({*source, *target});
  }
  ours.finish(options, file.input.name + ", in the first graph");
  theirs.finish(options, file.input.name + ", in the second graph");
  return pairs;
}

}  // namespace nodekin::io
