// A cut after a line end is right unless it falls inside quotes. If every piece has an even number
// of quotes, none does. Otherwise one thread walks the rows to find where they end.
#include "io/delimited/pieces.hpp"

#include <algorithm>
#include <atomic>
#include <cstdint>

#include "core/parallel.hpp"
#include "io/scanner.hpp"

namespace nodekin::io {
namespace {

constexpr std::size_t piece_bytes = std::size_t{1} << 18U;

// A counter of one byte lets the compiler test and add a whole vector of letters at a time.
template <class Test>
std::size_t count_places(std::size_t size, const Test& test) {
  constexpr std::size_t stretch = 240;
  std::size_t total = 0;
  for (std::size_t start = 0; start < size; start += stretch) {
    const std::size_t end = std::min(size, start + stretch);
    std::uint8_t count = 0;
    for (std::size_t place = start; place < end; ++place) count += test(place);
    total += count;
  }
  return total;
}

std::size_t count_letter(std::string_view text, char letter) {
  text.remove_prefix(std::min(text.find(letter), text.size()));
  return count_places(text.size(), [=](std::size_t place) -> std::uint8_t {
    return static_cast<std::uint8_t>(text[place] == letter);
  });
}

std::size_t count_lines(std::string_view text) {
  const std::size_t lines = count_letter(text, '\n') + (text.back() == '\n' ? 0 : 1);
  if (text.find('\r') == std::string_view::npos) return lines;
  return lines + count_places(text.size() - 1, [=](std::size_t place) -> std::uint8_t {
           return static_cast<std::uint8_t>(text[place] == '\r') &
                  static_cast<std::uint8_t>(text[place + 1] != '\n');
         });
}

std::vector<Piece> cut_at_line_ends(std::string_view text) {
  std::vector<Piece> pieces;
  while (!text.empty()) {
    std::string_view beyond = text.substr(std::min(text.size(), piece_bytes));
    take_line(beyond);
    pieces.push_back({text.substr(0, text.size() - beyond.size())});
    text.remove_prefix(pieces.back().text.size());
  }
  return pieces;
}

std::vector<Piece> cut_at_row_ends(const Input& input, const Sniffed& sniffed) {
  std::vector<Piece> pieces(1);
  std::string_view start = sniffed.body;
  Rows rows(input, sniffed.body, sniffed.dialect);
  for (TextRow row; rows.next(row);) {
    ++pieces.back().most_rows;
    pieces.back().text = start.substr(0, start.size() - rows.rest().size());
    if (pieces.back().text.size() >= piece_bytes) {
      start = rows.rest();
      pieces.emplace_back();
    }
  }
  return pieces;
}

}  // namespace

std::vector<Piece> cut_into_pieces(const Input& input, const Sniffed& sniffed) {
  std::vector<Piece> pieces = cut_at_line_ends(sniffed.body);
  std::atomic<bool> open_quote = false;
  parallel_each(input.context, pieces.size(), 8, [&](std::size_t index) {
    const std::string_view text = pieces[index].text;
    if (count_letter(text, '"') % 2 != 0) open_quote = true;
    pieces[index].most_rows = count_lines(text);
  });
  if (open_quote) pieces = cut_at_row_ends(input, sniffed);
  std::size_t rows = 0;
  for (Piece& piece : pieces) {
    piece.first_row = rows;
    rows += piece.most_rows;
  }
  return pieces;
}

}  // namespace nodekin::io
