// What a file may hold. Each limit lies far above real use; input past one is refused at once.
#pragma once

#include <cstddef>
#include <cstdint>

#include "graph/builder.hpp"

namespace nodekin::io::limits {

constexpr std::uint64_t nodes = 2'000'000'000;
constexpr std::uint64_t records = most_records;
/// Bytes in one row of delimited text. A matrix or an adjacency list has long ones.
constexpr std::size_t line = std::size_t{16} << 20U;
/// Bytes in one node name.
constexpr std::size_t name = std::size_t{64} << 10U;
/// Levels of brackets or elements.
constexpr std::size_t nesting = 100;
/// Compressed data may grow by this factor, or to `expansion_floor` bytes if that is more.
constexpr std::uint64_t expansion = 1000;
constexpr std::uint64_t expansion_floor = std::uint64_t{256} << 20U;

/// In a folder or a pattern.
constexpr std::size_t files = 100'000;

}  // namespace nodekin::io::limits
