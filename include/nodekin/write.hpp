// Writing results, so that a file is never left half written and a name always stays text.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "nodekin/context.hpp"
#include "nodekin/error.hpp"
#include "nodekin/table.hpp"

namespace nodekin {

/// The reader of a pipe has gone. That is no failure, and a program should end quietly. The
/// process must ignore SIGPIPE to see it.
class ClosedPipe : public Error {
 public:
  ClosedPipe() : Error(Diagnostic{Code::closed_pipe, "the output pipe was closed"}) {}
};

/// Standard output, or a file that changes only at `commit`. Until then a full disk, an exception
/// or a kill leaves the old file whole. The new file keeps the old one's permissions, and a
/// symbolic link is followed. Devices, pipes and /dev/stdout are written directly.
class Output {
 public:
  /// An empty path or `-` is standard output. Throws Error at once if the path cannot be written,
  /// so open it before long work, and UsageError if it is the same file as one of `inputs`, where
  /// `-` is standard input.
  explicit Output(const std::string& path = {}, std::span<const std::string> inputs = {});
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;
  /// Discards a file that was not committed.
  ~Output();

  [[nodiscard]] bool is_terminal() const;
  /// Unbuffered, so pass large pieces. The context's stop flag interrupts a wait on a full pipe.
  void write(std::string_view bytes, const Context& context = {});
  void commit();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

enum class TableFormat : std::uint8_t { table, tsv, csv, json, markdown, latex, parquet, arrow };

/// Whether it is aligned, rounded and printable.
constexpr bool is_for_people(TableFormat format) {
  return format == TableFormat::table || format == TableFormat::markdown ||
         format == TableFormat::latex;
}
/// Whether it takes the context's codec.
constexpr bool is_binary(TableFormat format) {
  return format == TableFormat::parquet || format == TableFormat::arrow;
}

/// By its name or a file extension without the dot, in any letter case.
std::optional<TableFormat> find_table_format(std::string_view name);

/// Writes one table that arrives in batches with the same columns. The formats for people take
/// their widths from the first batch. The others hold numbers that read back exactly; JSON is an
/// array with an object a row. On a terminal, control codes are escaped.
class TableWriter {
 public:
  TableWriter(Output& output, TableFormat format, Context context = {});
  TableWriter(const TableWriter&) = delete;
  TableWriter& operator=(const TableWriter&) = delete;
  ~TableWriter();

  /// The first batch, even if it has no rows, gives the header.
  void write(const Table& batch);
  /// Ends the table, but does not commit the output.
  void finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// A table in one batch. Does not commit the output.
void write_table(Output& output, const Table& table, TableFormat format,
                 const Context& context = {});

/// Writes as GraphML the graph whose nodes are in the columns `source` and `target` of `links`,
/// with its attributes and edges. Each row of `links` becomes one more edge, with `predicted` true
/// and the other columns as its attributes. Does not commit the output.
void write_graphml(Output& output, const Table& links, const Context& context = {});

/// Writes a NumPy .npy matrix of doubles that arrives in pieces, row by row. Throws UsageError if
/// the output is a terminal.
class NpyWriter {
 public:
  NpyWriter(Output& output, std::size_t rows, std::size_t columns, Context context = {});

  void write(std::span<const double> values);
  /// Throws Error unless the values filled the shape. Does not commit the output.
  void finish() const;

 private:
  Output* output_;
  Context context_;
  std::size_t expected_;
  std::size_t written_ = 0;
};

}  // namespace nodekin
