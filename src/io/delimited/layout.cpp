#include "io/delimited/layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "core/wording.hpp"
#include "io/delimited/cells.hpp"
#include "io/delimited/other_shapes.hpp"
#include "io/listing.hpp"
#include "io/scanner.hpp"
#include "nodekin/error.hpp"

namespace nodekin::io {
namespace {

constexpr std::size_t most_listed = 20;

using Columns = std::vector<std::size_t>;

std::string name_all(const Sniffed& sniffed, const Columns& columns) {
  return listing(columns.size(), most_listed,
                 [&](std::size_t index) { return sniffed.column_name(columns[index]); });
}

// The column as it can be pasted into a shell: by name if that is plain, else by number.
std::string option_value(const Sniffed& sniffed, std::size_t column) {
  if (column >= sniffed.header.size()) return std::to_string(column + 1);
  const std::string heading = lower_case(sniffed.header[column]);
  const bool plain =
      !heading.empty() && !is_digit(heading[0]) &&
      heading.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_.") == std::string::npos &&
      std::ranges::count(sniffed.header, sniffed.header[column]) == 1;
  return plain ? std::string(sniffed.header[column]) : std::to_string(column + 1);
}

std::size_t resolve(const Input& input, const Sniffed& sniffed, std::string_view given) {
  given = trimmed(given);
  if (const auto number = to_count(given)) {
    std::size_t width = sniffed.width();
    for (const TextRow& row : sniffed.sample()) width = std::max(width, row.size());
    if (*number >= 1 && *number <= width) return *number - 1;
  } else {
    auto found = std::ranges::find(sniffed.header, given);
    if (found == sniffed.header.end()) {
      found = std::ranges::find(sniffed.header, heading_key(given), heading_key);
    }
    const auto longer = [&](const TextRow& row) { return row.size() == sniffed.width() + 1; };
    if (found != sniffed.header.end() && sniffed.counts_rows() &&
        std::ranges::all_of(sniffed.sample(), longer)) {
      input.fail(
          "the header is one name short, so the first column may hold R's row names; choose the "
          "columns by number, as in --columns 2,3");
    }
    if (found != sniffed.header.end()) return found - sniffed.header.begin();
  }
  input.fail(fmt::format("there is no column {}; {}", in_quotes(given), list_columns(sniffed)));
}

// KONECT opens with "% sym|asym|bip ..." and SNAP with "# Directed graph ...". SNAP says so of its
// undirected graphs too, and lists them both ways. Returns whether the file is KONECT's.
bool read_preamble(std::string_view preamble, Layout& layout) {
  while (!preamble.empty()) {
    const std::string line = lower_case(trimmed(take_line(preamble)));
    if (line.empty()) continue;
    const std::string_view comment = trimmed(std::string_view(line).substr(1));
    std::string_view words = comment;
    const std::string_view first = take_word(words);
    if (line[0] == '%' && (first == "sym" || first == "asym" || first == "bip")) {
      layout.ends.direction = first == "asym" ? Direction::directed : Direction::undirected;
      layout.ends.two_mode = first == "bip";
      return true;
    }
    if (comment.starts_with("undirected graph")) layout.ends.direction = Direction::undirected;
    if (comment.starts_with("directed graph")) {
      layout.ends.direction = Direction::directed;
      layout.undirected_if_mirrored = true;
    }
  }
  return false;
}

void adopt(Layout& layout, const Ends& ends) {
  const Direction stated = layout.ends.direction;
  const bool two_mode = layout.ends.two_mode || ends.two_mode;
  layout.ends = {ends.source, ends.target, stated == Direction::unstated ? ends.direction : stated,
                 two_mode};
}

void choose_as_asked(const Input& input, const Sniffed& sniffed, Layout& layout) {
  const auto& given = input.options.columns;
  if (given.size() != 2 && given.size() != 3) {
    throw UsageError("--columns takes SOURCE,TARGET or SOURCE,TARGET,WEIGHT");
  }
  layout.ends.source = resolve(input, sniffed, given[0]);
  layout.ends.target = resolve(input, sniffed, given[1]);
  if (given.size() == 3) layout.weight = resolve(input, sniffed, given[2]);
  if (layout.ends.source == layout.ends.target) {
    throw UsageError("--columns names one column as both source and target");
  }
  const Headings headings(sniffed.header);
  for (const Ends& ends : headings.named_ends()) {
    if (std::minmax(ends.source, ends.target) ==
        std::minmax(layout.ends.source, layout.ends.target)) {
      adopt(layout, {layout.ends.source, layout.ends.target, ends.direction, ends.two_mode});
    }
  }
  const Columns times = headings.times();
  if (!layout.time && times.size() == 1 && times[0] != layout.weight &&
      times[0] != layout.ends.source && times[0] != layout.ends.target) {
    layout.time = times[0];
  }
}

[[noreturn]] void ask_for_columns(const Input& input, const Sniffed& sniffed,
                                  std::string_view problem, const Layout& guess) {
  std::string option = fmt::format("--columns {},{}", option_value(sniffed, guess.ends.source),
                                   option_value(sniffed, guess.ends.target));
  if (guess.weight) option += "," + option_value(sniffed, *guess.weight);
  if (guess.time) option += " --time " + option_value(sniffed, *guess.time);
  input.fail(
      fmt::format("{}; {}.\nChoose them, for example: {}", problem, list_columns(sniffed), option));
}

void choose_by_name(const Input& input, const Sniffed& sniffed, Layout& layout) {
  const Headings headings(sniffed.header);
  const auto pairs = headings.ends();
  const Columns times = layout.time ? Columns{*layout.time} : headings.times();
  Columns weights = headings.weights();
  if (!times.empty()) layout.time = times[0];
  std::erase(weights, layout.time);
  if (!weights.empty()) layout.weight = weights[0];

  Columns spare = sniffed.columns();
  const bool narrow = spare.size() <= 3;
  std::erase_if(
      spare, [&](std::size_t column) { return column == layout.weight || column == layout.time; });
  const Columns labels = headings.identifiers();
  const bool by_position = narrow && (!pairs.empty() || !starts_with_other_column(sniffed, spare));
  if (!by_position && pairs.empty() && spare.size() <= most_listed) {
    // Only for the example in an error: the likeliest ends are columns of names.
    std::ranges::sort(spare, {}, [&](std::size_t column) {
      return std::tuple(std::ranges::count(labels, column), sniffed.is_numeric_column(column),
                        column);
    });
  }
  if (!pairs.empty()) {
    adopt(layout, pairs[0]);
  } else if (spare.size() >= 2) {
    if (headings.reversed({spare[0], spare[1]})) std::swap(spare[0], spare[1]);
    adopt(layout, {spare[0], spare[1]});
  }
  if (pairs.empty() && spare.size() < 2) {
    input.fail("an edge needs a column for each of its two ends; " + list_columns(sniffed));
  }
  if (pairs.size() > 1 || (pairs.empty() && !by_position)) {
    ask_for_columns(input, sniffed, "it is not clear which columns are the ends of an edge",
                    layout);
  }
  if (weights.size() > 1 && !input.options.build.unweighted) {
    ask_for_columns(input, sniffed, name_all(sniffed, weights) + " could each be the weight",
                    layout);
  }
  if (times.size() > 1) {
    ask_for_columns(input, sniffed, name_all(sniffed, times) + " could each be the time", layout);
  }

  std::erase_if(spare, [&](std::size_t column) {
    return column == layout.ends.source || column == layout.ends.target ||
           std::ranges::count(labels, column) != 0 || (column == 0 && sniffed.counts_rows());
  });
  if (by_position && !layout.weight && !spare.empty() && sniffed.is_numeric_column(spare[0])) {
    const bool dates = std::ranges::any_of(sniffed.sample(), [&](const TextRow& row) {
      return to_time(row[spare[0]]) && !to_number(row[spare[0]]);
    });
    if (!dates) layout.weight = spare[0];
  }
}

void choose_by_position(const Input& input, const Sniffed& sniffed, bool konect, Layout& layout) {
  const std::size_t width = sniffed.width();
  // MovieLens's older files have no header: user, film, rating, time.
  const bool ratings = width == 4 && (sniffed.dialect.doubled || input.name == "u.data" ||
                                      input.name.ends_with("/u.data"));
  layout.ends.two_mode = layout.ends.two_mode || ratings;
  if (!layout.time && width >= 4 && (konect || ratings)) layout.time = 3;
  Columns spare;
  for (std::size_t column = 0; column < width && spare.size() < 3; ++column) {
    if (column != layout.time) spare.push_back(column);
  }
  if (spare.size() >= 2) adopt(layout, {spare[0], spare[1]});
  if (spare.size() == 3) layout.weight = spare[2];
}

std::optional<std::size_t> find_type_column(const Sniffed& sniffed) {
  for (const std::size_t column : Headings(sniffed.header).find("type")) {
    const bool states = std::ranges::any_of(sniffed.sample(), [&](const TextRow& row) {
      const std::string type = lower_case(row[column]);
      return type == "directed" || type == "undirected";
    });
    if (states) return column;
  }
  return std::nullopt;
}

// Unknown words above text, or pandas' 0,1 above numbers, cannot be told from an edge.
bool could_be_header(const Sniffed& sniffed, const Layout& layout) {
  const TextRow& first = sniffed.sample()[0];
  return !is_numeric(first[layout.ends.source]) ||
         (sniffed.dialect.is_csv() && counts_from_zero(first.cells));
}

void describe(const Sniffed& sniffed, Layout& layout) {
  if (sniffed.titles != 0)
    layout.remarks.push_back(counted(sniffed.titles, "title row") + " skipped");
  if (!sniffed.header.empty() || layout.time) {
    std::string roles = fmt::format("from {} to {}", sniffed.column_name(layout.ends.source),
                                    sniffed.column_name(layout.ends.target));
    if (layout.weight) roles += ", weight " + sniffed.column_name(*layout.weight);
    if (layout.time) roles += ", time " + sniffed.column_name(*layout.time);
    layout.remarks.push_back(roles);
  }
  if (sniffed.header.empty() && could_be_header(sniffed, layout)) {
    layout.remarks.push_back(
        fmt::format("no header: {} is an edge",
                    in_quotes(fmt::format("{} {}", sniffed.sample()[0][layout.ends.source],
                                          sniffed.sample()[0][layout.ends.target]))));
  }
  Columns ignored = sniffed.columns();
  std::erase_if(ignored, [&](std::size_t column) {
    return column == layout.ends.source || column == layout.ends.target ||
           column == layout.weight || column == layout.time || column == layout.type;
  });
  if (!ignored.empty()) layout.remarks.push_back(name_all(sniffed, ignored) + " ignored");
}

}  // namespace

bool starts_with_other_column(const Sniffed& sniffed, std::span<const std::size_t> columns) {
  if (columns.size() != 3) return false;
  const auto numeric = [&](std::size_t place) { return sniffed.is_numeric_column(columns[place]); };
  const Headings headings(sniffed.header);
  return (numeric(0) && !numeric(1) && !numeric(2)) ||
         (numeric(1) == numeric(2) && std::ranges::count(headings.identifiers(), columns[0]) != 0);
}

std::string list_columns(const Sniffed& sniffed) {
  if (sniffed.header.empty()) {
    return fmt::format("it has {} and no header", counted(sniffed.width(), "column"));
  }
  return "the columns are " + name_all(sniffed, sniffed.columns());
}

Layout find_layout(const Input& input, const Sniffed& sniffed) {
  const ReadOptions& options = input.options;
  Layout layout;
  const bool konect = read_preamble(sniffed.preamble, layout);
  if (!options.time_column.empty()) layout.time = resolve(input, sniffed, options.time_column);
  if (!options.columns.empty()) {
    choose_as_asked(input, sniffed, layout);
  } else if (sniffed.header.size() >= 2) {
    choose_by_name(input, sniffed, layout);
  } else {
    if (options.format.empty() && !konect) refuse_other_shapes(input, sniffed);
    choose_by_position(input, sniffed, konect, layout);
  }
  if (options.columns.empty() && (!sniffed.header.empty() || sniffed.width() <= 3)) {
    layout.most_cells = sniffed.width();
  }
  if (options.build.unweighted) layout.weight.reset();
  layout.dictionary =
      layout.weight && std::ranges::any_of(sniffed.sample(), [&](const TextRow& row) {
        return row[*layout.weight].starts_with('{');
      });
  layout.type = find_type_column(sniffed);
  describe(sniffed, layout);
  return layout;
}

}  // namespace nodekin::io
