#include "io/delimited/shape.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/wording.hpp"
#include "io/delimited/cells.hpp"
#include "io/question.hpp"
#include "io/scanner.hpp"

namespace nodekin::io {
namespace {

bool holds_counts(const TextRow& row) {
  return std::ranges::all_of(row.cells, [](auto cell) { return to_count(cell).has_value(); });
}

// Whether these are the rows of a square matrix with a zero diagonal, from column `first` on.
bool is_hollow_square(const Sniffed& sniffed, std::span<const TextRow> rows, std::size_t first) {
  const std::size_t size = sniffed.width() - first;
  return (sniffed.whole ? rows.size() == size : rows.size() <= size) &&
         std::ranges::all_of(rows,
                             [&](const TextRow& row) { return to_number(row[first++]) == 0; });
}

void ask_about_matrix(const Input& input, const Sniffed& sniffed) {
  const auto sample = sniffed.sample();
  const std::size_t width = sniffed.width();
  const std::string as_edges = option("from", "edgelist");
  if (width > 4 &&
      (is_hollow_square(sniffed, sample, 1) ||
       (counts_from_zero(sample[0].cells) && is_hollow_square(sniffed, sample.subspan(1), 0)))) {
    ask(input, sniffed,
        "this looks like a matrix with labels on one side only; save it with both or neither, or "
        "use " +
            as_edges);
  }
  if (sniffed.whole && sample.size() == 2 && width > 5 &&
      std::ranges::all_of(sample, holds_counts)) {
    ask(input, sniffed, "this looks like an edge a column; save it transposed, or use " + as_edges);
  }
  const bool square = sniffed.whole && sample.size() == width && sniffed.is_numeric_column(0);
  if ((square && (width > 4 || (width == 3 && is_hollow_square(sniffed, sample, 0)))) ||
      (width > 20 && sniffed.is_numeric_column(0))) {
    ask(input, sniffed, "this could be a matrix or an edge list",
        {option("from", "matrix"), as_edges});
  }
}

// A row may leave its last cells empty, but a visible separator then still marks them.
bool is_short(const TextRow& row, const Sniffed& sniffed, std::size_t width) {
  const char separator = sniffed.dialect.separator;
  return row.size() < width && (separator == Dialect::blanks ||
                                std::cmp_less(std::ranges::count(row.text, separator) + 1, width));
}

// Rows that lack only a weight are left to the rule for missing weights.
void ask_about_uneven_rows(const Input& input, const Profile& profile) {
  const Sniffed& sniffed = profile.sniffed;
  const std::size_t width = sniffed.width();
  const bool text = width > 2 && profile[2].type == CellType::text;
  if (!(text || (width > 3 && sniffed.dialect.separator == Dialect::blanks)) ||
      std::ranges::none_of(sniffed.sample(),
                           [&](const TextRow& row) { return is_short(row, sniffed, width); })) {
    return;
  }
  const auto has_digit = [](std::string_view cell) { return std::ranges::any_of(cell, is_digit); };
  const auto holds_ids = [&](std::size_t column) {
    return std::ranges::all_of(profile[column].values, has_digit);
  };
  // Words may be parts of names, which no option puts together again.
  std::vector<Offer> offers(has_relations(sniffed) ? 1 : 0, option("from", "sif"));
  if (sniffed.dialect.separator == '\t' || (holds_ids(0) && holds_ids(1))) {
    if (profile[2].is_number()) offers.push_back(option("columns", "1,2,3"));
    offers.push_back(option("columns", "1,2"));
    if (profile[2].type == profile[1].type) offers.push_back(option("from", "adjlist"));
  }
  ask(input, sniffed,
      fmt::format("the rows differ in length. If names hold spaces or the separator, quote them; "
                  "for neighbours by row use {}",
                  option("from", "adjlist")),
      offers);
}

std::uint64_t count_filled_lines(std::string_view text, const Context& context) {
  std::uint64_t count = 0;
  for (Lines lines(text, context); lines.next_content("#%");) ++count;
  return count;
}

// Some lists open with their numbers of nodes and edges, which would pass for one more edge. In a
// short list a loose match may be chance.
void ask_about_counts(const Input& input, const Sniffed& sniffed) {
  const TextRow& first = sniffed.sample()[0];
  const auto rest = sniffed.sample().subspan(1);
  if (first.size() < 2 || first.size() > 3 || !holds_counts(first) || rest.empty()) return;
  const std::uint64_t nodes =
      std::max(*to_count(first[0]), first.size() == 3 ? *to_count(first[1]) : 0);
  std::set<std::string_view> names;
  for (const TextRow& row : rest) {
    for (const std::size_t end : {0, 1}) {
      if (to_count(row[end]).value_or(0) > nodes) return;
      names.insert(row[end]);
    }
  }
  const bool other_width = std::ranges::count(rest, first.size(), &TextRow::size) == 0;
  const bool long_list = rest.size() >= 20;
  if (!other_width && !long_list && (rest.size() < 4 || names.size() != nodes)) return;
  const std::uint64_t rows = count_filled_lines(sniffed.body, input.context) - 1;
  const auto counts_edges = [&](std::string_view cell) {
    const std::uint64_t edges = *to_count(cell);
    return edges == rows || (long_list && (2 * edges == rows || edges == 2 * rows));
  };
  if (!counts_edges(first.cells.back()) && !(other_width && counts_edges(first[1]))) return;
  const std::string line = std::to_string(input.line_of(first.text));
  ask(input, sniffed, "the first row seems to count the nodes and edges",
      {option("skip-rows", line), option("from", "edgelist")});
}

// Cytoscape names an edge "A (pp) B", and has no column for either end.
void refuse_cytoscape_table(const Input& input, const Profile& profile) {
  const auto names = profile.headings.find("name sharedname");
  const auto relations = profile.headings.find("interaction sharedinteraction");
  if (names.empty() || relations.empty() || !profile.headings.ends().empty()) return;
  const TextRow& row = profile.sniffed.sample()[0];
  if (row[names[0]].find(fmt::format(" ({}) ", row[relations[0]])) == std::string_view::npos)
    return;
  input.fail(
      fmt::format("this is Cytoscape's table of edges, which has both ends in one cell; export "
                  "the network itself, as SIF, CX or GraphML, or choose the ends with {}",
                  option("columns")));
}

// A survey has a row for each person, and then friend1, friend2 and so on.
void ask_about_nominations(const Input& input, const Profile& profile) {
  const auto columns = profile.sniffed.columns();
  const auto numbered = profile.headings.numbered_ends();
  if (numbered.empty() || numbered[0].source == columns[0]) return;
  const ColumnProfile& first = profile[columns[0]];
  const auto names_others = [&](std::size_t column) {
    const Overlap common = profile.overlap(columns[0], column);
    return common.shared != 0 && common.loops < 0.5;
  };
  if (first.type != CellType::text || first.distinct() != profile.rows() ||
      !names_others(numbered[0].source) || !names_others(numbered[0].target)) {
    return;
  }
  const bool only_names =
      columns[0] == 0 && std::ranges::all_of(std::span(columns).subspan(1), names_others);
  ask(input, profile.sniffed,
      fmt::format("each row seems to hold a node and its neighbours, which {} reads if there is no "
                  "other column. For one pair of columns, use {}",
                  option("from", "adjlist"), option("columns")),
      std::vector<Offer>(only_names ? 1 : 0, option("from", "adjlist") + " " + option("header")));
}

void ask_about_titles(const Input& input, const Sniffed& sniffed) {
  if (input.options.skip_rows || sniffed.header_is_known) return;
  const TextRow* header = find_late_header(sniffed);
  if (header == nullptr) return;
  const std::uint64_t line = input.line_of(header->text);
  ask(input, sniffed, fmt::format("line {} could be the header, below a title, or an edge", line),
      {option("skip-rows", std::to_string(line - 1)),
       option(sniffed.header.empty() ? "no-header" : "header")});
}

// Whether blanks part the words of a name as well as the columns, as in "Ann Lee -> Bo Wu", or in
// "Ann Lee   Bo Wu" with its wider gap.
bool has_names_of_several_words(std::span<const TextRow> rows) {
  const auto is_arrow = [](std::string_view cell) {
    return cell == "->" || cell == "--" || cell == "-";
  };
  const auto has_late_arrow = [&](const TextRow& row) {
    const std::size_t place = std::ranges::find_if(row.cells, is_arrow) - row.cells.begin();
    return place >= 2 && place + 1 < row.size() && !is_numeric(row[place - 1]) &&
           !is_numeric(row[place + 1]) && !is_arrow(row[place + 1]);
  };
  const auto has_two_spaced_pairs = [](const TextRow& row) {
    const auto is_close = [&](std::size_t word) {
      return row.text.find(fmt::format("{} {}", row[word], row[word + 1])) != std::string::npos;
    };
    return row.size() >= 4 && std::ranges::none_of(std::span(row.cells).first(4), is_numeric) &&
           is_close(0) && !is_close(1) && is_close(2);
  };
  return std::ranges::all_of(rows, has_late_arrow) ||
         std::ranges::all_of(rows, has_two_spaced_pairs);
}

}  // namespace

void refuse_lists_in_cells(const Input& input, const Profile& profile, const Ends& ends) {
  constexpr std::string_view marks = ";,|";
  const auto is_node = [&](std::string_view name) {
    return std::ranges::binary_search(profile[ends.source].values, name) ||
           std::ranges::binary_search(profile[ends.target].values, name);
  };
  // Its first and last parts are nodes elsewhere, which those of "Smith, Jo" are not.
  const auto is_list = [&](std::string_view cell) {
    const std::size_t first = cell.find_first_of(marks);
    return first != std::string_view::npos && is_node(trimmed(cell.substr(0, first))) &&
           is_node(trimmed(cell.substr(cell.find_last_of(marks) + 1)));
  };
  for (const std::size_t column : {ends.source, ends.target}) {
    const auto& values = profile[column].values;
    const auto lists = std::ranges::count_if(values, is_list);
    if (lists < 2 || 10 * lists < std::ssize(values)) continue;
    ask(input, profile.sniffed,
        fmt::format("{} lists several nodes in a cell, such as {}. Give each pair its own row; if "
                    "that is one name, state the ends with {}",
                    profile.sniffed.column_name(column),
                    in_quotes(*std::ranges::find_if(values, is_list)), option("columns")));
  }
}

bool has_relations(const Sniffed& sniffed) {
  std::set<std::string_view> relations;
  std::size_t rows = 0;
  for (const TextRow& row : sniffed.sample()) {
    if (row.size() == 1) continue;
    if (row.size() == 2 || is_numeric(row[1])) return false;
    relations.insert(row[1]);
    ++rows;
  }
  return 2 * relations.size() <= rows;
}

void require_distinct_cells(const Input& input, const Sniffed& sniffed) {
  const TextRow& first = sniffed.top[sniffed.titles];
  const bool blanks = sniffed.dialect.separator == Dialect::blanks;
  if (sniffed.width() == 1 && first[0].find_first_of(",;\t") != std::string_view::npos &&
      first.text.starts_with('"')) {
    input.fail(first.text, "each row is one quoted cell; remove the quotes around the rows");
  }
  if (first[0].starts_with('(') && first[0].find(')') == std::string_view::npos) {
    input.fail(first.text,
               first.text.find(") (") != std::string_view::npos
                   ? "the names are tuples that hold spaces; rename the nodes, or save them "
                     "with tabs between them"
                   : "the row has tuples; remove the brackets, or quote a name that has them");
  }
  if (!blanks) return;
  constexpr std::string_view spaced_names =
      "the names hold spaces, as the gaps between them do; save the file with tabs or commas "
      "between them";
  const auto rows = sniffed.sample();
  for (const TextRow& row : rows) {
    if (row.size() > 3 && row.cells.back().starts_with('{') && !is_numeric(row[2]))
      input.fail(row.text, std::string(spaced_names));
  }
  if (sniffed.header.empty() && rows.size() >= 2 && has_names_of_several_words(rows))
    input.fail(rows[0].text, std::string(spaced_names));
}

void check_shape(const Input& input, const Profile& profile) {
  const Sniffed& sniffed = profile.sniffed;
  if (!input.options.columns.empty() || sniffed.sample().empty()) return;
  require_distinct_cells(input, sniffed);
  ask_about_titles(input, sniffed);
  if (!sniffed.header.empty()) {
    refuse_cytoscape_table(input, profile);
    if (input.options.format.empty()) ask_about_nominations(input, profile);
  }
  if (!input.options.format.empty() || !sniffed.header.empty()) return;
  const std::string_view middle = sniffed.sample()[0][1];
  if (middle == "->" || middle == "--") {
    Offer offer = option("columns", "1,3");
    if (middle == "->") offer.append(" ").append(option("directed"));
    ask(input, sniffed, "an arrow stands between the ends", {offer});
  }
  ask_about_counts(input, sniffed);
  ask_about_uneven_rows(input, profile);
  ask_about_matrix(input, sniffed);
}

}  // namespace nodekin::io
