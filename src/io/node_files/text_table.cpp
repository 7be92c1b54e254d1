// A small table with a header, such as a manifest of graphs, as plain text.
#include <fmt/format.h>

#include "core/wording.hpp"
#include "io/node_files/node_file.hpp"

namespace nodekin {

using namespace io;

TextTable read_table(const std::string& path, const std::string& encoding, const Context& context) {
  NodeFile file(path, encoding, context, false);
  if (file.sniffed.header.empty()) file.sniffed.set_header(true, file.input);
  TextTable table;
  for (const std::string_view heading : file.sniffed.header)
    table.header.push_back(lower_case(heading));
  Rows rows = file.rows();
  for (TextRow row; rows.next(row);) {
    if (row.size() > table.header.size()) {
      file.input.fail(row.text, fmt::format("the row has {} but the header has {}",
                                            counted(row.size(), "cell"), table.header.size()));
    }
    table.rows.emplace_back(row.cells.begin(), row.cells.end()).resize(table.header.size());
  }
  return table;
}

}  // namespace nodekin
