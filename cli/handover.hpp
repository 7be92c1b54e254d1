// Work that the Python package does: reports, runs on a cluster, and any command that reads or
// writes Parquet, Arrow or a workbook.
#pragma once

#include <span>

#include "nodekin/request.hpp"

namespace nodekin::cli {

/// If the requests need the package, replaces this process by its program, which gets them and the
/// `words` of the command line. Throws an Error that says how to install it if there is none.
void hand_over_if_needed(std::span<const Request> requests, std::span<char* const> words);

}  // namespace nodekin::cli
