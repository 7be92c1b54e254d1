// Linked into the program, this makes `--timings` report what `--threads N` would take on N idle
// cores, on a machine that has fewer.
//
// The linker sends every call of `parallel_for` and of the clock here. A loop's chunks run one
// after another, each as the worker that has had the least processor time so far, and the clock
// advances by the busiest worker's time. So serial code, uneven chunks and each worker's set-up all
// count. Memory bandwidth, locks and waiting for the disk do not.
#include <algorithm>
#include <chrono>
#include <ctime>
#include <vector>

#include "core/parallel.hpp"

namespace {

using std::chrono::nanoseconds;

// The processor time that other workers would have spent meanwhile.
nanoseconds overlapped{0};
// The most threads that any loop has asked for.
std::ptrdiff_t cores = 1;

nanoseconds simulated_time() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return std::chrono::seconds(time.tv_sec) + nanoseconds(time.tv_nsec) - overlapped;
}

}  // namespace

std::chrono::steady_clock::time_point simulated_now() asm("__wrap_" NOW);
std::chrono::steady_clock::time_point simulated_now() {
  return std::chrono::steady_clock::time_point(simulated_time());
}

void simulated_loop(const nodekin::Context& context, std::size_t count, std::size_t grain,
                    const std::function<void(nodekin::Chunk)>& body,
                    std::string_view /*task*/) asm("__wrap_" PARALLEL_FOR);
void simulated_loop(const nodekin::Context& context, std::size_t count, std::size_t grain,
                    const std::function<void(nodekin::Chunk)>& body, std::string_view /*task*/) {
  grain = std::max<std::size_t>(grain, 1);
  std::vector<nanoseconds> busy(thread_count(context));
  cores = std::max(cores, std::ssize(busy));
  const nanoseconds start = simulated_time();
  const nanoseconds overlapped_before = overlapped;
  for (std::size_t begin = 0; begin < count; begin += grain) {
    const auto worker = std::ranges::min_element(busy);
    const nanoseconds before = simulated_time();
    body({begin, std::min(count, begin + grain), static_cast<unsigned>(worker - busy.begin())});
    *worker += simulated_time() - before;
  }
  // Loops inside the chunks have each counted on every thread, but must share them.
  const nanoseconds elapsed = simulated_time() - start;
  const nanoseconds work = elapsed + overlapped - overlapped_before;
  overlapped += elapsed - std::max(std::ranges::max(busy), work / cores);
}
