// What the parts of the module `nodekin._core` share: one running call, and arrays without a copy.
//
// The module is private and plain. Nodes are positions, every call that computes releases the GIL,
// and the package around it deals with ids, keywords and Ctrl-C.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <atomic>
#include <mutex>
#include <span>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "nodekin/codec.hpp"
#include "nodekin/request.hpp"
#include "nodekin/table.hpp"

namespace nodekin::python {

namespace nb = nanobind;

using WithoutGil = nb::call_guard<nb::gil_scoped_release>;

/// An object that the generated stub gives the type Any.
struct Anything : nb::object {
  NB_OBJECT_DEFAULT(Anything, object, "typing.Any", always)
  Anything(nb::object value) : nb::object(std::move(value)) {}

 private:
  static bool always(nb::handle /*value*/) { return true; }
};

/// The context of one call. Another thread watches it, so the engine never waits for the GIL.
struct Call {
  Call(unsigned threads, std::uint64_t seed, std::uint64_t memory, bool exhaustive);

  Context context;
  std::unique_ptr<Codec> codec;
  std::atomic<bool> stop = false;
  std::mutex mutex;  ///< Guards what follows.
  std::pair<std::string, double> progress;
  std::vector<Diagnostic> notes;
};

/// The package `nodekin.files`, as the codec of `call`.
std::unique_ptr<Codec> package_codec(const Call& call);

template <class T>
using Given = nb::ndarray<const T, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

template <class T>
std::span<const T> span_of(const Given<T>& values) {
  return {values.data(), values.size()};
}

/// A Python object that keeps `value` alive, and where it now lives.
template <class T>
std::pair<nb::capsule, T*> hold(T value) {
  T* held = new T(std::move(value));
  return {nb::capsule(held, [](void* place) noexcept { delete static_cast<T*>(place); }), held};
}

/// A NumPy array that takes over a vector's memory.
template <class Vector>
Anything to_array(Vector values) {
  const auto [owner, held] = hold(std::move(values));
  return nb::ndarray<nb::numpy, typename Vector::value_type>(held->data(), {held->size()}, owner)
      .cast();
}

/// For each column its name, whether its cells are nodes, and an array or a list of them.
using Columns = std::vector<std::tuple<std::string, bool, Anything>>;
Columns to_columns(Table table);
/// The reverse. Nodes are those of `graph`.
Table from_columns(const Columns& columns, const std::optional<Graph>& graph);

/// The diagnostic's text with options spelled as Python's keywords: those of `asked`, if known.
std::string in_keywords(const Diagnostic& diagnostic, const Command* asked = nullptr);
/// A `nodekin.Note`.
Anything to_note(const Diagnostic& diagnostic, const Command* asked = nullptr);

/// What `work` returns, made without the GIL.
template <class Work>
auto released(const Work& work) {
  const nb::gil_scoped_release without;
  return work();
}

/// For paths and labels, which need not be UTF-8.
inline std::string text_of(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }

inline nb::object to_str(const std::string& bytes) {
  return nb::steal(PyUnicode_DecodeFSDefaultAndSize(bytes.data(), std::ssize(bytes)));
}

/// Sources and targets.
using Pairs = std::pair<Given<Node>, Given<Node>>;
std::vector<Pair> to_pairs(const Pairs& given);
nb::tuple to_arrays(std::span<const Pair> pairs);

/// A graph's stored form, whose arrays are read-only views.
nb::dict parts_of(const Graph& graph);
/// The reverse. An array may come as a list of pieces.
Graph from_parts(const nb::dict& parts);

void bind_graphs(nb::module_& module);
void bind_requests(nb::module_& module);
void bind_engine(nb::module_& module);
void bind_frames(nb::module_& module);
void bind_files(nb::module_& module);

}  // namespace nodekin::python
