// The graphs of one command line: those that it names, and those that its manifest lists.
#pragma once

#include <vector>

#include "parser.hpp"

namespace nodekin::cli {

/// A checked request for each graph, or the only one if the command takes no more than one.
std::vector<Request> request_for_each_graph(const CommandLine& line, const Context& context);

}  // namespace nodekin::cli
