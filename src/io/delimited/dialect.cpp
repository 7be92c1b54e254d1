// The separator is the mark that most lines hold outside quotes. Blanks come last, since names have
// spaces far more often than numbers have commas.
#include "io/delimited/dialect.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>
#include <string>
#include <vector>

#include "core/wording.hpp"
#include "io/scanner.hpp"
#include "nodekin/error.hpp"

namespace nodekin::io {
namespace {

constexpr std::size_t sample_lines = 200;
constexpr std::size_t sample_bytes = std::size_t{1} << 20U;
constexpr std::size_t npos = std::string_view::npos;

using Sample = std::vector<std::string>;

// Whether the line's second word is a hashtag, which no comment starts with.
bool names_a_hashtag(std::string_view line) {
  constexpr std::string_view separators = " \t,;|";
  const std::size_t first_end = line.find_first_of(separators);
  const std::size_t second = line.find_first_not_of(separators, first_end);
  if (second == npos || second + 1 == line.size() || line.find_first_not_of("#%") >= first_end) {
    return false;
  }
  return line[second] == '#' && line[second + 1] != '#' && !is_blank(line[second + 1]);
}

// The line with a letter for each quotation, and without a closing dictionary or comment.
std::string outline(std::string_view line) {
  if (line.ends_with('}')) line = line.substr(0, std::min(line.find("{'"), line.find("{\"")));
  std::string kept;
  for (std::size_t place = 0; place < line.size(); ++place) {
    const std::size_t close = line[place] == '"' ? line.find('"', place + 1) : npos;
    if (close != npos) {
      kept += 'q';
      place = close;
    } else if (line[place] != '\t' || !(kept.ends_with(',') || kept.ends_with(';'))) {
      kept += line[place];
    }
  }
  return kept;
}

std::vector<std::string_view> words(std::string_view line) {
  std::vector<std::string_view> all;
  for (auto word = take_word(line); !word.empty(); word = take_word(line)) all.push_back(word);
  return all;
}

// Columns lined up with several tabs, or parted by tabs here and spaces there.
bool tabs_are_blanks(const Sample& lines) {
  std::set<std::size_t> word_counts;
  std::set<std::size_t> tab_counts;
  std::set<char> before_last;
  bool aligned = false;
  bool numbers = true;
  bool weights = true;
  for (const std::string_view line : lines) {
    const auto all = words(line.substr(0, line.find(" # ")));
    if (all.size() < 2) return false;
    word_counts.insert(all.size());
    tab_counts.insert(std::ranges::count(line, '\t'));
    before_last.insert(*(all.back().data() - 1));
    aligned = aligned || (line.find("\t\t") != npos && line.find("\t\t") == line.find('\t'));
    numbers = numbers && std::ranges::all_of(all, [](auto word) { return !!to_number(word); });
    weights = weights && to_number(all.back());
  }
  const bool spaced = *tab_counts.begin() + 1 < *word_counts.begin();
  return word_counts.size() == 1 && (tab_counts.size() > 1 || aligned || (numbers && spaced) ||
                                     (weights && before_last.size() > 1));
}

// As in `a b 0,5`.
bool commas_are_decimal(const Sample& lines) {
  return std::ranges::all_of(lines, [](const std::string& line) {
    const auto all = words(line);
    return std::ranges::all_of(all, [&](std::string_view word) {
      const std::size_t comma = word.find(',');
      return comma == npos ||
             (all.size() >= 3 && word.data() > all[1].data() && comma != 0 &&
              comma + 1 != word.size() && word.find_first_not_of("0123456789,.+-eE") == npos);
    });
  });
}

// As in `a,b,x;y`, but not in `a;b;0,5` or `Smith, J;Jones, K`.
bool commas_outnumber_semicolons(const Sample& lines) {
  return std::ranges::all_of(lines, [](const std::string& line) {
    return std::ranges::count(line, ',') > std::ranges::count(line, ';') && line.find(", ") == npos;
  });
}

char find_separator(const Sample& lines) {
  const auto holding = [&](char mark) {
    return static_cast<std::size_t>(std::ranges::count_if(
        lines, [&](const std::string& line) { return line.find(mark) != npos; }));
  };
  const char best = std::ranges::max({'\t', ';', ',', '|'}, {}, holding);
  if (holding(best) == 0 || 2 * holding(best) < lines.size()) return Dialect::blanks;
  if (best == '\t' && tabs_are_blanks(lines)) return Dialect::blanks;
  if (best == ',' && commas_are_decimal(lines)) return Dialect::blanks;
  if (best == ';' && commas_outnumber_semicolons(lines)) return ',';
  // Bars inside ids, as in `sp|P1|A sp|P2|B`.
  const auto barred_words = [](const std::string& line) {
    const auto all = words(line);
    return all.size() >= 2 && std::ranges::count(all[0], '|') == std::ranges::count(all[1], '|') &&
           all[0].find('|') < all[0].size() - 1;
  };
  return best == '|' && std::ranges::all_of(lines, barred_words) ? Dialect::blanks : best;
}

bool is_colon_separated(const std::string& line) {
  return line.find("::") != npos && line.find_first_not_of("0123456789.:") == npos;
}

char named_separator(std::string_view name) {
  constexpr std::array<std::pair<std::string_view, char>, 6> names{{{"tab", '\t'},
                                                                    {"\\t", '\t'},
                                                                    {"space", Dialect::blanks},
                                                                    {"comma", ','},
                                                                    {"semicolon", ';'},
                                                                    {"::", ':'}}};
  for (const auto& [word, letter] : names) {
    if (name == word) return letter;
  }
  if (name.size() == 1 && name[0] != '"' && !is_line_end(name[0])) return name[0];
  throw UsageError(fmt::format("{} takes one character, or tab, space, comma or semicolon, not {}",
                               option("separator"), in_quotes(name)));
}

}  // namespace

Dialect find_dialect(std::string_view& text, std::string_view separator, bool marked_names) {
  Dialect dialect{.marked_names = marked_names};
  std::string_view rest = text;
  if (const auto line = take_line(rest); line.size() == 5 && line.starts_with("sep=")) {
    text = rest;
    dialect.separator = line[4];
    if (separator.empty()) return dialect;
  }

  std::vector<std::string_view> top;
  std::size_t plain = 0;
  for (rest = text.substr(0, sample_bytes); !rest.empty() && plain < sample_lines;) {
    const std::string_view line = trimmed(take_line(rest));
    if (line.empty()) continue;
    top.push_back(line);
    plain += is_comment_mark(line[0]) ? 0 : 1;
  }
  dialect.marked_names = marked_names || std::ranges::any_of(top, names_a_hashtag);
  if (!separator.empty()) {
    dialect.separator = named_separator(separator);
    dialect.doubled = separator == "::";
    return dialect;
  }
  Sample lines;
  for (const std::string_view line : top) {
    if (!dialect.is_comment(line)) lines.push_back(outline(line));
  }
  dialect.doubled = !lines.empty() && std::ranges::all_of(lines, is_colon_separated);
  dialect.separator = dialect.doubled ? ':' : find_separator(lines);
  return dialect;
}

}  // namespace nodekin::io
