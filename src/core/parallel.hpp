// The parallel loop, with cancellation and progress. oneTBB appears only behind it.
#pragma once

#include <cstddef>
#include <functional>
#include <string_view>

#include "nodekin/context.hpp"
#include "nodekin/error.hpp"

namespace nodekin {

inline void check_stop(const Context& context) {
  if (context.stop != nullptr && context.stop->load(std::memory_order_relaxed)) throw Interrupted();
}

/// Tells the user something beside the result.
void note(const Context& context, const Diagnostic& diagnostic);
/// The same, with the code `remark`.
void note(const Context& context, std::string_view markup);

/// The same context without notes or progress, for work inside a larger task.
Context silent(const Context& context);
/// Also on one thread, for work inside a parallel loop.
Context serial(const Context& context);

/// The same context, with progress counted as part `index` of `count` equal parts.
Context part_of(const Context& context, std::size_t index, std::size_t count);

struct Chunk {
  std::size_t begin;
  std::size_t end;
  unsigned worker;  ///< Below `thread_count`, and held by one thread at a time: it indexes scratch.
};

/// Runs `body` on each chunk of `grain` indices below `count`. The chunks are the same at any
/// thread count and start in order. The stop flag is read between chunks, so keep each far below a
/// second. Progress is reported if `task` names the work. The first exception is rethrown.
void parallel_for(const Context& context, std::size_t count, std::size_t grain,
                  const std::function<void(Chunk)>& body, std::string_view task = {});

/// Runs `body(index)` for each index below `count`.
template <class Index, class Body>
void parallel_each(const Context& context, Index count, std::size_t grain, const Body& body,
                   std::string_view task = {}) {
  parallel_for(
      context, count, grain,
      [&](Chunk chunk) {
        for (std::size_t index = chunk.begin; index < chunk.end; ++index) {
          body(static_cast<Index>(index));
        }
      },
      task);
}

}  // namespace nodekin
