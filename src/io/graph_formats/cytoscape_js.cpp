// Cytoscape.js's elements, which Cytoscape exports as .cyjs. Each element has its id, its ends and
// its attributes under `data`. The elements are in one list, or in the lists `nodes` and `edges`.
#include "core/parallel.hpp"
#include "io/graph_formats/json.hpp"

namespace nodekin::io {
namespace {

JsonValue elements_of(JsonValue root) { return root["elements"] ? root["elements"] : root; }

}  // namespace

bool is_cytoscape_js(JsonValue root) {
  const JsonValue elements = elements_of(root);
  if (elements.is(JsonKind::array)) {
    const JsonValue data = elements.front()["data"];
    return !elements.front()["source"] && (data["id"] || data["source"]);
  }
  const JsonValue node = elements["nodes"].front();
  const JsonValue edge = elements["edges"].front();
  if (edge) return edge["data"]["source"] && !edge["source"];
  return node["data"]["id"] && !node["id"] && !elements["links"];
}

Parsed parse_cytoscape_js(const Input& input, JsonValue root) {
  PropertyGraph graph(input);
  // Only NetworkX writes `multigraph`. Its edges refer to the nodes' `value`, and not to their
  // `id`.
  const bool from_networkx =
      root["multigraph"] && elements_of(root)["nodes"].front()["data"]["value"];
  const std::string_view id_key = from_networkx ? "value" : "id";
  const auto read_list = [&](JsonValue list) {
    for (const JsonValue element : list) {
      check_stop(input.context);
      const JsonValue data = element["data"];
      std::string_view group = element["group"].text();
      if (group.empty()) group = list.key();
      if (group == "edges" || (group != "nodes" && data["source"] && data["target"])) {
        const std::size_t edge = graph.add_edge(element.place(), data["source"].as_id(),
                                                data["target"].as_id(), Direction::unstated);
        describe_json_edge(graph, edge, data);
      } else {
        describe_json_node(graph, graph.add_node(element.place(), data[id_key].as_id()), data,
                           id_key);
      }
    }
  };
  if (const JsonValue elements = elements_of(root); elements.is(JsonKind::array)) {
    read_list(elements);
  } else {
    read_list(elements["nodes"]);
    read_list(elements["edges"]);
  }
  return std::move(graph).finish(json_direction(input, root["directed"]));
}

}  // namespace nodekin::io
