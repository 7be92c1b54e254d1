// A header mistaken for an edge adds two nodes, and the reverse loses an edge, both in silence. So
// a row is a header only on evidence: known headings, or words above numbers or codes. A row that
// is merely odd is asked about once all have been read.
#include "io/delimited/sniffer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/wording.hpp"
#include "io/delimited/cells.hpp"
#include "io/delimited/dialect.hpp"
#include "io/delimited/headings.hpp"
#include "io/scanner.hpp"
#include "nodekin/columns.hpp"

namespace nodekin::io {
namespace {

constexpr std::size_t sample_bytes = std::size_t{1} << 18U;
constexpr std::size_t header_rows = 200;  // Rows that are searched for titles and a header.
constexpr std::size_t most_titles = 10;
constexpr std::size_t most_columns = 100;  // Columns that are searched for text above numbers.

using Sample = std::span<const TextRow>;

void take_top(Sniffed& sniffed, std::string_view text, const Input& input) {
  Rows rows(input, text, sniffed.dialect);
  std::size_t bytes = 0;
  while (sniffed.top.size() < sample_rows && (bytes < sample_bytes || sniffed.top.size() < 3)) {
    TextRow row;
    sniffed.whole = !rows.next(row);
    if (sniffed.whole) return;
    bytes += row.text.size();
    sniffed.top.push_back(std::move(row));
  }
}

std::string_view text_after(const TextRow& row, const Input& input) {
  return input.text.substr(row.text.data() + row.text.size() - input.text.data());
}

std::size_t filled(const TextRow& row) { return row.size() - std::ranges::count(row.cells, ""); }

std::size_t usual_width(Sample rows) {
  std::map<std::size_t, std::size_t, std::greater<>> counts;
  for (const TextRow& row : rows) ++counts[row.size()];
  return std::ranges::max_element(counts, {}, [](const auto& count) { return count.second; })
      ->first;
}

bool mostly_numeric(Sample rows, std::size_t column) {
  std::ptrdiff_t lead = 0;
  for (const TextRow& row : rows) {
    if (!is_missing(row[column])) lead += is_numeric(row[column]) ? 1 : -1;
  }
  return lead > 0;
}

bool text_above_numbers(const TextRow& row, Sample below, std::size_t column) {
  return !is_missing(row[column]) && !is_numeric(row[column]) && mostly_numeric(below, column);
}

// `n1 n2` above `n2 n3` is an edge, but `protein1 protein2` above other names is a header.
bool has_numbered_headings(const TextRow& row, Sample below, const Headings& headings) {
  const auto pairs = headings.numbered_ends();
  if (pairs.empty() || (below.empty() && headings.known() == 0)) return false;
  std::string stem = heading_key(row[pairs[0].source]);
  stem.pop_back();
  const auto in_series = [&](std::string_view cell) {
    const std::string key = heading_key(cell);
    return key.starts_with(stem) && key.size() > stem.size() &&
           (key.size() == stem.size() + 1 || to_count(key.substr(stem.size())));
  };
  return std::ranges::none_of(row.cells, is_numeric) &&
         std::ranges::none_of(below, [&](const TextRow& other) {
           return in_series(other[pairs[0].source]) || in_series(other[pairs[0].target]);
         });
}

bool is_named_header(const TextRow& row, Sample below) {
  const Headings headings(row.cells);
  const auto pairs = headings.named_ends();
  // A flow network may have a node called source, below a header that says so too.
  if (!pairs.empty() && !headings.find("source src from").empty()) return true;
  if (has_numbered_headings(row, below, headings)) return true;
  // Any other known word may be the name of a node, which would come again.
  const auto is_letter = [](std::string_view cell) {
    return cell.size() == 1 && !is_digit(cell[0]);
  };
  const bool lettered = !headings.lettered_ends().empty() && !below.empty() && row[0] != "a" &&
                        std::ranges::all_of(row.cells, is_letter) &&
                        std::ranges::none_of(below, [&](const TextRow& other) {
                          return std::ranges::any_of(other.cells, is_letter);
                        });
  const bool words = !pairs.empty() || (std::ranges::none_of(row.cells, is_numeric) &&
                                        (headings.known() >= 2 || lettered));
  return words && !comes_again(row, below);
}

// Known words, and not names that only look like a pair of headings, as BRCA1 and BRCA2 do.
bool has_known_words(const TextRow& row) {
  const Headings headings(row.cells);
  if (headings.known() >= 2 || !headings.lettered_ends().empty()) return true;
  if (const auto pairs = headings.numbered_ends(); !pairs.empty()) {
    std::string stem = heading_key(row[pairs[0].source]);
    stem.pop_back();
    const std::array<std::string_view, 1> word{stem};
    return stem == "v" || stem == "var" || Headings(word).known() == 1;
  }
  return !headings.named_ends().empty() && std::ranges::none_of(row[0], is_digit);
}

bool numbered_from(std::uint64_t next, Sample rows) {
  return rows.size() >= 2 &&
         std::ranges::all_of(rows, [&](const TextRow& row) { return to_count(row[0]) == next++; });
}

// R's write.table gives its column of row names no heading. They are quoted, or else 1, 2, 3; but
// beside numbers those could as well be a source, in a row whose weight has no heading.
bool lacks_row_name_heading(const TextRow& row, Sample below) {
  const auto longer = [&](const TextRow& other) { return other.size() == row.size() + 1; };
  const auto quoted = [](const TextRow& other) { return other.text.starts_with('"'); };
  if (below.empty() || !std::ranges::all_of(below, longer)) return false;
  return (quoted(row) && std::ranges::all_of(below, quoted)) ||
         (row.size() >= 2 && numbered_from(1, below) && !mostly_numeric(below, 1) &&
          !mostly_numeric(below, 2) && std::ranges::none_of(row.cells, is_numeric));
}

// The line that database shells and Markdown draw below a header.
bool is_rule(const TextRow& row) {
  return row.text.find_first_not_of("-=+:|, \t") == std::string_view::npos &&
         (row.text.find("---") != std::string_view::npos ||
          row.text.find("===") != std::string_view::npos);
}

// Whether a cell of the row is an end of some other edge.
bool recurs(const TextRow& row, std::size_t column, Sample below) {
  return std::ranges::any_of(below, [&](const TextRow& other) {
    return other.cells != row.cells && (other[0] == row[column] || other[1] == row[column]);
  });
}

// As in "compound,enzyme" above "C00031,EC2.7".
bool words_above_codes(const TextRow& row, Sample below) {
  const auto has_digit = [](std::string_view cell) { return std::ranges::any_of(cell, is_digit); };
  return below.size() >= 3 && row.size() >= 2 && std::ranges::none_of(row.cells, has_digit) &&
         std::ranges::all_of(below, [&](const TextRow& other) {
           return has_digit(other[0]) && has_digit(other[1]);
         });
}

// Whether the column repeats a few values, none of them rare, and the row has yet another.
bool word_above_categories(const TextRow& row, Sample below, std::size_t column) {
  std::map<std::string_view, std::size_t> counts;
  for (const TextRow& other : below) ++counts[other[column]];
  return below.size() >= 8 && !is_missing(row[column]) && !counts.contains(row[column]) &&
         !counts.contains("") && std::ranges::all_of(counts, [&](const auto& count) {
           return 10 * count.second > below.size() + 2;
         });
}

bool is_unnamed_header(const TextRow& row, Sample below) {
  if (below.empty()) return false;
  if (is_rule(below[0])) return true;
  const bool indexed = row[0].empty() && row.size() >= 3;
  if (counts_from_zero(std::span(row.cells).subspan(indexed ? 1 : 0))) {
    return indexed || std::ranges::none_of(below, [](const TextRow& other) {
             return is_numeric(other[0]) || is_numeric(other[1]);
           });
  }
  const bool all_text = std::ranges::none_of(row.cells, is_numeric);
  if (lacks_row_name_heading(row, below) || (indexed && all_text)) return true;
  // An edge with a bad weight is text above numbers too, but its ends come up again.
  if (recurs(row, 0, below) || recurs(row, 1, below) ||
      (!all_text && Headings(row.cells).known() == 0))
    return false;
  if (all_text && words_above_codes(row, below)) return true;
  for (std::size_t column = 0; column < std::min(row.size(), most_columns); ++column) {
    const bool word = all_text || Headings({&row.cells[column], 1}).known() == 1;
    if (word && text_above_numbers(row, below, column)) return true;
    if (all_text && column >= 2 && word_above_categories(row, below, column)) return true;
  }
  return false;
}

bool stands_apart(const TextRow& row, const Input& input) {
  std::string_view rest = text_after(row, input);
  take_line(rest);
  return take_line(rest).find_first_not_of(" \t,;") == std::string_view::npos;
}

// How many rows stand above a header with known names, if there is such a header.
std::optional<std::size_t> find_named_header(Sample top, const Input& input) {
  for (std::size_t index = 0; index < std::min(top.size(), most_titles); ++index) {
    const Sample below = top.subspan(index + 1);
    if (!is_named_header(top[index], below)) continue;
    const auto is_title = [&](const TextRow& row) {
      return filled(row) != filled(top[index]) || stands_apart(row, input) ||
             text_above_numbers(row, below, 0);
    };
    // A title may hold known words too, as "Flows from A to B" does.
    const bool titles_more = !below.empty() && filled(top[index]) != usual_width(below) &&
                             Headings(below[0].cells).known() >= 2;
    if (!titles_more && std::ranges::all_of(top.first(index), is_title)) return index;
  }
  return std::nullopt;
}

std::size_t count_titles(const Sniffed& sniffed, Sample top, const Input& input) {
  const std::size_t width = usual_width(top);
  std::size_t titles = 0;
  for (; width > 1 && titles < std::min(top.size() - 1, most_titles); ++titles) {
    const TextRow& row = top[titles];
    const Sample below = top.subspan(titles + 1);
    const bool prose = sniffed.dialect.separator == Dialect::blanks;
    // A lone number above columns of numbers is their count. A lone node has lost its partner.
    if (row.size() == 1 && (is_numeric(row[0]) ? prose : !recurs(row, 0, below))) continue;
    if (row.size() == width || lacks_row_name_heading(row, below)) break;
    const bool title = (prose && text_above_numbers(row, below, 0)) ||
                       (stands_apart(row, input) && (prose || row.size() < width));
    if (!title) break;
  }
  return titles;
}

// NumPy, SNAP and STRING put the header in the last comment.
std::vector<std::string_view> commented_header(const Sniffed& sniffed, const Input& input) {
  std::string_view last;
  for (std::string_view rest = sniffed.preamble; !rest.empty();) {
    if (const auto line = trimmed(take_line(rest)); !line.empty()) last = line;
  }
  last.remove_prefix(std::min(last.find_first_not_of("#%"), last.size()));
  TextRow row;
  if (last.find('"') != std::string_view::npos ||
      !Rows(input, trimmed(last), sniffed.dialect).next(row)) {
    return {};
  }
  const Headings headings(row.cells);
  // In a spreadsheet, # heads the row numbers.
  const bool numbered = row[0].empty() && std::ranges::none_of(row.cells, is_numeric);
  const bool fits = row.size() == sniffed.width() &&
                    (!headings.ends().empty() ||
                     (row.size() >= 2 && (numbered || headings.known() == row.size())));
  return fits ? row.cells : std::vector<std::string_view>();
}

// A header of unknown words above text is one if the options name its columns.
bool options_name_columns(const ReadOptions& options, const TextRow& row) {
  const auto names_one = [&](const std::string& given) {
    return !given.empty() && !to_count(trimmed(given)) &&
           !Headings(row.cells).find(heading_key(given)).empty();
  };
  return names_one(options.time_column) || std::ranges::any_of(options.columns, names_one);
}

}  // namespace

bool comes_again(const TextRow& row, std::span<const TextRow> below) {
  const std::set<std::string_view> cells(row.cells.begin(), row.cells.end());
  return std::ranges::any_of(below, [&](const TextRow& other) {
    return other.cells != row.cells && std::ranges::any_of(other.cells, [&](auto cell) {
             return !is_missing(cell) && cells.contains(cell);
           });
  });
}

const TextRow* find_late_header(const Sniffed& sniffed) {
  if (!Headings(sniffed.header).ends().empty()) return nullptr;
  const Sample rows = sniffed.sample();
  for (std::size_t index = 0; index + 1 < rows.size() && index < most_titles; ++index) {
    const TextRow& row = rows[index];
    const Sample below = rows.subspan(index + 1);
    if (row.cells != sniffed.header && has_known_words(row) && is_named_header(row, below) &&
        !comes_again(row, below)) {
      return &row;
    }
  }
  return nullptr;
}

bool counts_from_zero(std::span<const std::string_view> cells) {
  std::uint64_t expected = 0;
  return cells.size() >= 2 &&
         std::ranges::all_of(cells, [&](auto cell) { return to_count(cell) == expected++; });
}

std::size_t Sniffed::width() const {
  if (!header.empty()) return header.size();
  std::size_t longest = 0;
  for (const TextRow& row : sample()) longest = std::max(longest, row.size());
  return longest;
}

bool Sniffed::is_numeric_column(std::size_t column) const {
  return mostly_numeric(sample(), column);
}

bool Sniffed::counts_rows() const {
  return numbered_from(0, sample()) || numbered_from(1, sample());
}

std::string Sniffed::column_name(std::size_t column) const {
  return column < header.size() && !header[column].empty() ? in_quotes(header[column])
                                                           : fmt::format("column {}", column + 1);
}

std::vector<std::size_t> Sniffed::columns() const {
  std::vector<std::size_t> used;
  const std::size_t count = width();
  for (std::size_t column = 0; column < count; ++column) {
    const bool index = column == 0 && count >= 3 && !header.empty() &&
                       (header[0].empty() || header[0] == "Unnamed: 0");
    const bool vacant =
        !header.empty() && header[column].empty() &&
        std::ranges::all_of(sample(), [&](const TextRow& row) { return row[column].empty(); });
    if (!index && !vacant) used.push_back(column);
  }
  return used;
}

void Sniffed::set_header(bool present, const Input& input) {
  const TextRow& first = top[titles];
  data = titles + (present ? 1 : 0);
  header.clear();
  body =
      present ? text_after(first, input) : input.text.substr(first.text.data() - input.text.data());
  if (!present) return;
  if (data < top.size() && is_rule(top[data])) body = text_after(top[data++], input);
  if (lacks_row_name_heading(first, sample())) header.emplace_back();
  header.insert(header.end(), first.cells.begin(), first.cells.end());
}

Sniffed sniff(const Input& input, bool marked_names) {
  Sniffed sniffed;
  std::string_view text = input.text;
  const ReadOptions& options = input.options;
  for (auto left = options.skip_rows.value_or(0); left != 0 && !text.empty(); --left)
    take_line(text);
  sniffed.dialect = find_dialect(text, options.separator, marked_names);
  take_top(sniffed, text, input);
  if (sniffed.top.empty()) input.fail("there is nothing in it but comments and empty rows");
  sniffed.preamble = text.substr(0, sniffed.top[0].text.data() - text.data());

  const Sample top = Sample(sniffed.top).first(std::min(sniffed.top.size(), header_rows));
  const bool guess_titles = !options.skip_rows.has_value();
  const auto named =
      guess_titles && options.header != false ? find_named_header(top, input) : std::nullopt;
  if (guess_titles) sniffed.titles = named ? *named : count_titles(sniffed, top, input);
  const TextRow& first = top[sniffed.titles];
  const Sample below = top.subspan(sniffed.titles + 1);
  sniffed.header_is_known = options.header.has_value();
  sniffed.set_header(options.header.value_or(named || is_named_header(first, below) ||
                                             is_unnamed_header(first, below) ||
                                             options_name_columns(options, first)),
                     input);
  if (sniffed.header.empty()) {
    if (!sniffed.header_is_known) sniffed.header = commented_header(sniffed, input);
  } else if (sniffed.dialect.separator != Dialect::blanks && !sniffed.is_numeric_column(0)) {
    // Below a header, a full row is data even if a name in it starts with # or %.
    sniffed.dialect.marked_names = true;
    sniffed.top.resize(sniffed.data);
    take_top(sniffed, sniffed.body, input);
  }
  return sniffed;
}

}  // namespace nodekin::io
