// A graph as named arrays and values, for a pickle or a cluster, and back.
#include <algorithm>
#include <memory>
#include <type_traits>

#include "bindings.hpp"

namespace nodekin::python {
namespace {

std::string attribute_part(std::size_t index, const char* part) {
  return "attribute_" + std::to_string(index) + "_" + part;
}

// The stored form of a graph. A change here needs a new FORMAT in pickles.py.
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
  visit("source_heading", report.headings[0]);
  visit("target_heading", report.headings[1]);
  for (std::size_t index = 0; index < nodes.attributes.size(); ++index) {
    auto& [name, values] = nodes.attributes[index];
    visit(attribute_part(index, "name").c_str(), name);
    if (auto* texts = std::get_if<Names>(&values)) {
      visit(attribute_part(index, "bytes").c_str(), texts->bytes);
      visit(attribute_part(index, "offsets").c_str(), texts->offsets);
    } else {
      visit(attribute_part(index, "numbers").c_str(), std::get<Buffer<double>>(values));
    }
  }
}

template <class Part>
concept Array = requires { typename Part::allocator_type; } && !std::is_same_v<Part, std::string>;

// NumPy has no plain char.
template <Array Part>
using Cell = std::conditional_t<std::is_same_v<typename Part::value_type, char>, std::uint8_t,
                                typename Part::value_type>;

}  // namespace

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

Graph from_parts(const nb::dict& parts) {
  Adjacency out;
  bool directed = false;
  const auto nodes = std::make_shared<NodeSet>();
  const auto report = std::make_shared<BuildReport>();
  for (std::size_t index = 0; parts.contains(attribute_part(index, "name").c_str()); ++index) {
    Attribute& attribute = nodes->attributes.emplace_back();
    if (parts.contains(attribute_part(index, "bytes").c_str())) attribute.values = Names();
  }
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

}  // namespace nodekin::python
