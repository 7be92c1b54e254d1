// Compressed files and archives, known by their first bytes and not by their names.
#pragma once

#include <string>
#include <string_view>

#include "io/bytes.hpp"

namespace nodekin::io {

constexpr std::string_view spreadsheet_advice =
    "this is an Excel or other spreadsheet workbook; save the sheet as CSV UTF-8";

/// Removes every layer of packing. An archive must hold one data file, or `member` must name one,
/// and is then cleared.
Bytes unpack(Bytes bytes, std::string& member, const Context& context);

}  // namespace nodekin::io
