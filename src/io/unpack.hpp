// Compressed files and archives, known by their first bytes and not by their names.
#pragma once

#include <string>
#include <string_view>

#include "io/bytes.hpp"

namespace nodekin::io {

constexpr std::string_view spreadsheet_advice =
    "this is a workbook, which is read only as a file of its own; unpack it first";

/// Not the notes, metadata and node attributes that collections pack beside a graph.
bool may_be_data(const std::string& path);

/// Removes every layer of packing. An archive must hold one data file, or `member` must name one,
/// and is then cleared.
Bytes unpack(Bytes bytes, std::string& member, const Context& context);

}  // namespace nodekin::io
