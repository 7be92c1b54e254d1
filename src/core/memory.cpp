#include "core/memory.hpp"

#include <fmt/format.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <string>

#include "core/wording.hpp"
#include "nodekin/error.hpp"

namespace nodekin {
namespace {

// Lowers `limit` to the memory limit of the process's cgroup and of each of its ancestors. An
// unlimited cgroup's file says "max", which fails to parse and is skipped.
double within_cgroups(double limit) {
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const bool unified = line.starts_with("0::");
    if (!unified && line.find(":memory:") == std::string::npos) continue;
    const std::filesystem::path root = unified ? "/sys/fs/cgroup" : "/sys/fs/cgroup/memory";
    for (std::filesystem::path group = line.substr(line.find('/') + 1);;
         group = group.parent_path()) {
      std::ifstream file(root / group / (unified ? "memory.max" : "memory.limit_in_bytes"));
      if (double bytes = 0; file >> bytes) limit = std::min(limit, bytes);
      if (!group.has_relative_path()) break;
    }
  }
  return limit;
}

double machine_limit() {
  double limit =
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  if (rlimit space{}; getrlimit(RLIMIT_AS, &space) == 0) {
    limit = std::min(limit, static_cast<double>(space.rlim_cur));
  }
  return within_cgroups(limit);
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
