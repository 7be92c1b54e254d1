// How each output format spells a piece of the user's text, so that it stays text.
#pragma once

#include <string>
#include <string_view>

#include "nodekin/write.hpp"

namespace nodekin::io {

/// `text` as one cell. `terminal` escapes control codes in the formats that would keep them.
std::string quote_cell(std::string_view text, TableFormat format, bool terminal);

}  // namespace nodekin::io
