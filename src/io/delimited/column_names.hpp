// How options and messages name a table's columns.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "io/delimited/layout.hpp"

namespace nodekin::io {

/// The column that an option gives by its heading, or by its number from 1.
std::size_t find_column(const Input& input, const Sniffed& sniffed, std::string_view given);

/// The options that state a layout's columns.
Offer offer_columns(const Sniffed& sniffed, const Layout& layout);

/// Some columns, for a message.
std::string name_all(const Sniffed& sniffed, std::span<const std::size_t> columns);

/// "the columns are ...", for a message.
std::string list_columns(const Sniffed& sniffed);

/// How many more cells than headings every row has.
std::size_t unheaded_cells(const Sniffed& sniffed);

/// With one such cell, a heading could name either of two columns.
[[noreturn]] void ask_about_short_header(const Input& input, const Sniffed& sniffed);

}  // namespace nodekin::io
