// METIS graphs, after the manual by Karypis: a line of sizes, then each node's neighbours.
//
// The format has no marker and looks like an edge list, so it is detected by three checks: there is
// a line for each node, there are two entries for each edge, and each entry u→v has its v→u. The
// last check uses an additive hash, in which the two entries cancel.
#include <fmt/format.h>

#include <bit>

#include "core/random.hpp"
#include "core/wording.hpp"
#include "io/graph_formats/common.hpp"
#include "io/graph_formats/parsers.hpp"
#include "nodekin/error.hpp"

namespace nodekin::io {
namespace {

struct MetisHeader {
  std::string_view line;
  std::uint64_t nodes = 0;
  std::uint64_t edges = 0;
  std::uint64_t node_values = 0;  // Sizes and weights of a node, before its neighbours.
  bool weighted = false;
};

// `nodes edges [format [constraints]]`, where the digits of the format say whether there are node
// sizes, node weights and edge weights.
std::optional<MetisHeader> take_metis_header(Lines& lines) {
  std::string_view line = lines.next_content("%").value_or("");
  MetisHeader header{line};
  const auto optional_count = [&] { return line.empty() ? 0 : to_count(take_word(line)); };
  const auto nodes = to_count(take_word(line));
  const auto edges = to_count(take_word(line));
  const auto format = optional_count();
  const auto constraints = optional_count();
  if (!nodes || !edges || !format || !constraints || !line.empty()) return std::nullopt;
  if (*format > 111 || *format % 10 > 1 || *format / 10 % 10 > 1) return std::nullopt;
  header.nodes = *nodes;
  header.edges = *edges;
  header.weighted = *format % 10 == 1;
  header.node_values = *format / 100;
  if (*format / 10 % 10 == 1) header.node_values += std::max<std::uint64_t>(*constraints, 1);
  return header;
}

struct EntryTotals {
  std::uint64_t entries = 0;
  std::uint64_t loops = 0;
  std::uint64_t unmatched = 0;

  void add(Node source, Node target, double weight) {
    ++entries;
    loops += source == target ? 1 : 0;
    const auto [low, high] = std::minmax(source, target);
    const std::uint64_t hash =
        mix_bits(mix_bits(std::uint64_t{low} << 32U | high) + std::bit_cast<std::uint64_t>(weight));
    if (source != target) unmatched += source < target ? hash : -hash;
  }
};

void read_metis_row(const Input& input, const MetisHeader& header, Node source,
                    std::string_view line, EntryTotals& totals, Parsed& parsed) {
  for (std::uint64_t value = 0; value < header.node_values; ++value) {
    take_count(input, line, "the node's size or weight");
  }
  while (!line.empty()) {
    const Node target = take_node(input, line, header.nodes);
    const auto weight = header.weighted ? input.weight(take_word(line)) : 1;
    totals.add(source, target, weight.value_or(0));
    if (target < source) continue;
    if (header.weighted) {
      parsed.add(source, target, weight);
    } else {
      parsed.add(source, target);
    }
  }
}

// Stops as soon as the file has more than its header declares, as an edge list soon does.
Parsed read_metis_rows(const Input& input, const MetisHeader& header, Lines lines) {
  input.require_size(header.line, header.nodes, header.edges);
  const auto fail = [&](std::string_view place, std::string_view fault) {
    input.fail(place, fmt::format("the METIS header declares {} and {}, but {}; if this is an "
                                  "edge list, give {}",
                                  counted(header.nodes, "node"), counted(header.edges, "edge"),
                                  fault, option("from", "edgelist")));
  };
  Parsed parsed;
  parsed.records.direction = Direction::undirected;
  EntryTotals totals;
  std::uint64_t source = 0;
  while (const auto whole = lines.next()) {
    const std::string_view line = trimmed(*whole);
    if (line.starts_with('%') || (line.empty() && source == header.nodes)) continue;
    if (source == header.nodes) fail(line, "there are more lines");
    read_metis_row(input, header, source++, line, totals, parsed);
    if (totals.entries > 2 * header.edges) fail(line, "there are more edges");
  }
  // The format forbids loops. Writers that emit them count each as either one entry or two.
  if (totals.entries != 2 * header.edges && totals.entries + totals.loops != 2 * header.edges) {
    fail(header.line, fmt::format("the lines list {}, which is not two for each edge",
                                  counted(totals.entries, "neighbour")));
  }
  if (totals.unmatched != 0) fail(header.line, "some edge is not listed alike at both its ends");
  // Editors drop the empty lines of isolated nodes from the end, so those may be missing.
  return parsed;
}

// Whether the first lines all have as many words as the header, as an edge list's do.
bool is_rectangular(const MetisHeader& header, Lines lines) {
  const auto words_in = [](std::string_view line) {
    std::size_t words = 0;
    while (!take_word(line).empty()) ++words;
    return words;
  };
  const std::size_t width = words_in(header.line);
  for (int row = 0; row < 1000; ++row) {
    const auto line = lines.next_content("%#");
    if (line && words_in(*line) != width) return false;
  }
  return true;
}

bool is_consistent(const Input& input, const MetisHeader& header, const Lines& lines) {
  if (header.edges == 0 || std::max(header.nodes, header.edges) > input.text.size()) return false;
  try {
    read_metis_rows(input, header, lines);
    return true;
  } catch (const Interrupted&) {
    throw;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

bool sniff_metis(const Input& input) {
  const std::string extension = input.extension();
  if (extension == "metis" || extension == "mgraph") return true;
  Lines lines(input.text, input.context);
  const auto header = take_metis_header(lines);
  if (!header) return false;
  const bool like_edge_list = is_rectangular(*header, lines);
  // Edge lists are called .graph too, but a damaged METIS file must not be read as one.
  if (extension == "graph") return !like_edge_list || is_consistent(input, *header, lines);
  if (!is_consistent(input, *header, lines)) return false;
  if (like_edge_list) {
    throw Error(
        {Code::ambiguous_input,
         fmt::format("{}: this reads both as METIS and as an edge list; give {} or {}",
                     printable(input.name), option("from", "metis"), option("from", "edgelist"))});
  }
  return true;
}

Parsed parse_metis(const Input& input) {
  Lines lines(input.text, input.context);
  const auto header = take_metis_header(lines);
  if (!header) input.fail("expected a METIS header, 'nodes edges [format [constraints]]', first");
  Parsed parsed = read_metis_rows(input, *header, lines);
  parsed.ids = numbered_names(header->nodes, input.context);
  return parsed;
}

}  // namespace nodekin::io
