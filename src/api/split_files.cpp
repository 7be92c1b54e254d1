#include "api/split_files.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <map>
#include <utility>

#include "api/options.hpp"
#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "eval/split_folder.hpp"
#include "graph/split.hpp"
#include "io/node_files/link_rows.hpp"

namespace nodekin::api {
namespace {

constexpr std::string_view run_mark = "{run}";

std::string with_mark_replaced(std::string path, std::string_view mark, const std::string& text) {
  for (auto place = path.find(mark); place != std::string::npos;
       place = path.find(mark, place + text.size())) {
    path.replace(place, mark.size(), text);
  }
  return path;
}

// People count runs from 1.
std::string path_of_run(const Request& request, const std::string& pattern, unsigned run) {
  return path_for_graph(request, with_mark_replaced(pattern, run_mark, std::to_string(run + 1)));
}

bool file_exists(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::exists(path, ignored);
}

// Recommender data sets often give a user and all of its items on one line, in both files.
io::LinkRows read_adjacency_links(const std::string& path, const Request& request,
                                  const Graph& graph, const Context& context) {
  const Graph test = read_graph(path, read_options(request), silent(context));
  const auto key = [](const Graph& of, Node node) {
    return std::pair(of.two_mode() ? of.node_set().sides[node] : 0, of.names()[node]);
  };
  std::map<std::pair<int, std::string_view>, Node> known;
  for (Node node = 0; node < graph.nodes(); ++node) known.emplace(key(graph, node), node);
  io::LinkRows rows;
  for (const Pair pair : edge_list(test.out(), test.directed(), context)) {
    const auto source = known.find(key(test, pair.source));
    const auto target = known.find(key(test, pair.target));
    if (source == known.end() || target == known.end()) {
      ++rows.unknown;
    } else {
      rows.links.push_back({source->second, target->second});
    }
  }
  return rows;
}

// A file that lies among other splits was surely made from those.
void check_not_of_another_split(const Request& request, const std::filesystem::path& folder) {
  for (const std::string& path : score_files(request)) {
    std::filesystem::path home = std::filesystem::absolute(path).lexically_normal().parent_path();
    while (home.has_relative_path() && !is_split_folder(home)) home = home.parent_path();
    std::error_code ignored;
    if (!is_split_folder(home) || std::filesystem::equivalent(home, folder, ignored) ||
        std::filesystem::equivalent(home, ".", ignored)) {
      continue;
    }
    throw UsageError(fmt::format("{} is in a folder of other splits than {}; name its own with {}",
                                 printable(path), printable(folder.string()), option("split")));
  }
}

}  // namespace

std::string path_for_graph(const Request& request, std::string path) {
  if (request.command().find("name") == nullptr) return path;
  std::string name = std::filesystem::path(request.get<std::string>("name")).filename();
  if (name.find_first_not_of('.') == std::string::npos) name = "graph";
  return with_mark_replaced(std::move(path), graph_mark, name);
}

void load_test_pairs(Request& request, const Graph& graph, const Context& context) {
  const auto* given = std::get_if<std::string>(&request.value("test"));
  if (given == nullptr) return;
  const std::string path = path_for_graph(request, *given);
  LookupOptions lookup = lookup_options(request);
  const bool may_skip = lookup.skip_unknown;
  // A node that the graph lacks has no training edge, so its pairs would not be judged anyway.
  lookup.skip_unknown = may_skip || !request.get<bool>("all-nodes");
  io::LinkRows rows = read_options(request).format == "adjlist" || path.ends_with(".adjlist")
                          ? read_adjacency_links(path, request, graph, context)
                          : io::read_link_rows(path, graph, lookup, context);
  if (!may_skip && rows.unknown > (lookup.skip_unknown ? rows.links.size() : 0)) {
    throw Error(
        {Code::unknown_nodes,
         fmt::format("{}: the graph lacks a node of {} of its {}; check that the two files "
                     "name nodes alike, or go on with {}",
                     printable(path), rows.unknown,
                     counted(rows.unknown + rows.links.size(), "link"), option("skip-unknown")),
         {{"count", rows.unknown}}});
  }
  request.set("test", std::move(rows.links)).set("unknown-pairs", OptionValue(rows.unknown));
  if (!rows.non_links.empty() && !request.given("negatives")) {
    request.set("negatives", std::move(rows.non_links));
  }
}

void load_split_folder(Request& request, const Graph& graph, const Context& context) {
  if (!request.given("split")) return;
  const std::string folder = path_for_graph(request, request.get<std::string>("split"));
  auto [protocol, seed] = read_split_folder(folder, graph, context);
  if (request.given("seed") && request.get<std::uint64_t>("seed") != seed) {
    throw UsageError(fmt::format("{} was written with {}; leave out {}", printable(folder),
                                 option("seed", std::to_string(seed)), option("seed")));
  }
  check_not_of_another_split(request, folder);
  request.set("split", std::monostate()).set("split-seed", OptionValue(seed));
  request.set("runs", OptionValue(std::uint64_t{protocol.runs}))
      .set("all-nodes", protocol.all_nodes)
      .set("cold-start", protocol.cold_start);
  request.set("keep-connected", protocol.keep_connected).set("temporal", protocol.temporal);
  if (protocol.samples != 0) request.set("samples", OptionValue(protocol.samples));
  if (protocol.test) {
    request.set("test", std::move(*protocol.test))
        .set("unknown-pairs", OptionValue(protocol.unknown_test_pairs));
    request.set("negatives", std::move(protocol.test_negatives));
  } else {
    request.set("holdout", protocol.holdout);
  }
}

Texts score_files(const Request& request) {
  Texts paths;
  for (const std::string& pattern : request.get<Texts>("scores")) {
    for (unsigned run = 0; run == 0 || pattern.find(run_mark) != std::string::npos; ++run) {
      if (pattern == "-" || !file_exists(path_of_run(request, pattern, run))) break;
      paths.push_back(path_of_run(request, pattern, run));
    }
  }
  return paths;
}

std::vector<Predictor> score_lists(const Task& task, unsigned runs) {
  std::vector<Predictor> predictors;
  for (const std::string& pattern : task.request.get<Texts>("scores")) {
    if (runs > 1 && pattern.find(run_mark) == std::string::npos) {
      throw UsageError(fmt::format(
          "one file of scores cannot serve {}: it has seen the other runs' held-out edges; name a "
          "file for each run, as in {}",
          counted(runs, "run"), option("scores", "'scores-{run}.tsv'")));
    }
    for (unsigned run = 0; run < runs && pattern != "-"; ++run) {
      const std::string path = path_of_run(task.request, pattern, run);
      if (file_exists(path)) continue;
      throw Error({Code::missing_file, fmt::format("there is no file {} with the scores of run {}",
                                                   printable(path), run + 1)});
    }
    const auto read = [&task, pattern](unsigned run) {
      return read_scored_pairs(path_of_run(task.request, pattern, run), task.graph(),
                               lookup_options(task.request), task.context);
    };
    predictors.emplace_back(ScoreList{pattern, read});
  }
  return predictors;
}

}  // namespace nodekin::api
