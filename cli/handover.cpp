// As git does with its subcommands, we look for a program beside this one and then on the path.
//
// Its arguments are our version, the number of words, those words, and then a JSON array of the
// requests, in pieces. python/nodekin/handover.py reads them.
#include "handover.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <system_error>
#include <vector>

#include "nodekin/execute.hpp"
#include "nodekin/version.hpp"

namespace nodekin::cli {
namespace {

// Linux limits one argument to 128 KiB.
constexpr std::size_t bytes_an_argument = 100'000;

[[noreturn]] void hand_over(std::string program, std::string_view extra,
                            std::span<const Request> requests, std::span<char* const> words) {
  Texts texts{std::string(version()), std::to_string(words.size() - 1)};
  texts.insert(texts.end(), words.begin() + 1, words.end());
  std::string json;
  for (const Request& request : requests) json += (json.empty() ? "[" : ",") + request.to_json();
  json += "]";
  for (std::size_t start = 0; start < json.size(); start += bytes_an_argument) {
    texts.push_back(json.substr(start, bytes_an_argument));
  }
  std::vector<char*> arguments{program.data()};
  for (std::string& text : texts) arguments.push_back(text.data());
  arguments.push_back(nullptr);

  // The two differ after a link, and in a wheel, whose `nodekin` is a script that starts this file.
  std::error_code unknown;
  for (const std::filesystem::path& self :
       {std::filesystem::read_symlink("/proc/self/exe", unknown),
        std::filesystem::path(words[0])}) {
    if (self.has_parent_path()) execv((self.parent_path() / program).c_str(), arguments.data());
  }
  execvp(program.c_str(), arguments.data());
  if (errno != ENOENT) {
    throw Error(fmt::format("cannot run {}: {}", program, std::generic_category().message(errno)));
  }
  throw Error(fmt::format(
      "{} nodekin's Python package, whose program {} is not on the path\nIn nodekin's "
      "folder, run `pip install '.[{}]'`, or `make python` to use it from there.",
      extra == "files" ? "Parquet, Arrow and workbooks need" : "this needs", program, extra));
}

}  // namespace

void hand_over_if_needed(std::span<const Request> requests, std::span<char* const> words) {
  const Request& first = requests.front();
  if (first.command().gives == Gives::page || first.given("paper")) {
    hand_over("nodekin-report", "plot", requests, words);
  }
  // This also refuses bad paths and formats, before Python has started.
  const bool binary = needs_codec(requests);
  if (first.given("scheduler")) hand_over("nodekin-cluster", "cluster", requests, words);
  if (binary) hand_over("nodekin-files", "files", requests, words);
}

}  // namespace nodekin::cli
