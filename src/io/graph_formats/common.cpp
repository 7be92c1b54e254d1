#include "io/graph_formats/common.hpp"

#include <fmt/format.h>

#include <exception>
#include <utility>
#include <vector>

#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "io/listing.hpp"

namespace nodekin::io {
namespace {

[[noreturn]] void fail_expecting(const Input& input, std::string_view word, std::string_view what) {
  input.fail(word, fmt::format("expected {}, but found {}", what,
                               word.empty() ? "the end of the line" : in_quotes(word)));
}

// Empties `found` but keeps its space, which is still in the cache for the next piece.
void move_records(Parsed& found, Parsed& parsed) {
  Records& from = found.records;
  Records& to = parsed.records;
  if (!from.weights.empty() || !to.weights.empty()) {
    from.weights.resize(from.sources.size(), 1);
    to.weights.resize(to.sources.size(), 1);
  }
  const auto move = [](auto& values, auto& all) {
    all.resize(all.size() + values.size());
    std::ranges::copy_backward(values, all.end());
    values.clear();
  };
  move(from.sources, to.sources);
  move(from.targets, to.targets);
  move(from.weights, to.weights);
  parsed.skipped += std::exchange(found.skipped, 0);
}

}  // namespace

std::uint64_t take_count(const Input& input, std::string_view& line, std::string_view what) {
  const std::string_view word = take_word(line);
  const auto count = to_count(word);
  if (!count) fail_expecting(input, word, what);
  return *count;
}

void fail_node_number(const Input& input, std::string_view rest, std::uint64_t count) {
  fail_expecting(input, take_word(rest), fmt::format("a node number from 1 to {}", count));
}

void add_cell(const Input& input, Parsed& parsed, Pair ends, std::string_view cell) {
  if (cell == "0") return;
  const auto value = to_number(cell);
  if (value == 0) return;
  if (value == 1) {
    parsed.add(ends.source, ends.target);
  } else {
    parsed.add(ends.source, ends.target, input.weight(cell));
  }
}

void read_in_pieces(const Input& input, std::string_view text, Parsed& parsed,
                    const std::function<void(std::string_view piece, Parsed& found)>& read) {
  constexpr std::size_t piece_bytes = std::size_t{256} << 10U;
  if (text.size() <= piece_bytes) {
    read(text, parsed);
    return;
  }
  struct alignas(64) Piece {
    std::string_view text;
    Parsed found;
    std::exception_ptr failure;  // Kept, so that the first in the file is the one reported.
  };
  std::vector<Piece> pieces(std::size_t{8} * thread_count(input.context));
  while (!text.empty()) {
    for (Piece& piece : pieces) {
      piece.text = text.substr(0, text.find_first_of("\r\n", piece_bytes));
      text.remove_prefix(piece.text.size());
    }
    parallel_each(input.context, pieces.size(), 1, [&](std::size_t index) {
      try {
        read(pieces[index].text, pieces[index].found);
      } catch (const Error&) {
        pieces[index].failure = std::current_exception();
      }
    });
    for (Piece& piece : pieces) {
      if (piece.failure) std::rethrow_exception(piece.failure);
      move_records(piece.found, parsed);
    }
    input.require_size(text, parsed.ids.size(), parsed.records.sources.size());
  }
}

std::size_t choose_graph(const Input& input, std::span<const std::string_view> names) {
  if (names.empty()) input.fail("the file holds no graph");
  if (names.size() == 1) return 0;
  const std::string& member = input.options.member;
  if (!member.empty() && std::ranges::count(names, member) == 1) {
    return std::ranges::find(names, member) - names.begin();
  }
  if (const std::uint64_t number = to_count(member).value_or(0); number - 1 < names.size()) {
    return number - 1;
  }
  constexpr std::size_t most_listed = 20;
  const auto graph = [&](std::size_t index) {
    return fmt::format("{} {}", index + 1,
                       names[index].empty() ? "(no name)" : in_quotes(names[index]));
  };
  input.fail(fmt::format("the file holds {}: {}; choose one by number or name with {}",
                         counted(names.size(), "graph"), listing(names.size(), most_listed, graph),
                         option("member")));
}

}  // namespace nodekin::io
