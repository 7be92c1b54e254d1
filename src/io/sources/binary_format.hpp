// Telling Parquet, Arrow and workbooks by their first and last bytes.
#pragma once

#include <optional>
#include <string_view>

#include "nodekin/codec.hpp"

namespace nodekin::io {

std::optional<BinaryFormat> binary_format_of(std::string_view bytes);

}  // namespace nodekin::io
