// What a cluster needs: queries and evaluations in parts, putting those together, and SIMD levels.
#include <nanobind/stl/tuple.h>

#include <tuple>

#include "bindings.hpp"
#include "core/parallel.hpp"
#include "eval/link_run.hpp"
#include "eval/overview.hpp"
#include "eval/paired.hpp"
#include "nodekin/simd.hpp"
#include "nodekin/write.hpp"
#include "query/ranker.hpp"
#include "query/work.hpp"

namespace nodekin::python {
namespace {

using Measures = std::vector<Measure>;
using Range = std::pair<unsigned, unsigned>;
// An RunResult and a EvaluationResult as plain data, which pickles.
using PlainOutcome =
    std::tuple<std::string, std::vector<std::pair<std::string, double>>, std::vector<double>>;
using PlainFinding = std::tuple<std::string, std::string, std::vector<PlainOutcome>>;

void make_ranker(Ranker* self, const Prepared& prepared, bool links, const Selection& selection,
                 const Call& call) {
  // One worker's forecast of its time says nothing of the cluster's.
  const Context context = silent(call.context);
  new (self) Ranker(prepared, links ? missing_links(prepared, context) : similar_pairs(prepared),
                    selection, context);
}

nb::tuple rank_part(Ranker& ranker, std::size_t begin, std::size_t end, const Call& call) {
  Shortfall shortfall;
  nb::list columns = columns_of([&] {
    RankedPart part = ranker.part(begin, end, call.context);
    shortfall = part.shortfall;
    return to_table(std::move(part.ranking));
  });
  return nb::make_tuple(columns, shortfall.empty, shortfall.tied);
}

nb::list merge(const Graph& graph, const Given<Node>& sources, const Given<Node>& targets,
               const Given<double>& values, std::uint64_t count, std::optional<double> largest) {
  if (sources.size() != values.size() || targets.size() != values.size()) {
    throw UsageError("the columns differ in length");
  }
  return columns_of([&] {
    std::vector<Collector::Entry> results(values.size());
    for (std::size_t row = 0; row < results.size(); ++row) {
      results[row] = {values(row), sources(row), targets(row)};
    }
    return to_table(merge_overall(graph, std::move(results), count, largest));
  });
}

void bind_rankings(nb::module_& module) {
  nb::class_<Ranker>(module, "Ranker")
      .def("__init__", make_ranker, nb::keep_alive<1, 2>(), WithoutGil())
      .def_prop_ro("largest_divergence", &Ranker::largest_divergence)
      .def("part", rank_part);
  module.def("check_selection", check_selection)
      .def("merge_overall", merge)
      .def("note_outcome",
           [](const Measure& measure, const Selection& selection, std::uint64_t results,
              std::uint64_t empty, std::uint64_t tied, const Call& call) {
             note_outcome(measure, selection, results, {empty, tied}, call.context);
           })
      .def("scans_rows", [](const Measure& measure,
                            const Call& call) { return scans_rows(measure, call.context); })
      .def("source_work", [](const Graph& graph, const Measure& measure, const Call& call) {
        return to_array(released([&] { return source_work(graph, measure, call.context); }));
      });
}

std::vector<Predictor> predictors_of(const Graph& graph, const Measures& measures) {
  return with_baselines(graph, {measures.begin(), measures.end()});
}

// Checks and announces an evaluation, and gives the seconds of one run of each predictor.
std::vector<double> plan_runs(const Graph& graph, const Measures& measures,
                              const LinkProtocol& protocol, const Call& call) {
  const std::vector<Predictor> predictors = predictors_of(graph, measures);
  evaluate_link_runs(graph, predictors, protocol, 0, 0, call.context);
  std::vector<double> seconds;
  seconds.reserve(predictors.size());
  for (const Predictor& predictor : predictors) {
    seconds.push_back(plan_links(graph, predictor, protocol, call.context).seconds);
  }
  return seconds;
}

// The label and the outcomes of each chosen predictor.
auto evaluate_runs(const Graph& graph, const Measures& measures, const LinkProtocol& protocol,
                   Range chosen, Range runs, const Call& call) {
  const std::vector<Predictor> all = predictors_of(graph, measures);
  std::vector<Predictor> some;
  for (unsigned index = chosen.first; index < chosen.second; ++index) some.push_back(all.at(index));
  std::vector<std::pair<std::string, std::vector<PlainOutcome>>> found;
  for (const EvaluationResult& finding :
       evaluate_link_runs(graph, some, protocol, runs.first, runs.second, silent(call.context))) {
    auto& outcomes = found.emplace_back(finding.measure, 0).second;
    for (const RunResult& outcome : finding.runs) {
      std::vector<std::pair<std::string, double>> metrics;
      metrics.reserve(outcome.metrics.size());
      for (const auto& [name, value] : outcome.metrics) metrics.emplace_back(name, value);
      outcomes.emplace_back(outcome.protocol, std::move(metrics), outcome.curve);
    }
  }
  return found;
}

std::vector<EvaluationResult> to_findings(const std::vector<PlainFinding>& plain) {
  std::vector<EvaluationResult> findings;
  for (const auto& [graph, measure, outcomes] : plain) {
    EvaluationResult& finding =
        findings.emplace_back(EvaluationResult{.measure = measure, .graph = graph});
    for (const auto& [protocol, metrics, curve] : outcomes) {
      RunResult& outcome =
          finding.runs.emplace_back(RunResult{.protocol = protocol, .curve = curve});
      for (const auto& [name, value] : metrics) outcome.metrics.push_back({name, value});
    }
  }
  return findings;
}

nb::tuple summarize_runs(const std::vector<PlainFinding>& plain) {
  const std::vector<EvaluationResult> findings = to_findings(plain);
  return nb::make_tuple(to_columns(summarize(findings)), to_columns(precision_recall(findings)));
}

// The findings are of one graph.
nb::dict compare_runs(const std::vector<PlainFinding>& plain, double holdout, const Call& call) {
  const std::vector<EvaluationResult> findings = to_findings(plain);
  note_leads(call.context, findings.at(0).graph, findings, {}, holdout);
  return differences_of(findings, holdout);
}

template <class T>
Buffer<T> copy_of(nb::handle array) {
  const auto cells = nb::cast<Given<T>>(array);
  return {cells.data(), cells.data() + cells.size()};
}

// The reverse of `to_columns`. Nodes are those of `graph`.
Table from_columns(const nb::list& columns, const std::optional<Graph>& graph) {
  Table table;
  for (const nb::handle column : columns) {
    auto& cells = table.columns.emplace_back(Column{nb::cast<std::string>(column[0])}).cells;
    const nb::object given = column[2];
    if (graph && nb::cast<bool>(column[1])) {
      cells = NodeColumn{*graph, copy_of<Node>(given)};
    } else if (nb::isinstance<nb::list>(given)) {
      cells = nb::cast<std::vector<std::string>>(given);
    } else if (nb::cast<nb::ndarray<nb::ro>>(given).dtype() == nb::dtype<double>()) {
      cells = copy_of<double>(given);
    } else {
      cells = copy_of<std::uint32_t>(given);
    }
  }
  return table;
}

// Writes and commits, as the program does. `format` is a name or an extension, or neither.
// Without a graph, the columns are an evaluation's.
void save_table(Output& output, const nb::list& columns, const std::optional<Graph>& graph,
                std::string_view format, const Call& call) {
  Table table = from_columns(columns, graph);
  const nb::gil_scoped_release without;
  const TableFormat usual = output.is_terminal() ? TableFormat::table : TableFormat::tsv;
  const TableFormat chosen = find_table_format(format).value_or(usual);
  if (!graph && chosen == TableFormat::table) table = overview(table, call.context);
  try {
    write_table(output, table, chosen, call.context);
  } catch (const ClosedPipe&) {
    return;
  }
  output.commit();
}

}  // namespace

void bind_cluster(nb::module_& module) {
  bind_rankings(module);
  module.def("plan_runs", plan_runs, WithoutGil())
      .def("evaluate_runs", evaluate_runs, WithoutGil())
      .def("summarize_runs", summarize_runs)
      .def("compare_runs", compare_runs)
      .def("save_table", save_table)
      .def("simd_levels", simd_levels)
      .def("use_simd_level", use_simd_level);
}

}  // namespace nodekin::python
