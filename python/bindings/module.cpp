// The module itself: errors, notes, calls and tables.
#include <algorithm>
#include <type_traits>

#include "bindings.hpp"
#include "nodekin/error.hpp"
#include "nodekin/text.hpp"
#include "nodekin/version.hpp"

namespace nodekin::python {
namespace {

// A message may quote a path, which need not be UTF-8.
nb::object readable(const std::string& text) {
  return nb::steal(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "backslashreplace"));
}

// `type` is the Python class of `Thrown`. Its instance holds a Note.
template <class Thrown>
void translate(const std::exception_ptr& thrown, void* type) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Thrown& error) {
    const nb::handle kind(static_cast<PyObject*>(type));
    PyErr_SetObject(kind.ptr(), kind(to_note(error.diagnostic())).ptr());
  }
}

void bind_calls(nb::module_& module) {
  const nb::exception<Error> error(module, "Error", PyExc_ValueError);
  const nb::exception<UsageError> usage(module, "UsageError", error);
  nb::register_exception_translator(translate<Error>, error.ptr());
  nb::register_exception_translator(translate<UsageError>, usage.ptr());
  module.def("version", version).def("printable", printable);
  module.def("default_threads", [] { return thread_count({}); });
  nb::class_<Call>(module, "Call")
      .def(nb::init<unsigned, std::uint64_t, std::uint64_t, bool>())
      .def("stop", [](Call& call) { call.stop = true; })
      .def("check_stop",
           [](const Call& call) {
             if (call.stop) throw Interrupted();
           })
      .def_prop_ro("threads", [](const Call& call) { return thread_count(call.context); })
      .def("progress",
           [](Call& call) {
             const std::scoped_lock lock(call.mutex);
             return call.progress;
           })
      .def("take_notes", [](Call& call) {
        std::vector<Diagnostic> taken;
        {
          const std::scoped_lock lock(call.mutex);
          taken.swap(call.notes);
        }
        std::vector<Anything> notes(taken.size());
        std::ranges::transform(taken, notes.begin(),
                               [](const Diagnostic& note) { return to_note(note); });
        return notes;
      });
}

template <class T>
Buffer<T> copy_of(nb::handle array) {
  const auto cells = nb::cast<Given<T>>(array);
  return {cells.data(), cells.data() + cells.size()};
}

}  // namespace

Call::Call(unsigned threads, std::uint64_t seed, std::uint64_t memory, bool exhaustive)
    : context{threads, memory, seed, exhaustive}, codec(package_codec(*this)) {
  context.codec = codec.get();
  context.stop = &stop;
  context.on_progress = [this](std::string_view task, double share) {
    const std::scoped_lock lock(mutex);
    progress.first = task;
    progress.second = share;
  };
  context.on_note = [this](const Diagnostic& note) {
    const std::scoped_lock lock(mutex);
    notes.push_back(note);
  };
}

Anything to_note(const Diagnostic& diagnostic, const Command* asked) {
  Texts options;
  for (const Reference& reference : diagnostic.references()) {
    if (!reference.is_command) options.push_back(reference.name);
  }
  return nb::module_::import_("nodekin.notes")
      .attr("Note")(readable(diagnostic.text()), readable(in_keywords(diagnostic, asked)),
                    name_of(diagnostic.code), options, diagnostic.data);
}

Columns to_columns(Table table) {
  Columns columns;
  for (Column& column : table.columns) {
    const auto convert = []<class Cells>(Cells& cells) -> nb::object {
      if constexpr (std::is_same_v<Cells, NodeColumn>) {
        return to_array(std::move(cells.nodes));
      } else if constexpr (std::is_same_v<Cells, Texts>) {
        return nb::cast(cells);
      } else {
        return to_array(std::move(cells));
      }
    };
    columns.emplace_back(column.name, std::holds_alternative<NodeColumn>(column.cells),
                         std::visit(convert, column.cells));
  }
  return columns;
}

Table from_columns(const Columns& columns, const std::optional<Graph>& graph) {
  Table table;
  for (const auto& [name, are_nodes, given] : columns) {
    auto& cells = table.columns.emplace_back(Column{name}).cells;
    if (are_nodes) {
      if (!graph) throw UsageError("a column of nodes needs their graph");
      cells = NodeColumn{*graph, copy_of<Node>(given)};
    } else if (nb::isinstance<nb::list>(given)) {
      cells = nb::cast<Texts>(given);
    } else if (nb::cast<nb::ndarray<nb::ro>>(given).dtype() == nb::dtype<double>()) {
      cells = copy_of<double>(given);
    } else {
      cells = copy_of<std::uint32_t>(given);
    }
  }
  return table;
}

}  // namespace nodekin::python

NB_MODULE(_core, module) {
  // Graphs that a notebook or a daemon thread still holds at exit are no fault.
  nanobind::set_leak_warnings(false);
  nodekin::python::bind_calls(module);
  nodekin::python::bind_graphs(module);
  nodekin::python::bind_requests(module);
  nodekin::python::bind_engine(module);
  nodekin::python::bind_frames(module);
  nodekin::python::bind_files(module);
}
