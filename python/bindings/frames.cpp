// Graphs from columns that Python has converted to arrays.
#include <nanobind/stl/variant.h>

#include <array>
#include <charconv>
#include <cmath>
#include <memory>

#include "bindings.hpp"
#include "nodekin/columns.hpp"

namespace nodekin::python {
namespace {

// A column, and whatever keeps its memory alive.
struct HeldColumn {
  DataColumn column;
  std::shared_ptr<const void> owner;
};

template <class Number>
HeldColumn hold_numbers(const Given<Number>& numbers) {
  return {{span_of(numbers)}, std::make_shared<Given<Number>>(numbers)};
}

HeldColumn hold_arrow(const Given<std::uint64_t>& offsets, const Given<std::uint8_t>& bytes) {
  const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  return {{Strings{span_of(offsets), text}},
          std::make_shared<std::pair<Given<std::uint64_t>, Given<std::uint8_t>>>(offsets, bytes)};
}

HeldColumn hold_texts(const std::vector<std::string_view>& texts,
                      const std::optional<Given<std::uint32_t>>& codes) {
  const auto held = std::make_shared<std::pair<Names, Given<std::uint32_t>>>();
  Names& names = held->first;
  for (const std::string_view text : texts) names.push_back(text);
  DataColumn column{Strings{names.offsets, {names.bytes.data(), names.bytes.size()}}};
  if (codes) {
    held->second = *codes;
    column.codes = span_of(*codes);
  }
  return {column, held};
}

// Each number as the shortest decimal that stands for it, which a text file would hold: a plain
// cast makes 0.699999988 of 0.7. Whole numbers, which may be ids or times, stay exact.
Anything widen(const Given<float>& narrow) {
  Buffer<double> wide(narrow.data(), narrow.data() + narrow.size());
  released([&] {
    std::array<char, 32> text{};
    for (double& number : wide) {
      if (std::isnan(number) || number == std::trunc(number)) continue;
      const auto written = std::to_chars(text.begin(), text.end(), static_cast<float>(number));
      std::from_chars(text.begin(), written.ptr, number);
    }
  });
  return to_array(std::move(wide));
}

using HeldColumns = std::vector<HeldColumn*>;

std::vector<DataColumn> views_of(const HeldColumns& held) {
  std::vector<DataColumn> columns;
  for (const HeldColumn* one : held) columns.push_back(one->column);
  return columns;
}

Graph read_arrays(const std::string& name, const ReadOptions& options, const HeldColumn& ids,
                  const Given<std::uint8_t>& sides,
                  const std::variant<Given<Node>, Given<std::int64_t>>& sources,
                  const Given<Node>& targets, const HeldColumn* weights,
                  std::optional<bool> directed, const std::vector<std::string>& remarks,
                  const Call& call) {
  NodesAndEdges given{.name = name,
                      .ids = ids.column,
                      .sides = span_of(sides),
                      .targets = span_of(targets),
                      .remarks = remarks};
  std::visit([&](const auto& array) { given.sources = span_of(array); }, sources);
  if (weights != nullptr) given.weights = weights->column;
  // None is a matrix's direction: undirected if it is symmetric.
  given.direction = directed.value_or(true) ? Direction::directed : Direction::undirected;
  given.undirected_if_mirrored = !directed;
  return read_nodes_and_edges(given, options, call.context);
}

}  // namespace

void bind_frames(nb::module_& module) {
  module.attr("sample_rows") = sample_rows;
  module.def("widen", widen);
  nb::class_<HeldColumn>(module, "DataColumn")
      .def_static("integers", hold_numbers<std::int64_t>)
      .def_static("reals", hold_numbers<double>)
      .def_static("arrow", hold_arrow)
      .def_static("texts", hold_texts, nb::arg("texts"), nb::arg("codes") = nb::none());
  nb::class_<ColumnRoles>(module, "ColumnRoles")
      .def_ro("source", &ColumnRoles::source)
      .def_ro("target", &ColumnRoles::target)
      .def_ro("weight", &ColumnRoles::weight)
      .def_ro("time", &ColumnRoles::time)
      .def_ro("others", &ColumnRoles::others)
      .def_ro("two_mode", &ColumnRoles::two_mode);
  nb::class_<FrameReader>(module, "FrameReader")
      .def("__init__",
           [](FrameReader* reader, const std::string& name, const std::vector<std::string>& header,
              const HeldColumns& head, const ReadOptions& options) {
             new (reader) FrameReader({name, header, views_of(head)}, options);
           })
      .def_prop_ro("roles", &FrameReader::roles)
      .def(
          "read",
          [](const FrameReader& reader, const HeldColumns& columns, const Call& call) {
            // This leaves the columns empty.
            return reader.read(views_of(columns), call.context, [&] {
              for (HeldColumn* column : columns) *column = {};
            });
          },
          WithoutGil());
  module.def("choose_pair_columns", [](const std::vector<std::string>& header,
                                       const HeldColumns& head, const Graph& graph) {
    return choose_pair_columns({"the pairs", header, views_of(head)}, graph);
  });
  module.def("read_nodes_and_edges", read_arrays, nb::arg("name"), nb::arg("options"),
             nb::arg("ids"), nb::arg("sides"), nb::arg("sources"), nb::arg("targets"),
             nb::arg("weights").none(), nb::arg("directed").none(), nb::arg("remarks"),
             nb::arg("call"), WithoutGil());
}

}  // namespace nodekin::python
