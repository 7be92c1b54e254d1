// How a call runs. The library has no globals and never prints: all of that goes through here.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <string_view>

#include "nodekin/diagnostic.hpp"

namespace nodekin {

class Strategies;
class Codec;

struct Context {
  /// 0 means every core, within a container's CPU quota. No result depends on it.
  unsigned threads = 0;
  /// Work that cannot fit in this many bytes is refused. 0 means what the machine or its cgroup
  /// allows.
  std::uint64_t memory = 0;
  std::uint64_t seed = 1;
  /// Turns every search shortcut off, to check the default against.
  bool exhaustive = false;
  /// Once this is true, the running call throws Interrupted within a second.
  const std::atomic<bool>* stop = nullptr;
  /// Called with the share of a long task that is done, ending with 1. Any thread may call it, one
  /// at a time.
  std::function<void(std::string_view task, double share)> on_progress;
  /// Called, on the calling thread, with each note that a user should see beside the result.
  std::function<void(const Diagnostic& note)> on_note;
  /// For the library's own tests and benchmarks: turns single fast paths off, and counts their
  /// work.
  Strategies* strategies = nullptr;
  /// Without one, Parquet, Arrow and workbooks are refused. See codec.hpp.
  const Codec* codec = nullptr;
  /// Called before each write to a terminal or a pipe, so that a program can keep its own drawing
  /// out of the result. Any thread may call it.
  std::function<void()> on_output;
};

/// The context's threads, or the cores that the process may use if it leaves that open.
unsigned thread_count(const Context& context);

}  // namespace nodekin
