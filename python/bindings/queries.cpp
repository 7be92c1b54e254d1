// Measures, the queries, and the files that name nodes.
#include <algorithm>

#include "bindings.hpp"
#include "catalog/catalog.hpp"
#include "io/node_resolver.hpp"
#include "nodekin/error.hpp"
#include "nodekin/evaluate.hpp"
#include "query/checks.hpp"
#include "requests/requests.hpp"

namespace nodekin::python {
namespace {

using Measures = std::vector<Measure>;

std::optional<std::vector<Node>> to_nodes(const std::optional<Given<Node>>& given) {
  if (!given) return std::nullopt;
  return std::vector(given->data(), given->data() + given->size());
}

Selection select(const std::optional<Given<Node>>& sources,
                 const std::optional<Given<Node>>& candidates, std::uint64_t each,
                 std::uint64_t top, std::uint64_t default_top, std::optional<double> min_score,
                 std::optional<double> max_divergence) {
  Selection selection{.sources = to_nodes(sources),
                      .candidates = to_nodes(candidates),
                      .min_score = min_score,
                      .max_divergence = max_divergence};
  choose_count(selection, each, top, default_top);
  return selection;
}

void bind_measures(nb::module_& module) {
  nb::class_<Measure>(module, "Measure").def_ro("label", &Measure::label);
  module.def("parse_measure", parse_measure)
      .def("parse_measures",
           [](const std::vector<std::string>& texts) {
             Measures measures;
             for (const std::string& text : texts) add_measures(measures, text);
             return measures;
           })
      .def("default_for_similar", default_for_similar)
      .def("default_for_predict", default_for_predict)
      .def("default_role_measure", default_role_measure)
      .def("check_crosses_sides", check_crosses_sides)
      .def("check_joins_a_side", check_joins_a_side)
      .def("check_comparable", check_comparable)
      .def("check_has_signatures", check_has_signatures)
      .def("default_for_pair",
           [](const Graph& graph, Node source, Node target) {
             return default_for_pair(graph, {source, target});
           })
      .def("announce",
           [](const Measure& measure, const Call& call) { return announce(call.context, measure); })
      .def("default_for_links", default_for_links)
      .def("describe_measures", [] { return to_columns(describe_measures()); })
      .def("describe_measure",
           [](const Measure& measure) { return to_columns(describe_measure(measure.info())); });
}

template <Ranking (Prepared::*ask)(const Selection&, const Context&) const>
nb::list ranked(const Prepared& prepared, const Selection& selection, const Call& call) {
  return columns_of([&] { return to_table((prepared.*ask)(selection, call.context)); });
}

void bind_prepared(nb::module_& module) {
  const auto nodes_of = [](const std::optional<std::vector<Node>>& nodes) {
    return nodes ? to_array(*nodes) : nb::none();
  };
  nb::class_<Selection>(module, "Selection")
      .def_ro("count", &Selection::count)
      .def_ro("overall", &Selection::overall)
      .def_prop_ro("sources", [=](const Selection& self) { return nodes_of(self.sources); })
      .def_prop_ro("candidates", [=](const Selection& self) { return nodes_of(self.candidates); })
      .def_ro("min_score", &Selection::min_score)
      .def_ro("max_divergence", &Selection::max_divergence);
  module.attr("default_count") = Selection().count;
  module.def("select", select);
  module.attr("default_top_of_predict") = default_top_of_predict;
  nb::class_<Prepared>(module, "Prepared")
      .def("similar", ranked<&Prepared::similar>)
      .def("predict", ranked<&Prepared::predict>)
      .def(
          "match",
          [](const Prepared& self, const Prepared& other, const Selection& selection,
             const Call& call) {
            note_different_kinds(call.context, self.measure(), self.graph(), other.graph());
            return columns_of([&] { return to_table(self.match(other, selection, call.context)); });
          })
      .def("matrix",
           [](const Prepared& self, const Given<Node>& sources, const Call& call) {
             return to_array(released([&] { return self.matrix(span_of(sources), call.context); }));
           })
      .def("explain",
           [](const Prepared& self, Node source, Node target, const Call& call) {
             return columns_of([&] { return self.explain({source, target}, call.context); });
           })
      .def("embed", [](const Prepared& self, const Given<Node>& nodes, const Call& call) {
        return columns_of([&] { return self.embed(span_of(nodes), call.context); });
      });
  module
      .def(
          "prepare",
          [](const Graph& graph, const Measure& measure, const Call& call) {
            return Prepared(graph, measure, call.context);
          },
          WithoutGil())
      .def(
          "score", [](const std::vector<Prepared>& measures, const Pairs& pairs, const Call& call) {
            return columns_of([&] { return score_table(measures, to_pairs(pairs), call.context); });
          });
}

// Binds `read`, which takes a path, with `convert` for what it returns.
template <class Read, class Convert>
void bind_reader(nb::module_& module, const char* name, Read read, Convert convert) {
  module.def(name, [read, convert](const nb::bytes& path, const Graph& graph,
                                   const LookupOptions& options, const Call& call) {
    const std::string text = text_of(path);
    return convert(released([&] { return read(text, graph, options, call.context); }));
  });
}

void bind_lookups(nb::module_& module) {
  nb::class_<LookupOptions>(module, "LookupOptions").def(nb::init<std::string, bool>());
  module.def(
      "find_nodes",
      [](const Graph& graph, const std::vector<std::string>& names, const LookupOptions& options,
         const Call& call) { return find_nodes(graph, names, options, call.context); },
      WithoutGil());
  module.def(
      "require_nodes",
      [](const Graph& graph, const std::vector<std::string>& names, const Call& call) {
        return io::require_nodes(graph, names, call.context);
      },
      WithoutGil());
  bind_reader(module, "read_nodes", read_nodes, to_array<std::vector<Node>>);
  bind_reader(module, "read_pairs", read_pairs, to_arrays);
  bind_reader(module, "read_links", read_links, to_arrays);
  bind_reader(module, "read_labels", read_labels, [](const std::vector<NodeLabel>& labels) {
    nb::list rows;
    for (const auto& [node, label] : labels) {
      rows.append(nb::make_tuple(node, nb::bytes(label.data(), label.size())));
    }
    return rows;
  });
}

}  // namespace

std::vector<Pair> to_pairs(const Pairs& given) {
  if (given.first.size() != given.second.size()) {
    throw UsageError("the pairs' sources and targets differ in length");
  }
  std::vector<Pair> pairs(given.first.size());
  std::ranges::transform(span_of(given.first), span_of(given.second), pairs.begin(),
                         [](Node source, Node target) { return Pair{source, target}; });
  return pairs;
}

nb::tuple to_arrays(std::span<const Pair> pairs) {
  const auto ends = [&](Node Pair::* end) {
    Buffer<Node> nodes(pairs.size());
    std::ranges::transform(pairs, nodes.begin(), end);
    return to_array(std::move(nodes));
  };
  return nb::make_tuple(ends(&Pair::source), ends(&Pair::target));
}

void bind_queries(nb::module_& module) {
  bind_measures(module);
  bind_prepared(module);
  bind_lookups(module);
}

}  // namespace nodekin::python
