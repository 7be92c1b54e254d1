// Making graphs from files and from models.
#include "bindings.hpp"
#include "core/wording.hpp"
#include "nodekin/generate.hpp"

namespace nodekin::python {
namespace {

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
