// What every graph parser takes and returns.
//
// A parser only transcribes: it keeps loops, repeats, zeros and negative weights, and ignores the
// options that override direction, modes or naming. All of that is settled once, after it.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "nodekin/read.hpp"

namespace nodekin::io {

/// One file's stretch of a text that was joined from several.
struct TextPart {
  std::string name;
  std::size_t offset = 0;  ///< Where it starts in the joined text.
  std::uint64_t line = 1;  ///< Where it starts in its file.
};

/// A whole file, unpacked, converted from `--encoding` and without a byte-order mark. The text is
/// not followed by a NUL, and may hold invalid UTF-8: node names are checked afterwards.
struct Input {
  std::string_view text;
  std::string name;  ///< The path, or `archive:member`.
  const ReadOptions& options;
  const Context& context;
  std::span<const TextPart> parts;

  /// In lower case, without the dot or a compression suffix: "graph" for `A.Graph.gz`.
  [[nodiscard]] std::string extension() const;

  /// The line, from 1, on which `place`, a view of `text`, starts.
  [[nodiscard]] std::uint64_t line_of(std::string_view place) const;
  /// The same for a message: "name:line", in the file that the place came from.
  [[nodiscard]] std::string where(std::string_view place) const;

  /// Throws Error "name: message".
  [[noreturn]] void fail(std::string_view message, Code code = Code::bad_input) const;
  /// Throws Error "name:line: message", for the line where `place`, a view of `text`, starts.
  [[noreturn]] void fail(std::string_view place, std::string_view message,
                         Code code = Code::bad_input) const;

  /// Refuses a size, declared at `place`, that is past the limits or cannot fit in memory.
  void require_size(std::string_view place, std::uint64_t nodes, std::uint64_t records) const;

  /// The weight written as `cell` at `place`: 1 under `--unweighted`. If it is no finite number,
  /// nothing under `--missing-weight skip`, and otherwise an error.
  [[nodiscard]] std::optional<double> weight(std::string_view cell, std::string_view place) const;
  [[nodiscard]] std::optional<double> weight(std::string_view cell) const {
    return weight(cell, cell);
  }
};

struct Parsed {
  Names ids;  ///< In node order. Unique on each side.
  /// One for each id, or none. Labels may repeat, or be empty where a node has none.
  Names labels;
  std::vector<std::uint8_t> sides;      ///< 0 for left and 1 for right; empty unless two-mode.
  std::vector<Attribute> attributes;    ///< Only from a parser that also sets any sides.
  Records records;                      ///< Their ends are positions in `ids`.
  std::uint64_t skipped = 0;            ///< Records left out for want of a weight.
  bool directed_if_reciprocal = false;  ///< As for `build_graph`.
  /// Clauses for the summary line, such as "3 relations pooled".
  std::vector<std::string> remarks;

  /// A record that states no weight. It counts as 1 if others do.
  void add(Node source, Node target);
  /// A record with the result of `Input::weight`. It is left out, and counted, if that is nothing.
  void add(Node source, Node target, std::optional<double> weight);
  /// Puts the first `left` ids on the left side, and the rest on the right.
  void set_sides(std::size_t left);
};

/// Appends the reverse of a record, with its weight times `sign`, unless it is a loop.
void add_reverse(Records& records, std::size_t record, double sign = 1);

/// States the direction from that of each record. Where arcs and edges mix, an edge becomes two
/// arcs, unless `--undirected` would then count it twice.
void state_direction(const Input& input, Parsed& parsed, std::span<const Direction> each);

/// The names "1" to "count".
Names numbered_names(std::uint64_t count, const Context& context);

}  // namespace nodekin::io
