// The summary of an evaluation, laid out for reading.
#pragma once

#include <string>

#include "nodekin/context.hpp"
#include "nodekin/table.hpp"

namespace nodekin {

/// Turns `summarize`'s table into a row for each measure and a column for each metric. Each graph's
/// measures go by the first metric, best first, and a tie by the next. For links, the metrics of
/// the top of the list come first, and some others are left out. Notes what the cells hold.
Table overview(const Table& summary, const Context& context);

/// The metric that `overview` ranks by; empty if there is none.
std::string first_metric(const Table& summary);

/// Turns the numbers of a `network_table` into text, rounded as in `overview`.
Table rounded_networks(Table networks);

}  // namespace nodekin
