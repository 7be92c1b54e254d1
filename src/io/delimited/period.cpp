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
  if (!times.is_time() && times.median < 1e8) {
    input.fail(fmt::format("{} is a date, but the times are numbers such as {}; give a number",
                           option(name), times.median));
  }
  const double unit = times.median > 1e11 ? 1000 : 1;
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

}  // namespace nodekin::io
