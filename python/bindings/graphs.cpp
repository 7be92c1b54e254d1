// A graph as Python holds it: its names, finding its nodes, and its stored form.
#include <algorithm>
#include <charconv>
#include <limits>
#include <memory>
#include <type_traits>

#include "bindings.hpp"
#include "nodekin/node_index.hpp"

namespace nodekin::python {
namespace {

// -1 for a name that is unknown or that calls for a warning; `find_nodes` has the words for both.
Anything places_of(const NodeIndex& index, const std::vector<std::string_view>& names) {
  Buffer<std::int64_t> places(names.size());
  std::ranges::transform(names, places.begin(), [&](std::string_view name) -> std::int64_t {
    const std::optional<Node> node = index.find(name);
    return node ? std::int64_t{*node} : -1;
  });
  return to_array(std::move(places));
}

// `skip_unknown` is absent for a call that cannot go on without any of the nodes.
std::vector<Node> nodes_named(const Graph& graph, const Texts& names,
                              std::optional<bool> skip_unknown, const Call& call) {
  return skip_unknown ? find_nodes(graph, names, {.skip_unknown = *skip_unknown}, call.context)
                      : require_nodes(graph, names, call.context);
}

nb::list names_of(const Graph& graph, const Given<Node>& nodes) {
  nb::list names;
  for (const Node node : span_of(nodes)) {
    if (node >= graph.nodes()) throw nb::index_error("there is no such node");
    names.append(graph.names()[node]);
  }
  return names;
}

// For a graph whose every name is an integer.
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

// The stored form of a graph. A change here needs a new FORMAT in graph.py.
template <class Visit>
void for_each_part(auto& out, auto& directed, auto& nodes, auto& report, const Visit& visit) {
  visit("offsets", out.offsets);
  visit("targets", out.targets);
  visit("weights", out.weights);
  visit("directed", directed);
  visit("name_bytes", nodes.names.bytes);
  visit("name_offsets", nodes.names.offsets);
  visit("alias_bytes", nodes.aliases.bytes);
  visit("alias_offsets", nodes.aliases.offsets);
  visit("sides", nodes.sides);
  visit("records", report.records);
  visit("self_loops", report.self_loops);
  visit("duplicates", report.duplicates);
  visit("zero_weights", report.zero_weights);
  visit("negative_weights", report.negative_weights);
  visit("negative_example", report.negative_example);
  visit("light_offsets", report.too_light.offsets);
  visit("light_targets", report.too_light.targets);
  visit("event_sources", report.events.sources);
  visit("event_targets", report.events.targets);
  visit("event_weights", report.events.weights);
  visit("event_times", report.events.times);
  visit("event_direction", report.events.direction);
  visit("event_mirrored", report.events.undirected_if_mirrored);
  visit("direction_rule", report.options.direction);
  visit("unweighted", report.options.unweighted);
  visit("duplicates_rule", report.options.duplicates);
  visit("negative_rule", report.options.negative);
  visit("min_weight", report.options.min_weight);
  visit("summary", report.summary.markup);
}

template <class Part>
concept Array = requires { typename Part::allocator_type; } && !std::is_same_v<Part, std::string>;

// NumPy has no plain char.
template <Array Part>
using Cell = std::conditional_t<std::is_same_v<typename Part::value_type, char>, std::uint8_t,
                                typename Part::value_type>;

// The arrays are read-only views.
nb::dict parts_of(const Graph& graph) {
  const nb::capsule owner = hold(graph).first;
  const bool directed = graph.directed();
  nb::dict parts;
  for_each_part(graph.out(), directed, graph.node_set(), graph.build_report(),
                [&]<class Part>(const char* name, const Part& part) {
                  if constexpr (Array<Part>) {
                    parts[name] =
                        nb::ndarray<nb::numpy, const Cell<Part>>(
                            reinterpret_cast<const Cell<Part>*>(part.data()), {part.size()}, owner)
                            .cast();
                  } else if constexpr (std::is_enum_v<Part>) {
                    parts[name] = static_cast<int>(part);
                  } else {
                    parts[name] = part;
                  }
                });
  // Without the marks around its options, which are no part of the format.
  parts["summary"] = graph.build_report().summary.text();
  return parts;
}

// An array may come as a list of pieces.
Graph from_parts(const nb::dict& parts) {
  Adjacency out;
  bool directed = false;
  const auto nodes = std::make_shared<NodeSet>();
  const auto report = std::make_shared<BuildReport>();
  for_each_part(out, directed, *nodes, *report, [&]<class Part>(const char* name, Part& part) {
    if constexpr (Array<Part>) {
      using Piece = Given<Cell<Part>>;
      const auto pieces = nb::isinstance<nb::list>(parts[name])
                              ? nb::cast<std::vector<Piece>>(parts[name])
                              : std::vector{nb::cast<Piece>(parts[name])};
      const nb::gil_scoped_release without;
      std::size_t size = 0;
      for (const Piece& piece : pieces) size += piece.size();
      part.resize(size);
      auto* next = part.data();
      for (const Piece& piece : pieces) next = std::copy_n(piece.data(), piece.size(), next);
    } else if constexpr (std::is_enum_v<Part>) {
      part = static_cast<Part>(nb::cast<int>(parts[name]));
    } else {
      part = nb::cast<Part>(parts[name]);
    }
  });
  return {std::move(out), directed, nodes, report};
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
      .def("names", names_of)
      .def("numbers", numbers_of)
      .def("parts", parts_of)
      .def_static("from_parts", from_parts);
  nb::class_<NodeIndex>(module, "NodeIndex")
      .def(nb::init<Graph>(), WithoutGil())
      .def("find", places_of);
  module.def("positions_in", positions_in).def("find_nodes", nodes_named, WithoutGil());
  module.def("read_graph", [](const nb::bytes& path, const ReadOptions& options, const Call& call) {
    const std::string text = text_of(path);
    return released([&] { return read_graph(text, options, call.context); });
  });
}

}  // namespace nodekin::python
