// A graph as Python holds it: its names, finding its nodes, and its attributes.
#include <fmt/format.h>
#include <nanobind/stl/variant.h>

#include <algorithm>
#include <charconv>
#include <limits>
#include <memory>

#include "bindings.hpp"
#include "nodekin/attributes.hpp"
#include "nodekin/node_index.hpp"
#include "nodekin/soundness.hpp"

namespace nodekin::python {
namespace {

// -1 for a name that is unknown or that calls for a warning; `locate_nodes` has the words for both.
Anything places_of(const NodeIndex& index, const std::vector<std::string_view>& names,
                   Scope scope) {
  Buffer<std::int64_t> places(names.size());
  std::ranges::transform(names, places.begin(), [&](std::string_view name) -> std::int64_t {
    const std::optional<Node> node = index.find(name, scope);
    return node ? std::int64_t{*node} : -1;
  });
  return to_array(std::move(places));
}

std::vector<std::optional<Node>> nodes_named(
    const Graph& graph, const std::vector<std::pair<std::string, Scope>>& given,
    const LookupOptions& options, bool required, const Call& call) {
  std::vector<ScopedName> names;
  names.reserve(given.size());
  for (const auto& [name, scope] : given) names.push_back({name, scope});
  return locate_nodes(graph, names, options, required, call.context);
}

// Each column's heading, and its numbers or its texts.
using GivenAttributes = std::vector<std::pair<std::string, std::variant<Given<double>, Texts>>>;

std::vector<Attribute> to_attributes(const GivenAttributes& given) {
  std::vector<Attribute> attributes;
  for (const auto& [name, cells] : given) {
    if (const auto* numbers = std::get_if<Given<double>>(&cells)) {
      attributes.push_back(
          {name, Buffer<double>(numbers->data(), numbers->data() + numbers->size())});
      continue;
    }
    Names texts;
    for (const std::string& text : std::get<Texts>(cells)) texts.push_back(text);
    attributes.push_back({name, std::move(texts)});
  }
  return attributes;
}

// For columns that have a value for each node, in node order.
Graph with_attributes(const Graph& graph, const GivenAttributes& given) {
  const auto nodes = std::make_shared<NodeSet>(graph.node_set());
  nodes->attributes = to_attributes(given);
  return {graph.out(), graph.directed(), nodes,
          std::make_shared<BuildReport>(graph.build_report())};
}

nb::dict attributes_of(const Graph& graph) {
  nb::dict columns;
  for (const auto& [name, values] : graph.node_set().attributes) {
    const nb::object key = nb::cast(name);
    if (const auto* numbers = std::get_if<Buffer<double>>(&values)) {
      columns[key] = to_array(*numbers);
      continue;
    }
    nb::list texts;
    for (Node node = 0; node < graph.nodes(); ++node) texts.append(std::get<Names>(values)[node]);
    columns[key] = texts;
  }
  return columns;
}

nb::list names_of(const Graph& graph, const Given<Node>& nodes) {
  nb::list names;
  for (const Node node : span_of(nodes)) {
    if (node >= graph.nodes()) throw nb::index_error("there is no such node");
    names.append(graph.names()[node]);
  }
  return names;
}

// For each side, whether its ids are integers: every name is one, as it would be printed, and the
// input stated that they are numbers or, with `infer`, did not state that they are text.
std::pair<bool, bool> integer_sides(const Graph& graph, bool infer) {
  std::array<bool, 2> integers{};
  std::ranges::transform(graph.build_report().id_types, integers.begin(), [&](IdType type) {
    return type == IdType::number || (infer && type == IdType::unstated);
  });
  for (Node node = 0; node < graph.nodes() && (integers[0] || integers[1]); ++node) {
    const std::string_view name = graph.names()[node];
    std::int64_t number = 0;
    std::from_chars(name.data(), name.data() + name.size(), number);
    const fmt::format_int digits(number);
    if (name == std::string_view(digits.data(), digits.size())) continue;
    integers[graph.two_mode() ? graph.node_set().sides[node] : 0] = false;
  }
  if (!graph.two_mode()) integers.fill(integers[0] && integers[1]);
  return {integers[0], integers[1]};
}

// Meaningless for a name that is no integer.
Anything numbers_of(const Graph& graph) {
  Buffer<std::int64_t> numbers(graph.nodes());
  for (Node node = 0; node < graph.nodes(); ++node) {
    const std::string_view name = graph.names()[node];
    std::from_chars(name.data(), name.data() + name.size(), numbers[node]);
  }
  return to_array(std::move(numbers));
}

// Looks each item up in `places`, a dictionary from id to position. The items lie all over memory,
// so a batch is fetched before any is used, and small integers are found in a table.
Anything positions_in(const nb::dict& places, const nb::iterable& items) {
  constexpr Node absent = std::numeric_limits<Node>::max();
  Buffer<Node> by_number(2 * places.size(), absent);
  const auto slot = [&](nb::handle id) -> Node* {
    int overflow = 0;
    const auto number = static_cast<std::size_t>(
        PyLong_CheckExact(id.ptr()) ? PyLong_AsLongAndOverflow(id.ptr(), &overflow) : -1);
    return number < by_number.size() ? &by_number[number] : nullptr;
  };
  for (const auto [id, place] : places) {
    if (Node* known = slot(id)) *known = nb::cast<Node>(place);
  }
  Buffer<Node> positions;
  std::vector<nb::object> batch;
  const nb::iterator next = nb::iter(items);
  do {
    batch.clear();
    while (batch.size() < 256) {
      PyObject* item = PyIter_Next(next.ptr());
      if (item == nullptr) break;
      batch.push_back(nb::steal(item));
    }
    if (PyErr_Occurred() != nullptr || PyErr_CheckSignals() != 0) nb::raise_python_error();
    for (const nb::object& id : batch) {
      const Node* known = slot(id);
      positions.push_back(known != nullptr && *known != absent ? *known
                                                               : nb::cast<Node>(places[id]));
    }
  } while (!batch.empty());
  return to_array(std::move(positions));
}

}  // namespace

void bind_graphs(nb::module_& module) {
  nb::class_<Graph>(module, "Graph")
      .def_prop_ro("nodes", &Graph::nodes)
      .def_prop_ro("edges", &Graph::edges)
      .def_prop_ro("directed", &Graph::directed)
      .def_prop_ro("weighted", &Graph::weighted)
      .def_prop_ro("two_mode", &Graph::two_mode)
      .def_prop_ro("summary",
                   [](const Graph& graph) { return to_note(graph.build_report().summary); })
      .def_prop_ro("headings",
                   [](const Graph& graph) {
                     return std::pair(graph.build_report().headings[0],
                                      graph.build_report().headings[1]);
                   })
      .def("attributes", attributes_of)
      .def("with_attributes", with_attributes)
      .def("names", names_of)
      .def("integer_sides", integer_sides, nb::arg("infer"))
      .def("numbers", numbers_of)
      .def("parts", parts_of)
      .def(
          "is_sound", [](const Graph& graph) { return is_sound(graph); }, WithoutGil())
      .def_static("from_parts", from_parts);
  nb::class_<NodeIndex>(module, "NodeIndex")
      .def(nb::init<Graph>(), WithoutGil())
      .def_prop_ro("sides_share_names", &NodeIndex::sides_share_names)
      .def("find", places_of);
  nb::class_<Scope>(module, "Scope")
      .def(nb::init<std::uint8_t, bool>())
      .def_ro("side", &Scope::side)
      .def_ro("stated", &Scope::stated);
  nb::class_<LookupOptions>(module, "LookupOptions")
      .def_ro("source", &LookupOptions::source, nb::rv_policy::copy)
      .def_ro("target", &LookupOptions::target, nb::rv_policy::copy);
  module.def("under_headings",
             [](const Graph& graph, const LookupOptions& asked, const Texts& headings) {
               return under_headings(graph, asked, headings);
             });
  module.def("read_attributes", [](const nb::bytes& path, const Graph& graph,
                                   const std::string& encoding, const std::string& side,
                                   const Call& call) {
    const std::string text = text_of(path);
    return released([&] { return read_attributes(text, graph, {encoding, side}, call.context); });
  });
  module.def("join_attributes", [](const GivenAttributes& columns, const Graph& graph,
                                   const std::string& side, const Call& call) {
    JoinedTable joined = released([&] {
      return join_attributes("the table of nodes", to_attributes(columns), graph, {.side = side},
                             call.context);
    });
    return std::tuple(std::move(joined.graph), joined.node_column, std::move(joined.added_rows));
  });
  module.def("positions_in", positions_in).def("locate_nodes", nodes_named, WithoutGil());
  module.def("read_graph", [](const nb::bytes& path, const ReadOptions& options, const Call& call) {
    const std::string text = text_of(path);
    return released([&] { return read_graph(text, options, call.context); });
  });
}

}  // namespace nodekin::python
