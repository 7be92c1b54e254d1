// From words to a request, by the engine's tables of options. Both functions throw UsageError.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>

#include "nodekin/request.hpp"

namespace nodekin::cli {

struct CommandLine {
  std::optional<Request> request;  ///< Absent if the help or the version was asked for.
  std::string answer;              ///< That help or version.
  /// The values of the options that each graph has for itself. The request lacks them.
  std::map<std::string, Texts> per_graph;
};

CommandLine parse_command_line(std::span<char* const> words);

/// Sets the reading options that one line gives, with a shell's quoting.
void parse_reading_options(const std::string& line, Request& request);

}  // namespace nodekin::cli
