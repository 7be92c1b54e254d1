#include "core/memory.hpp"

#include <fmt/format.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>

#include "core/cgroups.hpp"
#include "core/wording.hpp"
#include "nodekin/error.hpp"

namespace nodekin {
namespace {

double machine_limit() {
  double limit =
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  if (rlimit space{}; getrlimit(RLIMIT_AS, &space) == 0) {
    limit = std::min(limit, static_cast<double>(space.rlim_cur));
  }
  return std::min(limit, cgroup_memory());
}

}  // namespace

double memory_budget(const Context& context) {
  if (context.memory != 0) return static_cast<double>(context.memory);
  static const double limit = machine_limit();
  return limit;
}

void require_memory(const Context& context, double bytes, std::string_view what,
                    std::string_view advice) {
  const double budget = memory_budget(context);
  if (bytes <= budget) return;
  throw Error({Code::memory_limit,
               fmt::format("{} needs about {} of memory, but the limit is {} ({}){}{}", what,
                           size_in_words(bytes), size_in_words(budget), option("memory"),
                           advice.empty() ? "" : "; ", advice),
               {{"needed", bytes}, {"limit", budget}}});
}

}  // namespace nodekin
