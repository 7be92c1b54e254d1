// What an input holds, as one table: a file, or the files of a folder or a pattern.
//
// Text is unpacked and converted, a workbook's sheet becomes text, and several texts are joined.
// Parquet and Arrow stay columns for a graph's edges, and become text for any other purpose, so
// that every rule for reading is written once.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "io/bytes.hpp"
#include "io/parsed.hpp"
#include "nodekin/codec.hpp"

namespace nodekin::io {

struct Text : Bytes {
  std::vector<TextPart> parts;  ///< Empty unless it was joined from several files.
};

/// Refuses a file that cannot be joined to others.
using PartCheck = std::function<void(const Input&)>;

class Source {
 public:
  /// Loads the files. Throws Error unless they are of one kind.
  Source(const std::string& input, const Context& context);
  Source(Bytes bytes, const Context& context);

  /// That of the first file, or none for text.
  [[nodiscard]] std::optional<BinaryFormat> format() const { return format_; }
  /// Null unless the files are Parquet or Arrow.
  [[nodiscard]] ColumnarTable* columns() const { return columns_.get(); }
  /// The header and the first rows of `columns`. It sets in `options` how they are written.
  [[nodiscard]] Text head(ReadOptions& options) const;
  /// All of it. It sets in `options` what is then known of the separator and the header, and clears
  /// the member if that was used.
  Text text(ReadOptions& options, const PartCheck& check = {}) &&;

 private:
  void open(const std::string& input);
  [[nodiscard]] Text columns_as_text(std::uint64_t most_rows, ReadOptions& options) const;
  [[nodiscard]] Bytes file_as_text(Bytes file, ReadOptions& options) const;

  const Context* context_;
  std::string name_;
  std::string member_;
  std::vector<Bytes> files_;
  std::optional<BinaryFormat> format_;
  std::unique_ptr<ColumnarTable> columns_;
};

/// One table of the rows of several, under the first one's header. Throws Error unless they have
/// the same separator and columns.
Text join_texts(std::string name, std::vector<Bytes> files, ReadOptions& options,
                const Context& context);

}  // namespace nodekin::io
