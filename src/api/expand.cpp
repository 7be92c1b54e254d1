// `expand`: the nodes that belong with a set. `evaluate sets`: which measure finds them best.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "api/evaluate.hpp"
#include "api/sides.hpp"
#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "eval/protocol.hpp"
#include "eval/sets.hpp"
#include "query/score.hpp"
#include "tasks/set_choice.hpp"

namespace nodekin::api {
namespace {

using tasks::Choice;
using tasks::Members;
using tasks::SetList;

Options set_options() {
  Options options{{.name = "k",
                   .type = Type::whole,
                   .help = "The length of a set's list",
                   .default_value = std::uint64_t{100},
                   .lowest = 1}};
  add_group(options, "Choosing nodes",
            {{.name = "sets",
              .type = Type::labels,
              .help = "Several sets: a node and the label of its set a row"},
             {"among", Type::nodes, "Only these candidates"},
             target_side_option(),
             skip_unknown_option()});
  return options;
}

Option& row_named(Options& options, std::string_view name) {
  return *std::ranges::find(options, name, &Option::name);
}

LabelledSets sets_of(const Task& task) {
  std::vector<NodeLabel> unlabelled;
  if (task.request.given("nodes")) {
    for (const Node node : task.request.get<std::vector<Node>>("nodes"))
      unlabelled.push_back({node});
  }
  const auto& labelled = task.request.get<std::vector<NodeLabel>>("sets");
  if (labelled.empty() && unlabelled.empty()) throw Error("no node of the graph is in a set");
  return group_by_label(task.graph(), labelled.empty() ? unlabelled : labelled);
}

tasks::SetQuery query_of(const Task& task) {
  return {task.graph(), nodes_or_all(task.request, "among", task.graph()),
          task.request.get<std::uint64_t>("k")};
}

std::vector<Measure> named_or_usual(const Task& task) {
  if (task.request.given("measure")) return task.measures();
  const auto& side = task.request.get<std::string>("side");
  return tasks::set_measures(task.graph(), side == task.request.get<std::string>("target-side"));
}

std::vector<Prepared> prepare_quietly(const Task& task, std::span<const Measure> measures,
                                      std::vector<std::vector<Diagnostic>>& notes) {
  std::vector<Prepared> prepared;
  notes.resize(measures.size());
  for (const Measure& measure : measures) {
    Context inner = task.context;
    inner.on_note = [&](const Diagnostic& said) {
      said.code == Code::long_wait ? note(task.context, said)
                                   : notes[prepared.size()].push_back(said);
    };
    prepared.push_back(
        timed(task.timings.prepare, [&] { return task.engine.prepare({&measure, 1}, inner)[0]; }));
  }
  return prepared;
}

void note_choices(std::span<const Prepared> measures, std::span<const Choice> choices,
                  const tasks::SetQuery& query, const Context& context) {
  std::string chosen;
  for (std::size_t measure = 0; measure < measures.size(); ++measure) {
    const std::size_t sets = std::ranges::count(choices, measure, &Choice::measure);
    if (sets == 0) continue;
    chosen += (chosen.empty() ? "" : ", ") + measures[measure].measure().label;
    if (choices.size() > 1) chosen += " for " + counted(sets, "set");
  }
  double recall = 0;
  std::size_t tested = 0;
  for (const Choice& choice : choices) {
    recall += choice.recall.value_or(0);
    tested += choice.recall ? 1 : 0;
  }
  Diagnostic said{Code::default_measure, "measure: " + chosen};
  if (tested == 0) {
    said.markup +=
        fmt::format("; untested, which takes {} members", tasks::least_members_to_choose);
  } else {
    const auto candidates = static_cast<double>(std::ranges::count(query.candidates, 1));
    said.data = {{"recall", recall / static_cast<double>(tested)}};
    said.markup += fmt::format(
        "; leaving members out gave recall@{} {:.3f}{}, and guessing would give {:.2g}",
        query.count, said.data[0].second,
        tested == choices.size() ? "" : " in the " + counted(tested, "set") + " large enough",
        std::min(1.0, static_cast<double>(query.count) / candidates));
  }
  said.markup += "; " + option("m") + " chooses another";
  note(context, said);
}

void note_short_lists(std::span<const SetList> lists, const Context& context) {
  const std::size_t empty =
      std::ranges::count_if(lists, [](const SetList& list) { return list.nodes.empty(); });
  if (empty != 0) {
    note(context,
         {Code::no_result, counted(empty, "set") + " had no result", {{"sources", empty}}});
  }
  if (const std::size_t tied = std::ranges::count(lists, true, &SetList::tied); tied != 0) {
    note(context, {Code::tie,
                   counted(tied, "set") + " had a tie at the last place, settled by node order",
                   {{"sources", tied}}});
  }
}

Table expansion_table(const Task& task, const Texts& set_labels, std::span<SetList> lists,
                      std::span<const Prepared> measures, std::span<const Choice> choices) {
  Texts labels;
  NodeColumn nodes{task.graph()};
  Buffer<std::uint32_t> ranks;
  Buffer<double> scores;
  Buffer<double> divergences;
  Texts because;
  for (std::size_t set = 0; set < lists.size(); ++set) {
    SetList& list = lists[set];
    const auto largest = measures[choices[set].measure].scorer().largest_divergence(task.context);
    for (std::size_t row = 0; row < list.nodes.size(); ++row) {
      labels.push_back(set_labels[set]);
      nodes.nodes.push_back(list.nodes[row]);
      ranks.push_back(row + 1);
      divergences.push_back(divergence_of(list.values[row]));
      scores.push_back(largest ? score_of(divergences.back(), *largest) : list.values[row]);
      because.push_back(std::move(list.because[row]));
    }
  }
  Table table;
  if (task.request.given("sets")) table.columns.push_back({"label", std::move(labels)});
  table.columns.push_back({"node", std::move(nodes)});
  table.columns.push_back({"rank", std::move(ranks)});
  table.columns.push_back({"score", std::move(scores)});
  table.columns.push_back({"because", std::move(because)});
  if (task.request.given("measure") && task.measure().info().family == Family::role) {
    table.columns.push_back({"divergence", std::move(divergences)});
  }
  return table;
}

Result run_expand(const Task& task) {
  const LabelledSets sets = sets_of(task);
  const tasks::SetQuery query = query_of(task);
  std::vector<Measure> candidates = named_or_usual(task);
  const auto untested = [&](const Measure& measure) {
    return std::ranges::none_of(sets.members, [&](const Members& members) {
      return tasks::worth_testing(task.graph(), measure, members);
    });
  };
  candidates.erase(std::remove_if(candidates.begin() + 1, candidates.end(), untested),
                   candidates.end());
  std::vector<std::vector<Diagnostic>> notes;
  const std::vector<Prepared> measures = prepare_quietly(task, candidates, notes);
  std::vector<Choice> choices(sets.members.size());
  if (task.request.given("measure")) {
    tasks::warn_of_sets(measures[0], sets.members, 1, task.context);
  } else {
    choices = tasks::choose_measures(measures, sets.members, query, task.context);
    note_choices(measures, choices, query, task.context);
  }

  std::vector<SetList> lists(choices.size());
  for (std::size_t measure = 0; measure < measures.size(); ++measure) {
    std::vector<std::size_t> own;
    for (std::size_t set = 0; set < choices.size(); ++set) {
      if (choices[set].measure == measure) own.push_back(set);
    }
    if (own.empty()) continue;
    for (const Diagnostic& said : notes[measure]) note(task.context, said);
    const auto list = [&](tasks::SetRanker& ranker, std::size_t index) {
      lists[own[index]] = ranker.list(sets.members[own[index]]);
    };
    tasks::with_rankers(measures[measure], query, own.size(), list, task.context);
  }
  note_short_lists(lists, task.context);
  return Result{expansion_table(task, sets.labels, lists, measures, choices)};
}

Result run_evaluate_sets(const Task& task) {
  std::vector<Members> sets = sets_of(task).members;
  const std::vector<Prepared> measures = timed(task.timings.prepare, [&] {
    return task.engine.prepare(named_or_usual(task), without_notes(task.context));
  });
  const auto folds = static_cast<unsigned>(task.request.get<std::uint64_t>("folds"));
  return evaluation_result(task.request,
                           evaluate_sets(measures, std::move(sets), query_of(task), folds,
                                         !task.request.given("measure"), task.context));
}

}  // namespace

CommandDefinition expand_command() {
  CommandDefinition definition{
      {.name = "expand",
       .summary = "List the nodes that belong with a set",
       .example = "expand proteins.tsv --nodes asthma.txt -k 20",
       .options = {measure_option("Default: the one that best finds members that are left out")},
       .arguments = {"nodes", "measure"}}};
  Options& options = definition.options;
  add_group(options, "Choosing nodes",
            {{"node", Type::node, "A member of the set"},
             {"nodes", Type::nodes, "The members of the set"}});
  std::ranges::move(set_options(), std::back_inserter(options));
  row_named(options, "sets").excludes = {"node", "nodes"};
  definition.check = [](const Request& request) {
    if (request.given("node") || request.given("nodes") || request.given("sets")) return;
    throw UsageError(fmt::format("give a set with {} or {}, or several with {}", option("nodes"),
                                 option("node"), option("sets")));
  };
  definition.complete = [](Request& request, const Graph& graph, const Context&) {
    if (!request.given("sets")) gather_nodes(request, graph);
  };
  definition.run = run_expand;
  definition.targets = Targets::same_side;
  return definition;
}

CommandDefinition evaluate_sets_command() {
  Options options = set_options();
  Option& sets = row_named(options, "sets");
  sets.required = true;
  sets.per_graph = PerGraph::own;
  options.insert(options.begin(), count_option("folds", "Leave out one of so many parts at a time",
                                               std::uint64_t{tasks::choice_folds}, 2));
  CommandDefinition definition = evaluation_command(
      {"evaluate sets",
       "How often the members of a set are found when they are left out",
       "evaluate sets proteins.tsv --sets diseases.tsv -m diffusion,ppr,ra",
       std::move(options),
       {"sets"}},
      "the default of " + command("expand") + ", and those that it chooses from");
  definition.run = run_evaluate_sets;
  definition.targets = Targets::same_side;
  return definition;
}

}  // namespace nodekin::api
