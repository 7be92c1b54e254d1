#include "api/write_in_parts.hpp"

#include <utility>

#include "api/annotate.hpp"
#include "core/parallel.hpp"

namespace nodekin::api {

Part write_in_parts(const Task& task, Job& job, std::size_t items, std::size_t parts,
                    Destination& destination) {
  // A progress bar would land among the rows.
  const Context context = destination.output().is_terminal() ? silent(task.context) : task.context;
  TableWriter writer(destination.output(), destination.table_format(), silent(context));
  const auto write = [&](Table table) {
    if (table.columns.empty()) return;
    annotate(task.request, table);
    writer.write(table);
  };
  // With few threads the search keeps all of them busy, and one that waited for the other task
  // would be missed.
  Context outer = context;
  outer.threads = thread_count(context) > 4 ? 2 : 1;
  Part totals;
  Table unwritten;
  for (std::size_t index = 0; index < parts; ++index) {
    Part made;
    parallel_each(outer, 2, 1, [&](int step) {
      if (step == 0) return write(std::exchange(unwritten, {}));
      made = job.part(items * index / parts, items * (index + 1) / parts,
                      part_of(context, index, parts));
    });
    unwritten = std::move(made.table);
    totals.empty += made.empty;
    totals.tied += made.tied;
  }
  timed(task.timings.write, [&] {
    write(std::move(unwritten));
    writer.finish();
  });
  return totals;
}

}  // namespace nodekin::api
