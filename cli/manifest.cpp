#include "manifest.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <optional>

#include "nodekin/codec.hpp"
#include "nodekin/error.hpp"
#include "nodekin/text.hpp"

namespace nodekin::cli {
namespace {

// The first cell of the row whose heading starts with one of `beginnings`, tried in their order.
std::optional<std::string> cell_of(const TextTable& table, std::size_t row,
                                   std::initializer_list<std::string_view> beginnings) {
  for (const std::string_view beginning : beginnings) {
    const auto found = std::ranges::find_if(
        table.header, [&](const std::string& heading) { return heading.starts_with(beginning); });
    if (found != table.header.end()) return table.rows[row][found - table.header.begin()];
  }
  return std::nullopt;
}

Request request_of_row(const CommandLine& line, const TextTable& table, std::size_t row) {
  Request request = line.request.value();
  const auto folder = std::filesystem::path(request.get<std::string>("manifest")).parent_path();
  const auto file = cell_of(table, row, {"file", "path", "graph"});
  if (!file) {
    throw Error(fmt::format("the manifest needs a column headed file; its columns are {}",
                            fmt::join(table.header, ", ")));
  }
  if (file->empty()) throw Error("the file is not named");
  // Better now than after hours on the graphs above it.
  if (!std::filesystem::exists(input_files((folder / *file).string()).front().path)) {
    throw Error(fmt::format("there is no file {}; paths start from the manifest's folder",
                            printable((folder / *file).string())));
  }
  const std::string name = cell_of(table, row, {"name", "network", "graph"}).value_or("");
  request.set("graph", (folder / *file).string()).set("name", name.empty() ? *file : name);
  for (const auto& [own, values] : line.per_graph) {
    // The heading may be in the singular.
    const std::string stem = own.substr(0, own.size() - (own.ends_with('s') ? 1 : 0));
    const std::string path = own == "graph" ? "" : cell_of(table, row, {stem}).value_or("");
    if (!path.empty()) request.set(own, (folder / path).string());
  }
  parse_reading_options(cell_of(table, row, {"option"}).value_or(""), request);
  return request;
}

void add_listed(const CommandLine& line, std::vector<Request>& requests, const Context& context) {
  const Request& common = line.request.value();
  const auto& path = common.get<std::string>("manifest");
  const TextTable table = read_table(path, common.get<std::string>("encoding"), context);
  if (table.rows.empty()) throw Error(printable(path) + " lists no graph");
  for (std::size_t row = 0; row < table.rows.size(); ++row) {
    try {
      requests.push_back(request_of_row(line, table, row));
    } catch (const Error& error) {
      throw Error(
          fmt::format("{}, graph {}: {}", printable(path), row + 1, error.diagnostic().markup));
    }
  }
}

// One value serves every graph that the manifest gives none; several go with them in order.
void share_out(const std::string& name, const Texts& values, std::vector<Request>& requests) {
  if (values.empty()) return;
  std::size_t lacking = 0;
  for (Request& request : requests) {
    if (!request.given(name)) request.set(name, values[lacking++ % values.size()]);
  }
  if (values.size() == lacking || (values.size() == 1 && lacking > 1)) return;
  throw UsageError(
      fmt::format("{0} was given {1} times, for {2} graphs that lack it; give {0} "
                  "once, or once for each",
                  option(name), values.size(), lacking));
}

// A folder gets a subfolder for each graph, and files must have the graph in their names.
void require_graph_mark(const std::string& name, Request& request) {
  const auto lacks_mark = [](const std::string& path) {
    return path.find(graph_mark) == std::string::npos;
  };
  if (const auto* folder = std::get_if<std::string>(&request.value(name))) {
    if (lacks_mark(*folder)) request.set(name, fmt::format("{}/{}", *folder, graph_mark));
  } else if (std::ranges::any_of(request.get<Texts>(name), lacks_mark)) {
    throw UsageError(fmt::format("each graph needs its own {}; write {} in the path for its name",
                                 option(name), graph_mark));
  }
}

// The mark stands for a name without its folders, so a/edges.csv beside b/edges.csv is renamed
// a-edges.csv.
void name_files_apart(std::vector<Request>& requests) {
  const auto file_of = [](const Request& request) {
    return std::filesystem::path(request.get<std::string>("name")).filename();
  };
  std::map<std::filesystem::path, int> uses;
  for (const Request& request : requests) ++uses[file_of(request)];
  for (Request& request : requests) {
    if (uses[file_of(request)] == 1) continue;
    std::string name =
        std::filesystem::path(request.get<std::string>("name")).lexically_normal().relative_path();
    std::ranges::replace(name, '/', '-');
    request.set("name", name);
  }
}

std::vector<Request> for_several_graphs(const CommandLine& line, const Context& context) {
  const Request& common = line.request.value();
  std::vector<Request> requests;
  for (const std::string& path : line.per_graph.at("graph")) {
    requests.emplace_back(common).set("graph", path).set("name", path);
  }
  if (common.given("manifest")) add_listed(line, requests, context);
  if (requests.empty()) throw UsageError("name a GRAPH, or a --manifest that lists some");
  // The manifest is one input, however many graphs it lists.
  for (Request& request : std::span(requests).subspan(1)) request.set("manifest", std::monostate());
  for (const Option& row : common.command().options) {
    if (row.per_graph == PerGraph::own && row.name != "graph") {
      share_out(row.name, line.per_graph.at(row.name), requests);
    } else if (row.per_graph == PerGraph::marked && common.given(row.name) &&
               (requests.size() > 1 || common.given("manifest"))) {
      name_files_apart(requests);
      for (Request& request : requests) require_graph_mark(row.name, request);
    }
  }
  return requests;
}

}  // namespace

std::vector<Request> request_for_each_graph(const CommandLine& line, const Context& context) {
  const Request& common = line.request.value();
  std::vector<Request> requests = common.command().graphs == Graphs::several
                                      ? for_several_graphs(line, context)
                                      : std::vector{common};
  for (const Request& request : requests) request.check();
  return requests;
}

}  // namespace nodekin::cli
