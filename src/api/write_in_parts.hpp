// Overlaps writing with a query. A file takes its bytes from one thread at a time, which on many
// cores is as slow as the search, so each part is written while the next is made.
#pragma once

#include <cstddef>

#include "api/command.hpp"
#include "nodekin/execute.hpp"

namespace nodekin::api {

/// Makes the job's items in so many parts, and writes their rows as one table, which must be text
/// for machines. Returns the sum of the parts' counts, with no rows.
Part write_in_parts(const Task& task, Job& job, std::size_t items, std::size_t parts,
                    Destination& destination);

}  // namespace nodekin::api
