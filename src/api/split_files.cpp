#include "api/split_files.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <numeric>

#include "api/options.hpp"
#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "graph/split.hpp"
#include "nodekin/execute.hpp"

namespace nodekin::api {
namespace {

constexpr std::string_view run_mark = "{run}";

// People count runs from 1.
std::string path_of_run(std::string path, unsigned run) {
  for (auto place = path.find(run_mark); place != std::string::npos; place = path.find(run_mark)) {
    path.replace(place, run_mark.size(), std::to_string(run + 1));
  }
  return path;
}

Table edge_table(const Graph& training, const Context& context) {
  const Adjacency& rows = training.out();
  Table table = pair_table(training, edge_list(rows, training.directed(), context));
  if (training.weighted()) {
    table.columns.push_back({"weight", edge_values(rows, training.directed(), rows.weights)});
  }
  // Gephi's column. Without it the file would be read back as undirected.
  if (training.directed()) table.columns.push_back({"type", Texts(table.rows(), "Directed")});
  return table;
}

}  // namespace

Table pair_table(const Graph& graph, std::span<const Pair> listed) {
  NodeColumn sources{graph};
  NodeColumn targets{graph};
  const bool by_side = graph.two_mode() && !graph.directed();
  for (const auto [source, target] : listed) {
    const bool turned = by_side && graph.node_set().sides[source] == 1;
    sources.nodes.push_back(turned ? target : source);
    targets.nodes.push_back(turned ? source : target);
  }
  return {{{"source", std::move(sources)}, {"target", std::move(targets)}}};
}

void write_splits(const Task& task, const LinkProtocol& protocol) {
  const std::filesystem::path folder = task.request.get<std::string>("write-split");
  const auto write = [&](const std::string& name, const Table& table) {
    Output output(folder / (name + ".tsv"), task.inputs);
    write_table(output, table, TableFormat::tsv, task.context);
    output.commit();
  };
  for (unsigned run = 0; run < protocol.splits(); ++run) {
    const LinkSplit split = link_split(task.graph(), protocol, run, task.context);
    std::error_code failure;
    std::filesystem::create_directories(folder, failure);
    if (failure) {
      throw Error(fmt::format("cannot make the folder {}: {}", printable(folder.string()),
                              failure.message()));
    }
    const std::string number = std::to_string(run + 1);
    write("train-" + number, edge_table(split.training, task.context));
    write("test-" + number, pair_table(task.graph(), split.positives));
    if (protocol.samples != 0) {
      write("negatives-" + number, pair_table(task.graph(), split.negatives));
    }
  }
  NodeColumn all{task.graph(), Buffer<Node>(task.graph().nodes())};
  std::iota(all.nodes.begin(), all.nodes.end(), 0);
  write("nodes", {{{"node", std::move(all)}}});
  note(task.context,
       fmt::format("wrote {} to {}", counted(protocol.splits(), "split"), folder.string()));
}

Texts score_files(const Request& request, unsigned runs) {
  Texts paths;
  for (const std::string& path : request.get<Texts>("scores")) {
    if (runs > 1 && path.find(run_mark) == std::string::npos) {
      throw UsageError(fmt::format(
          "one file of scores cannot serve {}: it has seen the other runs' held-out edges; name "
          "its split with {}, or a file for each run, as in {}",
          counted(runs, "run"), option("test"), option("scores", "'scores-{run}.tsv'")));
    }
    for (unsigned run = 0; run < runs && path != "-"; ++run) {
      paths.push_back(path_of_run(path, run));
      if (std::filesystem::exists(paths.back())) continue;
      throw Error({Code::missing_file, fmt::format("there is no file {} with the scores of run {}",
                                                   printable(paths.back()), run + 1)});
    }
  }
  return paths;
}

std::vector<Predictor> score_lists(const Task& task) {
  std::vector<Predictor> predictors;
  for (const std::string& path : task.request.get<Texts>("scores")) {
    const auto read = [&task, path](unsigned run) {
      return read_scored_pairs(path_of_run(path, run), task.graph(), lookup_options(task.request),
                               task.context);
    };
    predictors.emplace_back(ScoreList{path, read});
  }
  return predictors;
}

}  // namespace nodekin::api
