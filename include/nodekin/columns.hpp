// Graphs from data in memory: a data frame of edges, or declared nodes and edges.
//
// Columns are chosen and cells are read by the rules of delimited text, so a frame and its CSV file
// give the same graph. Nothing here owns its data, which must outlive the call that takes it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "nodekin/read.hpp"

namespace nodekin {

/// Strings laid end to end, as in Arrow's large string arrays.
struct Strings {
  std::span<const std::uint64_t> offsets;  ///< One more than there are strings.
  std::string_view bytes;
};

/// A NaN or an empty string is a missing value.
struct DataColumn {
  std::variant<std::span<const std::int64_t>, std::span<const double>, Strings> values;
  /// If there are any, the column is dictionary-encoded: row i holds `values[codes[i]]`.
  std::span<const std::uint32_t> codes;
};

struct DataFrame {
  std::string name;                 ///< For messages.
  std::vector<std::string> header;  ///< A heading for each column, or none.
  std::vector<DataColumn> columns;
};

/// How many of a table's first rows decide what its columns hold.
constexpr std::size_t sample_rows = 1000;

/// Positions of columns, from 0.
struct ColumnRoles {
  std::size_t source = 0;
  std::size_t target = 1;
  std::optional<std::size_t> weight;
  std::optional<std::size_t> time;
  std::vector<std::size_t> others;  ///< Further columns that are read, such as Gephi's Type.
  bool two_mode = false;            ///< Whether the headings name two kinds of node.
};

/// Reads a frame of edges in two steps, so that a caller converts only the columns that are used.
class FrameReader {
 public:
  /// Chooses the columns. `head` needs only the first `sample_rows` rows.
  FrameReader(const DataFrame& head, const ReadOptions& options = {}, const Context& context = {});

  [[nodiscard]] ColumnRoles roles() const;
  /// `columns` stand as in the head. Those without a role may be empty. `release` is called once
  /// they are no longer needed, so that their owner can free them before the graph is built.
  [[nodiscard]] Graph read(std::span<const DataColumn> columns, const Context& context = {},
                           const std::function<void()>& release = {}) const;

 private:
  struct State;
  std::shared_ptr<const State> state_;
};

/// Which columns hold the two ends, in a frame of pairs of `graph`'s nodes.
ColumnRoles choose_pair_columns(const DataFrame& head, const Graph& graph,
                                const Context& context = {});

/// A graph that lists its nodes, as a sparse matrix or another library's graph does.
struct NodesAndEdges {
  std::string name;                     ///< For messages.
  DataColumn ids;                       ///< In node order, and distinct on each side.
  std::span<const std::uint8_t> sides;  ///< 0 for left and 1 for right; empty unless two-mode.
  /// The edges' sources as positions in `ids`, or the row offsets of a CSR matrix.
  std::variant<std::span<const Node>, std::span<const std::int64_t>> sources;
  std::span<const Node> targets;
  std::optional<DataColumn> weights;
  Direction direction = Direction::unstated;
  bool undirected_if_mirrored = false;  ///< As in `Records`.
  std::vector<std::string> remarks;     ///< Clauses for the summary.
};

Graph read_nodes_and_edges(const NodesAndEdges& given, const ReadOptions& options = {},
                           const Context& context = {});

}  // namespace nodekin
