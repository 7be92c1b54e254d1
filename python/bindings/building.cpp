// Making graphs: from files, from models, and from arrays.
//
// Arrays take the place of a format's parser. The choice of columns, node order, naming and the
// builder are those of files, so the same edges give the same graph.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <deque>

#include "bindings.hpp"
#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "io/delimited/cells.hpp"
#include "io/delimited/layout.hpp"
#include "io/naming.hpp"
#include "io/numbering.hpp"
#include "nodekin/generate.hpp"

namespace nodekin::python {
namespace {

using namespace io;

constexpr std::size_t rows_per_chunk = std::size_t{1} << 14U;

// Arrow's large strings: offsets, and the bytes.
using Texts = std::pair<Given<std::int64_t>, Given<std::uint8_t>>;

template <class T>
void copy_to(Buffer<T>& buffer, const Given<T>& values, const Context& context) {
  buffer.resize(values.size());
  parallel_for(context, values.size(), 16 * rows_per_chunk, [&](Chunk chunk) {
    std::copy(values.data() + chunk.begin, values.data() + chunk.end, buffer.data() + chunk.begin);
  });
}

// A graph on its way to being built.
struct Draft {
  std::string name;
  ReadOptions options;
  Parsed parsed;

  [[nodiscard]] Input input(const Context& context) const { return {{}, name, options, context}; }

  // Of a table with this header, which may be empty, and these first rows.
  [[nodiscard]] Layout layout(const std::vector<std::string_view>& header,
                              const std::vector<std::vector<std::string_view>>& rows) const {
    Sniffed sniffed{.header = header};
    for (const auto& cells : rows) sniffed.top.push_back({.cells = cells});
    // The table is known to list edges, so the checks for other shapes of text are left out.
    ReadOptions listed = options;
    listed.format = "edgelist";
    return find_layout({{}, name, listed, {}}, sniffed);
  }

  void declare_names(const std::vector<std::string_view>& names) {
    for (const std::string_view text : names) parsed.ids.push_back(text);
  }

  void declare_numbers(const Given<std::int64_t>& numbers) {
    for (const std::int64_t number : span_of(numbers)) {
      const fmt::format_int digits(number);
      parsed.ids.push_back({digits.data(), digits.size()});
    }
  }

  // Ends that are positions among the declared nodes.
  void link(const Given<Node>& sources, const Given<Node>& targets, const Call& call) {
    copy_to(parsed.records.sources, sources, call.context);
    copy_to(parsed.records.targets, targets, call.context);
  }

  // The same from compressed sparse rows.
  void link_rows(const Given<std::int64_t>& offsets, const Given<Node>& targets, const Call& call) {
    copy_to(parsed.records.targets, targets, call.context);
    Buffer<Node>& sources = parsed.records.sources;
    sources.resize(targets.size());
    const std::int64_t* starts = offsets.data();
    parallel_each(call.context, offsets.size() - 1, 1024, [&](std::size_t row) {
      std::fill(sources.data() + starts[row], sources.data() + starts[row + 1], row);
    });
  }

  void sort_nodes(const Call& call) { put_in_node_order(parsed, call.context); }

  // `add(batch, side, chunk, codes)` names one end of each row of the chunk.
  template <class Add>
  void number(std::size_t rows, const Context& context, const Add& add) {
    input(context).require_size({}, 0, rows);
    const std::array ends{&parsed.records.sources, &parsed.records.targets};
    for (Buffer<Node>* codes : ends) codes->resize(rows);
    Numbering numbering(16 * rows, context);
    std::vector batches(thread_count(context), Numbering::Batch(numbering));
    parallel_for(context, rows, rows_per_chunk, [&](Chunk chunk) {
      for (const int side : {0, 1}) add(batches[chunk.worker], side, chunk, ends.at(side)->data());
    });
    parsed.ids = numbering.finish(parsed.records, context);
  }

  void link_numbers(const Given<std::int64_t>& sources, const Given<std::int64_t>& targets,
                    const Call& call) {
    number(sources.size(), call.context,
           [&](Numbering::Batch& batch, int side, Chunk chunk, Node* codes) {
             const std::int64_t* ids = (side == 0 ? sources : targets).data();
             std::deque<fmt::format_int> texts;  // They must stay in place until the flush.
             for (std::size_t row = chunk.begin; row < chunk.end; ++row) {
               if (batch.add_number(static_cast<std::uint64_t>(ids[row]), codes[row])) continue;
               const fmt::format_int& text = texts.emplace_back(ids[row]);
               batch.add({text.data(), text.size()}, codes[row]);
             }
             batch.flush();
           });
  }

  void link_texts(const Texts& sources, const Texts& targets, const Call& call) {
    number(sources.first.size() - 1, call.context,
           [&](Numbering::Batch& batch, int side, Chunk chunk, Node* codes) {
             const Texts& texts = side == 0 ? sources : targets;
             const std::int64_t* offsets = texts.first.data();
             const auto* bytes = reinterpret_cast<const char*>(texts.second.data());
             for (std::size_t row = chunk.begin; row < chunk.end; ++row) {
               batch.add({bytes + offsets[row], bytes + offsets[row + 1]}, codes[row]);
             }
             batch.flush();
           });
  }

  Graph build(bool split, const Call& call) {
    if (split) split_sides(parsed, call.context);
    NodeSet nodes = name_nodes(parsed, input(call.context));
    return build_parsed(std::move(nodes), std::move(parsed), input(call.context), name + ": ");
  }
};

void bind_options(nb::module_& module) {
  nb::enum_<Direction>(module, "Direction")
      .value("unstated", Direction::unstated)
      .value("directed", Direction::directed)
      .value("undirected", Direction::undirected);
  nb::enum_<Duplicates>(module, "Duplicates")
      .value("sum", Duplicates::sum)
      .value("max", Duplicates::max)
      .value("first", Duplicates::first)
      .value("last", Duplicates::last)
      .value("count", Duplicates::count);
  nb::enum_<Negative>(module, "Negative").value("skip", Negative::skip).value("abs", Negative::abs);
  nb::enum_<Naming>(module, "Naming").value("id", Naming::id).value("label", Naming::label);
  nb::class_<BuildOptions>(module, "BuildOptions")
      .def_rw("direction", &BuildOptions::direction)
      .def_rw("unweighted", &BuildOptions::unweighted)
      .def_rw("duplicates", &BuildOptions::duplicates)
      .def_rw("negative", &BuildOptions::negative)
      .def_rw("min_weight", &BuildOptions::min_weight);
  nb::class_<ReadOptions>(module, "ReadOptions")
      .def(nb::init())
      .def_rw("format", &ReadOptions::format)
      .def_rw("encoding", &ReadOptions::encoding)
      .def_rw("member", &ReadOptions::member)
      .def_rw("two_mode", &ReadOptions::two_mode)
      .def_rw("columns", &ReadOptions::columns)
      .def_rw("time_column", &ReadOptions::time_column)
      .def_rw("skip_missing_weights", &ReadOptions::skip_missing_weights)
      .def_rw("naming", &ReadOptions::naming)
      .def_rw("build", &ReadOptions::build);
}

void bind_drafts(nb::module_& module) {
  nb::class_<Layout>(module, "Layout")
      .def_prop_ro("ends",
                   [](const Layout& of) { return std::pair(of.ends.source, of.ends.target); })
      .def_prop_ro("direction", [](const Layout& of) { return of.ends.direction; })
      .def_prop_ro("two_mode", [](const Layout& of) { return of.ends.two_mode; })
      .def_ro("weight", &Layout::weight)
      .def_ro("time", &Layout::time)
      .def_ro("type", &Layout::type)
      .def_ro("remarks", &Layout::remarks);
  nb::class_<Draft>(module, "Draft")
      .def(nb::init<std::string, ReadOptions>())
      .def_ro("name", &Draft::name)
      .def_ro("options", &Draft::options)
      .def("layout", &Draft::layout)
      .def("declare_names", &Draft::declare_names)
      .def("declare_numbers", &Draft::declare_numbers, WithoutGil())
      .def("link", &Draft::link, WithoutGil())
      .def("link_rows", &Draft::link_rows, WithoutGil())
      .def("link_numbers", &Draft::link_numbers, WithoutGil())
      .def("link_texts", &Draft::link_texts, WithoutGil())
      .def("sort_nodes", &Draft::sort_nodes, WithoutGil())
      .def(
          "set_weights",
          [](Draft& draft, const Given<double>& weights, const Call& call) {
            copy_to(draft.parsed.records.weights, weights, call.context);
          },
          WithoutGil())
      .def(
          "set_times",
          [](Draft& draft, const Given<double>& times, const Call& call) {
            copy_to(draft.parsed.records.times, times, call.context);
          },
          WithoutGil())
      .def("set_sides",
           [](Draft& draft, const Given<std::uint8_t>& sides) {
             draft.parsed.sides.assign(sides.data(), sides.data() + sides.size());
           })
      .def("set_direction",
           [](Draft& draft, Direction direction, bool undirected_if_mirrored) {
             draft.parsed.records.direction = direction;
             draft.parsed.records.undirected_if_mirrored = undirected_if_mirrored;
           })
      .def("set_directions",
           [](Draft& draft, const std::vector<Direction>& each) {
             state_direction(draft.input({}), draft.parsed, each);
           })
      .def("skip_weights",
           [](Draft& draft, std::uint64_t count, std::string_view example) {
             if (!draft.input({}).weight(example)) draft.parsed.skipped += count;
           })
      .def("remark",
           [](Draft& draft, const std::string& text) { draft.parsed.remarks.push_back(text); })
      .def("build", &Draft::build, WithoutGil());
  module.def("to_time",
             [](std::string_view cell) { return to_time(cell).value_or(unknown_time(cell)); });
}

template <class Model>
nb::class_<Model> bind_model(nb::module_& module, const char* name) {
  return nb::class_<Model>(module, name)
      .def(nb::init())
      .def_rw("nodes", &Model::nodes)
      .def(
          "generate",
          [](const Model& model, const Call& call) {
            return to_graph(generate(model, call.context), call.context);
          },
          WithoutGil());
}

}  // namespace

void bind_building(nb::module_& module) {
  bind_options(module);
  bind_drafts(module);
  module.def("read_graph", [](const nb::bytes& path, const ReadOptions& options, const Call& call) {
    const std::string text = text_of(path);
    return released([&] { return read_graph(text, options, call.context); });
  });
  module.def("printable", printable);
  bind_model<SmallWorld>(module, "SmallWorld")
      .def_rw("neighbours", &SmallWorld::neighbours)
      .def_rw("shortcut", &SmallWorld::shortcut);
  bind_model<PowerLaw>(module, "PowerLaw")
      .def_rw("edges", &PowerLaw::edges_per_node)
      .def_rw("triad", &PowerLaw::triad)
      .def_rw("spread", &PowerLaw::spread);
}

}  // namespace nodekin::python
