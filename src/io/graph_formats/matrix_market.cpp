// Matrix Market, after NIST's specification: a sparse or dense matrix, read as an adjacency.
//
// Row i and column j make the arc i → j. A symmetric matrix is undirected, and one that is not
// square is two-mode. The declared number of entries is checked, which catches a file cut short.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "io/delimited/plain_row.hpp"
#include "io/graph_formats/common.hpp"
#include "io/graph_formats/parsers.hpp"

namespace nodekin::io {
namespace {

enum class Symmetry : std::uint8_t { general, symmetric, skew };

struct MtxHeader {
  bool dense = false;
  bool pattern = false;
  Symmetry symmetry = Symmetry::general;
  std::uint64_t rows = 0;
  std::uint64_t columns = 0;
  std::uint64_t entries = 0;
  std::string_view size_line;

  // The node of the first column.
  [[nodiscard]] Node first_column() const { return rows == columns ? 0 : rows; }
};

// What follows %%MatrixMarket. The Network Repository writes it with one percent sign.
std::optional<std::string_view> take_banner(Lines& lines) {
  while (auto line = lines.next_content()) {
    const std::size_t marks = std::min(line->find_first_not_of("%#"), line->size());
    if (marks == 0) break;
    line->remove_prefix(marks);
    if (is_word(take_word(*line), "matrixmarket")) return line;
  }
  return std::nullopt;
}

MtxHeader read_banner(const Input& input, std::string_view banner) {
  const auto take_choice = [&](std::initializer_list<std::string_view> choices) {
    const std::string_view word = take_word(banner);
    for (const std::string_view choice : choices) {
      if (is_word(word, choice)) return choice;
    }
    input.fail(word,
               fmt::format("expected {} in the banner, but found {}",
                           fmt::join(choices.begin(), choices.end(), " or "), in_quotes(word)));
  };
  take_choice({"matrix"});
  MtxHeader header;
  header.dense = take_choice({"coordinate", "array"}) == "array";
  const std::string_view field =
      take_choice({"real", "double", "integer", "unsigned-integer", "pattern", "complex"});
  header.pattern = field == "pattern";
  if (field == "complex" && (header.dense || !input.options.build.unweighted)) {
    input.fail(banner, "complex entries are not weights; " + option("unweighted") +
                           " reads a sparse matrix's pattern");
  }
  const std::string_view symmetry =
      take_choice({"general", "symmetric", "skew-symmetric", "hermitian"});
  if (symmetry != "general") {
    header.symmetry = symmetry == "skew-symmetric" ? Symmetry::skew : Symmetry::symmetric;
  }
  return header;
}

MtxHeader read_mtx_header(const Input& input, Lines& lines) {
  const auto banner = take_banner(lines);
  if (!banner) {
    input.fail("there is no %%MatrixMarket banner; add it, or give " + option("from", "edgelist") +
               " if the first row is an edge and not the size");
  }
  MtxHeader header = read_banner(input, *banner);
  std::string_view line = header.size_line = lines.next_content("%#").value_or(lines.rest());
  header.rows = take_count(input, line, "the number of rows");
  header.columns = take_count(input, line, "the number of columns");
  if (!header.dense) header.entries = take_count(input, line, "the number of entries");
  if (header.symmetry != Symmetry::general && header.rows != header.columns) {
    input.fail(line, "a symmetric matrix must be square");
  }
  // Each dimension is checked alone first, so that their sum cannot overflow.
  input.require_size(line, std::max(header.rows, header.columns), 0);
  input.require_size(line, header.first_column() + header.columns, header.entries);
  if (header.dense) {
    const std::uint64_t side = header.rows + (header.symmetry == Symmetry::skew ? -1 : 1);
    header.entries = header.symmetry == Symmetry::general ? header.rows * header.columns
                                                          : header.rows * side / 2;
  }
  return header;
}

void check_entries(const Input& input, const MtxHeader& header, std::uint64_t found) {
  if (found == header.entries) return;
  input.fail(header.size_line, fmt::format("the size line declares {}, but the file has {}{}",
                                           counted(header.entries, "entry", "entries"), found,
                                           found < header.entries ? "; is it cut short?" : ""));
}

void read_entry(const Input& input, const MtxHeader& header, std::string_view line, Parsed& found) {
  if (line.empty() || line[0] == '%' || line[0] == '#') return;
  const Node row = take_node(input, line, header.rows);
  const Node column = header.first_column() + take_node(input, line, header.columns);
  if (input.options.build.unweighted || (header.pattern && line.empty())) {
    found.add(row, column);
  } else if (!header.pattern) {
    found.add(row, column, input.weight(trimmed(line)));
  } else {
    input.fail(line,
               "a pattern entry has a value; change 'pattern' to 'real' in the banner, or give " +
                   option("unweighted"));
  }
}

// Nearly every entry takes the edge lists' fast path.
void read_coordinates(const Input& input, const MtxHeader& header, std::string_view body,
                      Parsed& parsed) {
  const bool weighted = !header.pattern && !input.options.build.unweighted;
  const std::size_t room = std::min<std::size_t>(header.entries, body.size() / 4 + 1);
  parsed.records.sources.reserve(room);
  parsed.records.targets.reserve(room);
  if (weighted) parsed.records.weights.reserve(room);
  read_in_pieces(input, body, parsed, [&](std::string_view piece, Parsed& found) {
    const char* end = piece.data() + piece.size();
    const PlainRowReader plain(' ', weighted, end);
    for (PlainRow row; !piece.empty();) {
      const char* next = plain.read(end - piece.size(), row);
      // Subtracting 1 turns both 0 and `no_number` into an index that is out of range.
      const Node source = row.source.number - 1;
      const Node target = row.target.number - 1;
      if (next == nullptr || source >= header.rows || target >= header.columns) {
        read_entry(input, header, trimmed(take_line(piece)), found);
        continue;
      }
      found.records.sources.push_back(source);
      found.records.targets.push_back(header.first_column() + target);
      if (weighted) found.records.weights.push_back(row.weight);
      piece = {next, end};
    }
  });
  check_entries(input, header, parsed.records.sources.size() + parsed.skipped);
}

// Column by column, and from the diagonal down unless the matrix is general.
void read_array(const Input& input, const MtxHeader& header, Lines& lines, Parsed& parsed) {
  const auto top_of = [&](Node column) -> Node {
    if (header.symmetry == Symmetry::general) return 0;
    return header.symmetry == Symmetry::skew ? column + 1 : column;
  };
  Node column = 0;
  Node row = top_of(0);
  std::uint64_t found = 0;
  while (auto line = lines.next_content("%#")) {
    while (!line->empty()) {
      const std::string_view cell = take_word(*line);
      if (found++ >= header.entries) continue;
      add_cell(input, parsed, {row, header.first_column() + column}, cell);
      if (++row == header.rows) row = top_of(++column);
    }
  }
  check_entries(input, header, found);
}

void number_nodes(const Input& input, const MtxHeader& header, Parsed& parsed) {
  parsed.ids = numbered_names(header.rows, input.context);
  if (header.rows == header.columns) return;
  const Names columns = numbered_names(header.columns, input.context);
  parallel_each(serial(input.context), columns.size(), 65536,
                [&](std::size_t column) { parsed.ids.push_back(columns[column]); });
  parsed.set_sides(header.rows);
}

}  // namespace

// Without its banner, an .mtx file's size line would pass for an edge.
bool sniff_matrix_market(const Input& input) {
  Lines lines(input.text, input.context);
  return take_banner(lines) || input.extension() == "mtx";
}

Parsed parse_matrix_market(const Input& input) {
  Lines lines(input.text, input.context);
  const MtxHeader header = read_mtx_header(input, lines);
  Parsed parsed;
  if (header.dense) {
    read_array(input, header, lines, parsed);
  } else {
    read_coordinates(input, header, lines.rest(), parsed);
  }
  number_nodes(input, header, parsed);

  const bool undirected = header.symmetry == Symmetry::symmetric || header.rows != header.columns;
  parsed.records.direction = undirected ? Direction::undirected : Direction::directed;
  // SciPy writes a large symmetric matrix as `general`.
  parsed.records.undirected_if_mirrored = header.symmetry == Symmetry::general;
  // The triangle that is not stored matters if it differs, or if rows and columns are two sides.
  if (header.symmetry == Symmetry::skew ||
      (header.symmetry == Symmetry::symmetric && input.options.two_mode == true)) {
    parallel_each(serial(input.context), parsed.records.sources.size(), 65536,
                  [&](std::size_t record) {
                    add_reverse(parsed.records, record, header.symmetry == Symmetry::skew ? -1 : 1);
                  });
  }
  return parsed;
}

}  // namespace nodekin::io
