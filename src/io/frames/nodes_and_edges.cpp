// A graph in memory that lists its nodes, as a sparse matrix or another library's graph does.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "io/frames/column_view.hpp"
#include "nodekin/columns.hpp"

namespace nodekin {
namespace io {
namespace {

void copy_nodes(std::span<const Node> from, Buffer<Node>& to, const Context& context) {
  to.resize(from.size());
  parallel_for(context, from.size(), 16 * frame_rows_per_chunk, [&](Chunk chunk) {
    std::copy(from.data() + chunk.begin, from.data() + chunk.end, to.data() + chunk.begin);
  });
}

void take_sources(const Input& input, const NodesAndEdges& given, Buffer<Node>& sources) {
  const auto* offsets = std::get_if<Integers>(&given.sources);
  if (offsets == nullptr) return copy_nodes(std::get<0>(given.sources), sources, input.context);
  sources.resize(given.targets.size());
  if (offsets->empty() || offsets->front() != 0 || !std::ranges::is_sorted(*offsets) ||
      static_cast<std::size_t>(offsets->back()) != sources.size()) {
    input.fail("the row offsets do not ascend from 0 to the number of entries");
  }
  parallel_each(input.context, offsets->size() - 1, 1024, [&](std::size_t row) {
    std::fill(sources.data() + (*offsets)[row], sources.data() + (*offsets)[row + 1], row);
  });
}

void check_sides(const Input& input, const Parsed& parsed) {
  const Records& records = parsed.records;
  parallel_each(serial(input.context), records.sources.size(), 16 * frame_rows_per_chunk,
                [&](std::size_t record) {
                  const Node source = records.sources[record];
                  const Node target = records.targets[record];
                  if (parsed.sides.at(source) != parsed.sides.at(target)) return;
                  input.fail(fmt::format("the edge from {} to {} stays on one side; leave out {}",
                                         in_quotes(parsed.ids[source]),
                                         in_quotes(parsed.ids[target]), option("two-mode")));
                });
}

Parsed parse_nodes_and_edges(const Input& input, const NodesAndEdges& given) {
  Parsed parsed{.sides = {given.sides.begin(), given.sides.end()}, .remarks = given.remarks};
  const ColumnView ids(given.ids);
  parallel_each(serial(input.context), ids.size(), frame_rows_per_chunk,
                [&](std::size_t node) { parsed.ids.push_back(ids.text(node)); });
  Records& records = parsed.records;
  records.direction = given.direction;
  records.undirected_if_mirrored = given.undirected_if_mirrored;
  take_sources(input, given, records.sources);
  copy_nodes(given.targets, records.targets, input.context);
  const std::size_t count = records.targets.size();
  if (records.sources.size() != count ||
      (given.weights && ColumnView(*given.weights).size() != count) ||
      (!given.sides.empty() && given.sides.size() != ids.size())) {
    input.fail("the arrays of its nodes or edges differ in length");
  }
  if (given.weights && !input.options.build.unweighted) {
    std::tie(records.weights, parsed.skipped) =
        to_weights(input, ColumnView(*given.weights), [](std::size_t) { return false; });
  }
  if (parsed.skipped != 0) {
    drop_rows(
        count, [&](std::size_t row) { return std::isnan(records.weights[row]); }, records.sources,
        records.targets, records.weights);
  }
  if (!parsed.sides.empty()) check_sides(input, parsed);
  return parsed;
}

}  // namespace
}  // namespace io

Graph read_nodes_and_edges(const NodesAndEdges& given, const ReadOptions& options,
                           const Context& context) {
  const io::Input input{{}, given.name, options, context};
  return io::build_from_memory(input, io::parse_nodes_and_edges(input, given));
}

}  // namespace nodekin
