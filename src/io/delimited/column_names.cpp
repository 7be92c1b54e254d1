#include "io/delimited/column_names.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/wording.hpp"
#include "io/listing.hpp"
#include "io/scanner.hpp"

namespace nodekin::io {
namespace {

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

}  // namespace

std::string name_all(const Sniffed& sniffed, std::span<const std::size_t> columns) {
  constexpr std::size_t most_listed = 20;
  return listing(columns.size(), most_listed,
                 [&](std::size_t index) { return sniffed.column_name(columns[index]); });
}

std::size_t unheaded_cells(const Sniffed& sniffed) {
  const auto rows = sniffed.sample();
  if (rows.empty() || rows[0].size() <= sniffed.width()) return 0;
  const bool even = std::ranges::count(rows, rows[0].size(), &TextRow::size) == std::ssize(rows);
  return even ? rows[0].size() - sniffed.width() : 0;
}

void ask_about_short_header(const Input& input, const Sniffed& sniffed) {
  std::vector<Offer> offers{option("columns", "1,2,3"), option("columns", "1,2")};
  if (sniffed.counts_rows())
    offers.insert(offers.begin(), option("columns", sniffed.width() > 2 ? "2,3,4" : "2,3"));
  ask(input, sniffed,
      "the header is one name short: either R's row names or the last column has none. Choose the "
      "columns by number",
      offers);
}

std::size_t find_column(const Input& input, const Sniffed& sniffed, std::string_view given) {
  given = trimmed(given);
  if (const auto number = to_count(given)) {
    std::size_t width = sniffed.width();
    for (const TextRow& row : sniffed.sample()) width = std::max(width, row.size());
    if (*number >= 1 && *number <= width) return *number - 1;
  } else {
    auto found = std::ranges::find(sniffed.header, given);
    if (found == sniffed.header.end())
      found = std::ranges::find(sniffed.header, heading_key(given), heading_key);
    if (found != sniffed.header.end()) {
      if (unheaded_cells(sniffed) == 1 && sniffed.counts_rows())
        ask_about_short_header(input, sniffed);
      return found - sniffed.header.begin();
    }
  }
  input.fail(fmt::format("there is no column {}; {}", in_quotes(given), list_columns(sniffed)));
}

Offer offer_columns(const Sniffed& sniffed, const Layout& layout) {
  std::string columns =
      option_value(sniffed, layout.ends.source) + "," + option_value(sniffed, layout.ends.target);
  if (layout.weight) columns.append(",").append(option_value(sniffed, *layout.weight));
  Offer offer = option("columns", columns);
  if (layout.time) offer.append(" ").append(option("time", option_value(sniffed, *layout.time)));
  return offer;
}

std::string list_columns(const Sniffed& sniffed) {
  if (sniffed.header.empty())
    return fmt::format("it has {} and no header", counted(sniffed.width(), "column"));
  return "the columns are " + name_all(sniffed, sniffed.columns());
}

}  // namespace nodekin::io
