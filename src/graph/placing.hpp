// Moving values within large arrays: the scatter step of a counting sort, and compaction.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>

#include "core/parallel.hpp"
#include "nodekin/buffer.hpp"

namespace nodekin {

/// Calls `put(index, next[key(index)]++)` for each index in order: the step of a counting sort.
///
/// A processor may stall a load until it knows the address of every earlier store. Working on eight
/// at a time (all keys, then all places, then all stores) pays for that stall once and not eight
/// times.
template <class Place, class Key, class Put>
[[gnu::always_inline]] inline void scatter(std::size_t begin, std::size_t end, Place* next,
                                           const Key& key, const Put& put) {
  constexpr std::size_t group = 8;
  for (; begin + group <= end; begin += group) {
    std::array<Place, group> places{};
    for (std::size_t step = 0; step < group; ++step) places[step] = key(begin + step);
    for (Place& place : places) place = next[place]++;
    for (std::size_t step = 0; step < group; ++step) put(begin + step, places[step]);
  }
  for (; begin < end; ++begin) put(begin, next[key(begin)]++);
}

/// A range of indices.
struct Stretch {
  std::size_t start = 0;
  std::size_t size = 0;
};

/// Compacts `values` to the ranges in `kept`, which must ascend. An empty array stays empty.
template <class T>
void close_gaps(Buffer<T>& values, std::span<const Stretch> kept, const Context& context) {
  if (values.empty()) return;
  std::size_t end = 0;
  for (const auto [start, size] : kept) {
    check_stop(context);
    const T* first = values.data() + start;
    if (start != end) std::copy(first, first + size, values.data() + end);
    end += size;
  }
  values.resize(end);
  if (end < values.capacity() / 2) values.shrink_to_fit();
}

}  // namespace nodekin
