// What the tasks share: their random streams, and the words that record how a result was made.
#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <string>
#include <string_view>

#include "core/random.hpp"
#include "nodekin/context.hpp"
#include "nodekin/version.hpp"

namespace nodekin {

/// Keys of random streams. They start high, since the measures key their own with small numbers.
enum class Stream : std::uint16_t { split = 0xe000, negatives, positives, sources, jitter };

inline Random stream(Stream purpose, unsigned run, const Context& context) {
  return Random(context.seed, static_cast<std::uint64_t>(purpose), run);
}

/// For preparing a measure, whose notes would otherwise be repeated for each graph and run.
inline Context without_notes(Context context) {
  context.on_note = nullptr;
  return context;
}

/// A row's `protocol`.
inline std::string protocol_text(std::string_view options, const Context& context) {
  return fmt::format("{} seed={} version={}", options, context.seed, version());
}

}  // namespace nodekin
