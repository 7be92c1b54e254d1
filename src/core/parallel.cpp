#include "core/parallel.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <mutex>
#include <optional>
#include <utility>

#include "core/cgroups.hpp"

namespace nodekin {

unsigned thread_count(const Context& context) {
  if (context.threads != 0) return context.threads;
  // oneTBB counts the cores that the process may run on, but reads a quota only from 2022.3.
  static const double quota = std::ceil(cgroup_cpu_quota());
  return static_cast<unsigned>(std::min<double>(tbb::info::default_concurrency(), quota));
}

void note(const Context& context, const Diagnostic& diagnostic) {
  if (context.on_note) context.on_note(diagnostic);
}

void note(const Context& context, std::string_view markup) {
  note(context, Diagnostic{Code::remark, std::string(markup)});
}

Context silent(const Context& context) {
  Context inner = context;
  inner.on_progress = nullptr;
  inner.on_note = nullptr;
  return inner;
}

Context serial(const Context& context) {
  Context inner = silent(context);
  inner.threads = 1;
  return inner;
}

Context part_of(const Context& context, std::size_t index, std::size_t count) {
  Context inner = context;
  if (context.on_progress) {
    inner.on_progress = [report = context.on_progress, index, count](std::string_view task,
                                                                     double share) {
      report(task, (static_cast<double>(index) + share) / static_cast<double>(count));
    };
  }
  return inner;
}

void parallel_for(const Context& context, std::size_t count, std::size_t grain,
                  const std::function<void(Chunk)>& body, std::string_view task) {
  grain = std::max<std::size_t>(grain, 1);
  const std::size_t chunks = (count + grain - 1) / grain;
  const bool reports = !task.empty() && context.on_progress;
  std::atomic<std::size_t> next = 0;
  std::mutex reporting;

  const auto work = [&](unsigned worker) {
    try {
      for (std::size_t chunk = next++; chunk < chunks; chunk = next++) {
        check_stop(context);
        if (reports) {
          if (const std::unique_lock lock(reporting, std::try_to_lock); lock) {
            context.on_progress(task, static_cast<double>(chunk) / static_cast<double>(chunks));
          }
        }
        body({chunk * grain, std::min(count, (chunk + 1) * grain), worker});
      }
    } catch (...) {
      next = chunks;
      throw;
    }
  };

  const auto workers =
      chunks < 2 ? 1 : static_cast<unsigned>(std::min<std::size_t>(thread_count(context), chunks));
  if (workers == 1) {
    work(0);
  } else {
    // oneTBB starts no more threads than there are cores unless it is told to. The lowest of these
    // controls holds, so one that the calling program has set is respected.
    std::optional<tbb::global_control> more_threads;
    if (std::cmp_greater(workers, tbb::info::default_concurrency())) {
      more_threads.emplace(tbb::global_control::max_allowed_parallelism, thread_count(context));
    }
    tbb::task_arena(static_cast<int>(workers)).execute([&] {
      tbb::task_group group;
      for (unsigned worker = 1; worker < workers; ++worker)
        group.run([&, worker] { work(worker); });
      group.run_and_wait([&] { work(0); });
    });
  }
  if (reports) context.on_progress(task, 1);
}

}  // namespace nodekin
