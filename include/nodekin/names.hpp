// Node names, stored as one array of bytes and an array of offsets into it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "nodekin/buffer.hpp"

namespace nodekin {

/// A node's index, from 0.
using Node = std::uint32_t;

struct Names {
  Buffer<char> bytes;
  Buffer<std::uint64_t> offsets = {0};

  [[nodiscard]] std::size_t size() const { return offsets.size() - 1; }
  [[nodiscard]] bool empty() const { return size() == 0; }
  std::string_view operator[](std::size_t index) const {
    return {bytes.data() + offsets[index], offsets[index + 1] - offsets[index]};
  }
  void push_back(std::string_view name) {
    bytes.insert(bytes.end(), name.begin(), name.end());
    offsets.push_back(bytes.size());
  }
};

}  // namespace nodekin
