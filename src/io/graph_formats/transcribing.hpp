// Steps that several of the formats that declare their nodes have in common.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>

#include "io/parsed.hpp"
#include "io/scanner.hpp"

namespace nodekin::io {

/// Removes a count from the front of `line`, or fails saying that `what` was expected.
std::uint64_t take_count(const Input& input, std::string_view& line, std::string_view what);

[[noreturn]] void fail_node_number(const Input& input, std::string_view rest, std::uint64_t count);

/// Removes a number from 1 to `count` from the front of `line`, and returns it less 1.
inline Node take_node(const Input& input, std::string_view& line, std::uint64_t count) {
  std::size_t end = 0;
  while (end < line.size() && is_blank(line[end])) ++end;
  std::uint64_t number = 0;
  for (; end < line.size() && is_digit(line[end]) && number <= count; ++end) {
    number = number * 10 + (line[end] - '0');
  }
  if (number - 1 >= count || (end < line.size() && !is_blank(line[end]))) {
    fail_node_number(input, line, count);
  }
  line.remove_prefix(end);
  return static_cast<Node>(number - 1);
}

/// A cell of a dense matrix, where 0 is no record even under `--unweighted`.
void add_cell(const Input& input, Parsed& parsed, Pair ends, std::string_view cell);

/// Appends to `parsed` the records that `read` finds in `text`, in order. A long text is cut
/// between lines, and its pieces are read on several threads.
void read_in_pieces(const Input& input, std::string_view text, Parsed& parsed,
                    const std::function<void(std::string_view piece, Parsed& found)>& read);

/// Which of a file's graphs to read: the only one, or the one whose name or number `--member` is.
std::size_t choose_graph(const Input& input, std::span<const std::string_view> names);

}  // namespace nodekin::io
