// The four evaluations, and their tables.
#include "bindings.hpp"
#include "core/parallel.hpp"
#include "eval/overview.hpp"
#include "eval/paired.hpp"
#include "nodekin/evaluate.hpp"
#include "requests/requests.hpp"

namespace nodekin::python {
namespace {

using Findings = std::vector<EvaluationResult>;
using Measures = std::vector<Measure>;

// The summary, and the precision-recall curves.
template <class Evaluate>
nb::tuple tables_of(const std::string& graph, const Evaluate& evaluate) {
  Findings findings = released(evaluate);
  for (EvaluationResult& finding : findings) finding.graph = graph;
  return nb::make_tuple(to_columns(summarize(findings)), to_columns(precision_recall(findings)));
}

// Each of `chosen` is a measure, or a label and a function. Returns the summary and curves, and
// for each metric the paired differences.
nb::tuple links(const Graph& graph, const std::string& name, const nb::list& chosen,
                const LinkProtocol& protocol, const Call& call) {
  std::vector<Predictor> predictors;
  for (const nb::handle one : chosen) {
    if (nb::isinstance<Measure>(one)) {
      predictors.emplace_back(nb::cast<Measure>(one));
      continue;
    }
    // A borrowed handle may be copied without the GIL.
    const auto score = [one](const Graph& training, std::span<const Pair> pairs) {
      const nb::gil_scoped_acquire acquired;
      const auto scores = nb::cast<Given<double>>(one[1](Graph(training), to_arrays(pairs)));
      return std::vector(scores.data(), scores.data() + scores.size());
    };
    predictors.emplace_back(ScoreFunction{nb::cast<std::string>(one[0]), score});
  }
  predictors = with_baselines(graph, std::move(predictors));
  const Findings findings =
      released([&] { return evaluate_links(graph, predictors, protocol, call.context); });
  note_leads(call.context, name, findings, predictors, protocol.holdout);
  return nb::make_tuple(tables_of(name, [&] { return Findings(findings); }),
                        differences_of(findings, protocol.holdout));
}

void bind_links(nb::module_& module) {
  nb::class_<LinkProtocol>(module, "LinkProtocol")
      .def(nb::init())
      .def_rw("runs", &LinkProtocol::runs)
      .def_rw("holdout", &LinkProtocol::holdout)
      .def_rw("keep_connected", &LinkProtocol::keep_connected)
      .def_rw("temporal", &LinkProtocol::temporal)
      .def_rw("samples", &LinkProtocol::samples)
      .def_prop_ro("splits", &LinkProtocol::splits)
      .def_prop_ro("test",
                   [](const LinkProtocol& self) -> nb::object {
                     return self.test ? nb::object(to_arrays(*self.test)) : nb::none();
                   })
      .def("hold_out", [](LinkProtocol& self, const Pairs& pairs) { self.test = to_pairs(pairs); });
  module.def("evaluate_links", links)
      .def("link_split", [](const Graph& graph, const LinkProtocol& protocol, unsigned run,
                            const Call& call) {
        LinkSplit split = released([&] { return link_split(graph, protocol, run, call.context); });
        return nb::make_tuple(std::move(split.training), to_arrays(split.positives),
                              to_arrays(split.negatives));
      });
}

void bind_similarity_tasks(nb::module_& module) {
  nb::class_<NoiseProtocol>(module, "NoiseProtocol")
      .def(nb::init())
      .def_rw("runs", &NoiseProtocol::runs)
      .def_rw("drop", &NoiseProtocol::drop)
      .def_rw("jitter", &NoiseProtocol::jitter);
  module
      .def(
          "evaluate_mutual",
          [](const Graph& graph, const std::string& name, const Measures& named, const Call& call) {
            note(call.context, mutual_caveat);
            return tables_of(name, [&] {
              return evaluate_mutual(graph, or_role_measures(named), call.context);
            });
          })
      .def("evaluate_labels",
           [](const Graph& graph, const std::string& name, const Measures& named,
              const std::vector<std::pair<Node, nb::bytes>>& rows, const Call& call) {
             std::vector<NodeLabel> labels;
             for (const auto& [node, text] : rows) labels.push_back({node, text_of(text)});
             return tables_of(name, [&] {
               return evaluate_labels(graph, with_degree(named), labels, call.context);
             });
           })
      .def("evaluate_noise", [](const Graph& graph, const std::string& name, const Measures& named,
                                const NoiseProtocol& protocol, const Call& call) {
        return tables_of(name, [&] {
          return evaluate_noise(graph, with_degree(named), protocol, call.context);
        });
      });
}

using Texts = std::vector<std::string>;

nb::list overview_of(const Texts& graphs, const Texts& measures, const Texts& metrics,
                     const std::vector<double>& means, const std::vector<double>& deviations) {
  return to_columns(overview({{{"graph", graphs},
                               {"measure", measures},
                               {"metric", metrics},
                               {"mean", Buffer<double>(means.begin(), means.end())},
                               {"sd", Buffer<double>(deviations.begin(), deviations.end())}}},
                             {}));
}

}  // namespace

nb::dict differences_of(std::span<const EvaluationResult> findings, double holdout) {
  nb::dict differences;
  for (const EvaluationResult& finding : findings) {
    for (const Metric& metric : finding.runs.at(0).metrics) {
      if (differences.contains(metric.name.c_str())) continue;
      differences[metric.name.c_str()] = to_columns(compare_pairs(findings, metric.name, holdout));
    }
  }
  return differences;
}

void bind_evaluations(nb::module_& module) {
  bind_links(module);
  bind_similarity_tasks(module);
  module.def("overview", overview_of);
}

}  // namespace nodekin::python
