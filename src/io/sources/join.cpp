// Several delimited files as one text, so that whatever is guessed is guessed once, from them all.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "io/delimited/headings.hpp"
#include "io/delimited/sniffer.hpp"
#include "io/sources/source.hpp"

namespace nodekin::io {
namespace {

// What is kept of sniffing one file.
struct FileLayout {
  char separator = 0;
  bool has_header_row = false;
  std::vector<std::string> header;
  std::size_t width = 0;
  std::vector<std::string> first_row;
  std::string_view body;
  std::uint64_t body_line = 0;
  bool has_totals = false;

  [[nodiscard]] std::string columns_in_words() const {
    return header.empty() ? counted(width, "column") + " without a header"
                          : "the columns " + in_quotes(fmt::format("{}", fmt::join(header, ", ")));
  }
};

// The bytes of a last row of totals, or 0. The readers would find one only in the last file.
std::size_t size_of_totals(const Input& input, const Sniffed& sniffed) {
  const std::string_view body = sniffed.body;
  const std::size_t last = body.find_last_of("\r\n", body.find_last_not_of(" \t\r\n,;")) + 1;
  const std::string_view line = body.substr(last);
  TextRow row;
  const bool totals = std::ranges::count(line, '"') % 2 == 0 &&
                      Rows(input, line, sniffed.dialect).next(row) && is_total(row[0]) &&
                      (row[1].empty() || sniffed.is_numeric_column(0));
  return totals ? line.size() : 0;
}

std::vector<FileLayout> layouts_of(std::span<const Bytes> files, const ReadOptions& options,
                                   const Context& context) {
  std::vector<FileLayout> layouts;
  for (const Bytes& file : files) {
    check_stop(context);
    const Input input{file.view, file.name, options, context};
    const Sniffed sniffed = sniff(input);
    const TextRow& first = sniffed.top[sniffed.titles];
    // Comments above the first row stay, since with other rows above them they may prove to be
    // data.
    const bool whole = layouts.empty() || (sniffed.data == 0 && options.skip_rows.value_or(0) == 0);
    const std::string_view rows = whole ? file.view : sniffed.body;
    const std::string_view body = rows.substr(0, rows.size() - size_of_totals(input, sniffed));
    layouts.push_back({sniffed.dialect.separator,
                       sniffed.data > sniffed.titles,
                       {sniffed.header.begin(), sniffed.header.end()},
                       sniffed.width(),
                       {first.cells.begin(), first.cells.end()},
                       body,
                       body.empty() ? 0 : input.line_of(body),
                       body.size() < rows.size()});
  }
  return layouts;
}

void require_alike(std::span<const Bytes> files, std::span<const FileLayout> layouts) {
  const FileLayout& first = layouts[0];
  const std::string first_name = printable(files[0].name);
  for (std::size_t index = 1; index < files.size(); ++index) {
    const FileLayout& own = layouts[index];
    if (own.header != first.header || own.width != first.width) {
      files[index].fail(
          fmt::format("it has {}, but {} has {}; give them the same columns, or choose the files "
                      "with a pattern",
                      own.columns_in_words(), first_name, first.columns_in_words()));
    }
    if (own.separator != first.separator) {
      files[index].fail(
          fmt::format("its separator is not that of {}; save them alike", first_name));
    }
  }
}

}  // namespace

Text join_texts(std::string name, std::vector<Bytes> files, ReadOptions& options,
                const Context& context) {
  std::vector<FileLayout> layouts = layouts_of(files, options, context);
  // A short file may lack the evidence of a header that another has.
  if (!options.header && std::ranges::any_of(layouts, &FileLayout::has_header_row)) {
    options.header = true;
    layouts = layouts_of(files, options, context);
  }
  require_alike(files, layouts);
  const auto starts_alike = [&](const FileLayout& own) {
    return own.first_row == layouts[0].first_row;
  };
  if (!options.header && layouts[0].header.empty() && std::ranges::all_of(layouts, starts_alike)) {
    throw Error(
        {Code::ambiguous_input,
         fmt::format("{}: each starts with the row {}, which could be a header or data; for "
                     "a graph, say which with {} or {}",
                     printable(name),
                     in_quotes(fmt::format("{}", fmt::join(layouts[0].first_row, ", "))),
                     option("header"), option("no-header"))});
  }
  if (const auto totals = std::ranges::count_if(layouts, &FileLayout::has_totals); totals != 0) {
    note(context, fmt::format("{}: the row of totals skipped in {}", printable(name),
                              counted(totals, "file")));
  }
  std::size_t size = 0;
  for (const FileLayout& layout : layouts) size += layout.body.size() + 1;
  const auto joined = std::make_shared<Buffer<char>>(size);
  std::vector<TextPart> parts;
  char* end = joined->data();
  for (std::size_t index = 0; index < files.size(); ++index) {
    check_stop(context);
    const std::string_view body = layouts[index].body;
    if (body.empty()) continue;
    parts.push_back({files[index].name, static_cast<std::size_t>(end - joined->data()),
                     layouts[index].body_line});
    end = std::copy(body.begin(), body.end(), end);
    if (!body.ends_with('\n') && !body.ends_with('\r')) *end++ = '\n';
    files[index].owner.reset();
  }
  return {{{joined->data(), end}, std::move(name), joined}, std::move(parts)};
}

}  // namespace nodekin::io
