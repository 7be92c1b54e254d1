// The engine's codec, which calls the package `nodekin.files`; and writing any table as text.
//
// The engine calls a codec on the thread of its call, without the GIL.
#include <nanobind/stl/variant.h>

#include <type_traits>

#include "bindings.hpp"
#include "nodekin/execute.hpp"

namespace nodekin::python {
namespace {

using Gil = nb::gil_scoped_acquire;

nb::object in_package(const std::string& module, const char* name) {
  return nb::module_::import_(("nodekin.files." + module).c_str()).attr(name);
}

// The name, the format and the bytes, which Python may keep.
nb::tuple file_for_python(EncodedFile file) {
  const nb::ndarray<nb::numpy, const std::uint8_t> bytes(
      reinterpret_cast<const std::uint8_t*>(file.bytes.data()), {file.bytes.size()},
      hold(std::move(file.owner)).first);
  return nb::make_tuple(to_str(file.name), file.format == BinaryFormat::parquet, bytes);
}

// A Python object that the engine owns.
class Delegate {
 public:
  explicit Delegate(nb::object target) : target_(std::move(target)) {}
  Delegate(const Delegate&) = delete;
  Delegate& operator=(const Delegate&) = delete;
  ~Delegate() {
    const Gil gil;
    target_.reset();
  }
  auto operator[](const char* method) const { return target_.attr(method); }

 private:
  nb::object target_;
};

class PackageTable : public ColumnarTable {
 public:
  explicit PackageTable(nb::object table) : table_(std::move(table)) {}

  std::uint64_t rows() override {
    const Gil gil;
    return nb::cast<std::uint64_t>(table_["rows"]);
  }
  std::string text(std::uint64_t most_rows) override {
    const Gil gil;
    return text_of(nb::cast<nb::bytes>(table_["text"](most_rows)));
  }
  Graph read_edges(const ReadOptions& options) override {
    const Gil gil;
    return nb::cast<Graph>(table_["read_edges"](ReadOptions(options)));
  }

 private:
  Delegate table_;
};

template <class T>
nb::object borrowed_array(const Buffer<T>& cells) {
  return nb::ndarray<nb::numpy, const T>(cells.data(), {cells.size()})
      .cast(nb::rv_policy::reference);
}

// For each column its name, the graph if its cells are nodes, and the cells. The arrays are views.
nb::list borrowed_columns(const Table& table) {
  nb::list columns;
  for (const Column& column : table.columns) {
    const auto add = [&]<class Cells>(const Cells& cells) {
      if constexpr (std::is_same_v<Cells, NodeColumn>) {
        columns.append(
            nb::make_tuple(column.name, Graph(cells.graph), borrowed_array(cells.nodes)));
      } else if constexpr (std::is_same_v<Cells, Texts>) {
        nb::list texts;
        for (const std::string& text : cells) texts.append(to_str(text));
        columns.append(nb::make_tuple(column.name, nb::none(), texts));
      } else {
        columns.append(nb::make_tuple(column.name, nb::none(), borrowed_array(cells)));
      }
    };
    std::visit(add, column.cells);
  }
  return columns;
}

class PackageEncoder : public TableEncoder {
 public:
  explicit PackageEncoder(nb::object encoder) : encoder_(std::move(encoder)) {}

  void write(const Table& batch, Output& output, const Context& context) override {
    const Gil gil;
    write_pieces(encoder_["encode_columns"](borrowed_columns(batch)), output, context);
  }
  void finish(Output& output, const Context& context) override {
    const Gil gil;
    write_pieces(encoder_["finish"](), output, context);
  }

 private:
  static void write_pieces(const nb::object& pieces, Output& output, const Context& context) {
    for (const nb::handle piece : pieces) {
      const auto bytes = nb::cast<nb::bytes>(piece);
      const std::string_view view(bytes.c_str(), bytes.size());
      released([&] { output.write(view, context); });
    }
  }

  Delegate encoder_;
};

class PackageCodec : public Codec {
 public:
  explicit PackageCodec(const Call& call) : call_(&call) {}

  [[nodiscard]] std::unique_ptr<ColumnarTable> open(const std::string& input,
                                                    const std::string& name,
                                                    std::vector<EncodedFile> files) const override {
    const Gil gil;
    nb::list given;
    for (EncodedFile& file : files) given.append(file_for_python(std::move(file)));
    return std::make_unique<PackageTable>(in_package("columnar", "ColumnarTable")(
        to_str(input), to_str(name), given, nb::find(*call_)));
  }
  [[nodiscard]] std::string sheet_text(EncodedFile workbook,
                                       const std::string& sheet) const override {
    const Gil gil;
    const nb::tuple file = file_for_python(std::move(workbook));
    return text_of(nb::cast<nb::bytes>(
        in_package("workbook", "sheet_text")(file[0], file[2], to_str(sheet), nb::find(*call_))));
  }
  [[nodiscard]] std::unique_ptr<TableEncoder> encoder(TableFormat format) const override {
    const Gil gil;
    return std::make_unique<PackageEncoder>(
        in_package("encoder", "Encoder")(format == TableFormat::parquet));
  }

 private:
  const Call* call_;
};

// Each column comes with the graph of its nodes, since those of a match are of two.
void write_as_text(Output& output,
                   const std::vector<std::pair<Columns, std::optional<Graph>>>& given,
                   std::string_view format, const Call& call) {
  Table table;
  for (const auto& [columns, graph] : given) {
    table.columns.push_back(std::move(from_columns(columns, graph).columns.at(0)));
  }
  const nb::gil_scoped_release without;
  if (const auto known = find_table_format(format)) {
    write_table(output, table, *known, call.context);
  } else {
    write_graphml(output, table, call.context);
  }
}

}  // namespace

std::unique_ptr<Codec> package_codec(const Call& call) {
  return std::make_unique<PackageCodec>(call);
}

void bind_files(nb::module_& module) {
  nb::enum_<TableFormat>(module, "TableFormat")
      .value("table", TableFormat::table)
      .value("tsv", TableFormat::tsv)
      .value("csv", TableFormat::csv)
      .value("json", TableFormat::json)
      .value("markdown", TableFormat::markdown)
      .value("latex", TableFormat::latex)
      .value("parquet", TableFormat::parquet)
      .value("arrow", TableFormat::arrow);
  module.def("find_table_format", find_table_format)
      .def("is_for_people", is_for_people)
      .def("is_binary", is_binary)
      .def("format_by_extension",
           [](const nb::bytes& path) { return format_by_extension(text_of(path)); })
      .def("write_as_text", write_as_text);
  module.def(
      "execute",
      [](const std::vector<Request>& requests, const Call& call) {
        Timings seconds;
        try {
          seconds = execute(requests, call.context);
        } catch (const ClosedPipe&) {  // NOLINT(bugprone-empty-catch): the reader has had enough
        }
        return std::tuple(seconds.read, seconds.prepare, seconds.query, seconds.write);
      },
      WithoutGil());
}

}  // namespace nodekin::python
