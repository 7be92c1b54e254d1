// The module itself: errors, calls and tables.
#include <algorithm>
#include <type_traits>

#include "bindings.hpp"
#include "core/parallel.hpp"
#include "nodekin/version.hpp"
#include "requests/requests.hpp"

namespace nodekin::python {
namespace {

void bind_calls(nb::module_& module) {
  const nb::exception<Error> error(module, "Error", PyExc_ValueError);
  const nb::exception<UsageError> usage(module, "UsageError", error);
  module.def("version", version);
  nb::class_<Call>(module, "Call")
      .def(nb::init<unsigned, std::uint64_t, std::uint64_t, bool>())
      .def("stop", [](Call& call) { call.stop = true; })
      .def("progress",
           [](Call& call) {
             const std::scoped_lock lock(call.mutex);
             return call.progress;
           })
      .def("take_notes", [](Call& call) {
        const std::scoped_lock lock(call.mutex);
        return std::exchange(call.notes, {});
      });
  module.attr("default_seed") = Context().seed;
  module.attr("most_threads") = most_threads;
}

}  // namespace

// No result depends on the threads, and oneTBB starts no more of them than there are cores.
Call::Call(unsigned threads, std::uint64_t seed, std::uint64_t memory, bool exhaustive)
    : context{std::min(threads, thread_count({})), memory, seed, exhaustive} {
  context.stop = &stop;
  context.on_progress = [this](std::string_view task, double share) {
    const std::scoped_lock lock(mutex);
    progress.first = task;
    progress.second = share;
  };
  context.on_note = [this](const Diagnostic& said) {
    const std::scoped_lock lock(mutex);
    notes.emplace_back(said.text());
  };
}

nb::list to_columns(Table table) {
  nb::list columns;
  for (Column& column : table.columns) {
    const auto convert = []<class Cells>(Cells& cells) -> nb::object {
      if constexpr (std::is_same_v<Cells, NodeColumn>) {
        return to_array(std::move(cells.nodes));
      } else if constexpr (std::is_same_v<Cells, std::vector<std::string>>) {
        return nb::cast(cells);
      } else {
        return to_array(std::move(cells));
      }
    };
    columns.append(nb::make_tuple(column.name, std::holds_alternative<NodeColumn>(column.cells),
                                  std::visit(convert, column.cells)));
  }
  return columns;
}

}  // namespace nodekin::python

NB_MODULE(_core, module) {
  // Graphs that a notebook or a daemon thread still holds at exit are no fault.
  nanobind::set_leak_warnings(false);
  nodekin::python::bind_calls(module);
  nodekin::python::bind_graphs(module);
  nodekin::python::bind_building(module);
  nodekin::python::bind_frames(module);
  nodekin::python::bind_cluster(module);
  nodekin::python::bind_queries(module);
  nodekin::python::bind_evaluations(module);
  nodekin::python::bind_report(module);
}
