// The summary of an evaluation, laid out for reading.
#pragma once

#include "nodekin/context.hpp"
#include "nodekin/table.hpp"

namespace nodekin {

/// Turns `summarize`'s table into a row for each measure and a column for each metric. Each graph's
/// measures go by the first metric, best first. Notes what the cells hold.
Table overview(const Table& summary, const Context& context);

}  // namespace nodekin
