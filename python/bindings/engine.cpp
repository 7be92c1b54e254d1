// Running requests, whole or in parts, and their results and output.
#include "nodekin/engine.hpp"

#include <nanobind/stl/map.h>
#include <nanobind/stl/unique_ptr.h>
#include <nanobind/stl/variant.h>

#include <algorithm>

#include "bindings.hpp"
#include "nodekin/execute.hpp"
#include "nodekin/overview.hpp"
#include "nodekin/simd.hpp"

namespace nodekin::python {
namespace {

using Paths = std::vector<nb::bytes>;

Texts texts_of(const Paths& paths) {
  Texts texts(paths.size());
  std::ranges::transform(paths, texts.begin(), text_of);
  return texts;
}

// Arrays take over the result's memory, so each can be taken once.
void bind_results(nb::module_& module) {
  nb::class_<Result>(module, "Result")
      .def(nb::init())
      .def_ro("graph", &Result::graph, nb::rv_policy::copy)
      .def("append", &Result::append)
      .def("take_table", [](Result& self) { return to_columns(std::move(self.table)); })
      .def("take_details",
           [](Result& self) {
             std::map<std::string, Columns> details;
             for (auto& [name, table] : self.details) details[name] = to_columns(std::move(table));
             return details;
           })
      .def("take_matrix",
           [](Result& self) -> Anything {
             ScoreMatrix& matrix = self.matrix;
             return nb::make_tuple(to_array(std::move(matrix.rows)),
                                   to_array(std::move(matrix.columns)),
                                   to_array(std::move(matrix.values)));
           })
      .def("statistics", [](const Result& self) {
        std::vector<std::pair<std::string, decltype(Statistic::value)>> named;
        named.reserve(self.statistics.size());
        for (const auto& [name, value] : self.statistics) named.emplace_back(name, value);
        return named;
      });
  module.def("overview", [](const Columns& summary) {
    return to_columns(overview(from_columns(summary, std::nullopt), {}));
  });
  module
      .def("first_metric",
           [](const Columns& summary) { return first_metric(from_columns(summary, std::nullopt)); })
      .def("network_table",
           [](const Columns& summary, std::string_view metric) {
             return to_columns(network_table(from_columns(summary, std::nullopt), metric));
           })
      .def("rank_tests", [](const Columns& summary, std::string_view metric) {
        return to_columns(rank_tests(from_columns(summary, std::nullopt), metric));
      });
}

// A method of the engine that takes a request and a context.
template <auto method>
auto asked(const Engine& engine, const Request& request, const Call& call) {
  return (engine.*method)(request, call.context);
}

void bind_parts(nb::module_& module) {
  nb::class_<Plan>(module, "Plan")
      .def_ro("request", &Plan::request, nb::rv_policy::copy)
      .def_ro("most_items", &Plan::most_items)
      .def_ro("seconds", &Plan::seconds)
      .def_ro("measures", &Plan::measures)
      .def("take_work", [](Plan& self) { return to_array(std::move(self.work)); });
  nb::class_<Job>(module, "Job")
      .def("part", [](Job& self, std::size_t begin, std::size_t end, const Call& call) -> Anything {
        Part part = released([&] { return self.part(begin, end, call.context); });
        return nb::make_tuple(to_columns(std::move(part.table)), part.empty, part.tied);
      });
  nb::class_<Part>(module, "MergedParts")
      .def(nb::init())
      .def("add",
           [](Part& self, const Request& planned, const std::optional<Graph>& graph,
              const Columns& columns, std::uint64_t empty, std::uint64_t tied) {
             Part part{from_columns(columns, graph), empty, tied};
             released([&] { merge(planned, self, std::move(part)); });
           })
      .def(
          "finish",
          [](Part& self, const Request& planned, const Call& call) {
            return finish(planned, std::move(self), call.context);
          },
          WithoutGil());
  module.def("needs_merging", needs_merging)
      .def("start", asked<&Engine::start>, WithoutGil())
      .def("simd_levels", simd_levels)
      .def("use_simd_level", use_simd_level);
}

// A reader that leaves a pipe early is no failure.
template <class Target, class Write>
void write_and_commit(Target& target, const Write& write) {
  const nb::gil_scoped_release without;
  try {
    write();
  } catch (const ClosedPipe&) {
    return;
  }
  target.commit();
}

void bind_output(nb::module_& module) {
  module.def("output_format", output_format);
  nb::class_<Output>(module, "Output")
      .def("__init__",
           [](Output* self, const nb::bytes& path, const Paths& inputs) {
             new (self) Output(text_of(path), texts_of(inputs));
           })
      .def("write",
           [](Output& self, const nb::bytes& content, const Call& call) {
             const std::string_view bytes(content.c_str(), content.size());
             released([&] { self.write(bytes, call.context); });
           })
      .def("finish", [](Output& self, const nb::bytes& content, const Call& call) {
        const std::string_view bytes(content.c_str(), content.size());
        write_and_commit(self, [&] { self.write(bytes, call.context); });
      });
  nb::class_<Destination>(module, "Destination")
      .def(nb::init<const std::vector<Request>&>())
      .def("finish",
           [](Destination& self, const Request& request, const Result& result, const Call& call) {
             write_and_commit(self, [&] { self.write(request, result, call.context); });
           });
}

}  // namespace

void bind_engine(nb::module_& module) {
  bind_results(module);
  nb::class_<Engine>(module, "Engine")
      .def(nb::init())
      .def(nb::init<Graph>())
      .def("__init__",
           [](Engine* self, Graph graph, const Paths& files) {
             new (self) Engine(std::move(graph), Engine::default_kept, texts_of(files));
           })
      .def("inputs",
           [](const Engine& self, const Request& request) {
             Paths paths;
             for (const auto& path : self.inputs(request))
               paths.emplace_back(path.data(), path.size());
             return paths;
           })
      .def("resolve", asked<&Engine::resolve>, WithoutGil())
      .def(
          "lookup",
          [](const Engine& self, Request& request, std::string_view option, const Call& call) {
            return self.lookup(request, option, call.context);
          },
          WithoutGil())
      .def("run", asked<&Engine::run>, WithoutGil())
      .def("estimate", asked<&Engine::estimate>, WithoutGil())
      .def("plan", asked<&Engine::plan>, WithoutGil())
      .def("forget", &Engine::forget, WithoutGil())
      .def("cached", &Engine::cached);
  bind_parts(module);
  bind_output(module);
  module.def(
      "read_input",
      [](const Request& request, const Call& call) { return read_input(request, call.context); },
      WithoutGil());
}

}  // namespace nodekin::python
