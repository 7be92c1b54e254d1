// A list in a message, cut short where it would fill the screen.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>

namespace nodekin::io {

/// "a, b, ...": `item(index)` for the first `most` of `count` items.
template <class Item>
std::string listing(std::size_t count, std::size_t most, const Item& item) {
  std::string text;
  for (std::size_t index = 0; index < std::min(count, most); ++index) {
    text.append(index == 0 ? "" : ", ").append(item(index));
  }
  return count > most ? text + ", ..." : text;
}

}  // namespace nodekin::io
