// Telling the separator from a file's first lines.
#pragma once

#include <string_view>

#include "io/delimited/rows.hpp"

namespace nodekin::io {

/// Also removes from `text` a first line, such as `sep=;`, that states the separator to Excel.
/// `separator` is `ReadOptions::separator`.
Dialect find_dialect(std::string_view& text, std::string_view separator, bool marked_names);

}  // namespace nodekin::io
