// `evaluate links`, and one of its splits.
#include <fmt/format.h>

#include <utility>

#include "api/evaluate.hpp"
#include "api/link_request.hpp"
#include "api/split_files.hpp"
#include "eval/split_folder.hpp"

namespace nodekin::api {
namespace {

Options splitting_options() {
  const LinkProtocol usual;
  Options options;
  add_group(
      options, "Splitting",
      {count_option("runs", "How many random splits", std::uint64_t{usual.runs}),
       {"holdout", Type::real, "The share of the edges to hide", "SHARE", usual.holdout},
       {"keep-connected", Type::flag, "Never hide a bridge"},
       {"temporal", Type::flag, "Hide the edges that appear last, in one run"},
       {.name = "test",
        .type = Type::links,
        .help = "Hide these pairs, in one run",
        .excludes = {"holdout"},
        .per_graph = PerGraph::own},
       {.name = "negatives",
        .type = Type::pairs,
        .help = "Non-links for ogb_hits and listed_auc (default: the test pairs marked 0)",
        .per_graph = PerGraph::own},
       {"all-nodes", Type::flag, "Also judge the nodes left without an edge, as most papers do"},
       {"cold-start", Type::flag, "Also judge such nodes if they have attributes"},
       {.name = "samples",
        .type = Type::whole,
        .help = "Rank against this many random non-edges instead of all",
        .lowest = 1},
       skip_unknown_option(),
       {.name = "unknown-pairs",
        .type = Type::whole,
        .help = "How many more test pairs name a node that the graph lacks",
        .audience = Audience::library}});
  return options;
}

Options list_options() {
  const LinkProtocol usual;
  Options options;
  add_group(options, "Lists",
            {count_option("top", "The N of precision@N", std::uint64_t{usual.top}),
             count_option("k", "The k of ndcg@k, recall@k and ogb_hits@k", std::uint64_t{usual.k}),
             count_option("sources",
                          "Judge the lists of at most this many nodes (default: as time allows)")});
  options[1].letter = 'k';
  return options;
}

Options file_options() {
  Options options;
  add_group(
      options, "Other programs",
      {{.name = "write-split",
        .type = Type::text,
        .help = "Write each run's training graph and test pairs here",
        .placeholder = "FOLDER",
        .excludes = {"scheduler"},
        .per_graph = PerGraph::marked},
       {.name = "split",
        .type = Type::text,
        .help = "Use the splits that " + option("write-split") + " wrote here",
        .placeholder = "FOLDER",
        .excludes = {"runs", "holdout", "keep-connected", "temporal", "test", "negatives",
                     "all-nodes", "cold-start", "samples", "write-split"},
        .per_graph = PerGraph::marked},
       {.name = "scores",
        .type = Type::files,
        .help = "Two nodes and a score a row, to evaluate too; {run} stands for 1, 2, ..., "
                "and {graph} for the graph's name",
        .excludes = {"scheduler"},
        .per_graph = PerGraph::marked},
       {"trust-scores", Type::flag, "Judge them even if they seem to have seen the hidden edges"},
       {.name = "split-seed",
        .type = Type::whole,
        .help = "The seed of the splits that were read, which replaces the context's",
        .audience = Audience::library},
       {.name = "functions",
        .type = Type::functions,
        .help = "The caller's own predictors",
        .audience = Audience::library}});
  add_group(options, "Tables",
            {{.name = "paper",
              .type = Type::text,
              .help = "Also write every table, as TSV, Markdown and LaTeX, and the figures here",
              .placeholder = "FOLDER",
              .excludes = {"scheduler"},
              .audience = Audience::command_line}});
  return options;
}

void check_negatives(const Request& request) {
  if (request.given("negatives") && !request.given("test")) {
    throw UsageError(
        fmt::format("{} go with the links of {}", option("negatives"), option("test")));
  }
}

void check_links(const Request& request) {
  check_negatives(request);
  const bool split_is_known =
      request.given("test") || request.given("split") || request.given("split-seed");
  if (request.given("scores") && !split_is_known) {
    throw UsageError(
        fmt::format("scores made on another split have seen the held-out edges, so {} needs the "
                    "split that they "
                    "were made on: the folder of {} as {}, or its pairs as {}",
                    option("scores"), option("write-split"), option("split"), option("test")));
  }
}

Result run_links(const Task& task) {
  const Request& request = task.request;
  const LinkProtocol protocol = protocol_of(request);
  const std::vector<Predictor> predictors = predictors_of(task, protocol);
  if (const auto folder = request.find<std::string>("write-split")) {
    write_split_folder(path_for_graph(request, *folder), task.graph(), protocol, task.context);
  }
  const Context context = with_split_seed(request, task.context);
  return links_result(request, evaluate_links(task.graph(), predictors, protocol, context),
                      predictors, context);
}

}  // namespace

CommandDefinition evaluate_links_command() {
  Options options = splitting_options();
  for (const Options& more : {list_options(), file_options()}) {
    options.insert(options.end(), more.begin(), more.end());
  }
  CommandDefinition definition = evaluation_command(
      {"evaluate links", "How well each measure finds edges that were hidden from it",
       "evaluate links friends.tsv -m aa,l3,lrw --keep-connected", std::move(options)},
      "by the kind of graph");
  definition.more_inputs = score_files;
  definition.check = check_links;
  definition.complete = [](Request& request, const Graph& graph, const Context& context) {
    load_split_folder(request, graph, context);
    load_test_pairs(request, graph, context);
    if (request.given("measure") || request.given("functions")) return;
    Texts labels;
    for (const Measure& usual : default_for_links(graph)) labels.push_back(usual.label);
    request.set("measure", std::move(labels));
  };
  definition.run = run_links;
  definition.estimate = [](const Task& task) {
    const std::vector<Measure> named = task.measures();
    const std::vector<Predictor> predictors(named.begin(), named.end());
    const LinkProtocol protocol = protocol_of(task.request);
    return seconds_of(plan_links(task.graph(), predictors, protocol, task.context), protocol);
  };
  definition.partition = link_runs_in_parts();
  return definition;
}

CommandDefinition link_split_command() {
  CommandDefinition definition{{.name = "link split",
                                .summary = "One split of evaluate links; no graph after the last",
                                .options = splitting_options(),
                                .gives = Gives::split,
                                .audience = Audience::library}};
  definition.options.push_back(count_option("run", "Counted from 0", std::uint64_t{0}, 0));
  definition.options.back().audience = Audience::library;
  definition.check = check_negatives;
  definition.complete = load_test_pairs;
  definition.run = [](const Task& task) -> Result {
    const LinkProtocol protocol = splitting_of(task.request);
    const auto run = static_cast<unsigned>(task.request.get<std::uint64_t>("run"));
    if (run >= protocol.splits()) return {};
    LinkSplit split = link_split(task.graph(), protocol, run, task.context);
    return {.table = pair_table(task.graph(), split.positives),
            .details = {{"negatives", pair_table(task.graph(), split.negatives)}},
            .graph = std::move(split.training)};
  };
  return definition;
}

}  // namespace nodekin::api
