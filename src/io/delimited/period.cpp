#include "io/delimited/period.hpp"

#include <fmt/format.h>

#include <cmath>

#include "core/wording.hpp"
#include "io/delimited/cells.hpp"
#include "io/delimited/column_names.hpp"
#include "io/scanner.hpp"
#include "nodekin/error.hpp"

namespace nodekin::io {
namespace {

// One end of the period, in the unit of `times`. A last day or year is included whole.
double period_end(const Input& input, std::string_view name, std::string text,
                  const ColumnProfile& times) {
  const bool last = name == "until";
  if (times.is_time() && text.size() == 4 && to_count(text)) text += last ? "-12-31" : "-01-01";
  const auto time = to_time(text);
  if (!time) {
    throw UsageError(fmt::format("{} takes a number, or a date such as 2024-01-31, not {}",
                                 option(name), in_quotes(text)));
  }
  if (to_number(text)) return *time;
  // Unix times may count thousandths, millionths or billionths of a second.
  double unit = 1;
  while (unit < 1e9 && times.median > 1e11 * unit) unit *= 1000;
  if (times.is_number() && (times.median < 1e8 * unit || times.median > 1e10 * unit)) {
    input.fail(fmt::format("{} is a date, but the times are numbers such as {}; give a number",
                           option(name), times.median));
  }
  const bool whole_day = last && text.find(':') == std::string::npos;
  return whole_day ? std::nextafter((*time + 86400) * unit, *time) : *time * unit;
}

}  // namespace

void set_period(const Input& input, const Profile& profile, Layout& layout) {
  const ReadOptions& options = input.options;
  if (options.since.empty() && options.until.empty()) return;
  if (!layout.time) {
    input.fail(fmt::format("{} and {} need times; {}. Choose one with {}", option("since"),
                           option("until"), list_columns(profile.sniffed), option("time")));
  }
  if (!options.since.empty())
    layout.since = period_end(input, "since", options.since, profile[*layout.time]);
  if (!options.until.empty())
    layout.until = period_end(input, "until", options.until, profile[*layout.time]);
  if (layout.since > layout.until)
    throw UsageError(option("since") + " is later than " + option("until"));
}

void require_period_in_unit(const Input& input, const Layout& layout,
                            std::span<const double> times) {
  // Smaller numbers are no years, dates or Unix times, and so have no unit to mistake.
  constexpr double least_year = 1900;
  const bool since = to_number(input.options.since) == layout.since;
  const bool until = to_number(input.options.until) == layout.until;
  if (times.empty() || !(since || until)) return;
  const auto [first, last] = std::ranges::minmax(times);
  const bool early = since && layout.since >= least_year && 10 * layout.since < first;
  const bool late = until && first >= least_year && layout.until > 10 * last;
  if (!early && !late) return;
  input.fail(fmt::format(
      "{} is far outside the times, and so seems to be in another unit; write it as they are "
      "written",
      early ? option("since", input.options.since) : option("until", input.options.until)));
}

}  // namespace nodekin::io
