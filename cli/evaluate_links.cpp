// `evaluate links`, with the files that let another program take part: splits out, scores in.
#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <memory>
#include <numeric>

#include "core/wording.hpp"
#include "eval/paired.hpp"
#include "evaluate_graphs.hpp"
#include "graph/split.hpp"
#include "handover.hpp"
#include "run.hpp"

namespace nodekin::cli {
namespace {

constexpr std::string_view run_mark = "{run}";

struct Request {
  Study study;
  LinkProtocol protocol;
  std::string test_path;
  std::string split_folder;
  std::vector<std::string> scores_paths;
  bool on_cluster = false;

  [[nodiscard]] unsigned splits() const { return test_path.empty() ? protocol.splits() : 1; }
};

// People count runs from 1.
std::string path_of_run(std::string path, unsigned run) {
  for (auto place = path.find(run_mark); place != std::string::npos; place = path.find(run_mark)) {
    path.replace(place, run_mark.size(), std::to_string(run + 1));
  }
  return path;
}

// Returns the files that are read besides the graphs.
std::vector<std::string> check_request(const Request& request, std::size_t graphs) {
  if (graphs > 1 && !(request.test_path.empty() && request.split_folder.empty() &&
                      request.scores_paths.empty())) {
    throw UsageError("--test, --scores and --write-split belong to one graph; evaluate each alone");
  }
  std::vector<std::string> inputs{request.test_path};
  for (const std::string& path : request.scores_paths) {
    if (request.splits() > 1 && path.find(run_mark) == std::string::npos) {
      throw UsageError(fmt::format(
          "one file of scores cannot serve {}: it has seen the other runs' held-out edges; name "
          "its split with --test, or a file for each run, as in --scores 'scores-{}.tsv'",
          counted(request.splits(), "run"), run_mark));
    }
    for (unsigned run = 0; run < request.splits(); ++run) {
      inputs.push_back(path_of_run(path, run));
      if (path != "-" && !std::filesystem::exists(inputs.back())) {
        throw Error(fmt::format("there is no file {} with the scores of run {}",
                                printable(inputs.back()), run + 1));
      }
    }
  }
  return inputs;
}

// A two-mode pair is written from the left, as its file would have it.
Table pair_table(const Graph& graph, std::span<const Pair> pairs) {
  NodeColumn sources{graph};
  NodeColumn targets{graph};
  const bool by_side = graph.two_mode() && !graph.directed();
  for (const auto [source, target] : pairs) {
    const bool turned = by_side && graph.node_set().sides[source] == 1;
    sources.nodes.push_back(turned ? target : source);
    targets.nodes.push_back(turned ? source : target);
  }
  return {{{"source", std::move(sources)}, {"target", std::move(targets)}}};
}

Table edge_table(const Graph& graph, const Context& context) {
  Table table = pair_table(graph, edge_list(graph.out(), graph.directed(), context));
  if (graph.weighted()) {
    table.columns.push_back(
        {"weight", edge_values(graph.out(), graph.directed(), graph.out().weights)});
  }
  // Gephi's column. Without it the file would be read back as undirected.
  if (graph.directed()) {
    table.columns.push_back({"type", std::vector<std::string>(table.rows(), "Directed")});
  }
  return table;
}

void write_splits(const Run& run, const std::filesystem::path& folder, const Graph& graph,
                  const LinkProtocol& protocol, std::span<const std::string> inputs) {
  const Context& context = run.context();
  const auto write = [&](const std::string& name, const Table& table) {
    Output output(folder / (name + ".tsv"), inputs);
    write_table(output, table, TableFormat::tsv, context);
    output.commit();
  };
  for (unsigned index = 0; index < protocol.splits(); ++index) {
    const LinkSplit split = link_split(graph, protocol, index, context);
    std::error_code failure;
    std::filesystem::create_directories(folder, failure);
    if (failure) {
      throw Error(fmt::format("cannot make the folder {}: {}", printable(folder.string()),
                              failure.message()));
    }
    const std::string number = std::to_string(index + 1);
    write("train-" + number, edge_table(split.training, context));
    write("test-" + number, pair_table(graph, split.positives));
    if (protocol.samples != 0) write("negatives-" + number, pair_table(graph, split.negatives));
  }
  NodeColumn nodes{graph, Buffer<Node>(graph.nodes())};
  std::iota(nodes.nodes.begin(), nodes.nodes.end(), 0);
  write("nodes", {{{"node", std::move(nodes)}}});
  run.note(fmt::format("wrote {} to {}", counted(protocol.splits(), "split"), folder.string()));
}

std::vector<EvaluationResult> evaluate(const Run& run, const Request& request,
                                       const Subject& subject, const Graph& graph,
                                       std::span<const std::string> inputs) {
  const Context& context = run.context();
  const LookupOptions lookup{subject.input.reading.encoding, request.study.skip_unknown};
  LinkProtocol protocol = request.protocol;
  if (!request.test_path.empty()) {
    protocol.test = read_links(request.test_path, graph, lookup, context);
  }
  if (!request.split_folder.empty()) {
    write_splits(run, request.split_folder, graph, protocol, inputs);
  }
  std::vector<Predictor> predictors;
  predictors.reserve(request.scores_paths.size());
  for (const std::string& path : request.scores_paths) {
    predictors.emplace_back(ScoreList{path, [&](unsigned index) {
                                        return read_scored_pairs(path_of_run(path, index), graph,
                                                                 lookup, context);
                                      }});
  }
  const std::vector<Measure> measures =
      request.study.measures.empty() ? default_for_links(graph) : request.study.measures;
  predictors.insert(predictors.end(), measures.begin(), measures.end());
  predictors = with_baselines(graph, std::move(predictors));
  std::vector<EvaluationResult> findings = evaluate_links(graph, predictors, protocol, context);
  note_leads(context, subject.input.name, findings, predictors, protocol.holdout);
  return findings;
}

}  // namespace

Command evaluate_links_command() {
  const auto request = std::make_shared<Request>();
  LinkProtocol& protocol = request->protocol;
  Command command{"links", "How well each measure finds edges that were hidden from it",
                  "evaluate links friends.tsv -m aa,l3,lrw --keep-connected"};
  add_group(
      command.options, "Splitting",
      {{"--runs", "N", fmt::format("How many random splits (default: {})", protocol.runs),
        store_whole(protocol.runs, 1)},
       {"--holdout", "SHARE", fmt::format("Of the edges, to hide (default: {})", protocol.holdout),
        store_real(protocol.holdout)},
       {"--keep-connected", "", "Never hide a bridge", set(protocol.keep_connected)},
       {"--temporal", "", "Hide the edges that appear last, in one run; see --time",
        set(protocol.temporal)},
       {.names = "--test",
        .value = "FILE",
        .help = "Hide these pairs, in one run",
        .take = store(request->test_path),
        .excludes = "--holdout"},
       {"--samples", "N", "Rank against N random non-edges instead of all",
        store_whole(protocol.samples, 1)}});
  add_group(command.options, "Other programs",
            {{"--write-split", "FOLDER", "Write train-1.tsv, test-1.tsv and so on for each run",
              store(request->split_folder)},
             {.names = "--scores",
              .value = "FILE",
              .help = "Two nodes and a score a row, to evaluate too; {run} stands for 1, 2, ...",
              .take = append(request->scores_paths),
              .repeatable = true},
             skip_unknown_option(request->study.skip_unknown)});
  add_study(command.options, request->study, "a few that are quick");
  command.options.push_back(scheduler_option(request->on_cluster));
  command.run = [request](Run& run) {
    const std::vector<Subject> subjects = find_subjects(run, request->study);
    const std::vector<std::string> inputs =
        input_paths(request->study, subjects, check_request(*request, subjects.size()));
    if (request->on_cluster) {
      std::vector<GraphInput> graphs(subjects.size());
      std::ranges::transform(subjects, graphs.begin(), &Subject::input);
      hand_over_to_cluster(run, graphs);
    }
    run.open_output(inputs);
    evaluate_each(run, subjects, [&](const Subject& subject, const Graph& graph) {
      return evaluate(run, *request, subject, graph, inputs);
    });
  };
  return command;
}

}  // namespace nodekin::cli
