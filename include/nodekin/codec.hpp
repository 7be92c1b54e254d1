// Parquet, Arrow and workbooks. The library tells them by their content and applies its own rules
// to their cells, but leaves the decoding and encoding to the codec of a call's `Context`. The
// Python package gives every call one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "nodekin/read.hpp"
#include "nodekin/write.hpp"

namespace nodekin {

enum class BinaryFormat : std::uint8_t { parquet, arrow, workbook };

/// By the name that `ReadOptions::format` takes, such as parquet, feather or xlsx.
std::optional<BinaryFormat> find_binary_format(std::string_view name);

/// Whether only a codec can read this file. It reads little, and nothing of a pipe.
bool needs_codec(const std::string& path);

struct InputFile {
  std::string path;
  std::string member;  ///< A sheet, or a file of an archive, if the input was `path:member`.
};

/// The files that an input stands for, in the order of their paths: the data files of a folder and
/// its subfolders, those that match a pattern such as `days/*.parquet`, or else the path itself.
/// Throws Error for a folder or a pattern without any.
std::vector<InputFile> input_files(const std::string& input, const Context& context = {});

struct EncodedFile {
  std::string name;  ///< Its path.
  BinaryFormat format;
  std::string_view bytes;
  std::shared_ptr<const void> owner;
};

/// The rows of some Parquet or Arrow files, in the order of the files.
class ColumnarTable {
 public:
  virtual ~ColumnarTable() = default;
  /// Known before any is decoded.
  virtual std::uint64_t rows() = 0;
  /// The header and at most so many rows, as tab-separated text with CSV's quotes.
  virtual std::string text(std::uint64_t most_rows) = 0;
  /// The graph that a `FrameReader` makes of the columns.
  virtual Graph read_edges(const ReadOptions& options) = 0;
};

class TableEncoder {
 public:
  virtual ~TableEncoder() = default;
  virtual void write(const Table& batch, Output& output, const Context& context) = 0;
  virtual void finish(Output& output, const Context& context) = 0;
};

class Codec {
 public:
  virtual ~Codec() = default;
  /// The files are those of `input`, and `name` stands for them all in messages.
  [[nodiscard]] virtual std::unique_ptr<ColumnarTable> open(
      const std::string& input, const std::string& name, std::vector<EncodedFile> files) const = 0;
  /// A sheet as tab-separated text with a line for each row. Without a name, the only one.
  [[nodiscard]] virtual std::string sheet_text(EncodedFile workbook,
                                               const std::string& sheet) const = 0;
  /// For `TableFormat::parquet` and `arrow`.
  [[nodiscard]] virtual std::unique_ptr<TableEncoder> encoder(TableFormat format) const = 0;
};

}  // namespace nodekin
