#include "io/sources/source.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/memory.hpp"
#include "core/wording.hpp"
#include "io/sources/binary_format.hpp"
#include "nodekin/columns.hpp"

namespace nodekin::io {
namespace {

std::string_view kind_in_words(std::optional<BinaryFormat> format) {
  if (!format) return "text";
  return format == BinaryFormat::workbook ? "a workbook" : "Parquet or Arrow";
}

Bytes owned_text(std::string text, std::string name) {
  const auto owner = std::make_shared<std::string>(std::move(text));
  return {*owner, std::move(name), owner};
}

EncodedFile encoded(Bytes file) {
  const BinaryFormat format = binary_format_of(file.view).value_or(BinaryFormat::parquet);
  return {std::move(file.name), format, file.view, std::move(file.owner)};
}

}  // namespace

Source::Source(const std::string& input, const Context& context) : context_(&context) {
  double size = 0;
  for (const InputFile& file : input_files(input, context)) {
    const Bytes& bytes = files_.emplace_back(load_bytes(file.path, context));
    member_ = file.member;
    size += static_cast<double>(bytes.view.size());
    if (files_.size() == 1) continue;
    require_memory(context, size, "reading " + printable(input));
    const std::string_view first = kind_in_words(binary_format_of(files_[0].view));
    if (const auto own = kind_in_words(binary_format_of(bytes.view)); own != first) {
      bytes.fail(
          fmt::format("this is {}, but {} is {}; choose the files with a pattern, such as {}", own,
                      printable(files_[0].name), first, "'days/*.parquet'"));
    }
  }
  name_ = files_.size() == 1 ? files_[0].name
                             : fmt::format("{}, {}", input, counted(files_.size(), "file"));
  open(input);
}

Source::Source(Bytes bytes, const Context& context)
    : context_(&context), name_(bytes.name), files_{std::move(bytes)} {
  open(name_);
}

void Source::open(const std::string& input) {
  format_ = binary_format_of(files_[0].view);
  if (!format_) return;
  if (context_->codec == nullptr) {
    files_[0].fail(
        fmt::format("this is {}, which takes nodekin's Python package; save it as CSV, or if it "
                    "comes through a pipe, name its format with {}",
                    kind_in_words(format_), option("from")));
  }
  if (format_ == BinaryFormat::workbook) return;
  std::vector<EncodedFile> files;
  for (Bytes& file : std::exchange(files_, {})) files.push_back(encoded(std::move(file)));
  columns_ = context_->codec->open(input, name_, std::move(files));
  // A small file can declare any number of rows.
  const ReadOptions options;
  Input{{}, name_, options, *context_}.require_size({}, 0, columns_->rows());
}

Text Source::columns_as_text(std::uint64_t most_rows, ReadOptions& options) const {
  options.separator = "tab";
  options.header = true;
  options.skip_rows = 0;
  return {owned_text(columns_->text(most_rows), name_)};
}

// One more than a sample, so that a longer table does not seem to end there.
Text Source::head(ReadOptions& options) const { return columns_as_text(sample_rows + 1, options); }

Bytes Source::file_as_text(Bytes file, ReadOptions& options) const {
  if (!format_) return to_text(std::move(file), options.encoding, options.member, *context_);
  const std::string sheet = std::exchange(options.member, {});
  std::string name = sheet.empty() ? file.name : file.name + ":" + sheet;
  options.separator = "tab";
  return owned_text(context_->codec->sheet_text(encoded(std::move(file)), sheet), std::move(name));
}

Text Source::text(ReadOptions& options, const PartCheck& check) && {
  if (columns_) {
    Text whole = columns_as_text(columns_->rows(), options);
    columns_.reset();
    return whole;
  }
  const std::string member = member_.empty() ? options.member : member_;
  double size = 0;
  for (Bytes& file : files_) {
    options.member = member;
    file = file_as_text(std::move(file), options);
    if (!member_.empty() && !options.member.empty()) {
      file.fail("it has no member " + in_quotes(member_));
    }
    if (files_.size() == 1) return {std::move(file)};
    size += static_cast<double>(file.view.size());
    require_memory(*context_, 2 * size, "reading " + printable(name_));
    if (check) check({file.view, file.name, options, *context_});
  }
  return join_texts(name_, std::move(files_), options, *context_);
}

}  // namespace nodekin::io
